import { useComputed } from "@preact/signals";
import { useMemo } from "preact/hooks";
import { CommandButton } from "../answer/commands";
import type { Props } from "./App";
import { SaveState } from "./Saving";
import { pageCommands, show } from "./workspaceCommands";

function Totals({ workspace }: Props) {
  const progress = workspace.chapters.progress.value;
  const sum = (count: "finished" | "quotations" | "gaps") =>
    progress.reduce((total, chapter) => total + (chapter?.[count] ?? 0), 0).toLocaleString("en");
  const words = workspace.isGold
    ? `${sum("finished")} in gold, ${sum("gaps")} to settle`
    : `${sum("finished")} of ${sum("quotations")} confirmed`;
  return <span class="muted totals">{progress.every(Boolean) && words}</span>;
}

export function Toolbar({ workspace }: Props) {
  const { opening, chapters, editable } = workspace;
  const commands = pageCommands(workspace);
  const { index } = chapters.open.value;
  return (
    <header class="toolbar">
      <a class="wordmark" href="/">
        Quoth
      </a>
      <h1 class="clipped">
        <a href={opening.novel_url}>{opening.title}</a>
      </h1>
      {opening.kind !== "annotator" || !editable.value ? <span class="badge">{opening.name}</span> : null}
      <CommandButton command={commands.back} class="plain">
        ‹
      </CommandButton>
      <button
        type="button"
        class="quiet clipped chapter-title"
        onClick={() => {
          workspace.panel.value = "chapters";
        }}
      >
        {chapters.all[index]?.title}
      </button>
      <CommandButton command={commands.forth} class="plain">
        ›
      </CommandButton>
      <Totals workspace={workspace} />
      <span class="spacer" />
      <SaveState workspace={workspace} />
      <CommandButton command={commands.undo} class="plain" />
      <CommandButton command={commands.redo} class="plain" />
      <CommandButton command={commands.keys} class="plain" />
      <button type="button" class="command plain" data-toggle-theme>
        Light or dark
      </button>
      {workspace.isGold && (
        <a class="button" href={`${opening.novel_url}consensus/disputes/`}>
          Disputes
        </a>
      )}
      {editable.value && opening.kind === "annotator" && (
        <button type="button" onClick={() => show(workspace, { kind: "submit" })}>
          Submit…
        </button>
      )}
    </header>
  );
}

const STRIP_CELLS = 150;

function Cell({ workspace, first, stop }: Props & { first: number; stop: number }) {
  const { chapters } = workspace;
  // As text, so that the cell is drawn again only when one of these changes.
  const facts = useComputed(() => {
    const own = chapters.progress.value.slice(first, stop);
    const sum = (count: "quotations" | "finished" | "flagged" | "gaps") =>
      own.reduce((n, c) => n + (c?.[count] ?? 0), 0);
    const { index } = chapters.open.value;
    return [
      sum("quotations") + sum("gaps"),
      sum("finished"),
      sum("flagged"),
      Number(first <= index && index < stop),
    ].join();
  });
  const [all = 0, finished = 0, flagged, open] = facts.value.split(",").map(Number);
  const label = `${chapters.all[first]?.title}: ${finished} of ${all} confirmed`;
  const length = (chapters.all[stop - 1]?.span[1] ?? 0) - (chapters.all[first]?.span[0] ?? 0);
  return (
    <button
      type="button"
      tabIndex={-1}
      class={flagged ? "flagged" : all ? "" : "silent"}
      aria-current={Boolean(open)}
      aria-label={label}
      title={label}
      style={{ flexGrow: length, "--done": `${all ? (100 * finished) / all : 0}%` }}
      onClick={() => workspace.openChapter(first)}
    />
  );
}

/** The whole book as one line, showing what is left. */
export function BookStrip({ workspace }: Props) {
  const cells = useMemo(() => {
    const count = workspace.chapters.all.length;
    const step = Math.ceil(count / STRIP_CELLS);
    return Array.from({ length: Math.ceil(count / step) }, (_, at) => [
      at * step,
      Math.min(count, (at + 1) * step),
    ]);
  }, [workspace]);
  return (
    <nav class="book-strip" aria-label="The whole book">
      {cells.map(([first = 0, stop = 0]) => (
        <Cell key={first} workspace={workspace} first={first} stop={stop} />
      ))}
    </nav>
  );
}
