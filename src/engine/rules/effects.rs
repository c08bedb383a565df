//! What a spell or a trait does to each creature that it falls on.

use super::defence::{Exposure, defence};
use super::formulas::{self, Occasion};
use super::traits::{self, Cause};
use super::{attack, casting, damage, saves};
use crate::dice::{Dice, Purpose, Total};
use crate::engine::compile::{Effect, Kinds};
use crate::engine::log::Event;
use crate::engine::state::Lingering;
use crate::engine::{Act, ActKind, Fight, Id, Status, View};
use crate::formula::{Facts, Formula};
use crate::limits;
use crate::scenario::{Consequence, EffectFact, Points, Save, Takes};

/// The value of each name in an effect's formulas, for one creature.
pub fn facts(view: View, id: Id, level: u8, victims: usize, cause: Option<Cause>) -> [f64; EffectFact::NAMES.len()] {
    let (combatant, vitals) = (view.encounter.combatant(id), &view.state[id].vitals);
    let hit_dice = combatant.training.hit_dice();
    let kind = cause.map(|cause| cause.act.kind);
    let is_an_attack = matches!(kind, Some(ActKind::Blow | ActKind::Shot));
    let mut facts = [0.0; EffectFact::NAMES.len()];
    for (name, value) in [
        (EffectFact::Level, level.into()),
        (EffectFact::Victims, victims as f64),
        (EffectFact::Hd, hit_dice.dice()),
        (EffectFact::HdPlus, hit_dice.plus().into()),
        (EffectFact::Size, (combatant.size as u8).into()),
        (EffectFact::Str, combatant.strength.score.into()),
        (EffectFact::Armour, combatant.armour.map_or(10, |armour| armour.kind).into()),
        (EffectFact::Armed, combatant.melee.as_ref().is_some_and(|melee| melee.speed.is_some()).into()),
        (EffectFact::Undead, combatant.undead.into()),
        (EffectFact::Person, combatant.person.into()),
        (EffectFact::Caster, view.troop(id).measured_magic.is_some().into()),
        (EffectFact::Hp, vitals.hp.max(0).into()),
        (EffectFact::FullHp, vitals.full_hp.into()),
        (EffectFact::Damage, cause.map_or(0, |cause| cause.damage).into()),
        (EffectFact::Attack, cause.filter(|_| is_an_attack).map_or(0, |cause| cause.act.part + 1).into()),
        // What a caster expects of it; `Working` knows the true figure.
        (EffectFact::SourceHp, 4.5 * f64::from(level)),
        (EffectFact::Roll, cause.map_or(0, |cause| cause.roll).into()),
        (EffectFact::RoundsHurt, vitals.rounds_hurt.into()),
        (EffectFact::Blow, (kind == Some(ActKind::Blow)).into()),
        (EffectFact::Shot, (kind == Some(ActKind::Shot)).into()),
    ] {
        facts[name as usize] = value;
    }
    facts
}

/// Whether a figure's traits ward an effect off altogether.
#[inline(always)]
pub fn is_proof(view: View, effect: &Effect, id: Id) -> bool {
    view.state[id].conditions & effect.stopped_by != 0
        || view.state[id].modifiers.is_intricate() && traits::against(view, id, effect.kinds).takes == Takes::Nothing
}

/// One use of an effect, as it is worked out.
pub struct Working<'a> {
    effect: &'a Effect,
    index: u32,
    source: Id,
    now: &'a Act,
    /// What set it off, if it is a trait's.
    cause: Option<Cause<'a>>,
    occasion: Occasion,
    victims: usize,
}

impl<'a> Working<'a> {
    pub fn new<'e: 'a>(
        fight: &mut Fight<'e, impl Dice>,
        index: u32,
        source: Id,
        now: &'a Act,
        cause: Option<Cause<'a>>,
    ) -> Self {
        let (effect, occasion) =
            (&fight.encounter.effects[index as usize], Occasion::new(fight, Purpose::Effect, source));
        Self { effect, index, source, now, cause, occasion, victims: 0 }
    }

