import { given } from "../answer/answerCommands";
import { type Command, CommandButton, keysOf } from "../answer/commands";
import { keepFocusOffButtons, useKeys } from "../answer/keys";
import { counted } from "../frame/words";
import { CharacterDisputes } from "./CharacterDisputes";
import { DisputeList } from "./DisputeList";
import { DisputeView } from "./DisputeView";
import type { Disputes } from "./disputes";
import "../frame/frame.css";
import "./consensus.css";

const EMPTY = {
  disputes: "No quotation is disputed. Only those that all their annotators have answered are compared.",
  audit:
    "There is nothing to audit: no agreed quotation has a suggested speaker that everyone merely accepted.",
  unfinished: "No quotation is unfinished.",
  all: "No annotator has marked a quotation yet.",
  round: "This round has no disputed quotation for you.",
  gold: "Your answers are the same as gold’s.",
  filtered: "Nothing in this list fits the filters.",
};

function pageCommands(disputes: Disputes): Command[] {
  const { undo, redo } = disputes.list.value;
  const reverting = (label: string | null, again: boolean) =>
    given(!disputes.editing.value && label, () => disputes.revert(again));
  const hide = () => {
    disputes.anonymous.value = !disputes.anonymous.value;
  };
  return [
    { key: "u", label: "Undo", title: undo ?? undefined, run: reverting(undo, false) },
    { key: "y", label: "Redo", title: redo ?? undefined, run: reverting(redo, true) },
    { key: "h", label: "Hide names", pressed: disputes.anonymous.value, run: hide },
  ];
}

/** By the second click, the next dispute or character may be under the pointer. */
function ignoreSecondClick(event: MouseEvent): void {
  if (
    event.detail > 1 &&
    event.target instanceof Element &&
    event.target.closest("main button, aside button")
  ) {
    event.stopPropagation();
    event.preventDefault();
  }
}

function Tabs({ disputes }: { disputes: Disputes }) {
  const { summary, people, entries } = disputes.list.value;
  const badges = summary
    ? { characters: `${summary.open_people} open`, quotations: `${summary.outcomes.open ?? 0} open` }
    : { characters: people.length, quotations: entries.length };
  return (
    <div class="tabs">
      {(["characters", "quotations"] as const).map((name) => (
        <button
          key={name}
          type="button"
          aria-pressed={disputes.tab.value === name}
          onClick={() => {
            disputes.tab.value = name;
          }}
        >
          {name === "characters" ? "Characters" : "Quotations"} <span class="badge">{badges[name]}</span>
        </button>
      ))}
    </div>
  );
}

function Done({ disputes }: { disputes: Disputes }) {
  const { summary } = disputes.list.value;
  if (!summary || summary.in_gold.length === 0 || summary.open_people || summary.outcomes.open) return null;
  const { settled, chapters, reopened } = summary;
  return (
    <p class={`notice banner ${reopened ? "warning" : "success"}`}>
      No dispute is open{reopened > 0 && `, but ${counted(reopened, "decision")} could use another look`}.{" "}
      {settled.length} of {counted(chapters, "chapter")} settled.{" "}
      <a href={`/novels/${disputes.opening.id}/export/`}>
        Download {settled.length < chapters && "partial "}gold
      </a>
    </p>
  );
}

export function App({ disputes, novel }: { disputes: Disputes; novel: string }) {
  const { opening, leads } = disputes;
  const [list, detail, busy] = [disputes.list.value, disputes.detail.value, disputes.busy.value];
  const commands = leads ? pageCommands(disputes) : [];
  useKeys({ ...keysOf(commands), "Ctrl+z": commands[0]?.run, "Ctrl+Shift+z": commands[1]?.run });
  const unfiltered = opening.mode === "lead" ? disputes.listing.value : opening.mode;
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it only steers the focus and the clicks.
    <div
      class="frame consensus"
      aria-busy={busy}
      onMouseDown={keepFocusOffButtons}
      onClickCapture={ignoreSecondClick}
    >
      {busy && <progress class="waiting" aria-label="Loading" />}
      <header class="toolbar">
        <a class="wordmark" href="/">
          Quoth
        </a>
        <h1 class="clipped">
          <a href={opening.back}>{novel}</a>: {opening.title}
        </h1>
        {opening.mode === "gold" ? (
          <span class="muted">{counted(list.entries.length, "difference")}</span>
        ) : (
          <Tabs disputes={disputes} />
        )}
        <span class="spacer" />
        {commands.map((command) => (
          <CommandButton key={command.key} command={command} class="plain" />
        ))}
        <button type="button" class="command plain" data-toggle-theme>
          Light or dark
        </button>
      </header>
      <Done disputes={disputes} />
      {disputes.tab.value === "characters" ? (
        <CharacterDisputes disputes={disputes} />
      ) : (
        <div class="panes">
          <DisputeList disputes={disputes} />
          {detail ? (
            <DisputeView
              key={JSON.stringify([detail.span, detail.basis, detail.gold])}
              disputes={disputes}
              detail={detail}
            />
          ) : (
            <main class="reading">
              {!busy && <p class="empty">{EMPTY[list.entries.length > 0 ? "filtered" : unfiltered]}</p>}
            </main>
          )}
        </div>
      )}
      <div class="toast" role="status">
        {disputes.notice.value}
      </div>
    </div>
  );
}
