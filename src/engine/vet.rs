//! Before the run: refuses what cannot be played under this ruleset, and notes what it ignores.

use super::clock::{Case, Clock, Stop};
use super::event::Kind;
use super::measures::MOST_PAIRS;
use super::stance::Stance;
use super::state::REACH;
use super::troop::Troop;
use super::{Board, morale};
use crate::error::{Fault, Result};
use crate::input::{Findings, Note};
use crate::rules::{Deed, Fact};
use crate::scenario::{Action, Combatant, Reach, Role, Working};
use crate::sides::Side;
use crate::tables::SetAgainst;

/// The most cases tried before the run. Any beyond them are still caught as they come up.
const MOST_CASES: usize = 200_000;

pub fn check(board: &Board) -> Result<Vec<Note>> {
    let findings = Findings::default();
    for (troop, combatant) in board.troops.iter().zip(&board.scenario.combatants) {
        findings.keep(check_declaration(board, troop, combatant));
        note_ignored(board, combatant, &findings);
    }
    if board.rules.timing.can_fail {
        findings.keep(try_every_case(board));
    }
    let (scenario, options) = (&board.scenario, &board.rules.options);
    if scenario.outdoors && !scenario.starts_in_reach() {
        findings.note(
            "",
            format!(
                "outdoors, an inch is {} feet of range and {} of movement",
                options.missiles.outdoor_inch, options.movement.outdoor_inch
            ),
        );
    }
    if loser_goes_first(board) {
        findings.note(
            "",
            format!(
                "under {}, the side that loses by initiative.wins goes first: the [[timing]] clauses decide the order",
                board.rules.name
            ),
        );
    }
    if board.measures.by_side {
        findings
            .note("", format!("with more than {MOST_PAIRS} pairs of foes, who acts first is given side against side"));
    }
    findings.finish()
}

fn check_declaration(board: &Board, troop: &Troop, combatant: &Combatant) -> Result<(), Fault> {
    let (scenario, name) = (&board.scenario, &combatant.name);
    let (feet, gap) = (scenario.distance, 12 * scenario.distance);
    let action = troop.orders.action(1);
    let refuse =
        |field, cause: String, mend: &str| Err(combatant.place_of(field).fault(format!("{name} {cause}"), mend));
    let first_work = troop.works.iter().find(|work| action.works(work.item));
    let foes = board.troops.iter().zip(&scenario.combatants).filter(|(_, foe)| foe.side != combatant.side);
    let pace = |troop: &Troop, one: &Combatant| troop.charge << u8::from(one.hasted);
    let closing = pace(troop, combatant)
        + foes.filter(|(foe, _)| foe.melee.is_some()).map(|(troop, foe)| pace(troop, foe)).max().unwrap_or(0);
    let segments = 10 + if scenario.surprise { 10 } else { 0 };
    match action {
        Action::Charge | Action::Set if gap <= REACH => {
            let what = if action == Action::Set { "set a weapon against a charge" } else { "charge" };
            refuse(
                "action",
                format!("cannot {what}: at {feet} feet the foe is already within reach"),
                "set a distance of more than 10 feet, or let it strike",
            )
        }
        Action::Charge if gap - REACH > segments * closing => {
            let cause = format!(
                "cannot charge {feet} feet: a charge must end within reach, and its own covers {} feet in a round",
                pace(troop, combatant) * 10 / 12
            );
            refuse(
                "action",
                cause,
                "shorten the distance, or take out the action: it will close, and charge when it can",
            )
        }
        _ if troop.orders.actions.contains(&Action::Set) && troop.set_against == SetAgainst::Never => refuse(
            "action",
            format!("cannot set this weapon against a charge under {}", board.rules.name),
            "give it a spear or a spiked pole arm, or the action \"wait\"",
        ),
        Action::Auto | Action::Shoot
            if troop.missile.is_some()
                && (action == Action::Shoot || first_work.is_none() && troop.melee.is_none())
                && gap > troop.ranges[2] =>
        {
            let weapon = combatant.shooting.as_ref().map_or("", |shooting| &shooting.missile.name);
            refuse(
                "missile",
                format!(
                    "cannot shoot: {feet} feet is beyond the {weapon}'s long range of {} feet",
                    troop.ranges[2] / 12
                ),
                "shorten the distance, or set outdoors = true, where range is in yards",
            )
        }
        _ => match first_work {
            Some(work) if gap > REACH && work.effect.as_ref().is_some_and(|effect| effect.reach != Reach::Any) => {
                refuse(
                    "cast",
                    format!("cannot reach a foe with {} at {feet} feet", work.name),
                    "set distance = 10, or cast another spell first",
                )
            }
            _ => Ok(()),
        },
    }
}

