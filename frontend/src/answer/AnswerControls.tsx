import { useLayoutEffect, useRef } from "preact/hooks";
import type { Quotation } from "../api/types";
import { TypeSign } from "../text/MarginLabel";
import { removeMention, selectingCommands, typeCommands } from "./answerCommands";
import type { Answering } from "./answering";
import { CommandButton, Key } from "./commands";
import { People } from "./People";
import { hintsFor } from "./status";
import "./answer.css";

interface Props {
  answering: Answering;
  quotation: Quotation;
}

/** Each mention with its referents. Those of a `fixed` list cannot be removed. */
export function MentionList({ answering, quotation, fixed }: Props & { fixed?: boolean }) {
  const { cast, passage } = answering.subject.context.value;
  const chosen = answering.mention.value;
  const list = useRef<HTMLUListElement>(null);
  useLayoutEffect(() => {
    list.current?.querySelector("[aria-pressed=true]")?.scrollIntoView({ block: "nearest" });
  }, [chosen]);
  return (
    <ul class="mentions" aria-label="Mentions" ref={list}>
      {quotation.mentions.map((mention) => {
        const [words, people] = [passage.words(mention.span), cast.list(mention.referents)];
        return (
          <li key={mention.span.join()} data-span={mention.span.join("-")}>
            <button
              type="button"
              class="name"
              aria-pressed={mention === chosen}
              title={`${words} → ${people || "nobody"}`}
              onClick={() => answering.turnTo(mention === chosen ? null : mention.span)}
            >
              <span class="words clipped">{words}</span>{" "}
              <span class={people ? "referents clipped" : "referents missing"}>→ {people || "nobody"}</span>
            </button>
            {!fixed && (
              <button
                type="button"
                class="remove"
                aria-label={`Remove the mention “${words}”`}
                title="Not a mention (x)"
                onClick={() => removeMention(answering, mention.span)}
              >
                ×
              </button>
            )}
          </li>
        );
      })}
    </ul>
  );
}

/** Speaker, addressees, type, referring expression and mentions of one quotation. */
export function AnswerControls({ answering, quotation }: Props) {
  const { passage } = answering.subject.context.value;
  const referring = passage.words(...quotation.referring_expression) || quotation.referring_text;
  const selecting = selectingCommands(answering, quotation);
  return (
    <div class="answer-controls">
      <People answering={answering} quotation={quotation} />
      <fieldset class="command-row types" aria-label="Type">
        {typeCommands(answering, quotation).map((command) => (
          <CommandButton key={command.key} command={command}>
            <TypeSign type={command.label as Quotation["type"]} />
          </CommandButton>
        ))}
      </fieldset>
      <div class="referring-row">
        <span
          class={referring ? "words clipped" : "clipped muted"}
          title={`Referring expression: ${referring}`}
        >
          {referring || "No referring expression"}
        </span>
        <CommandButton command={selecting.referring} class="plain" />
      </div>
      <div class="section-head">
        <span>
          Mentions <Key name="ArrowLeft" /> <Key name="ArrowRight" />
        </span>
        <CommandButton command={selecting.words} class="plain" />
      </div>
      <MentionList answering={answering} quotation={quotation} />
      <div class="hints" role="status" aria-label="Hints">
        {hintsFor(quotation).map((hint) => (
          <p key={hint}>{hint}</p>
        ))}
      </div>
    </div>
  );
}
