//! What a spell or a trait does to each creature that it falls on.

use super::drain::Loss;
use super::{casting, conditions, lashing, lingering, saves, splash, triggers};
use crate::dice::{Dice, Purpose, Total};
use crate::engine::questions::facts::{AttackFacts, Cause, Subject};
use crate::engine::questions::{odds, protection, reach, scenes, spellwork};
use crate::engine::rules::Fight;
use crate::engine::rules::attacks::damage;
use crate::engine::rules::field::arrivals;
use crate::engine::rules::formulas::Occasion;
use crate::engine::rules::log::Event;
use crate::engine::state::{Act, Status};
use crate::engine::tables::{Effect, Id, Kinds};
use crate::formula::Formula;
use crate::limits;
use crate::rules::CreatureFact;
use crate::scenario::{Consequence, Evades, Points, Reaction, Save, TraitId, Trigger};

/// One use of an effect, as it is worked out.
pub struct Resolution<'a> {
    effect: &'a Effect,
    /// The effect's own, or a share of them.
    dice: Option<&'a Total>,
    index: u32,
    source: Id,
    now: &'a Act,
    /// What set it off, if it is a trait's.
    cause: Option<Cause<'a>>,
    which: Option<TraitId>,
    occasion: Occasion,
    victims: usize,
}

impl<'a> Resolution<'a> {
    pub fn new<'e: 'a>(
        fight: &mut Fight<'e, impl Dice>,
        index: u32,
        source: Id,
        now: &'a Act,
        set_off: Option<(TraitId, Cause<'a>)>,
    ) -> Self {
        let (which, cause) = set_off.unzip();
        let (effect, occasion) =
            (&fight.encounter.effects[index as usize], Occasion::new(fight, Purpose::Effect, source));
        Self { effect, dice: effect.dice.as_ref(), index, source, now, cause, which, occasion, victims: 0 }
    }

    /// The same, with only so many of its missiles.
    pub fn with_share(self, missiles: usize) -> Self {
        Self { dice: self.effect.shares.get(missiles - 1), ..self }
    }

    /// The damage of the hit that set it off, as it has left that.
    pub fn damage(&self) -> i32 {
        self.cause.map_or(0, |cause| cause.damage)
    }

    /// A formula's value. In a spell's, plain names are the victim's; in a trait's they are its
    /// owner's, and `target.` names are those of the foe in the attack or wound, or else the victim's.
    pub fn reckon(&mut self, fight: &mut Fight<impl Dice>, formula: &Formula, victim: Id) -> f64 {
        self.reckon_for(fight, formula, self.cause.map_or(victim, |_| self.source), victim)
    }

    /// Whether a trait's `when` holds.
    pub fn is_due(&mut self, fight: &mut Fight<impl Dice>, reaction: &Reaction, victim: Id) -> bool {
        if reaction.when.as_ref().is_some_and(Formula::rolls_dice) {
            fight.stir();
        }
        reaction.when.as_ref().is_none_or(|when| self.reckon(fight, when, victim) != 0.0)
    }

    /// `affects` and `save_when` say whom, so their plain names are always the victim's.
    fn is_true_of(&mut self, fight: &mut Fight<impl Dice>, formula: &Option<Formula>, victim: Id) -> bool {
        formula.as_ref().is_none_or(|formula| self.reckon_for(fight, formula, victim, victim) != 0.0)
    }

    fn reckon_for(&mut self, fight: &mut Fight<impl Dice>, formula: &Formula, creature: Id, victim: Id) -> f64 {
        if let Some(value) = formula.constant() {
            return value;
        }
        let given = [
            (CreatureFact::Level, self.effect.level.into()),
            (CreatureFact::Victims, self.victims as i32),
            (CreatureFact::SourceHp, fight.state[self.source].vitals.full_hp),
            (CreatureFact::Kept, self.which.map_or(0, |which| fight.state.kept(self.source, which)).into()),
        ];
        let cause = self.cause.as_ref().map(|own| (own, if own.foe == self.source { victim } else { own.foe }));
        let other = cause.filter(|_| creature == self.source).map_or(creature, |(_, other)| other);
        Subject { id: creature, cause, parties: Some((self.now, [self.source, other])), given: &given }.reckon(
            fight,
            formula,
            &mut self.occasion,
        )
    }

    fn reckon_or(&mut self, fight: &mut Fight<impl Dice>, formula: &Option<Formula>, victim: Id, default: f64) -> f64 {
        formula.as_ref().map_or(default, |formula| self.reckon(fight, formula, victim))
    }

    /// How long a condition lasts: [`limits::ROUNDS`] if for good.
    pub fn rounds(&mut self, fight: &mut Fight<impl Dice>, rounds: &Option<Formula>, victim: Id) -> u16 {
        self.reckon_or(fight, rounds, victim, f64::MAX).ceil().min(limits::ROUNDS.into()) as u16
    }

    /// What is added to a victim's save, if it gets one.
    pub fn save_bonus(&mut self, fight: &mut Fight<impl Dice>, victim: Id) -> Option<i32> {
        let rule = &self.effect.rule;
        (rule.save != Save::None && self.is_true_of(fight, &rule.save_when, victim))
            .then(|| self.reckon_or(fight, &rule.save_bonus, victim, 0.0).clamp(-100.0, 100.0) as i32)
    }

    pub fn works_on(&mut self, fight: &mut Fight<impl Dice>, id: Id) -> bool {
        if protection::is_proof(fight.view(), self.effect, id) {
            if self.cause.is_none() || id != self.source {
                fight.tell(|view| Event::Unharmed { figure: id, ward: protection::ward(view, id, self.effect.kinds) });
            }
            if self.cause.is_none() && fight.state[id].modifiers.triggers.has(Trigger::WardingOff) {
                self.be_warded_off(fight, id);
            }
            return false;
        }
        self.is_true_of(fight, &self.effect.rule.affects, id)
    }

    /// The same, but no ward keeps out a spell that `is_wished` on its own caster, since that begins inside it.
    pub fn is_let_in(&mut self, fight: &mut Fight<impl Dice>, id: Id, is_wished: bool) -> bool {
        let is_stopped = fight.state[id].conditions.intersects(self.effect.stopped_by);
        if is_wished && id == self.source && !is_stopped {
            self.is_true_of(fight, &self.effect.rule.affects, id)
        } else {
            self.works_on(fight, id)
        }
    }

    /// A trait may make something else of magic that cannot harm its owner.
    fn be_warded_off(&mut self, fight: &mut Fight<impl Dice>, id: Id) {
        let damage = self.effect.rule.consequences.iter().find_map(|own| match own {
            Consequence::Damage(points) => Some(points),
            _ => None,
        });
        let points = match (damage, self.dice) {
            (Some(Points::Formula(formula)), _) => self.reckon(fight, formula, id).clamp(0.0, 1e6) as i32,
            (Some(_), Some(dice)) => fight.dice.total(self.occasion.address(fight.state.beat), dice).max(0),
            _ => 0,
        };
        let cause = self.wound(fight, points, false);
        triggers::fire(fight, Trigger::WardingOff, id, || cause);
    }

    /// Its damage, as the victim's traits see it: `times` is how many dice went into it.
    fn wound(&self, fight: &Fight<impl Dice>, points: i32, has_saved: bool) -> Cause<'a> {
        let dice = self.dice.map_or(self.occasion.faces().count() as i32, |own| own.roll().count as i32);
        let numbers = AttackFacts { times: dice >> u8::from(has_saved), has_saved, ..AttackFacts::default() };
        Cause { numbers, ..Cause::new(self.now, self.source, points).of_kinds(self.kinds(fight)) }
    }

