/** Names key presses in the same way on every layout, and keeps clear of the browser's own. */

import { useLayoutEffect, useRef } from "preact/hooks";

/** What each key does now. An action may return "pass" to let the browser handle the key too. */
export type KeyMap = Record<string, (() => unknown) | undefined>;

type Press = Pick<KeyboardEvent, "key" | "code" | "shiftKey" | "ctrlKey" | "metaKey" | "altKey">;

/** Names such as "Enter", "e", "Shift+e", "1", "Shift+1", "?" and "Ctrl+z". */
export function keyName({ key, code, shiftKey, ctrlKey, metaKey, altKey }: Press): string | null {
  if (altKey) return null;
  const modifiers = (ctrlKey || metaKey ? "Ctrl+" : "") + (shiftKey ? "Shift+" : "");
  // Digits go by place, since Shift changes their sign and French layouts need it to give a digit at all.
  const digit = code.match(/^Digit(\d)$/)?.[1] ?? key.match(/^\d$/)?.[0];
  if (digit) return modifiers + digit;
  if (/^[a-z]$/i.test(key)) return modifiers + key.toLowerCase();
  // A layout in another script has the Latin letters printed on the same keys.
  const foreign = /^\p{L}$/u.test(key) && !/\p{sc=Latin}/u.test(key);
  if (foreign && code.startsWith("Key")) return modifiers + code.slice(3).toLowerCase();
  return /^\P{L}$/u.test(key) && !ctrlKey && !metaKey ? key : modifiers + key;
}

// Holding any other key down would answer quotations that nobody has seen.
const REPEATS = /Arrow|^Ctrl\+|^[uy]$/;

function belongsToPage({ target, key }: KeyboardEvent): boolean {
  if (!(target instanceof Element)) return false;
  if (target.closest("input, textarea, select, dialog")) return true;
  return (key === "Enter" || key === " ") && target.closest("button, a, summary") !== null;
}

/** Runs the actions of `keys()`. "Capital" stands for any letter with Shift. */
export function useKeys(keys: KeyMap | (() => KeyMap)): void {
  const latest = useRef(keys);
  latest.current = keys;
  useLayoutEffect(() => {
    function press(event: KeyboardEvent): void {
      const name = keyName(event);
      if (name === null || event.isComposing || event.defaultPrevented || belongsToPage(event)) return;
      const map = typeof latest.current === "function" ? latest.current() : latest.current;
      const action = map[name] ?? (/^Shift\+\p{L}$/u.test(name) ? map.Capital : undefined);
      if (!action) return;
      const held = event.repeat && !REPEATS.test(name);
      if (held || action() !== "pass") event.preventDefault();
    }
    document.addEventListener("keydown", press);
    return () => document.removeEventListener("keydown", press);
  }, []);
}

/** For `onMouseDown`: a click leaves the focus off buttons, so that Enter goes on confirming. */
export function keepFocusOffButtons(event: MouseEvent): void {
  const { target } = event;
  if (!(target instanceof Element) || !target.closest("button") || target.closest("dialog, form")) return;
  event.preventDefault();
  if (!target.closest(".people") && document.activeElement?.matches("input, textarea, button, a")) {
    (document.activeElement as HTMLElement).blur();
  }
}
