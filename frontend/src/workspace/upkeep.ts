/** What the page does by itself: refreshing suggestions and counts, and remembering the place. */
import { computed, effect, untracked } from "@preact/signals";
import { startOf } from "./chapters";
import type { Workspace } from "./workspace";

/** Runs `action` once the signals that `watch` reads have been still for a while. */
function afterPause(delay: number, watch: () => unknown, action: () => unknown): void {
  effect(() => {
    watch();
    const timer = setTimeout(action, delay);
    return () => clearTimeout(timer);
  });
}

export function keepUp(workspace: Workspace): void {
  const { store, chapters, live, api, editable } = workspace;
  const { outbox } = store;
  const quietly = (request: Promise<unknown>) => request.catch(() => {});
  const place = computed(() => {
    const current = workspace.current.value;
    return current ? startOf(current) : chapters.open.value.passage.span[0];
  });
  const saved = computed(() => outbox.waiting.value.length === 0);

  // Suggestions follow what the server has, so they are asked for after the save and never delay it.
  effect(() => {
    const [at, cast] = [place.value, workspace.cast.value];
    if (cast && saved.value && editable.value && workspace.context.value.aided)
      untracked(() => live.refresh(at));
  });

  const link = () => history.replaceState(null, "", `?at=${place.value}`);
  const remember = () => editable.value && !workspace.isGold && quietly(api.rememberPosition(place.value));
  afterPause(150, () => place.value, link);
  afterPause(1500, () => place.value, remember);
  afterPause(
    2500,
    () => saved.value,
    () => quietly(chapters.recount()),
  );
  afterPause(
    6000,
    () => workspace.notice.value,
    () => {
      workspace.notice.value = null;
    },
  );

  // The server says who decided, and an edit may have closed a dispute.
  if (workspace.isGold)
    afterPause(
      300,
      () => saved.value,
      () => saved.value && quietly(chapters.reload()),
    );

  addEventListener("online", () => outbox.flush());
  addEventListener("pagehide", remember);
  addEventListener("beforeunload", (event) => {
    // Leaving a note or a name saves what was typed last.
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    if (outbox.fragile.value) event.preventDefault();
  });
  document.addEventListener("visibilitychange", () => {
    if (document.hidden) return;
    // Another tab may have made changes, or signed in again.
    if (outbox.trouble.value?.kind === "signed-out") void outbox.flush();
    void quietly(chapters.reload());
  });

  void outbox.flush();
  chapters.prepare();
  void quietly(chapters.recount());
  if (editable.value && !workspace.isGold) void quietly(store.recall(api.undoStacks));
}
