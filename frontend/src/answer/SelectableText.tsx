import { useLayoutEffect, useRef } from "preact/hooks";
import type { Span } from "../api/types";
import { NovelText, type NovelTextProps } from "../text/NovelText";
import { rangeOf, selectedSpan } from "../text/selection";
import { snap } from "../text/snap";
import { sameSpan } from "../text/spans";
import { selectionCommands } from "./answerCommands";
import type { Answering } from "./answering";
import { type Command, CommandButtons } from "./commands";

interface Props extends Pick<NovelTextProps, "quotations" | "onPick" | "language" | "extra"> {
  answering: Answering;
  /** Called with words that the mouse selected. Without it, selecting offers nothing. */
  onSelect?: (span: Span) => void;
  /** Offered beside what the selection can become in the current quotation. */
  commands?: readonly Command[];
}

/** The novel's text, in which selected words snap to whole words and open a menu. */
export function SelectableText({ answering, onSelect, commands = [], ...text }: Props) {
  const { cast, passage } = answering.subject.context.value;
  const [quotation, selection] = [answering.subject.quotation.value, answering.selection.value];
  const root = useRef<HTMLDivElement>(null);
  const menu = useRef<HTMLDivElement>(null);

  useLayoutEffect(() => {
    function release({ target, button }: MouseEvent): void {
      const onControl = target instanceof Element && target.closest("button, input, textarea, dialog");
      const rough = root.current && selectedSpan(root.current);
      // A long drag may end anywhere, so only a selection that we made ourselves is left alone.
      const ours = rough && answering.selection.value && sameSpan(rough, answering.selection.value);
      if (button !== 0 || !onSelect || (onControl && (ours || !rough))) return;
      const words = rough && snap(passage, rough);
      // One letter of a word is a click that slipped.
      if (rough && words && (rough[1] - rough[0] > 1 || sameSpan(rough, words))) onSelect(words);
      else {
        if (rough) getSelection()?.removeAllRanges();
        answering.selection.value = null;
      }
    }
    document.addEventListener("mouseup", release);
    return () => document.removeEventListener("mouseup", release);
  }, [answering, passage, onSelect]);

  useLayoutEffect(() => {
    if (!selection && root.current && selectedSpan(root.current)) getSelection()?.removeAllRanges();
  }, [selection]);

  useLayoutEffect(() => {
    const range = selection && root.current && rangeOf(root.current, passage, selection);
    if (!range || !root.current || !menu.current) return;
    if (answering.query.peek() === null) {
      getSelection()?.setBaseAndExtent(
        range.startContainer,
        range.startOffset,
        range.endContainer,
        range.endOffset,
      );
    }
    const line = [...range.getClientRects()].at(-1) ?? range.getBoundingClientRect();
    const page = root.current.getBoundingClientRect();
    const left = Math.max(0, Math.min(line.left - page.left, page.width - menu.current.offsetWidth));
    Object.assign(menu.current.style, { left: `${left}px`, top: `${line.bottom - page.top + 6}px` });
    menu.current.scrollIntoView({ block: "nearest" });
  }, [answering, passage, selection, quotation]);

  return (
    <NovelText
      {...text}
      passage={passage}
      cast={cast}
      current={quotation?.id}
      mention={answering.mention.value?.span}
      root={root}
    >
      {selection && (
        <div class="selection-menu" role="toolbar" aria-label="Selected words" ref={menu}>
          <CommandButtons
            commands={[...(quotation ? selectionCommands(answering, quotation, selection) : []), ...commands]}
          />
        </div>
      )}
    </NovelText>
  );
}
