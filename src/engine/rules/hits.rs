//! An attack in which more than the dice has a say: traits, house rules, a caster or the helpless.

use super::facts::Subject;
use super::formulas::Occasion;
use super::odds::{self, Circumstances, Odds};
use super::traits::{self, Cause, Throw};
use super::{casting, corridor, damage, scenes};
use crate::dice::{Check, Dice, Purpose, Slot};
use crate::engine::log::Event;
use crate::engine::state::Turn;
use crate::engine::{Act, ActKind, Fight, Id, Status};
use crate::formula::Formula;
use crate::scenario::{Takes, Trigger};

/// A blow earns no more than this many others, so that one that always earns another must stop.
const MOST_EXTRA_BLOWS: usize = 100;

/// The attack, and any blows that it earns.
#[inline(never)]
pub fn roll_with_care(fight: &mut Fight<impl Dice>, act: &Act, slot: Slot, odds: &Odds) {
    strike(fight, act, slot, odds);
    if fight.state[act.actor].turn.owes_a_blow {
        strike_again(fight, *act);
    }
}

#[cold]
fn strike_again(fight: &mut Fight<impl Dice>, mut act: Act) {
    let actor = act.actor;
    for _ in 0..MOST_EXTRA_BLOWS {
        let is_owed = std::mem::take(&mut fight.state[actor].turn.owes_a_blow) && act.kind == ActKind::Blow;
        let Some(target) = is_owed.then(|| next_target(fight, &act)).flatten() else { break };
        act = Act { target, pass: Act::EXTRA, ..act };
        fight.tell(|_| Event::ExtraBlow { actor, target });
        let nth = fight.state[actor].turn.next_roll();
        let odds = odds::of(fight, &act, target, Circumstances::NONE);
        strike(fight, &act, fight.slot(Purpose::ExtraBlow, actor, nth), &odds);
    }
}

/// The same foe if it stands, and else any other in reach.
fn next_target(fight: &mut Fight<impl Dice>, act: &Act) -> Option<Id> {
    let (view, actor) = (fight.view(), act.actor);
    let (state, scene) = (view.state, scenes::scene_if_any(view, act));
    let is_open = |&foe: &Id| {
        state[foe].vitals.status == Status::Standing
            && state.gap_in(scene, actor, foe) <= corridor::reach(view, actor)
            && corridor::allows(view, actor, foe)
    };
    if is_open(&act.target) {
        return Some(act.target);
    }
    let foes: Vec<Id> = state.lines[state[actor].side.other()].iter().copied().filter(is_open).collect();
    let nth = fight.state[actor].turn.next_roll();
    let slot = fight.slot(Purpose::ExtraBlow, actor, nth);
    (!foes.is_empty()).then(|| foes[fight.dice.pick(slot, foes.len() as u32) as usize])
}

#[inline(always)]
fn strike(fight: &mut Fight<impl Dice>, act: &Act, slot: Slot, odds: &Odds) {
    let Act { actor, target, .. } = *act;
    if fight.state[target].magic.casting.is_some() && odds.takes != Takes::Nothing {
        casting::threaten(fight, target, act);
    }
    if fight.harmless {
        return;
    }
    let figure = &mut fight.state[actor];
    figure.turn.hits *= u8::from(act.part != 0);
    let cause = |roll| Cause { throw: Throw { roll, ..Throw::new(odds) }, ..Cause::new(act, target, 0) };
    let had_fallen = fight.state[target].vitals.status == Status::Slain;
    traits::fire(fight, Trigger::Attacking, actor, || cause(0));
    if odds.takes == Takes::Nothing {
        return fight.tell(|_| Event::Unharmed { figure: target });
    }
    let is_helpless = !fight.state[target].stands_at(act.tick);
    let check = if is_helpless {
        // The helpless are hit without a roll (DMG 70).
        fight.tell(|_| Event::HitsTheHelpless { target });
        Check { face: 0, made: true }
    } else {
        roll_to_hit(fight, slot, odds.needed, cause)
    };
    if check.made {
        hit(fight, slot, odds, cause(check.face), is_helpless, had_fallen);
    } else if fight.state[actor].modifiers.triggers.has(Trigger::Missing) {
        let mut cause = cause(check.face);
        if fight.encounter.traits.read_the_dice_of_a_miss {
            cause.throw.dice = fight.dice.total(slot.twin(), odds.dice) - odds.attack.bonus;
        }
        traits::react(fight, Trigger::Missing, actor, cause, None);
    }
}

