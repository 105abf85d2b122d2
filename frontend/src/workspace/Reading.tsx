import { useCallback, useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { SelectableText } from "../answer/SelectableText";
import type { Span } from "../api/types";
import { reveal } from "../text/reveal";
import { overlaps } from "../text/spans";
import type { Props } from "./App";
import { selectionCommands } from "./workspaceCommands";

export function Reading({ workspace }: Props) {
  const { answering, chapters, opening } = workspace;
  const [{ index }, found, current] = [chapters.open.value, workspace.found.value, workspace.currentId.value];
  const pane = useRef<HTMLElement>(null);
  const gaps = chapters.gaps.value[index];
  const extra = useMemo(
    () => [
      ...(gaps ?? []).map((span) => ({ span, kind: "gap" })),
      ...(found ? [{ span: found, kind: "found" }] : []),
    ],
    [found, gaps],
  );
  const select = useCallback(
    (span: Span) => {
      const touches = ({ parts }: { parts: Span[] }) => parts.some((part) => overlaps(part, span));
      const now = workspace.current.value;
      const other = now && touches(now) ? undefined : workspace.shown.value.find(touches);
      if (other) workspace.pick(other.id);
      answering.selection.value = span;
    },
    [workspace, answering],
  );
  useLayoutEffect(() => pane.current?.scrollTo(0, 0), [index]);
  useLayoutEffect(() => {
    if (pane.current && !answering.selection.peek()) reveal(pane.current, found ? ".found" : ".part.current");
  }, [index, found, current]);
  const outside = !overlaps(chapters.open.value.passage.span, opening.assigned);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls.
    <main class="reading" aria-label="Text" tabIndex={0} ref={pane}>
      {outside && <p class="notice">This chapter is not part of the assignment. It is here for reading.</p>}
      <SelectableText
        answering={answering}
        quotations={workspace.shown.value}
        language={opening.language}
        extra={extra}
        commands={selectionCommands(workspace)}
        onSelect={workspace.editable.value && !outside ? select : undefined}
        onPick={(quotation, mention) =>
          workspace.pick(quotation.id, quotation.id === current ? mention : null)
        }
      />
    </main>
  );
}
