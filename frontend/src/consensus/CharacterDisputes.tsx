import { useState } from "preact/hooks";
import { MAX_NAME, namesOf, tidyName } from "../answer/cast";
import type { Character, Schemas } from "../api/types";
import { byLabel, Menu } from "../frame/Menu";
import type { Bench, Choice } from "./bench";
import { OutcomeBadge } from "./DisputeList";

type Person = Schemas["PersonEntry"];

const TRAITS = {
  missing: "Not on every list",
  split: "One person on one list, two on another",
  name: "Different main names",
  aliases: "Different aliases",
  gender: "Different genders",
};
const GENDERS = { X: "", F: " (female)", M: " (male)", U: " (gender unknown)" };

const naming = ({ id, basis }: Person, character: Character | null): Choice => ({
  type: "Naming",
  person: id,
  basis,
  character,
});

const Names = ({ character }: { character: Character }) => (
  <div>
    <b>{character.name}</b>
    {GENDERS[character.gender]} <span class="muted">{character.aliases.join(", ")}</span>
  </div>
);

function Gold({ bench, person }: { bench: Bench; person: Person }) {
  const [editing, setEditing] = useState(false);
  const { character, id } = person;
  const name = (chosen: Character | null) =>
    bench.decide(`Character: ${character.name}`, [naming(person, chosen)]);
  const others = bench.docket.value.people.filter((other) => other !== person);
  const match = (to: string) =>
    bench.decide(`Match ${character.name}`, [
      { type: "Move", entries: person.entries.flat().map((entry) => entry.id), to },
    ]);
  if (editing) {
    return (
      <form
        class="actions"
        onSubmit={async (event) => {
          event.preventDefault();
          const [main = "", ...aliases] = String(new FormData(event.currentTarget).get("names"))
            .split(";")
            .map(tidyName)
            .filter(Boolean);
          if (await name({ ...character, name: main, aliases })) setEditing(false);
        }}
      >
        <input
          name="names"
          class="spacer"
          aria-label="Names, the main one first, with semicolons between"
          defaultValue={namesOf(character).join("; ")}
          maxLength={50 * MAX_NAME}
        />
        <button type="submit">Save</button>
      </form>
    );
  }
  return (
    <>
      {person.listed ? (
        <Names character={character} />
      ) : (
        <div class="muted">Left off, unless a quotation names them</div>
      )}
      <div class="actions">
        {person.outcome === "open" && (
          <button type="button" class="command primary" onClick={() => name(character)}>
            Accept
          </button>
        )}
        <button type="button" class="command" onClick={() => setEditing(true)}>
          Edit
        </button>
        {person.listed && (
          <button type="button" class="command" onClick={() => name(null)}>
            Leave off
          </button>
        )}
        {person.part_of && (
          <button type="button" class="command" onClick={() => match(person.part_of ?? id)}>
            Same as {bench.cast.value.name(person.part_of)}
          </button>
        )}
        <MatchMenu
          options={() =>
            others.map((other): [string, string] => [other.id, other.character.name]).sort(byLabel)
          }
          onChoose={match}
        />
      </div>
    </>
  );
}

/** Its options are made on demand, since a long cast has one such menu in every row. */
function MatchMenu({
  options,
  onChoose,
}: {
  options: () => [string, string][];
  onChoose: (id: string) => void;
}) {
  const [open, setOpen] = useState(false);
  return open ? (
    <Menu
      label="The same person as"
      value=""
      options={[["", "The same person as…"], ...options()]}
      onChoose={onChoose}
    />
  ) : (
    <button type="button" class="command" onClick={() => setOpen(true)}>
      Same person as…
    </button>
  );
}

export function CharacterDisputes({ bench }: { bench: Bench }) {
  const [everyone, setEveryone] = useState(false);
  const [people, sides] = [bench.docket.value.people, bench.sides.value];
  const open = people.filter(({ outcome }) => outcome === "open");
  const listed = people.filter((person) => everyone || !bench.leads || person.outcome !== "agreed");
  const onward = () => {
    bench.tab.value = "quotations";
  };
  const acceptAll = () =>
    bench.decide(
      "Accept the proposed characters",
      open.map((person) => naming(person, person.character)),
    );
  return (
    <main class="character-disputes">
      <div class="actions spread">
        <p class="muted">
          {bench.leads
            ? "Check who is who first: a wrong match makes false disputes. A mere difference of name disputes no quotation."
            : "Where your character list differs from the others. Change yours in the workspace."}
        </p>
        {bench.leads && (
          <label class="choice">
            <input type="checkbox" checked={everyone} onChange={() => setEveryone(!everyone)} /> Show every
            match
          </label>
        )}
        {bench.leads && open.length > 0 ? (
          <button type="button" class="primary" onClick={async () => (await acceptAll()) && onward()}>
            Accept all as proposed
          </button>
        ) : (
          <button type="button" class="primary" onClick={onward}>
            On to the quotations
          </button>
        )}
      </div>
      {listed.length === 0 ? (
        <p class="empty">The character lists agree.</p>
      ) : (
        <div class="card flush">
          <table>
            <thead>
              <tr>
                <th>Difference</th>
                {sides.map((side) => (
                  <th key={side.key}>{side.name}</th>
                ))}
                {bench.leads && <th>In gold</th>}
              </tr>
            </thead>
            <tbody>
              {listed.map((person) => (
                <tr key={person.id}>
                  <td>
                    <OutcomeBadge entry={person} />{" "}
                    {person.differences.map((trait) => TRAITS[trait]).join(". ")}
                  </td>
                  {sides.map(({ key, index }) => (
                    <td key={key}>
                      {person.entries[index]?.length === 0 && <span class="muted">Not listed</span>}
                      {person.entries[index]?.map((entry) => (
                        <div key={entry.id}>
                          <Names character={entry} />
                          {bench.leads && person.entries.flat().length > 1 && (
                            <div class="actions">
                              <button
                                type="button"
                                class="command"
                                onClick={() =>
                                  bench.decide(`Character: ${entry.name}`, [naming(person, entry)])
                                }
                              >
                                Take this
                              </button>
                              <button
                                type="button"
                                class="command"
                                onClick={() =>
                                  bench.decide(`Unmatch ${entry.name}`, [
                                    { type: "Move", entries: [entry.id], to: null },
                                  ])
                                }
                              >
                                Someone else
                              </button>
                            </div>
                          )}
                        </div>
                      ))}
                    </td>
                  ))}
                  {bench.leads && (
                    <td>
                      <Gold bench={bench} person={person} />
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
