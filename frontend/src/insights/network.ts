/** Who speaks to whom, laid out by forces. Each name has room of its own, so that a large cast stays legible. */
import * as Plot from "@observablehq/plot";
import { forceCollide, forceLink, forceManyBody, forceSimulation, forceX, forceY } from "d3-force";
import type { Schemas } from "../api/types";
import { CATEGORIES, colours, short } from "./charts";
import { linkTo } from "./search";

export function network(speech: Schemas["Speech"], most: number): Plot.PlotOptions {
  const ties = speech.ties.filter(({ speaker, addressee }) => speaker !== addressee);
  const tied = new Set(ties.flatMap(({ speaker, addressee }) => [speaker, addressee]));
  const nodes = speech.characters
    .filter(({ id }) => tied.has(id))
    .slice(0, most)
    .map((character) => ({ ...character, x: Number.NaN, y: Number.NaN }));
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const links = ties.flatMap(({ speaker, addressee, quotations }) => {
    const [source, target] = [byId.get(speaker), byId.get(addressee)];
    return source && target ? [{ source, target, quotations }] : [];
  });
  const heaviest = Math.max(1, ...links.map(({ quotations }) => quotations));
  forceSimulation(nodes)
    .force(
      "link",
      forceLink(links)
        .distance(60)
        .strength(({ quotations }) => 0.02 + 0.3 * Math.sqrt(quotations / heaviest)),
    )
    .force("charge", forceManyBody().strength(-120))
    .force("collide", forceCollide(36).iterations(3))
    .force("x", forceX().strength(0.08))
    .force("y", forceY().strength(0.08))
    .stop()
    .tick(300);
  const spoken = (d: { name: string }) => linkTo({ speaker: d.name });
  return {
    height: Math.round(200 + 75 * Math.sqrt(nodes.length)),
    axis: null,
    margin: 45,
    marginLeft: 90,
    marginRight: 90,
    opacity: { type: "identity" },
    r: { range: [3, 20] },
    color: colours(CATEGORIES),
    marks: [
      Plot.arrow(links, {
        x1: (d) => d.source.x,
        y1: (d) => d.source.y,
        x2: (d) => d.target.x,
        y2: (d) => d.target.y,
        bend: 10,
        inset: 12,
        headLength: 5,
        stroke: CATEGORIES.minor,
        strokeOpacity: (d) => 0.15 + 0.6 * Math.sqrt(d.quotations / heaviest),
        strokeWidth: (d) => 0.4 + 7 * Math.sqrt(d.quotations / heaviest),
        title: (d) => `${d.source.name} → ${d.target.name}: ${d.quotations}`,
        href: (d) => linkTo({ speaker: d.source.name, addressee: d.target.name }),
      }),
      Plot.dot(nodes, { x: "x", y: "y", r: "words", fill: "category", title: "name", href: spoken }),
      Plot.text(nodes, {
        x: "x",
        y: "y",
        text: (d) => short(d.name),
        lineWidth: 8,
        lineAnchor: "top",
        dy: 9,
        stroke: "var(--surface, white)",
        strokeWidth: 3,
        fill: "currentColor",
        href: spoken,
      }),
    ],
  };
}
