//! `list` and `show`.

use super::arguments::Listing;
use crate::dice::Roll;
use crate::error::{Fault, Result};
use crate::input::Kind;
use crate::names;
use crate::report::{Format, Table};
use crate::rules;
use crate::scenario::{self, Ability, Found, Gear, Spellbook, Traits, Treasury};
use crate::tables::{Class, Device, Missile, Monster, SetAgainst, Spell, Weapon};
use crate::{Draft, Metric, Ruleset};

pub fn list(what: Listing) -> Result<Table> {
    let words = |table: Table| Table { labels: table.header.len(), ..table };
    Ok(match what {
        Listing::Weapons => weapons(Weapon::all()),
        Listing::Missiles => missiles(Missile::all()),
        Listing::Spells => spells(Spell::all()),
        Listing::Devices => devices(Device::all()),
        Listing::Items => items(),
        Listing::Monsters => monsters(Monster::all()),
        Listing::Traits => words(Table::new(
            ["Name", "What it does"],
            Traits::built_in()
                .all()
                .iter()
                .map(|own| vec![own.name.clone(), own.in_a_line()])
                .chain(Ability::built_in().iter().map(|own| vec![own.name.clone(), own.in_a_line()])),
        )),
        Listing::Classes => classes(Class::all()),
        Listing::Rules => {
            let row = |(name, kind): (&str, &str)| {
                Ok(vec![name.to_owned(), kind.to_owned(), Ruleset::load(name)?.summary().to_owned()])
            };
            let all = rules::built_in_names()
                .map(|name| (name, "built in"))
                .chain(rules::house_rule_names().map(|name| (name, "house rule")));
            words(Table::new(["Name", "Kind", "Summary"], all.map(row).collect::<Result<Vec<_>>>()?))
        }
        Listing::Scenarios => {
            let row = |(name, text): (&str, &str)| Ok(vec![name.to_owned(), Draft::parse(name, text)?.title()]);
            words(Table::new(["Name", "Title"], scenario::built_in().map(row).collect::<Result<Vec<_>>>()?))
        }
        Listing::Fields => {
            let combatant = scenario::FIELDS.iter().find(|field| field.name == "combatant").map(|field| field.kind);
            let fields = if let Some(Kind::Several(Kind::Section(fields))) = combatant { *fields } else { &[] };
            words(Table::new(
                ["Field", "Meaning"],
                fields.iter().map(|field| vec![field.name.to_owned(), field.about.to_owned()]),
            ))
        }
        Listing::Names => {
            let rows = rules::GLOSSARY.iter().flat_map(|names| {
                names.rows.iter().map(|(row, meaning)| [names.subject, row, meaning].map(str::to_owned).to_vec())
            });
            words(Table::new(["Formulas for", "Names", "Meaning"], rows))
        }
        Listing::Metrics => words(Table::new(
            ["Metric", "Meaning"],
            Metric::ALL.iter().map(|metric| vec![metric.name().to_owned(), metric.meaning().to_owned()]),
        )),
    })
}

fn weapons<'a>(weapons: impl IntoIterator<Item = &'a Weapon>) -> Table {
    let span = |least: String, most: String| if least == most { least } else { format!("{least}-{most}") };
    let dice = |roll: Option<Roll>| roll.map_or(String::new(), |roll| roll.to_string());
    let yes = |is: bool| if is { "yes" } else { "" }.to_owned();
    let row = |weapon: &Weapon| {
        let (speed, length) = (
            span(weapon.speed.0.to_string(), weapon.slowest.0.to_string()),
            span(weapon.length.to_string(), weapon.longest.to_string()),
        );
        vec![
            weapon.name.clone(),
            speed,
            length,
            dice(weapon.damage),
            dice(weapon.damage_large),
            yes(weapon.two_handed),
            yes(weapon.set_broad != SetAgainst::Never),
            yes(weapon.second_row),
        ]
    };
    Table::new(
        ["Name", "Speed", "Length (ft)", "Damage", "To large", "Two hands", "Can be set", "Second row"],
        weapons.into_iter().map(row),
    )
}

fn missiles<'a>(missiles: impl IntoIterator<Item = &'a Missile>) -> Table {
    let row = |missile: &Missile| {
        vec![
            missile.name.clone(),
            missile.rate.to_string(),
            format!("{}/{}/{}", missile.short, missile.medium, missile.long),
            missile.damage.to_string(),
            missile.damage_large.to_string(),
        ]
    };
    Table::new(["Name", "Rate", "Range (inches)", "Damage", "To large"], missiles.into_iter().map(row))
}

