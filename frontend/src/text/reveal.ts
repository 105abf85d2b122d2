/** Scroll `pane` so that the matching runs are in view with room around them. If they are, nothing moves. */
export function reveal(pane: HTMLElement, selector: string): void {
  const runs = pane.querySelectorAll(selector);
  const [first, last] = [runs[0], runs[runs.length - 1]];
  if (!first || !last) return;
  const view = pane.getBoundingClientRect();
  const [top, bottom] = [
    first.getBoundingClientRect().top - view.top,
    last.getBoundingClientRect().bottom - view.top,
  ];
  const fillsView = bottom - top > 0.6 * view.height && top < 0.3 * view.height && bottom > 0.5 * view.height;
  if (!fillsView && (top < 0.08 * view.height || bottom > 0.82 * view.height))
    pane.scrollTop += top - 0.25 * view.height;
}
