/** Who gets the digits. */

import type { Candidate, Mention, Quotation } from "../api/types";
import type { Context } from "./corrections";

const DIGITS = 9;

export interface Scene {
  candidates: readonly Candidate[];
  /** The quotations before this one, the latest first. */
  earlier: readonly Quotation[];
  present: readonly string[];
}

export const conversing = ({ speaker, addressees }: Quotation): string[] =>
  speaker === null ? addressees : [speaker, ...addressees];

function firstNine(ids: string[], { cast }: Context): string[] {
  return cast
    .survivors([...ids, ...cast.living.map(({ id }) => id)])
    .filter((id) => cast.get(id))
    .slice(0, DIGITS);
}

/** The likely speakers and addressees, the likeliest speaker first. */
export function likelyPeople(quotation: Quotation, scene: Scene, context: Context): string[] {
  const ranked = context.cast.survivors(scene.candidates.map((candidate) => candidate.character));
  const rank = (id: string): number => (ranked.includes(id) ? ranked.indexOf(id) : ranked.length);
  const people = [
    ...conversing(quotation),
    ...scene.present,
    ...ranked,
    ...scene.earlier.flatMap(conversing),
  ];
  return firstNine(people, context).sort((a, b) => rank(a) - rank(b));
}

export function likelyReferents(quotation: Quotation, mention: Mention, scene: Scene, context: Context) {
  const before = quotation.mentions.filter((other) => other.span[0] < mention.span[0]);
  const latest = [before, ...scene.earlier.map((earlier) => earlier.mentions)].flatMap((mentions) =>
    mentions.toReversed(),
  );
  const people = [
    ...mention.referents,
    ...context.cast.bearing(context.passage.slice(mention.span)),
    ...conversing(quotation),
    ...latest.flatMap((other) => other.referents),
    ...scene.candidates.map((candidate) => candidate.character),
  ];
  return firstNine(people, context);
}

/** The people of `wanted`, placed so that nobody who is already listed changes their digit. */
export function keepingPlaces(listed: readonly string[], wanted: readonly string[]): string[] {
  const newcomers = wanted.filter((id) => !listed.includes(id));
  const kept = listed.map((id) => (wanted.includes(id) ? id : newcomers.shift()));
  return [...kept.filter((id) => id !== undefined), ...newcomers];
}
