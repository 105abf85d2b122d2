/** The state of the page: what is shown, which quotation is current, and how to move. */
import { batch, computed, signal } from "@preact/signals";
import { Answering } from "../answer/answering";
import { Cast, peopleOf } from "../answer/cast";
import { type Context, withAddressees } from "../answer/corrections";
import { isFinished } from "../answer/status";
import { GoldUndo } from "../api/goldUndo";
import type { Schemas, Span } from "../api/types";
import { holds, overlaps, spanOf } from "../text/spans";
import { Chapters, startOf } from "./chapters";
import { type LayerApi, layerApi } from "./layerApi";
import { Live } from "./live";
import type { Outbox } from "./outbox";
import { byId, type Changes, Store } from "./store";

export type Panel = "characters" | "chapters" | "find" | "guidelines";
export type Overlay = { kind: "keys" | "submit" | "history" } | { kind: "character"; id: string | null };

export class Workspace {
  readonly opening: Schemas["Opening"];
  readonly api: LayerApi;
  readonly store: Store;
  readonly chapters: Chapters;
  readonly live: Live;
  readonly answering: Answering;
  readonly editable;
  readonly isGold: boolean;
  readonly currentId = signal<string | null>(null);
  /** Words to show and outline, such as a search result. */
  readonly found = signal<Span | null>(null);
  /** Who is present, from an offset to the end of its chapter. */
  readonly present = signal<{ span: Span; people: string[] } | null>(null);
  readonly panel = signal<Panel>("characters");
  readonly overlay = signal<Overlay | null>(null);
  readonly notice = signal<{ text: string } | null>(null);
  readonly noting = signal(false);
  readonly search = signal<{ query: string; who: string }>({ query: "", who: "" });
  /** How many requests of `inTurn` are yet to end. */
  readonly queued = signal(0);
  private turns: Promise<unknown> = Promise.resolve();
  readonly goldUndo: GoldUndo;
  private moves = 0;

  constructor(opening: Schemas["Opening"], outbox: Outbox) {
    this.opening = opening;
    this.editable = signal(opening.editable);
    this.isGold = opening.kind === "gold";
    this.api = layerApi(opening.layer);
    this.goldUndo = new GoldUndo(opening.novel);
    this.store = new Store(outbox, opening.characters, opening.chapter.quotations);
    this.chapters = new Chapters(opening, this.store, this.api);
    this.live = new Live(this.api);
    this.answering = new Answering({
      quotation: this.current,
      context: this.context,
      scene: computed(() => ({
        candidates: this.live.speakersOf(this.currentId.value ?? ""),
        earlier: this.earlier.value,
        present: this.present.value?.people ?? [],
      })),
      change: (label, quotation, added) =>
        this.commit(label, { quotations: byId([quotation]), characters: byId(added) }),
    });
    this.settleAt(opening.at);
    // A link from a dispute gives its end too, since this layer may have no quotation there.
    const to = Number(new URLSearchParams(location.search).get("to"));
    const gap: Span | null = to > opening.at ? [opening.at, to] : null;
    if (gap && !this.inChapter.value.some((quotation) => overlaps(spanOf(quotation), gap))) {
      this.pick(null); // Or the keys would act on its neighbour.
      this.found.value = gap;
    }
  }

  readonly cast = computed(
    () => new Cast([...this.store.characters.value.values()].map(({ value }) => value)),
  );

  readonly context = computed<Context>(() => {
    const { index, passage } = this.chapters.open.value;
    return { cast: this.cast.value, passage, aided: this.opening.aided_chapters.includes(index) };
  });

  /** The quotations as they are on screen, which is what Enter saves. */
  readonly shown = computed(() => {
    const [context, present, listed] = [this.context.value, this.present.value, this.store.characters.value];
    return this.chapters.rows.value.map((row) => {
      const suggested = this.live.of(row)?.quotation;
      const quotation =
        suggested && peopleOf(suggested).every((id) => listed.has(id)) ? suggested : row.value;
      const open = !quotation.confirmed && (quotation.suggested.includes("addressees") || !context.aided);
      if (!present || !open || !holds(present.span, startOf(quotation))) return quotation;
      const people = present.people.filter((id) => listed.has(id));
      const { speaker } = quotation;
      if (speaker === null || !context.cast.includes(people, speaker)) return quotation;
      const others = people.filter((id) => !context.cast.same(id, speaker));
      const set = !quotation.suggested.includes("addressees") && quotation.addressees.length > 0;
      return set
        ? quotation
        : { ...withAddressees(quotation, others, context), suggested: quotation.suggested };
    });
  });