fn note_ignored(board: &Board, combatant: &Combatant, findings: &Findings) {
    let (scenario, rules) = (&board.scenario, &board.rules);
    let note = |text: String| findings.note(&combatant.name, text);
    let reads = |fact| rules.timing.reads(fact);
    let by_the_ruleset = [
        ("speed", reads(Fact::Speed)),
        ("length", reads(Fact::Length)),
        ("delay", reads(Fact::Delay)),
        ("initiative_bonus", reads(Fact::Bonus)),
        ("casting_time", reads(Fact::Time) || combatant.magic.iter().any(|magic| magic.time > Some(10))),
        ("activation_time", reads(Fact::Time)),
        ("armour", rules.options.attacks.against_armour || !combatant.gives("ac")),
        ("iaijutsu", rules.options.surprise.contest),
        ("moves_back", rules.options.movement.back_after_acting),
    ];
    for (field, _) in by_the_ruleset.iter().filter(|(field, used)| !used && combatant.gives(field)) {
        note(format!("{} ignores {field}", rules.name));
    }
    for (number, _) in
        combatant.numbers.iter().filter(|(name, _)| rules.timing.numbers.iter().all(|(known, _)| known != name))
    {
        note(format!("{} has no [numbers] entry for {number}, and ignores it", rules.name));
    }
    let by_a_switch = [
        ("surprise", scenario.surprise, &["surprises_on", "surprised_on", "iaijutsu"][..]),
        ("morale", scenario.morale, &["morale", "loyalty"]),
    ];
    for (switch, _, fields) in by_a_switch.iter().filter(|(_, on, _)| !on) {
        fields
            .iter()
            .filter(|field| combatant.gives(field))
            .for_each(|field| note(format!("{field} is ignored without {switch} = true")));
    }
    if let Some((score, dice)) = morale::own_score(combatant).filter(|_| scenario.morale) {
        let ours = rules.options.morale.roll;
        if combatant.role == Role::Player {
            note("player characters never check morale".to_owned());
        } else if dice != ours {
            note(format!(
                "a morale of {score} on {dice} is taken as {} on {ours}",
                morale::converted(score, dice, ours)
            ));
        }
    }
    let asks_for_persons = |foe: &Combatant| {
        foe.magic
            .iter()
            .filter_map(|magic| magic.effect.as_ref()?.affects.as_ref())
            .any(|affects| affects.reads(Working::Person as usize))
    };
    if combatant.class.is_none()
        && !combatant.gives("person")
        && scenario.on_side(combatant.side.other()).any(asks_for_persons)
    {
        note(format!("assumed person = {}, by its size, for spells such as hold person", combatant.person));
    }
    if scenario.morale && combatant.gives("loyalty") && combatant.role != Role::Hireling {
        note("loyalty is ignored without role = \"hireling\"".to_owned());
    }
    if !scenario.starts_in_reach() && combatant.orders.action(1) == Action::Strike {
        note("is out of reach, and charges or closes before striking".to_owned());
    }
    if [combatant.cover, combatant.concealment].iter().any(|percent| ![0, 25, 50, 75, 90].contains(percent)) {
        note("cover and concealment are rounded down to 25, 50, 75 or 90 percent".to_owned());
    }
}

/// Whether, between two alike, the clauses favour the die that `wins` says is the worse.
fn loser_goes_first(board: &Board) -> bool {
    let initiative = &board.rules.options.initiative;
    let Some(stance) =
        board.troops.iter().find_map(|troop| Some(Stance::new(troop.melee.as_ref()?.profile, Deed::Blow)))
    else {
        return false;
    };
    let [low, high] = [initiative.die.least(), initiative.die.most()].map(|die| stance.with_die(die as u8));
    let mut clock = Clock::default();
    let [low, high] = [(low, high), (high, low)].map(|(own, target)| {
        let plan = clock.work_out(board, Case { own, target, round: 1, movement: false }, &[]).ok()?;
        let act = clock.acts.get(plan.first as usize).filter(|act| act.kind == Kind::Blow)?;
        Some(clock.ladder.moment(act.rung).clone())
    });
    low.zip(high).is_some_and(|(low, high)| if initiative.low_wins { high < low } else { low < high })
}

