//! The traits that an encounter can come to use, with their words turned into bits.

use std::sync::Arc;

use super::effects::Effects;
use super::needs::Needs;
use super::units::{Conditions, Kinds};
use crate::error::Fault;
use crate::formula::Formula;
use crate::limits;
use crate::rules::{CreatureFact, Ruleset};
use crate::scenario::{
    Combatant, Consequence, Delivery, Incapacity, Modifiers, Reaction, Recipient, Resistance, Save, Scenario, Shape,
    Takes, TraitId, Trigger, Triggers, Whom,
};
use crate::sides::Side;
use crate::tables::SaveKind;

/// The words that have a bit in [`Kinds`].
#[derive(Default)]
pub struct KindWords(Vec<String>);

impl KindWords {
    pub fn kinds(&self, words: impl IntoIterator<Item = impl AsRef<str>>) -> Kinds {
        let bit = |word| self.0.iter().position(|known| known == AsRef::<str>::as_ref(&word));
        words.into_iter().filter_map(bit).map(Kinds::nth).collect()
    }
}

#[derive(Clone)]
pub struct Part {
    pub of: TraitId,
    /// The bit of the condition that it comes with, if any; and with that, those that cancel it or put an end to it.
    condition: Conditions,
    watched: Conditions,
    pub modifiers: Modifiers,
    when_drained: Vec<Modifiers>,
    /// `None` if it holds against everything.
    against: Option<Kinds>,
    unless: Kinds,
    with: Option<Kinds>,
    wielding: Option<Kinds>,
    pub resistance: Resistance,
    pub forgoes: Option<Formula>,
    pub spreads: Option<u8>,
    /// With its place in the encounter's effects, by the level of the trait's owner.
    pub reaction: Option<(Reaction, Vec<(u8, u32)>)>,
}

impl Part {
    /// Its reaction, and that one's effect for an owner of this level.
    pub fn reaction_at(&self, level: u8) -> Option<(&Reaction, u32)> {
        let (reaction, effects) = self.reaction.as_ref()?;
        Some((reaction, effects.iter().find(|(own, _)| *own == level)?.1))
    }

    /// Whether a figure with these conditions has it, and no other cancels it.
    pub fn is_in_force(&self, conditions: Conditions) -> bool {
        conditions & self.watched == self.condition
    }

    pub fn modifiers_after(&self, levels_lost: u8) -> Modifiers {
        match usize::from(levels_lost).min(self.when_drained.len()) {
            0 => self.modifiers,
            lost => Modifiers { triggers: self.modifiers.triggers, ..self.when_drained[lost - 1] },
        }
    }

    pub fn holds_against(&self, kinds: Kinds) -> bool {
        self.could_hold(kinds) && !self.unless.intersects(kinds)
    }

    /// Whether it holds against anything at all, where only these kinds are to be met.
    pub fn could_hold(&self, met: Kinds) -> bool {
        self.against.is_none_or(|against| against.intersects(met)) && self.with.is_none_or(|with| with.intersects(met))
    }

    pub fn holds_wielding(&self, kinds: Kinds) -> bool {
        self.wielding.is_none_or(|wielding| wielding.intersects(kinds))
    }

    pub fn varies(&self) -> bool {
        self.against.is_some() || self.with.is_some() || self.wielding.is_some() || !self.unless.is_empty()
    }
}

#[derive(Default)]
pub struct Trait {
    /// Its bit among a figure's conditions; empty if nothing can give, end or ask for it.
    pub bit: Conditions,
    pub then: Option<TraitId>,
    pub parts: Vec<Arc<Part>>,
    /// What it does against everything.
    pub modifiers: Modifiers,
}

#[derive(Default)]
pub struct PartList(Vec<Arc<Part>>);

impl PartList {
    pub fn all(&self) -> impl Iterator<Item = &Part> {
        self.0.iter().map(|part| &**part)
    }

