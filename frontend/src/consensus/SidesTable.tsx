import { CommandButton } from "../answer/commands";
import type { Quotation } from "../api/types";
import type { Row } from "./rows";

export interface Column {
  key: string;
  name: string;
  answers: readonly Quotation[];
  /** What it has in place of words, if it has no quotation. */
  nothing: string;
}

interface Props {
  rows: readonly Row[];
  sides: readonly Column[];
  /** Gold, a mix on its way to becoming gold, or the viewer's changed answer. */
  result: Column | null;
  /** The marked rows that a mix has yet to be given a value for. */
  unpicked: readonly Row[];
  active?: Row;
  /** Only a lead has these two. */
  onTake?: (side: Column) => unknown;
  onPick?: (row: Row, side: Column) => void;
}

const cell = (row: Row, { answers, nothing }: Column): string =>
  answers.length > 0 ? row.read(answers) : row.isWords ? nothing : "–";

/** Everyone's answers side by side. */
export function SidesTable({ rows, sides, result, unpicked, active, onTake, onPick }: Props) {
  return (
    <div class="sides-frame">
      <table class="sides" style={{ "--columns": sides.length + (result ? 1 : 0) }}>
        <thead>
          <tr>
            <td />
            {sides.map((side, at) => (
              <th key={side.key}>
                {onTake ? (
                  <CommandButton
                    command={{
                      key: at < 9 ? `${at + 1}` : "·",
                      label: `Take ${side.name}`,
                      run: () => onTake(side),
                    }}
                  />
                ) : (
                  side.name
                )}
              </th>
            ))}
            {result && <th>{result.name}</th>}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, at) => (
            <tr key={at} class={row.disputed ? `disputed${row === active ? " active" : ""}` : ""}>
              <th scope="row">{row.label}</th>
              {sides.map((side) => (
                <td key={side.key}>
                  {onPick && row.disputed ? (
                    <button
                      type="button"
                      aria-pressed={
                        result !== null &&
                        !unpicked.includes(row) &&
                        row.read(result.answers) === row.read(side.answers)
                      }
                      onClick={() => onPick(row, side)}
                    >
                      {cell(row, side)}
                    </button>
                  ) : (
                    cell(row, side)
                  )}
                </td>
              ))}
              {result && <td>{unpicked.includes(row) ? "?" : cell(row, result)}</td>}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
