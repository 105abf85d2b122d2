import type { Character, Quotation } from "../api/types";

export const MAX_NAME = 200;
export const NARRATOR = "_narr";
/** The reserved aliases, with the name of the entry that stands in for each until the list has one. */
export const BUILT_IN: Readonly<Record<string, string>> = {
  [NARRATOR]: "Narrator",
  _group: "Group",
  _unknowable: "Unknowable",
};

export const isReserved = (name: string): boolean => Object.hasOwn(BUILT_IN, name);
export const namesOf = (character: Character): string[] => [character.name, ...character.aliases];
export const distinct = <T>(items: Iterable<T>): T[] => [...new Set(items)];

/** A random UUID. `crypto.randomUUID` would do, but pages served over plain HTTP lack it. */
export function newId(): string {
  const digit = (): number => (crypto.getRandomValues(new Uint8Array(1))[0] ?? 0) % 16;
  return "xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx".replace(/x/g, () => digit().toString(16));
}

export const tidyName = (name: string): string => name.trim().replace(/\s+/g, " ");

export function newCharacter(id: string, name: string, aliases: string[] = []): Character {
  return { id, name, aliases, gender: "X", origin: null, merged_into: null };
}

/** Everyone who speaks, is addressed or is mentioned. */
export function peopleOf({ speaker, addressees, mentions }: Quotation): string[] {
  const referents = mentions.flatMap((mention) => mention.referents);
  return distinct([...(speaker === null ? [] : [speaker]), ...addressees, ...referents]);
}

/** Lower-case words without accents or punctuation, with a space at each end. */
function plain(text: string): string {
  const words = text
    .normalize("NFD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu);
  return ` ${(words ?? []).join(" ")} `;
}

/** A character list as the annotator sees it: an absorbed entry is shown as the one that absorbed it. */
export class Cast {
  /** The entries that no other has absorbed, in the order given. */
  readonly living: readonly Character[];
  private readonly byId: ReadonlyMap<string, Character>;
  private readonly families = new Map<string, Character[]>();
  /** Built-in characters that the list lacks. One is stored when a quotation first names it. */
  private readonly standIns: readonly Character[];

  constructor(listed: readonly Character[]) {
    this.standIns = Object.keys(BUILT_IN)
      .filter(
        (alias) => !listed.some((character) => character.id === alias || namesOf(character).includes(alias)),
      )
      .map((alias) => newCharacter(alias, alias));
    const characters = [...listed, ...this.standIns];
    this.byId = new Map(characters.map((character) => [character.id, character]));
    this.living = characters.filter((character) => this.survivor(character.id) === character.id);
    for (const character of this.living) this.families.set(character.id, [character]);
    for (const character of characters) {
      const survivor = this.survivor(character.id);
      if (survivor !== character.id) this.families.get(survivor)?.push(character);
    }
  }

  get(id: string): Character | undefined {
    return this.byId.get(id);
  }

  standInsOf(quotation: Quotation): Character[] {
    return this.standIns.filter(({ id }) => peopleOf(quotation).includes(id));
  }

  survivor(id: string): string {
    const seen = new Set([id]);
    let who = id;
    for (let into = this.get(who)?.merged_into; into && !seen.has(into); into = this.get(who)?.merged_into) {
      who = into;
      seen.add(who);
    }
    return who;
  }

  survivors(ids: readonly string[]): string[] {
    return distinct(ids.map((id) => this.survivor(id)));
  }

  same(a: string | null, b: string | null): boolean {
    return a !== null && b !== null && this.survivor(a) === this.survivor(b);
  }

  includes(ids: readonly string[], id: string): boolean {
    return ids.some((other) => this.same(other, id));
  }

  /** A living entry, then those that it absorbed. */
  family(id: string): readonly Character[] {
    return this.families.get(this.survivor(id)) ?? [];
  }

  name(id: string): string {
    const name = this.get(this.survivor(id))?.name ?? "Deleted character";
    return isReserved(name) ? (BUILT_IN[name] ?? name) : name;
  }

  list(ids: readonly string[]): string {
    return this.survivors(ids)
      .map((id) => this.name(id))
      .join(", ");
  }

  /** Every name that they go by, those of absorbed entries too. */
  names(id: string): string[] {
    return distinct(this.family(id).flatMap(namesOf));
  }

  /** Whether `text` holds one of their names, or a capitalised word of one. */
  isNamedIn(id: string, text: string): boolean {
    const words = plain(text);
    const proper = this.names(id).filter((name) => /^\p{Lu}/u.test(name) && !/^(the|an?) /i.test(name));
    const forms = proper.flatMap((name) => [
      name,
      ...(name.match(/\p{Lu}[\p{L}'’]{2,}(?![.\p{L}])/gu) ?? []),
    ]);
    return forms.some((form) => words.includes(plain(form)));
  }

  bearing(name: string): string[] {
    const wanted = plain(name);
    return this.living
      .map(({ id }) => id)
      .filter((id) => this.names(id).some((own) => plain(own) === wanted));
  }

  /** Those with a name in which each word of `query` begins a word. Matches of the main name come first. */
  find(query: string): Character[] {
    const beginnings = plain(query).trim().split(" ");
    const matches = (name: string): boolean => beginnings.every((start) => plain(name).includes(` ${start}`));
    return distinct([
      ...this.living.filter(({ id }) => matches(this.name(id))),
      ...this.living.filter(({ id }) => this.names(id).some(matches)),
    ]);
  }
}
