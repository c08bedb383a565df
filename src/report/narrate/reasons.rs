//! Why an act falls where it does, and what its place means for a spell.

use super::Narrator;
use crate::engine::log::Event;
use crate::engine::{Act, ActKind, Grounds, Id, Peril};
use crate::rules::{Clause, Fact, Spoiler};
use crate::scenario::{Consequence, Modifiers, Reaction, TraitId, Trigger, Whom};

/// The part of a casting that came before the round in which it ends.
#[derive(Clone, Copy)]
pub enum HeadStart {
    Surprise { spent: u16, left: u16 },
    EarlierRound,
}

impl HeadStart {
    /// To follow the clause's reason.
    pub fn words(self) -> String {
        match self {
            Self::Surprise { spent, left } => {
                let verb = if spent == 1 { "was" } else { "were" };
                format!("; {spent} of its {} segments {verb} spent in surprise", spent + left)
            }
            Self::EarlierRound => "; it was begun in an earlier round, and only the rest falls in this one".to_owned(),
        }
    }
}

fn spoken(fact: Fact) -> &'static str {
    match fact {
        Fact::Speed => "speed factor",
        Fact::Own => "die",
        Fact::Foe => "foe's die",
        Fact::Time => "casting time",
        Fact::MissileDex | Fact::Reaction => "Dexterity adjustment",
        Fact::Bonus => "bonus",
        Fact::Dex => "Dexterity",
        Fact::Player => "who is a player character",
        _ => Fact::NAMES[fact as usize],
    }
}

/// What the numbers of a sum are.
pub fn terms(grounds: &Grounds) -> Option<String> {
    let Grounds::Sum(_, terms) = grounds else { return None };
    let terms: Vec<String> = terms.iter().map(|&(fact, value)| format!("{} {value}", spoken(fact))).collect();
    (!terms.is_empty()).then(|| terms.join(", "))
}

