import { useSignal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Character, Quotation } from "../api/types";
import { peopleCommands } from "./answerCommands";
import type { Answering } from "./answering";
import { MAX_NAME, newCharacter, newId, tidyName } from "./cast";
import { CommandButtons, Key } from "./commands";

interface Props {
  answering: Answering;
  quotation: Quotation;
}

interface RowProps extends Props {
  /** Someone in the list, or a character whom choosing would add. */
  who: string | Character;
  digit?: number;
  active?: boolean;
}

export const percent = (probability: number): string => `${Math.min(99, Math.round(100 * probability))}%`;

function Person({ answering, quotation, who, digit, active }: RowProps) {
  const { cast } = answering.subject.context.value;
  const mention = answering.target.value;
  const [id, name] = typeof who === "string" ? [who, cast.name(who)] : [who.id, `Add “${who.name}”`];
  const listed = cast.includes(mention?.referents ?? quotation.addressees, id);
  const candidate = answering.subject.scene.value.candidates.find(({ character }) =>
    cast.same(character, id),
  );
  const likely = !mention && candidate && candidate.probability >= 0.02 ? candidate : undefined;
  return (
    <li class={active ? "person active" : "person"} data-digit={digit}>
      <button
        type="button"
        class="name"
        aria-pressed={mention ? listed : cast.same(quotation.speaker, id)}
        title={likely ? `${name}: ${likely.reason}` : name}
        onClick={() => answering.choose(who, "main")}
      >
        {digit && <Key name={`${digit}`} />}
        <span class="visually-hidden">{mention ? "Refers to: " : "Speaker: "}</span>
        <span class="clipped">{name}</span>
        {likely && <small class="clipped">{`${percent(likely.probability)} ${likely.reason}`}</small>}
      </button>
      {!mention && (
        <button
          type="button"
          class="only"
          tabIndex={-1}
          aria-label={`Only addressee: ${name}`}
          title="The only addressee (o, then the digit)"
          onClick={() => answering.choose(who, "only")}
        >
          only
        </button>
      )}
      <button
        type="button"
        class="tick"
        aria-label={`${mention ? "Also refers to" : "Addressee"}: ${name}`}
        aria-pressed={listed}
        onClick={() => answering.choose(who, "toggle")}
      />
    </li>
  );
}

/** The short list with its digits. Typing in the finder replaces it with whoever matches. */
export function People({ answering, quotation }: Props) {
  const { cast, passage } = answering.subject.context.value;
  const [query, way, mention] = [answering.query.value, answering.way.value, answering.target.value];
  const active = useSignal(0);
  const list = useRef<HTMLUListElement>(null);

  function matches(): (string | Character)[] {
    const name = tidyName(answering.query.value ?? "");
    const found = cast.find(name).map(({ id }) => id);
    const exact = cast.bearing(name);
    const known = [...new Set([...exact, ...found])];
    return name && !known.some((id) => cast.name(id) === name)
      ? [...known, newCharacter(newId(), name)]
      : known;
  }

  function press(event: KeyboardEvent): void {
    const found = matches();
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const who = found[active.value];
    if (event.isComposing) return;
    if (step) active.value = (active.value + step + found.length) % found.length;
    else if (event.key === "Enter" && who)
      answering.choose(who, event.shiftKey ? "toggle" : answering.way.value);
    else if (event.key === "Escape") answering.turnTo(answering.mention.value?.span ?? null);
    else return;
    event.preventDefault();
  }

  function type(text: string | null): void {
    answering.query.value = text;
    active.value = 0;
  }

  useLayoutEffect(() => {
    list.current?.querySelector(".active")?.scrollIntoView({ block: "nearest" });
  });

  const main = { main: "Speaker", only: "The only addressee is…", toggle: "Add or remove an addressee" }[way];
  return (
    <fieldset class={mention || way !== "main" ? "people turned" : "people"}>
      <legend class="section-head">
        <span class="clipped">{mention ? `“${passage.words(mention.span)}” refers to` : main}</span>
        <span class="nowrap">
          {mention ? "Also" : "Addressed"} <Key name="Shift" />
        </span>
      </legend>
      <ul ref={list}>
        {(query === null ? answering.people.value : matches()).map((who, index) => (
          <Person
            key={typeof who === "string" ? who : "new"}
            answering={answering}
            quotation={quotation}
            who={who}
            digit={query === null ? index + 1 : undefined}
            active={query !== null && index === active.value}
          />
        ))}
      </ul>
      <label class="finder">
        <input
          ref={answering.finder}
          type="text"
          aria-label="Find or add a character"
          placeholder="Find or add someone: type a capital"
          autocomplete="off"
          spellcheck={false}
          maxLength={MAX_NAME}
          value={query ?? ""}
          onFocus={() => type("")}
          onBlur={() => type(null)}
          onInput={(event) => type(event.currentTarget.value)}
          onKeyDown={press}
        />
        <Key name={query === null ? "s" : "Enter"} />
      </label>
      <div class="command-row">
        <CommandButtons commands={peopleCommands(answering, quotation)} />
      </div>
    </fieldset>
  );
}
