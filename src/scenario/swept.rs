//! How a field's values are told apart: `2-12` is a range of levels but a roll of damage, and a comma may be
//! part of a number or a name.

use super::fields::{COMBATANT, SCENARIO};
use crate::input::{Field, Kind, numbers};
use crate::tables::{HitDice, Missile, Monster, Spell, Weapon};
use crate::{limits, names, rules};

/// Fields that take text as well as numbers, but never dice.
const COUNTED: [&str; 5] = ["rounds", "hd", "str", "attacks", "armour"];
const ROLLED: [&str; 3] = ["hp", "damage", "missiledamage"];

/// The field that a sweep sets.
pub struct Swept {
    /// The last part of its key, squashed.
    pub name: String,
    /// The most that it can be, if it takes numbers and no dice.
    most: Option<f64>,
}

impl Swept {
    pub fn new(key: &str) -> Self {
        let path: Vec<&str> = key.split('.').map(str::trim).collect();
        let name = names::squash(path.last().unwrap_or(&key));
        let kind = match path[..] {
            [_] => Field::kind_at(SCENARIO, &path).or(Field::kind_at(COMBATANT, &path)),
            [head, ref option @ ..] if names::same(head, "rules") => rules::kind_of(option),
            [.., table, _] if names::same(table, "numbers") => Field::kind_at(COMBATANT, &[table]),
            _ => Field::kind_at(COMBATANT, &[&name]),
        };
        let most = match kind {
            Some(Kind::Whole(_, most)) => Some(most as f64),
            Some(Kind::Decimal(_, most)) => Some(most),
            _ => COUNTED.contains(&name.as_str()).then_some(limits::ROUNDS.into()),
        };
        Self { name, most }
    }

    /// The items of a list.
    pub fn split(&self, list: &str, combatants: &[String]) -> Vec<String> {
        if self.most.is_some() || self.name == "hp" && !list.contains('[') {
            return names::split(&numbers::ungrouped(list), |text| self.is_one_range(text));
        }
        names::split(list, |text| match self.name.as_str() {
            "weapon" | "offhand" => Weapon::find(text).is_some(),
            "missile" => Missile::find(text).is_some(),
            "monster" => Monster::find(text).is_some(),
            "cast" | "spells" | "innate" => !Spell::versions(text).is_empty(),
            "items" => super::is_an_item(text),
            "target" => combatants.iter().any(|name| names::same(name, text)),
            "rules" => rules::called(text).is_some(),
            _ => false,
        })
    }

    /// Whether it is a range such as `500..1,500` or `1..1,500 by 100`, which would be senseless as a list.
    fn is_one_range(&self, text: &str) -> bool {
        let Some((from, rest)) = self.ends(text).filter(|_| text.contains(',')) else { return false };
        let (to, is_stepped) = rest.split_once("by").map_or((rest.as_str(), false), |(to, _)| (to, true));
        let number = |text: &str| numbers::bare(text, &self.name).parse::<f64>().ok();
        let (Some(least), Some(most), Some(cut)) = (number(&from), number(to), to.split(',').next().and_then(number))
        else {
            return false;
        };
        least < most && to.contains(',') && (from.contains(',') || is_stepped || cut <= least)
    }

    /// The start of a range, and the rest of it.
    pub fn ends(&self, text: &str) -> Option<(String, String)> {
        let text = text.trim().to_lowercase().replace(['–', '—', '−'], "-").replace('…', "..");
        let at_a_dash = || {
            let (at, _) = text.match_indices('-').find(|&(at, _)| at > 0)?;
            let is_hit_dice = self.name == "hd" && text.parse::<HitDice>().is_ok();
            (self.most.is_some() && !is_hit_dice).then(|| (&text[..at], &text[at + 1..]))
        };
        let (from, rest) = text.split_once("..").or(text.split_once(" to ")).or_else(at_a_dash)?;
        numbers::bare(from, &self.name).parse::<f64>().is_ok().then(|| (from.to_owned(), rest.to_owned()))
    }

    /// One value as results show it: a number has no unit, so that a chart can be drawn along it.
    pub fn label(&self, text: &str) -> String {
        let number = self.most.map(|_| numbers::bare(text, &self.name));
        number.filter(|number| number.parse::<f64>().is_ok()).unwrap_or(text.to_owned())
    }

    /// How a list was taken, if it could have been meant another way.
    pub fn doubt(&self, list: &str) -> Option<String> {
        let list = list.trim();
        let is_whole = |text: &str| text.parse::<u32>().is_ok();
        if let Some((low, high)) = list.split_once(['-', '–']).filter(|&(low, high)| is_whole(low) && is_whole(high))
        {
            let doubt = format!("{list} is taken as one roll of dice; write {low}..{high} to try each number");
            return ROLLED.contains(&self.name.as_str()).then_some(doubt);
        }
        let most = self.most.or((self.name == "hp").then_some(limits::POINTS.into()))?;
        let items = self.split(list, &[]);
        items.windows(2).map(|pair| (pair.join(","), pair[0].len())).find_map(|(both, at)| {
            let (before, after) = numbers::grouped_at(&both, at).filter(|_| list.contains(&both))?;
            let one = format!("{before}{after}");
            (one.parse::<f64>().ok()? < most).then(|| {
                format!("{before},{after} is taken as two values, {before} and {after}; write {one} if it is one")
            })
        })
    }
}
