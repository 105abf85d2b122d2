/** A dispute as the rows of a table. Each row can be read from one side, and copied from it into another. */
import { withParts } from "../answer/boundaries";
import type { Context } from "../answer/corrections";
import { fitsMention, inMentionOrder } from "../answer/corrections";
import type { Quotation, Schemas, Span } from "../api/types";
import { bareWords } from "../text/snap";
import { overlaps, sameSpan, spanOf } from "../text/spans";
import type { Detail } from "./disputes";

type Answers = readonly Quotation[];
type Attribute = Schemas["AttributeDefinition"];

export interface Row {
  label: string;
  disputed: boolean;
  isWords?: boolean;
  read(answers: Answers): string;
  copy(from: Answers, into: Answers): Quotation[];
}

const partner = (quotation: Quotation, others: Answers): Quotation | undefined =>
  others.find((other) => overlaps(spanOf(other), spanOf(quotation)));

const shortened = (words: string): string =>
  words.length > 70
    ? `${words.slice(0, 38).replace(/\s\S*$/, "")} … ${words.slice(-30).replace(/^\S*\s/, "")}`
    : words;

function inWords({ kind, fields }: Attribute, quotation: Quotation, { cast, passage }: Context): string {
  const [value, text] = fields.map((field) => quotation[field as keyof Quotation]);
  if (kind === "person") return value === null ? "nobody" : cast.name(value as string);
  if (kind === "people") {
    const names = cast.survivors(value as string[]).map((id) => cast.name(id));
    return names.sort().join(", ") || "nobody";
  }
  if (kind === "words") return passage.words(...(value as Span[])) || (text as string) || "none";
  return (value as string | null) ?? "none";
}

function attributeRow(attribute: Attribute, disputed: boolean, context: Context): Row {
  return {
    label: attribute.label,
    disputed,
    read: (answers) => answers.map((quotation) => inWords(attribute, quotation, context)).join(" | "),
    copy: (from, into) =>
      into.map((quotation) => {
        const source = partner(quotation, from) ?? quotation;
        const values = attribute.fields.map((field) => [field, source[field as keyof Quotation]]);
        return { ...quotation, ...Object.fromEntries(values) };
      }),
  };
}

function mentionRow(span: Span, { cast, passage }: Context): Row {
  const isIt = (other: { span: Span }) => sameSpan(bareWords(passage, other.span), span);
  const find = (answers: Answers) => answers.flatMap((quotation) => quotation.mentions).find(isIt);
  return {
    label: `“${passage.words(span)}”`,
    disputed: true,
    read: (answers) => cast.list(find(answers)?.referents ?? []) || "not a mention",
    copy: (from, into) =>
      into.map((quotation) => {
        const given = [find(from) ?? []].flat().filter((one) => fitsMention(quotation, one.span));
        return {
          ...quotation,
          mentions: inMentionOrder([...quotation.mentions.filter((m) => !isIt(m)), ...given]),
        };
      }),
  };
}

function wordsRow(disputed: boolean, { passage }: Context): Row {
  return {
    label: "Words",
    disputed,
    isWords: true,
    read: (answers) =>
      answers
        .map(({ parts }) => parts.map((part) => `“${shortened(passage.words(part))}”`).join(" + "))
        .join(" | "),
    copy: (from, into) =>
      from.map((source, at) => {
        const kept = partner(source, into);
        return kept ? withParts({ ...kept, id: `${kept.id}-${at}` }, source.parts, [source]) : source;
      }),
  };
}

/** In the order of the server's table of attributes. Span and grouping share one row. */
export function rowsOf(
  attributes: readonly Attribute[],
  differences: readonly string[],
  { disputed_mentions, answers, voices, gold, current }: Detail,
  context: Context,
): Row[] {
  const ofWords = attributes.filter(({ kind }) => kind === "span" || kind === "grouping");
  const words = wordsRow(
    ofWords.some(({ name }) => differences.includes(name)),
    context,
  );
  const shown = [
    ...answers.filter((_, side) => voices[side] === "answered"),
    ...[gold ?? current].filter((a) => a !== null),
  ];
  const shapes = new Set(
    shown.map((own) => own.map(({ parts }) => parts.map((p) => bareWords(context.passage, p))).join("|")),
  );
  return [
    ...(words.disputed || shapes.size > 1 ? [words] : []),
    ...attributes.flatMap((attribute) => {
      if (attribute.kind === "mentions") return disputed_mentions.map((span) => mentionRow(span, context));
      return attribute.fields.length > 0
        ? [attributeRow(attribute, differences.includes(attribute.name), context)]
        : [];
    }),
  ];
}
