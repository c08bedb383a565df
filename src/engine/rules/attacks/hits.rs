//! The attack roll and the damage, and the say that traits and house rules have in them (DMG 70).

use super::damage;
use crate::dice::{Address, Check, Dice, Purpose};
use crate::engine::questions::facts::{AttackFacts, Cause, Subject};
use crate::engine::questions::odds::{Circumstances, Odds};
use crate::engine::questions::reach::{Radius, Swing};
use crate::engine::questions::{View, protection, reach, scenes};
use crate::engine::rules::Fight;
use crate::engine::rules::formulas::Occasion;
use crate::engine::rules::log::Event;
use crate::engine::rules::magic::{casting, sanctuary, triggers};
use crate::engine::state::{Act, ActKind, Status, ThisRound};
use crate::engine::tables::{Id, Kinds, Needs};
use crate::formula::Formula;
use crate::rules::Activity;
use crate::scenario::{Takes, Trigger};

/// A blow earns no more than this many others, so that one that always earns another must stop.
const MOST_EXTRA_BLOWS: usize = 100;

/// Rolls one attack, and any blows that it earns. A shot has its `range`.
#[inline(always)]
pub fn roll(fight: &mut Fight<impl Dice>, act: &Act, address: Address, range: Option<u8>, how: Circumstances) {
    if fight.state[act.target].modifiers.triggers.has(Trigger::BeingAttacked) {
        roll_unless_turned_aside(fight, act, address, range, how);
    } else {
        roll_at_its_target(fight, act, address, range, how);
    }
}

#[inline(never)]
fn roll_unless_turned_aside(
    fight: &mut Fight<impl Dice>,
    act: &Act,
    address: Address,
    range: Option<u8>,
    how: Circumstances,
) {
    let (troop, scene) = (fight.troop(act.actor), scenes::scene_if_any(fight.view(), act));
    let weapon = if range.is_some() { &troop.missile } else { &troop.melee };
    let kinds = weapon.as_ref().map_or(Kinds::empty(), |weapon| weapon.attacks[usize::from(act.part)].kinds);
    let can_be_reached = |view: View, foe: Id| match range {
        Some(_) => Radius::of_bowshot(view, act.actor, scene).finds(&view.state[foe]),
        None => Swing::of(view.state, act.actor, scene).takes_in(view.state, &view.state[foe]),
    };
    let Some(target) = sanctuary::victim(fight, act, (act.target, kinds), can_be_reached) else { return };
    let (range, how) = match target == act.target {
        true => (range, how),
        false => (
            range.map(|_| reach::range_of_a_shot(troop, reach::gap(&fight.state, scene, act.actor, target))),
            how & Circumstances::CHARGE,
        ),
    };
    roll_at_its_target(fight, &Act { target, ..*act }, address, range, how);
}

#[inline(always)]
fn roll_at_its_target(
    fight: &mut Fight<impl Dice>,
    act: &Act,
    address: Address,
    range: Option<u8>,
    mut how: Circumstances,
) {
    if fight.encounter.needs.intersects(Needs::SHIELDS) && !how.intersects(Circumstances::FROM_BEHIND) {
        how.set(Circumstances::PAST_THE_SHIELD, gets_past_the_shield(fight, act.target));
    }
    let odds = fight.odds.of(&fight.state, act, range, how);
    if !fight.state.is_stirred && (odds.could_wound() || could_have_wounded(fight, act, range, how)) {
        fight.stir();
    }
    strike(fight, act, address, &odds);
    if fight.state[act.actor].this_round.owes_a_blow {
        strike_again(fight, *act);
    }
}

/// Whether an attack that cannot wound its target by the table could all the same, or could have wounded another.
#[cold]
fn could_have_wounded(fight: &mut Fight<impl Dice>, act: &Act, range: Option<u8>, how: Circumstances) -> bool {
    let Fight { encounter, state, odds, .. } = fight;
    let (swing, is_unusual) = (Swing::of(state, act.actor, None), encounter.needs.intersects(Needs::HOUSE_ATTACKS));
    let others =
        state.foes(act.actor).iter().copied().filter(|&foe| range.is_some() || swing.takes_in(state, &state[foe]));
    others.chain([act.target]).any(|target| {
        let odds = odds.of(state, &Act { target, ..*act }, range, how);
        odds.could_wound() || odds.takes != Takes::Nothing && (is_unusual || !state[target].stands_at(act.tick))
    })
}

