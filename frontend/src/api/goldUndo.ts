/** Undo and redo in gold, which the workspace and the page of disputes share. */
import { api, dataOf } from "./client";

export class GoldUndo {
  private readonly novel: number;
  /** The direction in which the lead has been told of a step that another lead's work blocks. */
  private blocked: boolean | null = null;

  constructor(novel: number) {
    this.novel = novel;
  }

  async step(redo: boolean) {
    const body = { redo, past_conflicts: this.blocked === redo };
    const reply = api.POST("/api/novels/{id}/consensus/step/", {
      params: { path: { id: this.novel } },
      body,
    });
    const status = await reply.then(
      ({ response }) => response.status,
      () => 0,
    );
    this.blocked = status === 409 ? redo : null;
    return dataOf(reply).catch((error: Error) => {
      throw status === 409 ? new Error(`${error.message} Try once more to go past it.`) : error;
    });
  }
}
