// Every fall of the initiative dice, and the round that the chosen one gives.

import type { Grid } from "#engine";
import { Account } from "../answer/Account.tsx";
import { Picture } from "../answer/figures.tsx";
import { useLook } from "../answer/look.ts";
import { Select } from "../controls/fields.tsx";
import { Problems, sentence } from "../controls/Problems.tsx";
import { useCall } from "../engine/hooks.ts";
import { players } from "../engine/pool.ts";
import { type Given, matchupQuestion, rulesLabel } from "../questions.ts";
import { changeTab, inStep, LAST_STEP } from "../store.ts";

type Throw = [number, number];

/** The charts' own marks, so that colour never carries the meaning alone. */
const MARKS = ["●", "=", "◆", "○"];
const ARROWS: Record<string, Throw> = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

function Squares({ grid, chosen }: { grid: Grid; chosen?: Throw }) {
  const [one, other] = grid.rivals;
  const verdicts = [`${one} first`, "Together", `${other} first`, "Not settled by these dice"];
  const [focusRow, focusColumn] = chosen ?? [1, 1];

  function move(event: KeyboardEvent & { currentTarget: HTMLElement }, [row, column]: Throw) {
    const step = ARROWS[event.key];
    if (!step) return;
    event.preventDefault();
    const next = event.currentTarget
      .closest("tbody")
      ?.rows[row + step[0] - 1]?.cells[column + step[1]]?.querySelector("button");
    next?.focus();
    inStep(LAST_STEP, () => next?.click());
  }

  return (
    <div class="squares">
      <span class="across">{other}’s die</span>
      <span class="down">{one}’s die</span>
      <table aria-label="Initiative dice" data-repeats>
        <thead>
          <tr>
            <td />
            {grid.cells.map((_, column) => (
              <th key={column} scope="col">
                {column + 1}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {grid.cells.map((cells, row) => (
            <tr key={row}>
              <th scope="row">{row + 1}</th>
              {cells.map((verdict, column) => {
                const dice: Throw = [row + 1, column + 1];
                const hasFocus = dice[0] === focusRow && dice[1] === focusColumn;
                return (
                  <td key={column}>
                    <button
                      type="button"
                      class={`verdict-${verdict}`}
                      aria-label={`${one} rolls ${dice[0]}, ${other} rolls ${dice[1]}: ${verdicts[verdict]}`}
                      aria-pressed={hasFocus && chosen !== undefined}
                      tabIndex={hasFocus ? 0 : -1}
                      onClick={() => changeTab("matchup", { dice })}
                      onKeyDown={(event) => move(event, dice)}
                    >
                      {MARKS[verdict]}
                    </button>
                  </td>
                );
              })}
            </tr>
          ))}
        </tbody>
      </table>
      <ul class="legend">
        {verdicts.map(
          (text, verdict) =>
            grid.cells.flat().includes(verdict) && (
              <li key={text}>
                <span class={`verdict-${verdict}`} aria-hidden="true">
                  {MARKS[verdict]}
                </span>{" "}
                {text}
              </li>
            ),
        )}
      </ul>
    </div>
  );
}

export function Dice({ state, lists }: Given) {
  const { attacker, spells, rules, shown, dice } = state.matchup;
  const { ref, look } = useLook<HTMLElement>();
  const picks = [state.matchup[attacker], spells, rules];
  const one = picks.map((names, nth) =>
    names
      .filter((name) => name === shown[nth])
      .concat(names)
      .slice(0, 1),
  );
  const [attackers = [], oneSpell = [], oneRuleset = []] = one;
  const matchup = { ...state.matchup, [attacker]: attackers, spells: oneSpell, rules: oneRuleset, leaveOut: [] };
  const question = matchupQuestion({ ...state, matchup });
  const grid = useCall(players, "grid", [question]);
  const chosen = dice?.every((face) => face <= (grid.value?.cells.length ?? 0)) ? dice : undefined;
  const round = useCall(players, "tell", chosen && look && [question, { kind: "dice", dice: chosen }, 0, look]);
  const step = chosen && round.value;

  return (
    <section class="dice" aria-labelledby="dice" ref={ref}>
      <div class="inset">
        <h2 id="dice">The initiative dice</h2>
        <div class="few">
          {picks.map(
            (names, nth) =>
              names.length > 1 && (
                <Select
                  key={nth}
                  label={["Dice for", "Against", "Under"][nth] ?? ""}
                  value={one[nth]?.[0] ?? ""}
                  options={names.map((name) => [name, rulesLabel(lists, name)])}
                  onChange={(name) =>
                    changeTab("matchup", { shown: one.map((own, at) => (at === nth ? name : own.join())) })
                  }
                />
              ),
          )}
        </div>
        {grid.problems.map(({ cause, mend }) => (
          <p key={cause} class="quiet">{`${sentence(cause)} ${sentence(mend)}`}</p>
        ))}
        {grid.value && (
          <div class={grid.isFresh ? "beside" : "beside stale"}>
            <Squares grid={grid.value} chosen={chosen} />
            <div aria-live="polite">
              {!chosen && <p class="prompt">Choose a square to see that round, with the reason for its order.</p>}
              <Problems problems={round.problems} />
              {step && <Account step={step} />}
            </div>
          </div>
        )}
      </div>
      {step?.timeline && <Picture chart={step.timeline} />}
    </section>
  );
}
