//! Turning each declaration into acts with their moments.

use super::{
    Act, ActKind, Case, Moment, Rolls, Segment, Spill, Stop, Tick, TimingCache, TimingKey, UsualCases, case,
    plan_against, put_in_order, roll_for_timing,
};
use crate::dice::{Dice, Purpose};
use crate::engine::compile::Needs;
use crate::engine::log::{Event, NoBlow};
use crate::engine::rules::other_foes;
use crate::engine::rules::{casting, melee, missiles, traits};
use crate::engine::state::{Casting, Conduct, Fate, Stance};
use crate::engine::{Fight, Id, Scratch, View, tactics};
use crate::rules::{Activity, Fact};
use crate::scenario::{Action, Trigger};
use crate::sides::Side;
use crate::tables::Size;

pub fn schedule(fight: &mut Fight<impl Dice>) {
    fight.timings.forget_if_full();
    let spills = (!fight.state.spills.is_empty()).then(|| std::mem::take(&mut fight.state.spills));
    if fight.encounter.needs.has(Needs::LIVE_TIMING) && fight.encounter.rules.timing.reads(Fact::Damage) {
        roll_damage_in_advance(fight);
    }
    let mut next = 0;
    while next < fight.scratch.acting.len() {
        let (view, Scratch { acting, unsorted, .. }) =
            (View { encounter: fight.encounter, state: &fight.state }, &mut fight.scratch);
        next = acting.len() - schedule_plain_attacks(view, &fight.timings, &acting[next..], unsorted);
        if let Some(&actor) = acting.get(next) {
            schedule_with_care(fight, actor);
            next += 1;
        }
    }
    if let Some(spills) = spills {
        schedule_spills(fight, spills);
    }
    if fight.encounter.traits.triggers.has(Trigger::Gazing) {
        schedule_gazes(fight);
    }
    if fight.encounter.needs.has(Needs::TIMED_MORALE) && !fight.state.is_decided() {
        schedule_morale(fight);
    }
    put_in_order(fight);
}

/// Adds the attacks of those whose cases have been met lately, up to the first who needs more. Gives how many are left.
#[inline(never)]
fn schedule_plain_attacks(view: View, timings: &TimingCache, mut acting: &[Id], acts: &mut Vec<Act>) -> usize {
    // Those who stand together mostly have the same case.
    let cases = UsualCases::new(view);
    let mut last: Option<(Case, &[Act])> = None;
    while let [actor, ref rest @ ..] = *acting {
        let Conduct { key, target, .. } = view.state[actor].conduct;
        let case = cases.of(actor, key, target);
        let planned = match last {
            Some((known, planned)) if known == case => planned,
            _ => match timings.recall(case) {
                Some(plan) if plan.plain => last.insert((case, &timings.acts[plan.acts()])).1,
                _ => break,
            },
        };
        for act in planned {
            let act = acts.push_mut(*act);
            (act.actor, act.target) = (actor, target);
        }
        acting = rest;
    }
    acting.len()
}

/// For a ruleset that times an attack by its damage. They are the very dice that the attack would roll.
#[cold]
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
            let points = fight.dice.total(fight.slot(Purpose::Attack, id, first).twin(), dice);
            fight.state[id].turn.damage = points.clamp(-i32::from(i16::MAX), i16::MAX.into()) as i16;
            fight.tell(|_| Event::RollsDamageFirst { actor: id, points });
        }
    }
}

/// Those who can use a gaze now, each with its nearest foe.
pub fn gazers(view @ View { state, .. }: View) -> Vec<(Id, Id)> {
    let gazes = |&id: &Id| !state[id].turn.dazed && traits::can_gaze(view, id, Tick::NEVER);
    state.everyone().filter(gazes).filter_map(|id| Some((id, state.nearest_foe(id)?))).collect()
}

#[cold]
fn schedule_gazes(fight: &mut Fight<impl Dice>) {
    for (actor, target) in gazers(fight.view()) {
        let key = TimingKey::new(fight.troop(actor).idle_key.profile(), Activity::Gaze);
        let plan = plan_against(fight, actor, key.with_pace(&fight.state[actor].modifiers), target);
        let act = fight.timings.acts[plan.acts()].first().filter(|act| act.kind == ActKind::Gaze);
        fight.scratch.unsorted.extend(act.map(|&act| Act { actor, target, ..act }));
    }
}

