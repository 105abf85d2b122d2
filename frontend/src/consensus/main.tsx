import { render } from "preact";
import { App } from "./App";
import { Bench, type Listing } from "./bench";

const root = document.getElementById("consensus") as HTMLElement;
const bench = new Bench(JSON.parse(document.getElementById("opening")?.textContent ?? ""));
const asked = new URLSearchParams(location.search);
const listing = ["audit", "unfinished", "all"].find((name) => name === asked.get("listing")) ?? "disputes";
const lists = bench.docket.value.people.some(({ outcome }) => outcome === "open");
// Character lists come first, since a wrong match makes false disputes.
if (bench.leads && lists && asked.size === 0) bench.tab.value = "characters";
void bench.list(listing as Listing, asked.has("at") ? Number(asked.get("at")) : undefined);
document.addEventListener("visibilitychange", () => document.hidden || bench.refresh());
render(<App bench={bench} novel={root.dataset.title ?? ""} />, root);
