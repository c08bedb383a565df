//! Traits with blanks, such as "regenerates {n} hp a round". Each is made into a trait of its own for
//! every way in which its blanks are filled.

use std::sync::LazyLock;

use super::fields;
use super::wording::{Filled, Wording};
use crate::error::{Place, Source};
use crate::formula::{Facts, NoDice, Scope};
use crate::input::{self, Findings, Node, Reader, Table, Value};
use crate::names;

/// The longest run of a stat block's phrases that is tried as one ability.
const LONGEST_RUN: usize = 12;

const OPENS_A_LIST_OF_DEFENCES: [&str; 7] =
    ["immune", "immunity", "unaffected", "impervious", "resistant", "against", "vs"];

/// Every `[[trait]]` table of one name, with its blanks unfilled.
#[derive(Clone, Debug)]
pub struct Ability {
    pub name: String,
    wordings: Vec<Wording>,
    kinds: Vec<String>,
    pub tables: Vec<(Table, Place)>,
}

static BUILT_IN: LazyLock<Vec<Ability>> = LazyLock::new(|| {
    let text = [
        include_str!("../../data/abilities/defences.toml"),
        include_str!("../../data/abilities/attacks.toml"),
        include_str!("../../data/abilities/breaths.toml"),
        include_str!("../../data/abilities/powers.toml"),
        include_str!("../../data/abilities/fiends.toml"),
        include_str!("../../data/abilities/conduct.toml"),
        include_str!("../../data/abilities/characters.toml"),
    ]
    .join("\n");
    let file =
        input::parse(Source { name: "the built-in abilities".to_owned(), text }).expect("the abilities are sound");
    let findings = Findings::default();
    let tables = super::traits::by_name(&Reader::new(&file, &Place::Nowhere, fields::SCENARIO, &findings));
    let abilities = tables.iter().map(|(name, tables)| Ability::new(name, tables, &findings)).collect();
    findings.finish().expect("the abilities are sound");
    abilities
});

