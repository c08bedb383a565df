import { useEffect, useState } from "preact/hooks";
import type { Lists } from "#engine";
import { Problems } from "./controls/Problems.tsx";
import { Undo } from "./controls/toasts.tsx";
import { Embedded } from "./Embedded.tsx";
import { problem } from "./engine/calls.ts";
import { useCall } from "./engine/hooks.ts";
import { desk, opening } from "./engine/pool.ts";
import { Fight } from "./fight/Fight.tsx";
import { HouseRule } from "./house/HouseRule.tsx";
import { Matchup } from "./matchup/Matchup.tsx";
import { HOUSE_RULE } from "./questions.ts";
import type { Tab } from "./state.ts";
import { change, isLinkDamaged, lastLoss, useStore } from "./store.ts";

const TABS: [Tab, string][] = [
  ["matchup", "Matchup"],
  ["fight", "Fight"],
  ["house", "House rule"],
];
const VIEWS = { matchup: Matchup, fight: Fight, house: HouseRule };
const DAMAGED = problem(
  "this link is damaged or too large, so its question is not the one shown below",
  "check that the whole of it was copied",
);

const NO_LISTS: Lists = {
  weapons: [],
  missiles: [],
  monsters: [],
  spells: [],
  devices: [],
  classes: [],
  armours: [],
  items: [],
  magicWeapons: [],
  rulesets: [],
  cookbook: [],
  examples: [],
  houseRule: { name: HOUSE_RULE, label: "My house rule", about: "" },
  glossary: [],
  scenarioFields: [],
  memberFields: [],
  encounterFields: [],
};

export function App() {
  const state = useStore();
  const [isOpen, setOpen] = useState(false);
  useEffect(() => void opening.then(() => setOpen(true)), []);
  // A matchup is answered before the lists are drawn up. The other tabs need the examples.
  const { value: loaded, problems } = useCall(desk, "lists", isOpen || state.tab !== "matchup" ? [] : undefined);
  const houseRule = useCall(desk, "house_choice", loaded && [state.house.text]).value ?? NO_LISTS.houseRule;
  const lists = { ...(loaded ?? NO_LISTS), houseRule };
  const canShow = loaded !== undefined || state.tab === "matchup";
  const View = VIEWS[state.tab];
  if (state.embed && canShow) return <Embedded state={state} lists={lists} />;
  if (state.embed) return <Problems problems={problems} />;
  return (
    <>
      <header class="masthead">
        <div>
          <h1>speedfactor</h1>
          <p>Combat odds for AD&amp;D first edition, under any reading of the rules</p>
        </div>
        <nav aria-label="Questions">
          {TABS.map(([tab, label]) => (
            <button
              key={tab}
              type="button"
              aria-current={tab === state.tab ? "page" : undefined}
              onClick={() => change({ tab })}
            >
              {label}
            </button>
          ))}
        </nav>
      </header>
      <main aria-busy={!loaded}>
        {isLinkDamaged() && <Problems problems={[DAMAGED]} />}
        <Problems problems={problems} />
        {canShow && <View state={state} lists={lists} />}
        <Undo loss={lastLoss()} />
      </main>
      <footer class="colophon">
        Everything is worked out in your browser, and nothing is sent anywhere. The tables were compiled by a language
        model from third-party transcriptions, not from the printed books. Not affiliated with or endorsed by Wizards of
        the Coast.
      </footer>
    </>
  );
}
