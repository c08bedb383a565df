//! Turning each declaration into acts with their moments.

use super::{order, timings};
use crate::dice::{Dice, Purpose};
use crate::engine::questions::timing::TimedActs;
use crate::engine::questions::{View, legal, reach, spellwork, timing};
use crate::engine::rules::Fight;
use crate::engine::rules::attacks::{missiles, other_foes};
use crate::engine::rules::log::{Event, NoBlow};
use crate::engine::rules::magic::casting;
use crate::engine::state::{Act, ActKind, Casting, Conduct, Fate, Moment, Segment, Spill, Stance};
use crate::engine::tables::{Id, Needs, TimingKey};
use crate::rules::{Activity, Fact};
use crate::scenario::Trigger;
use crate::sides::Side;
use crate::tables::Size;

pub fn schedule(fight: &mut Fight<impl Dice>) {
    fight.timings.forget_if_full();
    let spills = (!fight.state.spills.is_empty()).then(|| std::mem::take(&mut fight.state.spills));
    if fight.encounter.needs.intersects(Needs::LIVE_TIMING) && fight.encounter.rules.timing.reads(Fact::Damage) {
        roll_damage_in_advance(fight);
    }
    for nth in 0..fight.scratch.acting.len() {
        schedule_action(fight, fight.scratch.acting[nth]);
    }
    if let Some(spills) = spills {
        schedule_spills(fight, spills);
    }
    if fight.encounter.traits.triggers.has(Trigger::Gazing) {
        schedule_gazes(fight);
    }
    if fight.encounter.needs.intersects(Needs::TIMED_MORALE) && !fight.state.is_decided() && !fight.state.is_a_lull() {
        schedule_morale(fight);
    }
    order::put_in_order(fight);
}

/// For a ruleset that times an attack by its damage. They are the very dice that the attack would roll.
fn roll_damage_in_advance(fight: &mut Fight<impl Dice>) {
    for nth in 0..fight.scratch.acting.len() {
        let id = fight.scratch.acting[nth];
        let (troop, Conduct { key, target, .. }) = (fight.troop(id), fight.state[id].conduct);
        let (weapon, first) = match key.activity() {
            Activity::Blow => (&troop.melee, 1),
            Activity::Shot => (&troop.missile, missiles::SHOT | 1),
            _ => continue,
        };
        if let Some(attack) = weapon.as_ref().and_then(|weapon| weapon.attacks.first()) {
            let dice = &attack.damage[usize::from(fight.state[target].size == Size::Large)];
            let points = fight.dice.total(fight.address(Purpose::Attack, id, first).twin(), dice);
            fight.state[id].this_round.damage = points.clamp(-i32::from(i16::MAX), i16::MAX.into()) as i16;
            fight.tell(|_| Event::RollsDamageFirst { actor: id, points });
        }
    }
}

/// The gazes of those who can use one now, each at its nearest foe, before they are timed.
pub fn gazes(view @ View { state, .. }: View) -> Vec<Act> {
    let gaze = |id| Some(Act::untimed(ActKind::Gaze, id, reach::nearest_foe(state, id)?));
    let can_gaze = |&id: &Id| !state[id].this_round.dazed && legal::can_act(view, &Act::untimed(ActKind::Gaze, id, id));
    state.everyone().filter(can_gaze).filter_map(gaze).collect()
}

fn schedule_gazes(fight: &mut Fight<impl Dice>) {
    for Act { actor, target, .. } in gazes(fight.view()) {
        let key = TimingKey::new(fight.troop(actor).idle_key.profile(), Activity::Gaze);
        let timed = timings::of_action(fight, actor, key.with_pace(&fight.state[actor].modifiers), target);
        let act = timings::first_act(fight, timed, actor, target);
        fight.state.acts.extend(act.filter(|act| act.kind == ActKind::Gaze));
    }
}

/// Adds an act that no clause times.
pub fn push_at(fight: &mut Fight<impl Dice>, moment: Moment, act: Act) {
    fight.state.acts.push(Act { moment: fight.timings.moments.id(moment), ..act });
}

fn schedule_morale(fight: &mut Fight<impl Dice>) {
    for side in Side::BOTH {
        let [actor, target] = [side, side.other()].map(|side| fight.state.lines[side][0]);
        let key = TimingKey::new(fight.troop(actor).idle_key.profile(), Activity::Morale);
        let timed = timings::of_action(fight, actor, key, target);
        match timings::first_act(fight, timed, actor, target) {
            _ if fight.state[actor].this_round.dazed => {}
            Some(act) => fight.state.acts.push(act),
            None => push_at(fight, Moment::last(), Act::untimed(ActKind::Morale, actor, target)),
        }
    }
}