/// A shield counts against the first attacks of a round, and only so many (PHB 36). It is no use to one who is drawing a bow.
fn gets_past_the_shield(fight: &mut Fight<impl Dice>, target: Id) -> bool {
    if fight.troop(target).slings_its_shield && fight.state[target].conduct.key.is(Activity::Shot) {
        fight.tell(|_| Event::ShieldIsSlung { target });
        return true;
    }
    let (stops, is_rolled) = (fight.troop(target).shield_stops, !fight.harmless);
    let figure = &mut fight.state[target];
    let is_past = stops > 0 && figure.this_round.shield_has_met == stops;
    figure.this_round.shield_has_met += u8::from(figure.this_round.shield_has_met < stops && is_rolled);
    if is_past && figure.vitals.status == Status::Standing && !figure.modifiers.no_shield {
        fight.tell(|_| Event::PastTheShield { target, stops });
    }
    is_past
}

#[inline(never)]
fn strike_again(fight: &mut Fight<impl Dice>, mut act: Act) {
    let actor = act.actor;
    for _ in 0..MOST_EXTRA_BLOWS {
        let is_owed = std::mem::take(&mut fight.state[actor].this_round.owes_a_blow) && act.kind == ActKind::Blow;
        let Some(target) = is_owed.then(|| next_target(fight, &act)).flatten() else { break };
        act = Act { target, pass: Act::EXTRA, ..act };
        fight.tell(|_| Event::ExtraBlow { actor, target });
        let nth = fight.state[actor].this_round.next_roll();
        let mut how = Circumstances::empty();
        how.set(Circumstances::PAST_THE_SHIELD, gets_past_the_shield(fight, target));
        let odds = fight.odds.of(&fight.state, &act, None, how);
        strike(fight, &act, fight.address(Purpose::ExtraBlow, actor, nth), &odds);
    }
}

/// The same foe if it stands, and else any other in reach.
fn next_target(fight: &mut Fight<impl Dice>, act: &Act) -> Option<Id> {
    let (view, actor) = (fight.view(), act.actor);
    let (state, swing) = (view.state, Swing::of(view.state, actor, scenes::scene_if_any(view, act)));
    let is_open = |&foe: &Id| state[foe].vitals.status == Status::Standing && swing.takes_in(state, &state[foe]);
    if is_open(&act.target) {
        return Some(act.target);
    }
    let foes: Vec<Id> = state.foes(actor).iter().copied().filter(is_open).collect();
    let nth = fight.state[actor].this_round.next_roll();
    let address = fight.address(Purpose::ExtraBlow, actor, nth);
    (!foes.is_empty()).then(|| foes[fight.dice.pick(address, foes.len() as u32) as usize])
}

fn strike(fight: &mut Fight<impl Dice>, act: &Act, address: Address, odds: &Odds) {
    let Act { actor, target, .. } = *act;
    if fight.state[target].magic.casting.is_some() && odds.takes != Takes::Nothing {
        casting::threaten(fight, target, act);
    }
    if fight.harmless {
        return;
    }
    let figure = &mut fight.state[actor];
    figure.this_round.hits *= u8::from(act.part != 0);
    let cause = |roll| Cause { numbers: AttackFacts { roll, ..AttackFacts::new(odds) }, ..Cause::new(act, target, 0) };
    let had_fallen = fight.state[target].vitals.status == Status::Slain;
    triggers::fire(fight, Trigger::Attacking, actor, || cause(0));
    if odds.takes == Takes::Nothing {
        return fight
            .tell(|view| Event::Unharmed { figure: target, ward: protection::ward(view, target, odds.attack.kinds) });
    }
    let is_helpless = !fight.state[target].stands_at(act.tick);
    let check = if is_helpless {
        // The helpless are hit without a roll (DMG 70).
        fight.tell(|_| Event::HitsTheHelpless { target });
        Check { face: 0, made: true }
    } else {
        roll_to_hit(fight, act, address, odds.needed, cause)
    };
    if check.made {
        hit(fight, address, odds, cause(check.face), is_helpless, had_fallen);
    } else if fight.state[actor].modifiers.triggers.has(Trigger::Missing) {
        let mut cause = cause(check.face);
        if fight.encounter.traits.read_the_dice_of_a_miss {
            cause.numbers.dice = fight.dice.total(address.twin(), odds.dice) - odds.attack.bonus;
        }
        triggers::react(fight, Trigger::Missing, actor, cause, None);
    }
}

