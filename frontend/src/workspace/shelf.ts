/** Where edits wait in the browser until the server has them. They outlast a reload and a crash. */
import { openDB } from "idb";
import type { Edit } from "./edit";

export interface Shelf {
  /** What earlier visits and other tabs have left, the oldest first. */
  waiting: Edit[];
  put(edit: Edit): Promise<void>;
  remove(edit: Edit): Promise<void>;
}

interface Shelved {
  queue: string;
  order: number;
  edit: Edit;
}

export async function openShelf(queue: string): Promise<Shelf> {
  const opening = openDB("quoth", 1, {
    upgrade: (database) =>
      database.createObjectStore("edits", { keyPath: "edit.id" }).createIndex("queue", "queue"),
  });
  // A browser that forbids storage still saves to the server, and the indicator says that nothing is kept.
  const shelved: Shelved[] = await opening
    .then((db) => db.getAllFromIndex("edits", "queue", queue))
    .catch(() => []);
  const orders = new Map(shelved.map(({ edit, order }) => [edit.id, order]));
  let latest = Math.max(0, ...orders.values());
  return {
    waiting: shelved.sort((a, b) => a.order - b.order).map(({ edit }) => edit),
    async put(edit) {
      latest = Math.max(latest + 1, Date.now());
      const order = orders.get(edit.id) ?? latest;
      orders.set(edit.id, order);
      const transaction = (await opening).transaction("edits", "readwrite");
      const put = transaction.store.put({ queue, order, edit });
      transaction.commit();
      await Promise.all([put, transaction.done]);
    },
    async remove(edit) {
      orders.delete(edit.id);
      await (await opening).delete("edits", edit.id);
    },
  };
}