/// Flight comes before anything else, and so does a parley by a side that did not lose the dice.
fn schedule_instead(fight: &mut Fight<impl Dice>, actor: Id, kind: ActKind) {
    let (state, rules) = (&fight.state, &fight.encounter.rules.options);
    let target = state[actor].conduct.target;
    let lost = match kind {
        ActKind::Parley => rules.initiative.beats(state.die(target), state.die(actor)),
        // Where flight draws no free blow, it is clear of the usual ones only if it wins.
        _ => !rules.attacks.parting_is_free && !rules.initiative.beats(state.die(actor), state.die(target)),
    };
    if lost && kind == ActKind::Parley && rules.parley.needs_initiative {
        fight.tell(|_| Event::CannotParley { actor });
    } else {
        push_at(fight, if lost { Moment::last() } else { Moment::first() }, Act::untimed(kind, actor, target));
    }
}

fn schedule_action(fight: &mut Fight<impl Dice>, actor: Id) {
    let figure = &fight.state[actor];
    let (Conduct { key, target, .. }, casting) = (figure.conduct, figure.magic.casting);
    match figure.this_round.stance {
        Stance::Fleeing => return schedule_instead(fight, actor, ActKind::Flight),
        Stance::Parleying => return schedule_instead(fight, actor, ActKind::Parley),
        Stance::Usual | Stance::Parrying | Stance::Sneaking | Stance::Rousing | Stance::Binding => {}
    }
    let timed = timings::of_action(fight, actor, key, target);
    for at in timed.acts() {
        let act = &fight.timings.acts[at];
        match casting {
            Some(casting) => {
                return schedule_magic(fight, Act { actor, target, part: casting.magic, ..*act }, timed.starts);
            }
            None if matches!(act.kind, ActKind::Blow | ActKind::Shot) => {
                let act = fight.state.acts.push_mut(*act);
                (act.actor, act.target) = (actor, target);
            }
            None => place(fight, key, Act { actor, target, ..*act }),
        }
    }
    if key.engaged() && key.is(Activity::Shot) {
        strike_if_caught(fight, actor, timed);
    }
}

/// An archer who loses shots to melee may change weapons and strike once.
fn strike_if_caught(fight: &mut Fight<impl Dice>, actor: Id, shots: TimedActs) {
    let (options, joined) = (&fight.encounter.rules.options, fight.state[actor].this_round.joined);
    let loosed = fight.timings.acts[shots.acts()].iter().filter(|act| act.kind == ActKind::Shot);
    let may_change = fight.troop(actor).melee.is_some() && !fight.is_told_to_shoot(actor, fight.state.orders_round());
    if loosed.clone().count() < shots.acts().len() && options.missiles.strike_when_caught && may_change {
        let free = loosed.map(|act| act.segment).max().map_or(0, Segment::rounded_up).max(joined.into());
        fight.state[actor].conduct.drew_weapon = true;
        fight.tell(|_| Event::ChangesWeapons { actor });
        let ready = free + i32::from(options.attacks.changing_weapons);
        let foe = other_foes::foe_to_answer(fight.view(), actor);
        foe.into_iter().for_each(|foe| follow_with_a_blow(fight, actor, foe, joined, ready, Some(1)));
    }
}

/// Puts an act among this round's, or carries it over, or lets it go.
fn place(fight: &mut Fight<impl Dice>, key: TimingKey, act: Act) {
    let (actor, activity) = (act.actor, key.activity());
    match act.kind {
        ActKind::Lost => {
            fight.stir();
            fight.tell(|_| Event::LosesAction { actor, activity, clause: act.clause });
        }
        ActKind::Spills => {
            let time = match act.segment {
                _ if !activity.is_timed() => 0,
                Segment::NONE => key.time().saturating_sub(10),
                segment => segment.next_round().rounded_up().min(u16::MAX.into()) as u16,
            };
            let key = key.with_time(time).with_carried(true);
            let key = key.for_next_round().with_set(key.set()).with_surge(false);
            fight.state.spills.push(Spill { key, act });
            fight.state[actor].conduct.spilled = true;

            fight.tell(|_| Event::RunsOn { actor, activity });
        }
        ActKind::Harm => fight.state.acts.push(Act { kind: casting::kind(fight.troop(actor), act.part), ..act }),
        _ => fight.state.acts.push(act),
    }
}