fn hit(
    fight: &mut Fight<impl Dice>,
    address: Address,
    odds: &Odds,
    mut cause: Cause,
    is_helpless: bool,
    had_fallen: bool,
) {
    let (act, Act { actor, target, .. }) = (cause.act, *cause.act);
    roll_damage(fight, address, odds, is_helpless, &mut cause);
    let on_the_victim = |damage| Cause { foe: actor, kinds: odds.attack.kinds, damage, ..cause };
    let (rolled, on_the_attacker) = (cause.damage, |damage| Cause { damage, ..cause });
    let points = triggers::fire(fight, Trigger::AboutToHit, actor, || cause).unwrap_or(rolled);
    let points = triggers::fire(fight, Trigger::AboutToBeHit, target, || on_the_victim(points)).unwrap_or(points);
    if points == 0 && rolled > 0 {
        return;
    }
    fight.state[actor].this_round.hits = fight.state[actor].this_round.hits.saturating_add(1);
    damage::apply(fight, target, on_the_victim(points));
    if fight.state[target].magic.casting.is_some() {
        casting::disturb(fight, target, act, points, true);
    }
    triggers::fire(fight, Trigger::Hitting, actor, || on_the_attacker(points));
    triggers::fire(fight, Trigger::BeingHit, target, || on_the_victim(points));
    if !had_fallen && fight.state[target].vitals.status == Status::Slain {
        triggers::fire(fight, Trigger::Felling, actor, || on_the_attacker(points));
    }
}

/// `cause` gives the attack as formulas know it, from the face of the d20.
fn roll_to_hit<'a>(
    fight: &mut Fight<impl Dice>,
    act: &Act,
    address: Address,
    needed: i32,
    cause: impl Fn(i32) -> Cause<'a>,
) -> Check {
    // Exact odds follow each face only where something asks for it.
    let has_triggers = |id: Id| !fight.state[id].modifiers.triggers.is_empty();
    let is_watched = || {
        fight.encounter.needs.intersects(Needs::HOUSE_ATTACKS) || has_triggers(act.actor) || has_triggers(act.target)
    };
    let mut check = if fight.encounter.traits.read_the_roll && is_watched() {
        let face = fight.dice.pick(address, 20) as i32 + 1;
        Check { face, made: face >= needed }
    } else {
        fight.dice.d20(address, needed)
    };
    if let Some(hits) = &fight.encounter.rules.options.attacks.hits {
        check.made = reckon(fight, hits, &cause(check.face)) != 0.0;
    }
    fight.tell(|_| Event::AttackRoll { needed, check });
    check
}

fn roll_damage(fight: &mut Fight<impl Dice>, address: Address, odds: &Odds, is_helpless: bool, cause: &mut Cause) {
    let (rules, Act { actor, pass, part, .. }) = (&fight.encounter.rules.options.attacks, *cause.act);
    let roll = odds.dice.roll();
    let in_advance = ((pass, part) == (1, 0))
        .then(|| std::mem::replace(&mut fight.state[actor].this_round.damage, ThisRound::UNROLLED));
    let rolled = match in_advance.filter(|&rolled| rolled != ThisRound::UNROLLED) {
        _ if is_helpless && rules.helpless_take_most => roll.most(),
        Some(rolled) => rolled.into(),
        None if rules.explodes > 0 && roll.sides > 1 => {
            roll.plus
                + (0..roll.count)
                    .map(|nth| explode(fight, actor, roll.sides, (nth == 0).then_some(address.twin())))
                    .sum::<i32>()
        }
        None => fight.dice.total(address.twin(), odds.dice),
    };
    cause.numbers.dice = rolled - (roll.most() - cause.numbers.most);
    cause.damage = odds.whole_damage(rolled);
    if let Some(formula) = &rules.damage {
        cause.damage = reckon(fight, formula, cause).clamp(0.0, 1e6) as i32;
    }
    cause.damage = protection::taken(cause.damage, odds.takes);
}

/// A die that is rolled again, and added, while it shows its highest face.
fn explode(fight: &mut Fight<impl Dice>, actor: Id, sides: u32, mut address: Option<Address>) -> i32 {
    let mut total = 0;
    for again in 0..=fight.encounter.rules.options.attacks.explodes {
        let nth = fight.state[actor].this_round.next_roll();
        let address = address.take().unwrap_or(fight.address(Purpose::ExtraBlow, actor, nth));
        let face = fight.dice.pick(address, sides) + 1;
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
