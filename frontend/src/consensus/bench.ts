/** The state of the page of disputes, for the lead and for an annotator alike. */
import { batch, computed, signal } from "@preact/signals";
import { Cast } from "../answer/cast";
import { api, dataOf } from "../api/client";
import type { Schemas, Span } from "../api/types";
import { sameSpan } from "../text/spans";

export type Entry = Schemas["DocketEntry"];
export type Hearing = Schemas["Hearing"];
export type Choice = Schemas["NewAction"]["choices"][number];
export type Listing = "disputes" | "audit" | "unfinished" | "all";

export interface Opening {
  mode: "lead" | "round" | "gold";
  /** The novel's for the lead, and otherwise the layer's. */
  id: number;
  title: string;
  back: string;
  language: string;
  docket: Schemas["Docket"];
}

const BASES = {
  lead: "/api/novels/{id}/consensus/",
  round: "/api/layers/{id}/round/",
  gold: "/api/layers/{id}/against-gold/",
} as const;

export class Bench {
  readonly opening: Opening;
  readonly leads: boolean;
  readonly docket;
  readonly listing = signal<Listing>("disputes");
  readonly tab = signal<"quotations" | "characters">("quotations");
  readonly filter = signal({ attribute: "", chapter: "", character: "", outcome: "" });
  readonly hearing = signal<Hearing | null>(null);
  readonly anonymous = signal(false);
  readonly notice = signal("");
  /** While a request is under way, keys wait, so that none acts on a dispute that is not yet on screen. */
  readonly busy = signal(false);
  private readonly turn = Math.floor(Math.random() * 60);

  constructor(opening: Opening) {
    this.opening = opening;
    this.leads = opening.mode === "lead";
    this.docket = signal(opening.docket);
  }

  readonly cast = computed(() => new Cast(this.docket.value.characters));

  readonly entries = computed(() => {
    const { attribute, chapter, character, outcome } = this.filter.value;
    return this.docket.value.entries.filter(
      (entry) =>
        (!attribute || (entry.differences as string[]).includes(attribute)) &&
        (!chapter || entry.chapter === Number(chapter)) &&
        (!character || entry.people.includes(character)) &&
        (!outcome || (entry.outcome === "open") === (outcome === "open")),
    );
  });

  readonly entry = computed(() => {
    const span = this.hearing.value?.span;
    return span && this.docket.value.entries.find((entry) => sameSpan(entry.span, span));
  });

  /** The sides in the order of their columns. Hidden names come in an order that gives nothing away. */
  readonly sides = computed(() => {
    const sides = this.docket.value.sides.map((side, index) => ({ ...side, index }));
    if (!this.anonymous.value) return sides.map((side) => (side.own ? { ...side, name: "You" } : side));
    const turned = sides.map((_, at) => sides[(at + this.turn) % sides.length] as (typeof sides)[number]);
    return turned.map((side, at) => ({ ...side, name: `Annotator ${String.fromCharCode(65 + at)}` }));
  });

  nameOf(author: string): string {
    const index = this.docket.value.sides.findIndex(({ name }) => name === author);
    return this.sides.value.find((side) => side.index === index)?.name ?? author;
  }

  async attempt(action: () => Promise<unknown>): Promise<boolean> {
    if (this.busy.value) return false;
    this.busy.value = true;
    this.notice.value = "";
    const failure = await action().then(
      () => "",
      (error: Error) => error.message,
    );
    batch(() => {
      this.busy.value = false;
      if (failure) this.notice.value = failure;
    });
    return !failure;
  }

  open(span: Span): Promise<boolean> {
    return this.attempt(() => this.hear(span));
  }

  /** Show a listing, from its first open dispute or the one at `offset`. */
  list(listing: Listing, offset?: number): Promise<boolean> {
    return this.attempt(async () => {
      if (listing !== this.listing.value) {
        this.listing.value = listing;
        await this.reload();
      }
      const entries = this.entries.value;
      const wanted = entries.find((entry) =>
        offset === undefined ? entry.outcome === "open" : entry.span[1] > offset,
      );
      await this.hear((wanted ?? entries[0])?.span);
    });
  }

  step(direction: 1 | -1): void {
    const entries = this.entries.value;
    const next = entries[entries.indexOf(this.entry.value as Entry) + direction];
    if (next) void this.open(next.span);
  }

  /** Save the lead's choices, and with `advance` go on to the next dispute that is open. */
  decide(label: string, choices: Choice[], advance = false): Promise<boolean> {
    const before = this.entries.value;
    const at = before.indexOf(this.entry.value as Entry);
    return this.attempt(async () => {
      const saving = api.POST("/api/novels/{id}/consensus/actions/", {
        params: this.params(),
        body: { label, choices },
      });
      const failure = await dataOf(saving).then(
        () => null,
        (error: Error) => error,
      );
      await this.reload();
      const open = new Set(
        this.docket.value.entries.filter((e) => e.outcome === "open").map((e) => e.span.join()),
      );
      const onward = [...before.slice(at + 1), ...before.slice(0, at + 1)];
      const next =
        this.listing.value === "disputes" ? onward.find(({ span }) => open.has(span.join())) : before[at + 1];
      await this.hear((advance && !failure && next?.span) || this.hearing.value?.span).catch(() =>
        this.hear(undefined),
      );
      if (failure) throw failure;
    });
  }

  revert(redo: boolean): Promise<boolean> {
    const label = this.docket.value[redo ? "redo" : "undo"];
    return this.attempt(async () => {
      const { span } = await dataOf(
        api.POST("/api/novels/{id}/consensus/step/", { params: this.params(), body: { redo } }),
      );
      await this.reload();
      await this.hear(span ?? this.hearing.value?.span).catch(() => this.hear(this.entries.value[0]?.span));
      this.notice.value = `${redo ? "Redone" : "Undone"}: ${label}`;
    });
  }

  remark([start, end]: Span, text: string): Promise<boolean> {
    const path = `${BASES[this.leads ? "lead" : "round"]}remarks/` as const;
    return this.attempt(async () => {
      await dataOf(api.POST(path, { params: { ...this.params(), query: { start, end } }, body: { text } }));
      await Promise.all([this.reload(), this.hear([start, end])]);
    });
  }

  /** Catch up with what others have changed. */
  refresh(): Promise<boolean> {
    return this.attempt(() => Promise.all([this.reload(), this.hear(this.hearing.value?.span)]));
  }

  private params() {
    return { path: { id: this.opening.id } };
  }

  private async reload(): Promise<void> {
    const params = { ...this.params(), query: { listing: this.listing.value } };
    this.docket.value = await dataOf(api.GET(`${BASES[this.opening.mode]}docket/` as const, { params }));
  }

  private async hear(span: Span | undefined): Promise<void> {
    const params = span && { ...this.params(), query: { start: span[0], end: span[1] } };
    const fresh = params
      ? await dataOf(api.GET(`${BASES[this.opening.mode]}hearing/` as const, { params }))
      : null;
    if (JSON.stringify(fresh) !== JSON.stringify(this.hearing.value)) this.hearing.value = fresh;
    if (span) history.replaceState(null, "", `?listing=${this.listing.value}&at=${span[0]}`);
  }
}
