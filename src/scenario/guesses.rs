//! Notes on what a creature was taken to be, where that could change the fight.

use super::{Combatant, Effect, TraitId, Traits};
use crate::input::Findings;
use crate::names;
use crate::rules::CreatureFact;
use crate::tables::{ArmourClass, HitDice, Kind, Monster, Size};

/// An ogre's. From here up, most monsters are larger than a man.
const MANY_HIT_DICE: HitDice = HitDice::Whole(4, 1);

/// What one side's weapons, bonuses and spells ask of their foes.
pub(super) struct Asked<'a> {
    /// Some weapon does other damage to the large.
    size: bool,
    kinds: Vec<&'a str>,
    effects: Vec<&'a Effect>,
}

impl<'a> Asked<'a> {
    pub(super) fn by(side: impl Iterator<Item = &'a Combatant> + Clone, traits: &'a Traits) -> Self {
        let minds_size = |one: &Combatant| {
            one.melee.iter().flat_map(|melee| &melee.routine).any(|[usual, large]| usual != large)
                || one.shooting.iter().any(|own| own.missile.damage != own.missile.damage_large)
        };
        let spells = side.clone().flat_map(|one| &one.magic).filter_map(|magic| magic.delivery.as_ref());
        let effects: Vec<&Effect> = spells.map(|delivery| &*delivery.effect).collect();
        let mut had: Vec<TraitId> = side.clone().flat_map(|one| &one.traits).copied().collect();
        had.extend(effects.iter().filter_map(|effect| effect.condition()));
        had.sort_unstable();
        had.dedup();
        let parts = |id: TraitId| &traits[id].parts;
        // An aura gives its protection as a condition.
        let given = had.iter().copied().flat_map(parts).filter_map(|part| part.reaction.as_ref()?.effect.condition());
        let kinds = had.iter().copied().chain(given).flat_map(parts).flat_map(|part| &part.against);
        Self { size: side.clone().any(minds_size), kinds: kinds.map(String::as_str).collect(), effects }
    }

    fn reads(&self, fact: CreatureFact) -> bool {
        self.effects.iter().flat_map(|effect| effect.formulas()).any(|formula| formula.reads(fact as usize))
    }
}

impl Combatant {
    /// `may_be_its_namesake` is false where its name has been looked up already, or is said to mean nothing.
    pub(super) fn note_guesses(&self, may_be_its_namesake: bool, asked: &Asked, traits: &Traits, findings: &Findings) {
        let note = |text: String| findings.note(&self.name, text);
        let counts_as = |kind: &str| self.traits.iter().flat_map(|&id| &traits[id].kinds).any(|own| own == kind);
        let namesake = self.namesake().filter(|_| may_be_its_namesake);
        if let Some(monster) = namesake.filter(|monster| self.falls_short_of(monster, asked, counts_as)) {
            note(format!(
                "has only the name of the bestiary's {0}, and not its size, kind or abilities; for those give monster = \"{0}\", or else monster = \"{1}\"",
                monster.name,
                Monster::NONE
            ));
        } else if self.class.is_none() && self.monster.is_none() && self.training.hit_dice() >= MANY_HIT_DICE {
            let is_sorted =
                self.is(Kind::Undead) || self.is(Kind::Animal) || self.is(Kind::Giant) || self.is(Kind::Conjured);
            let is_open = |kind: Kind| !is_sorted && !self.gives(kind.name()) && asked.kinds.contains(&kind.name());
            let may_be_large = self.size == Size::Large || !self.gives("size");
            let has_its_bonus = asked.kinds.iter().any(|kind| counts_as(kind));
            let guesses = [
                (asked.size && !self.gives("size"), "man-sized", "`size`"),
                (is_open(Kind::Giant) && may_be_large && !has_its_bonus, "no giant", "`giant`"),
                (is_open(Kind::Conjured), "not conjured", "`conjured`"),
            ];
            let (taken, fields): (Vec<&str>, Vec<&str>) =
                guesses.into_iter().filter_map(|(matters, taken, field)| matters.then_some((taken, field))).unzip();
            if !taken.is_empty() {
                let [taken, fields] = [taken, fields].map(|list| names::listed(&list, "and"));
                note(format!(
                    "assumed to be {taken}, on which a foe's weapon or bonus depends; give {fields}, or a `monster`"
                ));
            }
        }
        if self.is(Kind::Animal) && !self.gives("weight") && asked.reads(CreatureFact::Weight) {
            note(format!(
                "assumed to weigh {} pounds, on which a foe's magic depends; give `weight` if that is wrong",
                self.weight
            ));
        }
        let may_wear_armour = self.is(Kind::Metal) && self.size != Size::Large && self.ac < ArmourClass::UNARMOURED;
        if may_wear_armour && self.armour.is_none() && asked.reads(CreatureFact::Armour) {
            note(
                "assumed to wear no armour, on which a foe's magic depends; give `armour` if that is wrong".to_owned(),
            );
        }
    }

    /// Whether the monster is large or of some kind, and it is not, though it does not say so.
    fn falls_short_of(&self, monster: &Monster, asked: &Asked, counts_as: impl Fn(&str) -> bool) -> bool {
        let lacks = |kind: Kind| monster.is(kind) == Some(true) && !self.is(kind) && !self.gives(kind.name());
        let mut its_kinds = monster.traits.split(';').filter_map(|own| own.strip_prefix("counts as "));
        monster.size == "large" && !self.gives("size") && asked.size
            || [Kind::Giant, Kind::Conjured, Kind::Undead].into_iter().any(lacks)
            || its_kinds.any(|kind| asked.kinds.contains(&kind) && !counts_as(kind))
    }
}
