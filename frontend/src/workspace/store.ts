/** The layer as the annotator has it: the server's rows, with the edits that are still on their way. */
import { batch, signal } from "@preact/signals";
import { newId } from "../answer/cast";
import type { Character, Quotation, Schemas } from "../api/types";
import {
  type CharacterRow,
  type Difference,
  type Edit,
  type QuotationRow,
  rebased,
  reversed,
  withDependants,
} from "./edit";
import type { Outbox } from "./outbox";

const REMEMBERED = 100; // Older edits are fetched from the server when undo gets to them.

/** New values by id. Null removes an item. */
export interface Changes {
  characters?: Iterable<[string, Character | null]>;
  quotations?: Iterable<[string, Quotation | null]>;
}

export const byId = <T extends { id: string }>(items: readonly T[]): [string, T][] =>
  items.map((item) => [item.id, item]);

const rowsById = <Row extends CharacterRow | QuotationRow>(rows: readonly Row[]): Map<string, Row> =>
  new Map(rows.map((row) => [row.value.id, row]));

export class Store {
  readonly characters = signal<ReadonlyMap<string, CharacterRow>>(new Map());
  /** Only those near the open chapter. */
  readonly quotations = signal<ReadonlyMap<string, QuotationRow>>(new Map());
  readonly undoable = signal<readonly Edit[]>([]);
  readonly redoable = signal<readonly Edit[]>([]);
  readonly outbox: Outbox;
  private readonly listeners = new Set<Edit[]>();

  constructor(outbox: Outbox, characters: readonly CharacterRow[], quotations: readonly QuotationRow[]) {
    this.outbox = outbox;
    this.characters.value = rowsById(characters);
    this.quotations.value = rowsById(quotations);
    for (const edit of outbox.waiting.value) this.apply(edit.changes);
  }

  commit(label: string, { characters = [], quotations = [] }: Changes, seen?: number | null): void {
    const id = newId();
    const differences = (
      kind: string,
      rows: ReadonlyMap<string, unknown>,
      values: Iterable<[string, unknown]>,
    ) =>
      [...new Map(values)].map(([key, value]) => ({
        kind,
        key,
        before: rows.get(key) ?? null,
        after: value && { version: id, value },
      })) as Difference[];
    const changes = [
      ...differences("character", this.characters.value, characters),
      ...differences("quotation", this.quotations.value, quotations),
    ].filter(({ before, after }) => JSON.stringify(before?.value) !== JSON.stringify(after?.value));
    if (changes.length === 0) return;
    const edit = { id, label: [...label].slice(0, 200).join(""), changes, seen };
    batch(() => {
      this.issue(edit);
      this.undoable.value = [...this.undoable.value.slice(-REMEMBERED), edit];
      this.redoable.value = [];
    });
  }

  /** Undo or redo. Returns the edit that does it, if there was anything to revert. */
  revert(redo: boolean): Edit | null {
    const [from, to] = redo ? [this.redoable, this.undoable] : [this.undoable, this.redoable];
    const target = from.value.at(-1);
    if (!target) return null;
    const edit = {
      id: newId(),
      label: target.label,
      changes: target.changes.map(reversed),
      reverts: target.id,
    };
    batch(() => {
      this.issue(edit);
      from.value = from.value.slice(0, -1);
      to.value = [...to.value.slice(-REMEMBERED), edit];
    });
    return edit;
  }

  /** Take the server's undo stacks, which also hold the edits of earlier visits. */
  async recall(fetch: () => Promise<Schemas["UndoStacks"]>): Promise<void> {
    await this.outbox.saved();
    await this.fetching(fetch, ({ undo, redo }, since) => {
      if (since.length > 0) return;
      this.undoable.value = undo;
      this.redoable.value = redo;
    });
  }

  /** Take in rows from the server. The quotations that `replaces` accepts give way to them. */
  async load<Reply extends { quotations?: QuotationRow[]; characters?: CharacterRow[] }>(
    fetch: () => Promise<Reply>,
    replaces: (quotation: Quotation) => boolean = () => false,
  ): Promise<Reply> {
    return this.fetching(fetch, ({ quotations, characters }, since) => {
      if (characters) this.characters.value = rowsById(characters);
      const kept = [...this.quotations.value.values()].filter(({ value }) => !replaces(value));
      this.quotations.value = rowsById([...kept, ...(quotations ?? [])]);
      for (const edit of since) this.apply(edit.changes);
    });
  }

  forget(unwanted: (quotation: Quotation) => boolean): void {
    this.quotations.value = rowsById(
      [...this.quotations.value.values()].filter(({ value }) => !unwanted(value)),
    );
  }

  /** Settle a conflict by saving this tab's edit over the other. */
  insist(): void {
    const [trouble, edit] = [this.outbox.trouble.value, this.outbox.waiting.value[0]];
    if (trouble?.kind !== "conflict" || !edit) return;
    const insisted = { ...edit, changes: rebased(edit, trouble.conflict), seen: null };
    for (const stack of [this.undoable, this.redoable]) {
      stack.value = stack.value.map((other) => (other.id === edit.id ? insisted : other));
    }
    this.outbox.replaceFirst(insisted);
  }

  /** Give up the edit that is stuck, with the later ones that change the same items. */
  discard(): void {
    const [trouble, [first, ...later]] = [this.outbox.trouble.value, this.outbox.waiting.value];
    if (!first) return;
    const dropped = withDependants(first, later);
    batch(() => {
      for (const edit of dropped.toReversed()) this.apply(edit.changes.map(reversed));
      if (trouble?.kind === "conflict") this.apply(rebased(first, trouble.conflict).map(reversed));
      this.undoable.value = [];
      this.redoable.value = [];
      for (const heard of this.listeners)
        heard.splice(0, Infinity, ...heard.filter((e) => !dropped.includes(e)));
      this.outbox.drop(dropped);
    });
  }

  /** A reply may be older than the edits that were waiting, or were made, while it was on its way. */
  private async fetching<Reply>(fetch: () => Promise<Reply>, take: (reply: Reply, since: Edit[]) => void) {
    const since = [...this.outbox.waiting.peek()];
    this.listeners.add(since);
    try {
      const reply = await fetch();
      batch(() => take(reply, since));
      return reply;
    } finally {
      this.listeners.delete(since);
    }
  }

  private issue(edit: Edit): void {
    this.apply(edit.changes);
    for (const heard of this.listeners) heard.push(edit);
    this.outbox.add(edit);
  }

  private apply(changes: readonly Difference[]): void {
    for (const [kind, rows] of [
      ["character", this.characters],
      ["quotation", this.quotations],
    ] as const) {
      const own = changes.filter((change) => change.kind === kind);
      if (own.length === 0) continue;
      const changed = new Map<string, unknown>(rows.value);
      for (const { key, after } of own) after ? changed.set(key, after) : changed.delete(key);
      rows.value = changed as never;
    }
  }
}
