import { useComputed, useSignal } from "@preact/signals";
import { useRef } from "preact/hooks";
import type { Way } from "../answer/answering";
import { isReserved } from "../answer/cast";
import { CommandButton } from "../answer/commands";
import type { Props } from "./App";
import { merge } from "./characterEdits";
import { pageCommands, show } from "./workspaceCommands";

const WAYS: [Way, string, string][] = [
  ["main", "says", "Speaker or referent"],
  ["only", "to", "Sole addressee"],
  ["toggle", "±", "Add or remove"],
];

function Duplicates({ workspace }: Props) {
  const cast = workspace.cast.value;
  const key = `quoth:distinct:${workspace.opening.layer}`;
  const dismissed = useSignal<string[]>(JSON.parse(localStorage.getItem(key) ?? "[]"));
  const pairs = (workspace.chapters.overview.value?.duplicates ?? []).filter(
    (pair) =>
      !dismissed.value.includes(pair.join()) && pair.every((id) => cast.get(id)?.merged_into === null),
  );
  const [keeper, absorbed] = (pairs[0] ?? []).map((id) => cast.get(id));
  if (!keeper || !absorbed || !workspace.editable.value) return null;
  const dismiss = () => {
    dismissed.value = [...dismissed.value, `${keeper.id},${absorbed.id}`];
    localStorage.setItem(key, JSON.stringify(dismissed.value));
  };
  return (
    <div class="duplicates">
      Are <b>{keeper.name}</b> and <b>{absorbed.name}</b> one person?
      <div class="command-row">
        <button type="button" class="command" onClick={() => merge(workspace, absorbed, keeper)}>
          Merge them
        </button>
        <button type="button" class="command" onClick={dismiss}>
          No
        </button>
      </div>
    </div>
  );
}

export function CharacterList({ workspace }: Props) {
  const cast = workspace.cast.value;
  const query = useSignal("");
  const spoken = workspace.chapters.overview.value?.spoken;
  const count = (id: string) => cast.family(id).reduce((sum, member) => sum + (spoken?.[member.id] ?? 0), 0);
  // Ordered by the first counts, so that nobody moves while the mouse is on its way to them.
  const ranks = useRef<Map<string, number> | null>(null);
  if (spoken) ranks.current ??= new Map(cast.living.map(({ id }) => [id, count(id)]));
  const rank = (id: string) => ranks.current?.get(id) ?? 0;
  const listed = query.value.trim()
    ? cast.find(query.value)
    : cast.living.toSorted((a, b) => rank(b.id) - rank(a.id));
  const answerable = useComputed(() => workspace.editable.value && workspace.current.value !== null).value;
  return (
    <>
      <div class="command-row">
        <input
          type="search"
          aria-label="Filter the characters"
          placeholder="Filter"
          onInput={(event) => {
            query.value = event.currentTarget.value;
          }}
        />
        <CommandButton command={pageCommands(workspace).add} />
      </div>
      <ul class="rows cast" aria-label="Characters">
        {listed.map(({ id }) => {
          const name = cast.name(id);
          const aliases = cast.names(id).filter((other) => other !== name && !isReserved(other));
          return (
            <li key={id} data-character={id}>
              <button
                type="button"
                class="row"
                title={`Edit ${name}`}
                onClick={() => show(workspace, { kind: "character", id })}
              >
                <span class="clipped">{name}</span>
                <span class="count">{count(id) || ""}</span>
                {aliases.length > 0 && <small class="clipped">{aliases.join(", ")}</small>}
              </button>
              {answerable && (
                <span class="ways">
                  {WAYS.map(([way, sign, meaning]) => (
                    <button
                      key={way}
                      type="button"
                      tabIndex={-1}
                      data-way={way}
                      title={`${meaning}: ${name}`}
                      onClick={() => workspace.answering.choose(id, way)}
                    >
                      {sign}
                    </button>
                  ))}
                </span>
              )}
            </li>
          );
        })}
      </ul>
      <Duplicates workspace={workspace} />
    </>
  );
}
