/** The commands that act on whole quotations and on the page, and the keys that run them. */
import { batch } from "@preact/signals";
import { answerKeys, given } from "../answer/answerCommands";
import { cut, joined, newQuotation, withoutWords, withParts } from "../answer/boundaries";
import { newId } from "../answer/cast";
import { type Command, keysOf } from "../answer/commands";
import type { KeyMap } from "../answer/keys";
import { conversing } from "../answer/shortlist";
import type { Quotation, Span } from "../api/types";
import { asParts } from "../text/snap";
import { holds, overlaps, spanOf } from "../text/spans";
import { startOf } from "./chapters";
import { byId } from "./store";
import type { Overlay, Workspace } from "./workspace";

const isAssigned = (workspace: Workspace, offset: number): boolean =>
  holds(workspace.opening.assigned, offset);

function confirm(workspace: Workspace, quotation: Quotation): void {
  batch(() => {
    workspace.commit("Confirm", { quotations: byId([{ ...quotation, confirmed: true }]) });
    if (workspace.isGold) workspace.step(1);
    else workspace.toUnfinished(startOf(quotation));
  });
}

function remove(workspace: Workspace, quotation: Quotation): void {
  batch(() => {
    workspace.commit("Not speech", { quotations: [[quotation.id, null]] });
    workspace.goTo(startOf(quotation));
    workspace.tell("Removed as not speech. Undo (u) brings it back.");
  });
}

function join(workspace: Workspace, first: Quotation, second: Quotation): void {
  batch(() => {
    const whole = joined(first, second);
    workspace.commit("Join with the previous quotation", {
      quotations: [...byId([whole]), [second.id, null]],
    });
    workspace.pick(whole.id);
  });
}

function splitting(workspace: Workspace, quotation: Quotation | null, offset: number | undefined) {
  const { passage } = workspace.context.value;
  const halves = quotation && offset !== undefined && cut(quotation, offset, newId(), passage);
  return given(halves, ([head, tail]) =>
    batch(() => {
      workspace.commit("Split", { quotations: byId([head, tail]) });
      workspace.pick((head.confirmed ? tail : head).id);
    }),
  );
}

function togglePresent(workspace: Workspace, quotation: Quotation): void {
  const span: Span = [startOf(quotation), workspace.context.value.passage.span[1]];
  workspace.present.value = workspace.present.value
    ? null
    : { span, people: [...new Set(conversing(quotation))] };
}

export function quotationCommands(workspace: Workspace) {
  const quotation = workspace.editable.value ? workspace.current.value : null;
  const [previous] = workspace.earlier.value;
  const on = (action: (quotation: Quotation) => unknown) => given(quotation, action);
  return {
    confirm: { key: "Enter", label: "Confirm", run: on((shown) => confirm(workspace, shown)) },
    remove: { key: "x", label: "Not speech", run: on((shown) => remove(workspace, shown)) },
    join: {
      key: "j",
      label: "Join",
      title: "Join with the previous quotation",
      run: previous && on((shown) => join(workspace, previous, shown)),
    },
    split: {
      key: "k",
      label: "Split",
      title: "Split off the last part. To split elsewhere, select the word that begins the second quotation.",
      run: splitting(workspace, quotation, quotation?.parts.at(-1)?.[0]),
    },
    flag: {
      key: "f",
      label: "Unsure",
      title: "Flag this for your lead",
      pressed: workspace.current.value?.flagged ?? false,
      run: on((shown) =>
        workspace.commit(shown.flagged ? "Remove the flag" : "Flag as unsure", {
          quotations: byId([{ ...shown, flagged: !shown.flagged }]),
        }),
      ),
    },
    note: {
      key: "n",
      label: "Note",
      run: on(() => {
        workspace.noting.value = true;
      }),
    },
    present: {
      key: "g",
      label: "Present",
      title: "These people are present: from here on, whoever of them speaks addresses the rest",
      pressed: workspace.present.value !== null,
      run: on((shown) => togglePresent(workspace, shown)),
    },
    history: {
      key: "h",
      label: "History",
      run: given(workspace.current.value, () => show(workspace, { kind: "history" })),
    },
  } satisfies Record<string, Command>;
}

