import type { ComponentChildren } from "preact";
import type { KeyMap } from "./keys";

/** Something that both a key and a button do. Without `run` it is not possible now. */
export interface Command {
  key: string;
  label: string;
  run: (() => unknown) | undefined;
  title?: string;
  pressed?: boolean;
  /** Shows only its key, and leaves the label to the tooltip and to screen readers. */
  terse?: boolean;
}

export const keysOf = (commands: readonly Command[]): KeyMap =>
  Object.fromEntries(commands.filter(({ run }) => run).map(({ key, run }) => [key, run]));

const SIGNS: Record<string, string> = {
  ArrowUp: "↑",
  ArrowDown: "↓",
  ArrowLeft: "←",
  ArrowRight: "→",
  Escape: "Esc",
};

export const Key = ({ name }: { name: string }) => (
  <span class="key" aria-hidden="true">
    <kbd>{name.replace(/\w+$/, (key) => SIGNS[key] ?? key)}</kbd>
  </span>
);

interface Props {
  command: Command;
  class?: string;
  /** A sign to show before the label. */
  children?: ComponentChildren;
}

export function CommandButton({
  command: { key, label, run, title, pressed, terse },
  children,
  ...rest
}: Props) {
  return (
    <button
      type="button"
      class={`command ${rest.class ?? ""}`}
      disabled={!run}
      onClick={() => run?.()}
      title={title ?? (terse ? label : undefined)}
      aria-pressed={pressed}
      aria-keyshortcuts={key}
    >
      {children}
      {terse ? <span class="visually-hidden">{label}</span> : label}
      <Key name={key} />
    </button>
  );
}

export const CommandButtons = ({ commands }: { commands: readonly Command[] }) => (
  <>
    {commands.map((command) => (
      <CommandButton key={command.label} command={command} />
    ))}
  </>
);
