//! What kind of creature a combatant is, where its fields do not say.

use super::{Combatant, Melee, Traits};
use crate::input::Reader;
use crate::names;
use crate::rules::CreatureFact;
use crate::tables::{Kind, Monster, Size};

/// The Monster Manual's "low", the least Intelligence that goes with speech.
const LOW_INTELLIGENCE: u8 = 5;

/// Studded leather, and every better suit, has metal in it.
const WORST_METAL_ARMOUR: i8 = 7;

/// What a small, a man-sized and a large creature are taken to weigh, in pounds for each hit die.
const POUNDS_A_HIT_DIE: [f64; 3] = [25.0, 100.0, 250.0];

impl Combatant {
    pub fn is(&self, kind: Kind) -> bool {
        self.kinds[kind as usize]
    }

    /// The kinds that it is, by name.
    pub fn kind_names(&self) -> impl Iterator<Item = &'static str> {
        Kind::ALL.into_iter().filter(|&kind| self.is(kind)).map(Kind::name).chain(self.families.iter().copied())
    }

    /// The bestiary's monster whose name it bears, if it is not said to be anything.
    pub(super) fn namesake(&self) -> Option<&'static Monster> {
        let find = || Monster::find(&self.name).or_else(|| Monster::find(&names::singular(&self.name)));
        (self.class.is_none() && self.monster.is_none()).then(find).flatten()
    }

    /// Call it once everything else has been read.
    pub(super) fn settle_kinds(&mut self, fields: &Reader) {
        let namesake = self.namesake();
        let by_name = |kind| namesake?.is(kind);
        let [undead, giant, conjured] = ["undead", "giant", "conjured"].map(|kind| fields.is_on(kind));
        let animal = fields.switch("animal").or(by_name(Kind::Animal)).unwrap_or_else(|| fields.is_on("mammal"));
        let is_manlike = self.size != Size::Large && !self.quadruped && !undead && !animal && !conjured;
        let wits = namesake.filter(|_| !fields.has("int")).and_then(|own| own.int.parse().ok());
        let can_speak = !self.mindless && !animal && wits.unwrap_or(self.intelligence) >= LOW_INTELLIGENCE;
        let settled = |kind: Kind, usual: bool| fields.switch(kind.name()).or(by_name(kind)).unwrap_or(usual);
        self.kinds = Kind::ALL.map(|kind| match kind {
            Kind::Person => settled(kind, is_manlike),
            Kind::Understands => settled(kind, self.class.is_some() || can_speak),
            Kind::Metal => settled(kind, self.wears_metal() || self.melee.as_ref().is_some_and(Melee::has_metal)),
            Kind::Animal => animal,
            Kind::Mammal => animal && settled(kind, true),
            Kind::Giant => giant,
            Kind::Conjured => conjured,
            Kind::Undead => undead,
        });
        let by_hit_dice = POUNDS_A_HIT_DIE[self.size as usize - Size::Small as usize] * self.training.hit_dice().dice();
        self.weight = fields.whole("weight").or_else(|| namesake?.weight.parse().ok()).unwrap_or(by_hit_dice as u32);
    }

    /// A trait such as "counts as giant" makes it one for formulas too.
    pub(super) fn add_kinds_of(&mut self, traits: &Traits) {
        let is = |word: &str| self.traits.iter().flat_map(|&id| &traits[id].kinds).any(|own| own == word);
        self.is_human = is("human") || self.class.is_some() && !is("demihuman");
        for kind in Kind::ALL {
            let counts_as = |own: &String| own == kind.name();
            self.kinds[kind as usize] |= self.traits.iter().flat_map(|&id| &traits[id].kinds).any(counts_as);
        }
    }

    fn wears_metal(&self) -> bool {
        self.armour.is_some_and(|armour| armour.without_shield().kind <= WORST_METAL_ARMOUR)
    }

    /// Whether the program had to guess at this, and a foe's magic depends on it.
    pub fn is_in_doubt<'a>(&self, kind: Kind, mut foes: impl Iterator<Item = &'a Self>) -> bool {
        let is_known = match kind {
            Kind::Metal if self.armour.is_some() || self.is(kind) => true,
            Kind::Metal => self.monster.is_some(),
            Kind::Mammal => !self.is(Kind::Animal) || self.monster.is_some(),
            Kind::Undead | Kind::Giant | Kind::Conjured => true,
            Kind::Person | Kind::Animal | Kind::Understands => self.class.is_some() || self.monster.is_some(),
        };
        let asks = |foe: &Self| {
            let mut tests = foe.magic.iter().filter_map(|magic| magic.delivery.as_ref()?.effect.affects.as_ref());
            tests.any(|affects| affects.reads(CreatureFact::of_kind(kind) as usize))
        };
        !is_known && !self.gives(kind.name()) && foes.any(asks)
    }
}