/** Words that were part of other quotations leave those, with their mentions. */
function addQuotation(workspace: Workspace, selection: Span): void {
  const { passage, aided } = workspace.context.value;
  const donors = workspace.shown.value.filter(({ parts }) => parts.some((part) => overlaps(part, selection)));
  const parts = asParts(passage, selection);
  const added = withParts(newQuotation(newId(), parts, aided), parts, donors);
  const rests = donors.map((donor): [string, Quotation | null] => [
    donor.id,
    withoutWords(donor, selection, passage),
  ]);
  batch(() => {
    workspace.commit("New quotation", { quotations: [...rests, ...byId([added])] });
    workspace.pick(added.id);
  });
}

export function selectionCommands(workspace: Workspace): Command[] {
  const [selection, quotation] = [workspace.answering.selection.value, workspace.current.value];
  if (!selection || !isAssigned(workspace, selection[0])) return [];
  const inside = quotation && overlaps(spanOf(quotation), selection) ? quotation : null;
  return [
    { key: "q", label: "New quotation", run: () => addQuotation(workspace, selection) },
    { key: "k", label: "Split here", run: splitting(workspace, inside, selection[0]) },
  ].filter(({ run }) => run);
}

/** Gold's undo is the server's, since it takes in the lead's decisions on the disputes page too. */
async function revertInGold(workspace: Workspace, redo: boolean): Promise<void> {
  await workspace.store.outbox.saved();
  const { span, label } = await workspace.goldUndo.step(redo);
  await workspace.chapters.reload();
  if (span) workspace.goTo(span[0]);
  workspace.tell(`${redo ? "Redone" : "Undone"}: ${label}`);
}

async function revert(workspace: Workspace, redo: boolean): Promise<void> {
  const { store } = workspace;
  if ((redo ? store.redoable : store.undoable).value.length === 0)
    await store.recall(workspace.api.undoStacks);
  batch(() => {
    const edit = store.revert(redo);
    workspace.tell(
      edit ? `${redo ? "Redone" : "Undone"}: ${edit.label}` : `Nothing to ${redo ? "redo" : "undo"}.`,
    );
    const quotations = edit?.changes.filter((change) => change.kind === "quotation") ?? [];
    const row = quotations.find(({ after }) => after)?.after ?? quotations[0]?.before;
    if (row && quotations.length <= 3) workspace.goTo(startOf(row.value));
  });
}

export function show(workspace: Workspace, overlay: Overlay): void {
  workspace.overlay.value = overlay;
}

export function pageCommands(workspace: Workspace) {
  const { editable, chapters } = workspace;
  const { index } = chapters.open.value;
  const reverting = (redo: boolean) =>
    given(editable.value, () =>
      workspace.isGold
        ? workspace.inTurn(() => revertInGold(workspace, redo))
        : workspace.attempt(() => revert(workspace, redo)),
    );
  const opening = (at: number) => given(chapters.all[at], () => workspace.openChapter(at));
  return {
    undo: { key: "u", label: "Undo", run: reverting(false) },
    redo: { key: "y", label: "Redo", run: reverting(true) },
    back: { key: ",", label: "Previous chapter", terse: true, run: opening(index - 1) },
    forth: { key: ".", label: "Next chapter", terse: true, run: opening(index + 1) },
    keys: { key: "?", label: "Keys", run: () => show(workspace, { kind: "keys" }) },
    add: {
      key: "c",
      label: "Add",
      title: "Add a character",
      run: given(editable.value, () => show(workspace, { kind: "character", id: null })),
    },
    find: {
      key: "/",
      label: "Find",
      run: () => {
        workspace.panel.value = "find";
        workspace.search.value = { ...workspace.search.value };
      },
    },
  } satisfies Record<string, Command>;
}

export function workspaceKeys(workspace: Workspace): KeyMap {
  const { answering, editable } = workspace;
  const page = pageCommands(workspace);
  const always = {
    ...keysOf(Object.values(page)),
    "Ctrl+z": page.undo.run,
    "Ctrl+Shift+z": page.redo.run,
    "Ctrl+y": page.redo.run,
  };
  if (answering.selection.value) {
    const own = selectionCommands(workspace);
    const first = workspace.current.value ? {} : { Enter: own[0]?.run };
    return { ...always, ...answerKeys(answering), ...keysOf(own), ...first };
  }
  return {
    ...always,
    Enter: given(editable.value, () => workspace.toUnfinished(-1)),
    ...keysOf(Object.values(quotationCommands(workspace))),
    ArrowDown: () => workspace.step(1),
    ArrowUp: () => workspace.step(-1),
    ...(editable.value ? answerKeys(answering) : {}),
  };
}
