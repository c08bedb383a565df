//! A fight in a few words, for the line of a chart that says what is held fixed.

use super::{Combatant, Item, REACH_FEET, Rounds, Scenario};
use crate::names::counted;
use crate::sides::Side;
use crate::tables::Training;

/// A side of more entries than this is only counted.
const MOST_NAMED: usize = 3;

/// One thing that is so of a fight. What is not so in every cell of a sweep is dropped.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Given {
    /// A combatant or a side; empty for the ground.
    pub about: String,
    pub text: String,
}

impl Given {
    fn each(about: &str, texts: impl IntoIterator<Item = Option<String>>) -> impl Iterator<Item = Self> {
        texts.into_iter().flatten().map(|text| Self { about: about.to_owned(), text })
    }

    /// As in `Mage: level 5, AC 10 · 60 feet apart`.
    pub fn line(all: &[Self]) -> String {
        let part = |like: &[Self]| {
            let texts = like.iter().map(|own| own.text.as_str()).collect::<Vec<_>>().join(", ");
            if like[0].about.is_empty() { texts } else { format!("{}: {texts}", like[0].about) }
        };
        all.chunk_by(|one, other| one.about == other.about).map(part).collect::<Vec<_>>().join(" · ")
    }
}

impl Scenario {
    pub fn setting(&self) -> Vec<Given> {
        let mut all = Vec::new();
        for side in Side::BOTH {
            let members: Vec<&Combatant> = self.on_side(side).collect();
            if members.len() <= MOST_NAMED {
                all.extend(members.iter().flat_map(|one| one.setting()));
                continue;
            }
            let span = |noun: &str, of: fn(&Combatant) -> i32| {
                let numbers = || members.iter().map(|one| of(one));
                let (least, most) = (numbers().min()?, numbers().max()?);
                Some(if least == most { format!("{noun} {least}") } else { format!("{noun} {least} to {most}") })
            };
            let rank = if members.iter().all(|one| one.class.is_some()) { "level" } else { "level or hit dice" };
            let number = format!("{} strong", members.iter().map(|one| one.count).sum::<usize>());
            let texts = vec![Some(number), span(rank, |one| one.level.into()), span("AC", |one| one.ac.0.into())];
            all.extend(Given::each(&self.sides[side], texts));
        }
        let switch = |is_on: bool, text: &str| is_on.then(|| text.to_owned());
        let apart = match self.distance {
            ..=REACH_FEET => "starting within reach".to_owned(),
            feet => format!("starting {feet} feet apart"),
        };
        let rounds = match self.rounds {
            Rounds::All => "to the finish".to_owned(),
            Rounds::AtMost(rounds) => counted(rounds, "round"),
        };
        let walls = self.width.map(|feet| format!("walls {feet} feet apart"));
        let switches = [(self.outdoors, "outdoors"), (self.surprise, "with surprise"), (self.morale, "with morale")];
        let switches = switches.map(|(is_on, text)| switch(is_on, text));
        let dice = self.wins_initiative.map(|side| format!("initiative to {}", self.sides[side]));
        all.extend(Given::each("", [Some(apart), walls, dice].into_iter().chain(switches).chain([Some(rounds)])));
        all
    }
}

impl Combatant {
    pub fn setting(&self) -> impl Iterator<Item = Given> {
        Given::each(&self.name, self.in_brief())
    }

    fn in_brief(&self) -> Vec<Option<String>> {
        let training = match self.training {
            Training::Class(_, level) => format!("level {level}"),
            Training::Monster { hit_dice, .. } => format!("{hit_dice} HD"),
        };
        let is_stated = self.class.is_some() && !self.has_any_level() || self.gives("hd");
        // A caster's dagger and an archer's fists are not what the fight is about.
        let melee = self.melee.as_ref().filter(|_| self.magic.is_empty() || self.gives("damage"));
        let weapon = melee.and_then(|own| own.weapon.as_ref());
        let damage = melee.filter(|own| own.weapon.is_none() && self.gives("damage")).map(|own| {
            format!("damage {}", own.routine.iter().map(|rolls| rolls[0].to_string()).collect::<Vec<_>>().join("/"))
        });
        let first = self.magic.first().filter(|_| self.magic.len() == 1);
        let noun = match self
            .magic
            .first()
            .map(|own| own.item)
            .filter(|&item| self.magic.iter().all(|own| own.item == item))
        {
            Some(Item::Spell) => "spell",
            Some(Item::Breath) => "breath",
            _ => "power",
        };
        vec![
            (self.count > 1).then(|| format!("{} strong", self.count)),
            is_stated.then_some(training),
            Some(format!("AC {}", self.ac.0)),
            weapon.map(|weapon| weapon.name.clone()),
            damage,
            melee.and_then(|own| own.speed).map(|speed| format!("speed {}", speed.0)),
            self.shooting.as_ref().map(|own| own.missile.name.clone()),
            first.filter(|own| own.book.is_some() || !own.time_given).map(|own| own.name.clone()),
            first.and_then(|own| own.time).filter(|&time| time > 0).map(|time| counted(time, "segment")),
            (self.magic.len() > 1).then(|| counted(self.magic.len(), noun)),
        ]
    }
}
