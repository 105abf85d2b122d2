/** The open chapter. Its neighbours are kept ready, and nothing else is held, however long the book. */
import { batch, computed, signal } from "@preact/signals";
import { isFinished } from "../answer/status";
import type { Quotation, Schemas, Span } from "../api/types";
import { countWhile, Passage } from "../text/passage";
import { holds, spanOf } from "../text/spans";
import type { LayerApi } from "./layerApi";
import type { Store } from "./store";

export const startOf = (quotation: Quotation): number => quotation.parts[0]?.[0] ?? 0;

const passageOf = ({ text, span, paragraphs }: Schemas["ChapterView"]) =>
  new Passage(text, span[0], paragraphs);

export class Chapters {
  readonly all: readonly Schemas["Chapter"][];
  readonly open;
  readonly overview = signal<Schemas["Overview"] | null>(null);
  /** In gold, by chapter: the disputed and unfinished quotations that it lacks. */
  readonly gaps = signal<Readonly<Record<number, Span[]>>>({});
  /** In gold, by chapter: how far its log had got when that was read. */
  readonly seen = new Map<number, number | null>();
  private readonly passages = new Map<number, Passage>();
  private readonly store: Store;
  private readonly api: LayerApi;

  constructor(opening: Schemas["Opening"], store: Store, api: LayerApi) {
    this.all = opening.chapters;
    this.store = store;
    this.api = api;
    this.open = signal({ index: opening.chapter.index, passage: passageOf(opening.chapter) });
    this.passages.set(opening.chapter.index, this.open.value.passage);
    this.seen.set(opening.chapter.index, opening.chapter.seen);
    this.gaps.value = { [opening.chapter.index]: opening.chapter.gaps };
  }

  /** The stored quotations of the open chapter in order, after the last few before it. */
  readonly rows = computed(() => {
    const [start, end] = this.open.value.passage.span;
    const sorted = [...this.store.quotations.value.values()]
      .filter(({ value }) => startOf(value) < end)
      .sort((a, b) => startOf(a.value) - startOf(b.value));
    return sorted.slice(Math.max(0, countWhile(sorted, ({ value }) => startOf(value) < start) - 1));
  });

  /** Each chapter's counts: this tab's own for those that it holds, and the server's for the rest. */
  readonly progress = computed(() => {
    const stored = [...this.store.quotations.value.values()].map(({ value }) => value);
    return this.all.map(({ span }, index) => {
      if (!this.passages.has(index)) return this.overview.value?.chapters[index];
      const own = stored.filter((quotation) => holds(span, startOf(quotation)));
      const flagged = own.filter((quotation) => quotation.flagged).length;
      const gaps = this.gaps.value[index]?.length ?? 0;
      return { quotations: own.length, finished: own.filter(isFinished).length, flagged, gaps };
    });
  });

  indexAt(offset: number): number {
    return Math.max(0, countWhile(this.all, ({ span }) => span[0] <= offset) - 1);
  }

  isReady(index: number): boolean {
    return this.passages.has(index);
  }

  async fetch(index: number): Promise<void> {
    const span = this.all[index]?.span;
    if (!span) return;
    const fetching = async () => {
      const view = await this.api.chapter(index);
      if (!this.passages.has(index)) this.passages.set(index, passageOf(view));
      if (view.gaps.length > 0 || this.gaps.value[index]?.length)
        this.gaps.value = { ...this.gaps.value, [index]: view.gaps };
      this.seen.set(index, view.seen);
      return view;
    };
    await this.store.load(fetching, (quotation) => holds(span, startOf(quotation)));
  }

  /** Open a chapter that is ready. */
  show(index: number): void {
    const passage = this.passages.get(index);
    if (!passage || index === this.open.value.index) return;
    const known = this.progress.value;
    const left = [...this.passages.keys()].filter((held) => Math.abs(held - index) > 1);
    for (const held of left) this.passages.delete(held);
    batch(() => {
      const overview = this.overview.value;
      if (overview)
        this.overview.value = { ...overview, chapters: overview.chapters.map((c, at) => known[at] ?? c) };
      const before = this.store.quotations.value.values();
      const last = Math.max(
        ...[...before].map(({ value }) => startOf(value)).filter((at) => at < passage.span[0]),
      );
      this.store.forget((q) => !this.passages.has(this.indexAt(spanOf(q)[0])) && startOf(q) !== last);
      this.open.value = { index, passage };
    });
    this.prepare();
  }

  /** Fetch the next chapter, a moment after this one is drawn. */
  prepare(): void {
    const next = this.open.value.index + 1;
    setTimeout(() => {
      if (!this.isReady(next) && next === this.open.value.index + 1) this.fetch(next).catch(() => {});
    }, 150);
  }

  /** Take in what others have changed. */
  async reload(): Promise<void> {
    await this.store.load(this.api.characters);
    await Promise.all([...this.passages.keys()].map((index) => this.fetch(index)));
  }

  async recount(): Promise<void> {
    await this.store.outbox.saved();
    this.overview.value = await this.api.overview();
  }
}
