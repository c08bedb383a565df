//! What fights are made of: `kits.toml`, and the program's own bestiary and spell slots.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use toml::Table;

#[derive(Deserialize)]
pub struct Kits {
    pub kit: Vec<Table>,
    pub enemy_caster: Vec<Table>,
    pub enemy_archers: Vec<Table>,
    from_afar: Vec<String>,
    pub items: Vec<String>,
    spells: BTreeMap<String, Vec<Vec<String>>>,
}

#[derive(Deserialize)]
pub struct Monster {
    pub name: String,
    hd: String,
    traits: String,
    not_simulated: String,
}

#[derive(Deserialize)]
struct Slots {
    class: String,
    level: i64,
    slots: String,
}

pub static KITS: LazyLock<Kits> =
    LazyLock::new(|| toml::from_str(include_str!("kits.toml")).expect("the kits are sound"));

static SLOTS: LazyLock<Vec<Slots>> = LazyLock::new(|| rows(include_str!("../../data/tables/slots.csv")));

/// Those that have nothing unsimulated.
pub static MONSTERS: LazyLock<Vec<Monster>> = LazyLock::new(|| {
    let all: Vec<Monster> = rows(include_str!("../../data/tables/monsters.csv"));
    all.into_iter().filter(|monster| monster.not_simulated.is_empty()).collect()
});

fn rows<T: DeserializeOwned>(text: &str) -> Vec<T> {
    csv::Reader::from_reader(text.as_bytes()).deserialize().map(|row| row.expect("the table is sound")).collect()
}

impl Monster {
    /// Whole dice, and at least one.
    pub fn hit_dice(&self) -> i64 {
        self.hd.split(['+', '-', '/']).next().and_then(|dice| dice.parse().ok()).unwrap_or(1)
    }

    pub fn strikes_from_afar(&self) -> bool {
        KITS.from_afar.iter().any(|word| self.traits.contains(word))
    }
}

/// For each of a caster's slots, the spells that might fill it.
pub fn slots(class: &str, level: i64) -> Vec<&'static [String]> {
    let row = SLOTS.iter().find(|row| row.class == class && row.level == level);
    let counts = row.into_iter().flat_map(|row| row.slots.split(' ')).map(|count| count.parse().unwrap_or(0));
    let lists = KITS.spells.get(class).into_iter().flatten();
    lists.zip(counts).flat_map(|(list, count)| std::iter::repeat_n(&list[..], count)).collect()
}
