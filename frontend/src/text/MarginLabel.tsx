import type { Cast } from "../answer/cast";
import { isUnsure, statusOf } from "../answer/status";
import type { Quotation, Schemas } from "../api/types";

const SIGNS = { suggested: "", incomplete: "!", confirmed: "✓" };

export const TypeSign = ({ type }: Pick<Quotation, "type">) => (
  <span class={`type-sign ${type?.toLowerCase() ?? "untyped"}`} aria-hidden="true" />
);

export function peopleLine({ speaker, addressees }: Quotation, cast: Cast): string {
  return `${speaker === null ? "No speaker" : cast.name(speaker)} → ${cast.list(addressees) || "nobody"}`;
}

export function MarginLabel({
  quotation,
  cast,
  current,
}: {
  quotation: Quotation;
  cast: Cast;
  current: boolean;
}) {
  const { speaker, addressees, type, flagged, note } = quotation;
  const status = statusOf(quotation);
  const unsure = isUnsure(quotation);
  const facts = [type, status, unsure && "unsure", flagged && "flagged", note && "with a note"].filter(
    Boolean,
  );
  const description = `${peopleLine(quotation, cast)} (${facts.join(", ")})`;
  return (
    <button
      type="button"
      tabIndex={-1}
      class={`margin-label ${status}${flagged ? " flagged" : ""}${unsure ? " unsure" : ""}`}
      data-quotation={quotation.id}
      aria-current={current}
      aria-label={description}
      title={description}
    >
      <TypeSign type={type} />
      <span class="speaker">{speaker === null ? "No speaker" : cast.name(speaker)}</span>
      <span class="signs">
        {note && "✎"}
        {flagged && "⚑"}
        {unsure ? "?" : SIGNS[status]}
      </span>
      {addressees.length > 0 && <span class="addressees">→ {cast.list(addressees)}</span>}
    </button>
  );
}

/** Such as "decided by Ann in round 2". */
export function provenanceLine(
  { how, by, round }: Schemas["Provenance"],
  nameOf = (name: string) => name,
): string {
  const who = by.length > 0 ? ` ${how === "majority" ? "of" : "by"} ${by.map(nameOf).join(", ")}` : "";
  return `${how}${who}${round === null ? "" : ` in round ${round}`}`;
}
