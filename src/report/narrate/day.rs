//! What happens between an adventure's fights, in sentences.

use super::Names;
use crate::engine::{Encounter, Happening, Heading, Lot};
use crate::names::{self, counted};
use crate::scenario::{Item, Magic, Rest};

pub fn heading(heading: &Heading) -> String {
    match heading {
        Heading::Encounter(name) => name.clone(),
        Heading::NotMet(name) => format!("{name}: not met"),
        Heading::Rest(Rest::None | Rest::Turn) => "A turn's rest".to_owned(),
        Heading::Rest(Rest::Night) => "A night's rest".to_owned(),
        Heading::Rest(Rest::Full) => "A full rest".to_owned(),
    }
}

pub fn happening(encounter: &Encounter, names: &Names, happening: &Happening) -> String {
    match *happening {
        Happening::Waits { turns } => format!("The party waits {}, until all can go on.", counted(turns, "turn")),
        Happening::Tends { healer, magic, patient } => {
            let (Magic { name, item, .. }, whom) =
                (&encounter.combatant(healer).magic[usize::from(magic)], names.spoken(patient));
            let on = if patient == healer { String::new() } else { format!(" on {whom}") };
            let deed = match item {
                Item::Potion if patient == healer => format!("drinks a {name}"),
                Item::Potion => format!("gives {whom} a {name}"),
                Item::Spell => format!("casts {name}{on}"),
                Item::Scroll => format!("reads a {name}{on}"),
                _ => format!("uses {name}{on}"),
            };
            format!("{} {deed}.", names.spoken(healer))
        }
        Happening::Recovers { figure, ref condition } => format!("{} is no longer {condition}.", names.spoken(figure)),
        Happening::Regenerates { figure, points } => {
            format!("{} regenerates {}.", names.spoken(figure), counted(points, "hit point"))
        }
        Happening::NoCure => "No cure is wanted, or none is left that would help.".to_owned(),
        Happening::Sleeps => "The party sleeps, and its spells come back.".to_owned(),
        Happening::Succumbs { figure } => format!("{} dies.", names.spoken(figure)),
        Happening::Enters { figure, hp, full_hp, past_curing, levels_lost, spells, ref conditions } => {
            let mut all = vec![format!("{hp} of {}", counted(full_hp, "hit point"))];
            all.extend((!encounter.troop(figure).spells.is_empty()).then(|| counted(spells, "spell")));
            let mut states = conditions.clone();
            states.extend((levels_lost > 0).then(|| format!("{} down", counted(levels_lost, "level"))));
            let states =
                if states.is_empty() { String::new() } else { format!(", and is {}", names::listed(&states, "and")) };
            let scars = if past_curing > 0 {
                format!(" No cure can mend {} of the wounds.", counted(past_curing, "point"))
            } else {
                String::new()
            };
            format!("{} has {}{states}.{scars}", names.spoken(figure), names::listed(&all, "and"))
        }
        Happening::StaysBehind { figure, lot, ref condition } => {
            let why = match lot {
                Lot::Dead => "is dead".to_owned(),
                Lot::Deserted => "has deserted".to_owned(),
                Lot::Down => "is down, and fights no more today".to_owned(),
                Lot::Fit => format!("is {}, and takes no part", condition.as_deref().unwrap_or("unfit")),
            };
            format!("{} {why}.", names.spoken(figure))
        }
        Happening::Number { troop, roll, count } => {
            format!("The number of {} ({roll}): {count}.", names::plural(&encounter.scenario.combatants[troop].name))
        }
    }
}
