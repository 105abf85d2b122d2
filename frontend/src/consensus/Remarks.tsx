import { hintsFor } from "../answer/status";
import type { Quotation } from "../api/types";
import { provenanceLine } from "../text/MarginLabel";
import type { Detail, Disputes } from "./disputes";
import type { Column } from "./SidesTable";

interface Props {
  disputes: Disputes;
  detail: Detail;
  sides: readonly Column[];
  mix: readonly Quotation[] | null;
}

/** What the table of answers does not show: how gold came about, the annotators' notes, and oddities of a mix. */
export function Remarks({ disputes, detail, sides, mix }: Props) {
  const [cast, provenance] = [disputes.cast.value, detail.gold?.[0]?.provenance];
  const toThemselves = ({ speaker, addressees }: Quotation): string[] =>
    speaker !== null && addressees.length === 1 && cast.includes(addressees, speaker)
      ? [`In this mix, ${cast.name(speaker)} speaks only to themselves.`]
      : [];
  const isGrouped =
    disputes.entry.value?.differences.includes("grouping") || sides.some(({ answers }) => answers.length > 1);
  const warnings = [
    ...(mix ?? []).flatMap((quotation) => [...toThemselves(quotation), ...hintsFor(quotation)]),
    ...sides.flatMap(({ name, answers }) =>
      answers
        .filter((q) => q.note || q.flagged)
        .map((q) => `${name}: ${q.flagged ? "⚑ unsure. " : ""}${q.note}`),
    ),
  ];
  return (
    <>
      {isGrouped && (
        <p class="hint">
          + joins the parts of one quotation, and | separates quotations.
          {disputes.leads && " To mix, pick the words first."}
        </p>
      )}
      {provenance && (
        <p class="hint">In gold: {provenanceLine(provenance, (name) => disputes.nameOf(name))}.</p>
      )}
      {detail.gold?.length === 0 && <p class="hint">In gold, this is not speech.</p>}
      {detail.voices.includes("pending") && <p class="hint">Not everyone has answered this yet.</p>}
      {disputes.leads && disputes.entry.value?.reopened && (
        <p class="notice warning">
          An answer here is new or has changed since it was decided. Gold is as it was.
        </p>
      )}
      {warnings.map((warning) => (
        <p key={warning} class="notice warning">
          {warning}
        </p>
      ))}
    </>
  );
}
