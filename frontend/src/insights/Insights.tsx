import { useState } from "preact/hooks";
import { api, dataOf } from "../api/client";
import type { Schemas } from "../api/types";
import { Menu } from "../frame/Menu";
import { useFetched } from "../frame/useFetched";
import { counted } from "../frame/words";
import { Chart } from "./Chart";
import { Concordance } from "./Concordance";
import { dialogue, speakersByChapter, speechByCharacter, typesAcrossNovels, typesByNovel } from "./charts";
import { network } from "./network";
import { type Subject, tableUrl } from "./search";
import "./insights.css";

const COLUMNS = ["words", "parts", "quotations", "characters", "mentions"] as const;
const CASTS: [string, string][] = [
  ["25", "The 25 who say most"],
  ["50", "The 50 who say most"],
  ["1000", "Everyone"],
];

function CountsTable({ novels, layer }: { novels: Schemas["NovelCounts"][]; layer: string }) {
  const number = (value: number) => <td class="number">{value.toLocaleString("en")}</td>;
  return (
    <div class="card flush">
      <table>
        <thead>
          <tr>
            <th>Novel</th>
            {[...COLUMNS, "dialogue"].map((name) => (
              <th key={name} class="number capitalised">
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {novels.map(({ novel, counts, left_out, covered, chapters }) => (
            <tr key={novel}>
              <th scope="row">
                <a href={`/novels/${novel}/insights/?${new URLSearchParams({ layer })}`}>{counts.title}</a>
                {covered < chapters && (
                  <p class="hint">
                    {covered} of {counted(chapters, "chapter")}
                  </p>
                )}
                {left_out > 0 && (
                  <p class="hint">Without {counted(left_out, "item")} that gold has yet to settle</p>
                )}
              </th>
              {COLUMNS.map((name) => number(counts[name]))}
              <td class="number">{Math.round(100 * counts.dialogue)}%</td>
            </tr>
          ))}
          {novels.length > 1 && (
            <tr>
              <th scope="row">Total</th>
              {COLUMNS.map((name) => number(novels.reduce((sum, { counts }) => sum + counts[name], 0)))}
              <td />
            </tr>
          )}
        </tbody>
      </table>
    </div>
  );
}

export function Insights({ kind, id, layers }: Omit<Subject, "layer"> & { layers: [string, string][] }) {
  const asked = new URLSearchParams(location.search).get("layer");
  const [layer, setLayer] = useState(
    (layers.find(([key, name]) => asked === key || asked === `@${name}`) ?? layers[0])?.[0] ?? "",
  );
  const [most, setMost] = useState("25");
  const subject = { kind, id, layer };
  const params = { path: { id }, query: { layer } };
  const { data, error } = useFetched(
    () => dataOf(api.GET(`/api/${kind}/{id}/insights/` as const, { params })),
    [layer],
  );
  const file = (name: string) => (
    <a class="button quiet" href={tableUrl(subject, name)}>
      {name.endsWith("csv") ? "CSV" : "GraphML"}
    </a>
  );
  const { novels = [], speech = null } = data ?? {};
  const cast = Number(most);
  return (
    <>
      <div class="actions">
        <Menu label="Annotations" value={layer} options={layers} onChoose={setLayer} />
        {speech && <Menu label="Characters shown" value={most} options={CASTS} onChoose={setMost} />}
        {data && file("counts.csv")}
      </div>
      {error && <p class="notice error">{error}</p>}
      {!data && !error && <progress aria-label="Counting" />}
      {data && <CountsTable novels={novels} layer={layer} />}
      {data && novels.every(({ counts }) => counts.quotations === 0) && (
        <p class="empty">No quotation is confirmed here yet.</p>
      )}
      {novels.some(({ counts }) => counts.quotations > 0) && (
        <>
          <Chart title="Quotation types" options={typesByNovel(novels, layer)} />
          {novels.length > 1 && (
            <Chart title="Quotation types across novels" options={typesAcrossNovels(novels, layer)} />
          )}
          {novels.length > 1 && <Chart title="Dialogue" options={dialogue(novels, layer)} />}
          {speech && (
            <>
              <Chart title="Speech by character" options={speechByCharacter(speech, cast)}>
                {file("characters.csv")}
              </Chart>
              <Chart title="Who speaks in which chapter" options={speakersByChapter(speech, cast)}>
                {file("chapters.csv")}
              </Chart>
              <Chart title="Who speaks to whom" options={network(speech, cast)}>
                {file("network.csv")}
                {file("network.graphml")}
              </Chart>
            </>
          )}
          <Concordance subject={subject} speech={speech} />
        </>
      )}
    </>
  );
}
