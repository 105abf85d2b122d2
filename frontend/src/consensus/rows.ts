/** A dispute as the rows of a table. Each row can be read from one side, and copied from it into another. */
import { withParts } from "../answer/boundaries";
import type { Context } from "../answer/corrections";
import { fitsMention, inMentionOrder } from "../answer/corrections";
import type { Quotation, Span } from "../api/types";
import { bareWords } from "../text/snap";
import { overlaps, sameSpan, spanOf } from "../text/spans";

type Answers = readonly Quotation[];

export interface Row {
  label: string;
  disputed: boolean;
  read(answers: Answers): string;
  copy(from: Answers, into: Answers): Quotation[];
}

const partner = (quotation: Quotation, others: Answers): Quotation | undefined =>
  others.find((other) => overlaps(spanOf(other), spanOf(quotation)));

const shortened = (words: string): string =>
  words.length > 70 ? `${words.slice(0, 36)} … ${words.slice(-28)}` : words;

export function rowsOf(
  differences: readonly string[],
  mentions: readonly Span[],
  { cast, passage }: Context,
): Row[] {
  const attribute = (
    label: string,
    read: (quotation: Quotation) => string,
    ...keys: (keyof Quotation)[]
  ): Row => ({
    label,
    disputed: differences.includes(keys[0] ?? ""),
    read: (answers) => answers.map(read).join(" | ") || "–",
    copy: (from, into) =>
      into.map((quotation) => {
        const source = partner(quotation, from) ?? quotation;
        return { ...quotation, ...Object.fromEntries(keys.map((key) => [key, source[key]])) };
      }),
  });
  const mention = (span: Span): Row => {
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
  };
  const words: Row = {
    label: "Words",
    disputed: true,
    read: (answers) =>
      answers
        .map(({ parts }) => parts.map((part) => `“${shortened(passage.words(part))}”`).join(" + "))
        .join(" | ") || "Not speech",
    copy: (from, into) =>
      from.map((source, at) => {
        const kept = partner(source, into);
        return kept ? withParts({ ...kept, id: `${kept.id}-${at}` }, source.parts, [source]) : source;
      }),
  };
  return [
    ...(differences.includes("span") || differences.includes("grouping") ? [words] : []),
    attribute("Speaker", ({ speaker }) => (speaker === null ? "nobody" : cast.name(speaker)), "speaker"),
    attribute("Addressees", ({ addressees }) => cast.list(addressees.toSorted()) || "nobody", "addressees"),
    attribute("Type", ({ type }) => type ?? "none", "type"),
    attribute(
      "Referring expression",
      (quotation) => passage.words(...quotation.referring_expression) || quotation.referring_text || "none",
      "referring_expression",
      "referring_text",
    ),
    ...mentions.map(mention),
  ];
}
