//! The form that builds a house rule. As with a fight, its text is the only record.

mod edit;
mod recipes;
mod telling;

use std::sync::Arc;

use serde::Serialize;
use speedfactor::{Ruleset, catalogue};
use toml_edit::{Document, Item, TableLike};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::wasm_bindgen;

use recipes::{Recipe, Stack};

use crate::lists::{Choice, Field};
use crate::problem::{Result, sent};
use crate::question::{HOUSE_RULE, files, within_limit};
use crate::text::{are_alike, get, line_at, parse, set, texts, values_of};

/// What the form has no controls for, and what to call it.
const ONLY_AS_TEXT: [(&str, &str); 6] = [
    ("timing", "timing"),
    ("let", "formulas"),
    ("extra_blow", "extra blows"),
    ("trait", "traits"),
    ("numbers", "numbers"),
    ("weapons", "weapons"),
];

#[derive(Serialize, Tsify)]
pub struct RuleOption {
    section: &'static str,
    subject: &'static str,
    field: Field,
    /// As the base and the ticked rules have it.
    usual: Vec<String>,
    /// What the rule itself makes it, if that is something else.
    own: Option<Vec<String>>,
    line: Option<usize>,
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct HouseForm {
    title: String,
    base: String,
    recipes: Vec<Recipe>,
    options: Vec<RuleOption>,
    /// What else its text holds.
    only_as_text: Vec<&'static str>,
}

struct House {
    file: Document<String>,
    stack: Stack,
}

fn load(text: &str) -> Result<Arc<Ruleset>> {
    within_limit(text.len())?;
    Ok(Ruleset::load_from(HOUSE_RULE, &files(text))?)
}

impl House {
    /// A slip in an option does not keep the form from showing. Any other fault is told as the library tells it.
    fn open(text: &str) -> Result<Self> {
        within_limit(text.len())?;
        let open = || {
            let file = parse(text)?;
            // A ruleset that was written out whole says in its first line which it was.
            let copied = text.strip_prefix("# ").and_then(|rest| Some(rest.split_once(", with everything")?.0));
            let copied = catalogue::rulesets().filter(|name| Some(*name) == copied).map(str::to_owned).collect();
            Ok(Self { stack: Stack::read(&values_of(file.as_table(), "extends").unwrap_or(copied))?, file })
        };
        open().or_else(|refusal| load(text).and(Err(refusal)))
    }

    fn text_of(&self, key: &str) -> String {
        values_of(self.file.as_table(), key).unwrap_or_default().concat()
    }

    fn options(&self) -> Result<Vec<RuleOption>> {
        let root: &dyn TableLike = self.file.as_table();
        let option = |catalogue::Setting { section, subject, key, values }| {
            let table = if section.is_empty() { Some(root) } else { get(root, section).and_then(Item::as_table_like) };
            let given = table.and_then(|table| get(table, key.name)?.as_value());
            RuleOption {
                section,
                subject,
                own: given.map(texts).filter(|own| !are_alike(own, &values)),
                line: given.and_then(|own| Some(line_at(self.file.raw(), own.span()?.start))),
                field: key.into(),
                usual: values,
            }
        };
        Ok(self.stack.load()?.settings().into_iter().map(option).collect())
    }

    /// An option of its own that would undo a cookbook rule, were that ticked.
    fn option_against(&self, name: &str) -> Result<Option<RuleOption>> {
        let rule = Ruleset::load(name)?;
        let usual = Ruleset::load(rule.base())?.settings();
        let changes: Vec<_> = rule.settings().into_iter().filter(|setting| !usual.contains(setting)).collect();
        let undoes = |option: &RuleOption| {
            let change = changes.iter().find(|own| own.section == option.section && own.key.name == option.field.name);
            change.zip(option.own.as_ref()).is_some_and(|(change, own)| !are_alike(own, &change.values))
        };
        Ok(self.options()?.into_iter().find(undoes))
    }

    fn only_as_text(&self) -> Vec<&'static str> {
        ONLY_AS_TEXT
            .iter()
            .filter(|(key, _)| get(self.file.as_table(), key).is_some())
            .map(|(_, called)| *called)
            .collect()
    }

    /// All that it changes, for a reader who cannot see the form.
    fn in_words(&self) -> Result<String> {
        let mut parts = Vec::new();
        for name in &self.stack.ticked {
            parts.push(Ruleset::load(name)?.summary().to_owned());
        }
        for RuleOption { subject, field, own, usual, .. } in self.options()? {
            parts.extend(own.map(|own| match own.join(", ").as_str() {
                "true" if field.is_switch => field.about.to_owned(),
                "false" if field.is_switch => format!("No longer so: “{}”", field.about),
                own => format!("{subject}: {own} in place of {} ({})", usual.join(", "), field.about),
            }));
        }
        let more = self.only_as_text();
        parts.extend(Some(self.text_of("summary")).filter(|own| !own.is_empty() && !more.is_empty()));
        parts.extend((!more.is_empty()).then(|| format!("It has its own {}", more.join(" and "))));
        let base = Ruleset::load(&self.stack.base)?;
        let changes = if parts.is_empty() {
            ", unchanged".to_owned()
        } else {
            format!(", with these changes. {}", parts.join(". "))
        };
        Ok(format!("{}{changes}.", base.title()))
    }
}

#[wasm_bindgen]
pub fn house_form(text: &str) -> Result<Ts<HouseForm>> {
    let house = House::open(text)?;
    sent(HouseForm {
        title: house.text_of("title"),
        base: house.stack.base.clone(),
        recipes: house.stack.recipes()?,
        options: house.options()?,
        only_as_text: house.only_as_text(),
    })
}

/// The rule as lists of rulesets offer it.
pub fn choice(text: &str) -> Choice {
    let house = House::open(text).ok().filter(|_| !text.is_empty());
    let label = house.as_ref().map(|own| own.text_of("title")).filter(|title| !title.is_empty());
    let about = house.and_then(|own| own.in_words().ok()).unwrap_or("As it stands on the House rule tab".to_owned());
    Choice::plain(HOUSE_RULE, label.unwrap_or("My house rule".to_owned()), about)
}

#[wasm_bindgen]
pub fn house_choice(text: &str) -> Result<Ts<Choice>> {
    sent(choice(text))
}

/// The ruleset that a house rule changes.
pub fn base_of(text: &str) -> Result<String> {
    Ok(House::open(text)?.stack.base)
}

#[derive(Serialize, Tsify)]
pub struct Differences {
    base: String,
    /// A key, its value in the base, and its value in the house rule.
    rows: Vec<[String; 3]>,
}

/// Throws the rule's faults.
#[wasm_bindgen]
pub fn differences(text: &str) -> Result<Ts<Differences>> {
    let (own, base) = (load(text)?, base_of(text)?);
    sent(Differences { rows: Ruleset::load(&base)?.differences(&own), base })
}

/// A cookbook rule as it is written, or a ruleset with every option written out.
#[wasm_bindgen]
pub fn start_from(name: &str) -> Result<String> {
    if let Some((_, text)) = catalogue::house_rules().find(|(own, _)| *own == name) {
        return Ok(text.to_owned());
    }
    let mut file = parse(&Ruleset::load(name)?.to_toml())?.into_mut();
    // Once it is edited, the original's title and summary would be untrue of it.
    set(&mut file, "title", &["My house rule"]);
    set(&mut file, "summary", &[format!("A house rule on {name}")]);
    Ok(file.to_string())
}
