// Stat blocks, pasted or from a roster file.

import { useState } from "preact/hooks";
import type { Lists, Side } from "#engine";
import { Dialog } from "../controls/Dialog.tsx";
import { FileButton, Select, Switch } from "../controls/fields.tsx";
import { Notes, Problems, useAttempt } from "../controls/Problems.tsx";
import { desk } from "../engine/pool.ts";
import { bytesOf } from "../files.ts";
import { changeTab, current, inTurn } from "../store.ts";
import { changesOf, textNow } from "./editing.ts";

export const ROSTERS = ".csv,.tsv,.txt,.md,.xlsx,.xls,.ods";
const SAMPLE = `Aldric: Fighter 4, Str 17, AC 3, hp 28, long sword +1

6 Gnolls (AC 5; MV 9"; HD 2; hp 9 each; #AT 1; D 2-8)`;

/** What was pasted is kept until it has been added, however the dialog is closed. */
let kept = "";

/** Where to add, or else a file that was opened and everywhere that it could go. */
export interface Importing {
  places: Side[];
  file?: File;
}

export function Importer({ places, file, lists, onClose }: Importing & { lists: Lists; onClose(): void }) {
  const [pasted, setPasted] = useState(kept);
  const [place, setPlace] = useState(0);
  const [ascending, setAscending] = useState(false);
  const [skipUnreadable, setSkipping] = useState(false);
  const [isBusy, setBusy] = useState(false);
  const [notes, setNotes] = useState<string[]>();
  const [problems, attempt] = useAttempt();
  const side = places[place];

  async function add(own?: File) {
    if (isBusy || !side) return;
    setBusy(true);
    const reading = { name: own?.name ?? "what you pasted", ascending, skipUnreadable };
    const { fight } = current();
    const bytes = async () => (own ? bytesOf(own) : new TextEncoder().encode(pasted));
    await attempt(() =>
      inTurn(
        async () => desk.call("add_roster", [textNow(lists), fight, side, await bytes(), reading]),
        ({ edited, notes, replaces }) => {
          if (!own) kept = "";
          setNotes(notes);
          changeTab("fight", changesOf(fight, edited), replaces ? "Everyone in the fight was replaced." : undefined);
        },
      ),
    );
    setBusy(false);
  }

  function onPaste(text: string) {
    kept = text;
    setPasted(text);
  }

  if (notes) {
    return (
      <Dialog key="added" title="Added to the fight" onClose={onClose}>
        <p>{notes.length > 0 ? "Check these readings. Each stays with its combatant." : "Everything was read."}</p>
        <Notes notes={notes} />
        <form method="dialog">
          <button type="submit" class="primary">
            Done
          </button>
        </form>
      </Dialog>
    );
  }
  return (
    <Dialog title={file ? `Add those in ${file.name}` : `Add to ${side?.name}`} onClose={onClose}>
      {file ? (
        <Select
          label="Add them to"
          hint="It is not a saved fight, so it is read as a roster."
          value={String(place)}
          options={places.map(({ name }, nth) => [String(nth), name])}
          onChange={(nth) => setPlace(Number(nth))}
        />
      ) : (
        <label class="field">
          <span>Stat blocks, or rows from a spreadsheet</span>
          <textarea
            rows={8}
            placeholder={SAMPLE}
            spellcheck={false}
            value={pasted}
            onInput={(event) => onPaste(event.currentTarget.value)}
          />
        </label>
      )}
      <p class="quiet">
        With a heading over each side, such as “Party:” and “Raiders:”, it makes the whole fight. The keyed rooms of a
        dungeon become encounters.
      </p>
      <div class="row">
        <Switch label="Armour class is ascending" value={ascending} onChange={setAscending} />
        <Switch label="Skip what cannot be read" value={skipUnreadable} onChange={setSkipping} />
      </div>
      <Problems problems={problems} />
      <div class="row">
        <button type="button" class="primary" onClick={() => add(file)}>
          Add these
        </button>
        {!file && <FileButton label="Import a roster file…" accept={ROSTERS} onFile={add} />}
      </div>
    </Dialog>
  );
}