    /// A formula's value. In a spell's, plain names are the victim's; in a trait's they are its
    /// owner's, and `target.` names are those of the foe in the attack or wound.
    pub fn reckon(&mut self, fight: &mut Fight<impl Dice>, formula: &Formula, victim: Id) -> f64 {
        self.reckon_for(fight, formula, self.cause.map_or(victim, |_| self.source))
    }

    /// `affects` and `save_when` say whom, so their plain names are always the victim's.
    fn is_true_of(&mut self, fight: &mut Fight<impl Dice>, formula: &Option<Formula>, victim: Id) -> bool {
        formula.as_ref().is_none_or(|formula| self.reckon_for(fight, formula, victim) != 0.0)
    }

    fn reckon_for(&mut self, fight: &mut Fight<impl Dice>, formula: &Formula, creature: Id) -> f64 {
        if let Some(value) = formula.constant() {
            return value;
        }
        let mut own = facts(fight.view(), creature, self.effect.level, self.victims, self.cause);
        own[EffectFact::SourceHp as usize] = fight.state[self.source].vitals.full_hp.into();
        let target = self.cause.filter(|_| formula.has_a_target).map(|cause| {
            facts(fight.view(), cause.foe, fight.encounter.combatant(cause.foe).level, self.victims, self.cause)
        });
        formulas::reckon(
            fight,
            formula,
            Facts { own: &own, target: target.as_ref().unwrap_or(&own) },
            &mut self.occasion,
        )
    }

    fn reckon_or(&mut self, fight: &mut Fight<impl Dice>, formula: &Option<Formula>, victim: Id, default: f64) -> f64 {
        formula.as_ref().map_or(default, |formula| self.reckon(fight, formula, victim))
    }

    pub fn works_on(&mut self, fight: &mut Fight<impl Dice>, id: Id) -> bool {
        if is_proof(fight.view(), self.effect, id) {
            fight.tell(|_| Event::Unharmed { figure: id });
            return false;
        }
        self.is_true_of(fight, &self.effect.rule.affects, id)
    }

    /// One roll of its dice serves for all its victims.
    pub fn fall_on(&mut self, fight: &mut Fight<impl Dice>, victims: &[Id], is_hostile: bool, needs_a_hit: bool) {
        self.victims = victims.len();
        let dice = self.effect.dice.as_ref();
        let points = dice.map_or(0, |dice| fight.dice.total(self.occasion.slot(fight.state.beat), dice).max(0));
        let mut untold = dice.map(Total::roll).filter(|roll| roll.count > 0);
        for &id in victims {
            if is_hostile && fight.encounter.traits.can_resist && self.is_resisted(fight, id) {
                continue;
            }
            let is_casting = is_hostile && fight.state[id].magic.casting.is_some();
            if is_casting {
                casting::threaten(fight, id, self.now);
            }
            if needs_a_hit && !self.touches(fight, id) {
                continue;
            }
            if let Some(roll) = untold.take() {
                fight.tell(|_| Event::RollsPoints { roll, points });
            }
            let (damage, has_saved) = self.strike_home(fight, id, points);
            if is_casting {
                casting::disturb(fight, id, self.now, damage, !has_saved);
            }
        }
    }

    /// Resistance is rolled before any save.
    fn is_resisted(&self, fight: &mut Fight<impl Dice>, id: Id) -> bool {
        let percent = traits::resistance(fight.view(), id, self.effect.kinds, self.effect.level);
        if percent == 0 {
            return false;
        }
        let nth = fight.state[id].turn.next_roll();
        let roll = fight.dice.pick(fight.slot(Purpose::Save, id, nth), 100) as i32 + 1;
        fight.tell(|_| Event::Resists { figure: id, percent, roll });
        roll <= percent
    }

    fn kinds(&self, fight: &Fight<impl Dice>) -> Kinds {
        self.effect.kinds.and(fight.troop(self.source).kinds)
    }

    fn touches(&self, fight: &mut Fight<impl Dice>, id: Id) -> bool {
        let view = fight.view();
        let exposure = Exposure { without_dexterity: casting::is_rapt(view, id, self.now), ..Exposure::default() };
        let defence = defence(view.troop(id), &view.state[id], &traits::against(view, id, self.kinds(fight)), exposure);
        let to_hit = traits::against(view, self.source, view.troop(id).kinds).to_hit.into();
        let needed = attack::needed(
            view.encounter,
            view.troop(self.source).attack_base + i32::from(view.state[self.source].modifiers.worse_base),
            to_hit,
            0,
            defence,
        );
        let nth = fight.state[id].turn.next_roll();
        let check = fight.dice.d20(fight.slot(Purpose::Touch, id, nth), needed);
        fight.tell(|_| Event::TouchRoll { target: id, needed, check });
        check.made
    }

