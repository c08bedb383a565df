//! The scenario behind `matchup`: one attacker against one caster, with no file.

use super::{Axis, Draft, presets, shelf};
use crate::error::{Fault, Place, Result};
use crate::input::{Node, Note, Table, Value};
use crate::message::{Message, Remedy};
use crate::names;
use crate::tables::{Class, Slots, Spell};

/// Enough hit points that nobody falls, so that the answer is about timing alone.
const STURDY: &str = "100";
/// So many spells can be weighed one against another on a chart.
const FEW_SPELLS: usize = 24;

/// One attacker against one caster. Each field takes a value, a comma list, a range or `all`.
#[derive(Clone, Debug, Default)]
pub struct Matchup {
    /// The attacker's melee weapon.
    pub weapon: Option<String>,
    /// The attacker's missile weapon.
    pub missile: Option<String>,
    /// The speed factor, alone or in place of the weapon's own.
    pub speed: Option<String>,
    /// A monster from the bestiary, as the attacker.
    pub monster: Option<String>,
    /// One stat block, as the attacker.
    pub statblock: Option<String>,
    /// The spell.
    pub spell: Option<String>,
    /// The casting time, alone or in place of the spell's own.
    pub casting_time: Option<String>,
    /// The caster's class, for a spell that several classes have.
    pub class: Option<String>,
    /// The caster's level; by default, the lowest at which the spells can be cast.
    pub level: Option<String>,
    /// Feet between the two; by default they are within reach.
    pub distance: Option<String>,
}

/// A matchup as a scenario.
pub struct Staged {
    pub draft: Draft,
    pub axes: Vec<Axis>,
    pub notes: Vec<Note>,
    /// The attacker can fall, so that what each spell gains is measured.
    pub shows_gains: bool,
}

