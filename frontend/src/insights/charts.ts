/** The charts, as Plot's options. Text takes the page's colour, so that they suit light and dark. */
import * as Plot from "@observablehq/plot";
import type { Schemas } from "../api/types";
import { linkTo } from "./search";

type Novel = Schemas["NovelCounts"];
type Speech = Schemas["Speech"];

export const WIDTH = 1000;
export const TYPES = { Explicit: "#4a7db3", Anaphoric: "#8e6cc4", Implicit: "#3f9563" };
export const CATEGORIES = { major: "#c2622d", intermediate: "#4a7db3", minor: "#8d8a82" };
const NAMES = 190; // The margin for them.

export const colours = (palette: Record<string, string>) => ({
  domain: Object.keys(palette),
  range: Object.values(palette),
});
export const short = (name: string): string => (name.length > 28 ? `${name.slice(0, 27)}…` : name);

function typeShares(novels: Novel[]) {
  return novels.flatMap(({ novel, counts }) => {
    const total = Object.values(counts.types).reduce((sum, count) => sum + count, 0);
    return Object.entries(total ? counts.types : {}).map(([type, count]) => ({
      novel,
      title: counts.title,
      type,
      count,
      share: count / total,
    }));
  });
}

const byNovel = (novels: Novel[]) => ({
  label: null,
  domain: novels.map(({ novel }) => novel),
  tickFormat: (id: number) => short(novels.find(({ novel }) => novel === id)?.counts.title ?? ""),
});

const inNovel = (novels: Novel[], novel: number, layer: string): string =>
  novels.length > 1 ? `/novels/${novel}/insights/?${new URLSearchParams({ layer })}` : "";

export function typesByNovel(novels: Novel[], layer: string): Plot.PlotOptions {
  const shares = typeShares(novels);
  const bar = { y: "novel", x: "share", order: Object.keys(TYPES), z: "type" };
  return {
    marginLeft: NAMES,
    marginBottom: 42,
    height: 62 + 26 * novels.length,
    x: { label: `Share of quotations: ${Object.keys(TYPES).join(", then ")}`, tickFormat: "%" },
    y: byNovel(novels),
    color: colours(TYPES),
    marks: [
      Plot.barX(shares, {
        ...bar,
        fill: "type",
        title: (d) => `${d.type}: ${d.count}`,
        href: (d) => inNovel(novels, d.novel, layer) + linkTo({ type: d.type }),
      }),
      Plot.textX(
        shares,
        Plot.stackX({
          ...bar,
          text: (d) => (d.share > 0.12 ? `${d.type} ${Math.round(100 * d.share)}%` : ""),
          fill: "white",
          pointerEvents: "none",
        }),
      ),
    ],
  };
}

export function typesAcrossNovels(novels: Novel[], layer: string): Plot.PlotOptions {
  const shares = typeShares(novels);
  const place = { x: "share", y: "type" };
  return {
    marginLeft: NAMES,
    marginBottom: 42,
    height: 230,
    x: { label: "Share of a novel’s quotations", tickFormat: "%", domain: [0, 1], grid: true },
    y: { label: null, domain: Object.keys(TYPES), padding: 0.4 },
    color: colours(TYPES),
    marks: [
      Plot.boxX(shares, { ...place, fill: "type", fillOpacity: 0.3 }),
      Plot.dot(shares, {
        ...place,
        fill: "type",
        r: 4,
        title: "title",
        href: (d) => inNovel(novels, d.novel, layer) + linkTo({ type: d.type }),
      }),
    ],
  };
}

export function dialogue(novels: Novel[], layer: string): Plot.PlotOptions {
  const sorted = novels.toSorted((a, b) => b.counts.dialogue - a.counts.dialogue);
  return {
    marginLeft: NAMES,
    marginBottom: 42,
    height: 62 + 22 * novels.length,
    x: { label: "Share of the words that are spoken", tickFormat: "%", grid: true },
    y: byNovel(sorted),
    marks: [
      Plot.barX(sorted, {
        y: "novel",
        x: (d) => d.counts.dialogue,
        fill: TYPES.Explicit,
        href: (d) => `${inNovel(novels, d.novel, layer)}#words=`,
      }),
    ],
  };
}

const speakersOf = (speech: Speech, most: number) =>
  speech.characters.filter(({ quotations }) => quotations > 0).slice(0, most);

const bySpeaker = (speakers: Speech["characters"]) => ({
  label: null,
  domain: speakers.map(({ id }) => id),
  tickFormat: (id: string) => short(speakers.find((speaker) => speaker.id === id)?.name ?? ""),
});

export function speechByCharacter(speech: Speech, most: number): Plot.PlotOptions {
  const speakers = speakersOf(speech, most);
  const place = { y: "id", x: "words" };
  return {
    marginLeft: NAMES,
    marginRight: 190,
    marginTop: 42,
    height: 62 + 19 * speakers.length,
    x: { label: "Words spoken, with the number of quotations beside each bar", axis: "top", grid: true },
    y: bySpeaker(speakers),
    color: colours(CATEGORIES),
    marks: [
      Plot.barX(speakers, { ...place, fill: "category", href: (d) => linkTo({ speaker: d.name }) }),
      Plot.text(speakers, {
        ...place,
        text: (d) => `${d.quotations} · ${d.category}`,
        textAnchor: "start",
        dx: 5,
        href: (d) => linkTo({ speaker: d.name }),
      }),
    ],
  };
}

export function speakersByChapter(speech: Speech, most: number): Plot.PlotOptions {
  const speakers = speakersOf(speech, most);
  const names = new Map(speakers.map(({ id, name }) => [id, name]));
  const step = Math.ceil(speech.chapters.length / 35);
  const chapters = speech.chapters.map((_, index) => index);
  return {
    marginLeft: NAMES,
    marginTop: 40,
    height: 60 + 19 * speakers.length,
    x: {
      type: "band",
      label: "Chapter or section",
      axis: "top",
      domain: chapters,
      ticks: chapters.filter((n) => n % step === 0),
      tickFormat: (n: number) => `${n + 1}`,
    },
    y: { ...bySpeaker(speakers), grid: true },
    opacity: { type: "sqrt", range: [0.15, 1] },
    marks: [
      Plot.cell(
        speech.presences.filter(({ speaker }) => names.has(speaker)),
        {
          x: "chapter",
          y: "speaker",
          fill: TYPES.Explicit,
          fillOpacity: "quotations",
          title: (d) => `${names.get(d.speaker)}, ${speech.chapters[d.chapter]}: ${d.quotations}`,
          href: (d) => linkTo({ speaker: names.get(d.speaker) ?? "", chapter: `${d.chapter}` }),
        },
      ),
    ],
  };
}
