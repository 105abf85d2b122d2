import { useState } from "preact/hooks";
import { distinct, isReserved, MAX_NAME, namesOf, newCharacter, newId, tidyName } from "../answer/cast";
import type { Character } from "../api/types";
import { Dialog } from "../frame/Dialog";
import { counted } from "../frame/words";
import type { Props } from "./App";
import { addMentions, merge, type Offer, remove, save, splitOff, unmarked } from "./characterEdits";
import { ExcerptText } from "./Find";
import { show } from "./workspaceCommands";

type CharacterProps = Props & { character: Character; onClose: () => void };

const GENDERS = { X: "Not given", F: "Female", M: "Male", U: "Unknown" };

function NameForm({
  label,
  action,
  onName,
  focus,
}: {
  label: string;
  action: string;
  onName: (name: string) => void;
  focus?: boolean;
}) {
  return (
    <form
      class="actions"
      onSubmit={(event) => {
        event.preventDefault();
        const name = tidyName(String(new FormData(event.currentTarget).get("name")));
        event.currentTarget.reset();
        if (name) onName(name);
      }}
    >
      <input
        name="name"
        class="spacer"
        aria-label={label}
        placeholder={label}
        maxLength={MAX_NAME}
        autocomplete="off"
        data-focus={focus}
      />
      <button type="submit">{action}</button>
    </form>
  );
}

function Offers({ offers, onDone }: { offers: Offer[]; onDone: (chosen: Offer[]) => void }) {
  const [refused, setRefused] = useState<Offer[]>([]);
  const chosen = offers.filter((offer) => !refused.includes(offer));
  return (
    <section class="card next">
      <p>This name is spoken in {counted(offers.length, "place")} that no mention covers.</p>
      <ul class="rows">
        {offers.map((offer) => (
          <li key={offer.excerpt.span[0]}>
            <label class="row">
              <input
                type="checkbox"
                checked={!refused.includes(offer)}
                onChange={() =>
                  setRefused(
                    refused.includes(offer) ? refused.filter((o) => o !== offer) : [...refused, offer],
                  )
                }
              />{" "}
              <ExcerptText excerpt={offer.excerpt} />
            </label>
          </li>
        ))}
      </ul>
      <div class="actions">
        <button type="button" class="primary" onClick={() => onDone(chosen)}>
          Add {counted(chosen.length, "mention")}
        </button>
        <button type="button" onClick={() => onDone([])}>
          Not now
        </button>
      </div>
    </section>
  );
}

function Aliases({ workspace, character }: CharacterProps) {
  const [offers, setOffers] = useState<Offer[]>([]);
  const { name, aliases, id } = character;
  const without = (alias: string) => aliases.filter((other) => other !== alias);
  const others = (alias: string) => workspace.cast.value.bearing(alias).filter((other) => other !== id);
  const add = (alias: string) => {
    if (namesOf(character).includes(alias)) return;
    save(workspace, `Add the alias ${alias}`, { ...character, aliases: [...aliases, alias] });
    void workspace.attempt(async () => setOffers(await unmarked(workspace, alias)));
  };
  const split = (alias: string) =>
    workspace.attempt(async () => {
      const moved = await splitOff(workspace, character, alias);
      workspace.tell(`${alias} is now a character of their own, in ${counted(moved, "quotation")}.`);
    });
  return (
    <>
      <h3>Aliases</h3>
      <ul class="aliases">
        {aliases.map((alias) => (
          <li key={alias} class="actions">
            <span class="spacer">
              {alias}{" "}
              {others(alias).length > 0 && (
                <small class="muted">also {workspace.cast.value.list(others(alias))}</small>
              )}
            </span>
            {!isReserved(alias) && (
              <>
                <button
                  type="button"
                  class="command"
                  onClick={() =>
                    save(workspace, `Rename ${name} to ${alias}`, {
                      ...character,
                      name: alias,
                      aliases: [name, ...without(alias)],
                    })
                  }
                >
                  Make main name
                </button>
                <button
                  type="button"
                  class="command"
                  title="Make this a separate character"
                  onClick={() => split(alias)}
                >
                  Split off
                </button>
              </>
            )}
            <button
              type="button"
              class="command"
              onClick={() =>
                save(workspace, `Remove the alias ${alias}`, { ...character, aliases: without(alias) })
              }
            >
              Remove
            </button>
          </li>
        ))}
        {workspace.cast.value
          .family(id)
          .slice(1)
          .map((absorbed) => (
            <li key={absorbed.id} class="actions">
              <span class="spacer">
                {namesOf(absorbed).join(", ")} <small class="muted">merged in</small>
              </span>
              <button
                type="button"
                class="command"
                onClick={() =>
                  save(workspace, `Separate ${absorbed.name}`, { ...absorbed, merged_into: null })
                }
              >
                Separate
              </button>
            </li>
          ))}
      </ul>
      <NameForm label="Another name for them" action="Add alias" onName={add} />
      {offers.length > 0 && (
        <Offers
          offers={offers}
          onDone={(chosen) => {
            addMentions(workspace, id, chosen);
            setOffers([]);
          }}
        />
      )}
    </>
  );
}

