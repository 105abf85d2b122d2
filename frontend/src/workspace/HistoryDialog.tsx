import { Dialog } from "../frame/Dialog";
import { useFetched } from "../frame/useFetched";
import { when } from "../frame/words";
import type { Props } from "./App";
import { describe } from "./describe";

const STEPS = { do: "", undo: "Undo: ", redo: "Redo: ", fixed: "" };

export function HistoryDialog({ workspace, onClose }: Props & { onClose: () => void }) {
  const id = workspace.currentId.value ?? "";
  const { data, error } = useFetched(
    () => workspace.store.outbox.saved().then(() => workspace.api.history(id)),
    [id],
  );
  return (
    <Dialog title="History of this quotation" onClose={onClose}>
      {error && <p class="notice error">{error}</p>}
      {data?.edits.length === 0 && <p class="muted">Nobody has changed it yet.</p>}
      <ol class="history">
        {data?.edits.map(({ id, label, step, by, made_at, changes: [change] }) => {
          const [before = [], after = []] = [change?.before, change?.after].map((row) =>
            describe(row?.value, workspace.context.value),
          );
          return (
            <li key={id}>
              <b>{STEPS[step] + label}</b> <span class="muted">{`${by}, ${when(made_at)}`}</span>
              {change?.before &&
                before.filter((line) => !after.includes(line)).map((line) => <del key={line}>{line}</del>)}
              {after
                .filter((line) => !before.includes(line))
                .map((line) => (
                  <ins key={line}>{line}</ins>
                ))}
            </li>
          );
        })}
      </ol>
    </Dialog>
  );
}
