/** One person's entry in gold, with the ways in which a lead settles it. */
import { useState } from "preact/hooks";
import { isReserved, MAX_NAME, tidyName } from "../answer/cast";
import type { Character, Schemas } from "../api/types";
import { byLabel } from "../frame/Menu";
import type { Choice, Disputes } from "./disputes";

export type Person = Schemas["PersonEntry"];

interface Props {
  disputes: Disputes;
  person: Person;
}

const GENDERS = { X: "Gender not given", F: "Female", M: "Male", U: "Gender unknown" };

export const naming = ({ id, basis }: Person, character: Character | null): Choice => ({
  type: "Naming",
  person: id,
  basis,
  character,
});

export const moving = (person: Person, to: string): Choice => ({
  type: "Move",
  entries: [person.id],
  to,
  person: person.id,
});

export const Names = ({ character: { name, gender, aliases } }: { character: Character }) => (
  <div>
    <b>{name}</b>
    {gender !== "X" && ` (${GENDERS[gender].toLowerCase()})`}{" "}
    <span class="muted">{aliases.filter((alias) => !isReserved(alias)).join(", ")}</span>
  </div>
);

/** A form that saves only by its button or Enter, and that Escape or Cancel leaves. */
function Form(props: {
  action: string;
  onSave: (data: FormData) => Promise<boolean>;
  onClose: () => void;
  children: preact.ComponentChildren;
}) {
  return (
    <form
      class="actions"
      ref={(form) => {
        if (!form?.contains(document.activeElement))
          form?.querySelector<HTMLElement>("input, select")?.focus();
      }}
      onKeyDown={(event) => event.key === "Escape" && props.onClose()}
      onSubmit={async (event) => {
        event.preventDefault();
        if (await props.onSave(new FormData(event.currentTarget))) props.onClose();
      }}
    >
      {props.children}
      <button type="submit" class="primary">
        {props.action}
      </button>
      <button type="button" onClick={props.onClose}>
        Cancel
      </button>
    </form>
  );
}

export function GoldCharacter({ disputes, person }: Props) {
  const [form, setForm] = useState<"edit" | "match" | null>(null);
  const { character, part_of } = person;
  const close = () => setForm(null);
  const name = (chosen: Character | null) =>
    disputes.decide(`Character: ${character.name}`, [naming(person, chosen)]);
  const match = (to: string) => disputes.decide(`Match ${character.name}`, [moving(person, to)]);
  if (form === "edit") {
    const save = (data: FormData) =>
      name({
        ...character,
        name: tidyName(String(data.get("name"))),
        aliases: String(data.get("aliases")).split(";").map(tidyName).filter(Boolean),
        gender: data.get("gender") as Character["gender"],
      });
    return (
      <Form action="Save" onSave={save} onClose={close}>
        <input
          name="name"
          aria-label="Main name"
          defaultValue={character.name}
          maxLength={MAX_NAME}
          required
        />
        <input
          name="aliases"
          class="spacer"
          aria-label="Aliases, with semicolons between"
          placeholder="Aliases, with semicolons between"
          defaultValue={character.aliases.join("; ")}
        />
        <select name="gender" aria-label="Gender">
          {Object.entries(GENDERS).map(([value, label]) => (
            <option key={value} value={value} selected={value === character.gender}>
              {label}
            </option>
          ))}
        </select>
      </Form>
    );
  }
  if (form === "match") {
    const others = disputes.list.value.people
      .filter((other) => other.id !== person.id)
      .map((other): [string, string] => [other.id, disputes.cast.value.name(other.id)]);
    return (
      <Form action="They are one person" onSave={(data) => match(String(data.get("to")))} onClose={close}>
        <select name="to" aria-label="The same person as" required>
          <option value="">{character.name} is the same person as…</option>
          {others.sort(byLabel).map(([id, label]) => (
            <option key={id} value={id}>
              {label}
            </option>
          ))}
        </select>
      </Form>
    );
  }
  const button = (label: string, run: () => unknown, kind = "") => (
    <button type="button" class={`command ${kind}`} onClick={run}>
      {label}
    </button>
  );
  const inGold = disputes.cast.value.get(person.id) ?? character;
  const isRenamed = person.outcome === "open" && inGold.name !== character.name;
  return (
    <>
      {person.listed ? (
        <Names character={character} />
      ) : (
        <div class="muted">Left off, unless a quotation names them</div>
      )}
      {isRenamed && <p class="hint">Until you decide, gold keeps “{inGold.name}”.</p>}
      <div class="actions">
        {person.outcome === "open" && button("Accept", () => name(character), "primary")}
        {person.outcome !== "open" &&
          person.reopened &&
          button("Keep", () => name(person.listed ? character : null), "primary")}
        {isRenamed && button(`Keep ${inGold.name}`, () => name(inGold))}
        {!isReserved(character.name) && button("Edit", () => setForm("edit"))}
        {button(person.listed ? "Leave off" : "Put on the list", () =>
          name(person.listed ? null : character),
        )}
        {part_of && button(`Same as ${disputes.cast.value.name(part_of)}`, () => match(part_of))}
        {button("Same person as…", () => setForm("match"))}
      </div>
    </>
  );
}
