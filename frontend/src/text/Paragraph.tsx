import type { ComponentChildren } from "preact";
import type { Span } from "../api/types";
import type { Passage } from "./passage";
import { type Highlight, type Segment, segments } from "./segments";
import "./text.css";

/** Something to show in the margin, level with the line that holds `offset`. */
export interface MarginNote {
  offset: number;
  content: ComponentChildren;
}

interface Props {
  passage: Passage;
  span: Span;
  highlights: readonly Highlight[];
  notes?: readonly MarginNote[];
}

/** Prose is reflowed. Short lines are verse, a list or an address, and keep their breaks. */
const keepsLines = (text: string): boolean => text.split("\n").every((line) => line.trim().length < 50);

function run(passage: Passage, { span, highlights }: Segment) {
  const text = passage.slice(span);
  if (highlights.length === 0) return <span data-start={span[0]}>{text}</span>;
  const mentions = highlights.filter((highlight) => highlight.mention);
  return (
    <mark
      class={highlights.map((highlight) => highlight.kind).join(" ") + (mentions.length > 1 ? " nested" : "")}
      data-start={span[0]}
      data-mention={mentions.at(-1)?.span.join("-")}
    >
      {text}
    </mark>
  );
}

/** One paragraph of a novel. Put it inside an element of class `novel-text`. */
export function Paragraph({ passage, span, highlights, notes = [] }: Props) {
  const cuts = notes.map((note) => note.offset);
  return (
    <p class={keepsLines(passage.slice(span)) ? "lines" : undefined}>
      {segments(span, highlights, cuts).flatMap((segment) => [
        ...notes.filter((note) => note.offset === segment.span[0]).map((note) => note.content),
        run(passage, segment),
      ])}
    </p>
  );
}