    /// The save, and then each consequence. Gives the damage done, and whether the save was made.
    fn strike_home(&mut self, fight: &mut Fight<impl Dice>, id: Id, rolled: i32) -> (i32, bool) {
        let (rule, now, kinds) = (&self.effect.rule, self.now, self.kinds(fight));
        let has_saved = rule.save != Save::None && self.is_true_of(fight, &rule.save_when, id) && {
            let bonus = self.reckon_or(fight, &rule.save_bonus, id, 0.0).clamp(-100.0, 100.0) as i32;
            saves::save(fight, id, self.effect.save_as, kinds, bonus)
        };
        if has_saved && rule.save == Save::Negates {
            return (0, true);
        }
        let mut done = 0;
        for consequence in &rule.consequences {
            let mut points = |fight: &mut Fight<_>, points: &Points| {
                let whole = match points {
                    Points::Dice { .. } => rolled,
                    Points::Formula(formula) => self.reckon(fight, formula, id).clamp(0.0, 1e6) as i32,
                };
                whole >> u8::from(has_saved)
            };
            match consequence {
                Consequence::Damage(own) => {
                    done = damage::taken(points(fight, own), traits::against(fight.view(), id, kinds).takes);
                    damage::apply(fight, id, Cause::new(now, self.source, done).of_kinds(kinds));
                }
                Consequence::Healing(own) => {
                    let points = points(fight, own);
                    damage::heal(fight, now, id, points);
                }
                // A save for half spares the victim all but the damage, and the slain are past caring.
                _ if has_saved || fight.state[id].vitals.hp <= 0 => {}
                Consequence::Lingering(_) => {
                    fight.state.lingering.push(Lingering {
                        victim: id,
                        source: self.source,
                        effect: self.index,
                        round: 0,
                    });
                }
                Consequence::Condition { which, rounds } => {
                    let rounds = self.reckon_or(fight, rounds, id, f64::MAX).ceil().min(limits::ROUNDS.into()) as u16;
                    traits::give(fight, now, self.source, id, *which, rounds);
                }
                Consequence::Drain(levels) => {
                    let levels = self.reckon(fight, levels, id) as u8;
                    traits::drain(fight, now, self.source, id, levels);
                }
                Consequence::Scars(points) => {
                    let points = self.reckon(fight, points, id) as i32;
                    damage::scar(fight, id, points);
                }
                Consequence::Ends(which) => traits::take_away(fight, now, id, *which),
            }
        }
        (done, has_saved)
    }
}

/// Damage that goes on from round to round, as from heated metal.
pub fn linger(fight: &mut Fight<impl Dice>, now: &Act) {
    let mut lingering = std::mem::take(&mut fight.state.lingering);
    lingering.retain_mut(|Lingering { victim, source, effect, round }| {
        let effect = &fight.encounter.effects[*effect as usize];
        if matches!(fight.state[*victim].vitals.status, Status::Slain | Status::Gone) {
            return false;
        }
        let nth = fight.state[*victim].turn.next_roll();
        let rolled =
            fight.dice.total(fight.slot(Purpose::Lingering, *victim, nth), &effect.lingering[usize::from(*round)]);
        let points = damage::taken(rolled.max(0), traits::against(fight.view(), *victim, effect.kinds).takes);
        fight.tell(|_| Event::Lingers {
            victim: *victim,
            source: *source,
            roll: effect.lingering[usize::from(*round)].roll(),
        });
        if points > 0 {
            damage::apply(fight, *victim, Cause::new(now, *source, points).of_kinds(effect.kinds));
            casting::disturb(fight, *victim, now, points, true);
        }
        *round += 1;
        usize::from(*round) < effect.lingering.len()
    });
    // A wound just taken may have set more going.
    lingering.append(&mut fight.state.lingering);
    fight.state.lingering = lingering;
}