function MergeOrDelete({ workspace, character, onClose }: CharacterProps) {
  const cast = workspace.cast.value;
  const [otherId, setOtherId] = useState("");
  const other = cast.get(otherId);
  const others = cast.living.filter(({ id }) => id !== character.id);
  return (
    <>
      <h3>Merge or delete</h3>
      <div class="actions">
        <select
          class="spacer"
          aria-label="Another character"
          onChange={(event) => setOtherId(event.currentTarget.value)}
        >
          <option value="">Choose another character…</option>
          {others
            .toSorted((a, b) => cast.name(a.id).localeCompare(cast.name(b.id)))
            .map(({ id }) => (
              <option key={id} value={id}>
                {cast.name(id)}
              </option>
            ))}
        </select>
        <button
          type="button"
          disabled={!other}
          onClick={() => {
            if (other) merge(workspace, character, other);
            onClose();
          }}
        >
          Merge into them
        </button>
        <button
          type="button"
          class="danger"
          onClick={() => workspace.attempt(() => remove(workspace, character.id, other).then(onClose))}
        >
          {other ? "Delete, and give them the uses" : "Delete"}
        </button>
      </div>
      <p class="hint">
        A merge can be separated at any time. Deleting without an heir leaves their quotations without a
        speaker.
      </p>
    </>
  );
}

export function CharacterDialog({
  workspace,
  id,
  onClose,
}: Props & { id: string | null; onClose: () => void }) {
  const cast = workspace.cast.value;
  const character = id === null ? undefined : cast.get(id);
  if (!character) {
    const add = (name: string) => {
      const added = newCharacter(newId(), name);
      save(workspace, `Add ${name}`, added);
      show(workspace, { kind: "character", id: added.id });
    };
    return (
      <Dialog title="Add a character" onClose={onClose}>
        <NameForm label="Name" action="Add" onName={add} focus />
      </Dialog>
    );
  }
  const rename = (input: HTMLInputElement) => {
    const name = tidyName(input.value);
    if (!name || name === cast.name(character.id)) return;
    // A built-in entry keeps its reserved name as an alias.
    const aliases = distinct([...character.aliases, ...[character.name].filter(isReserved)]);
    save(workspace, `Rename to ${name}`, {
      ...character,
      name,
      aliases: aliases.filter((alias) => alias !== name),
    });
  };
  const showUses = () => {
    workspace.search.value = { query: "", who: character.id };
    workspace.panel.value = "find";
    onClose();
  };
  const props = { workspace, character, onClose };
  return (
    <Dialog title={cast.name(character.id)} onClose={onClose}>
      <fieldset disabled={!workspace.editable.value}>
        <div class="columns tight">
          <div class="field">
            <label for="main-name">Main name</label>
            <input
              id="main-name"
              key={character.name}
              defaultValue={cast.name(character.id)}
              maxLength={MAX_NAME}
              onBlur={(event) => rename(event.currentTarget)}
              onKeyDown={(event) =>
                ["Enter", "Escape"].includes(event.key) && event.currentTarget.closest("dialog")?.focus()
              }
            />
          </div>
          <div class="field">
            <label for="gender">Gender</label>
            <select
              id="gender"
              value={character.gender}
              onChange={(event) =>
                save(workspace, "Gender", {
                  ...character,
                  gender: event.currentTarget.value as Character["gender"],
                })
              }
            >
              {Object.entries(GENDERS).map(([value, label]) => (
                <option key={value} value={value}>
                  {label}
                </option>
              ))}
            </select>
          </div>
        </div>
        <Aliases {...props} />
        {workspace.store.characters.value.has(character.id) && <MergeOrDelete {...props} />}
      </fieldset>
      <p>
        <button type="button" onClick={showUses}>
          Show every use
        </button>
      </p>
    </Dialog>
  );
}
