import { useState } from "preact/hooks";
import type { Character } from "../api/types";
import { OutcomeBadge } from "./DisputeList";
import type { Choice, Disputes } from "./disputes";
import { GoldCharacter, moving, Names, naming, type Person } from "./GoldCharacter";

const TRAITS = {
  missing: "Not on every list",
  split: "One person on one list, two on another",
  namesake: "Someone else has this name",
  name: "Different main names",
  aliases: "Different aliases",
  gender: "Different genders",
  changed: "Renamed, merged or deleted since a decision named them",
};

/** Two entries with one name that no list has side by side are proposed as one person. */
function proposals(open: readonly Person[]): Choice[] {
  const absorbed = new Set<string>();
  return open.map((person) => {
    const { part_of, differences } = person;
    if (!part_of || !differences.includes("namesake") || absorbed.has(part_of)) {
      return naming(person, person.character);
    }
    absorbed.add(person.id);
    return moving(person, part_of);
  });
}

function ListEntry({ disputes, person, entry }: { disputes: Disputes; person: Person; entry: Character }) {
  const take = () => disputes.decide(`Character: ${entry.name}`, [naming(person, entry)]);
  const part = () =>
    disputes.decide(`Unmatch ${entry.name}`, [
      { type: "Move", entries: [entry.id], to: null, person: person.id },
    ]);
  return (
    <div>
      <Names character={entry} />
      {disputes.leads && person.entries.flat().length > 1 && (
        <div class="actions">
          <button type="button" class="command" onClick={take}>
            Take this
          </button>
          <button type="button" class="command" onClick={part}>
            Someone else
          </button>
        </div>
      )}
    </div>
  );
}

export function CharacterDisputes({ disputes }: { disputes: Disputes }) {
  const [everyone, setEveryone] = useState(false);
  const { leads } = disputes;
  const { people } = disputes.list.value;
  // A list is left out until its annotator has begun.
  const sides = disputes.sides.value.filter(
    ({ index }) => !leads || people.some((p) => p.entries[index]?.length),
  );
  const open = people.filter(({ outcome }) => outcome === "open");
  const listed = people.filter((person) => everyone || !leads || person.outcome !== "agreed");
  const onward = () => {
    disputes.tab.value = "quotations";
  };
  const acceptAll = async () => {
    if (!(await disputes.decide("Accept the proposed characters", proposals(open)))) return;
    if (!disputes.list.value.summary?.open_people) onward();
  };
  return (
    <main class="character-disputes">
      <div class="actions spread">
        <p class="muted">
          {leads
            ? "Check who is who first: a wrong match makes false disputes. A mere difference of name disputes no quotation."
            : "Where the character lists differed when the round opened. Change yours in the workspace."}
        </p>
        {leads && (
          <label class="choice">
            <input type="checkbox" checked={everyone} onChange={() => setEveryone(!everyone)} /> Show every
            match
          </label>
        )}
        {leads && open.length > 0 ? (
          <button type="button" class="primary" onClick={acceptAll}>
            Accept all as proposed
          </button>
        ) : (
          <button type="button" class="primary" onClick={onward}>
            On to the quotations
          </button>
        )}
      </div>
      {listed.length === 0 ? (
        <p class="empty">No character is in dispute.</p>
      ) : (
        <div class="card flush">
          <table>
            <thead>
              <tr>
                <th>Difference</th>
                {sides.map((side) => (
                  <th key={side.key}>
                    {side.name}
                    {side.begins && <p class="hint">from {side.begins}</p>}
                  </th>
                ))}
                {leads && <th>In gold</th>}
              </tr>
            </thead>
            <tbody>
              {listed.map((person) => (
                <tr key={person.id}>
                  <td>
                    {leads && <OutcomeBadge disputes={disputes} entry={person} />}{" "}
                    {person.differences.map((trait) => TRAITS[trait]).join(". ")}
                  </td>
                  {sides.map(({ key, index }) => (
                    <td key={key}>
                      {person.entries[index]?.length === 0 && <span class="muted">Not listed</span>}
                      {person.entries[index]?.map((entry) => (
                        <ListEntry key={entry.id} disputes={disputes} person={person} entry={entry} />
                      ))}
                    </td>
                  ))}
                  {leads && (
                    <td>
                      <GoldCharacter disputes={disputes} person={person} />
                    </td>
                  )}
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      )}
    </main>
  );
}
