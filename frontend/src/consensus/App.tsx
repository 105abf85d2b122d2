import { given } from "../answer/answerCommands";
import { CommandButton, keysOf } from "../answer/commands";
import { keepFocusOffButtons, useKeys } from "../answer/keys";
import { counted } from "../frame/words";
import type { Bench } from "./bench";
import { CharacterDisputes } from "./CharacterDisputes";
import { DisputeList } from "./DisputeList";
import { HearingView } from "./HearingView";
import "../frame/frame.css";
import "./consensus.css";

export function App({ bench, novel }: { bench: Bench; novel: string }) {
  const { opening, leads } = bench;
  const [docket, hearing, tab] = [bench.docket.value, bench.hearing.value, bench.tab.value];
  const open = (cases: { outcome: string }[]) => cases.filter(({ outcome }) => outcome === "open").length;
  const commands = leads
    ? [
        {
          key: "u",
          label: "Undo",
          title: docket.undo ?? undefined,
          run: given(docket.undo, () => bench.revert(false)),
        },
        {
          key: "y",
          label: "Redo",
          title: docket.redo ?? undefined,
          run: given(docket.redo, () => bench.revert(true)),
        },
        {
          key: "h",
          label: "Hide names",
          pressed: bench.anonymous.value,
          run: () => {
            bench.anonymous.value = !bench.anonymous.value;
          },
        },
      ]
    : [];
  useKeys({ ...keysOf(commands), "Ctrl+z": commands[0]?.run, "Ctrl+Shift+z": commands[1]?.run });
  const tabs = { characters: open(docket.people), quotations: open(docket.entries) };
  const left = tabs.characters + tabs.quotations;
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it only steers the focus.
    <div class="frame consensus" aria-busy={bench.busy.value} onMouseDown={keepFocusOffButtons}>
      {bench.busy.value && <progress class="waiting" aria-label="Loading" />}
      <header class="toolbar">
        <a class="wordmark" href="/">
          Quoth
        </a>
        <h1 class="clipped">
          <a href={opening.back}>{novel}</a>: {opening.title}
        </h1>
        {opening.mode !== "gold" && (
          <div class="tabs">
            {(["characters", "quotations"] as const).map((name) => (
              <button
                key={name}
                type="button"
                aria-pressed={tab === name}
                onClick={() => {
                  bench.tab.value = name;
                }}
              >
                {name === "characters" ? "Characters" : "Quotations"}{" "}
                <span class="badge">{tabs[name]} open</span>
              </button>
            ))}
          </div>
        )}
        {opening.mode === "gold" && <span class="muted">{counted(left, "difference")}</span>}
        <span class="spacer" />
        {commands.map((command) => (
          <CommandButton key={command.key} command={command} class="plain" />
        ))}
        <button type="button" class="command plain" data-toggle-theme>
          Light or dark
        </button>
      </header>
      {leads && left === 0 && bench.listing.value === "disputes" && (
        <p class="notice success banner">
          No dispute is open. <a href={`/novels/${opening.id}/export/`}>Download gold</a>
        </p>
      )}
      {tab === "characters" ? (
        <CharacterDisputes bench={bench} />
      ) : (
        <div class="panes">
          <DisputeList bench={bench} />
          {hearing ? (
            <HearingView
              key={JSON.stringify([hearing.span, hearing.basis, hearing.gold])}
              bench={bench}
              hearing={hearing}
            />
          ) : (
            <main class="reading">
              {!bench.busy.value && <p class="empty">There is nothing in this list.</p>}
            </main>
          )}
        </div>
      )}
      <div class="toast" role="status">
        {bench.notice.value}
      </div>
    </div>
  );
}
