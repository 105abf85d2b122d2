/** Cuts a paragraph into flat runs, so that overlapping and nested highlights need no nested elements. */

import { statusOf } from "../answer/status";
import type { Quotation, Span } from "../api/types";
import { holds, overlaps, sameSpan } from "./spans";

export interface Highlight {
  span: Span;
  /** CSS classes for every run that it covers. */
  kind: string;
  mention?: boolean;
}

export interface Segment {
  span: Span;
  highlights: Highlight[];
}

export function segments(paragraph: Span, highlights: readonly Highlight[], cuts: number[] = []): Segment[] {
  const inside = highlights.filter((highlight) => overlaps(highlight.span, paragraph));
  const starts = [...new Set([paragraph[0], ...cuts, ...inside.flatMap((highlight) => highlight.span)])]
    .filter((offset) => holds(paragraph, offset))
    .sort((a, b) => a - b);
  return starts.map((start, index) => ({
    span: [start, starts[index + 1] ?? paragraph[1]],
    highlights: inside.filter((highlight) => holds(highlight.span, start)),
  }));
}

/** How a quotation is drawn: its parts, its referring expression and its mentions. */
export function highlightsOf(quotation: Quotation, current = false, chosen: Span | null = null): Highlight[] {
  const type = quotation.type?.toLowerCase() ?? "untyped";
  const look = `${type} ${statusOf(quotation)}${quotation.flagged ? " flagged" : ""}`;
  const emphasis = current ? " current" : "";
  return [
    ...quotation.parts.map((span) => ({ span, kind: `part ${look}${emphasis}` })),
    ...quotation.referring_expression.map((span) => ({
      span,
      kind: current ? "referring current-referring" : "referring",
    })),
    ...quotation.mentions.map(({ span, referents }) => ({
      span,
      kind: `mention${referents.length ? "" : " unlinked"}${chosen && sameSpan(chosen, span) ? " chosen" : ""}`,
      mention: true,
    })),
  ];
}
