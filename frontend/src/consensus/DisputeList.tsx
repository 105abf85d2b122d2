import { useLayoutEffect, useRef } from "preact/hooks";
import { distinct } from "../answer/cast";
import { byLabel, Menu } from "../frame/Menu";
import { type Disputes, type Entry, type Filter, type Listing, NO_FILTER } from "./disputes";

const LISTINGS = {
  disputes: "Disputes",
  audit: "Audit: agreed, but least sure",
  unfinished: "Unfinished",
  all: "Every quotation",
};
const STATES = {
  lead: { open: "Open", reopened: "Look again", settled: "Settled", unfinished: "Unfinished" },
  round: { unchanged: "As I answered", reopened: "Changed by me" },
  gold: {},
};
const NEARBY = 150; // Rows on each side of the current one. Filters reach the rest.

export function OutcomeBadge({
  disputes,
  entry,
}: {
  disputes: Disputes;
  entry: Pick<Entry, "outcome" | "reopened">;
}) {
  if (!disputes.leads) return entry.reopened ? <span class="badge accent">you changed this</span> : null;
  const tone = { open: "warn", unfinished: "" }[entry.outcome as string] ?? "good";
  return (
    <span class="nowrap">
      <span class={`badge ${tone}`}>{entry.outcome}</span>{" "}
      {entry.reopened && <span class="badge warn">look again</span>}
    </span>
  );
}

export function DisputeList({ disputes }: { disputes: Disputes }) {
  const { entries: all, attributes, chapters } = disputes.list.value;
  const [entries, current, filter] = [disputes.entries.value, disputes.entry.value, disputes.filter.value];
  const list = useRef<HTMLUListElement>(null);
  useLayoutEffect(() => {
    list.current?.querySelector("[aria-current=true]")?.scrollIntoView({ block: "nearest" });
  }, [current?.span[0]]);
  const menu = (name: keyof Filter, anything: string, options: [string, string][]) =>
    options.length > 0 && (
      <Menu
        label={`Filter by ${name}`}
        value={filter[name]}
        options={[["", anything], ...options]}
        onChoose={(value) => disputes.showListing(disputes.listing.value, { ...filter, [name]: value })}
      />
    );
  const labelOf = (name: string) => attributes.find((attribute) => attribute.name === name)?.label ?? name;
  const at = Math.max(0, entries.indexOf(current as Entry));
  const people = distinct(all.flatMap((entry) => entry.people)).map((id): [string, string] => [
    id,
    disputes.cast.value.name(id),
  ]);
  return (
    <nav class="pane" aria-label="Disputes">
      {disputes.leads && (
        <Menu
          label="List"
          value={disputes.listing.value}
          options={Object.entries(LISTINGS)}
          onChoose={(name) => disputes.showListing(name as Listing, NO_FILTER)}
        />
      )}
      <div class="filters">
        {menu(
          "attribute",
          "Attribute",
          distinct(all.flatMap((e) => e.differences)).map((name) => [name, labelOf(name)]),
        )}
        {menu(
          "chapter",
          "Chapter",
          distinct(all.map((e) => e.chapter)).map((n) => [`${n}`, chapters[n] ?? ""]),
        )}
        {menu("character", "Character", people.sort(byLabel))}
        {menu("state", "State", Object.entries(STATES[disputes.opening.mode]))}
      </div>
      <ul class="rows" ref={list}>
        {entries.slice(Math.max(0, at - NEARBY), at + NEARBY).map((entry) => (
          <li key={entry.span.join()}>
            <button
              type="button"
              class="row"
              aria-current={entry === current}
              onClick={() => disputes.open(entry.span)}
            >
              <span class="words">{entry.words}</span>
              <small>
                <OutcomeBadge disputes={disputes} entry={entry} />{" "}
                {entry.differences.map(labelOf).join(", ").toLowerCase()}
                {entry.comments > 0 && ` · ✎ ${entry.comments}`}
              </small>
            </button>
          </li>
        ))}
      </ul>
    </nav>
  );
}