  /** Those that begin in the open chapter. */
  readonly inChapter = computed(() =>
    this.shown.value.filter((quotation) => holds(this.context.value.passage.span, startOf(quotation))),
  );

  readonly current = computed(() => this.shown.value.find(({ id }) => id === this.currentId.value) ?? null);

  /** The latest first. */
  readonly earlier = computed(() => {
    const at = this.shown.value.findIndex(({ id }) => id === this.currentId.value);
    return this.shown.value.slice(Math.max(0, at - 20), Math.max(0, at)).reverse();
  });

  commit(label: string, changes: Changes): void {
    if (this.editable.value)
      this.store.commit(label, changes, this.chapters.seen.get(this.chapters.open.value.index));
  }

  tell(text: string): void {
    this.notice.value = { text };
  }

  /** Run something that needs the server, and say so if it fails. */
  attempt(action: () => Promise<unknown>): Promise<unknown> {
    return action().catch((error: Error) => this.tell(error.message));
  }

  /** The same, once the earlier ones have ended. */
  inTurn(action: () => Promise<unknown>): void {
    this.queued.value += 1;
    this.turns = this.turns
      .then(() => this.attempt(action))
      .then(() => {
        this.queued.value -= 1;
      });
  }

  pick(id: string | null, mention: Span | null = null): void {
    this.moves += 1;
    batch(() => {
      this.currentId.value = id;
      this.found.value = null;
      this.noting.value = false;
      this.answering.turnTo(mention);
    });
  }

  /** Open a chapter, at once if it is ready, and then do something there. A later move overtakes this one. */
  inChapterAt(index: number, then: () => void): void {
    const move = ++this.moves;
    const arrive = () =>
      batch(() => {
        if (move !== this.moves) return;
        this.chapters.show(index);
        then();
      });
    if (this.chapters.isReady(index)) arrive();
    else void this.attempt(() => this.chapters.fetch(index).then(arrive));
  }

  goTo(offset: number, found: Span | null = null): void {
    this.inChapterAt(this.chapters.indexAt(offset), () => {
      this.settleAt(offset);
      this.found.value = found;
    });
  }

  /** To the chapter's first unfinished quotation. */
  openChapter(index: number): void {
    if (!this.chapters.all[index]) return;
    this.inChapterAt(index, () => {
      const own = this.inChapter.value;
      this.pick((own.find((quotation) => !isFinished(quotation)) ?? own[0])?.id ?? null);
    });
  }

  /** To the next (1) or previous (-1) quotation, across chapters. */
  step(direction: 1 | -1): void {
    const [own, { index }] = [this.inChapter.value, this.chapters.open.value];
    const from = this.current.value ? startOf(this.current.value) : (this.found.value?.[0] ?? -1);
    const next =
      direction > 0
        ? own.find((other) => startOf(other) > from)
        : own.findLast((other) => startOf(other) < from);
    if (next) this.pick(next.id);
    else if (this.chapters.all[index + direction]) {
      this.inChapterAt(index + direction, () =>
        this.pick(this.inChapter.value.at(direction > 0 ? 0 : -1)?.id ?? null),
      );
    }
  }

  /** To the first unfinished quotation after `offset`, round the end of the book if need be. */
  toUnfinished(offset: number): void {
    const next = this.inChapter.value.find(
      (quotation) => startOf(quotation) > offset && !isFinished(quotation),
    );
    if (next) {
      this.pick(next.id);
      return;
    }
    const [progress, { index }] = [this.chapters.progress.value, this.chapters.open.value];
    const ahead = progress.map((_, step) => (index + 1 + step) % progress.length);
    const chapter = ahead.find((at) => !progress[at] || progress[at].finished < progress[at].quotations);
    if (chapter === undefined) {
      this.answering.turnTo(null);
      this.tell(
        `Every quotation is confirmed.${this.opening.kind === "annotator" ? " You can submit." : ""}`,
      );
    } else {
      this.inChapterAt(chapter, () => {
        this.pick(null);
        this.toUnfinished(-1);
      });
    }
  }

  private settleAt(offset: number): void {
    const own = this.inChapter.value;
    this.pick((own.find((quotation) => spanOf(quotation)[1] > offset) ?? own.at(-1))?.id ?? null);
  }
}
