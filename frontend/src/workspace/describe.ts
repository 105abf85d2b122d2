import type { Context } from "../answer/corrections";
import { statusOf } from "../answer/status";
import type { Character, Quotation } from "../api/types";
import { peopleLine } from "../text/MarginLabel";

/** An item in a few lines, for comparing two of its versions. */
export function describe(item: Character | Quotation | undefined, { cast, passage }: Context): string[] {
  if (!item) return ["Removed"];
  if ("name" in item) {
    const merged = item.merged_into ? [`Merged into ${cast.name(item.merged_into)}`] : [];
    return [[item.name, ...item.aliases].join(", "), `Gender: ${item.gender}`, ...merged];
  }
  const words = passage.words(...item.parts);
  const referring = passage.words(...item.referring_expression) || item.referring_text;
  return [
    words && `“${words.length > 90 ? `${words.slice(0, 50)} … ${words.slice(-35)}` : words}”`,
    peopleLine(item, cast),
    `${item.type ?? "No type"}${referring && `: ${referring}`}`,
    item.mentions.map(({ span, referents }) => `${passage.words(span)} → ${cast.list(referents)}`).join("; "),
    `Status: ${statusOf(item)}${item.flagged ? ", flagged" : ""}`,
    item.note && `Note: ${item.note}`,
  ].filter(Boolean);
}
