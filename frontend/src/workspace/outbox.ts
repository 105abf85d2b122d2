/** Sends edits one at a time, in order, and goes on trying until the server has each. */
import { batch, computed, signal } from "@preact/signals";
import { api, detailOf } from "../api/client";
import type { Schemas } from "../api/types";
import { asRequest, type Edit } from "./edit";
import type { Shelf } from "./shelf";

export type Trouble =
  | { kind: "offline" | "signed-out" }
  | { kind: "refused"; reason: string }
  | { kind: "conflict"; conflict: Schemas["EditConflict"] };

export type Send = (edit: Edit) => Promise<Trouble | null>;

const PATIENCE = 20_000;
const LONGEST_PAUSE = 3000;

export function sendingTo(layer: number): Send {
  return async (edit) => {
    const reply = await api
      .POST("/api/layers/{id}/edits/", {
        params: { path: { id: layer } },
        body: asRequest(edit),
        signal: AbortSignal.timeout(PATIENCE + 20 * edit.changes.length),
      })
      .catch(() => null);
    const status = reply?.response.status ?? 0;
    const reason = detailOf(reply?.error);
    // Only Quoth's own answer counts: a captive portal says 200 to everything.
    if (status === 204) return null;
    if (status === 409 && reply?.error)
      return { kind: "conflict", conflict: reply.error as Schemas["EditConflict"] };
    if (status === 401 || reason?.startsWith("CSRF")) return { kind: "signed-out" };
    if (status === 404 && reason)
      return { kind: "refused", reason: "You no longer have access to this work." };
    return [400, 403].includes(status) && reason ? { kind: "refused", reason } : { kind: "offline" };
  };
}

export class Outbox {
  readonly waiting = signal<readonly Edit[]>([]);
  readonly trouble = signal<Trouble | null>(null);
  private readonly unshelved = signal<readonly Edit[]>([]);
  /** Whether closing the page now would lose something. */
  readonly fragile = computed(() => this.unshelved.value.some((edit) => this.waiting.value.includes(edit)));
  private readonly shelf: Shelf;
  private readonly send: Send;
  private sending = false;
  private pause = 0;
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(shelf: Shelf, send: Send) {
    this.shelf = shelf;
    this.send = send;
    this.waiting.value = shelf.waiting;
  }

  add(edit: Edit): void {
    this.waiting.value = [...this.waiting.value, edit];
    this.shelve(edit);
    if (!this.trouble.value) void this.flush();
  }

  /** Send this in place of the edit that is stuck. */
  replaceFirst(edit: Edit): void {
    this.waiting.value = [edit, ...this.waiting.value.slice(1)];
    this.shelve(edit);
    this.trouble.value = null;
    void this.flush();
  }

  drop(edits: readonly Edit[]): void {
    this.forget(edits);
    void this.flush();
  }

  async flush(): Promise<void> {
    if (this.sending) return;
    this.sending = true;
    clearTimeout(this.timer);
    for (let edit = this.waiting.value[0]; edit; edit = this.waiting.value[0]) {
      const trouble = await this.send(edit);
      if (trouble) {
        this.trouble.value = trouble;
        this.pause = Math.min(2 * this.pause + 200, LONGEST_PAUSE);
        // A conflict or a refusal waits for the annotator.
        if (trouble.kind === "offline" || trouble.kind === "signed-out") {
          this.timer = setTimeout(() => this.flush(), this.pause);
        }
        break;
      }
      this.pause = 0;
      this.forget([edit]);
    }
    this.sending = false;
  }

  /** Waits until the server has everything. Throws if it cannot have it now. */
  async saved(): Promise<void> {
    while (this.waiting.peek().length > 0) {
      if (this.trouble.peek()) throw new Error("This has to wait until your changes are saved.");
      await new Promise((resume) => setTimeout(resume, 15));
    }
  }

  private shelve(edit: Edit): void {
    this.unshelved.value = [...this.unshelved.value, edit];
    this.shelf.put(edit).then(
      () => {
        this.unshelved.value = this.unshelved.value.filter((other) => other !== edit);
      },
      () => {},
    );
  }

  private forget(edits: readonly Edit[]): void {
    // One that stays on the shelf is sent again at the next visit, which does no harm.
    for (const edit of edits) this.shelf.remove(edit).catch(() => {});
    batch(() => {
      this.waiting.value = this.waiting.value.filter((edit) => !edits.includes(edit));
      this.unshelved.value = this.unshelved.value.filter((edit) => !edits.includes(edit));
      this.trouble.value = null;
    });
  }
}