/// Adds an act that no clause times.
pub fn push_at(fight: &mut Fight<impl Dice>, moment: Moment, act: Act) {
    fight.scratch.unsorted.push(Act { moment: fight.timings.moments.id(moment), ..act });
}

fn schedule_morale(fight: &mut Fight<impl Dice>) {
    for side in Side::BOTH {
        let [actor, target] = [side, side.other()].map(|side| fight.state.lines[side][0]);
        let key = TimingKey::new(fight.troop(actor).idle_key.profile(), Activity::Morale);
        let plan = plan_against(fight, actor, key, target);
        match fight.timings.acts[plan.acts()].first() {
            _ if fight.state[actor].turn.dazed => {}
            Some(&act) => fight.scratch.unsorted.push(Act { actor, target, ..act }),
            None => push_at(fight, Moment::last(), Act::untimed(ActKind::Morale, actor, target)),
        }
    }
}

/// Flight comes before anything else, and so does a parley by a side that did not lose the dice.
#[cold]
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

/// Magic, flight and parley, attacks that are lost or run late, and cases not met lately.
#[inline(never)]
fn schedule_with_care(fight: &mut Fight<impl Dice>, actor: Id) {
    match fight.state[actor].guise {
        guise if guise.is(Stance::Fleeing) => return schedule_instead(fight, actor, ActKind::Flight),
        guise if guise.is(Stance::Parleying) => return schedule_instead(fight, actor, ActKind::Parley),
        _ => {}
    }
    let (key, target) = (fight.state[actor].conduct.key, fight.state[actor].conduct.target);
    let plan = plan_against(fight, actor, key, target);
    let mut last_shot = None;
    for at in plan.acts() {
        let act = Act { actor, target, ..fight.timings.acts[at] };
        match fight.state[actor].magic.casting {
            Some(casting) => return schedule_magic(fight, Act { part: casting.magic, ..act }, plan.starts),
            None => place(fight, key, act),
        }
        last_shot = last_shot.max(Some(act.segment).filter(|_| act.kind == ActKind::Shot));
    }
    // An archer who loses shots to melee may change weapons and strike once.
    let (options, troop, turn) = (&fight.encounter.rules.options, fight.troop(actor), fight.state[actor].turn);
    let may_change = troop.melee.is_some() && troop.orders.action(fight.view().orders_round()) != Action::Shoot;
    if !plan.plain
        && key.activity() == Activity::Shot
        && key.engaged()
        && options.missiles.strike_when_caught
        && may_change
    {
        let free = last_shot.map_or(0, Segment::rounded_up).max(turn.joined.into());
        fight.state[actor].conduct.drew_weapon = true;
        fight.tell(|_| Event::ChangesWeapons { actor });
        let ready = free + i32::from(options.attacks.changing_weapons);
        let foe = other_foes::foe_to_answer(fight.view(), actor);
        foe.into_iter().for_each(|foe| follow_with_a_blow(fight, actor, foe, turn.joined, ready, Some(1)));
    }
}

/// Puts an act among this round's, or carries it over, or lets it go.
fn place(fight: &mut Fight<impl Dice>, key: TimingKey, act: Act) {
    let (actor, activity) = (act.actor, key.activity());
    match act.kind {
        ActKind::Lost => fight.tell(|_| Event::LosesAction { actor, activity, clause: act.clause }),
        ActKind::Spills => {
            let time = match act.segment {
                _ if !activity.is_timed() => 0,
                Segment::NONE => key.time().saturating_sub(10),
                segment => segment.next_round().rounded_up().min(u16::MAX.into()) as u16,
            };
            let key = key.with_time(time).with_carried(true);
            let key = key.for_next_round().with_set(key.set()).with_surge(false);
            fight.state.spills.push(Spill { key, act });
            let conduct = &mut fight.state[actor].conduct;
            conduct.spilled = true;
            conduct.reconsider();
            fight.tell(|_| Event::RunsOn { actor, activity });
        }
        ActKind::Harm => fight.scratch.unsorted.push(Act { kind: casting::kind(fight.troop(actor), act.part), ..act }),
        _ => fight.scratch.unsorted.push(act),
    }
}

