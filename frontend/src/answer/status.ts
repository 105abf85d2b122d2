import type { Quotation, Status } from "../api/types";

/** Below this confidence a suggested speaker is marked as unsure. */
const SURE = 0.7;

export function statusOf(quotation: Quotation): Status {
  if (!quotation.confirmed) return "suggested";
  return quotation.speaker !== null && quotation.type !== null ? "confirmed" : "incomplete";
}

export const isFinished = (quotation: Quotation): boolean => statusOf(quotation) === "confirmed";

export function isUnsure({ confirmed, suggested, confidence }: Quotation): boolean {
  return !confirmed && suggested.includes("speaker") && confidence !== null && confidence < SURE;
}

/** The ways in which an answer breaks the scheme. */
export function hintsFor(quotation: Quotation): string[] {
  const { speaker, type, mentions } = quotation;
  const referred = quotation.referring_expression.length > 0 || quotation.referring_text !== "";
  const hints = [
    speaker === null && "No speaker yet. Choose Unknowable if the text does not tell.",
    type === null && "No type yet.",
    type !== null && type !== "Implicit" && !referred && `An ${type} quotation needs a referring expression.`,
    type === "Implicit" && referred && "An Implicit quotation has no referring expression.",
    mentions.some((mention) => mention.referents.length === 0) && "A mention refers to nobody.",
  ];
  return hints.filter((hint) => hint !== false);
}
