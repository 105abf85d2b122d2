/** Tells the truth about what is saved, and asks when only the annotator can decide. */
import type { Schemas } from "../api/types";
import { Dialog } from "../frame/Dialog";
import { counted } from "../frame/words";
import type { Props } from "./App";
import { describe } from "./describe";
import { type Difference, rebased } from "./edit";

export function SaveState({ workspace }: Props) {
  const { waiting, trouble } = workspace.store.outbox;
  const count = waiting.value.length;
  const state = trouble.value ? "stuck" : count ? "saving" : "saved";
  const words = { stuck: `${counted(count, "change")} not saved`, saving: "Saving…", saved: "Saved" }[state];
  const settled = count === 0 && !workspace.live.busy.value && workspace.queued.value === 0;
  const fixed = !workspace.editable.value && count === 0;
  return (
    <span class={`save-state ${state}`} data-settled={settled}>
      {fixed
        ? workspace.opening.editable || workspace.opening.submitted
          ? "Submitted"
          : "Read only"
        : words}
    </span>
  );
}

function Conflict({ workspace, conflict }: Props & { conflict: Schemas["EditConflict"] }) {
  const { store } = workspace;
  const [edit] = store.outbox.waiting.value;
  const clashes = (edit ? rebased(edit, conflict) : []).filter(
    ({ before }, at) => before?.version !== edit?.changes[at]?.before?.version,
  );
  const here = ({ kind, key, after }: Difference) =>
    (kind === "character" ? store.characters : store.quotations).value.get(key) ?? after;
  const lines = (rows: Difference["after"][]) =>
    rows
      .slice(0, 5)
      .flatMap((row) =>
        describe(row?.value, workspace.context.value).map((line) => <p key={line}>{line}</p>),
      );
  return (
    <Dialog
      title={`This was also changed ${workspace.isGold ? "by another lead or the annotators" : "in another tab or window"}`}
    >
      {clashes.length === 0 && <p>{conflict.detail}</p>}
      <div class="columns tight versions">
        <section>
          <h3>Here</h3>
          {lines((clashes.length > 0 ? clashes : (edit?.changes ?? [])).map(here))}
          <button type="button" onClick={() => store.insist()}>
            Keep this one
          </button>
        </section>
        <section>
          <h3>Elsewhere</h3>
          {lines(clashes.map(({ before }) => before))}
          <button type="button" onClick={() => store.discard()}>
            Keep the other one
          </button>
        </section>
      </div>
    </Dialog>
  );
}

export function SaveTrouble({ workspace }: Props) {
  const { store } = workspace;
  const trouble = store.outbox.trouble.value;
  if (!trouble) return null;
  if (trouble.kind === "conflict") return <Conflict workspace={workspace} conflict={trouble.conflict} />;
  if (trouble.kind === "refused") {
    return (
      <div class="notice error banner actions" role="alert">
        “{store.outbox.waiting.value[0]?.label}” was not saved: {trouble.reason} Later changes wait behind it.
        <button type="button" onClick={() => store.outbox.flush()}>
          Try again
        </button>
        <button type="button" onClick={() => store.discard()}>
          Discard that change
        </button>
      </div>
    );
  }
  const kept = store.outbox.fragile.value
    ? "Keep this tab open: your changes are only here"
    : "Your changes are kept in this browser";
  return (
    <p class="notice warning banner" role="alert">
      {trouble.kind === "offline" ? (
        `The server cannot be reached. ${kept}, and will be saved when it is back.`
      ) : (
        <>
          You are signed out. {kept}, and will be saved once you{" "}
          <a href={`/sign-in/?next=${encodeURIComponent(location.pathname)}`}>sign in again</a>.
        </>
      )}
    </p>
  );
}
