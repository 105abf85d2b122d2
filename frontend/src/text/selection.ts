/** Between the browser's selection and the novel's offsets, by way of the runs that `Paragraph` draws. */

import type { Span } from "../api/types";
import { codePoints, type Passage } from "./passage";

const runsOf = (root: Element): HTMLElement[] => [...root.querySelectorAll<HTMLElement>("[data-start]")];
const startOf = (run: HTMLElement): number => Number(run.dataset.start);

/** Where the run under an event begins. */
export function offsetAt(target: EventTarget | null): number | null {
  const run = target instanceof Element ? target.closest<HTMLElement>("[data-start]") : null;
  return run ? startOf(run) : null;
}

/** What is selected within `root`. The selection may begin or end outside it, or in the margin. */
export function selectedSpan(root: Element): Span | null {
  const selection = getSelection();
  if (!selection?.rangeCount || selection.isCollapsed) return null;
  const range = selection.getRangeAt(0);
  const touched = runsOf(root).filter((run) => range.intersectsNode(run));
  const [first, last] = [touched[0], touched.at(-1)];
  if (!first || !last) return null;
  const offset = (run: HTMLElement, node: Node, index: number, otherwise: number): number => {
    const units = node === run.firstChild ? index : node === run ? index && Infinity : otherwise;
    return startOf(run) + codePoints(run.textContent.slice(0, units));
  };
  return [
    offset(first, range.startContainer, range.startOffset, 0),
    offset(last, range.endContainer, range.endOffset, Infinity),
  ];
}

/** The range of the page that shows `span`. */
export function rangeOf(root: Element, passage: Passage, span: Span): Range | null {
  const runs = runsOf(root);
  const first = runs.findLast((run) => startOf(run) <= span[0]) ?? runs[0];
  const last = runs.findLast((run) => startOf(run) < span[1]);
  if (!first?.firstChild || !last?.firstChild) return null;
  const index = (run: HTMLElement, offset: number): number =>
    Math.min(passage.slice([startOf(run), offset]).length, run.textContent.length);
  const range = new Range();
  range.setStart(first.firstChild, index(first, span[0]));
  range.setEnd(last.firstChild, index(last, span[1]));
  return range;
}