    pub fn in_force(&self, conditions: Conditions) -> impl Iterator<Item = &Part> {
        self.all().filter(move |part| part.is_in_force(conditions))
    }
}

/// The parts of a troop's own traits and then of every condition, sorted by what they bear on.
#[derive(Default)]
pub struct Parts {
    pub all: PartList,
    /// Those that hold only against some kinds, and those of them that keep damage off.
    pub varying: PartList,
    pub warding: PartList,
    pub resisting: PartList,
    pub reacting: PartList,
    pub triggers: Triggers,
}

/// By [`TraitId`]. One that the encounter cannot come to use is left empty.
pub struct Traits {
    all: Vec<Trait>,
    /// The trait that each bit of a figure's conditions stands for.
    pub conditions: Vec<TraitId>,
    pub words: KindWords,
    /// Every trigger that any of them has.
    pub triggers: Triggers,
    pub needs: Needs,
    /// Whether anybody can be slowed, and so act every other round.
    pub can_slow: bool,
    pub can_drain: bool,
    /// They can be lost in this very fight.
    pub has_a_drain: bool,
    /// One of the second side can kill whatever the hit points, as by poison or a gaze.
    pub foes_slay_outright: bool,
    pub can_resist: bool,
    pub meet_arrivals: bool,

    /// Some formula asks for the face of the d20.
    pub read_the_roll: bool,
    /// One asks what a blow that misses would have done.
    pub read_the_dice_of_a_miss: bool,
    /// After this round no formula tells one from another.
    pub last_distinct_round: u16,
    /// The rounds since a first wound are counted up to this, past which no formula tells them apart.
    pub most_rounds_hurt: u8,
}

impl Traits {
    pub fn new(scenario: &Scenario, rules: &Ruleset) -> Result<Self, Fault> {
        let (used, conditions) = in_use(scenario);
        let parts = || used.iter().flat_map(|&id| &scenario.traits[id].parts);
        let reactions = || parts().flat_map(|part| &part.reaction);
        let magic = || scenario.everyone().flat_map(|one| &one.magic).flat_map(|magic| &magic.delivery);
        let effects = || reactions().map(|own| &own.effect).chain(magic().map(|own| &own.effect));
        let mut words: Vec<String> = parts()
            .flat_map(|part| [&part.against, &part.unless, &part.with, &part.wielding])
            .chain(effects().map(|effect| &effect.only_on))
            .flatten()
            .cloned()
            .collect();
        words.sort_unstable();
        words.dedup();
        for (what, count, most) in [
            ("conditions", conditions.len(), Conditions::all().bits().count_ones()),
            ("kinds that traits work against", words.len(), Kinds::all().bits().count_ones()),
        ] {
            if count > most as usize {
                let cause = format!("the fight has {count} {what}, past the limit of {most}");
                return Err(Fault::new(cause, "let like creatures share a [[trait]]"));
            }
        }
        let all = parts().fold(Modifiers::NONE, |all, part| all.and(part.modifiers));
        let options = &rules.options;
        let of_rules = [&options.attacks.hits, &options.attacks.damage, &options.saves.succeeds, &options.dying.bleeds];
        let formulas = || {
            let whens =
                reactions().map(|own| &own.when).chain(parts().map(|part| &part.forgoes)).chain(of_rules).flatten();
            effects().flat_map(|effect| effect.formulas()).chain(whens)
        };
        let reads_wounds = formulas().any(|formula| {
            [CreatureFact::FullHp, CreatureFact::RoundsHurt, CreatureFact::SourceHp]
                .iter()
                .any(|&fact| formula.reads(fact as usize))
        });
        let has_a_drain =
            effects().flat_map(|effect| &effect.consequences).any(|own| matches!(own, Consequence::Drain(_)));
        let starts_unable = |one: &Combatant| {
            one.traits.iter().any(|&id| scenario.traits[id].modifiers().incapacity != Incapacity::None)
        };
        let mut traits = Self {
            all: Vec::new(),
            conditions,
            words: KindWords(words),
            triggers: all.triggers,
            needs: Needs::PRELUDE
                .when(all.triggers.has(Trigger::Start) || scenario.combatants.iter().any(starts_unable))
                | Needs::FULL_HIT_POINTS.when(reads_wounds),
            can_slow: all.slowed,
            can_drain: scenario.brought.is_drained || has_a_drain,
            has_a_drain,
            foes_slay_outright: scenario
                .everyone()
                .any(|one| one.side == Side::Second && slays_outright(scenario, one)),
            can_resist: parts().any(|part| part.resistance != Resistance::None),
            meet_arrivals: reactions().any(Reaction::meets_arrivals),

            read_the_roll: options.attacks.hits.is_some()
                || formulas().any(|formula| formula.reads(CreatureFact::Roll as usize)),
            read_the_dice_of_a_miss: reactions().filter(|own| own.trigger == Trigger::Missing).any(|own| {
                own.effect.formulas().chain(&own.when).any(|formula| formula.reads(CreatureFact::Dice as usize))
            }),
            last_distinct_round: formulas()
                .map(|formula| formula.horizon(CreatureFact::Round as usize))
                .fold(0.0, f64::max)
                .min(limits::ROUNDS.into()) as u16,
            most_rounds_hurt: formulas()
                .filter(|formula| formula.reads(CreatureFact::RoundsHurt as usize))
                .map(|formula| (formula.horizon(CreatureFact::RoundsHurt as usize) + 1.0) as u8)
                .max()
                .unwrap_or(0),
        };
        traits.all.resize_with(scenario.traits.all().len(), Trait::default);
        for (&id, nth) in traits.conditions.iter().zip(0..) {
            traits.all[usize::from(id.0)].bit = Conditions::nth(nth);
        }
        for &id in &used {
            traits.add(scenario, id);
        }
        Ok(traits)
    }

