// A fight in a blog: its readers can change the numbers, the distance and the rules.

import { Answer } from "../answer/Answer.tsx";
import { TextField } from "../controls/fields.tsx";
import { useRun } from "../engine/hooks.ts";
import type { Given } from "../questions.ts";
import { askedOf } from "./Asking.tsx";
import { keysOf, useEditing } from "./editing.ts";
import { Distance, Rules } from "./Setting.tsx";

const MOST_GROUPS = 3;

export function EmbeddedFight(given: Given) {
  const { editing } = useEditing(given);
  const question = askedOf(given, editing?.form);
  const run = useRun(question, given.state.trials);
  const { ask } = question;
  const varied = ask.kind === "even" ? `${ask.against}.count` : ask.kind === "sweep" ? ask.field : "";
  const foes = [...(editing?.form.members.entries() ?? [])].filter(
    ([, foe]) => foe.side === 1 && !foe.varied.count && `${foe.name}.count` !== varied,
  );
  return (
    <>
      {editing && (
        <div class="few">
          {foes.slice(0, MOST_GROUPS).map(([at, { name, encounter }]) => (
            <TextField
              key={at}
              label={`Number of ${name}`}
              isNumber={encounter === null}
              {...keysOf(editing, { kind: "member", at }).text("count", "1")}
            />
          ))}
          {varied !== "distance" && !editing.form.settings.varied.distance && <Distance editing={editing} />}
          <Rules editing={editing} />
        </div>
      )}
      <Answer run={run} isCompact />
    </>
  );
}
