//! A spell under way: its start, when it is exposed, what spoils it, and its going off (DMG 65).

use super::formulas::{self, Occasion};
use super::pools::{Errand, Query, unfitness};
use super::{declaration, effects, melee, victims};
use crate::dice::{Dice, Purpose, Slot};
use crate::engine::compile::{Castable, Troop};
use crate::engine::log::{self, Event};
use crate::engine::state::{Casting, Fate};
use crate::engine::timing::{Segment, Tick, TimingKey};
use crate::engine::{Act, ActKind, Approach, Fight, Id, Inches, View, tactics};
use crate::rules::{Activity, Exposure, KeepsFact, Spoiler};
use crate::scenario::{Aim, Item};
use crate::tables::SaveKind;

/// The spells, scrolls, breaths and devices that it has still to use.
#[inline]
pub fn magic_left(view: View<'_>, id: Id) -> impl Iterator<Item = &Castable> {
    let spent = view.state[id].magic.spent;
    let is_left = move |(castable, nth): &(&Castable, u32)| {
        castable.is_endless || castable.activity != Activity::Potion && spent >> nth & 1 == 0
    };
    view.troop(id).magic.iter().zip(0..).filter(is_left).map(|(castable, _)| castable)
}

pub fn has_magic_left(view: View, id: Id) -> bool {
    magic_left(view, id).next().is_some()
}

pub fn kind(troop: &Troop, magic: u8) -> ActKind {
    if troop.magic[usize::from(magic)].is_helpful() { ActKind::Help } else { ActKind::Harm }
}

fn under_way<'a>(view: View<'a>, id: Id) -> Option<(Casting, &'a Castable)> {
    view.state[id].magic.casting.map(|casting| (casting, &view.troop(id).magic[usize::from(casting.magic)]))
}

pub fn is_casting_first_spell(view: View, id: Id) -> bool {
    view.state[id].magic.first_spell == Fate::Begun
        && under_way(view, id).is_some_and(|(_, castable)| Some(castable.activity) == view.troop(id).measured_magic)
}

/// The key and the casting with which a spell, device or potion is begun.
pub fn take_up(fight: &mut Fight<impl Dice>, id: Id, magic: u8) -> (TimingKey, Casting) {
    let castable = &fight.troop(id).magic[usize::from(magic)];
    let roll = castable.time.roll();
    let mut time = roll.plus as u16;
    if roll.count > 0 {
        time = fight.dice.total(fight.slot(Purpose::Onset, id, magic.into()), &castable.time) as u16;
        fight.tell(|_| Event::RollsOnset { actor: id, magic, roll, segments: time });
    }
    let key = castable.key.with_pace(&fight.state[id].modifiers).with_time(time);
    (key, Casting { magic, time, starts: Segment::NONE, ends: Tick::NEVER })
}

pub fn begin(fight: &mut Fight<impl Dice>, id: Id, magic: u8, aim_at: Aim) {
    let (troop, round, devices) = (fight.troop(id), fight.state.round, &fight.encounter.rules.options.devices);
    let castable = &troop.magic[usize::from(magic)];
    let (key, casting) = take_up(fight, id, magic);
    let figure = &mut fight.state[id];
    if castable.item == Item::Potion && round > 1 && troop.orders.delays.len() < round.into() {
        figure.conduct.delay = figure.conduct.delay.saturating_add(devices.fetching);
    }
    let surge = troop.surges && castable.activity == Activity::Spell && round > 0 && !figure.magic.has_surged;
    figure.magic.has_surged |= surge;
    figure.magic.casting = Some(casting);
    if Some(castable.activity) == troop.measured_magic && matches!(figure.magic.first_spell, Fate::Unbegun | Fate::Held)
    {
        figure.magic.first_spell = Fate::Begun;
    }
    declaration::set_key(fight, id, key.with_surge(surge));
    fight.scratch.acting.push(id);
    if castable.item == Item::Potion && devices.strike_after_drinking && troop.melee.is_some() {
        let approach = if troop.stays_back { Approach::Hold } else { Approach::Close };
        fight.state[id].conduct.target = fight.state.lines[fight.state[id].side.other()][0];
        melee::seek(fight, id, approach, aim_at);
    } else {
        aim(fight, id, Some(magic), aim_at);
    }
}