    fn add(&mut self, scenario: &Scenario, id: TraitId) {
        let source = &scenario.traits[id];
        let cancels = |one: TraitId, other: TraitId| scenario.traits[one].cancels == Some(other);
        let rivals = self.conditions.iter().filter(|&&other| cancels(id, other) || cancels(other, id));
        let cancelled_by = rivals.map(|&other| self[other].bit).collect::<Conditions>();
        let part = |part: &crate::scenario::Part| Part {
            of: id,
            // One that cancels itself is never in force.
            condition: if cancels(id, id) { Conditions::all() } else { self[id].bit },
            watched: self[id].bit | cancelled_by | part.until.map_or(Conditions::empty(), |until| self[until].bit),
            when_drained: part.when_drained.clone(),
            with: (!part.with.is_empty()).then(|| self.words.kinds(&part.with)),
            modifiers: part.modifiers,
            against: (!part.against.is_empty()).then(|| self.words.kinds(&part.against)),
            unless: self.words.kinds(&part.unless),
            wielding: (!part.wielding.is_empty()).then(|| self.words.kinds(&part.wielding)),
            resistance: part.resistance,
            forgoes: part.forgoes.clone(),
            spreads: part.spreads,
            reaction: part.reaction.clone().map(|reaction| (reaction, Vec::new())),
        };
        let can_work = source.parts.iter().filter(|part| scenario.surroundings.lack(part.requires).is_none());
        self.all[usize::from(id.0)].parts = can_work.map(part).map(Arc::new).collect();
        self.all[usize::from(id.0)].then = source.then;
    }

    /// Whether anyone could come to be proof against an attack of these kinds.
    pub fn can_ward_off(&self, kinds: Kinds) -> bool {
        let mut parts = self.all.iter().flat_map(|own| &own.parts);
        parts.any(|part| part.modifiers.takes == Takes::Nothing && part.holds_against(kinds))
    }

