// The compact view that a blog embeds: a few controls, the sentence and one chart.

import { Answer } from "./answer/Answer.tsx";
import { useRun } from "./engine/hooks.ts";
import { EmbeddedFight } from "./fight/EmbeddedFight.tsx";
import { Trial, useTrial } from "./house/Trial.tsx";
import { Picks } from "./matchup/Matchup.tsx";
import { type Given, matchupQuestion } from "./questions.ts";
import { addressOf } from "./store.ts";

function EmbeddedMatchup(given: Given) {
  const run = useRun(matchupQuestion(given.state), given.state.trials);
  return (
    <>
      <div class="few">
        <Picks {...given} isCompact />
      </div>
      <Answer run={run} isCompact />
    </>
  );
}

const EmbeddedRule = (given: Given) => <Trial {...given} trial={useTrial(given)} />;

const VIEWS = { matchup: EmbeddedMatchup, fight: EmbeddedFight, house: EmbeddedRule };

export function Embedded(given: Given) {
  const View = VIEWS[given.state.tab];
  return (
    <main class="embedded">
      <h1 class="unseen">speedfactor</h1>
      <View {...given} />
      <a href={addressOf({ ...given.state, embed: false })} target="_blank" rel="noopener">
        Open in speedfactor
      </a>
    </main>
  );
}
