import "fake-indexeddb/auto";
import { expect, test } from "vitest";
import { newQuotation } from "../answer/boundaries";
import { Outbox, type Send } from "./outbox";
import { openShelf } from "./shelf";
import { byId, Store } from "./store";

const quotation = newQuotation("q", [[0, 5]], false);
const rows = [{ version: "", value: quotation }];
const noted = (note: string) => ({ quotations: byId([{ ...quotation, note }]) });
const noteIn = (store: Store) => store.quotations.value.get("q")?.value.note;
const open = async (queue: string, send: Send) =>
  new Store(new Outbox(await openShelf(queue), send), [], rows);

test("a reply that is older than an edit does not undo it", async () => {
  const store = await open("stale", async () => null);
  await store.load(
    async () => {
      store.commit("Note", noted("new"));
      await store.outbox.saved();
      return { quotations: rows };
    },
    () => true,
  );
  expect(noteIn(store)).toBe("new");
});

test("unsent edits are shown and sent in order at the next visit, and to nobody else", async () => {
  const first = await open("ann", () => new Promise(() => {}));
  for (const note of "abcdef") first.commit(note, noted(note));
  const sent: string[] = [];
  const second = await open("ann", async ({ label }) => {
    sent.push(label);
    return null;
  });
  expect(noteIn(second)).toBe("f");
  expect(noteIn(await open("tom", async () => null))).toBe("");
  await second.outbox.flush();
  expect(sent.join("")).toBe("abcdef");
});
