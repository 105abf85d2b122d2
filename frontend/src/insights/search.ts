/** A search of the concordance lives in the page's fragment, so that a chart's mark is a plain link to it. */
export type Search = Record<string, string>;

export interface Subject {
  kind: "novels" | "projects";
  id: number;
  layer: string;
}

export const linkTo = (search: Search): string => `#${new URLSearchParams(search)}`;

export const searchInLink = (): Search => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

export const tableUrl = ({ kind, id, layer }: Subject, name: string, search: Search = {}): string =>
  `/api/${kind}/${id}/table/?${new URLSearchParams({ ...search, layer, name })}`;
