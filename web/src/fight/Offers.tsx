// What can be done to a fight, straight from its answer.

import type { Answer, Ask, Edit } from "#engine";
import { Picker } from "../controls/Picker.tsx";
import { changeTab, inStep, LAST_STEP } from "../store.ts";
import type { Editing } from "./editing.ts";
import { WeaponsWanted } from "./MemberCard.tsx";

export function Offers({ editing, ask, answer }: { editing: Editing; ask: Ask; answer?: Answer }) {
  async function apply(edit: Edit) {
    await editing.edit(edit);
    inStep(LAST_STEP, () => changeTab("fight", { ask: "odds" }));
  }
  const plans = answer?.plans ?? [];
  function give(label: string) {
    const plan = plans.find((own) => own.label === label);
    if (plan) apply({ kind: "order", orders: plan.orders });
  }
  return (
    <>
      <WeaponsWanted editing={editing} />
      <div class="row">
        {ask.kind === "even" &&
          answer?.evenNumbers.map((count) => (
            <button key={count} type="button" onClick={() => apply({ kind: "count", name: ask.against, count })}>
              Make it {count} {ask.against}
            </button>
          ))}
        {plans.length === 1 &&
          plans.map(({ label }) => (
            <button key={label} type="button" onClick={() => give(label)}>
              Give these orders: {label}
            </button>
          ))}
      </div>
      {plans.length > 1 && (
        <Picker
          label="Give one of these orders"
          placeholder="It is then written into the fight"
          choices={plans.map(({ label }) => ({ name: label, label, about: "" }))}
          isDrastic
          onPick={give}
        />
      )}
    </>
  );
}
