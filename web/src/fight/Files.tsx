// Beginning, opening and saving a fight.

import { useEffect } from "preact/hooks";
import type { Form, Unpacked } from "#engine";
import { FileButton } from "../controls/fields.tsx";
import { Picker } from "../controls/Picker.tsx";
import { Problems, useAttempt } from "../controls/Problems.tsx";
import { problem, Refused } from "../engine/calls.ts";
import { desk } from "../engine/pool.ts";
import { download, kindOf, textOf } from "../files.ts";
import { exampleText, type Given, HOUSE_RULE, SCENARIO_FILE } from "../questions.ts";
import { FRESH, type State } from "../state.ts";
import { change, current, inStep, inTurn, LAST_STEP, settled } from "../store.ts";
import { textNow } from "./editing.ts";
import { ROSTERS } from "./Importer.tsx";

const EMPTY = 'rounds = "all"\ndistance = 60\n';

/** Takes a fight, and puts any house rule that it carries on the House rule tab. */
function take(fight: State["fight"], { text, houseRule }: Unpacked, said: string[]): void {
  const { house } = current();
  const isNew = houseRule !== null && houseRule !== house.text;
  if (isNew && house.text) said.push("Your house rule was replaced by the one that this fight carries.");
  const rule = isNew ? { ...house, text: houseRule, base: "" } : house;
  change({ fight: { ...fight, text }, house: rule }, said.join(" ") || undefined);
}

interface Props extends Given {
  form?: Form;
  onRoster(file: File): void;
  /** Another fight has taken the place of the last. */
  onBegin(): void;
}

export function Files({ lists, form, onRoster, onBegin }: Props) {
  const [problems, attempt] = useAttempt();

  function begin(opened: Unpacked) {
    const { fight, house } = current();
    const isWork = fight.text !== undefined && ![EMPTY, ...lists.examples.map((own) => own.text)].includes(fight.text);
    const said = isWork ? ["Your fight was replaced."] : [];
    if (opened.houseRule === null && house.text && opened.text.includes(`"${HOUSE_RULE}"`)) {
      said.push(`This file does not carry its house rule, so it is played under “${lists.houseRule.label}”.`);
    }
    take({ ...FRESH.fight, asText: fight.asText }, opened, said);
    onBegin();
  }
  const beginWith = (text: string) => inTurn(async () => ({ text, houseRule: null }), begin);

  async function open(file: File) {
    const kind = await kindOf(file);
    if (kind === "roster") return onRoster(file);
    if (kind === "ruleset") {
      throw new Refused([problem(`${file.name} is a house rule, not a fight`, "open it on the House rule tab")]);
    }
    await inTurn(async () => desk.call("unpacked", [await textOf(file)]), begin);
  }

  async function save() {
    const { house } = await settled();
    download(SCENARIO_FILE, await desk.call("packed", [textNow(lists), house.text]));
  }

  // A saved fight may also come by being pasted as text.
  const carried = form?.settings.values.house_rule?.join();
  useEffect(() => {
    if (carried === undefined) return;
    void inTurn(
      () => desk.call("unpacked", [current().fight.text ?? ""]),
      (own) => own.houseRule !== null && inStep(LAST_STEP, () => take(current().fight, own, [])),
    );
  }, [carried]);

  return (
    <>
      <div class="row">
        <div class="grow">
          <Picker
            label="Start from an example"
            isLabelHidden
            isDrastic
            placeholder="Examples"
            choices={lists.examples.map(({ name, title, text }) => ({
              name,
              label: title,
              about: text.includes("[[encounter]]") ? "An adventure" : "",
            }))}
            onPick={(name) => beginWith(exampleText(lists, name) ?? EMPTY)}
          />
        </div>
        <button type="button" onClick={() => beginWith(EMPTY)}>
          New
        </button>
        <FileButton label="Open…" accept={`.toml,${ROSTERS}`} onFile={(file) => attempt(() => open(file))} />
        <button type="button" onClick={() => attempt(save)}>
          Save
        </button>
      </div>
      <Problems problems={problems} />
    </>
  );
}
