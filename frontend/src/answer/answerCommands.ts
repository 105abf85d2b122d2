/** The commands that change one quotation's answer, and the keys that run them. */

import type { Quotation, QuotationType, Span } from "../api/types";
import { asParts, bareWords, clauseFrom, wordFrom } from "../text/snap";
import { overlaps, spanOf, without } from "../text/spans";
import type { Answering } from "./answering";
import { extendedParts, withoutWords, withParts } from "./boundaries";
import { type Command, keysOf } from "./commands";
import {
  guessedMention,
  mentionAt,
  swapped,
  withAddressees,
  withMention,
  withoutMention,
  withPeopleOf,
  withReferring,
  withType,
} from "./corrections";
import type { KeyMap } from "./keys";
import { conversing } from "./shortlist";

/** `action` with `value`, or nothing to run if there is no value. */
export function given<T>(value: T | null | undefined | false, action: (value: T) => unknown) {
  return value === null || value === undefined || value === false ? undefined : () => action(value);
}

const TYPES: [QuotationType, string, string][] = [
  ["Explicit", "e", "The referring expression names the speaker"],
  ["Anaphoric", "a", "The referring expression uses a pronoun or a description"],
  ["Implicit", "i", "There is no referring expression"],
];

export function typeCommands(answering: Answering, quotation: Quotation): Command[] {
  return TYPES.map(([type, key, title]) => ({
    key,
    label: type,
    title,
    pressed: quotation.type === type,
    run: () => answering.correct(`Type: ${type}`, (shown) => withType(shown, type)),
  }));
}

function referentCommands(answering: Answering, quotation: Quotation, span: Span): Command[] {
  const latest = [quotation, ...answering.subject.scene.value.earlier]
    .flatMap(({ mentions }) => mentions.toReversed())
    .find((mention) => mention.span[0] < span[0]);
  return [
    {
      key: "v",
      label: "Addressees",
      title: "As “you” does",
      run: () => answering.link(quotation.addressees),
    },
    {
      key: "w",
      label: "We",
      title: "The speaker and the addressees",
      run: () => answering.link([...new Set(conversing(quotation))]),
    },
    {
      key: "p",
      label: "As before",
      title: "The same as the previous mention",
      run: given(latest, ({ referents }) => answering.link(referents)),
    },
    { key: "Escape", label: "Back to the speaker", terse: true, run: () => answering.turnTo(null) },
  ];
}

/** The one-key answers for the people of the quotation, or for the referents of its chosen mention. */
export function peopleCommands(answering: Answering, quotation: Quotation): Command[] {
  if (answering.target.value) return referentCommands(answering, quotation, answering.target.value.span);
  const { cast } = answering.subject.context.value;
  const [previous] = answering.subject.scene.value.earlier;
  const address = (label: string, ids: string[]): void =>
    answering.correct(label, (shown, context) => withAddressees(shown, [...new Set(ids)], context));
  const others = (ids: string[]): string[] => ids.filter((id) => !cast.same(id, quotation.speaker));
  return [
    {
      key: "w",
      label: "Swap",
      title: "Swap the speaker and the addressee",
      run: given(others(quotation.addressees)[0], () =>
        answering.correct("Swap speaker and addressee", swapped),
      ),
    },
    {
      key: "p",
      label: "As before",
      title: "The same speaker and addressees as the previous quotation",
      run: given(previous, (other) =>
        answering.correct("Same people as before", (shown, context) => withPeopleOf(shown, other, context)),
      ),
    },
    {
      key: "v",
      label: "Reply",
      title: "Address everyone else in the previous quotation",
      run: given(previous, (other) => address("Address the others", others(conversing(other)))),
    },
    { key: "0", label: "Nobody", title: "Nobody is addressed", run: () => address("No addressees", []) },
  ];
}

export function removeMention(answering: Answering, span: Span): void {
  const words = answering.subject.context.value.passage.words(span);
  answering.correct(`Remove the mention “${words}”`, (shown) => withoutMention(shown, span));
}

/** What the selected words can become in the current quotation. */
export function selectionCommands(answering: Answering, quotation: Quotation, selection: Span): Command[] {
  const { passage } = answering.subject.context.value;
  const words = bareWords(passage, selection);
  const parts = asParts(passage, selection);
  const spoken = quotation.parts.some((part) => overlaps(part, words));
  const pieces = quotation.referring_expression;
  const [span, chosen] = [answering.selectedMention.value, answering.mention.value];
  const fresh = span && !mentionAt(quotation, span) ? span : null;
  const refer = (spans: Span[]) =>
    answering.correct("Referring expression", (shown, context) => withReferring(shown, spans, context));
  const move = (label: string, spans: Span[]) => answering.correct(label, (shown) => withParts(shown, spans));
  const untouched = quotation.parts.filter((part) => !overlaps(part, selection));
  const shortened = spoken ? withoutWords(quotation, selection, passage) : null;
  const commands: Command[] = [
    {
      key: "m",
      label: "Mention",
      run: given(fresh, (mention) =>
        answering.correct(
          `Add the mention “${passage.words(mention)}”`,
          (shown, context) => withMention(shown, guessedMention(shown, mention, context)),
          { mention },
        ),
      ),
    },
    { key: "r", label: "Referring expression", run: given(!spoken, () => refer([words])) },
    {
      key: "a",
      label: "Further piece of it",
      title: "Add these words to the referring expression",
      run: given(!spoken && pieces.length > 0, () => refer([...pieces, words])),
    },
    {
      key: "p",
      label: "Add as a part",
      title: "Add these words to the current quotation",
      run: given(!span, () => move("Add a part", extendedParts(quotation, parts, passage))),
    },
    chosen && fresh
      ? {
          key: "e",
          label: "Move the mention here",
          run: () =>
            answering.correct(
              "Move a mention",
              (shown) => withMention(withoutMention(shown, chosen.span), { ...chosen, span: fresh }),
              { mention: fresh },
            ),
        }
      : {
          key: "e",
          label: "Move the boundaries here",
          title: "Make this part exactly these words",
          run: given(spoken, () => move("Move a boundary", [...untouched, ...parts])),
        },
    {
      key: "x",
      label: "Leave out",
      title: "Take these words out of the quotation or its referring expression",
      run:
        given(shortened, (rest) => answering.correct("Leave out words", () => rest)) ??
        given(
          pieces.some((piece) => overlaps(piece, words)),
          () => {
            const rest = pieces
              .flatMap((piece) => without(piece, words))
              .map((piece) => bareWords(passage, piece));
            refer(rest.filter(([start, end]) => start < end));
          },
        ),
    },
  ];
  return commands.filter(({ run }) => run);
}

