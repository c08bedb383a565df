//! An adventure: fights in a row, with a rest before each.

mod ledger;

use std::sync::Arc;

use super::{Setup, Stage};
use crate::dice::{Address, Dice, Purpose, Seeded, Total};
use crate::engine::rules::Fight;
use crate::engine::rules::day::{self, Party};
use crate::engine::rules::log::Event;
use crate::engine::tables::{Encounter, Measures};
use crate::error::{Error, Result};
use crate::input::Note;
use crate::rules::Ruleset;
use crate::scenario::{Brought, Rest, Scenario, Stop, in_encounter};
use ledger::{Columns, Ledger};

/// One encounter, ready to play.
#[derive(Clone)]
pub struct Leg {
    pub name: String,
    pub rest: Rest,
    pub chance: (u32, u32),
    pub numbers: Vec<(usize, Total)>,
    pub setup: Setup,
}

#[derive(Clone)]
pub struct Day {
    legs: Vec<Leg>,
    columns: Arc<Columns>,
}

/// What a part of a trial is about.
#[derive(Clone, Debug)]
pub enum Heading {
    Rest(Rest),
    Encounter(String),
    NotMet(String),
}

/// A part of a trial that is told: a whole fight, or a rest.
pub struct Chapter {
    /// A fight by itself has none.
    pub heading: Option<Heading>,
    pub encounter: Arc<Encounter>,
    pub log: Vec<Event>,
}

impl Day {
    /// The `party` is so many of each stop's combatants.
    pub fn new(stops: &[Stop], party: usize, rules: &Arc<Ruleset>, takes_shortcuts: bool) -> Result<Self> {
        let (mut legs, mut faults) = (Vec::new(), Vec::new());
        let (mut ailments, mut is_drained) = (Vec::<String>::new(), false);
        for Stop { name, rest, chance, numbers, scenario } in stops {
            let conditions = ailments.iter().filter_map(|name| scenario.traits.names.find(name)).collect();
            let scenario = Scenario { brought: Brought { conditions, is_drained }, ..Scenario::clone(scenario) };
            match Setup::new(Arc::new(scenario), rules.clone(), takes_shortcuts) {
                Ok(setup) => {
                    ailments.extend(setup.encounter.ailments().map(str::to_owned));
                    ailments.sort_unstable();
                    ailments.dedup();
                    is_drained |= setup.encounter.traits.can_drain;
                    let numbers = numbers.iter().map(|&(troop, roll)| (troop, Total::new(roll))).collect();
                    legs.push(Leg { name: name.clone(), rest: *rest, chance: *chance, numbers, setup });
                }
                Err(error) => faults.extend(in_encounter(name, error).into_faults()),
            }
        }
        Error::unless(faults, ())?;
        if legs[0].rest != Rest::Turn {
            legs[0]
                .setup
                .notes
                .push(Note::new("", "the first encounter's rest is ignored: the party begins as it is written"));
        }
        let names: Vec<&str> = legs.iter().map(|leg| leg.name.as_str()).collect();
        let columns = Arc::new(Columns::new(&legs[0].setup.encounter, party, is_drained, &names));
        Ok(Self { legs, columns }.sparing())
    }

    /// Tells the party, in each fight, what rest it will have before the next.
    fn sparing(mut self) -> Self {
        let mut next_rest = None;
        for leg in self.legs.iter_mut().rev() {
            leg.setup.policy.next_rest = next_rest.replace(leg.rest);
        }
        self
    }

    pub fn measures(&self) -> &Measures {
        &self.columns.measures
    }

    /// How many of each fight's combatants are the party.
    pub fn party(&self) -> usize {
        self.columns.troops
    }

    pub fn first(&self) -> &Setup {
        &self.legs[0].setup
    }

    /// The same, with its first fight set up another way.
    pub fn beginning_with(&self, setup: Setup) -> Self {
        let mut day = self.clone();
        day.legs[0].setup = setup;
        day
    }

    pub fn legs(&self) -> &[Leg] {
        &self.legs
    }

    /// The same day with no night's rest, and then with one in each place where it could be, each by its name.
    pub fn places_to_rest(&self) -> Vec<(String, Self)> {
        let resting = |before: Option<usize>| {
            let mut day = self.clone();
            for (nth, leg) in day.legs.iter_mut().enumerate().filter(|(_, leg)| leg.rest != Rest::Full) {
                leg.rest = if Some(nth) == before { Rest::Night } else { leg.rest.min(Rest::Turn) };
            }
            (
                before.map_or("no rest".to_owned(), |nth| format!("resting before {}", self.legs[nth].name)),
                day.sparing(),
            )
        };
        let places = (1..self.legs.len()).filter(|&nth| self.legs[nth].rest != Rest::Full);
        [None].into_iter().chain(places.map(Some)).map(resting).collect()
    }

    /// Plays a trial in one fight for each of [`Day::legs`], and writes its `outcome`. The first encounter has the
    /// trial's own dice, and so goes as that fight by itself would. Gives what happened, if the `dice` are told.
    pub fn play<'d, D: Dice>(
        &'d self,
        fights: &mut [Fight<'d, D>],
        trial: Seeded,
        dice: impl Fn(Seeded) -> D,
        outcome: &mut [u64],
    ) -> Vec<Chapter> {
        let (mut party, mut ledger) = (Party::new(self.columns.figures), Ledger::new(&self.columns));
        let (mut chapters, mut last) = (Vec::new(), 0);
        let mut tell = |heading: &dyn Fn() -> Heading, leg: &Leg, log: &mut Vec<Event>| {
            if D::IS_TOLD {
                let (heading, encounter) = (Some(heading()), leg.setup.encounter.clone());
                chapters.push(Chapter { heading, encounter, log: std::mem::take(log) });
            }
        };
        let muster = |fight: &mut Fight<D>, own: Seeded| {
            (fight.dice, fight.is_as_it_opens) = (dice(own), true);
            fight.begin();
            fight.play_stage(Stage::Muster);
        };
        outcome[self.measures().rounds] = 0;
        muster(&mut fights[0], trial);
        for (nth, (leg, figures)) in self.legs.iter().zip(outcome.chunks_exact_mut(self.columns.width())).enumerate() {
            let mut between = trial.apart(2 * nth + 1);
            if ledger.is_going_on() && nth > 0 && leg.rest != Rest::None {
                fights[last].dice = dice(between);
                day::rest(&mut fights[last], &mut party, leg.rest);
                tell(&|| Heading::Rest(leg.rest), &self.legs[last], &mut fights[last].log);
            }
            let is_met = between.pick(Address::new(0, Purpose::Wandering, 0, 0), leg.chance.1) < leg.chance.0;
            if ledger.is_going_on() && !is_met {
                fights[last].log.clear();
                tell(&|| Heading::NotMet(leg.name.clone()), leg, &mut Vec::new());
            } else if ledger.is_going_on() {
                if let Ok([before, fight]) = fights.get_disjoint_mut([last, nth]) {
                    muster(fight, trial.apart(2 * nth));
                    day::march_in(fight, &mut party, before.view());
                }
                let fight = &mut fights[nth];
                leg.numbers.iter().for_each(|(troop, dice)| day::thin_out(fight, *troop, dice));
                fight.play_until(Stage::Prelude, |_, next| next == Stage::Result);
                party.take_stock(fight);
                ledger.enter(fight, &party);
                tell(&|| Heading::Encounter(leg.name.clone()), leg, &mut fight.log);
                last = nth;
            }
            ledger.write(fights[last].view(), &party, figures);
        }
        chapters
    }
}
