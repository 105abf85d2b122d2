import type { Ref } from "preact";
import { when } from "../frame/words";
import type { Detail, Disputes } from "./disputes";

/** Unsent words, by dispute, so that looking at another one loses nothing. */
const unsent = new Map<number, string>();

export function Thread({
  disputes,
  detail,
  input,
}: {
  disputes: Disputes;
  detail: Detail;
  input: Ref<HTMLTextAreaElement>;
}) {
  const [start] = detail.span;
  async function send(form: HTMLFormElement): Promise<void> {
    const area = form.querySelector("textarea");
    if (!area || !(await disputes.remark(detail.span, area.value))) return;
    unsent.delete(start);
    area.value = "";
    area.blur();
  }
  return (
    <form
      class="thread"
      aria-label="Discussion"
      onSubmit={(event) => {
        event.preventDefault();
        void send(event.currentTarget);
      }}
    >
      {detail.remarks.map(({ by, text, made_at }) => (
        <p key={made_at}>
          <b>{disputes.nameOf(by)}</b> <small class="muted">{when(made_at)}</small>
          <span>{text}</span>
        </p>
      ))}
      <div class="command-row">
        <textarea
          ref={input}
          rows={2}
          maxLength={5000}
          aria-label="Comment"
          placeholder="Add to the discussion (c)"
          defaultValue={unsent.get(start) ?? ""}
          onInput={(event) => unsent.set(start, event.currentTarget.value)}
          onKeyDown={(event) => {
            if (event.key === "Escape") event.currentTarget.blur();
            if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
            event.preventDefault();
            event.currentTarget.form?.requestSubmit();
          }}
        />
        <button type="submit">Send</button>
      </div>
    </form>
  );
}