/** Start selecting with the keyboard, where the annotator is most likely to want it. */
export function selectingCommands(answering: Answering, quotation: Quotation | null) {
  const { passage } = answering.subject.context.value;
  const select = (span: Span | null | undefined): void => {
    answering.selection.value = span ?? null;
  };
  const start = quotation ? spanOf(quotation)[0] : passage.span[0];
  return {
    words: {
      key: "t",
      label: "Select words",
      title: "Select words with the arrow keys",
      run: () => select(answering.mention.value?.span ?? wordFrom(passage, start, 1)),
    },
    referring: {
      key: "r",
      label: "Select",
      title: "Select the referring expression",
      run: given(quotation, ({ referring_expression, parts }) =>
        select(referring_expression[0] ?? clauseFrom(passage, parts[0]?.[1] ?? start, 1)),
      ),
    },
  } satisfies Record<string, Command>;
}

function arrowKeys(answering: Answering, [start, end]: Span): KeyMap {
  const { passage } = answering.subject.context.value;
  const move = (span: Span | null) => () => {
    if (span && span[0] < span[1]) answering.selection.value = span;
  };
  const word = (offset: number, step: 1 | -1): Span => wordFrom(passage, offset, step) ?? [offset, offset];
  // The punctuation that closes a part belongs to it.
  const closed = (at: number): number =>
    at + (passage.slice([at, at + 4]).match(/^[.,;:!?…]*/)?.[0].length ?? 0);
  return {
    ArrowRight: move(wordFrom(passage, end, 1)),
    ArrowLeft: move(wordFrom(passage, start, -1)),
    ArrowDown: move(clauseFrom(passage, end, 1)),
    ArrowUp: move(clauseFrom(passage, start, -1)),
    "Shift+ArrowRight": move([start, closed(word(end, 1)[1])]),
    "Shift+ArrowLeft": move([start, closed(word(word(end, -1)[0], -1)[1])]),
    "Shift+ArrowDown": move([start, closed(clauseFrom(passage, end, 1)?.[1] ?? end)]),
    "Shift+ArrowUp": move([word(start, -1)[0], end]),
  };
}

function choosingKeys(answering: Answering): KeyMap {
  const digits = answering.people.value.flatMap((id, index) => [
    [`${index + 1}`, () => answering.choose(id)],
    [`Shift+${index + 1}`, () => answering.choose(id, "toggle")],
  ]);
  return {
    ...Object.fromEntries(digits),
    s: () => answering.find("main"),
    d: () => answering.find("toggle"),
    Capital: () => {
      answering.find();
      return "pass";
    },
  };
}

/** The keys of the answer controls. While words are selected, they act on those. */
export function answerKeys(answering: Answering): KeyMap {
  const [quotation, selection] = [answering.subject.quotation.value, answering.selection.value];
  const mention = answering.mention.value;
  if (selection) {
    const commands = quotation ? selectionCommands(answering, quotation, selection) : [];
    return {
      ...arrowKeys(answering, selection),
      ...(answering.selectedMention.value ? choosingKeys(answering) : {}),
      ...keysOf(commands),
      // Enter takes the first offer, so that it never confirms while the eye is on a selection.
      Enter: commands[0]?.run ?? (() => answering.turnTo(null)),
      Escape: () => answering.turnTo(mention?.span ?? null),
    };
  }
  const selecting = keysOf(Object.values(selectingCommands(answering, quotation)));
  if (!quotation) return selecting;
  const remove = mention && (() => removeMention(answering, mention.span));
  return {
    ...selecting,
    ...choosingKeys(answering),
    ...keysOf([...typeCommands(answering, quotation), ...peopleCommands(answering, quotation)]),
    ...(remove ? { x: remove, Delete: remove, Backspace: remove } : {}),
    ...(answering.way.value === "main" ? {} : { Escape: () => answering.turnTo(null) }),
    o: () => {
      answering.way.value = "only";
    },
    m: () => answering.step(1),
    ArrowRight: () => answering.step(1),
    ArrowLeft: () => answering.step(-1),
  };
}