    /// Works out each reaction's effect for every level at which anyone could have it, and gives
    /// every effect the bits of its conditions.
    pub fn add_effects(&mut self, scenario: &Scenario, effects: &mut Effects) {
        if self.can_drain {
            effects.add_weaker();
        }
        for (own, id) in self.all.iter_mut().zip((0..).map(TraitId)) {
            for (source, by_level) in own.parts.iter_mut().flat_map(|part| &mut Arc::make_mut(part).reaction) {
                let owners = scenario.everyone().filter(|one| !own.bit.is_empty() || one.traits.contains(&id));
                let mut levels: Vec<u8> = owners.map(|one| one.level).collect();
                levels.sort_unstable();
                levels.dedup();
                let name = &scenario.traits[id].name;
                let is_saved_as_magic = source.effect.save != Save::None
                    && source.effect.save_as.is_none_or(|own| matches!(own, SaveKind::Spell | SaveKind::Wand));
                let kinds =
                    self.words.kinds(&source.effect.kinds) | self.words.kinds(is_saved_as_magic.then_some("spellsave"));
                let add = |level| (level, effects.add(name, &source.effect, level, SaveKind::Spell, kinds));
                *by_level = levels.into_iter().map(add).collect();
            }
        }
        for effect in &mut effects.all {
            for consequence in &effect.rule.consequences {
                match *consequence {
                    Consequence::Condition { which, on_save: false, .. } => effect.condition = self[which].bit,
                    Consequence::Condition { which, .. } => effect.on_save = self[which].bit,
                    Consequence::Ends(which) => effect.ends |= self[which].bit,
                    _ => {}
                }
            }
            effect.only_on = (!effect.rule.only_on.is_empty()).then(|| self.words.kinds(&effect.rule.only_on));
            effect.stopped_by = effect.rule.stopped_by.map_or(Conditions::empty(), |which| self[which].bit);
        }
    }

    /// Forgets each part that holds only for kinds that the fight lacks, so that it costs nothing.
    pub fn keep_those_that_meet(&mut self, present: Kinds) {
        let can_hold = |part: &Arc<Part>| part.could_hold(present) && part.holds_wielding(present);
        self.all.iter_mut().for_each(|own| own.parts.retain(can_hold));
        // Nor need a friend be given a condition that now does nothing.
        let is_idle: Vec<bool> = self.all.iter().map(|own| own.parts.is_empty() && own.then.is_none()).collect();
        let gives_nothing = |(own, _): &(Reaction, _)| match own.effect.consequences[..] {
            [Consequence::Condition { which, .. }] => own.on == Whom::Friends && is_idle[usize::from(which.0)],
            _ => false,
        };
        self.all.iter_mut().for_each(|own| own.parts.retain(|part| !part.reaction.as_ref().is_some_and(gives_nothing)));
        let parts = self.all.iter().flat_map(|own| &own.parts);
        self.triggers = parts.map(|part| part.modifiers.triggers).collect();
        for own in &mut self.all {
            let steady = own.parts.iter().filter(|part| !part.varies());
            own.modifiers = steady.fold(Modifiers::NONE, |all, part| all.and(part.modifiers));
        }
    }

    /// The traits that some conditions stand for.
    pub fn among(&self, conditions: Conditions) -> impl Iterator<Item = TraitId> {
        self.conditions.iter().copied().filter(move |&which| conditions.intersects(self[which].bit))
    }

    /// For a troop with these traits, besides any conditions.
    pub fn parts(&self, own: &[TraitId]) -> Parts {
        let all = || own.iter().chain(&self.conditions).flat_map(|&id| &self[id].parts);
        let those = |test: fn(&Part) -> bool| PartList(all().filter(|part| test(part)).cloned().collect());
        Parts {
            all: those(|_| true),
            varying: those(Part::varies),
            warding: those(|part| part.varies() && part.modifiers.takes != Takes::All),
            resisting: those(|part| part.resistance != Resistance::None),
            reacting: those(|part| part.reaction.is_some()),
            triggers: all().map(|part| part.modifiers.triggers).collect(),
        }
    }
}

