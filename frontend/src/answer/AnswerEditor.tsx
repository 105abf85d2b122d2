import { computed, signal } from "@preact/signals";
import { useCallback, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Character, Quotation, Span } from "../api/types";
import type { Passage } from "../text/passage";
import { AnswerControls } from "./AnswerControls";
import { answerKeys } from "./answerCommands";
import { Answering } from "./answering";
import { Cast, peopleOf } from "./cast";
import { CommandButton, keysOf } from "./commands";
import { keepFocusOffButtons, useKeys } from "./keys";
import { SelectableText } from "./SelectableText";

interface Props {
  passage: Passage;
  characters: readonly Character[];
  /** The answer to start from. To start from another, give the editor a new `key`. */
  quotation: Quotation;
  /** The quotations before it, the latest first. */
  earlier?: readonly Quotation[];
  confirmLabel: string;
  onConfirm: (quotation: Quotation, added: Character[]) => void;
  onCancel: () => void;
}

function drafting({ passage, characters, quotation, earlier = [] }: Props) {
  const draft = signal(quotation);
  const added = signal<Character[]>([]);
  const steps = { undo: [] as Quotation[], redo: [] as Quotation[] };
  const answering = new Answering({
    quotation: draft,
    context: computed(() => ({ passage, cast: new Cast([...characters, ...added.value]), aided: true })),
    scene: signal({ candidates: [], earlier, present: [] }),
    change(_label, corrected, more) {
      steps.undo.push(draft.value);
      steps.redo.length = 0;
      draft.value = corrected;
      added.value = [...added.value, ...more];
    },
  });
  const reverting = (from: Quotation[], to: Quotation[]) => () => {
    const earlier = from.pop();
    if (!earlier) return;
    to.push(draft.value);
    draft.value = earlier;
  };
  return {
    draft,
    added,
    answering,
    undo: reverting(steps.undo, steps.redo),
    redo: reverting(steps.redo, steps.undo),
  };
}

/** One quotation in its text, with the workspace's controls and keys. Nothing is saved until it is confirmed. */
export function AnswerEditor(props: Props) {
  const [{ draft, added, answering, undo, redo }] = useState(() => drafting(props));
  const text = useRef<HTMLElement>(null);
  const confirm = {
    key: "Enter",
    label: props.confirmLabel,
    run: () =>
      props.onConfirm(
        { ...draft.value, confirmed: true },
        added.value.filter(({ id }) => peopleOf(draft.value).includes(id)),
      ),
  };
  const cancel = { key: "Escape", label: "Cancel", run: props.onCancel };
  const select = useCallback(
    (span: Span) => {
      answering.selection.value = span;
    },
    [answering],
  );
  const reverting = { u: undo, "Ctrl+z": undo, y: redo, "Ctrl+Shift+z": redo };
  useKeys(() => ({ ...reverting, ...keysOf([confirm, cancel]), ...answerKeys(answering) }));
  useLayoutEffect(() => {
    text.current?.querySelector(".part.current")?.scrollIntoView({ block: "nearest" });
  }, []);
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it only steers the focus.
    <div class="answer-editor" onMouseDown={keepFocusOffButtons}>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls. */}
      <section aria-label="Text" tabIndex={0} ref={text}>
        <SelectableText
          answering={answering}
          quotations={[draft.value]}
          onSelect={select}
          onPick={(_quotation, mention) => answering.turnTo(mention)}
        />
      </section>
      <section class="answer" aria-label="Answer">
        <AnswerControls answering={answering} quotation={draft.value} />
        <div class="command-row">
          <CommandButton command={cancel} />
          <CommandButton command={confirm} class="primary confirm" />
        </div>
      </section>
    </div>
  );
}