fn schedule_magic(fight: &mut Fight<impl Dice>, act: Act, starts: Segment) {
    let (actor, troop) = (act.actor, fight.troop(act.actor));
    let (key, turn) = (fight.state[actor].conduct.key, fight.state[actor].turn);
    let is_spell = key.activity() == Activity::Spell;
    let is_reached =
        key.engaged() && (act.segment == Segment::NONE || Segment::whole(turn.joined.into()) < act.segment);
    if troop.holds_spell && is_spell && is_reached {
        if casting::is_casting_first_spell(fight.view(), actor) {
            fight.state[actor].magic.first_spell = Fate::Held;
        }
        fight.state[actor].magic.casting = None;
        fight.tell(|_| Event::HoldsSpell { actor, reached_by: turn.assailant });
        let foe = other_foes::foe_to_answer(fight.view(), actor);
        return foe.into_iter().for_each(|foe| follow_with_a_blow(fight, actor, foe, turn.joined, 0, None));
    }
    let magic = &mut fight.state[actor].magic;
    magic.casting = magic.casting.filter(|_| act.kind != ActKind::Lost).map(|casting| Casting { starts, ..casting });
    place(fight, key, act);
    if troop.magic[usize::from(act.part)].is_used_twice && act.kind == ActKind::Harm {
        follow_with_a_charge(fight, act);
    }
    if turn.placed {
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
    let key = melee::blow_key(fight.view(), actor, weapon, target).with_contact(contact);
    let key = key.with_routines(routines.unwrap_or(key.routines()));
    let mut plan = plan_against(fight, actor, key, target);
    let first = fight.timings.acts[plan.acts()].first().filter(|act| act.segment != Segment::NONE);
    if let Some(early @ 1..) = first.map(|act| after + 1 - act.segment.rounded_up()) {
        plan = plan_against(fight, actor, key.with_delay(early.min(255) as u8), target);
    }
    for at in plan.acts() {
        match fight.timings.acts[at] {
            act if act.kind == ActKind::Blow => {
                fight.scratch.unsorted.push(Act { actor, target, moved_until: contact, ..act })
            }
            _ => fight.tell(|_| Event::StrikesNoBlow { actor, why: NoBlow::NoTime }),
        }
    }
}

/// A wand's second charge takes as long again.
fn follow_with_a_charge(fight: &mut Fight<impl Dice>, first: Act) {
    let (key, casting) = casting::take_up(fight, first.actor, first.part + 1);
    let plan = plan_against(fight, first.actor, key.with_time(2 * key.time()), first.target);
    if let Some(&act) = fight.timings.acts[plan.acts()].first().filter(|act| act.kind == ActKind::Harm) {
        fight.state.queued.push((first.actor, Casting { starts: plan.starts, ..casting }));
        place(fight, key, Act { actor: first.actor, target: first.target, part: casting.magic, ..act });
    }
}

fn follow_with_a_spell(fight: &mut Fight<impl Dice>, first: Act) {
    let Act { actor, target, .. } = first;
    let Some(magic) = tactics::second_spell(fight.view(), actor, first.part) else { return };
    let (mut key, casting) = casting::take_up(fight, actor, magic);
    let mut plan = plan_against(fight, actor, key, target);
    if let early @ 1.. = first.segment.rounded_up().max(0) - plan.starts.rounded_up().max(0) {
        key = key.with_delay(early.min(255) as u8);
        plan = plan_against(fight, actor, key, target);
    }
    if let Some(&act) = fight.timings.acts[plan.acts()].first().filter(|act| act.kind != ActKind::Lost) {
        fight.state.queued.push((actor, Casting { starts: plan.starts, ..casting }));
        place(fight, key, Act { actor, target, part: magic, ..act });
    }
}

#[inline(never)]
fn schedule_spills(fight: &mut Fight<impl Dice>, mut spills: Vec<Spill>) {
    spills.retain(|spill| fight.state[spill.act.actor].conduct.spilled);
    spills.iter().for_each(|spill| fight.state[spill.act.actor].conduct.spilled = false);
    for Spill { act, .. } in spills {
        let actor = act.actor;
        let (key, target) = (fight.state[actor].conduct.key, fight.state[actor].conduct.target);
        let (case, mut rolls) = (case(fight, actor, key, target), Rolls::new());
        let act = loop {
            match fight.timings.carry_on(fight.encounter, case, &rolls, act) {
                Ok(act) => break Act { actor, target, ..act },
                Err(Stop::NeedsDie { nth, sides }) => drop(roll_for_timing(fight, actor, nth, sides, &mut rolls)),
                Err(Stop::Fault(fault)) => {
                    fight.fault.get_or_insert(fault);
                    return;
                }
            }
        };
        match fight.state[actor].magic.casting {
            Some(casting) => schedule_magic(fight, act, casting.starts.next_round()),
            None => place(fight, key, act),
        }
    }
}