impl std::ops::Index<TraitId> for Traits {
    type Output = Trait;

    fn index(&self, id: TraitId) -> &Trait {
        &self.all[usize::from(id.0)]
    }
}

/// Whether it is a burst that does nothing but end conditions.
pub fn dispels(Delivery { on, area, effect, .. }: &Delivery) -> bool {
    *on == Recipient::Foe
        && area.as_ref().is_some_and(|area| area.shape == Shape::Burst)
        && effect.consequences.iter().all(|own| matches!(own, Consequence::Ends(_)))
}

/// What takes a lucky roll, as swallowing does, is too rare to count.
fn slays_outright(scenario: &Scenario, one: &Combatant) -> bool {
    let slays = |which: TraitId| scenario.traits[which].modifiers().incapacity == Incapacity::Slain;
    let reactions = one.traits.iter().flat_map(|&id| &scenario.traits[id].parts).flat_map(|part| &part.reaction);
    let is_a_threat = |own: &&Reaction| {
        matches!(own.on, Whom::Foe | Whom::Foes)
            && !own.when.as_ref().is_some_and(|when| when.reads(CreatureFact::Roll as usize))
    };
    let mut conditions = reactions.filter(is_a_threat).filter_map(|own| own.effect.condition());
    conditions.any(|which| slays(which) || scenario.traits[which].then.is_some_and(slays))
}

/// The traits that anyone has or can be given, and those of them that anything names.
fn in_use(scenario: &Scenario) -> (Vec<TraitId>, Vec<TraitId>) {
    fn named(effect: &Arc<crate::scenario::Effect>) -> impl Iterator<Item = TraitId> {
        let of_consequence = |consequence: &Consequence| match consequence {
            Consequence::Condition { which, .. } | Consequence::Ends(which) => Some(*which),
            Consequence::Damage(_)
            | Consequence::Healing(_)
            | Consequence::Lingering(_)
            | Consequence::Drain(_)
            | Consequence::Saps(_)
            | Consequence::Scars(_)
            | Consequence::Keeps(_)
            | Consequence::Instead(_)
            | Consequence::Summons(_)
            | Consequence::Wall(_)
            | Consequence::ExtraBlow
            | Consequence::LashesOut => None,
        };
        effect.consequences.iter().filter_map(of_consequence).chain(effect.stopped_by)
    }
    let magic = scenario.everyone().flat_map(|one| &one.magic).filter_map(|magic| magic.delivery.as_ref());
    // What dispels can end only what other magic gives, so its long list costs nothing.
    let mut conditions: Vec<TraitId> =
        magic.filter(|delivery| !dispels(delivery)).flat_map(|delivery| named(&delivery.effect)).collect();
    conditions.extend(&scenario.brought.conditions);
    let own = scenario.everyone().flat_map(|one| &one.traits);
    let mut unseen: Vec<TraitId> = own.chain(&conditions).copied().collect();
    let mut used = Vec::new();
    while let Some(id) = unseen.pop() {
        if used.contains(&id) {
            continue;
        }
        used.push(id);
        let source = &scenario.traits[id];
        let reactions = source.parts.iter().flat_map(|part| &part.reaction);
        let pair = source.cancels.into_iter().flat_map(|other| [id, other]);
        let more: Vec<TraitId> = reactions
            .flat_map(|reaction| named(&reaction.effect))
            .chain(pair)
            .chain(source.then)
            .chain(source.modifiers().can_be_roused.then_some(id))
            .collect();
        conditions.extend(&more);
        unseen.extend(more);
    }
    let untils = used.iter().flat_map(|&id| &scenario.traits[id].parts).filter_map(|part| part.until);
    conditions.extend(untils.filter(|until| used.contains(until)));
    conditions.sort_unstable();
    conditions.dedup();
    (used, conditions)
}
