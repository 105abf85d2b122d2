/** The state of the page of disputes, for the lead and for an annotator alike. */
import { batch, computed, signal } from "@preact/signals";
import { Cast } from "../answer/cast";
import { api, dataOf } from "../api/client";
import { GoldUndo } from "../api/goldUndo";
import type { Schemas, Span } from "../api/types";
import { sameSpan } from "../text/spans";

export type Entry = Schemas["DisputeEntry"];
export type Detail = Schemas["DisputeDetail"];
export type Choice = Schemas["NewAction"]["choices"][number];
export type Listing = "disputes" | "audit" | "unfinished" | "all";
export type Filter = Record<"attribute" | "chapter" | "character" | "state", string>;

export interface Opening {
  mode: "lead" | "round" | "gold";
  /** The novel's for the lead, and otherwise the layer's. */
  id: number;
  title: string;
  back: string;
  /** The address of the layer that the viewer edits: gold, or their own. */
  workspace: string;
  language: string;
  listing: Listing;
  list: Schemas["DisputeList"];
}

const BASES = {
  lead: "/api/novels/{id}/consensus/",
  round: "/api/layers/{id}/round/",
  gold: "/api/layers/{id}/against-gold/",
} as const;

export const NO_FILTER: Filter = { attribute: "", chapter: "", character: "", state: "" };

function isInState({ outcome, reopened }: Entry, state: string): boolean {
  if (state === "reopened") return reopened;
  if (state === "unchanged") return !reopened;
  return state === "settled" ? outcome !== "open" && outcome !== "unfinished" : outcome === state;
}

export class Disputes {
  readonly opening: Opening;
  readonly leads: boolean;
  readonly list;
  readonly listing;
  readonly tab = signal<"quotations" | "characters">("quotations");
  readonly filter = signal(NO_FILTER);
  readonly detail = signal<Detail | null>(null);
  /** The lead is giving another answer, which has an undo of its own. */
  readonly editing = signal(false);
  readonly anonymous = signal(false);
  readonly notice = signal("");
  /** How many requests have failed, so that keys typed ahead of one can be let go. */
  readonly failures = signal(0);
  private readonly requests = signal(0);
  readonly busy = computed(() => this.requests.value > 0);
  private readonly goldUndo: GoldUndo;
  private latest: Promise<unknown> = Promise.resolve();
  private readonly turn = Math.floor(Math.random() * 60);

  constructor(opening: Opening) {
    this.opening = opening;
    this.leads = opening.mode === "lead";
    this.goldUndo = new GoldUndo(opening.id);
    this.list = signal(opening.list);
    this.listing = signal(opening.listing);
  }

  readonly cast = computed(() => new Cast(this.list.value.characters));

  readonly entries = computed(() => {
    const { attribute, chapter, character, state } = this.filter.value;
    return this.list.value.entries.filter(
      (entry) =>
        (!attribute || entry.differences.includes(attribute)) &&
        (!chapter || entry.chapter === Number(chapter)) &&
        (!character || entry.people.includes(character)) &&
        (!state || isInState(entry, state)),
    );
  });

  readonly entry = computed(() => {
    const span = this.detail.value?.span;
    return span && this.list.value.entries.find((entry) => sameSpan(entry.span, span));
  });

  /** The sides in the order of their columns. Hidden names come in an order that gives nothing away. */
  readonly sides = computed(() => {
    const sides = this.list.value.sides.map((side, index) => ({ ...side, index }));
    if (!this.anonymous.value) return sides.map((side) => (side.own ? { ...side, name: "You" } : side));
    const turned = sides.map((_, at) => sides[(at + this.turn) % sides.length] as (typeof sides)[number]);
    return turned.map((side, at) => ({
      ...side,
      name: `Side ${at < 26 ? String.fromCharCode(65 + at) : at + 1}`,
    }));
  });

  nameOf(author: string): string {
    const index = this.list.value.sides.findIndex(({ name }) => name === author);
    return this.sides.value.find((side) => side.index === index)?.name ?? author;
  }

  /** Whether it still wants the lead's attention. */
  isWaiting({ outcome, reopened }: Pick<Entry, "outcome" | "reopened">): boolean {
    return outcome === "open" || (this.leads && reopened);
  }

  open(span: Span): Promise<boolean> {
    return this.attempt(() => this.show(span));
  }

  /** Show a listing, from its first waiting dispute or the one at `offset`. */
  showListing(listing: Listing, filter: Filter, offset?: number): Promise<boolean> {
    return this.attempt(async () => {
      if (listing !== this.listing.value) await this.reload(listing);
      this.filter.value = filter;
      const entries = this.entries.value;
      const wanted =
        offset === undefined
          ? entries.find((entry) => this.isWaiting(entry))
          : (entries.find(({ span }) => span[0] === offset) ?? entries.find(({ span }) => span[1] > offset));
      await this.show((wanted ?? entries[0])?.span);
    });
  }

