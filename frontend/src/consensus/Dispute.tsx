import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { given } from "../answer/answerCommands";
import { newQuotation } from "../answer/boundaries";
import { newId } from "../answer/cast";
import { type Command, CommandButton, CommandButtons, Key, keysOf } from "../answer/commands";
import { useKeys } from "../answer/keys";
import type { Character, Quotation, Span } from "../api/types";
import { NovelText } from "../text/NovelText";
import type { Passage } from "../text/passage";
import { reveal } from "../text/reveal";
import { selectedSpan } from "../text/selection";
import { asParts, snap } from "../text/snap";
import { hull, overlaps } from "../text/spans";
import { OutcomeBadge } from "./DisputeList";
import type { Detail, Disputes } from "./disputes";
import { Remarks } from "./Remarks";
import { type Row, rowsOf } from "./rows";
import { type Column, SidesTable } from "./SidesTable";
import { Thread } from "./Thread";

/** The quotation at `index` is being edited, among those that one ruling gives for `span`. */
export interface Editing {
  span: Span;
  basis: Detail["basis"];
  quotations: readonly Quotation[];
  index: number;
  people: Character[];
}

interface Props {
  disputes: Disputes;
  detail: Detail;
  passage: Passage;
  onEdit: (editing: Editing) => void;
}

function columnsOf(disputes: Disputes, { voices, answers, removed }: Detail): (Column & { own: boolean })[] {
  return disputes.sides.value
    .filter(({ index }) => voices[index] === "answered")
    .map(({ key, name, own, index }) => ({
      key,
      name,
      own,
      answers: answers[index] ?? [],
      nothing: removed.includes(index) ? "Not speech" : "Not marked",
    }));
}

