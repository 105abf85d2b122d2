/** An edit says what each item was before it and is after it, so it can be sent, replayed and reversed. */
import type { Schemas } from "../api/types";

export type CharacterRow = Schemas["CharacterRow"];
export type QuotationRow = Schemas["QuotationRow"];
export type Difference = Schemas["CharacterDifference"] | Schemas["QuotationDifference"];

export interface Edit {
  id: string;
  label: string;
  changes: Difference[];
  /** The edit that this one undoes, or the undo that it redoes. */
  reverts?: string;
  /** In gold: how far its log had got when the page last read it. */
  seen?: number | null;
}

export const reversed = (change: Difference): Difference =>
  ({ ...change, before: change.after, after: change.before }) as Difference;

export function asRequest({ id, label, changes, reverts, seen }: Edit): Schemas["NewEdit"] {
  return {
    id,
    label,
    reverts: reverts ?? null,
    seen: seen ?? null,
    changes: changes.map(({ kind, key, before, after }) => ({
      kind,
      key,
      base: before?.version ?? null,
      version: after?.version ?? null,
      value: after?.value ?? null,
    })) as Schemas["NewEdit"]["changes"],
  };
}

/** The edit's changes, starting from the items as someone else has left them. */
export function rebased(edit: Edit, conflict: Schemas["EditConflict"]): Difference[] {
  return edit.changes.map((change) => {
    const rows: (CharacterRow | QuotationRow)[] =
      change.kind === "character" ? conflict.characters : conflict.quotations;
    return { ...change, before: rows.find(({ value }) => value.id === change.key) ?? null } as Difference;
  });
}

/** `first`, and those of the `later` edits that build on it. */
export function withDependants(first: Edit, later: readonly Edit[]): Edit[] {
  const chain = [first];
  for (const edit of later) {
    const touched = new Set(chain.flatMap(({ changes }) => changes.map(({ kind, key }) => kind + key)));
    if (edit.changes.some(({ kind, key }) => touched.has(kind + key))) chain.push(edit);
  }
  return chain;
}
