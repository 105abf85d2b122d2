import { useState } from "preact/hooks";
import { Dialog } from "../frame/Dialog";
import { useFetched } from "../frame/useFetched";
import { counted } from "../frame/words";
import type { Props } from "./App";
import { Excerpts } from "./Find";

export function SubmitDialog({ workspace, onClose }: Props & { onClose: () => void }) {
  const { api, store } = workspace;
  const { data, error } = useFetched(
    () => store.outbox.saved().then(() => api.excerpts({ show: "unfinished" })),
    [],
  );
  const [refusal, setRefusal] = useState("");
  async function submit(): Promise<void> {
    await store.outbox.saved();
    await api.submit();
    workspace.editable.value = false;
    workspace.tell("Submitted. Your lead can reopen it.");
    onClose();
  }
  return (
    <Dialog title="Submit your work" onClose={onClose}>
      {(error || refusal) && <p class="notice error">{error || refusal}</p>}
      {data && (
        <>
          {data.total > 0 ? (
            <>
              <p class="notice warning">
                Unfinished: {counted(data.total, "quotation")}. They will not count as your answers.
              </p>
              <Excerpts workspace={workspace} excerpts={data.excerpts} onGo={onClose} />
            </>
          ) : (
            <p class="notice success">Every quotation is confirmed.</p>
          )}
          <div class="actions spread">
            <p class="muted">You cannot change it afterwards, until your lead reopens it or opens a round.</p>
            <button
              type="button"
              class="primary"
              onClick={() => submit().catch((failure: Error) => setRefusal(failure.message))}
            >
              {data.total > 0 ? "Submit anyway" : "Submit"}
            </button>
          </div>
        </>
      )}
    </Dialog>
  );
}
