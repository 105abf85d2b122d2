/** Fresh suggestions for the quotations ahead. They are shown over the stored ones, and never saved alone. */
import { signal } from "@preact/signals";
import type { Schemas } from "../api/types";
import type { QuotationRow } from "./edit";
import type { LayerApi } from "./layerApi";

type Suggestion = Schemas["LiveSuggestion"];

const KEPT = 200;

export class Live {
  readonly busy = signal(false);
  private readonly suggestions = signal<ReadonlyMap<string, Suggestion>>(new Map());
  private readonly api: LayerApi;
  private wanted: number | null = null;

  constructor(api: LayerApi) {
    this.api = api;
  }

  /** The suggestion for this very version of a quotation. */
  of({ version, value }: QuotationRow): Suggestion | undefined {
    const suggestion = this.suggestions.value.get(value.id);
    return !value.confirmed && suggestion?.version === version ? suggestion : undefined;
  }

  /** The ranking outlasts corrections, so that the digits keep their people. */
  speakersOf(id: string): Suggestion["speakers"] {
    return this.suggestions.value.get(id)?.speakers ?? [];
  }

  /** One request runs at a time, and only the latest wish is kept. */
  async refresh(at: number): Promise<void> {
    this.wanted = at;
    if (this.busy.peek()) return;
    this.busy.value = true;
    while (this.wanted !== null) {
      const offset = this.wanted;
      this.wanted = null;
      const reply = await this.api.suggestions(offset).catch(() => null);
      // Changed just before a paint, so that no key can confirm a suggestion that is not yet on screen.
      await new Promise(requestAnimationFrame);
      if (reply) this.take(reply.suggestions);
    }
    this.busy.value = false;
  }

  private take(fresh: readonly Suggestion[]): void {
    const known = new Map(this.suggestions.value);
    for (const suggestion of fresh) {
      const old = known.get(suggestion.quotation.id);
      known.delete(suggestion.quotation.id);
      // An unchanged one keeps its identity, so that its paragraph is not drawn again.
      const same = JSON.stringify(old?.quotation) === JSON.stringify(suggestion.quotation);
      known.set(
        suggestion.quotation.id,
        old && same ? { ...suggestion, quotation: old.quotation } : suggestion,
      );
    }
    this.suggestions.value = new Map([...known].slice(-KEPT));
  }
}
