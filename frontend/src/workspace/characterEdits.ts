/** Changes to the character list, each as one edit with the quotations that it touches. */
import { distinct, namesOf, newCharacter, newId } from "../answer/cast";
import { fitsMention, inMentionOrder } from "../answer/corrections";
import type { Character, Quotation, Schemas, Span } from "../api/types";
import { contains, overlaps } from "../text/spans";
import { byId } from "./store";
import type { Workspace } from "./workspace";

/** Rows from anywhere in the book. They are taken into the store, so that an edit can be based on them. */
async function fetched<Reply extends Pick<Schemas["QuotationRows"], "quotations">>(
  { store }: Workspace,
  fetch: () => Promise<Reply>,
): Promise<Reply> {
  await store.outbox.saved();
  return store.load(fetch);
}

const stored = ({ store }: Workspace, { quotations }: Schemas["QuotationRows"]): Quotation[] =>
  quotations.flatMap(({ value }) => store.quotations.value.get(value.id)?.value ?? []);

export function save(workspace: Workspace, label: string, ...characters: Character[]): void {
  workspace.commit(label, { characters: byId(characters) });
}

export function merge(workspace: Workspace, absorbed: Character, keeper: Character): void {
  const { cast } = workspace.context.value;
  const label = `Merge ${cast.name(absorbed.id)} into ${cast.name(keeper.id)}`;
  save(workspace, label, keeper, { ...absorbed, merged_into: keeper.id });
}

/** Delete a character and those merged into it. Its uses pass to `heir`, or are left to be answered again. */
export async function remove(workspace: Workspace, id: string, heir: Character | undefined): Promise<void> {
  const uses = await fetched(workspace, () => workspace.api.uses(id));
  const { cast } = workspace.context.value;
  const passed = (ids: string[]) =>
    distinct(ids.flatMap((who) => (cast.same(who, id) ? (heir?.id ?? []) : who)));
  const quotations = stored(workspace, uses).map((quotation) => ({
    ...quotation,
    speaker: quotation.speaker && (passed([quotation.speaker])[0] ?? null),
    addressees: passed(quotation.addressees),
    mentions: quotation.mentions
      .map((mention) => ({ ...mention, referents: passed(mention.referents) }))
      .filter((mention, at) => mention.referents.length > 0 || !quotation.mentions[at]?.referents.length),
  }));
  workspace.commit(`Delete ${cast.name(id)}`, {
    characters: [...cast.family(id).map(({ id }): [string, null] => [id, null]), ...byId(heir ? [heir] : [])],
    quotations: byId(quotations),
  });
}

/** Make an alias a character of its own, with the quotations and mentions that use that name. */
export async function splitOff(workspace: Workspace, character: Character, alias: string): Promise<number> {
  const { cast } = workspace.context.value;
  const found = await fetched(workspace, () => workspace.api.occurrences(alias));
  // "Hale" inside "Captain Hale" is a use of the longer name.
  const longer = namesOf(character).filter((name) => name !== alias && name.includes(alias));
  const spans = found.excerpts
    .filter(({ before, words, after }) => !longer.some((name) => isWithin(name, before, words, after)))
    .map(({ span }) => span);
  const fresh = newCharacter(newId(), alias);
  const names = (place: Span): boolean => spans.some((span) => contains(place, span));
  const moved = (ids: string[]) =>
    distinct(ids.map((who) => (cast.same(who, character.id) ? fresh.id : who)));
  const before = stored(workspace, found);
  const quotations = before.map((quotation) => ({
    ...quotation,
    speaker:
      cast.same(quotation.speaker, character.id) && quotation.referring_expression.some(names)
        ? fresh.id
        : quotation.speaker,
    mentions: quotation.mentions.map((m) => (names(m.span) ? { ...m, referents: moved(m.referents) } : m)),
  }));
  const rest = { ...character, aliases: character.aliases.filter((name) => name !== alias) };
  workspace.commit(`Split ${alias} from ${character.name}`, {
    characters: byId([rest, fresh]),
    quotations: byId(quotations),
  });
  return quotations.filter((quotation, at) => JSON.stringify(quotation) !== JSON.stringify(before[at]))
    .length;
}

function isWithin(name: string, before: string, words: string, after: string): boolean {
  const at = name.indexOf(words);
  return at >= 0 && before.endsWith(name.slice(0, at)) && after.startsWith(name.slice(at + words.length));
}

export interface Offer {
  excerpt: Schemas["Excerpt"];
  quotation: string;
}

/** Where a name is spoken, and is not yet a mention. */
export async function unmarked(workspace: Workspace, name: string): Promise<Offer[]> {
  const found = await fetched(workspace, () => workspace.api.occurrences(name));
  const quotations = stored(workspace, found);
  return found.excerpts.flatMap((excerpt) => {
    const quotation = quotations.find((candidate) => fitsMention(candidate, excerpt.span));
    const free = quotation?.mentions.every(({ span }) => !overlaps(span, excerpt.span));
    return quotation && free ? [{ excerpt, quotation: quotation.id }] : [];
  });
}

export function addMentions(workspace: Workspace, who: string, offers: readonly Offer[]): void {
  const quotations = new Map<string, Quotation>();
  for (const { quotation: id, excerpt } of offers) {
    const quotation = quotations.get(id) ?? workspace.store.quotations.value.get(id)?.value;
    const mention = { span: excerpt.span, referents: [who], suggested: false };
    if (quotation)
      quotations.set(id, { ...quotation, mentions: inMentionOrder([...quotation.mentions, mention]) });
  }
  workspace.commit(`Add mentions of ${workspace.cast.value.name(who)}`, { quotations });
}
