import { useLayoutEffect, useRef } from "preact/hooks";
import { useFetched } from "../frame/useFetched";
import type { Props } from "./App";
import { CharacterList } from "./CharacterList";
import { Find } from "./Find";
import type { Panel } from "./workspace";

function ChapterList({ workspace }: Props) {
  const { all, progress, open } = workspace.chapters;
  const list = useRef<HTMLOListElement>(null);
  useLayoutEffect(() => {
    list.current?.querySelector("[aria-current=true]")?.scrollIntoView({ block: "center" });
  }, []);
  return (
    <ol class="rows" aria-label="Chapters" ref={list}>
      {all.map(({ title, span }, index) => {
        const { quotations = 0, finished = 0, flagged = 0, gaps = 0 } = progress.value[index] ?? {};
        return (
          <li key={span[0]}>
            <button
              type="button"
              class="row"
              aria-current={index === open.value.index}
              onClick={() => workspace.openChapter(index)}
            >
              {title}
              {quotations + gaps > 0 && (
                <small>
                  <progress max={quotations + gaps} value={finished} aria-hidden="true" /> {finished} of{" "}
                  {quotations + gaps}
                  {flagged > 0 && ` · ⚑ ${flagged}`}
                </small>
              )}
            </button>
          </li>
        );
      })}
    </ol>
  );
}

function Guidelines({ workspace }: Props) {
  const { data, error } = useFetched(workspace.api.guidelines, []);
  if (!data) return <p class="muted">{error}</p>;
  // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls.
  return <article class="prose guidelines" tabIndex={0} dangerouslySetInnerHTML={{ __html: data.html }} />;
}

const PANELS = { characters: CharacterList, chapters: ChapterList, find: Find, guidelines: Guidelines };

export function SidePane({ workspace }: Props) {
  const panel = workspace.panel.value;
  const Shown = PANELS[panel];
  return (
    <aside class={`pane side ${panel}`} aria-label="Book">
      <div class="tabs">
        {(Object.keys(PANELS) as Panel[]).map((name) => (
          <button
            key={name}
            type="button"
            aria-pressed={name === panel}
            onClick={() => {
              workspace.panel.value = name;
            }}
          >
            {name.replace(/^./, (letter) => letter.toUpperCase())}
          </button>
        ))}
      </div>
      <Shown workspace={workspace} />
    </aside>
  );
}
