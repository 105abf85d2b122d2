import { useEffect, useRef, useState } from "preact/hooks";
import { api, dataOf } from "../api/client";
import type { Schemas } from "../api/types";
import { useFetched } from "../frame/useFetched";
import { counted } from "../frame/words";
import { linkTo, type Search, type Subject, searchInLink, tableUrl } from "./search";

const PAGE = 100;
const FIELDS = { speaker: "Speaker", addressee: "Addressee", mention: "Mentions", words: "Words" };

export function Concordance({ subject, speech }: { subject: Subject; speech: Schemas["Speech"] | null }) {
  const [search, setSearch] = useState(searchInLink);
  const section = useRef<HTMLElement>(null);
  useEffect(() => {
    const follow = () => setSearch(searchInLink());
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);
  const asked = location.hash.length > 1;
  const params = { path: { id: subject.id }, query: { ...search, layer: subject.layer } };
  const { data, error } = useFetched(
    async () =>
      asked ? dataOf(api.GET(`/api/${subject.kind}/{id}/concordance/` as const, { params })) : undefined,
    [search, subject.layer],
  );
  useEffect(() => {
    if (data) section.current?.scrollIntoView();
  }, [data]);
  const skip = Number(search.skip ?? 0);
  const only = [search.type, speech?.chapters[Number(search.chapter)]].filter(Boolean).join(", ");
  return (
    <section ref={section} aria-label="Concordance">
      <div class="heading">
        <h2>Concordance</h2>
        <a class="button quiet" href={tableUrl(subject, "concordance.csv", search)}>
          CSV
        </a>
      </div>
      <form
        key={JSON.stringify(search)}
        class="actions"
        onSubmit={(event) => {
          event.preventDefault();
          const given = [...new FormData(event.currentTarget)].filter(
            ([name, value]) => value || name === "words",
          );
          location.hash = linkTo(Object.fromEntries(given) as Search);
        }}
      >
        {Object.entries(FIELDS).map(([name, label]) => (
          <input
            key={name}
            name={name}
            aria-label={label}
            placeholder={label}
            defaultValue={search[name] ?? ""}
            list={name === "words" ? undefined : "names"}
          />
        ))}
        <datalist id="names">
          {speech?.characters.map(({ id, name }) => (
            <option key={id} value={name} />
          ))}
        </datalist>
        <button type="submit" class="primary">
          Search
        </button>
      </form>
      <p class="muted">
        {error ??
          (data
            ? `${counted(data.total, "quotation")}${only && ` (${only})`}`
            : "Search, or click a mark in any chart.")}
      </p>
      {data && data.total > 0 && (
        <div class="card flush">
          <table>
            <tbody>
              {data.hits.map(({ title, url, line }) => (
                <tr key={url}>
                  <td class="concordance-place">
                    <a href={url}>
                      {subject.kind === "projects" ? `${title}, ${line.chapter}` : line.chapter}
                    </a>
                  </td>
                  <td class="concordance-place">
                    <b>{line.speaker}</b> → {line.addressees.join(", ") || "nobody"}
                  </td>
                  <td class="concordance-words">{line.words}</td>
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      )}
      <div class="actions">
        {skip > 0 && <a href={linkTo({ ...search, skip: `${Math.max(0, skip - PAGE)}` })}>Earlier</a>}
        {data && skip + PAGE < data.total && (
          <a href={linkTo({ ...search, skip: `${skip + PAGE}` })}>Later</a>
        )}
      </div>
    </section>
  );
}