/// Picks the foe at whom magic, or turning, is aimed.
pub fn aim(fight: &mut Fight<impl Dice>, id: Id, magic: Option<u8>, aim: Aim) {
    let castable = magic.map(|magic| &fight.troop(id).magic[usize::from(magic)]);
    choose_mark(fight, id, castable.filter(|castable| !castable.is_helpful()), aim, None);
}

/// A named foe; else one in range whom it would affect. `at_completion` is the act and its scene,
/// when only a foe in range will do.
pub fn choose_mark(
    fight: &mut Fight<impl Dice>,
    id: Id,
    castable: Option<&Castable>,
    aim: Aim,
    at_completion: Option<(&Act, Option<i32>)>,
) -> Option<Id> {
    let nth = fight.state[id].turn.next_roll();
    let view = View { encounter: fight.encounter, state: &fight.state };
    let (state, figure) = (view.state, &view.state[id]);
    let (tick, scene) = at_completion.map_or((Tick::NEVER, None), |(act, scene)| (act.tick, scene));
    let (place, range) = (figure.place_in(scene), castable.map_or(Inches::MAX, |castable| castable.range));
    let (effect, foes) = (castable.and_then(|castable| castable.effect.as_ref()), &state.lines[figure.side.other()]);
    let query = || Query {
        tick,
        detail: effect.map_or(0, |(_, effect)| 1 + u64::from(*effect)) << 8 | scene.unwrap_or(0) as u64,
        ..Query::new(Errand::Spell, figure.side, place, range, aim)
    };
    let pool = fight.pools.get(foes.len(), query, |pool| {
        let effect = effect.map(|(delivery, effect)| {
            let effect = &view.encounter.effects[*effect as usize];
            (effect, tactics::prospects(view.encounter, delivery, effect))
        });
        pool.fill_with_fittest(foes, |foe| {
            let other = &state[foe];
            let is_in_range = other.place_in(scene).abs_diff(place) <= range as u32;
            let (is_spared, has_it) = effect.map_or((false, false), |(effect, prospects)| {
                let is_spared = !prospects[usize::from(other.troop)].affects | effects::is_proof(view, effect, foe);
                (is_spared, other.conditions & effect.condition != 0)
            });
            let will_do = other.stands_at(tick) & (at_completion.is_none() | is_in_range);
            unfitness(will_do, [aim != Aim::Named(other.troop), is_spared, !is_in_range, has_it])
        });
        if matches!(aim, Aim::Casters | Aim::Weakest) {
            pool.prefer_aimed_at(view, aim);
        }
    });
    let was_a_choice = pool.len() > 1 && castable.is_some();
    let (target, _) = pool.draw(&mut fight.dice, Slot::new(state.beat, Purpose::Target, id, nth))?;
    fight.state[id].conduct.target = target;
    melee::tell_of_a_choice(was_a_choice, fight, id, Some(target))
}

/// Whether casting has begun by the time of an act, or counts as begun.
fn has_begun(view: View, casting: Casting, act: &Act) -> bool {
    view.encounter.rules.options.casting.exposed_from == Exposure::Declaration
        || act.segment == Segment::NONE
        || act.segment >= casting.starts
}

/// A caster has no use of its Dexterity until the spell is off (DMG 65).
pub fn is_rapt(view: View, id: Id, act: &Act) -> bool {
    !view.encounter.rules.options.casting.keeps_dexterity
        && under_way(view, id)
            .is_some_and(|(casting, own)| own.activity == Activity::Spell && has_begun(view, casting, act))
}

fn can_be_spoiled(view: View, id: Id, act: &Act) -> bool {
    let options = &view.encounter.rules.options;
    under_way(view, id).is_some_and(|(casting, Castable { activity, .. })| {
        let together = options.casting.simultaneous_spoils
            && act.tick == casting.ends
            && matches!(act.kind, ActKind::Blow | ActKind::Shot);
        let is_fragile = *activity == Activity::Spell || *activity == Activity::Device && options.devices.spoilable;
        is_fragile
            && options.casting.spoiled_by != Spoiler::Nothing
            && has_begun(view, casting, act)
            && (act.tick < casting.ends || together)
    })
}

/// Notes an attack on a caster, hit or miss.
pub fn threaten(fight: &mut Fight<impl Dice>, id: Id, act: &Act) {
    if is_casting_first_spell(fight.view(), id) && can_be_spoiled(fight.view(), id, act) {
        fight.state[id].magic.threatened = true;
    }
}

