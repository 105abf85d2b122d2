import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { AnswerEditor } from "../answer/AnswerEditor";
import { given } from "../answer/answerCommands";
import { newQuotation } from "../answer/boundaries";
import { newId } from "../answer/cast";
import { type Command, CommandButton, CommandButtons, Key, keysOf } from "../answer/commands";
import { useKeys } from "../answer/keys";
import type { Character, Quotation, Span } from "../api/types";
import { NovelText } from "../text/NovelText";
import { Passage } from "../text/passage";
import { reveal } from "../text/reveal";
import { selectedSpan } from "../text/selection";
import { asParts, snap } from "../text/snap";
import { hull, overlaps, spanOf } from "../text/spans";
import type { Bench, Hearing } from "./bench";
import { OutcomeBadge } from "./DisputeList";
import { rowsOf } from "./rows";
import { Thread } from "./Thread";

interface Props {
  bench: Bench;
  hearing: Hearing;
}

interface DisputeProps extends Props {
  passage: Passage;
  onEdit: (editing: Editing) => void;
}

/** The quotation at `index` is being edited, among those that one ruling gives for `span`. */
interface Editing {
  span: Span;
  basis: Hearing["basis"];
  quotations: readonly Quotation[];
  index: number;
  people: Character[];
}

function Dispute({ bench, hearing, passage, onEdit }: DisputeProps) {
  const { span, basis, answers, gold } = hearing;
  const [cast, entry] = [bench.cast.value, bench.entry.value];
  const sides = bench.sides.value.filter(({ index }) => hearing.voices[index] === "answered");
  const own = (side: { index: number } | undefined) => answers[side?.index ?? -1] ?? [];
  const rows = rowsOf(entry?.differences ?? [], hearing.disputed_mentions, { cast, passage, aided: true });
  const disputed = rows.filter((row) => row.disputed);
  const [mix, setMix] = useState<readonly Quotation[] | null>(null);
  const [picked, setPicked] = useState<string[]>([]);
  const [active, setActive] = useState(0);
  const [wholeRun, setWholeRun] = useState(false);
  const [pane, text, comment] = [
    useRef<HTMLElement>(null),
    useRef<HTMLDivElement>(null),
    useRef<HTMLTextAreaElement>(null),
  ];
  const base =
    mix ?? gold ?? own(sides.find((side) => side.own) ?? sides.find((side) => own(side).length > 0));
  const run = bench.docket.value.entries.filter(
    (other) => other.run >= 0 && other.run === entry?.run && other.outcome === "open",
  );

  const rule = (label: string, quotations: readonly Quotation[] | null) =>
    bench.decide(
      label,
      [{ type: "Ruling", span, basis, quotations: quotations && [...quotations], people: [] }],
      quotations !== null,
    );
  const take = (key: string) => {
    const cases = wholeRun ? run.filter((other) => key in other.basis) : [hearing];
    const choices = cases.map(({ span, basis }) => ({ type: "Take" as const, span, basis, side: key }));
    return bench.decide(
      wholeRun ? `Take one side in ${cases.length} disputes` : "Take one side",
      choices,
      true,
    );
  };
  const pick = (at: number, side: { index: number }) => {
    const row = disputed[at];
    if (!row) return;
    setMix(row.copy(own(side), base));
    setPicked([...picked, row.label + at]);
    setActive(Math.min(at + 1, disputed.length - 1));
  };
  const addSelected = () => {
    const rough = text.current && selectedSpan(text.current);
    const words = rough && snap(passage, rough);
    const parts = words ? asParts(passage, words) : [];
    const taken = [span, ...hearing.around.flatMap((quotation) => quotation.parts)];
    if (words && parts.length > 0 && !taken.some((other) => overlaps(other, words))) {
      onEdit({
        span: hull(parts),
        basis: {},
        quotations: [newQuotation(newId(), parts, false)],
        index: 0,
        people: [],
      });
    } else bench.notice.value = "First select spoken words that nobody has marked.";
  };
  const mixed = mix && (gold !== null || disputed.every((row, at) => picked.includes(row.label + at)));
  const save: Command = {
    key: "Enter",
    label: "Save this mix",
    run: given(mixed && mix, (all) => rule("Mix the answers", all)),
  };
  const commands: Command[] = [
    {
      key: "e",
      label: "Another answer",
      run: () =>
        onEdit({
          span,
          basis,
          quotations: base.length ? base : [newQuotation(newId(), [span], false)],
          index: 0,
          people: [],
        }),
    },
    { key: "x", label: "Not speech", run: () => rule("Not speech", []) },
    { key: "o", label: "Reopen", run: given(entry?.outcome === "decided", () => rule("Reopen", null)) },
    {
      key: "q",
      label: "Add missed",
      title: "Add the selected words as a quotation that everyone missed",
      run: addSelected,
    },
  ];
  const runCommand: Command = {
    key: "r",
    label: `Settle all ${run.length} like disputes in this run at once`,
    pressed: wholeRun,
    run: given(run.length > 1 && entry?.outcome === "open", () => setWholeRun(!wholeRun)),
  };
  const deciding = {
    ...keysOf([...commands, save, runCommand]),
    ...Object.fromEntries(
      sides.flatMap((side, at) => [
        [`${at + 1}`, () => take(side.key)],
        [`Shift+${at + 1}`, () => pick(active, side)],
      ]),
    ),
    ArrowRight: () => setActive(Math.min(active + 1, disputed.length - 1)),
    ArrowLeft: () => setActive(Math.max(active - 1, 0)),
  };
  useKeys({
    ...(bench.leads ? deciding : {}),
    ArrowDown: () => bench.step(1),
    ArrowUp: () => bench.step(-1),
    c: () => comment.current?.focus(),
  });
  useLayoutEffect(() => {
    if (pane.current) reveal(pane.current, ".in-dispute");
  }, []);

  const extra = useMemo(
    () => [
      { span, kind: "in-dispute" },
      ...hearing.disputed_mentions.map((mention) => ({ span: mention, kind: "found" })),
      ...(entry?.outcome === "open" ? bench.entries.value : [])
        .filter((other) => wholeRun && run.includes(other))
        .map((other) => ({ span: other.span, kind: "in-run" })),
    ],
    [span, hearing, wholeRun, run, entry, bench],
  );
  // An open dispute is drawn without a speaker in the margin, so that neither side has the lead's eye.
  const drawn = (mix ?? gold ?? (bench.leads ? [] : base)).map((quotation, at) => ({
    ...quotation,
    id: `here${at}`,
  }));
  const result = mix ?? gold;
  const provenance = gold?.[0]?.provenance;
  const notes = sides.flatMap((side) =>
    own(side)
      .filter((q) => q.note || q.flagged)
      .map((q) => ({ side, q })),
  );
  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls. */}
      <main class="reading" aria-label="Text" tabIndex={0} ref={pane}>
        <NovelText
          passage={passage}
          cast={cast}
          quotations={[...hearing.around, ...drawn]}
          extra={extra}
          language={bench.opening.language}
          root={text}
        />
      </main>
      <aside class="pane verdict" aria-label="Answers">
        <div class="section-head">
          <span class="clipped">
            {bench.docket.value.chapters[entry?.chapter ?? -1]} ·{" "}
            {bench.entries.value.indexOf(entry as never) + 1} of {bench.entries.value.length}{" "}
            <Key name="ArrowUp" /> <Key name="ArrowDown" />
          </span>
          {entry && bench.opening.mode !== "gold" && <OutcomeBadge entry={entry} />}
        </div>
        <table class="sides">
          <thead>
            <tr>
              <td />
              {sides.map((side, at) => (
                <th key={side.key}>
                  {bench.leads ? (
                    <CommandButton
                      command={{ key: `${at + 1}`, label: `Take ${side.name}`, run: () => take(side.key) }}
                    />
                  ) : (
                    side.name
                  )}
                </th>
              ))}
              {result && <th>Gold</th>}
            </tr>
          </thead>
          <tbody>
            {rows.map((row, at) => {
              const place = disputed.indexOf(row);
              const settled = gold !== null || picked.includes(row.label + place);
              return (
                <tr
                  key={at}
                  class={
                    row.disputed
                      ? `disputed${bench.leads && place === active && disputed.length > 1 ? " active" : ""}`
                      : ""
                  }
                >
                  <th scope="row">{row.label}</th>
                  {sides.map((side) => (
                    <td key={side.key}>
                      {bench.leads && row.disputed ? (
                        <button
                          type="button"
                          aria-pressed={settled && row.read(base) === row.read(own(side))}
                          onClick={() => pick(place, side)}
                        >
                          {row.read(own(side))}
                        </button>
                      ) : (
                        row.read(own(side))
                      )}
                    </td>
                  ))}
                  {result && <td>{settled || !row.disputed ? row.read(result) : "?"}</td>}
                </tr>
              );
            })}
          </tbody>
        </table>
        {provenance && (
          <p class="hint">
            In gold: {provenance.how} by {provenance.by.map((name) => bench.nameOf(name)).join(", ")}
            {provenance.round !== null && ` in round ${provenance.round}`}.
          </p>
        )}
        {gold?.length === 0 && <p class="hint">In gold, this is not speech.</p>}
        {hearing.voices.includes("pending") && <p class="hint">Not everyone has answered this yet.</p>}
        {notes.map(({ side, q }) => (
          <p key={side.key + q.id} class="notice warning">
            {side.name}: {q.flagged && "⚑ unsure. "}
            {q.note}
          </p>
        ))}
        {bench.leads && (
          <>
            {mix ? (
              <CommandButton command={save} class="primary confirm" />
            ) : (
              disputed.length > 1 && (
                <p class="hint">To mix, click a value in each marked row, or press Shift with its digit.</p>
              )
            )}
            {runCommand.run && <CommandButton command={runCommand} />}
            <div class="command-row">
              <CommandButtons commands={commands} />
            </div>
          </>
        )}
        {bench.opening.mode === "round" && (
          <a
            class="button primary"
            href={`/layers/${bench.opening.id}/?at=${span[0]}`}
            target="quoth-workspace"
          >
            Change my answer
          </a>
        )}
        {bench.opening.mode !== "gold" && <Thread bench={bench} hearing={hearing} input={comment} />}
      </aside>
    </>
  );
}

