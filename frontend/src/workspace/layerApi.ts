/** The requests that the workspace makes about its layer. */
import { api, dataOf } from "../api/client";
import type { paths } from "../api/schema";

export type ExcerptQuery = NonNullable<paths["/api/layers/{id}/excerpts/"]["get"]["parameters"]["query"]>;

export function layerApi(id: number) {
  const path = { id };
  const params = { path };
  const asking = <Query>(query: Query) => ({ params: { path, query } });
  return {
    chapter: (index: number) =>
      dataOf(api.GET("/api/layers/{id}/chapters/{index}/", { params: { path: { id, index } } })),
    characters: () => dataOf(api.GET("/api/layers/{id}/characters/", { params })),
    overview: () => dataOf(api.GET("/api/layers/{id}/overview/", { params })),
    undoStacks: () => dataOf(api.GET("/api/layers/{id}/undo-stacks/", { params })),
    guidelines: () => dataOf(api.GET("/api/layers/{id}/guidelines/", { params })),
    history: (key: string) => dataOf(api.GET("/api/layers/{id}/history/", asking({ key }))),
    suggestions: (at: number) => dataOf(api.GET("/api/layers/{id}/suggestions/", asking({ at }))),
    search: (query: string, skip: number) =>
      dataOf(api.GET("/api/layers/{id}/search/", asking({ query, skip }))),
    excerpts: (query: ExcerptQuery) => dataOf(api.GET("/api/layers/{id}/excerpts/", asking(query))),
    uses: (key: string) => dataOf(api.GET("/api/layers/{id}/uses/", asking({ key }))),
    occurrences: (name: string) => dataOf(api.GET("/api/layers/{id}/occurrences/", asking({ name }))),
    rememberPosition: (at: number) =>
      dataOf(api.PUT("/api/layers/{id}/position/", { params, body: { at }, keepalive: true })),
    submit: () => dataOf(api.POST("/api/layers/{id}/submission/", { params })),
  };
}

export type LayerApi = ReturnType<typeof layerApi>;
