//! Ordinary fights, drawn from a seed.

use std::ops::RangeInclusive;

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use speedfactor::{catalogue, limits};
use toml::{Table, Value};

use crate::Result;
use crate::fight::{FOES, Fight, PARTY, text};
use crate::kits::{self, KITS, MONSTERS, Monster};

const POSTS: [&str; 4] = ["front", "priest", "skirmisher", "wizard"];
const DISTANCES: [i64; 10] = [10, 10, 20, 30, 40, 60, 80, 100, 150, 240];

/// The party's chance in a fight that is worth measuring, and the trials that tell it.
const OPEN: RangeInclusive<f64> = 0.15..=0.85;
const TRIALS_TO_EVEN: u64 = 300;

/// Leaves room in a list of spells for a gift.
const MOST_SPELLS: usize = limits::SPELLS - 1;

/// The chances behind one fight.
pub struct Deck {
    name: String,
    dice: Xoshiro256PlusPlus,
}

impl Deck {
    pub fn new(seed: u64, nth: u64) -> Self {
        Self { name: format!("{seed}-{nth:03}"), dice: Xoshiro256PlusPlus::seed_from_u64(seed.rotate_left(32) ^ nth) }
    }

    pub fn pick<T>(&mut self, among: impl IntoIterator<Item = T>) -> T {
        let mut all: Vec<T> = among.into_iter().collect();
        all.swap_remove(self.dice.random_range(0..all.len()))
    }

    fn one_in(&mut self, chances: u32) -> bool {
        self.dice.random_ratio(1, chances)
    }

    /// A fight. One that is to be even is drawn again until some number of foes makes it so.
    pub fn fight(&mut self, has_foes_from_afar: bool, is_evened: bool) -> Result<Fight> {
        loop {
            let fight = self.any_fight(has_foes_from_afar);
            if !is_evened {
                return Ok(fight);
            }
            let (fight, wins) = fight.evened(TRIALS_TO_EVEN)?;
            if OPEN.contains(&wins) {
                return Ok(fight);
            }
        }
    }

    fn any_fight(&mut self, has_foes_from_afar: bool) -> Fight {
        let level = self.pick(1..=12);
        let mut combatants = self.party(level);
        combatants.extend(self.foes(level, has_foes_from_afar));
        Fight { name: self.name.clone(), settings: self.settings(), combatants }
    }

    fn settings(&mut self) -> Table {
        // The default comes first, and has a third of the fights besides its share.
        let choices = if self.one_in(3) { 1 } else { usize::MAX };
        let rules = self.pick(catalogue::rulesets().take(choices));
        let (distance, morale, surprise) = (self.pick(DISTANCES), self.one_in(2), self.one_in(5));
        let mut settings =
            toml::toml! { rules = rules rounds = "all" distance = distance morale = morale surprise = surprise };
        match self.pick(1..=6) {
            1 | 2 => settings.insert("width".to_owned(), self.pick([10, 10, 20, 30]).into()),
            3 => settings.insert("outdoors".to_owned(), true.into()),
            _ => None,
        };
        settings
    }

    fn party(&mut self, level: i64) -> Vec<Table> {
        let mut party: Vec<Table> = Vec::new();
        for nth in 0..self.pick(4..=6) {
            let is_free = |kit: &&Table| party.iter().all(|one| one["name"] != kit["name"]);
            let fills = |kit: &&Table| POSTS.get(nth).is_none_or(|post| text(kit, "post") == *post);
            let kit = self.pick(KITS.kit.iter().filter(is_free).filter(fills));
            let level = (level + self.pick([-1, 0, 0, 0, 1])).clamp(1, 12);
            party.push(self.character(kit, PARTY, level));
        }
        party
    }

    pub fn character(&mut self, kit: &Table, side: &str, level: i64) -> Table {
        let mut one = kit.clone();
        one.remove("post");
        one.insert("side".to_owned(), side.into());
        one.insert("level".to_owned(), level.into());
        one["ac"] = (kit["ac"].as_integer().unwrap_or(10) - level / 3).into();
        if level >= 4 {
            one["weapon"] = format!("{} +{}", text(kit, "weapon"), level / 4).into();
        }
        // Some slots go to spells that are of no use in a fight, or have been spent.
        let mut slots = kits::slots(text(kit, "class"), level);
        slots.retain(|_| level < 3 || !self.one_in(3));
        let spells: Vec<Value> =
            slots.into_iter().take(MOST_SPELLS).map(|list| self.pick(list).as_str().into()).collect();
        one.extend((!spells.is_empty()).then(|| ("spells".to_owned(), spells.into())));
        one
    }

    fn foes(&mut self, level: i64, strike_from_afar: bool) -> Vec<Table> {
        // Those who strike from afar are a caster, archers, or the monsters themselves.
        let afar = if strike_from_afar { self.pick(1..=3) } else { self.pick([0, 0, 0, 0, 0, 1, 1, 2]) };
        let is_any = self.one_in(5);
        let fits = |monster: &&Monster| match afar {
            3 => monster.strikes_from_afar(),
            _ => is_any || (level / 3..=level + 2).contains(&monster.hit_dice()),
        };
        let monster = self.pick(MONSTERS.iter().filter(fits));
        let count = (self.pick(2..=8) * level / monster.hit_dice()).clamp(1, 30);
        let kind = monster.name.as_str();
        let mut foes = vec![toml::toml! { name = FOES side = FOES monster = kind count = count }];
        if afar == 1 {
            let (kit, level) = (self.pick(&KITS.enemy_caster), (level + self.pick(-1..=2)).clamp(1, 12));
            foes.push(self.character(kit, FOES, level));
        } else if afar == 2 {
            let (mut archers, count) = (self.pick(&KITS.enemy_archers).clone(), self.pick(2..=2 + level));
            archers.extend(toml::toml! { side = FOES count = count });
            foes.push(archers);
        }
        foes
    }
}