  step(direction: 1 | -1): void {
    const [entries, start] = [this.entries.value, this.detail.value?.span[0] ?? -1];
    const at = entries.indexOf(this.entry.value as Entry);
    // A decision may have taken the dispute on screen out of the filtered list.
    const beside =
      direction > 0
        ? entries.find(({ span }) => span[0] > start)
        : entries.findLast(({ span }) => span[0] < start);
    const next = at < 0 ? beside : entries[at + direction];
    if (next) void this.open(next.span);
  }

  /** Save the lead's choices, and with `advance` go on to the next dispute that is waiting. */
  decide(label: string, choices: Choice[], advance = false): Promise<boolean> {
    const before = this.entries.value;
    const at = before.indexOf(this.entry.value as Entry);
    return this.attempt(async () => {
      const body = { label: [...label].slice(0, 200).join(""), choices };
      const saving = api.POST("/api/novels/{id}/consensus/actions/", { params: this.params(), body });
      const failure = await dataOf(saving).then(
        () => null,
        (error: Error) => error,
      );
      await this.reload();
      const waiting = new Set(this.list.value.entries.filter((e) => this.isWaiting(e)).map((e) => e.span[0]));
      const onward = [...before.slice(at + 1), ...before.slice(0, at + 1)];
      const next =
        this.listing.value === "disputes" ? onward.find(({ span }) => waiting.has(span[0])) : before[at + 1];
      await this.showOrFirst((advance && !failure && next?.span) || this.detail.value?.span);
      if (failure) throw failure;
    });
  }

  revert(redo: boolean): Promise<boolean> {
    return this.attempt(async () => {
      const { span, label } = await this.goldUndo.step(redo);
      await this.reload();
      if (span) this.tab.value = "quotations";
      await this.showOrFirst(span ?? this.detail.value?.span);
      this.notice.value = `${redo ? "Redone" : "Undone"}: ${label}`;
    });
  }

  remark([start, end]: Span, text: string): Promise<boolean> {
    const path = `${BASES[this.leads ? "lead" : "round"]}remarks/` as const;
    return this.attempt(async () => {
      await dataOf(api.POST(path, { params: { ...this.params(), query: { start, end } }, body: { text } }));
      await Promise.all([this.reload(), this.show([start, end])]);
    });
  }

  /** Catch up with what others have changed. An answer that is being given is left alone. */
  refresh(): void {
    if (this.busy.value || this.editing.value) return;
    void this.attempt(() => this.reload().then(() => this.showOrFirst(this.detail.value?.span)));
  }

  /** Requests run one at a time, in order. */
  private attempt(action: () => Promise<unknown>): Promise<boolean> {
    this.requests.value += 1;
    const run = async (): Promise<boolean> => {
      this.notice.value = "";
      const failure = await action().then(
        () => "",
        (error: Error) => error.message,
      );
      batch(() => {
        this.requests.value -= 1;
        if (!failure) return;
        this.notice.value = failure;
        this.failures.value += 1;
      });
      return !failure;
    };
    const done = this.latest.then(run);
    this.latest = done;
    return done;
  }

  private params() {
    return { path: { id: this.opening.id } };
  }

  private async reload(listing = this.listing.value): Promise<void> {
    const params = { ...this.params(), query: { listing } };
    const list = await dataOf(api.GET(`${BASES[this.opening.mode]}docket/` as const, { params }));
    batch(() => {
      this.listing.value = listing;
      this.list.value = list as unknown as Schemas["DisputeList"];
    });
  }

  private showOrFirst(span: Span | undefined): Promise<void> {
    const first = () => this.show(this.entries.value[0]?.span);
    return span ? this.show(span).catch(first) : first();
  }

  private async show(span: Span | undefined): Promise<void> {
    const params = span && { ...this.params(), query: { start: span[0], end: span[1] } };
    const fresh = params
      ? await dataOf(api.GET(`${BASES[this.opening.mode]}hearing/` as const, { params }))
      : null;
    if (JSON.stringify(fresh) !== JSON.stringify(this.detail.value)) this.detail.value = fresh;
    const shown = { listing: this.listing.value, ...this.filter.value, at: `${fresh?.span[0] ?? ""}` };
    history.replaceState(
      null,
      "",
      `?${new URLSearchParams(Object.entries(shown).filter(([, value]) => value))}`,
    );
  }
}
