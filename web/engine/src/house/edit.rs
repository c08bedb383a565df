//! What the form's controls do to the house rule's text.

use serde::Deserialize;
use toml_edit::Item;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::wasm_bindgen;

use super::House;
use crate::problem::{Refusal, Result};
use crate::text::{are_alike, set, take};

#[derive(Deserialize, Tsify)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum HouseEdit {
    Title {
        title: String,
    },
    Base {
        name: String,
    },
    Tick {
        name: String,
        on: bool,
    },
    /// With no values, or the usual ones, it is taken out.
    Option {
        section: String,
        key: String,
        values: Vec<String>,
    },
}

#[wasm_bindgen]
pub fn edit_house(text: &str, edit: Ts<HouseEdit>) -> Result<String> {
    let house = House::open(text)?;
    let (mut file, mut stack) = (house.file.clone().into_mut(), house.stack.clone());
    match edit.to_rust()? {
        HouseEdit::Title { title } => file["title"] = toml_edit::value(title.trim()),
        HouseEdit::Base { name } => set(&mut file, "extends", &stack.on(&name)?.names()),
        HouseEdit::Tick { name, on } => {
            stack.ticked.retain(|own| *own != name);
            if on {
                if let Some(option) = house.option_against(&name)? {
                    let cause = "an option that you have changed would undo this rule";
                    let mend = format!("first put back “{}”, under “{}”", option.field.about, option.subject);
                    return Err(Refusal::new(cause, mend));
                }
                stack = stack
                    .with(&name)
                    .map_err(|rival| Refusal::new(format!("it does not go with {rival}"), "untick that first"))?;
            }
            set(&mut file, "extends", &stack.names());
        }
        HouseEdit::Option { section, key, mut values } => {
            let options = house.options()?;
            if options
                .iter()
                .any(|own| own.section == section && own.field.name == key && are_alike(&values, &own.usual))
            {
                values.clear();
            }
            if section.is_empty() {
                set(&mut file, &key, &values);
            } else {
                let mut table = take(&mut file, &section).and_then(|own| own.into_table().ok()).unwrap_or_default();
                set(&mut table, &key, &values);
                if !table.is_empty() {
                    file.insert(&section, Item::Table(table));
                }
            }
        }
    }
    Ok(file.to_string())
}
