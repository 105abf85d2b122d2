import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { AnswerEditor } from "../answer/AnswerEditor";
import type { Character, Quotation } from "../api/types";
import { Passage } from "../text/passage";
import { spanOf } from "../text/spans";
import { Dispute, type Editing } from "./Dispute";
import type { Detail, Disputes } from "./disputes";

/** One dispute, or the workspace's controls while the lead gives another answer to it. */
export function DisputeView({ disputes, detail }: { disputes: Disputes; detail: Detail }) {
  const passage = useMemo(() => new Passage(detail.text, detail.start, detail.paragraphs), [detail]);
  const [editing, setEditing] = useState<Editing | null>(null);
  const quotation = editing?.quotations[editing.index];
  useLayoutEffect(() => {
    disputes.editing.value = editing !== null;
    return () => {
      disputes.editing.value = false;
    };
  }, [disputes, editing]);
  if (!editing || !quotation)
    return <Dispute disputes={disputes} detail={detail} passage={passage} onEdit={setEditing} />;
  const last = editing.index === editing.quotations.length - 1;
  async function confirm(answer: Quotation, added: Character[]): Promise<void> {
    const { span, basis, index, ...so } = editing as Editing;
    const [quotations, people] = [so.quotations.with(index, answer), [...so.people, ...added]];
    const ruling = { type: "Ruling" as const, span, basis, quotations, people };
    if (!last) setEditing({ span, basis, quotations, people, index: index + 1 });
    else if (await disputes.decide("Give another answer", [ruling], true)) setEditing(null);
  }
  return (
    <main class="editing">
      <AnswerEditor
        key={editing.index}
        passage={passage}
        characters={[...disputes.list.value.characters, ...editing.people]}
        quotation={quotation}
        earlier={detail.around.filter((other) => spanOf(other)[0] < editing.span[0]).reverse()}
        confirmLabel={last ? "Make this gold" : "Next quotation"}
        onConfirm={confirm}
        onCancel={() => setEditing(null)}
      />
    </main>
  );
}
