/** Edits to where quotations lie. Mentions go with their words, and are dropped when the words are. */

import { ATTRIBUTES, type Quotation, type Span } from "../api/types";
import type { Passage } from "../text/passage";
import { asParts } from "../text/snap";
import { contains, fused, holds, overlaps, sameSpan, spanOf, without } from "../text/spans";
import { distinct } from "./cast";
import { fitsMention, inMentionOrder } from "./corrections";

export function newQuotation(id: string, parts: Span[], aided: boolean): Quotation {
  return {
    id,
    parts,
    speaker: null,
    addressees: [],
    type: null,
    referring_expression: [],
    referring_text: "",
    mentions: [],
    confirmed: false,
    suggested: aided ? [...ATTRIBUTES] : [],
    confidence: null,
    flagged: false,
    note: "",
    provenance: null,
  };
}

/** The quotation on other parts, with the mentions that lie there: its own, and those of `donors`. */
export function withParts(quotation: Quotation, parts: Span[], donors: readonly Quotation[] = []): Quotation {
  const moved = { ...quotation, parts: fused(parts) };
  const mentions = [quotation, ...donors]
    .flatMap((owner) => owner.mentions)
    .filter(({ span }, index, all) => all.findIndex((other) => sameSpan(other.span, span)) === index)
    .filter(({ span }) => fitsMention(moved, span));
  const referring = quotation.referring_expression.filter(
    (piece) => !parts.some((part) => overlaps(part, piece)),
  );
  return { ...moved, mentions: inMentionOrder(mentions), referring_expression: referring };
}

/** The quotation without these words, or null if nothing is left of it. */
export function withoutWords(quotation: Quotation, hole: Span, passage: Passage): Quotation | null {
  const tidy = (rest: Span): Span[] => (contains(passage.span, rest) ? asParts(passage, rest) : [rest]);
  const parts = quotation.parts.flatMap((part) =>
    overlaps(part, hole) ? without(part, hole).flatMap(tidy) : [part],
  );
  return parts.length ? withParts(quotation, parts) : null;
}

/** Its parts and `added`, where words with only a space between them make one part. */
export function extendedParts(quotation: Quotation, added: readonly Span[], passage: Passage): Span[] {
  const bridges = (gap: Span): boolean =>
    added.some((span) => span[0] === gap[1] || span[1] === gap[0]) &&
    /^[\s,;:.!?–—-]*$/.test(passage.slice(gap)) &&
    passage.paragraphs.some((paragraph) => contains(paragraph, gap));
  return fused([...quotation.parts, ...added], bridges);
}

const STRENGTH = [null, "Implicit", "Anaphoric", "Explicit"];

/** One quotation of two. It has the people of the first, unless only the second is confirmed. */
export function joined(first: Quotation, second: Quotation): Quotation {
  const [lead, other] = second.confirmed && !first.confirmed ? [second, first] : [first, second];
  const spoken = lead.speaker === null ? other : lead;
  const merged: Quotation = {
    ...spoken,
    id: first.id,
    type: STRENGTH.indexOf(first.type) >= STRENGTH.indexOf(second.type) ? first.type : second.type,
    referring_expression: fused([...first.referring_expression, ...second.referring_expression]),
    referring_text: first.referring_text || second.referring_text,
    confirmed: first.confirmed && second.confirmed,
    // A confirmed half is an answer, which suggestions must not change once the whole is open again.
    suggested:
      lead.confirmed && !other.confirmed
        ? []
        : lead.suggested.filter((name) => other.suggested.includes(name)),
    flagged: first.flagged || second.flagged,
    note: distinct([first.note, second.note].filter(Boolean)).join("\n"),
  };
  return withParts(merged, [...first.parts, ...second.parts], [first, second]);
}

/** Two quotations of one, the second beginning at `offset`. Null if either would be empty. */
export function cut(quotation: Quotation, offset: number, id: string, passage: Passage) {
  const [start, end] = spanOf(quotation);
  const head = withoutWords(quotation, [offset, end], passage);
  const tail = withoutWords(quotation, [start, offset], passage);
  if (!head || !tail || !holds([start + 1, end], offset)) return null;
  // Each half keeps the referring expressions of its own paragraphs, or else the nearest ones.
  const paragraphOf = (at: number) => passage.paragraphs.find((paragraph) => holds(paragraph, at));
  const [headEnd, tailStart] = [spanOf(head)[1], spanOf(tail)[0]];
  const together = paragraphOf(headEnd - 1) === paragraphOf(tailStart);
  const border = together ? tailStart : (paragraphOf(tailStart)?.[0] ?? tailStart);
  const half = (part: Quotation, owns: (piece: Span) => boolean): Quotation => {
    const pieces = part.referring_expression.filter(owns);
    const bereft = pieces.length === 0 && part.referring_expression.length > 0;
    return { ...part, referring_expression: pieces, type: bereft ? "Implicit" : part.type };
  };
  const second = half(tail, (piece) => piece[0] >= border);
  return [
    half(head, (piece) => piece[0] < border),
    { ...second, id, confirmed: false, flagged: false, note: "" },
  ] as const;
}
