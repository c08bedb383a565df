//! What an account calls a figure, or several at once.

use crate::engine::{Encounter, Id};
use crate::names;

/// Plural endings and what they leave, tried in order.
#[rustfmt::skip]
const SINGULARS: &[(&str, &str)] = &[
    ("ss", "ss"), ("us", "us"), ("is", "is"), ("men", "man"), ("mice", "mouse"), ("staves", "staff"), ("aves", "ave"),
    ("ives", "ife"), ("ves", "f"), ("bies", "bie"), ("xies", "xie"), ("nies", "nie"), ("yries", "yrie"), ("ies", "y"),
    ("roes", "ro"), ("sses", "ss"), ("ches", "ch"), ("shes", "sh"), ("axes", "axe"), ("xes", "x"), ("s", ""),
];

/// One of a group: the noun is the word before any "of" or "at", and else the last.
fn singular(name: &str) -> String {
    let joints = [" of ", " at ", "-at-", "-of-", " with ", " in ", " ("];
    let (head, tail) = name.split_at(joints.iter().filter_map(|joint| name.find(joint)).min().unwrap_or(name.len()));
    let one = |&(plural, singular): &(&str, &str)| {
        let (stem, ending) = head.split_at_checked(head.len().checked_sub(plural.len())?)?;
        // "Men" keeps its capital.
        let shared = plural.bytes().zip(singular.bytes()).take_while(|(one, other)| one == other).count();
        ending.eq_ignore_ascii_case(plural).then(|| format!("{stem}{}{}{tail}", &ending[..shared], &singular[shared..]))
    };
    SINGULARS.iter().find_map(one).filter(|one| one.chars().count() > 1).unwrap_or_else(|| name.to_owned())
}

pub struct Names<'e> {
    encounter: &'e Encounter,
}

impl<'e> Names<'e> {
    pub fn new(encounter: &'e Encounter) -> Self {
        Self { encounter }
    }

    /// As data has it: `Hobgoblins 4`.
    pub fn listed(&self, id: Id) -> String {
        let combatant = self.encounter.combatant(id);
        match combatant.count {
            1 => combatant.name.clone(),
            _ => format!("{} {}", combatant.name, self.encounter.number_in_group(id)),
        }
    }

    /// As a referee says it: `Hobgoblin 4`, unless that could be taken for someone else.
    pub fn spoken(&self, id: Id) -> String {
        let combatant = self.encounter.combatant(id);
        if combatant.count == 1 {
            return self.listed(id);
        }
        let one = singular(&combatant.name);
        let spoken = format!("{one} {}", self.encounter.number_in_group(id));
        let is_taken =
            |other: &crate::scenario::Combatant| other.name == spoken || other.count > 1 && other.name == one;
        if self.encounter.scenario.combatants.iter().any(is_taken) { self.listed(id) } else { spoken }
    }

    /// Several in a phrase: `Fighter, Cleric and Orcs 1-4, 7`.
    pub fn several(&self, ids: &[Id]) -> String {
        let mut ids = ids.to_vec();
        ids.sort_unstable();
        ids.dedup();
        let (encounter, number) = (self.encounter, |id: Id| self.encounter.number_in_group(id));
        let of_group = |group: &[Id]| {
            let span = |run: &[Id]| match run {
                [first, .., last] => format!("{}-{}", number(*first), number(*last)),
                _ => number(run[0]).to_string(),
            };
            let spans: Vec<String> = group.chunk_by(|one, next| one + 1 == *next).map(span).collect();
            match group {
                [only] => self.spoken(*only),
                _ => format!("{} {}", encounter.combatant(group[0]).name, spans.join(", ")),
            }
        };
        let groups = ids.chunk_by(|&one, &next| std::ptr::eq(encounter.combatant(one), encounter.combatant(next)));
        names::listed(&groups.map(of_group).collect::<Vec<_>>(), "and")
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_group_s_name_is_made_singular() {
        let known = "Hobgoblins=Hobgoblin;Men-at-arms=Man-at-arms;Wolves=Wolf;Harpies=Harpy;Zombies=Zombie;Horde=Horde;\
                     Lizard men=Lizard man;Thieves=Thief;Slaves=Slave;Liches=Lich;Knights of Ni=Knight of Ni;As=As;Élus=Élus";
        for (plural, singular) in known.split(';').filter_map(|pair| pair.split_once('=')) {
            assert_eq!(super::singular(plural), singular);
        }
    }
}
