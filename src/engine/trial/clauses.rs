//! Trying a ruleset's timing clauses on a scenario before the run, so that a fault is found at once.

use crate::engine::questions::timing::{Case, Moments, Particulars, Stop};
use crate::engine::state::ActKind;
use crate::engine::tables::{Encounter, TimingKey, Troop};
use crate::error::Fault;
use crate::rules::Activity;
use crate::scenario::{Action, Trigger};
use crate::sides::Side;

/// The most cases tried before the run. Any beyond them are still caught as they come up.
const MOST_CASES: usize = 200_000;

/// Whether, between two alike, the clauses favour the die that `wins` says is the worse.
pub fn loser_goes_first(encounter: &Encounter) -> bool {
    let initiative = &encounter.rules.options.initiative;
    let Some(key) = encounter.troops.iter().find_map(|troop| Some(troop.melee.as_ref()?.key)) else {
        return false;
    };
    let [low, high] = [initiative.die.least(), initiative.die.most()].map(|die| die as u8);
    let mut moments = Moments::default();
    let [low, high] = [[low, high], [high, low]].map(|dice| {
        let acts = moments
            .work_out(encounter, Case { own: key, target: key, dice, round: 1 }, Particulars::default(), &[])
            .ok()?
            .acts;
        let act = acts.first().filter(|act| act.kind == ActKind::Blow)?;
        Some(moments.get(act.moment).clone())
    });
    low.zip(high).is_some_and(|(low, high)| if initiative.low_wins { high < low } else { low < high })
}

/// Every key that a troop could take up.
fn keys(encounter: &Encounter, troop: &Troop) -> Vec<TimingKey> {
    let (mut keys, modifiers) = (Vec::new(), &troop.opening_modifiers);
    for weapon in troop.melee.iter().chain(&troop.missile) {
        for round in 1..=encounter.last_round.min(4) {
            let key = weapon.key.with_routines(weapon.routines.in_round(round, modifiers) * weapon.timed_as);
            keys.push(key);
            if key.activity() == Activity::Blow && !encounter.starts_in_reach() {
                let arriving = |contact| {
                    [0, 1, 2].map(|charge| key.with_contact(contact).with_charge(charge > 0).with_charging(charge > 1))
                };
                keys.extend((1..=10).flat_map(arriving));
            }
        }
    }
    for castable in &troop.magic {
        let time = castable.time.roll();
        keys.extend((time.least()..=time.most()).map(|time| castable.key.with_time(time as u16)));
    }
    if troop.turning_level.is_some()
        || encounter.combatant(troop.members.start).orders.actions.contains(&Action::TurnUndead)
    {
        keys.push(TimingKey::new(troop.idle_key.profile(), Activity::Turning));
    }
    if modifiers.triggers.has(Trigger::Gazing) {
        keys.push(TimingKey::new(troop.idle_key.profile(), Activity::Gaze));
    }
    if keys.is_empty() {
        keys.push(troop.idle_key);
    }
    let delay = troop.delays.first().copied().unwrap_or(0);
    keys.into_iter().map(|key| key.with_delay(delay).with_pace(modifiers)).collect()
}

/// Works out the timing for every pair of keys and every fall of the dice.
pub fn try_every_case(encounter: &Encounter) -> Result<(), Fault> {
    let [first, second] = Side::BOTH.map(|side| {
        let own =
            encounter.troops.iter().zip(encounter.scenario.everyone()).filter(|(_, combatant)| combatant.side == side);
        let mut all: Vec<TimingKey> = own.flat_map(|(troop, _)| keys(encounter, troop)).collect();
        all.sort_unstable_by_key(|key| key.bits());
        all.dedup();
        all
    });
    let rules = &encounter.rules.options.initiative;
    let faces = rules.die.least() as u8..=rules.die.most() as u8;
    let dice: Vec<(u8, u8)> = faces
        .clone()
        .flat_map(|own| faces.clone().map(move |foe| (own, foe)))
        .filter(|(own, foe)| own != foe || !rules.reroll_ties)
        .collect();
    let (mut moments, mut budget) = (Moments::default(), MOST_CASES);
    for round in 1..=encounter.last_round.min(encounter.rules.timing.last_distinct_round + 1) {
        for (one, other) in
            first.iter().flat_map(|one| second.iter().flat_map(move |other| [(one, other), (other, one)]))
        {
            for &(own, foe) in &dice {
                let case = Case { own: *one, target: *other, dice: [own, foe], round };
                try_case(encounter, &mut moments, (case, false), &mut Vec::new(), &mut budget)?;
                if !encounter.starts_in_reach() && one.activity() == Activity::Blow && one.contact() == 0 {
                    try_case(encounter, &mut moments, (case, true), &mut Vec::new(), &mut budget)?;
                }
            }
            if budget == 0 {
                return Ok(());
            }
        }
    }
    Ok(())
}

fn try_case(
    encounter: &Encounter,
    moments: &mut Moments,
    (case, is_movement): (Case, bool),
    rolls: &mut Vec<(u32, i32)>,
    budget: &mut usize,
) -> Result<(), Fault> {
    if *budget == 0 || rolls.len() > 3 {
        return Ok(());
    }
    *budget -= 1;
    match moments.work_out(encounter, case, Particulars { is_movement, ..Particulars::default() }, rolls) {
        Ok(_) => Ok(()),
        Err(Stop::Fault(fault)) => Err(fault),
        Err(Stop::NeedsDie { nth, sides }) => (1..=sides as i32).try_for_each(|face| {
            rolls.push((nth, face));
            let tried = try_case(encounter, moments, (case, is_movement), rolls, budget);
            rolls.pop();
            tried
        }),
    }
}
