/** The one place where the novel's code-point offsets meet JavaScript's UTF-16 strings. */

import type { Span } from "../api/types";
import { clip, isEmpty } from "./spans";

/** A stretch of a novel that begins at offset `start`. Every span in or out is in the novel's offsets. */
export class Passage {
  readonly span: Span;
  readonly paragraphs: readonly Span[];
  private readonly text: string;
  /** The offsets of the characters that take two UTF-16 units. */
  private readonly wide: number[] = [];

  constructor(text: string, start: number, paragraphs?: readonly Span[]) {
    for (const match of text.matchAll(/[\u{10000}-\u{10ffff}]/gu)) {
      this.wide.push(start + match.index - this.wide.length);
    }
    this.text = text;
    this.span = [start, start + text.length - this.wide.length];
    this.paragraphs = paragraphs ?? [this.span];
  }

  /** The text of as much of `span` as lies in the passage. */
  slice(span: Span): string {
    const inside = clip(span, this.span);
    return isEmpty(inside) ? "" : this.text.slice(this.index(inside[0]), this.index(inside[1]));
  }

  /** The character at `offset`, or "" outside the passage. */
  at(offset: number): string {
    return this.slice([offset, offset + 1]);
  }

  /** The spans' text on one line, for labels. */
  words(...spans: readonly Span[]): string {
    return spans
      .map((span) => this.slice(span))
      .join(" … ")
      .replace(/\s+/g, " ");
  }

  /** The indexes of the paragraphs that `span` touches. */
  paragraphsUnder([start, end]: Span): number[] {
    const first = countWhile(this.paragraphs, (paragraph) => paragraph[1] <= start);
    const after = countWhile(this.paragraphs, (paragraph) => paragraph[0] < end);
    return Array.from({ length: after - first }, (_, index) => first + index);
  }

  private index(offset: number): number {
    return offset - this.span[0] + countWhile(this.wide, (wide) => wide < offset);
  }
}

/** How many items pass `test`, given that those come first. */
export function countWhile<T>(items: readonly T[], test: (item: T) => boolean): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (test(items[middle] as T)) low = middle + 1;
    else high = middle;
  }
  return low;
}

export const codePoints = (text: string): number => [...text].length;