export function HearingView({ bench, hearing }: Props) {
  const passage = useMemo(() => new Passage(hearing.text, hearing.start, hearing.paragraphs), [hearing]);
  const [editing, setEditing] = useState<Editing | null>(null);
  const quotation = editing?.quotations[editing.index];
  if (!editing || !quotation)
    return <Dispute bench={bench} hearing={hearing} passage={passage} onEdit={setEditing} />;
  const last = editing.index === editing.quotations.length - 1;
  async function confirm(answer: Quotation, added: Character[]): Promise<void> {
    const { span, basis, index, ...so } = editing as Editing;
    const [quotations, people] = [so.quotations.with(index, answer), [...so.people, ...added]];
    if (!last) setEditing({ span, basis, quotations, people, index: index + 1 });
    else if (
      await bench.decide("Give another answer", [{ type: "Ruling", span, basis, quotations, people }], true)
    ) {
      setEditing(null);
    }
  }
  return (
    <main class="editing">
      <AnswerEditor
        key={editing.index}
        passage={passage}
        characters={[...bench.docket.value.characters, ...editing.people]}
        quotation={quotation}
        earlier={hearing.around.filter((other) => spanOf(other)[0] < editing.span[0]).reverse()}
        confirmLabel={last ? "Make this gold" : "Next quotation"}
        onConfirm={confirm}
        onCancel={() => setEditing(null)}
      />
    </main>
  );
}
