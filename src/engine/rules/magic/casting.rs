//! A spell under way: its start, when it is exposed, what spoils it, and its going off (DMG 65).

use super::{charges, victims};
use crate::dice::{Dice, Purpose};
use crate::engine::questions::reach::{Radius, Scene};
use crate::engine::questions::targets::{Search, Sought};
use crate::engine::questions::{View, scenes, spellwork, targets};
use crate::engine::rules::field::melee;
use crate::engine::rules::field::melee::Seeker;
use crate::engine::rules::formulas::Occasion;
use crate::engine::rules::log::{Event, KeptBack};
use crate::engine::rules::round::declaration;
use crate::engine::rules::{Fight, formulas, log, pools};
use crate::engine::state::{Act, ActKind, Approach, Casting, Fate, Segment, Tick};
use crate::engine::tables::{Id, Inches, TimingKey, Troop};
use crate::rules::{Activity, KeepsFact, Spoiler};
use crate::scenario::{Aim, Item, Mark};
use crate::tables::SaveKind;

pub fn kind(troop: &Troop, magic: u8) -> ActKind {
    if troop.magic[usize::from(magic)].is_helpful { ActKind::Help } else { ActKind::Harm }
}

/// The key and the casting with which a spell, device or potion is begun.
pub fn take_up(fight: &mut Fight<impl Dice>, id: Id, magic: u8) -> (TimingKey, Casting) {
    let castable = &fight.troop(id).magic[usize::from(magic)];
    let roll = castable.time.roll();
    let mut time = roll.plus as u16;
    if roll.count > 0 {
        time = fight.dice.total(fight.address(Purpose::Onset, id, magic.into()), &castable.time) as u16;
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
    // One that is ordered for the opening has been allowed for.
    if castable.item == Item::Potion && (round > 1 || castable.is_memorised) && troop.delays.len() < round.max(1).into()
    {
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
        fight.state[id].conduct.target = fight.state.foes(id)[0];
        melee::seek(fight, Seeker::new(id, Approach::Hold, aim_at));
    } else {
        aim(fight, id, Some(magic), aim_at);
    }
}

/// Picks the foe at whom magic, or turning, is aimed.
pub fn aim(fight: &mut Fight<impl Dice>, id: Id, magic: Option<u8>, aim: Aim) {
    let hostile = magic.filter(|&magic| !fight.troop(id).magic[usize::from(magic)].is_helpful);
    let mark = choose_mark(fight, id, hostile, aim, None, Tick::NEVER);
    if let (Some(mark), Aim::Chosen(_, Mark::LeastHurt)) = (mark, aim)
        && !std::mem::replace(&mut fight.state[mark].this_round.is_marked, true)
    {
        fight.pools.strike_off(mark, |search| matches!(search.aim, Aim::Chosen(_, Mark::LeastHurt)));
    }
}

pub fn choose_mark(
    fight: &mut Fight<impl Dice>,
    id: Id,
    magic: Option<u8>,
    aim: Aim,
    scene: Scene,
    tick: Tick,
) -> Option<Id> {
    // No answer is kept for magic that looks at how its victims are just now.
    let effect = magic.and_then(|magic| fight.troop(id).magic[usize::from(magic)].effect.as_ref());
    if effect.is_some_and(|&(_, effect)| fight.encounter.effects[effect as usize].is_choosy) {
        fight.pools.forget_if(|search, _| matches!(search.sought, Sought::Victim { .. }));
    }
    let figure = &fight.state[id];
    let length = magic.map_or(Inches::MAX, |magic| fight.troop(id).magic[usize::from(magic)].range);
    let sought =
        Sought::Victim { range: Radius::new(figure, length, scene), magic: magic.map(|magic| (figure.troop, magic)) };
    pools::choose_target(fight, id, Search { sought, foes: figure.side.other(), aim, tick })
}

/// Notes an attack on a caster, hit or miss.
pub fn threaten(fight: &mut Fight<impl Dice>, id: Id, act: &Act) {
    if spellwork::is_casting_first_spell(fight.view(), id) && spellwork::can_be_spoiled(fight.view(), id, act) {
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
    if !spoils || !spellwork::can_be_spoiled(fight.view(), id, act) {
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
        (
            KeepsFact::SpellLevel,
            spellwork::under_way(fight.view(), id).map_or(0, |(_, castable)| castable.spell_level.into()),
        ),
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
    let Some((casting, castable)) = spellwork::under_way(fight.view(), id) else { return };
    let casters = &fight.encounter.measures.casters;
    if matches!(castable.activity, Activity::Spell | Activity::Device)
        && let Ok(at) = casters.binary_search_by_key(&fight.state[id].troop.into(), |&(troop, _)| troop)
    {
        fight.outcome[casters[at].1 + 3] += 1;
    }
    fight.tell(|_| Event::LosesSpell { caster: id, magic: casting.magic, begun: log::begun(casting) });
    finish(fight, id, casting, Fate::Lost);
}

fn finish(fight: &mut Fight<impl Dice>, id: Id, casting: Casting, fate: Fate) {
    let is_first = spellwork::is_casting_first_spell(fight.view(), id);
    let state = &mut fight.state;
    let is_in_surprise = state.round == 0;
    state[id].conduct.has_opened |= is_in_surprise;
    let next = state.queued.iter().position(|(queued, _)| *queued == id).map(|at| state.queued.remove(at).1);
    let figure = &mut state[id];
    if is_first {
        figure.magic.first_spell = fate;
    }
    fight.pools.forget_if(|search, _| search.aim == Aim::Casters);
    figure.magic.casting = next;
    figure.conduct.spilled &= next.is_some();
    state.spills.retain(|spill| spill.act.actor != id || spill.act.part != casting.magic);
    if fate != Fate::Held {
        charges::use_up(fight, id, casting.magic, fate == Fate::Lost);
    }
}

/// The spell goes off, unless it was lost on the way.
pub fn complete(fight: &mut Fight<impl Dice>, act: &Act) {
    let Some(casting) = fight.state[act.actor].magic.casting.filter(|casting| casting.magic == act.part) else {
        return;
    };
    let castable = &fight.troop(act.actor).magic[usize::from(act.part)];
    if let Some(why) = is_kept_back(fight.view(), act) {
        fight.tell(|_| Event::KeepsItem { actor: act.actor, magic: act.part, why });
        return finish(fight, act.actor, casting, Fate::Held);
    }
    // An area is aimed afresh as it goes off, and so is a spell whose mark has fallen.
    let is_aimed_afresh = (castable.area.is_some() || !fight.state[act.target].stands_at(act.tick)) && !fight.harmless;
    let has_a_mark =
        act.kind == ActKind::Harm && !castable.is_a_wall() && castable.activity != Activity::Potion && !is_aimed_afresh;
    log::tell_act(fight, act, Some(act.target).filter(|_| has_a_mark));
    finish(fight, act.actor, casting, Fate::Cast);
    if !fight.harmless && !fight.has_answered() && !is_misread(fight, act.actor, act.part) {
        victims::deliver(fight, act, castable);
    }
}

/// A spell must go off, but nobody throws a flask or spends a charge to no purpose.
fn is_kept_back(view @ View { state, .. }: View, act: &Act) -> Option<KeptBack> {
    let castable = &view.troop(act.actor).magic[usize::from(act.part)];
    let is_chosen = castable.is_memorised && castable.activity == Activity::Device;
    if castable.item != Item::Thrown && !(is_chosen && act.kind == ActKind::Harm && !castable.is_a_wall()) {
        return None;
    }
    let (scene, stands) = (scenes::scene_if_any(view, act), |foe: Id| state[foe].stands_at(act.tick));
    let foes = || state.foes(act.actor).iter().copied().filter(|&foe| stands(foe));
    // If its mark has fallen, any foe might be the next.
    let mut marks = foes().filter(|&foe| foe == act.target || !stands(act.target));
    if spellwork::is_kept_out_of_melee(view, act.actor, castable)
        && marks.any(|foe| !targets::is_clear(&state[foe], None, scene))
    {
        return Some(KeptBack::InMelee);
    }
    let range = Radius::new(&state[act.actor], castable.farthest(), scene);
    (!foes().any(|foe| range.takes_in(&state[foe]))).then_some(KeptBack::OutOfRange)
}

pub fn is_misread(fight: &mut Fight<impl Dice>, reader: Id, magic: u8) -> bool {
    let percent = fight.encounter.combatant(reader).magic[usize::from(magic)].fails;
    percent > 0 && {
        let nth = fight.state[reader].this_round.next_roll();
        let roll = fight.dice.pick(fight.address(Purpose::Concentration, reader, nth), 100) as u8 + 1;
        fight.tell(|_| Event::MayMisread { percent, roll });
        roll <= percent
    }
}