impl Ability {
    pub fn built_in() -> &'static [Self] {
        &BUILT_IN
    }

    /// Whether these tables need filling in for each who has them.
    pub(super) fn is_one(tables: &[(&Table, &Place)]) -> bool {
        let mut keys = tables.iter().flat_map(|(table, _)| &table.0);
        keys.any(|entry| {
            ["says", "gives", "spell", "by_level", "only_if", "needs"].iter().any(|key| entry.is(key))
                || entry.node.to_string().contains('{')
        })
    }

    pub(super) fn new(name: &str, tables: &[(&Table, &Place)], findings: &Findings) -> Self {
        let (mut wordings, mut kinds) = (vec![Wording::new(name)], Vec::new());
        for &(table, place) in tables {
            let own = Reader::new(table, place, fields::TRAIT, findings);
            let texts = |field| own.items(field).iter().filter_map(|node| own.text_of(field, node)).collect::<Vec<_>>();
            wordings.extend(texts("says").iter().flat_map(|text| Wording::each_of(text)));
            kinds.extend(texts("one_of").iter().map(|kind| kind.to_lowercase()));
        }
        let tables = tables.iter().map(|&(table, place)| (table.clone(), place.clone())).collect();
        Self { name: name.to_owned(), wordings, kinds, tables }
    }

    /// The first of some abilities that the text words, and what it gives for the blanks. One that it names comes
    /// first, since wordings pass over small words: "song and charm" is not "song charms".
    pub fn find<'a>(among: impl IntoIterator<Item = &'a Self>, text: &str) -> Option<(&'a Self, Filled)> {
        let typed = Wording::new(text);
        let read = |own: &Self| own.wordings.iter().find_map(|wording| wording.read(&typed, &own.kinds));
        let worded = among.into_iter().filter_map(|own| Some((own, read(own)?)));
        worded.min_by_key(|(own, _)| !names::same(&own.name, text))
    }

    /// Parts a stat block's list of abilities into those that can be read, and the rest. No attack is
    /// read among defences, where "poison" is what it is proof against.
    pub fn sort_out(text: &str, mut is_of_defences: bool) -> [Vec<String>; 2] {
        let text = without_thousands(text);
        let phrases: Vec<&str> = text.split([',', ';']).map(str::trim).collect();
        let ([mut known, mut unknown], mut rest) = ([Vec::new(), Vec::new()], &phrases[..]);
        let mut follows_an_immunity = false;
        while !rest.is_empty() {
            let can_be_read = |(own, filled): (&Self, Filled)| {
                own.blank_left_by(&filled).is_none() && !(is_of_defences && own.is_an_attack())
            };
            let mut runs = (1..=rest.len().min(LONGEST_RUN)).rev().map(|length| (length, rest[..length].join(", ")));
            // In `immune to steam, fear` it causes no fear.
            let is_a_kind = |text: &str| {
                let immunity = Self::find(Self::built_in(), &format!("immune to {text}"));
                !text.contains(' ') && immunity.is_some()
            };
            let found = runs.find(|(_, text)| {
                Self::find(Self::built_in(), text).is_some_and(can_be_read) && !(follows_an_immunity && is_a_kind(text))
            });
            let (length, text) = found.clone().unwrap_or_else(|| first_whole_phrase(rest));
            follows_an_immunity |=
                names::words(&text).iter().any(|word| OPENS_A_LIST_OF_DEFENCES.contains(&word.as_str()));
            is_of_defences |= follows_an_immunity;
            (if found.is_some() { &mut known } else { &mut unknown }).push(text);
            rest = &rest[length..];
        }
        [known, unknown]
    }

    /// A blank that neither the wording, nor an assumption, nor its owner can fill.
    pub(super) fn blank_left_by(&self, filled: &Filled) -> Option<String> {
        self.fill(filled, &|_| Some("1".to_owned()), &mut Vec::new()).err()
    }

    fn is_an_attack(&self) -> bool {
        self.tables.iter().any(|(table, _)| table.scalar("trigger").is_some_and(|trigger| trigger == "hitting"))
    }

    /// Whether two who have it can have it differently.
    pub(super) fn has_blanks(&self) -> bool {
        self.wordings.iter().any(Wording::has_blanks)
    }

    pub(super) fn has_needs(&self) -> bool {
        self.tables.iter().any(|(table, _)| table.get("needs").is_some())
    }

    pub(super) fn has_what_it_needs(&self, owner: &Table) -> bool {
        let mut needs = self.tables.iter().filter_map(|(table, _)| table.get("needs"));
        needs.all(|fields| fields.items().iter().filter_map(Node::scalar).any(|field| owner.get(&field).is_some()))
    }

    #[cfg(feature = "native")]
    pub fn in_a_line(&self) -> String {
        super::traits::in_a_line(self.tables.iter().map(|(table, _)| table))
    }

    #[cfg(feature = "native")]
    pub fn to_toml(&self) -> String {
        super::traits::to_toml(self.tables.iter().map(|(table, _)| table))
    }

    /// Its name, once `{kinds}` or `{spell}` is filled.
    pub(super) fn name_with(&self, filled: &Filled) -> String {
        if let Some((_, spell)) = filled.iter().find(|(name, _)| name == "spell") {
            return self.name.replace("{spell}", spell);
        }
        let kinds: Vec<&String> = filled.iter().filter(|(name, _)| name == "kinds").map(|(_, kind)| kind).collect();
        match names::listed(&kinds, "and") {
            kinds if kinds.is_empty() || self.name.contains("{kinds}") => self.name.replace("{kinds}", &kinds),
            kinds => format!("{} ({kinds})", self.name),
        }
    }

    /// Its tables with every blank filled: by the wording, by `assumes`, or by one of its owner's
    /// figures. The assumptions that are worth a note go to `assumed`. Fails with a blank that is left.
    pub(super) fn fill(
        &self,
        filled: &Filled,
        figure: &dyn Fn(&str) -> Option<String>,
        assumed: &mut Filled,
    ) -> Result<Vec<Table>, String> {
        let assumption =
            |name: &str| self.tables.iter().find_map(|(table, _)| table.get("assumes")?.table()?.scalar(name));
        let mut values = |name: &str| {
            let given: Vec<String> =
                filled.iter().filter(|(own, _)| own == name).map(|(_, value)| value.clone()).collect();
            if !given.is_empty() {
                return Some(given);
            }
            let value = assumption(name).inspect(|value| assumed.push((name.to_owned(), value.clone())));
            Some(vec![value.or_else(|| figure(name).filter(|_| fields::OWNERS_FIGURES.contains(&name)))?])
        };
        let mut tables: Vec<Table> = self.tables.iter().map(|(table, _)| table.clone()).collect();
        for table in &mut tables {
            ["says", "one_of", "assumes", "name"].iter().for_each(|key| drop(table.remove(key)));
            table.0.iter_mut().try_for_each(|entry| fill_node(&mut entry.node, &mut values))?;
        }
        Ok(tables)
    }
}

