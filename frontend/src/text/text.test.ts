import fc from "fast-check";
import { expect, test } from "vitest";
import type { Span } from "../api/types";
import { Passage } from "./passage";
import { segments } from "./segments";
import { asParts, snap } from "./snap";

const seeded = { seed: 1 };

test("a passage slices by code points", () => {
  const letters = fc.array(fc.constantFrom("a", "🎩", "é", "\u0301", "𝒜", " "));
  fc.assert(
    fc.property(letters, fc.nat(12), fc.nat(12), (text, start, length) => {
      const sliced = new Passage(text.join(""), 100).slice([100 + start, 100 + start + length]);
      expect(sliced).toBe(text.slice(start, start + length).join(""));
    }),
    seeded,
  );
});

test("segments cover a paragraph once, and each highlight exactly", () => {
  const span = fc
    .tuple(fc.nat(19), fc.nat(8))
    .map(([start, more]): Span => [start, Math.min(20, start + 1 + more)]);
  fc.assert(
    fc.property(fc.array(span), (spans) => {
      const highlights = spans.map((one) => ({ span: one, kind: "" }));
      const cut = segments([0, 20], highlights);
      expect([...cut.map((segment) => segment.span[0]), 20]).toEqual([
        0,
        ...cut.map((segment) => segment.span[1]),
      ]);
      for (const highlight of highlights) {
        const own = cut.filter((segment) => segment.highlights.includes(highlight));
        expect([own[0]?.span[0], own.at(-1)?.span[1]]).toEqual(highlight.span);
      }
    }),
    seeded,
  );
});

test("a selection snaps to words, and a part leaves out the quotation marks", () => {
  const passage = new Passage("“O'Brien's here,” said Tom.", 0);
  expect(passage.slice(snap(passage, [4, 6]) as Span)).toBe("O'Brien");
  expect(snap(passage, [15, 18])).toBeNull();
  expect(passage.words(...asParts(passage, [0, 18]))).toBe("O'Brien's here,");
});
