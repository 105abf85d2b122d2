import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Schemas } from "../api/types";
import { byLabel, Menu } from "../frame/Menu";
import { useFetched } from "../frame/useFetched";
import { counted } from "../frame/words";
import { peopleLine } from "../text/MarginLabel";
import type { Props } from "./App";
import type { ExcerptQuery } from "./layerApi";

type Excerpt = Schemas["Excerpt"];

const PAGE = 100;
const SHOWS = { all: "All quotations", unfinished: "Unfinished", flagged: "Flagged", noted: "With a note" };
const ROLES = { any: "in any role", speaker: "speaks", addressee: "is addressed", mentioned: "is mentioned" };

export const ExcerptText = ({ excerpt: { before, words, after } }: { excerpt: Excerpt }) => (
  <span class="words">
    {before}
    {before || after ? <b>{words}</b> : words}
    {after}
  </span>
);

export function Excerpts({ workspace, excerpts, onGo }: Props & { excerpts: Excerpt[]; onGo?: () => void }) {
  const { chapters, cast } = workspace;
  return (
    <ul class="rows" aria-label="Results">
      {excerpts.map((excerpt) => (
        <li key={excerpt.span[0]}>
          <button
            type="button"
            class="row"
            onClick={() => {
              workspace.goTo(excerpt.span[0], excerpt.quotation ? null : excerpt.span);
              onGo?.();
            }}
          >
            <ExcerptText excerpt={excerpt} />
            <small>
              {chapters.all[chapters.indexAt(excerpt.span[0])]?.title}
              {excerpt.quotation && ` · ${peopleLine(excerpt.quotation, cast.value)}`}
              {excerpt.quotation?.note && ` · ✎ ${excerpt.quotation.note}`}
            </small>
          </button>
        </li>
      ))}
    </ul>
  );
}

/** Searches the text or, with no words typed, lists quotations by status and character. */
export function Find({ workspace }: Props) {
  const { api, search, store } = workspace;
  const [cast, wish] = [workspace.cast.value, search.value];
  const [filter, setFilter] = useState<ExcerptQuery>({ show: "all", role: "any" });
  const [query, setQuery] = useState(wish.query);
  const [page, setPage] = useState({ of: "", skip: 0 });
  const question = JSON.stringify([query, wish.who, filter]);
  const skip = page.of === question ? page.skip : 0;
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    if (wish.who) setQuery("");
    else input.current?.select();
  }, [wish]);
  const { data, error } = useFetched(
    () =>
      query.trim()
        ? api.search(query, skip)
        : store.outbox.saved().then(() => api.excerpts({ ...filter, who: wish.who || undefined, skip })),
    [question, skip, query.trim() || workspace.chapters.overview.value],
  );
  const people = cast.living.map(({ id }): [string, string] => [id, cast.name(id)]).sort(byLabel);
  const turn = (label: string, to: number) => (
    <button
      type="button"
      class="command"
      disabled={to < 0 || to >= (data?.total ?? 0)}
      onClick={() => setPage({ of: question, skip: to })}
    >
      {label}
    </button>
  );
  return (
    <>
      <input
        ref={input}
        type="search"
        aria-label="Search the book"
        placeholder="Search the book"
        maxLength={200}
        value={query}
        onInput={(event) => setQuery(event.currentTarget.value)}
        onKeyDown={(event) => {
          const first = data?.excerpts[0]?.span;
          if (event.key !== "Enter" && event.key !== "Escape") return;
          event.preventDefault();
          event.currentTarget.blur();
          if (event.key === "Enter" && first) workspace.goTo(first[0], query.trim() ? first : null);
        }}
      />
      {!query.trim() && (
        <>
          <Menu
            label="Show"
            value={filter.show ?? ""}
            options={Object.entries(SHOWS)}
            onChoose={(show) => setFilter({ ...filter, show } as ExcerptQuery)}
          />
          <Menu
            label="Character"
            value={wish.who}
            options={[["", "Anyone"], ...people]}
            onChoose={(who) => {
              search.value = { query: "", who };
            }}
          />
          {wish.who && (
            <Menu
              label="Role"
              value={filter.role ?? ""}
              options={Object.entries(ROLES)}
              onChoose={(role) => setFilter({ ...filter, role } as ExcerptQuery)}
            />
          )}
        </>
      )}
      <p class="hint">{error ?? (data && counted(data.total, query.trim() ? "result" : "quotation"))}</p>
      <Excerpts key={question + skip} workspace={workspace} excerpts={data?.excerpts ?? []} />
      {data && data.total > PAGE && (
        <div class="command-row">
          {turn("Earlier", skip - PAGE)}
          {turn("Later", skip + PAGE)}
        </div>
      )}
    </>
  );
}