impl Matchup {
    pub(crate) fn draft(&self) -> Result<Staged> {
        let is_monster = self.monster.is_some() || self.statblock.is_some();
        if !is_monster && self.weapon.is_none() && self.missile.is_none() && self.speed.is_none() {
            return Err(Fault::new(
                "a matchup needs an attacker",
                Message::with_flags(
                    "name one",
                    ": add --weapon \"long sword\", or --missile, --speed, --monster or --statblock",
                ),
            )
            .into());
        }
        if self.spell.is_none() && self.casting_time.is_none() {
            return Err(Fault::new(
                "a matchup needs a spell",
                Message::with_flags("name one", ": add --spell fireball, or --casting-time 3"),
            )
            .into());
        }
        if self.missile.is_some() && (self.weapon.is_some() || self.speed.is_some()) {
            return Err(Fault::new(
                "an attacker shoots or strikes, not both",
                Message::with_flags("choose one", ": keep --missile, or --weapon and --speed"),
            )
            .into());
        }
        let combatant = |fields: &[(&str, &str)]| {
            let mut table = Table::default();
            fields.iter().for_each(|(field, text)| table.set(field, Node::typed(text, &Place::Nowhere)));
            table
        };
        let fighter = [("side", "Attackers"), ("name", "Fighter"), ("class", "fighter"), ("level", "1"), ("ac", "4")];
        let mut pair = [
            combatant(&fighter[..if is_monster { 1 } else { fighter.len() }]),
            combatant(&[
                ("side", "Defenders"),
                ("name", "Mage"),
                ("class", "magic-user"),
                ("level", "1"),
                ("ac", "10"),
                ("hp", STURDY),
            ]),
        ];
        for (who, field, text) in [(0, "statblock", &self.statblock), (1, "class", &self.class)] {
            text.iter().for_each(|text| {
                pair[who].set(field, Node::text(text, &Place::option(format!("--{field} \"{text}\""))))
            });
        }

        let options = [
            (0, "monster", "monster", &self.monster),
            (0, "weapon", "weapon", &self.weapon),
            (0, "missile", "missile", &self.missile),
            (0, "speed", "speed", &self.speed),
            (1, "spell", "cast", &self.spell),
            (1, "casting_time", "casting_time", &self.casting_time),
            (1, "level", "level", &self.level),
        ];
        let (mut axes, mut notes, mut words) = (Vec::new(), Vec::new(), [Vec::new(), Vec::new()]);
        for (who, option, field, text) in options {
            let Some(text) = text else { continue };
            let place = Place::option(format!("--{} \"{text}\"", option.replace('_', "-")));
            let mut axis = Axis { name: option.to_owned(), ..Axis::read(field, &Node::text(text, &place))? };
            if let Some(list) = self
                .class
                .as_deref()
                .and_then(|class| Class::find(class)?.casts_as.as_ref())
                .filter(|_| field == "cast" && text.eq_ignore_ascii_case("all"))
            {
                axis.values.retain(|(label, _)| Spell::versions(label).iter().any(|spell| spell.class == *list));
            }
            if field == "cast" && self.class.is_none() && self.casting_time.is_none() {
                // The caster is a magic-user only for want of a class, which must not choose the spell.
                let mend = Message::with_flags("give the caster's class", " with --class");
                for (label, _) in &axis.values {
                    shelf::one_casting_time(&Spell::versions(label), &place, mend.clone())?;
                }
            }
            notes.append(&mut axis.notes);
            pair[who].set(field, axis.values[0].1.clone());
            if let Some(level) = self.level_to_cast(&axis).filter(|_| field == "cast") {
                pair[1].set("level", Node::text(level.to_string(), &place));
            }
            words[who].extend(Some(phrase(option, &axis)).filter(|_| field != "level"));
            if axis.values.len() > 1 {
                axes.push((who, axis));
            }
        }
        let lists = |name: &str, (_, axis): &(usize, Axis)| axis.name == name && axis.values.len() <= FEW_SPELLS;
        let shows_gains = match &axes[..] {
            [spells] => lists("spell", spells),
            [monsters, spells] => lists("monster", monsters) && lists("spell", spells),
            _ => false,
        };
        if !shows_gains {
            pair[0].set("hp", Node::typed(STURDY, &Place::Nowhere));
        }
        let several = axes.iter().any(|(_, axis)| axis.name == "monster");
        let own_name = presets::expand(&pair[0], &Default::default()).scalar("name").filter(|_| !several);
        let names = [own_name.unwrap_or("Monster".to_owned()), "Mage".to_owned()];
        pair[0].set("name", Node::text(&names[0], &Place::Nowhere));
        let [attacker, spell] = words.map(|words| if words.is_empty() { names[0].clone() } else { words.join(", ") });
        let mut title = match shows_gains {
            true if several => "Which spell is best against these monsters?".to_owned(),
            true => format!("Which spell against {attacker}?"),
            false => format!("{attacker} against {spell}: which comes first?"),
        };
        title.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
        let mut table = combatant(&[("title", &crate::input::quoted(&title))]);
        let level = pair[1].scalar("level").filter(|_| self.level.is_none());
        let node = |value| Node { value, place: Place::Nowhere };
        table.set("combatant", node(Value::List(pair.map(|own| node(Value::Table(own))).into())));
        let assumed = [
            (!is_monster).then(|| "the attacker is a first-level fighter (THAC0 20)".to_owned()),
            Some(format!(
                "the caster is a {}{} in armour class 10",
                self.class.as_deref().unwrap_or("magic-user"),
                level.map_or(String::new(), |level| format!(" of level {level}"))
            )),
            Some(if shows_gains { "the caster cannot fall" } else { "neither can fall" }.to_owned()),
        ];
        notes.push(Note::new(
            "",
            Remedy::CommandLine("unless --set says otherwise, ".to_owned())
                .then(assumed.into_iter().flatten().collect::<Vec<_>>().join("; ")),
        ));
        let mut axes: Vec<Axis> =
            axes.into_iter().map(|(who, axis)| Axis { key: format!("{}.{}", names[who], axis.key), ..axis }).collect();
        if let Some(text) = &self.distance {
            let mut axis = Axis::read("distance", &Node::text(text, &Place::option(format!("--distance \"{text}\""))))?;
            notes.append(&mut axis.notes);
            table.set("distance", axis.values[0].1.clone());
            axes.extend(Some(axis).filter(|own| own.values.len() > 1));
        }
        Ok(Staged { draft: Draft::from_table("matchup", table), axes, notes, shows_gains })
    }

    /// The lowest level at which the caster has all of a few spells.
    fn level_to_cast(&self, spells: &Axis) -> Option<u8> {
        let class = Class::find(self.class.as_deref().unwrap_or("magic-user"))?;
        let least = |(name, _): &(String, Node)| {
            let versions = Spell::versions(name);
            let own = versions.iter().find(|spell| class.casts_as.as_ref() == Some(&spell.class));
            let (class, spell) =
                own.map(|spell| (class, spell)).or(Class::find(&versions.first()?.class).zip(versions.first()))?;
            Slots::least_level(class, &spell.class, spell.level)
        };
        spells.values.iter().filter_map(least).max().filter(|_| spells.values.len() <= FEW_SPELLS)
    }
}

/// How one option reads in the title.
fn phrase(option: &str, axis: &Axis) -> String {
    match (&axis.values[..], option) {
        ([(only, _)], "speed") => format!("speed factor {only}"),
        ([(only, _)], "casting_time") => format!("a spell of {}", names::counted(only, "segment")),
        ([(only, _)], _) => only.clone(),
        (_, "speed") => "speed factor".to_owned(),
        (_, "casting_time") => "casting time".to_owned(),
        _ => format!("{option}s"),
    }
}
