import { keepFocusOffButtons, useKeys } from "../answer/keys";
import { counted } from "../frame/words";
import { AnswerPane } from "./AnswerPane";
import { CharacterDialog } from "./CharacterDialog";
import { HistoryDialog } from "./HistoryDialog";
import { KeysDialog } from "./KeysDialog";
import { Reading } from "./Reading";
import { SaveTrouble } from "./Saving";
import { SidePane } from "./SidePane";
import { SubmitDialog } from "./SubmitDialog";
import { BookStrip, Toolbar } from "./Toolbar";
import type { Workspace } from "./workspace";
import { workspaceKeys } from "./workspaceCommands";
import "../frame/frame.css";
import "./workspace.css";

export interface Props {
  workspace: Workspace;
}

function Overlays({ workspace }: Props) {
  const overlay = workspace.overlay.value;
  const props = {
    workspace,
    onClose() {
      workspace.overlay.value = null;
    },
  };
  if (overlay?.kind === "character") return <CharacterDialog {...props} id={overlay.id} key={overlay.id} />;
  const Shown = overlay && { keys: KeysDialog, submit: SubmitDialog, history: HistoryDialog }[overlay.kind];
  return Shown && <Shown {...props} />;
}

const Toast = ({ workspace }: Props) => (
  <div class="toast" role="status">
    {workspace.notice.value?.text}
  </div>
);

function Gaps({ workspace }: Props) {
  const { chapters, opening } = workspace;
  const { index } = chapters.open.value;
  const gaps = chapters.gaps.value[index] ?? [];
  return (
    gaps[0] && (
      <p class="notice warning banner gaps">
        In this chapter, {counted(gaps.length, "quotation")} with a dotted line{" "}
        {gaps.length > 1 ? "are" : "is"} disputed or unfinished, and so not in gold.{" "}
        <a href={`${opening.novel_url}consensus/disputes/?listing=all&chapter=${index}&at=${gaps[0][0]}`}>
          See the annotators’ answers
        </a>
      </p>
    )
  );
}

export function App({ workspace }: Props) {
  useKeys(() => workspaceKeys(workspace));
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it only steers the focus.
    <div class="frame workspace" onMouseDown={keepFocusOffButtons}>
      <Toolbar workspace={workspace} />
      <BookStrip workspace={workspace} />
      <SaveTrouble workspace={workspace} />
      <Gaps workspace={workspace} />
      <div class="panes">
        <SidePane workspace={workspace} />
        <Reading workspace={workspace} />
        <AnswerPane workspace={workspace} />
      </div>
      <Overlays workspace={workspace} />
      <Toast workspace={workspace} />
    </div>
  );
}
