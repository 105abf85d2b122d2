/** The state of the answer controls, whoever holds the quotation: the workspace, or an adjudicator. */

import { batch, computed, type ReadonlySignal, signal } from "@preact/signals";
import type { Character, Quotation, Span } from "../api/types";
import { bareWords } from "../text/snap";
import {
  type Context,
  fitsMention,
  mentionAt,
  toggled,
  withAddressees,
  withReferents,
  withSpeaker,
} from "./corrections";
import { keepingPlaces, likelyPeople, likelyReferents, type Scene } from "./shortlist";

export interface Subject {
  quotation: ReadonlySignal<Quotation | null>;
  context: ReadonlySignal<Context>;
  scene: ReadonlySignal<Scene>;
  /** `added` are the characters that the list must gain with this change. */
  change(label: string, quotation: Quotation, added: Character[]): void;
}

/** Choosing someone makes them the speaker, toggles them as an addressee, or makes them the only one. */
export type Way = "main" | "toggle" | "only";

export class Answering {
  readonly subject: Subject;
  /** Selected words, which wait to be given a meaning. */
  readonly selection = signal<Span | null>(null);
  /** What choosing someone without Shift does next. */
  readonly way = signal<Way>("main");
  /** What is typed in the finder, or null while it is closed. */
  readonly query = signal<string | null>(null);
  readonly finder: { current: HTMLInputElement | null } = { current: null };
  private readonly chosenSpan = signal<Span | null>(null);
  private places = { quotation: "", people: [] as string[], referents: [] as string[], mention: "" };

  constructor(subject: Subject) {
    this.subject = subject;
  }

  readonly mention = computed(() => {
    const quotation = this.subject.quotation.value;
    return quotation ? mentionAt(quotation, this.chosenSpan.value) : undefined;
  });

  /** The selected words as a mention, if they can be one. */
  readonly selectedMention = computed(() => {
    const [quotation, selection] = [this.subject.quotation.value, this.selection.value];
    const span = selection && bareWords(this.subject.context.value.passage, selection);
    return quotation && span && fitsMention(quotation, span) ? span : null;
  });

  /** The mention, chosen or only selected so far, that the digits link. Null while they give the speaker. */
  readonly target = computed(() => {
    const [quotation, span] = [this.subject.quotation.value, this.selectedMention.value];
    if (!quotation || !span) return this.mention.value ?? null;
    return mentionAt(quotation, span) ?? { span, referents: [], suggested: false };
  });

  /** Who has the digits. While a quotation is current, nobody's digit changes under the annotator's finger. */
  readonly people = computed(() => {
    const { quotation, scene, context } = this.subject;
    if (!quotation.value) return [];
    if (this.places.quotation !== quotation.value.id) {
      this.places = { quotation: quotation.value.id, people: [], referents: [], mention: "" };
    }
    const { places } = this;
    places.people = keepingPlaces(places.people, likelyPeople(quotation.value, scene.value, context.value));
    const mention = this.target.value;
    if (!mention) return places.people;
    const listed = places.mention === mention.span.join() ? places.referents : places.people;
    places.mention = mention.span.join();
    places.referents = keepingPlaces(
      listed,
      likelyReferents(quotation.value, mention, scene.value, context.value),
    );
    return places.referents;
  });

  /** Leave any selection and half-made choice, and turn to a mention or back to the speaker. */
  turnTo(mention: Span | null): void {
    batch(() => {
      this.chosenSpan.value = mention;
      this.selection.value = null;
      this.way.value = "main";
      this.query.value = null;
    });
    this.finder.current?.blur();
  }

  /** Apply a correction to the quotation as it is shown. `mention` is the one to be chosen afterwards. */
  correct(
    label: string,
    correction: (quotation: Quotation, context: Context) => Quotation,
    { mention = null, added = [] }: { mention?: Span | null; added?: Character[] } = {},
  ): void {
    const [quotation, context] = [this.subject.quotation.value, this.subject.context.value];
    if (!quotation) return;
    const corrected = correction(quotation, context);
    batch(() => {
      this.subject.change(label, corrected, [...added, ...context.cast.standInsOf(corrected)]);
      this.turnTo(mention);
    });
  }

  /** Choose someone from the list, or a character who is not in it yet. */
  choose(who: string | Character, way: Way = this.way.value): void {
    const { cast } = this.subject.context.value;
    const [id, name, added] = typeof who === "string" ? [who, cast.name(who), []] : [who.id, who.name, [who]];
    const among = (ids: string[]): string[] => (way === "toggle" ? toggled(ids, id, cast) : [id]);
    const mention = this.target.value;
    if (mention) this.link(among(mention.referents), added);
    else if (way === "main") {
      this.correct(`Speaker: ${name}`, (quotation, context) => withSpeaker(quotation, id, context), {
        added,
      });
    } else {
      this.correct(
        `Addressee: ${name}`,
        (quotation, context) => withAddressees(quotation, among(quotation.addressees), context),
        { added },
      );
    }
  }

  link(referents: string[], added: Character[] = []): void {
    const span = this.target.value?.span;
    if (!span) return;
    const label = `Referents of “${this.subject.context.value.passage.words(span)}”`;
    this.correct(label, (quotation) => withReferents(quotation, span, referents), { mention: span, added });
  }

  /** To the next (1) or previous (-1) mention. Past either end lies the speaker. */
  step(direction: 1 | -1): void {
    const stops = [undefined, ...(this.subject.quotation.value?.mentions ?? [])];
    const next = stops.at((stops.indexOf(this.mention.value) + direction) % stops.length);
    this.turnTo(next?.span ?? null);
  }

  find(way: Way = this.way.value): void {
    this.way.value = way;
    this.finder.current?.focus();
  }
}