#[inline(never)]
fn hit(fight: &mut Fight<impl Dice>, slot: Slot, odds: &Odds, mut cause: Cause, is_helpless: bool, had_fallen: bool) {
    let (act, Act { actor, target, .. }) = (cause.act, *cause.act);
    roll_damage(fight, slot, odds, is_helpless, &mut cause);
    let on_the_victim = |damage| Cause { foe: actor, kinds: odds.attack.kinds, damage, ..cause };
    let (rolled, on_the_attacker) = (cause.damage, |damage| Cause { damage, ..cause });
    let points = traits::fire(fight, Trigger::AboutToHit, actor, || cause).unwrap_or(rolled);
    let points = traits::fire(fight, Trigger::AboutToBeHit, target, || on_the_victim(points)).unwrap_or(points);
    if points == 0 && rolled > 0 {
        return;
    }
    fight.state[actor].turn.hits = fight.state[actor].turn.hits.saturating_add(1);
    damage::apply(fight, target, on_the_victim(points));
    if fight.state[target].magic.casting.is_some() {
        casting::disturb(fight, target, act, points, true);
    }
    traits::fire(fight, Trigger::Hitting, actor, || on_the_attacker(points));
    traits::fire(fight, Trigger::BeingHit, target, || on_the_victim(points));
    if !had_fallen && fight.state[target].vitals.status == Status::Slain {
        traits::fire(fight, Trigger::Felling, actor, || on_the_attacker(points));
    }
}

/// `cause` gives the attack as formulas know it, from the face of the d20.
#[inline(always)]
fn roll_to_hit<'a>(fight: &mut Fight<impl Dice>, slot: Slot, needed: i32, cause: impl Fn(i32) -> Cause<'a>) -> Check {
    // Exact odds follow each face only where something asks for it.
    let mut check = if fight.encounter.traits.read_the_roll {
        let face = fight.dice.pick(slot, 20) as i32 + 1;
        Check { face, made: face >= needed }
    } else {
        fight.dice.d20(slot, needed)
    };
    if let Some(hits) = &fight.encounter.rules.options.attacks.hits {
        check.made = reckon(fight, hits, &cause(check.face)) != 0.0;
    }
    fight.tell(|_| Event::AttackRoll { needed, check });
    check
}

#[inline(always)]
fn roll_damage(fight: &mut Fight<impl Dice>, slot: Slot, odds: &Odds, is_helpless: bool, cause: &mut Cause) {
    let (rules, Act { actor, pass, part, .. }) = (&fight.encounter.rules.options.attacks, *cause.act);
    let roll = odds.dice.roll();
    let in_advance =
        ((pass, part) == (1, 0)).then(|| std::mem::replace(&mut fight.state[actor].turn.damage, Turn::UNROLLED));
    let rolled = match in_advance.filter(|&rolled| rolled != Turn::UNROLLED) {
        _ if is_helpless && rules.helpless_take_most => roll.most(),
        Some(rolled) => rolled.into(),
        None if rules.explodes > 0 && roll.sides > 1 => {
            roll.plus
                + (0..roll.count)
                    .map(|nth| explode(fight, actor, roll.sides, (nth == 0).then_some(slot.twin())))
                    .sum::<i32>()
        }
        None => fight.dice.total(slot.twin(), odds.dice),
    };
    cause.throw.dice = rolled - (roll.most() - cause.throw.most);
    cause.damage = odds.whole_damage(rolled);
    if let Some(formula) = &rules.damage {
        cause.damage = reckon(fight, formula, cause).clamp(0.0, 1e6) as i32;
    }
    cause.damage = damage::taken(cause.damage, odds.takes);
}

/// A die that is rolled again, and added, while it shows its highest face.
fn explode(fight: &mut Fight<impl Dice>, actor: Id, sides: u32, mut slot: Option<Slot>) -> i32 {
    let mut total = 0;
    for again in 0..=fight.encounter.rules.options.attacks.explodes {
        let nth = fight.state[actor].turn.next_roll();
        let slot = slot.take().unwrap_or(fight.slot(Purpose::ExtraBlow, actor, nth));
        let face = fight.dice.pick(slot, sides) + 1;
        total += face as i32;
        if again > 0 {
            fight.tell(|_| Event::Explodes { sides, face });
        }
        if face < sides {
            break;
        }
    }
    total
}

/// One of the ruleset's formulas, of the attacker and its target.
fn reckon(fight: &mut Fight<impl Dice>, formula: &Formula, cause: &Cause) -> f64 {
    let mut occasion = Occasion::new(fight, Purpose::Effect, cause.act.actor);
    let parties = Some((cause.act, [cause.act.actor, cause.foe]));
    Subject { id: cause.act.actor, cause: Some((cause, cause.foe)), parties, given: &[] }.reckon(
        fight,
        formula,
        &mut occasion,
    )
}