fn spells<'a>(spells: impl IntoIterator<Item = &'a Spell>) -> Table {
    let row = |spell: &Spell| {
        let time = spell.casting_time().map_or("not fixed".to_owned(), |time| time.to_string());
        let effect = match Spellbook::built_in_toml(spell) {
            Some(_) => "simulated",
            None if spell.no_consequence => "no consequence",
            None => "not simulated",
        };
        vec![
            spell.name.clone(),
            spell.class.clone(),
            spell.level.to_string(),
            time,
            spell.range.clone().unwrap_or_default(),
            effect.to_owned(),
            spell.reverses.clone().unwrap_or_default(),
        ]
    };
    Table {
        labels: 2,
        ..Table::new(
            ["Name", "Class", "Level", "Casting time", "Range (inches)", "Effect", "Reverse of"],
            spells.into_iter().map(row),
        )
    }
}

fn devices<'a>(devices: impl IntoIterator<Item = &'a Device>) -> Table {
    let row = |device: &Device| {
        let effect = match effect_of(device) {
            Some(_) => "simulated",
            None if Spell::versions(&device.function).first().is_some_and(|spell| spell.no_consequence) => {
                "no consequence"
            }
            None => "not simulated",
        };
        vec![device.name.clone(), device.function.clone(), device.segments.to_string(), effect.to_owned()]
    };
    Table { labels: 2, ..Table::new(["Name", "Function", "Segments", "Effect"], devices.into_iter().map(row)) }
}

fn items() -> Table {
    let row = |own: &Gear| {
        let lacking = Found::new(own).borrowed().0;
        let effect = match &lacking[..] {
            _ if own.is_of_no_consequence() => "no consequence".to_owned(),
            _ if own.is_only_against_items() => "withheld if a foe has an item for it to work on".to_owned(),
            _ if !own.is_described() => "not simulated".to_owned(),
            [] => "simulated".to_owned(),
            _ => format!("not simulated: {}", lacking.join(", ")),
        };
        vec![own.listed_as(), effect]
    };
    Table { labels: 2, ..Table::new(["Name", "Effect"], Treasury::built_in().iter().map(row)) }
}

/// An item, and the spells that it casts.
fn item(name: &str) -> Option<Vec<String>> {
    let treasury = Treasury::default();
    let found = treasury
        .find(name)
        .or_else(|| Treasury::built_in().iter().find(|own| names::same(&own.listed_as(), name)).map(Found::new))?;
    let (lacking, effects) = found.borrowed();
    let lacking = if found.gear.is_described() { lacking } else { vec![found.gear.name.clone()] };
    let withheld = (!lacking.is_empty()).then(|| {
        let lacking = names::listed(&lacking, "and");
        format!(
            "# Not simulated: {lacking}. The outcome is withheld until that is defined, or left out with --leave-out.\n"
        )
    });
    Some([found.gear.to_toml()].into_iter().chain(effects).chain(withheld).collect())
}

fn effect_of(device: &Device) -> Option<String> {
    let spellbook = Spellbook::default();
    device.effect_names().iter().find_map(|name| Some(spellbook.find(name, None)?.to_toml()))
}

/// The effects of a spell, a device, a potion or a breath.
fn effects(name: &str) -> Vec<String> {
    let (versions, functions) = (Spell::versions(name), Device::functions(name));
    let mut effects: Vec<String> = versions.iter().filter_map(|spell| Spellbook::built_in_toml(spell)).collect();
    effects.extend(functions.iter().filter_map(|device| effect_of(device)));
    if versions.is_empty() && functions.is_empty() {
        // A "healing potion" is a potion of healing, and "potions" are all of them.
        let spellings = [name.to_owned(), format!("{name} of")].map(|text| names::Typed::new(&text));
        let is_meant = |own: &str| {
            let kind = own.split_once(" of ").map(|(kind, _)| kind);
            [own].into_iter().chain(kind).any(|own| spellings.iter().any(|typed| typed.spells(&names::squash(own))))
        };
        effects.extend(Spellbook::built_in().iter().filter(|own| is_meant(&own.name)).map(|own| own.to_toml()));
    }
    effects.dedup();
    effects
}

fn classes<'a>(classes: impl IntoIterator<Item = &'a Class>) -> Table {
    let row = |class: &Class| vec![class.name.clone(), class.hit_points(1).to_string()];
    Table::new(["Class", "Hit points at level 1"], classes.into_iter().map(row))
}

