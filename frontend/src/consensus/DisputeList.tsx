import { useLayoutEffect, useRef } from "preact/hooks";
import { distinct } from "../answer/cast";
import { byLabel, Menu } from "../frame/Menu";
import type { Bench, Entry, Listing } from "./bench";

const LISTINGS = {
  disputes: "Disputes",
  audit: "Audit: agreed, but least sure",
  unfinished: "Unfinished",
  all: "Every quotation",
};
const NEARBY = 150; // Rows on each side of the current one. Filters reach the rest.

export const inWords = (name: string): string => name.replace("_", " ");

export function OutcomeBadge({ entry }: { entry: Pick<Entry, "outcome"> & { reopened?: boolean } }) {
  const tone = { open: "warn", unfinished: "" }[entry.outcome as string] ?? "good";
  return (
    <span class={`badge ${tone}`}>
      {entry.reopened && entry.outcome === "open" ? "reopened" : entry.outcome}
    </span>
  );
}

export function DisputeList({ bench }: { bench: Bench }) {
  const [docket, entries, current, filter] = [
    bench.docket.value,
    bench.entries.value,
    bench.entry.value,
    bench.filter.value,
  ];
  const list = useRef<HTMLUListElement>(null);
  useLayoutEffect(() => {
    list.current?.querySelector("[aria-current=true]")?.scrollIntoView({ block: "nearest" });
  }, [current?.span[0]]);
  const menu = (name: keyof typeof filter, anything: string, options: [string, string][]) => (
    <Menu
      label={`Filter by ${name}`}
      value={filter[name]}
      options={[["", anything], ...options]}
      onChoose={(value) => {
        bench.filter.value = { ...filter, [name]: value };
        void bench.list(bench.listing.value);
      }}
    />
  );
  const all = docket.entries;
  const at = Math.max(0, entries.indexOf(current as Entry));
  const people = distinct(all.flatMap((entry) => entry.people)).map((id): [string, string] => [
    id,
    bench.cast.value.name(id),
  ]);
  return (
    <nav class="pane" aria-label="Disputes">
      {bench.leads && (
        <Menu
          label="List"
          value={bench.listing.value}
          options={Object.entries(LISTINGS)}
          onChoose={(name) => bench.list(name as Listing)}
        />
      )}
      <div class="filters">
        {menu(
          "attribute",
          "Attribute",
          distinct(all.flatMap((e) => e.differences)).map((name) => [name, inWords(name)]),
        )}
        {menu(
          "chapter",
          "Chapter",
          distinct(all.map((e) => e.chapter)).map((n) => [`${n}`, docket.chapters[n] ?? ""]),
        )}
        {menu("character", "Character", people.sort(byLabel))}
        {menu("outcome", "State", [
          ["open", "Open"],
          ["settled", "Settled"],
        ])}
      </div>
      <ul class="rows" ref={list}>
        {entries.slice(Math.max(0, at - NEARBY), at + NEARBY).map((entry) => (
          <li key={entry.span.join()}>
            <button
              type="button"
              class="row"
              aria-current={entry === current}
              onClick={() => bench.open(entry.span)}
            >
              <span class="words">{entry.words}</span>
              <small>
                {bench.opening.mode !== "gold" && <OutcomeBadge entry={entry} />}{" "}
                {entry.differences.map(inWords).join(", ")}
                {entry.comments > 0 && ` · ✎ ${entry.comments}`}
              </small>
            </button>
          </li>
        ))}
      </ul>
    </nav>
  );
}
