//! A party picks its opening before any trial is played.

mod race;

use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;

use super::{Arm, Study, in_order};
use crate::engine::{Proposal, Setup};
use crate::error::Result;
use crate::sides::Side;
use race::{is_much_better, race};

type Opening = Vec<Proposal>;

/// For each of an arm's fights, by its name.
type Openings = Vec<(String, Opening)>;

/// The openings that a study has settled, by arm, for callers that come back to an arm again and again.
#[derive(Clone, Debug, Default)]
pub struct Settled(Arc<Mutex<FxHashMap<Vec<usize>, Openings>>>);

impl Study {
    /// The same arms, each with its openings. Those of a comparison keep to the first's where they can, so that a
    /// small difference between them is not lost in the luck of two races.
    pub(super) fn with_openings(&self, mut arms: Vec<Arm>) -> Result<Vec<Arm>> {
        if arms.iter().all(|arm| arm.day.is_none() && arm.setup.party().is_none()) {
            return Ok(arms);
        }
        let first = self.openings(&arms[0], &[])?;
        let held = if self.compared { &first[..] } else { &[] };
        let rest = in_order(arms.len() - 1, |nth| self.openings(&arms[nth + 1], held))?;
        for (Arm { setup, day, .. }, openings) in arms.iter_mut().zip([first].into_iter().chain(rest)) {
            let fights = day.as_mut().map_or_else(|| vec![setup], |day| day.fights_mut().collect());
            fights.into_iter().zip(openings).for_each(|(setup, (_, opening))| *setup = setup.agreeing(&opening));
        }
        Ok(arms)
    }

    fn openings(&self, arm: &Arm, held: &[(String, Opening)]) -> Result<Openings> {
        if let Some(known) = self.settled.0.lock().ok().and_then(|all| all.get(&arm.at).cloned()) {
            return Ok(known);
        }
        let fights = arm.fights();
        let openings = in_order(fights.len(), |nth| {
            let (name, setup) = fights[nth];
            Ok((name.to_owned(), opening(setup, held.iter().find(|(own, _)| own == name).map(|(_, held)| held))?))
        })?;
        if let Ok(mut all) = self.settled.0.lock() {
            all.insert(arm.at.clone(), openings.clone());
        }
        Ok(openings)
    }
}

fn opening(setup: &Setup, held: Option<&Opening>) -> Result<Opening> {
    let Some(party) = setup.party() else { return Ok(Opening::new()) };
    let setup = &setup.seen_from(party)?;
    let proposals = setup.proposals(Side::First);
    let own = race(setup, &proposals);
    let held = held.map(|held| held.iter().filter(|own| proposals.contains(own)).cloned().collect());
    Ok(held.filter(|held| *held == own || !is_much_better(setup, [&own, held])).unwrap_or(own))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Draft;

    const PARTY: [&str; 4] = [
        "{ name = 'Fighter', side = 'Party', class = 'fighter', level = 5, hp = 30, ac = 2, weapon = 'long sword' }",
        "{ name = 'Cleric', side = 'Party', class = 'cleric', level = 5, ac = 3, weapon = 'mace', spells = ['bless'] }",
        "{ name = 'Ranger', side = 'Party', class = 'ranger', level = 5, ac = 4, weapon = 'spear', missile = 'long bow' }",
        "{ name = 'Mage', side = 'Party', class = 'magic-user', level = 5, rank = 2, spells = ['fireball', 'web'] }",
    ];
    const FOES: &str = "{ name = 'Foes', side = 'Foes', monster = 'bugbear', count = 9 }";

    fn study(combatants: &[&str]) -> Study {
        let text = format!("rounds = 'all'\ndistance = 60\ncombatant = [{}]", combatants.join(",\n"));
        Study::new(Draft::parse("test", &text).unwrap()).unwrap()
    }

    fn usual() -> Study {
        study(&[&PARTY[..], &[FOES]].concat())
    }

    fn agreed(study: &Study) -> Vec<Opening> {
        let arms = study.with_openings(study.arms(0).unwrap()).unwrap();
        arms.into_iter().map(|arm| arm.setup.agreed).collect()
    }

    #[test]
    fn an_opening_goes_by_neither_the_seed_nor_the_order_of_the_file() {
        let mut backwards = [&PARTY[..], &[FOES]].concat();
        backwards.reverse();
        assert!(!agreed(&usual())[0].is_empty());
        assert_eq!(agreed(&usual()), agreed(&study(&backwards).seed(7)));
    }

    #[test]
    fn rival_parties_agree_on_nothing() {
        let rivals = PARTY.map(|one| one.replace("'Party'", "'Rivals'").replace("name = '", "name = 'Rival "));
        let everyone: Vec<&str> = PARTY.into_iter().chain(rivals.iter().map(String::as_str)).collect();
        assert_eq!(agreed(&study(&everyone)), [[]]);
    }

    #[test]
    fn a_comparison_holds_the_opening_unless_it_is_another_fight() {
        let close = agreed(&usual().vary("Fighter.hp", "28..33").unwrap().compare().unwrap());
        assert!(close.iter().all(|own| *own == close[0]), "{close:?}");
        let apart = agreed(&usual().vary("distance", "60,10").unwrap().compare().unwrap());
        assert_ne!(apart[0], apart[1]);
    }

    #[test]
    fn a_study_that_is_changed_settles_its_opening_afresh() {
        let played = usual();
        let before = agreed(&played);
        let after = agreed(&played.set("distance", "10").unwrap());
        assert_ne!(before, after);
        assert_eq!(after, agreed(&usual().set("distance", "10").unwrap()));
    }
}
