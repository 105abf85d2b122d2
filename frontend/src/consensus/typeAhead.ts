/** Keys pressed during a request wait until what it brings is on screen, so that none is lost or misapplied. */
import { effect } from "@preact/signals";
import type { Disputes } from "./disputes";

const NAMED = /^(Enter|Escape|Arrow\w+)$/;

const fieldInFocus = () => {
  const field = document.activeElement;
  return field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement ? field : null;
};

function isOurs({ key, ctrlKey, metaKey, altKey, target }: KeyboardEvent): boolean {
  if (altKey || (target instanceof Element && target.closest("input, textarea, select, dialog")))
    return false;
  return ctrlKey || metaKey ? key.toLowerCase() === "z" : [...key].length === 1 || NAMED.test(key);
}

function replay(press: KeyboardEvent): void {
  const { key, code, shiftKey, ctrlKey, metaKey } = press;
  const copy = new KeyboardEvent("keydown", {
    key,
    code,
    shiftKey,
    ctrlKey,
    metaKey,
    bubbles: true,
    cancelable: true,
  });
  const unhandled = (document.activeElement ?? document.body).dispatchEvent(copy);
  // An earlier key may have opened a field, and a copy of a key press types nothing by itself.
  const field = fieldInFocus();
  if (!field || !unhandled || [...key].length !== 1 || ctrlKey || metaKey) return;
  field.value += key;
  field.dispatchEvent(new Event("input", { bubbles: true }));
}

export function keepKeysTypedAhead(disputes: Disputes): void {
  const waiting: KeyboardEvent[] = [];
  let scheduled = false;
  function next(): void {
    if (scheduled || disputes.busy.peek()) return;
    scheduled = true;
    requestAnimationFrame(() => {
      scheduled = false;
      const press = disputes.busy.peek() ? undefined : waiting.shift();
      if (press) replay(press);
      if (waiting.length > 0) next();
    });
  }
  function hold(event: KeyboardEvent): void {
    if (!event.isTrusted || !(disputes.busy.peek() || scheduled) || !isOurs(event)) return;
    event.preventDefault();
    if (!event.repeat) waiting.push(event);
  }
  document.addEventListener("keydown", hold, { capture: true });
  effect(() => {
    if (!disputes.busy.value) next();
  });
  // They were meant for the dispute after a decision that was refused, and the page has not moved on.
  effect(() => {
    if (disputes.failures.value > 0) waiting.length = 0;
  });
}
