// An adventure's encounters: each a line that opens into its foes and its setting.

import type { Encounter, Member, Side } from "#engine";
import { Fields } from "./Fields.tsx";
import { Members, type Roll } from "./Members.tsx";

const RESTS: Record<string, string> = { none: "with no rest", night: "after a night", full: "after a full rest" };

function summary({ values }: Encounter, foes: Member[]): string {
  const each = foes.map((foe) => `${foe.varied.count ?? foe.values.count?.join() ?? ""} ${foe.name}`.trim());
  return [
    (foes.length === 1 && values.foes ? values.foes : each).join(", ") || "nobody yet",
    values.chance?.join(),
    RESTS[values.rest?.join() ?? ""],
  ]
    .filter(Boolean)
    .join("; ");
}

interface Props {
  roll: Roll;
  party: Side;
  open?: number;
  setOpen(at?: number): void;
}

export function Encounters({ roll, party, open, setOpen }: Props) {
  const { editing } = roll;
  const { form, edit } = editing;
  return (
    <ol>
      {form.encounters.map((encounter, at) => {
        const { name } = encounter;
        const foes = form.members.filter((member) => member.encounter === at);
        const isFaulty = roll.faulty.some((member) => form.members[member ?? -1]?.encounter === at);
        return (
          <li key={`${at} of ${form.encounters.length}`} class={isFaulty ? "encounter faulty" : "encounter"}>
            <div class="head">
              <span>{at + 1}</span>
              <button
                type="button"
                class="opener"
                aria-expanded={open === at}
                onClick={() => setOpen(open === at ? undefined : at)}
              >
                <b>{name}</b> <small>{summary(encounter, foes)}</small>
              </button>
              <button
                type="button"
                class="remove"
                aria-label={`Remove ${name}`}
                onClick={() => [setOpen(undefined), edit({ kind: "removeEncounter", at }, `Removed ${name}.`)]}
              >
                ×
              </button>
            </div>
            {open === at && (
              <div class="room">
                <Members roll={roll} side={{ name, leads: false, encounter: at }} other={party} />
                <Fields
                  editing={editing}
                  owner={{ kind: "encounter", at }}
                  usual={["name", "rest", "distance", "chance"]}
                  such="width, surprise"
                />
                {at > 0 && (
                  <button
                    type="button"
                    class="link"
                    onClick={() => [setOpen(at - 1), edit({ kind: "raiseEncounter", at })]}
                  >
                    Meet it before {form.encounters[at - 1]?.name}
                  </button>
                )}
              </div>
            )}
          </li>
        );
      })}
    </ol>
  );
}