    /// One roll of its dice serves for all its victims.
    pub fn fall_on(&mut self, fight: &mut Fight<impl Dice>, victims: &[Id], is_hostile: bool, needs_a_hit: bool) {
        self.victims = victims.len();
        fight.stir();
        let dice = self.dice;
        let points = dice.map_or(0, |dice| fight.dice.total(self.occasion.address(fight.state.beat), dice).max(0));
        let mut untold = dice.map(Total::roll).filter(|roll| roll.count > 0);
        // An aura that nobody saves against is no attack, and spoils no spell.
        let is_a_mere_aura = self.which.is_some()
            && !needs_a_hit
            && self.effect.rule.save == Save::None
            && matches!(self.effect.rule.consequences[..], [Consequence::Condition { .. }]);
        for &id in victims {
            if is_hostile && fight.encounter.traits.can_resist && self.is_resisted(fight, id) {
                continue;
            }
            let is_casting = is_hostile && !is_a_mere_aura && fight.state[id].magic.casting.is_some();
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

    /// The heat of a wall or the harm of a cloud, against which there is no save. False if the victim is proof against it.
    pub fn burn(&mut self, fight: &mut Fight<impl Dice>, id: Id, heat: &Formula) -> bool {
        if protection::is_proof(fight.view(), self.effect, id) {
            return false;
        }
        fight.stir();
        fight.tell(|_| Event::StaysIn {
            figure: id,
            source: self.source,
            is_a_wall: self.effect.rule.wall().is_some(),
        });
        if !self.is_resisted(fight, id) {
            let points = self.reckon(fight, heat, id).clamp(0.0, 1e6) as i32;
            let points = protection::taken(points, protection::takes(fight.view(), id, self.kinds(fight)));
            let wound = self.wound(fight, points, false);
            damage::apply(fight, id, wound);
            casting::disturb(fight, id, self.now, points, true);
        }
        true
    }

    /// Resistance is rolled before any save.
    fn is_resisted(&self, fight: &mut Fight<impl Dice>, id: Id) -> bool {
        let percent = protection::resistance(fight.view(), id, self.effect.kinds, self.effect.level);
        if percent == 0 {
            return false;
        }
        let nth = fight.state[id].this_round.next_roll();
        let roll = fight.dice.pick(fight.address(Purpose::Save, id, nth), 100) as i32 + 1;
        fight.tell(|_| Event::Resists { figure: id, percent, roll });
        roll <= percent
    }

    pub fn kinds(&self, fight: &Fight<impl Dice>) -> Kinds {
        self.effect.kinds | fight.troop(self.source).kinds
    }

    fn touches(&self, fight: &mut Fight<impl Dice>, id: Id) -> bool {
        let is_rapt = spellwork::is_rapt(fight.view(), id, self.now);
        let gap = reach::gap(&fight.state, scenes::scene_if_any(fight.view(), self.now), self.source, id);
        let needed =
            odds::needed_to_touch(fight.view(), self.source, id, (self.effect, self.kinds(fight)), gap, is_rapt);
        let nth = fight.state[id].this_round.next_roll();
        let check = fight.dice.d20(fight.address(Purpose::Touch, id, nth), needed);
        let throw = self.effect.rule.throw.as_ref();
        fight.tell(|_| match throw {
            Some(_) => Event::AttackRoll { needed, check },
            None => Event::TouchRoll { target: id, needed, check },
        });
        if let Some(roll) = throw.and_then(|throw| throw.splash).filter(|_| !check.made) {
            splash::splash(fight, id, roll, Cause::new(self.now, self.source, 0).of_kinds(self.kinds(fight)));
        }
        check.made
    }

    /// The save, and then each consequence. Gives the damage done, and whether the save was made.
    fn strike_home(&mut self, fight: &mut Fight<impl Dice>, id: Id, rolled: i32) -> (i32, bool) {
        let (rule, now, kinds) = (&self.effect.rule, self.now, self.kinds(fight));
        let bonus = self.save_bonus(fight, id);
        let is_made = bonus.is_some_and(|bonus| saves::save(fight, now, id, self.effect, kinds, bonus));
        let has_saved = is_made != (rule.save == Save::Needed);
        let evades =
            if rule.save == Save::Half { protection::against(fight.view(), id, kinds).evades } else { Evades::Never };
        let is_spared = has_saved && (rule.save != Save::Half || evades != Evades::Never);
        let mut done = 0;
        for consequence in &rule.consequences {
            let mut points = |fight: &mut Fight<_>, points: &Points| {
                let whole = match points {
                    Points::Dice { .. } => rolled,
                    Points::Formula(formula) => self.reckon(fight, formula, id).clamp(0.0, 1e6) as i32,
                };
                whole >> u8::from(has_saved || evades == Evades::Always)
            };
            let is_slain = fight.state[id].vitals.status == Status::Slain;
            match consequence {
                Consequence::Condition { which, rounds, on_save } if *on_save == has_saved && !is_slain => {
                    let rounds = self.rounds(fight, rounds, id);
                    conditions::give(fight, now, self.source, id, *which, rounds);
                }
                Consequence::Condition { .. } => {}
                _ if is_spared => {}
                Consequence::Damage(own) => {
                    let points = match rule.damage_on_save.as_ref().filter(|_| has_saved) {
                        Some(formula) => self.reckon(fight, formula, id).clamp(0.0, 1e6) as i32,
                        None => points(fight, own),
                    };
                    done = protection::taken(points, protection::takes(fight.view(), id, kinds));
                    let wound = self.wound(fight, done, has_saved);
                    damage::apply(fight, id, wound);
                }
                Consequence::Healing(own) => {
                    let points = points(fight, own);
                    damage::heal(fight, now, id, points);
                }
                // A save for half spares the victim all but the damage.
                _ if has_saved => {}
                Consequence::Instead(points) => {
                    let points = self.reckon(fight, points, id).clamp(0.0, 1e6) as i32;
                    fight.tell(|_| Event::Instead { points });
                    self.cause = self.cause.map(|cause| Cause { damage: points, ..cause });
                }
                Consequence::ExtraBlow => fight.state[self.source].this_round.owes_a_blow = true,
                Consequence::Summons(summons) => arrivals::summon(fight, self.source, summons, self.effect.level),
                Consequence::Wall(_) => {}
                Consequence::LashesOut => lashing::lash_out(fight, now, id),
                Consequence::Keeps(number) => {
                    let number = self.reckon(fight, number, id) as i16;
                    let keeper =
                        self.which.map(|which| (self.source, which)).or(rule.condition().map(|which| (id, which)));
                    if let Some((figure, which)) = keeper {
                        fight.state.keep(figure, which, number);
                        fight.tell(|_| Event::Keeps { figure, which, number });
                    }
                }
                // The slain are past caring.
                _ if is_slain => {}
                Consequence::Lingering(_) => lingering::begin(fight, id, self.source, self.index),
                Consequence::Drain(levels) => {
                    let levels = self.reckon(fight, levels, id) as u8;
                    conditions::drain(fight, now, self.source, id, Loss::Levels(levels));
                }
                Consequence::Saps(points) => {
                    let points = self.reckon(fight, points, id) as u8;
                    conditions::drain(fight, now, self.source, id, Loss::Strength(points));
                }
                Consequence::Scars(points) => {
                    let points = self.reckon(fight, points, id) as i32;
                    damage::scar(fight, id, points);
                    if points > 0 {
                        fight.tell(|_| Event::Scarred { figure: id });
                    }
                }
                Consequence::Ends(which) => conditions::take_away(fight, now, id, *which),
            }
        }
        (done, has_saved)
    }
}