/// Every stance that a troop could take up.
fn stances(board: &Board, troop: &Troop, combatant: &Combatant) -> Vec<Stance> {
    let mut stances = Vec::new();
    let rounds = 1..=u32::from(board.last_round.min(4));
    for (arm, deed) in [(&troop.melee, Deed::Blow), (&troop.missile, Deed::Shot)] {
        let Some(arm) = arm else { continue };
        let attacks = if arm.separate { arm.strikes.len() as u32 } else { 1 };
        for round in rounds.clone() {
            let stance = Stance::new(arm.profile, deed).with_routines(arm.rate.in_round(round) * attacks);
            stances.push(stance);
            if deed == Deed::Blow && !board.scenario.starts_in_reach() {
                stances.extend(
                    (1..=10).flat_map(|contact| {
                        [false, true].map(|charge| stance.with_contact(contact).with_charge(charge))
                    }),
                );
            }
        }
    }
    for work in &troop.works {
        let time = work.time.roll();
        stances.extend(
            (time.least()..=time.most()).map(|time| Stance::new(work.profile, work.deed).with_time(time as u16)),
        );
    }
    if troop.orders.actions.contains(&Action::Turn) {
        stances.push(Stance::new(troop.idle_profile, Deed::Turning));
    }
    if stances.is_empty() {
        stances.push(Stance::new(troop.idle_profile, Deed::Idle));
    }
    let delay = troop.orders.delays.first().copied().unwrap_or(0);
    stances
        .into_iter()
        .map(|stance| stance.with_delay(delay).with_hasted(combatant.hasted).with_slowed(combatant.slowed))
        .collect()
}

/// Works out the timing for every pair of stances and every fall of the dice.
fn try_every_case(board: &Board) -> Result<(), Fault> {
    let [first, second] = Side::BOTH.map(|side| {
        let own = board.troops.iter().zip(&board.scenario.combatants).filter(|(_, combatant)| combatant.side == side);
        let mut all: Vec<Stance> = own.flat_map(|(troop, combatant)| stances(board, troop, combatant)).collect();
        all.sort_unstable_by_key(|stance| stance.bits());
        all.dedup();
        all
    });
    let rules = &board.rules.options.initiative;
    let faces = rules.die.least() as u8..=rules.die.most() as u8;
    let dice: Vec<(u8, u8)> = faces
        .clone()
        .flat_map(|own| faces.clone().map(move |foe| (own, foe)))
        .filter(|(own, foe)| own != foe || !rules.reroll_ties)
        .collect();
    let (mut clock, mut budget) = (Clock::default(), MOST_CASES);
    for round in 1..=board.last_round.min(board.rules.timing.last_distinct_round + 1) {
        for (one, other) in
            first.iter().flat_map(|one| second.iter().flat_map(move |other| [(one, other), (other, one)]))
        {
            for &(own, foe) in &dice {
                let case = Case { own: one.with_die(own), target: other.with_die(foe), round, movement: false };
                try_case(board, &mut clock, case, &mut Vec::new(), &mut budget)?;
                if !board.scenario.starts_in_reach() && one.deed() == Deed::Blow && one.contact() == 0 {
                    try_case(board, &mut clock, Case { movement: true, ..case }, &mut Vec::new(), &mut budget)?;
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
    board: &Board,
    clock: &mut Clock,
    case: Case,
    rolls: &mut Vec<(u32, i32)>,
    budget: &mut usize,
) -> Result<(), Fault> {
    if *budget == 0 || rolls.len() > 3 {
        return Ok(());
    }
    *budget -= 1;
    match clock.work_out(board, case, rolls) {
        Ok(_) => Ok(()),
        Err(Stop::Fault(fault)) => Err(fault),
        Err(Stop::NeedsDie { nth, sides }) => (1..=sides as i32).try_for_each(|face| {
            rolls.push((nth, face));
            let tried = try_case(board, clock, case, rolls, budget);
            rolls.pop();
            tried
        }),
    }
}