fn schedule_magic(fight: &mut Fight<impl Dice>, act: Act, starts: Segment) {
    let (actor, troop) = (act.actor, fight.troop(act.actor));
    let (key, this_round) = (fight.state[actor].conduct.key, fight.state[actor].this_round);
    let is_spell = key.activity() == Activity::Spell;
    let is_reached =
        key.engaged() && (act.segment == Segment::NONE || Segment::whole(this_round.joined.into()) < act.segment);
    if troop.holds_spell && is_spell && is_reached {
        if spellwork::is_casting_first_spell(fight.view(), actor) {
            fight.state[actor].magic.first_spell = Fate::Held;
        }
        fight.state[actor].magic.casting = None;
        fight.tell(|_| Event::HoldsSpell { actor, reached_by: this_round.assailant });
        let foe = other_foes::foe_to_answer(fight.view(), actor);
        return foe.into_iter().for_each(|foe| follow_with_a_blow(fight, actor, foe, this_round.joined, 0, None));
    }
    let magic = &mut fight.state[actor].magic;
    magic.casting = magic.casting.filter(|_| act.kind != ActKind::Lost).map(|casting| Casting { starts, ..casting });
    place(fight, key, act);
    if troop.magic[usize::from(act.part)].is_used_twice
        && act.kind == ActKind::Harm
        && spellwork::uses_left(fight.view(), actor, act.part) > 1
    {
        follow_with_a_charge(fight, act);
    }
    if this_round.placed {
        // A drinker goes on to strike, but one who drinks to be unseen waits for it.
        let condition = troop.magic[usize::from(act.part)].effect.as_ref().and_then(|(own, _)| own.effect.condition());
        let hides = condition.is_some_and(|which| fight.encounter.scenario.traits[which].modifiers().unseen);
        let after = if hides { act.segment } else { starts };
        follow_with_a_blow(fight, actor, act.target, key.contact(), after.rounded_up(), None);
    }
    let began_in_surprise = key.carried() && fight.state.round == 1 && is_spell;
    if began_in_surprise && act.kind == ActKind::Harm && fight.encounter.rules.options.casting.again_after_surprise {
        follow_with_a_spell(fight, act);
    }
}

/// Blows after whatever else the figure does this round, none before segment `after` is over.
fn follow_with_a_blow(
    fight: &mut Fight<impl Dice>,
    actor: Id,
    target: Id,
    contact: u8,
    after: i32,
    routines: Option<u32>,
) {
    let Some(weapon) = &fight.troop(actor).melee else { return };
    let key = timing::blow_key(fight.view(), actor, weapon, target).with_contact(contact);
    let key = key.with_routines(routines.unwrap_or(key.routines()));
    let mut timed = timings::of_action(fight, actor, key, target);
    let first = fight.timings.acts[timed.acts()].first().filter(|act| act.segment != Segment::NONE);
    if let Some(early @ 1..) = first.map(|act| after + 1 - act.segment.rounded_up()) {
        timed = timings::of_action(fight, actor, key.with_delay(early.min(255) as u8), target);
    }
    for at in timed.acts() {
        match fight.timings.acts[at] {
            act if act.kind == ActKind::Blow => {
                fight.state.acts.push(Act { actor, target, moved_until: contact, ..act })
            }
            _ => fight.tell(|_| Event::StrikesNoBlow { actor, why: NoBlow::NoTime }),
        }
    }
}

/// A wand's second charge takes as long again.
fn follow_with_a_charge(fight: &mut Fight<impl Dice>, first: Act) {
    let (key, casting) = casting::take_up(fight, first.actor, first.part + 1);
    let timed = timings::of_action(fight, first.actor, key.with_time(2 * key.time()), first.target);
    if let Some(&act) = fight.timings.acts[timed.acts()].first().filter(|act| act.kind == ActKind::Harm) {
        fight.state.queued.push((first.actor, Casting { starts: timed.starts, ..casting }));
        place(fight, key, Act { actor: first.actor, target: first.target, part: casting.magic, ..act });
    }
}

fn follow_with_a_spell(fight: &mut Fight<impl Dice>, first: Act) {
    let Act { actor, target, .. } = first;
    let view = View { encounter: fight.encounter, state: &fight.state };
    let Some(magic) = fight.policy.second_spell(view, &mut fight.appraisal, actor, first.part) else { return };
    let (mut key, casting) = casting::take_up(fight, actor, magic);
    let mut timed = timings::of_action(fight, actor, key, target);
    if let early @ 1.. = first.segment.rounded_up().max(0) - timed.starts.rounded_up().max(0) {
        key = key.with_delay(early.min(255) as u8);
        timed = timings::of_action(fight, actor, key, target);
    }
    if let Some(&act) = fight.timings.acts[timed.acts()].first().filter(|act| act.kind != ActKind::Lost) {
        fight.state.queued.push((actor, Casting { starts: timed.starts, ..casting }));
        place(fight, key, Act { actor, target, part: magic, ..act });
    }
}

fn schedule_spills(fight: &mut Fight<impl Dice>, mut spills: Vec<Spill>) {
    spills.retain(|spill| fight.state[spill.act.actor].conduct.spilled);
    spills.iter().for_each(|spill| fight.state[spill.act.actor].conduct.spilled = false);
    for spill in spills {
        let Some(act) = timings::of_spill(fight, spill.act) else { return };
        match fight.state[act.actor].magic.casting {
            Some(casting) => schedule_magic(fight, act, casting.starts.next_round()),
            None => place(fight, fight.state[act.actor].conduct.key, act),
        }
    }
}