pub(super) fn fill_node(node: &mut Node, values: &mut impl FnMut(&str) -> Option<Vec<String>>) -> Result<(), String> {
    match &mut node.value {
        Value::List(items) => items.iter_mut().try_for_each(|item| fill_node(item, values))?,
        Value::Table(table) => table.0.iter_mut().try_for_each(|entry| fill_node(&mut entry.node, values))?,
        Value::Text(text) => {
            let mut whole = String::new();
            let mut rest = text.as_str();
            while let Some((before, (name, after))) =
                rest.split_once('{').and_then(|(before, rest)| Some((before, rest.split_once('}')?)))
            {
                let values = values(name).ok_or(name)?;
                if values.len() > 1 {
                    node.value = Value::List(values.iter().map(|value| Node::text(value, &node.place)).collect());
                    return Ok(());
                }
                whole = whole + before + &values[0];
                rest = after;
            }
            *text = whole + rest;
        }
        Value::Number(_) | Value::Switch(_) => {}
    }
    Ok(())
}

/// `4,000` as `4000`, so that its comma ends no phrase.
fn without_thousands(text: &str) -> String {
    let is_in_a_number = |at: usize| {
        text[..at].ends_with(char::is_numeric) && text[at + 1..].chars().take_while(char::is_ascii_digit).count() == 3
    };
    text.char_indices().filter(|&(at, c)| c != ',' || !is_in_a_number(at)).map(|(_, c)| c).collect()
}

/// The first phrase, and how many pieces it is in: a comma within brackets does not end it.
fn first_whole_phrase(pieces: &[&str]) -> (usize, String) {
    let mut open = 0;
    let closes = |piece: &&str| {
        open += piece.matches(['(', '[']).count() as isize - piece.matches([')', ']']).count() as isize;
        open <= 0
    };
    let length = pieces.iter().position(closes).map_or(1, |last| last + 1);
    (length, pieces[..length].join(", "))
}

/// Works out each number that was written as a sum, now that its blanks are filled. False if the
/// table's `only_if` is.
pub(super) fn work_out_sums(table: &mut Table, name: &str, findings: &Findings) -> bool {
    let is_a_sum = |entry: &&mut input::Entry| {
        ["to_hit", "damage_bonus", "to_be_hit", "saves", "resists", "magic_resistance", "falls_at", "only_if"]
            .iter()
            .any(|field| entry.is(field))
    };
    for entry in table.0.iter_mut().filter(is_a_sum) {
        let sum = Scope::new(&[""; 0], false).compile(&format!("the {} of {name}", entry.key), &entry.node, findings);
        if let Some(Ok(number)) = sum.map(|sum| sum.evaluate(Facts::alone(&[]), &mut NoDice)) {
            // Adding 0 turns -0 into 0.
            entry.node.value = Value::Number(number + 0.0);
        }
    }
    table.remove("only_if").is_none_or(|node| node.scalar().as_deref() != Some("0"))
}

pub(super) fn has_a_bonus_by_level(table: &Table) -> bool {
    let bonuses = ["to_hit", "damage_bonus", "to_be_hit", "saves"];
    bonuses.iter().filter_map(|field| table.scalar(field)).any(|sum| sum.contains("{level}"))
}

/// The fields that a table gives an owner of some level. Its `by_level` is narrowed to that level's.
pub(super) fn gifts(table: &mut Table, level: usize) -> Vec<(String, Node)> {
    for entry in table.get_mut("by_level").and_then(Node::table_mut).into_iter().flat_map(|lists| &mut lists.0) {
        let list = entry.node.items();
        entry.node = list.get(level.max(1) - 1).or(list.last()).unwrap_or(&entry.node).clone();
    }
    let lists = ["gives", "by_level"].into_iter().filter_map(|key| table.get(key)?.table());
    lists.flat_map(|given| &given.0).map(|entry| (entry.key.clone(), entry.node.clone())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_ability_is_hidden_by_the_wording_of_another() {
        let mut hidden = Vec::new();
        for own in Ability::built_in() {
            let says = own.tables.iter().filter_map(|(table, _)| table.get("says")).flat_map(Node::items);
            let texts = says.filter_map(Node::scalar).flat_map(|text| super::super::wording::spelt_out(&text));
            for text in texts.chain([own.name.clone()]).filter(|text| !text.contains('{')) {
                let found = Ability::find(Ability::built_in(), &text).map(|(found, _)| &found.name);
                hidden.extend((found != Some(&own.name)).then(|| format!("{text}: {found:?}, not {}", own.name)));
            }
        }
        assert_eq!(hidden, [""; 0]);
    }
}
