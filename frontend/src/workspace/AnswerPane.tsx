import { useLayoutEffect, useRef } from "preact/hooks";
import { AnswerControls } from "../answer/AnswerControls";
import { CommandButton, CommandButtons } from "../answer/commands";
import { isUnsure, statusOf } from "../answer/status";
import type { Quotation } from "../api/types";
import { provenanceLine } from "../text/MarginLabel";
import type { Props } from "./App";
import { startOf } from "./chapters";
import { byId } from "./store";
import { quotationCommands } from "./workspaceCommands";

const MAX_NOTE = 5000;
const BADGES = {
  suggested: ["Suggested", ""],
  incomplete: ["Incomplete", "bad"],
  confirmed: ["Confirmed", "good"],
};

/** Saved after each pause in the typing, and when it is left. */
function Note({ workspace, quotation }: Props & { quotation: Quotation }) {
  const area = useRef<HTMLTextAreaElement>(null);
  const timer = useRef(0);
  const { id, note } = quotation;
  const noting = workspace.noting.value;
  const save = (text: string): void => {
    clearTimeout(timer.current);
    const latest = workspace.shown.value.find((other) => other.id === id);
    if (latest && latest.note !== text.trim()) {
      workspace.commit("Note", { quotations: byId([{ ...latest, note: text.trim() }]) });
    }
  };
  useLayoutEffect(() => {
    if (area.current && document.activeElement !== area.current) area.current.value = note;
    if (noting) area.current?.focus();
  }, [noting, note]);
  return (
    <textarea
      ref={area}
      rows={2}
      maxLength={MAX_NOTE}
      aria-label="Note"
      placeholder="A note for yourself or your lead. Enter closes it."
      onInput={({ currentTarget: { value } }) => {
        clearTimeout(timer.current);
        timer.current = window.setTimeout(() => save(value), 700);
      }}
      onBlur={(event) => {
        save(event.currentTarget.value);
        workspace.noting.value = false;
      }}
      onKeyDown={(event) => {
        if (event.isComposing || !(event.key === "Escape" || (event.key === "Enter" && !event.shiftKey)))
          return;
        event.preventDefault();
        event.currentTarget.blur();
      }}
    />
  );
}

export function AnswerPane({ workspace }: Props) {
  const [quotation, own, present] = [
    workspace.current.value,
    workspace.inChapter.value,
    workspace.present.value,
  ];
  if (!quotation) {
    return (
      <aside class="pane answer" aria-label="Answer">
        <p class="empty">
          No quotation is chosen.{" "}
          {workspace.editable.value &&
            (workspace.isGold
              ? "Select spoken words to add one, or click one to correct it."
              : "Select spoken words to add one, or press Enter for the next unfinished one.")}
        </p>
      </aside>
    );
  }
  const { confirm, remove, join, split, flag, note, history, ...commands } = quotationCommands(workspace);
  const [status, tone] = isUnsure(quotation) ? ["Unsure suggestion", "warn"] : BADGES[statusOf(quotation)];
  return (
    <aside class="pane answer" aria-label="Answer">
      <div class="section-head">
        <a href={`?at=${startOf(quotation)}`} title="A link to this quotation">
          Quotation {own.indexOf(quotation) + 1 || "continued"} of {own.length}
        </a>
        <span class={`badge ${tone}`}>{status}</span>
        <CommandButton command={history} class="plain" />
      </div>
      <fieldset class="answer-controls" disabled={!workspace.editable.value}>
        <AnswerControls answering={workspace.answering} quotation={quotation} />
        {(quotation.note || workspace.noting.value) && (
          <Note key={quotation.id} workspace={workspace} quotation={quotation} />
        )}
      </fieldset>
      {workspace.isGold && quotation.provenance && (
        <p class="provenance clipped">
          <a
            href={`${workspace.opening.novel_url}consensus/disputes/?listing=all&at=${startOf(quotation)}`}
            title="See the annotators’ answers"
          >
            In gold: {provenanceLine(quotation.provenance)}
          </a>
        </p>
      )}
      {present && <p class="hint clipped">Present: {workspace.cast.value.list(present.people)}</p>}
      <div class="command-row">
        <CommandButtons commands={[join, split, remove]} />
      </div>
      <div class="command-row">
        <CommandButtons commands={[flag, note, commands.present]} />
      </div>
      <div class="command-row">
        <CommandButton
          command={{
            key: "ArrowUp",
            label: "Previous quotation",
            terse: true,
            run: () => workspace.step(-1),
          }}
          class="step"
        />
        <CommandButton
          command={{ key: "ArrowDown", label: "Next quotation", terse: true, run: () => workspace.step(1) }}
          class="step"
        />
        <CommandButton command={confirm} class="primary confirm" />
      </div>
    </aside>
  );
}