/// A figure has been hit, or has failed a save, or has only taken damage: any spell may be spoiled.
pub fn disturb(fight: &mut Fight<impl Dice>, id: Id, act: &Act, damage: i32, is_hit: bool) {
    let rules = &fight.encounter.rules.options.casting;
    let spoils = match rules.spoiled_by {
        Spoiler::Hit => is_hit || damage > 0 && rules.half_damage_spoils,
        Spoiler::Damage => damage > 0,
        Spoiler::Nothing => false,
    };
    if !spoils || !can_be_spoiled(fight.view(), id, act) {
        return;
    }
    if keeps_spell(fight, id, damage) {
        fight.tell(|_| Event::KeepsSpell { caster: id });
    } else {
        lose_spell(fight, id);
    }
}

fn keeps_spell(fight: &mut Fight<impl Dice>, id: Id, damage: i32) -> bool {
    let keeps = &fight.encounter.rules.options.casting.keeps;
    if let Some(always) = keeps.constant() {
        return always != 0.0;
    }
    let (troop, combatant) = (fight.troop(id), fight.encounter.combatant(id));
    let mut facts = [0.0; KeepsFact::NAMES.len()].to_vec();
    for (name, value) in [
        (KeepsFact::Damage, damage),
        (KeepsFact::Save, troop.saves[SaveKind::Spell as usize]),
        (KeepsFact::Level, combatant.level.into()),
        (KeepsFact::SpellLevel, under_way(fight.view(), id).map_or(0, |(_, castable)| castable.spell_level.into())),
        (KeepsFact::Dex, combatant.dexterity.score.into()),
        (KeepsFact::Hp, fight.state[id].vitals.hp),
    ] {
        facts[name as usize] = value.into();
    }
    facts.extend(&troop.numbers);
    let mut occasion = Occasion::new(fight, Purpose::Concentration, id);
    let keeps = formulas::reckon(fight, keeps, |_, index, _| facts[index], &mut occasion) != 0.0;
    occasion.faces().for_each(|face| fight.tell(|_| Event::RollsToKeepSpell { caster: id, face }));
    keeps
}

/// Death or incapacity stops anything not finished by now, devices too.
pub fn interrupt(fight: &mut Fight<impl Dice>, id: Id, tick: Tick) {
    fight.state.queued.retain(|(queued, _)| *queued != id);
    if fight.state[id].magic.casting.is_some_and(|casting| tick < casting.ends) {
        lose_spell(fight, id);
    }
    fight.state[id].conduct.spilled = false;
}

/// The spell is lost as if it had been cast.
fn lose_spell(fight: &mut Fight<impl Dice>, id: Id) {
    let Some((casting, castable)) = under_way(fight.view(), id) else { return };
    if matches!(castable.activity, Activity::Spell | Activity::Device) {
        crate::engine::record::record_lost_spell(fight, id);
    }
    fight.tell(|_| Event::LosesSpell { caster: id, magic: casting.magic });
    finish(fight, id, casting, Fate::Lost);
}

fn finish(fight: &mut Fight<impl Dice>, id: Id, casting: Casting, fate: Fate) {
    let is_first = is_casting_first_spell(fight.view(), id);
    let state = &mut fight.state;
    let next = state.queued.iter().position(|(queued, _)| *queued == id).map(|at| state.queued.remove(at).1);
    let figure = &mut state[id];
    if is_first {
        figure.magic.first_spell = fate;
    }
    figure.magic.spent |= 1 << casting.magic;
    figure.magic.casting = next;
    figure.conduct.spilled &= next.is_some();
    state.spills.retain(|spill| spill.act.actor != id || spill.act.part != casting.magic);
}

/// The spell goes off, unless it was lost on the way.
pub fn complete(fight: &mut Fight<impl Dice>, act: &Act) {
    let Some(casting) = fight.state[act.actor].magic.casting.filter(|casting| casting.magic == act.part) else {
        return;
    };
    let castable = &fight.troop(act.actor).magic[usize::from(act.part)];
    // An area is aimed afresh as it goes off, and so is a spell whose mark has fallen.
    let is_aimed_afresh = (castable.area.is_some() || !fight.state[act.target].stands_at(act.tick)) && !fight.harmless;
    let has_a_mark = act.kind == ActKind::Harm && castable.activity != Activity::Potion && !is_aimed_afresh;
    log::tell_act(fight, act, Some(act.target).filter(|_| has_a_mark));
    finish(fight, act.actor, casting, Fate::Cast);
    if !fight.harmless {
        victims::deliver(fight, act, castable);
    }
}