/** One dispute in its text, with everyone's answers and, for a lead, the ways to settle it. */
export function Dispute({ disputes, detail, passage, onEdit }: Props) {
  const { span, basis, gold, current } = detail;
  const [list, cast, entry, leads] = [
    disputes.list.value,
    disputes.cast.value,
    disputes.entry.value,
    disputes.leads,
  ];
  const sides = columnsOf(disputes, detail);
  const decided = leads && entry?.reopened ? gold : null;
  const differsFromGold = (row: Row) =>
    decided !== null && sides.some(({ answers }) => row.read(answers) !== row.read(decided));
  const rows = rowsOf(list.attributes, entry?.differences ?? [], detail, { cast, passage, aided: true }).map(
    (row) => ({ ...row, disputed: row.disputed || differsFromGold(row) }),
  );
  const disputed = rows.filter((row) => row.disputed);
  const [mix, setMix] = useState<readonly Quotation[] | null>(null);
  const [picked, setPicked] = useState<number[]>([]);
  const [active, setActive] = useState(0);
  const [wholeRun, setWholeRun] = useState(false);
  const [pane, text, comment] = [
    useRef<HTMLElement>(null),
    useRef<HTMLDivElement>(null),
    useRef<HTMLTextAreaElement>(null),
  ];
  const first = sides.find((side) => side.own) ?? sides.find((side) => side.answers.length > 0);
  const base = mix ?? gold ?? first?.answers ?? [];
  const run = list.entries.filter(
    (other) => other.run >= 0 && other.run === entry?.run && other.outcome === "open",
  );
  const unpicked = mix && !gold ? disputed.filter((_, at) => !picked.includes(at)) : [];

  const rule = (label: string, quotations: readonly Quotation[] | null) =>
    disputes.decide(
      label,
      [{ type: "Ruling", span, basis, quotations: quotations && [...quotations], people: [] }],
      quotations !== null,
    );
  const take = ({ key }: Column) => {
    const cases = wholeRun ? run.filter((other) => key in other.basis) : [detail];
    const choices = cases.map(({ span, basis }) => ({ type: "Take" as const, span, basis, side: key }));
    return disputes.decide(
      wholeRun ? `Take one side in ${cases.length} disputes` : "Take one side",
      choices,
      true,
    );
  };
  const pick = (row: Row | undefined, side: Column) => {
    if (!row) return;
    const at = disputed.indexOf(row);
    setMix(row.copy(side.answers, base));
    setPicked([...picked, at]);
    setActive(Math.min(at + 1, disputed.length - 1));
  };
  const edit = (place: Span, on: Detail["basis"], quotations: readonly Quotation[]) =>
    onEdit({ span: place, basis: on, quotations, index: 0, people: [] });
  const addSelected = () => {
    const rough = text.current && selectedSpan(text.current);
    const words = rough && snap(passage, rough);
    const parts = words ? asParts(passage, words) : [];
    const taken = [...detail.around, ...base].flatMap((quotation) => quotation.parts);
    if (words && parts.length > 0 && !taken.some((other) => overlaps(other, words))) {
      edit(hull(parts), {}, [newQuotation(newId(), parts, false)]);
    } else disputes.notice.value = "First select spoken words that nobody has marked.";
  };
  const workspace = `${disputes.opening.workspace}?at=${span[0]}&to=${span[1]}`;
  const save: Command = {
    key: "Enter",
    label: "Save this mix",
    run: given(unpicked.length === 0 && mix, (all) => rule("Mix the answers", all)),
  };
  const keep: Command = {
    key: "k",
    label: "Keep gold as it is",
    run: given(entry?.reopened && ["decided", "accepted"].includes(entry.outcome) && gold, (all) =>
      rule("Keep a decision", all),
    ),
  };
  const runCommand: Command = {
    key: "r",
    label: wholeRun
      ? `Now take a side, for all ${run.length}`
      : `Take one side in all ${run.length} like disputes…`,
    pressed: wholeRun,
    run: given(run.length > 1 && entry?.outcome === "open", () => setWholeRun(!wholeRun)),
  };
  const commands: Command[] = [
    {
      key: "e",
      label: "Another answer",
      run: () => edit(span, basis, base.length ? base : [newQuotation(newId(), [span], false)]),
    },
    { key: "x", label: "Not speech", run: () => rule("Not speech", []) },
    {
      key: "o",
      label: "Reopen",
      run: given(entry?.outcome === "decided" || entry?.reopened, () => rule("Reopen", null)),
    },
  ];
  const further: Command[] = [
    {
      key: "q",
      label: "Add missed",
      title: "Add the selected words, which everyone missed",
      run: addSelected,
    },
    {
      key: "w",
      label: "Open in the workspace",
      title: "To split, join or edit characters",
      run: () => location.assign(workspace),
    },
  ];
  const deciding = {
    ...keysOf([...commands, ...further, save, keep, runCommand]),
    ...Object.fromEntries(
      sides.flatMap((side, at) => [
        [`${at + 1}`, () => take(side)],
        [`Shift+${at + 1}`, () => pick(disputed[active], side)],
      ]),
    ),
    ArrowRight: () => setActive(Math.min(active + 1, disputed.length - 1)),
    ArrowLeft: () => setActive(Math.max(active - 1, 0)),
  };
  useKeys({
    ...(leads ? deciding : {}),
    ArrowDown: () => disputes.step(1),
    ArrowUp: () => disputes.step(-1),
    c: () => comment.current?.focus(),
  });
  useLayoutEffect(() => {
    if (pane.current) reveal(pane.current, ".in-dispute");
  }, []);

  const extra = useMemo(
    () => [
      { span, kind: "in-dispute" },
      ...detail.disputed_mentions.map((mention) => ({ span: mention, kind: "found" })),
      ...(wholeRun ? run : []).map((other) => ({ span: other.span, kind: "in-run" })),
    ],
    [span, detail, wholeRun, run],
  );
  // An open dispute is drawn without a speaker in the margin, so that neither side has the lead's eye.
  const drawn = (mix ?? gold ?? current ?? (leads ? [] : base)).map((one, at) => ({
    ...one,
    id: `here${at}`,
  }));
  const result = mix ?? gold ?? current;
  const place = disputes.entries.value.indexOf(entry as never);
  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls. */}
      <main class="reading" aria-label="Text" tabIndex={0} ref={pane}>
        <NovelText
          passage={passage}
          cast={cast}
          quotations={[...detail.around, ...drawn]}
          extra={extra}
          language={disputes.opening.language}
          root={text}
        />
      </main>
      <aside class="pane verdict" aria-label="Answers">
        <div class="section-head">
          <span class="clipped">
            {entry && list.chapters[entry.chapter]}
            {place >= 0 && ` · ${place + 1} of ${disputes.entries.value.length}`} <Key name="ArrowUp" />{" "}
            <Key name="ArrowDown" />
          </span>
          {entry && <OutcomeBadge disputes={disputes} entry={entry} />}
        </div>
        <SidesTable
          rows={rows}
          sides={sides}
          result={
            result && { key: "", name: leads ? "Gold" : "You, now", answers: result, nothing: "Not speech" }
          }
          unpicked={unpicked}
          active={leads && disputed.length > 1 ? disputed[active] : undefined}
          onTake={leads ? take : undefined}
          onPick={leads ? pick : undefined}
        />
        <Remarks disputes={disputes} detail={detail} sides={sides} mix={unpicked.length === 0 ? mix : null} />
        {leads && (
          <>
            {mix ? (
              <CommandButton command={save} class="primary confirm" />
            ) : (
              disputed.length > 1 && (
                <p class="hint">To mix, click a value in each marked row, or press Shift with its digit.</p>
              )
            )}
            <CommandButtons commands={[keep, runCommand].filter((command) => command.run)} />
            <div class="command-row">
              <CommandButtons commands={commands} />
            </div>
            <div class="command-row">
              <CommandButtons commands={further} />
            </div>
          </>
        )}
        {disputes.opening.mode === "round" && (
          <a class="button primary" href={workspace} target="quoth-workspace">
            Change my answer
          </a>
        )}
        {disputes.opening.mode !== "gold" && <Thread disputes={disputes} detail={detail} input={comment} />}
      </aside>
    </>
  );
}
