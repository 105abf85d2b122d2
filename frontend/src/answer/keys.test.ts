import { expect, test } from "vitest";
import { keyName } from "./keys";

const none = { shiftKey: false, ctrlKey: false, metaKey: false, altKey: false };

test.each([
  ["a French digit", { key: "&", code: "Digit1" }, "1"],
  ["a German shifted digit", { key: "§", code: "Digit3", shiftKey: true }, "Shift+3"],
  ["a French letter, by its sign", { key: "a", code: "KeyQ" }, "a"],
  ["a Russian letter, by its place", { key: "у", code: "KeyE" }, "e"],
  ["a question mark, wherever it is", { key: "?", code: "Minus", shiftKey: true }, "?"],
  ["the browser's find", { key: "f", code: "KeyF", metaKey: true }, "Ctrl+f"],
  ["the browser's back", { key: "ArrowLeft", code: "ArrowLeft", altKey: true }, null],
])("%s", (_, press, name) => {
  expect(keyName({ ...none, ...press })).toBe(name);
});
