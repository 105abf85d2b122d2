import { Key } from "../answer/commands";
import { Dialog } from "../frame/Dialog";

const KEYS: Record<string, Record<string, string>> = {
  People: {
    Enter: "Confirm, and go to the next unfinished quotation",
    "1…9": "Choose the speaker",
    "Shift+1…9": "Add or remove an addressee",
    "o 1…9": "Make someone the only addressee",
    "A…Z": "Type a capital to find or add a character",
    "s d": "Find a speaker, or an addressee",
    w: "Swap speaker and addressee",
    p: "Same people as before",
    "v 0": "Reply to the last speakers, or address nobody",
    g: "These people are present from here on",
  },
  Quotation: {
    "e a i": "Explicit, Anaphoric, Implicit",
    r: "Select the referring expression",
    x: "Not speech",
    "j k": "Join with the previous one, or split",
    "f n h": "Flag as unsure, note, history",
    "ArrowUp ArrowDown": "Previous or next quotation",
    ", .": "Previous or next chapter",
    "u y": "Undo, redo (also Ctrl+Z)",
    "/": "Search and filter",
    c: "Add a character",
  },
  "Mentions and selected words": {
    "ArrowLeft ArrowRight": "Step through the mentions",
    "1…9": "Whom the mention refers to; Shift adds",
    "v w p": "The addressees, we, as before",
    x: "Not a mention",
    t: "Select words: arrows move, Shift extends",
    "m r": "Make them a mention or referring expression",
    "q p": "A new quotation, or a part of this one",
    e: "Move the boundaries to them",
    Escape: "Back to the speaker",
  },
};

export const KeysDialog = ({ onClose }: { onClose: () => void }) => (
  <Dialog title="Keys" class="broad" onClose={onClose}>
    <div class="columns keys">
      {Object.entries(KEYS).map(([heading, keys]) => (
        <section key={heading}>
          <h3>{heading}</h3>
          <ul>
            {Object.entries(keys).map(([names, meaning]) => (
              <li key={names}>
                <span>
                  <span class="visually-hidden">{names}</span>
                  {names.split(" ").map((name) => (
                    <Key key={name} name={name} />
                  ))}
                </span>
                {meaning}
              </li>
            ))}
          </ul>
        </section>
      ))}
    </div>
  </Dialog>
);
