//! What a formula may know of a creature, and of the attack or wound in hand.

use crate::formula::vocabulary;
use crate::tables::Kind;

vocabulary! {
    /// The names in the formulas of spells, traits, attacks and saves. Those before `hp` hold all
    /// through a fight.
    CreatureFact {
        Level = "level", Hd = "hd", HdPlus = "hd_plus", HitDie = "hit_die", FirstDice = "first_dice", Thac0 = "thac0", Ac = "ac",
        Size = "size", Str = "str", Dex = "dex", Con = "con", Int = "int", Armour = "armour", Shield = "shield",
        Armed = "armed", Undead = "undead", Person = "person", Animal = "animal", Giant = "giant",
        Conjured = "conjured", Understands = "understands", Metal = "metal", Caster = "caster", Character = "character",
        Human = "human", Good = "good", Evil = "evil", Mammal = "mammal", Weight = "weight",
        Fighter = "fighter", Cleric = "cleric", Thief = "thief", MagicUser = "magic_user", Player = "player",
        Leader = "leader", FirstSide = "first_side",
        Hp = "hp", FullHp = "full_hp", RoundsHurt = "rounds_hurt", Gripping = "gripping",
        InMelee = "in_melee", Round = "round",
        SourceHp = "source_hp", Victims = "victims", Kept = "tally", Distance = "distance",
        Blow = "blow", Shot = "shot", Attack = "attack", Hits = "hits", Backstab = "backstab", Charge = "charge",
        Roll = "roll", Needed = "needed", Dice = "dice", Most = "most", Bonus = "bonus", Times = "times",
        Damage = "damage", Saved = "saved",
    }
}

/// A value for each name.
pub type CreatureFacts = [f64; CreatureFact::NAMES.len()];

impl CreatureFact {
    /// The names that are known before the fight.
    pub const FIXED: &[&str] = Self::NAMES.split_at(Self::Hp as usize).0;

    pub fn of_kind(kind: Kind) -> Self {
        match kind {
            Kind::Person => Self::Person,
            Kind::Animal => Self::Animal,
            Kind::Mammal => Self::Mammal,
            Kind::Giant => Self::Giant,
            Kind::Conjured => Self::Conjured,
            Kind::Undead => Self::Undead,
            Kind::Understands => Self::Understands,
            Kind::Metal => Self::Metal,
        }
    }
}
