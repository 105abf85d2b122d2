interface Props {
  label: string;
  value: string;
  options: readonly (readonly [value: string, label: string])[];
  onChoose: (value: string) => void;
}

/** A select that gives the keys back to the page once the mouse has chosen. */
export function Menu({ label, value, options, onChoose }: Props) {
  return (
    <select
      aria-label={label}
      value={value}
      onChange={({ currentTarget }) => {
        if (currentTarget.matches(":hover") && !currentTarget.closest("dialog")) currentTarget.blur();
        onChoose(currentTarget.value);
      }}
    >
      {options.map(([key, words]) => (
        <option key={key} value={key}>
          {words}
        </option>
      ))}
    </select>
  );
}

export const byLabel = (a: readonly [string, string], b: readonly [string, string]): number =>
  a[1].localeCompare(b[1]);
