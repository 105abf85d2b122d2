import { render } from "preact";
import type { Schemas } from "../api/types";
import { App } from "./App";
import { Outbox, sendingTo } from "./outbox";
import { openShelf } from "./shelf";
import { keepUp } from "./upkeep";
import { Workspace } from "./workspace";

const opening: Schemas["Opening"] = JSON.parse(document.getElementById("opening")?.textContent ?? "");
const shelf = await openShelf(`${opening.user}:${opening.layer}`);
const workspace = new Workspace(opening, new Outbox(shelf, sendingTo(opening.layer)));
render(<App workspace={workspace} />, document.getElementById("workspace") as HTMLElement);
keepUp(workspace);
