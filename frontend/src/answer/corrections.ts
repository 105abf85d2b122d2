/** What each control does to a quotation's answer. Whatever a person sets stops being a suggestion. */

import type { Attribute, Mention, Quotation, QuotationType, Span } from "../api/types";
import type { Passage } from "../text/passage";
import { contains, fused, inTextOrder, sameSpan } from "../text/spans";
import type { Cast } from "./cast";

export interface Context {
  cast: Cast;
  passage: Passage;
  /** Whether anything may be suggested here. */
  aided: boolean;
}

const SECOND_PERSON = /^(you|your|yours|yourself|yourselves|ye|thou|thee|thy|thine|thyself)$/i;

function set(quotation: Quotation, values: Partial<Pick<Quotation, Attribute>>): Quotation {
  return { ...quotation, ...values, suggested: quotation.suggested.filter((name) => !(name in values)) };
}

export function toggled(ids: readonly string[], id: string, cast: Cast): string[] {
  return cast.includes(ids, id) ? ids.filter((other) => !cast.same(other, id)) : [...ids, id];
}

/** A suggested "you" follows the addressees. */
export function withAddressees(quotation: Quotation, addressees: string[], { passage }: Context): Quotation {
  const mentions = quotation.mentions.map((mention) =>
    mention.suggested && SECOND_PERSON.test(passage.slice(mention.span))
      ? { ...mention, referents: addressees }
      : mention,
  );
  return set({ ...quotation, mentions }, { addressees });
}

/** If the new speaker was addressed, the old one takes their place. */
export function withSpeaker(quotation: Quotation, speaker: string, context: Context): Quotation {
  const { cast } = context;
  const old = quotation.speaker;
  if (cast.same(old, speaker)) return set(quotation, { speaker: old });
  const changed = set(quotation, { speaker });
  if (!cast.includes(quotation.addressees, speaker)) return changed;
  const standIn = old === null || cast.includes(quotation.addressees, old) ? [] : [old];
  const addressees = quotation.addressees.flatMap((id) => (cast.same(id, speaker) ? standIn : [id]));
  return withAddressees(changed, addressees, context);
}

export function swapped(quotation: Quotation, context: Context): Quotation {
  const other = quotation.addressees.find((id) => !context.cast.same(id, quotation.speaker));
  return other === undefined ? quotation : withSpeaker(quotation, other, context);
}

export function withPeopleOf(quotation: Quotation, other: Quotation, context: Context): Quotation {
  return withAddressees(set(quotation, { speaker: other.speaker }), other.addressees, context);
}

export function withType(quotation: Quotation, type: QuotationType): Quotation {
  return type === "Implicit"
    ? set({ ...quotation, referring_text: "" }, { type, referring_expression: [] })
    : set(quotation, { type });
}

/** The type follows: Explicit if the words name the speaker, Anaphoric if not, Implicit if there are none. */
export function withReferring(quotation: Quotation, pieces: Span[], { cast, passage }: Context): Quotation {
  if (pieces.length === 0) return withType(quotation, "Implicit");
  const named = quotation.speaker !== null && cast.isNamedIn(quotation.speaker, passage.words(...pieces));
  const type = named ? "Explicit" : "Anaphoric";
  return set({ ...quotation, referring_text: "" }, { type, referring_expression: fused(pieces) });
}

export const mentionAt = (quotation: Quotation, span: Span | null): Mention | undefined =>
  quotation.mentions.find((mention) => span !== null && sameSpan(mention.span, span));

export const fitsMention = (quotation: Quotation, span: Span): boolean =>
  quotation.parts.some((part) => contains(part, span));

export const inMentionOrder = (mentions: readonly Mention[]): Mention[] =>
  [...mentions].sort((a, b) => inTextOrder(a.span, b.span));

export function withoutMention(quotation: Quotation, span: Span): Quotation {
  return set(quotation, { mentions: quotation.mentions.filter((mention) => !sameSpan(mention.span, span)) });
}

/** Add the mention, or replace the one with its span. */
export function withMention(quotation: Quotation, mention: Mention): Quotation {
  const others = withoutMention(quotation, mention.span).mentions;
  return set(quotation, { mentions: inMentionOrder([...others, mention]) });
}

export const withReferents = (quotation: Quotation, span: Span, referents: string[]): Quotation =>
  withMention(quotation, { span, referents, suggested: false });

/** A new mention, with the referents that its words give away. */
export function guessedMention(quotation: Quotation, span: Span, { cast, passage, aided }: Context): Mention {
  if (!aided) return { span, referents: [], suggested: false };
  const words = passage.slice(span);
  const referents = SECOND_PERSON.test(words) ? quotation.addressees : cast.bearing(words).slice(0, 1);
  return { span, referents, suggested: true };
}
