import { render } from "preact";
import { Insights } from "./Insights";

const root = document.getElementById("insights");
if (root) render(<Insights {...JSON.parse(document.getElementById("opening")?.textContent ?? "")} />, root);