impl Narrator<'_> {
    /// What placed an act, besides its clause.
    pub(super) fn grounds(act: &Act, earlier: &[Event]) -> Grounds {
        let is_it = |event: &Event| match event {
            Event::Timed { actor, clause, routine, grounds } => {
                ((*actor, *clause, *routine) == (act.actor, act.clause, act.routine)).then(|| grounds.clone())
            }
            _ => None,
        };
        earlier.iter().rev().find_map(is_it).unwrap_or(Grounds::Clause)
    }

    /// The name of an act's clause, and the reason for its place.
    pub(super) fn reason(&self, act: &Act, grounds: &Grounds, always_last: bool) -> (String, String) {
        let Some(clause) = self.encounter.rules.timing.clauses.get(usize::from(act.clause)) else {
            return ("surprise".to_owned(), "a free segment: the other side is surprised".to_owned());
        };
        let attacks = if act.kind == ActKind::Shot { "shots" } else { "attacks" };
        let why = match grounds {
            Grounds::Slowed if always_last => "it always strikes last, whatever the dice".to_owned(),
            Grounds::Slowed => "the slowed act late in the round, whatever the dice".to_owned(),
            Grounds::Early { of: 2 } => {
                format!("the first of two {attacks} goes before spells and single attacks, whatever the dice")
            }
            Grounds::Late { of: 2 } => format!("the second of two {attacks} comes after spells and single attacks"),
            Grounds::Early { .. } => {
                format!("of several {attacks}, the earlier go before spells and single attacks, whatever the dice")
            }
            Grounds::Late { .. } => format!("of several {attacks}, the later come after spells and single attacks"),
            Grounds::BrokenTie(fact) => format!("{}; these rules break the tie by {}", clause.why, spoken(*fact)),
            _ if self.is_parted_by_the_dice(act, clause) => {
                format!("{}; of two that end in one segment, the loser of the dice comes second", clause.why)
            }
            Grounds::Clause | Grounds::Sum(..) | Grounds::Speed { .. } => clause.why.clone(),
        };
        (clause.name.clone(), why)
    }

    /// Whether only the dice put a spell after the one before it.
    fn is_parted_by_the_dice(&self, act: &Act, clause: &Clause) -> bool {
        let reads_dice = |fact: Fact| clause.steps.first().is_some_and(|step| step.reads(fact as usize));
        let is_level = |last: Act| (last.clause, last.segment) == (act.clause, act.segment) && last.tick != act.tick;
        act.kind.is_magic()
            && act.segment.number().is_some()
            && clause.wave.is_none()
            && self.is_between_acts
            && self.last_act.is_some_and(is_level)
            && [Fact::Own, Fact::Won, Fact::Lost].into_iter().any(reads_dice)
    }

    /// Said in each round, since an act's reason is given only once.
    pub(super) fn tell_broken_tie(&mut self, events: &[Event]) {
        let by = events.iter().find_map(|event| match *event {
            Event::Timed { grounds: Grounds::BrokenTie(fact), .. } => Some(fact),
            _ => None,
        });
        if let Some(fact) = by {
            self.say(format!("These rules break a tie by {}.", spoken(fact)));
        }
    }

    /// What an attack can do to its target's spell. It is said once for each casting.
    /// `is_early` if it comes before the segment in which the casting begins.
    pub(super) fn tell_peril(&mut self, act: &Act, caster: Id, (magic, peril): (u8, Peril), is_early: bool) {
        let (name, spell) = (self.names.spoken(caster), self.magic(caster, magic));
        let rules = &self.encounter.rules.options.casting;
        let attack = if act.kind.is_magic() { "an attack" } else { "a hit" };
        let cause = match (act.kind.is_magic(), rules.spoiled_by == Spoiler::Damage) {
            (false, true) => "a hit that does damage",
            (false, false) => "a hit",
            (true, true) => "any damage",
            (true, false) if rules.half_damage_spoils => "any damage or a failed save",
            (true, false) => "harm that is not saved against",
        };
        let spoils = if rules.keeps.constant() == Some(0.0) { "spoils" } else { "may spoil" };
        let text = match peril {
            Peril::Exposed if is_early => {
                format!("{name} has not yet begun {spell}, but by these rules {cause} {spoils} it anyway.")
            }
            Peril::Exposed => format!("{name} is still casting {spell}: {cause} {spoils} it."),
            Peril::ExposedTogether => {
                format!("{name} completes {spell} at this same moment, and by these rules {cause} still {spoils} it.")
            }
            Peril::Together => format!(
                "{name} completes {spell} at this same moment. Only {attack} that lands first spoils a spell, so this one cannot."
            ),
            Peril::NotBegun => format!("{name} has not yet begun {spell}, so {attack} now does not spoil it."),
            Peril::Proof => format!("By these rules {attack} does not spoil {spell}."),
        };
        let said = (caster, peril, text.clone());
        if !self.perils.contains(&said) {
            self.perils.push(said);
            self.say(text);
        }
    }

    /// A foe's trait that falls on a caster before any act, and could leave it unable to cast.
    fn forestaller(&self, caster: Id) -> Option<(Id, TraitId)> {
        let (encounter, traits) = (self.encounter, &self.encounter.scenario.traits);
        let disables = |own: &Modifiers| own.cannot_cast || own.incapacity != Modifiers::NONE.incapacity;
        let stops = |consequence: &Consequence| match *consequence {
            Consequence::Condition { which, .. } => traits[which].parts.iter().any(|part| disables(&part.modifiers)),
            _ => false,
        };
        let forestalls = |reaction: &Reaction| {
            matches!(reaction.trigger, Trigger::Start | Trigger::Declaring)
                && reaction.on == Whom::Foes
                && reaction.effect.consequences.iter().any(stops)
        };
        (0..encounter.size())
            .map(|id| id as Id)
            .filter(|&id| encounter.combatant(id).side != encounter.combatant(caster).side)
            .flat_map(|id| encounter.combatant(id).traits.iter().map(move |&which| (id, which)))
            .find(|&(_, which)| traits[which].parts.iter().flat_map(|part| &part.reaction).any(forestalls))
    }

    /// What the order has meant for a spell that is now complete.
    pub(super) fn tell_safety(&mut self, spell: &Act, [earlier, later]: [&[Event]; 2]) {
        let (caster, side) = (spell.actor, |id: Id| self.encounter.combatant(id).side);
        let is_attacked = later.iter().any(
            |event| matches!(event, Event::Acts { act, target, .. } if *target == Some(caster) && !act.kind.is_magic()),
        );
        let is_hostile = |event: &Event| {
            let Event::Acts { act, target, peril, .. } = event else { return false };
            // What is aimed at the caster has been judged already, and what is simultaneous is too late.
            let is_settled = *target == Some(caster) && peril.is_some() || act.tick == spell.tick;
            side(act.actor) != side(caster) && matches!(act.kind, ActKind::Harm | ActKind::Gaze) && !is_settled
        };
        let perils: Vec<Peril> =
            self.perils.extract_if(.., |(who, ..)| *who == caster).map(|(_, peril, _)| peril).collect();
        let was_exposed = perils.iter().any(|peril| matches!(peril, Peril::Exposed | Peril::ExposedTogether));
        // Where the attacks are rolled, what came of them speaks for itself.
        let verdict = match (was_exposed || earlier.iter().any(is_hostile), self.is_supposed) {
            (true, true) => "It goes off only if no attack above has spoiled it.".to_owned(),
            (false, _) if is_attacked || !perils.is_empty() || self.is_supposed && self.encounter.size() == 2 => {
                match self.forestaller(caster).filter(|_| self.is_supposed) {
                    Some((foe, which)) => format!(
                        "No attack comes in time to spoil the spell. But {}'s {} is not rolled here, and one who succumbs to it never begins.",
                        self.names.spoken(foe),
                        self.trait_name(which)
                    ),
                    None => "The spell is safe: no attack comes in time to spoil it.".to_owned(),
                }
            }
            _ => return,
        };
        self.say(verdict);
    }
}
