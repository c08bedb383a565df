// A house rule against its base, on something in which it makes a difference.

import { Answer } from "../answer/Answer.tsx";
import { Picker } from "../controls/Picker.tsx";
import { type Called, type Run, useCall, useRun } from "../engine/hooks.ts";
import { desk, players } from "../engine/pool.ts";
import { type Given, houseQuestion, houseText, rulesLabel, subjectOf } from "../questions.ts";
import { changeTab } from "../store.ts";

/** The chart of what a rule changes. */
const DIFFERENCE = "chart-difference";

/** The settings that a matchup's one round cannot show in full, since nobody falls in it. */
const OF_A_WHOLE_FIGHT = /^(trait|attacks|saves|hit_points|dying|morale)\b/;

interface Tried {
  run: Run;
  differences: Called<"differences">;
  /** It changes nothing, so there is nothing to play. */
  isBlank: boolean;
  /** Where it was found to make a difference, or `null` if it made none anywhere. */
  found?: string | null;
  /** The search for it did not come to its end. */
  gaveUp: boolean;
}

function grounds({ lists }: Given) {
  return [
    { name: "matchup", label: "The matchup", about: "As it stands on the Matchup tab" },
    { name: "fight", label: "The fight", about: "As it stands on the Fight tab" },
    ...lists.examples.map(({ name, title }) => ({ name, label: title, about: "" })),
  ];
}

export function useTrial(given: Given): Tried {
  const { house, trials } = given.state;
  const differences = useCall(desk, "differences", [houseText(given.state)]);
  const own = differences.isFresh ? differences.value : undefined;
  const base = house.base || (differences.value?.base ?? given.lists.rulesets[0]?.name ?? "");
  const isBlank = house.text === "" || (differences.value?.rows.length === 0 && !house.base && !house.triedOn);

  const first = own?.rows.some(([key]) => OF_A_WHOLE_FIGHT.test(key)) ? "fight" : "matchup";
  const names = [...new Set([first, ...grounds(given).map(({ name }) => name)])];
  const question = { ...houseQuestion(given, "matchup", base), metric: "", leaveOut: [] };
  const subjects = names.map((name) => subjectOf(given, name));
  const isSought = house.triedOn === "" && own !== undefined && !isBlank;
  const search = useCall(players, "where_it_tells", isSought ? [{ question, subjects }] : undefined);
  const found = search.isFresh ? (names[search.value ?? -1] ?? null) : undefined;
  const isHeld = isBlank || !differences.isFresh || (isSought && !search.isFresh);
  const run = useRun(houseQuestion(given, house.triedOn || (found ?? "fight"), base), trials, isHeld);
  return { run, differences, isBlank, found, gaveUp: search.problems.length > 0 };
}

export function Trial({ trial, ...given }: Given & { trial: Tried }) {
  const { embed, house } = given.state;
  const { run, differences, isBlank, found, gaveUp } = trial;
  const ownBase = differences.value?.base ?? "";
  if (isBlank) {
    return (
      <section class="prompt" aria-label="Answer" aria-busy={!differences.isFresh}>
        So far this is no different from {rulesLabel(given.lists, ownBase) || "its base"}.
        {!embed && " Tick a rule or change an option, and the two will be played on the same dice."}
      </section>
    );
  }
  // An embed's readers cannot see the other tabs.
  const all = grounds(given).map((own) => (embed ? { ...own, about: "" } : own));
  const place = all.find(({ name }) => name === (found ?? "fight"));
  const nowhere = gaveUp
    ? "It made no difference in the examples that there was time for."
    : "It made no difference in any example.";
  const hint =
    found === null
      ? `${nowhere}${embed ? "" : " On the Fight tab, build a fight that calls on it."}`
      : found && `${place?.label}${place?.about && `, ${place.about.replace("As", "as")}`}`;
  const toOwnBase = () =>
    house.base &&
    ownBase &&
    house.base !== ownBase && (
      <div class="row">
        <button type="button" onClick={() => changeTab("house", { base: "" })}>
          Compare it with {rulesLabel(given.lists, ownBase)}
        </button>
      </div>
    );
  return (
    <>
      <Picker
        label="Try it on"
        choices={[{ name: "", label: "Wherever it makes a difference", about: "" }, ...all]}
        value={house.triedOn}
        hint={house.triedOn ? undefined : hint || "Looking…"}
        onPick={(triedOn) => changeTab("house", { triedOn, leaveOut: [], metric: "" })}
      />
      <Answer
        run={run}
        lead={DIFFERENCE}
        isCompact={embed}
        offers={toOwnBase}
        leftOut={
          embed ? undefined : { names: house.leaveOut, onChange: (leaveOut) => changeTab("house", { leaveOut }) }
        }
      />
    </>
  );
}
