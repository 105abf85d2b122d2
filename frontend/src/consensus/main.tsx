import { render } from "preact";
import { App } from "./App";
import { Disputes, type Filter, NO_FILTER } from "./disputes";
import { keepKeysTypedAhead } from "./typeAhead";

const root = document.getElementById("consensus") as HTMLElement;
const disputes = new Disputes(JSON.parse(document.getElementById("opening")?.textContent ?? ""));
const asked = new URLSearchParams(location.search);
const filter = Object.fromEntries(
  Object.keys(NO_FILTER).map((name) => [name, asked.get(name) ?? ""]),
) as Filter;
const { people, entries } = disputes.list.value;
// Character lists come first, since a wrong match makes false disputes.
const isFirst = disputes.leads
  ? filter.state === "reopened"
    ? people.some(({ reopened }) => reopened) && !entries.some(({ reopened }) => reopened)
    : asked.size === 0 && people.some(({ outcome }) => outcome === "open")
  : entries.length === 0 && people.length > 0;
if (isFirst) disputes.tab.value = "characters";
void disputes.showListing(
  disputes.listing.value,
  filter,
  asked.has("at") ? Number(asked.get("at")) : undefined,
);
document.addEventListener("visibilitychange", () => document.hidden || disputes.refresh());
addEventListener("pageshow", ({ persisted }) => persisted && disputes.refresh());
keepKeysTypedAhead(disputes);
render(<App disputes={disputes} novel={root.dataset.title ?? ""} />, root);
