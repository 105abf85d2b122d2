import type { Quotation, Span } from "../api/types";

export const overlaps = (a: Span, b: Span): boolean => a[0] < b[1] && b[0] < a[1];
export const contains = (outer: Span, inner: Span): boolean => outer[0] <= inner[0] && inner[1] <= outer[1];
export const holds = (span: Span, offset: number): boolean => span[0] <= offset && offset < span[1];
export const sameSpan = (a: Span, b: Span): boolean => a[0] === b[0] && a[1] === b[1];
export const isEmpty = (span: Span): boolean => span[0] >= span[1];
export const clip = (span: Span, to: Span): Span => [Math.max(span[0], to[0]), Math.min(span[1], to[1])];

/** In the order of the text, an enclosing span before those that it encloses. */
export const inTextOrder = (a: Span, b: Span): number => a[0] - b[0] || b[1] - a[1];

/** The smallest span that covers them all. */
export const hull = (spans: readonly Span[]): Span => [
  Math.min(...spans.map((span) => span[0])),
  Math.max(...spans.map((span) => span[1])),
];

export const spanOf = (quotation: Quotation): Span => hull(quotation.parts);

/** What is left of `span` on either side of `hole`. */
export function without(span: Span, hole: Span): Span[] {
  if (!overlaps(span, hole)) return [span];
  const sides: Span[] = [
    [span[0], hole[0]],
    [hole[1], span[1]],
  ];
  return sides.filter((side) => !isEmpty(side));
}

/** The spans in order, with neighbours made one where they overlap or `bridges` the gap between them. */
export function fused(spans: readonly Span[], bridges: (gap: Span) => boolean = () => false): Span[] {
  const result: Span[] = [];
  for (const span of [...spans].sort(inTextOrder)) {
    const last = result.at(-1);
    if (last && (overlaps(last, span) || bridges([last[1], span[0]]))) {
      result[result.length - 1] = hull([last, span]);
    } else result.push(span);
  }
  return result;
}