fn monsters<'a>(monsters: impl IntoIterator<Item = &'a Monster>) -> Table {
    let row = |monster: &Monster| {
        let attack = if monster.damage.is_empty() { &monster.weapon } else { &monster.damage };
        [
            &monster.name,
            &monster.hd,
            &monster.hp,
            &monster.ac,
            &monster.movement,
            &monster.size,
            attack,
            &monster.int,
            &monster.kinds.replace(';', "; "),
            &monster.traits.replace(';', "; "),
            &monster.not_simulated,
        ]
        .map(String::clone)
        .into()
    };
    Table {
        labels: 11,
        ..Table::new(
            ["Name", "HD", "hp", "AC", "Move", "Size", "Attack", "Int", "Kinds", "Traits", "Not simulated"],
            monsters.into_iter().map(row),
        )
    }
}

pub fn show(name: &str, other: Option<&str>) -> Result<String> {
    let is_rules = |name: &str| rules::called(name).is_some() || std::path::Path::new(name).is_file();
    match other {
        Some(other) if is_rules(name) && !is_rules(&format!("{name} {other}")) => {
            return difference(&*Ruleset::load(name)?, &*Ruleset::load(other)?);
        }
        // Two words of one name, typed without quotes.
        Some(other) => return show(&format!("{name} {other}"), None),
        None if is_rules(name) => return Ok(Ruleset::load(name)?.to_toml()),
        None => {}
    }
    if let Some((_, text)) = scenario::built_in().find(|(known, _)| names::same(known, name)) {
        return Ok(text.to_owned());
    }
    let mut effects = effects(name);
    let more =
        item(name).filter(|_| Weapon::find(name).is_none() && Spell::versions(name).is_empty()).unwrap_or_default();
    effects.retain(|effect| !more.contains(effect));
    effects.splice(..0, more);
    let traits = Traits::built_in();
    effects.extend(traits.names.find(name).map(|which| traits[which].to_toml()));
    let ability = Ability::find(Ability::built_in(), name).map(|(own, _)| own);
    effects.extend(ability.or_else(|| Ability::built_in().iter().find(|own| own.name == name)).map(Ability::to_toml));
    let against = [
        Weapon::find(name).map(|weapon| (&weapon.name, weapon.against_armour)),
        Missile::find(name).map(|missile| (&missile.name, missile.against_armour)),
    ];
    let against = against.into_iter().flatten().map(|(name, adjustments)| {
        [name.clone()].into_iter().chain(adjustments.0.map(|adjustment| format!("{adjustment:+}"))).collect()
    });
    let against = Table::new(
        ["Against armour type".to_owned()].into_iter().chain((2..=10).map(|kind| kind.to_string())),
        against,
    );
    let tables = [
        weapons(Weapon::find(name)),
        missiles(Missile::find(name)),
        against,
        spells(Spell::versions(name)),
        classes(Class::find(name)),
        devices(Device::functions(name)),
        monsters(Monster::find(name)),
    ];
    let found: Vec<String> = tables
        .iter()
        .filter(|table| !table.rows.is_empty())
        .map(|table| table.render(Format::Table))
        .chain(effects)
        .collect();
    if !found.is_empty() {
        return Ok(found.join("\n"));
    }
    let things =
        Weapon::all().iter().map(|weapon| &weapon.name).chain(Missile::all().iter().map(|missile| &missile.name));
    let things = things
        .chain(Spell::all().iter().map(|spell| &spell.name))
        .chain(Spellbook::built_in().iter().map(|effect| &effect.name))
        .chain(Device::all().iter().map(|device| &device.name))
        .chain(Treasury::built_in().iter().map(|item| &item.name))
        .chain(Monster::all().iter().map(|monster| &monster.name));
    let known =
        rules::built_in_names().chain(scenario::built_in().map(|(name, _)| name)).chain(things.map(String::as_str));
    Err(Fault::new(
        format!("there is no ruleset, scenario, weapon, spell, item, trait or monster called \"{name}\""),
        names::suggest(name, known, "see `speedfactor list --help`"),
    )
    .into())
}

fn difference(one: &Ruleset, other: &Ruleset) -> Result<String> {
    let said = |value: &str| if value.is_empty() { "(not given)".to_owned() } else { value.to_owned() };
    let width = one.name().chars().count().max(other.name().chars().count());
    let lines = |[key, ours, theirs]: [String; 3]| {
        format!("{key}\n  {:width$}  {}\n  {:width$}  {}\n", one.name(), said(&ours), other.name(), said(&theirs))
    };
    let text: String = one.differences(other).into_iter().map(lines).collect();
    Ok(if text.is_empty() { format!("{} and {} do not differ.\n", one.name(), other.name()) } else { text })
}
