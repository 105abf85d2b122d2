/** Turns a rough selection into the span that the annotator meant. */

import type { Span } from "../api/types";
import type { Passage } from "./passage";
import { clip, isEmpty } from "./spans";

const LETTER = /[\p{L}\p{N}\p{M}]/u;
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;
const CLITIC = /^['’](s|d|ll|re|ve|m)(?!\p{L})/iu;
const MARK_OR_SPACE = /[\s"'“”‘’„«»‹›「」『』]/u;

/** Whether `offset` falls inside a word. O'Brien is one word; Tom's is Tom and an ending. */
function splitsWord(passage: Passage, offset: number): boolean {
  const inWord = (at: number): boolean => {
    const character = passage.at(at);
    if (LETTER.test(character)) return !UNSPACED.test(character);
    return (
      /['’]/.test(character) &&
      LETTER.test(passage.at(at - 1)) &&
      LETTER.test(passage.at(at + 1)) &&
      !CLITIC.test(passage.slice([at, at + 4]))
    );
  };
  return inWord(offset - 1) && inWord(offset);
}

function trimmed(passage: Passage, [start, end]: Span, drops: (character: string) => boolean): Span {
  while (start < end && drops(passage.at(start))) start += 1;
  while (end > start && drops(passage.at(end - 1))) end -= 1;
  return [start, end];
}

/** Whole words, with no space at the edges. Null if the selection holds no word. */
export function snap(passage: Passage, rough: Span): Span | null {
  let [start, end] = trimmed(passage, clip(rough, passage.span), (character) => /\s/.test(character));
  if (!LETTER.test(passage.slice([start, end]))) return null;
  while (splitsWord(passage, start)) start -= 1;
  while (splitsWord(passage, end)) end += 1;
  return [start, end];
}

/** Without punctuation at the edges, as mentions and referring expressions are. */
export const bareWords = (passage: Passage, span: Span): Span =>
  trimmed(passage, span, (character) => !LETTER.test(character));

/** Spoken words: a part for each paragraph, without the quotation marks. */
export function asParts(passage: Passage, span: Span): Span[] {
  return passage.paragraphs
    .map((paragraph) => clip(span, paragraph))
    .filter((piece) => !isEmpty(piece))
    .map((piece) => trimmed(passage, piece, (character) => MARK_OR_SPACE.test(character)))
    .filter((piece) => LETTER.test(passage.slice(piece)));
}

/** The word that follows (1) or precedes (-1) `offset`. */
export function wordFrom(passage: Passage, offset: number, step: 1 | -1): Span | null {
  let at = step === 1 ? offset : offset - 1;
  while (passage.at(at) && !LETTER.test(passage.at(at))) at += step;
  return snap(passage, [at, at + 1]);
}

const ENDS_CLAUSE = /^([.,;:!?"“”«»—()]|--)/;

/** The run of words between punctuation that follows (1) or precedes (-1) `offset`. */
export function clauseFrom(passage: Passage, offset: number, step: 1 | -1): Span | null {
  const word = wordFrom(passage, offset, step);
  const paragraph = word && passage.paragraphs[passage.paragraphsUnder(word)[0] ?? -1];
  if (!word || !paragraph) return null;
  const ends = (at: number): boolean =>
    ENDS_CLAUSE.test(passage.slice([at, at + 2])) &&
    !/\b(Mrs?|Dr|St)\.$/.test(passage.slice([at - 4, at + 1]));
  let [start, end] = word;
  while (start > paragraph[0] && !ends(start - 1)) start -= 1;
  while (end < paragraph[1] && !ends(end)) end += 1;
  return bareWords(passage, [start, end]);
}
