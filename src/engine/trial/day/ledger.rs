//! What is measured after each encounter of an adventure, and the writing of it.

use std::ops::Range;

use crate::dice::Dice;
use crate::engine::questions::View;
use crate::engine::rules::Fight;
use crate::engine::rules::day::{Lot, Party};
use crate::engine::state::Status;
use crate::engine::tables::{Encounter, Few, Id, Measure, Measures, Metric, Scale};
use crate::engine::trial::record;
use crate::sides::Side;

/// The parts in which one figure's hit points are counted.
const WHOLE_HP: u32 = 50_400;

/// Whose a figure of the results is.
#[derive(Clone)]
enum Whose {
    /// Some of the party's troops, and their figures.
    Ours(Range<usize>, Range<Id>),
    Theirs,
}

pub struct Columns {
    pub measures: Measures,
    /// The party's.
    pub troops: usize,
    pub figures: usize,
    /// The same for every encounter.
    each: Vec<(Metric, Whose)>,
}

impl Columns {
    pub fn new(first: &Encounter, troops: usize, can_be_drained: bool, encounters: &[&str]) -> Self {
        use Metric as M;
        let (scenario, figures) = (&first.scenario, first.troops[troops - 1].members.end);
        let ([ours, theirs], all) = (&scenario.sides.0, Whose::Ours(0..troops, 0..figures));
        let mut each: Vec<(Metric, &str, Scale, Whose)> = vec![
            (M::Wins, ours, Scale::Chance, all.clone()),
            (M::Wins, theirs, Scale::Chance, Whose::Theirs),
            (M::Draws, "", Scale::Chance, all.clone()),
            (M::Rounds, "", Scale::Mean, all.clone()),
            (M::AnyCasualty, ours, Scale::Chance, all.clone()),
            (M::AnyDeath, ours, Scale::Chance, all.clone()),
            (M::Casualties, ours, Scale::Mean, all),
            (M::Damage, theirs, Scale::Mean, Whose::Theirs),
        ];
        let members = scenario.combatants[..troops].iter().enumerate().map(|(nth, one)| (&one.name, nth..nth + 1));
        for (name, those) in [(ours, 0..troops)].into_iter().chain(members.filter(|(name, _)| *name != ours)) {
            let ids = first.troops[those.start].members.start..first.troops[those.end - 1].members.end;
            let (count, has) = (ids.len() as u32, |test: fn(_) -> bool| first.troops[those.clone()].iter().any(test));
            let share = if count == 1 { Scale::Chance } else { Scale::Share(count) };
            let wanted = [
                (M::Survives, share, true),
                (M::Slain, share, true),
                (M::HpLeft, Scale::Share(count * WHOLE_HP), true),
                (M::Damage, Scale::Mean, true),
                (M::SpellsLeft, Scale::Mean, has(|troop| !troop.spells.is_empty())),
                (M::LevelsLost, Scale::Mean, can_be_drained),
                (M::ChargesUsed, Scale::Mean, scenario.combatants[those.clone()].iter().any(|one| one.has_charges())),
            ];
            for (metric, scale, _) in wanted.into_iter().filter(|&(.., is_wanted)| is_wanted) {
                each.push((metric, name, scale, Whose::Ours(those.clone(), ids.clone())));
            }
        }
        each.sort_by_key(|&(metric, ..)| metric);
        let mut rows = Vec::new();
        for (nth, name) in encounters.iter().enumerate() {
            let after = if nth + 1 < encounters.len() { *name } else { "" };
            for &(metric, subject, scale, _) in &each {
                let [subject, versus, after] = [subject, "", after].map(str::to_owned);
                rows.push(Measure { metric, subject, versus, after, counter: rows.len(), scale });
            }
        }
        // A tally counts the lengths of fights, and a day has none: that counter, the last, stays at 0.
        let measures = Measures { counters: rows.len() + 1, rounds: rows.len(), rows, ..Measures::default() };
        let each = each.into_iter().map(|(metric, _, _, whose)| (metric, whose)).collect();
        Self { measures, troops, figures: figures.into(), each }
    }

    /// The counters for one encounter.
    pub fn width(&self) -> usize {
        self.each.len()
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Course {
    GoingOn,
    Beaten,
    /// Neither side could win.
    Stuck,
}

/// What a day has come to so far, besides the state of the party.
pub struct Ledger<'c> {
    columns: &'c Columns,
    course: Course,
    is_beaten: bool,
    rounds: u64,
    /// Damage, by the party's troops; and by all its foes.
    dealt: Few<u64>,
    taken: u64,
    has_had_a_casualty: bool,
}

impl<'c> Ledger<'c> {
    pub fn new(columns: &'c Columns) -> Self {
        let dealt = Few::from_elem(0, columns.troops);
        Self {
            columns,
            course: Course::GoingOn,
            is_beaten: false,
            rounds: 0,
            dealt,
            taken: 0,
            has_had_a_casualty: false,
        }
    }

    pub fn is_going_on(&self) -> bool {
        self.course == Course::GoingOn
    }

    /// Takes in a fight that is over. One that ends in a truce has been got through.
    pub fn enter(&mut self, fight: &Fight<impl Dice>, party: &Party) {
        let (state, combatants) = (&fight.state, &fight.encounter.scenario.combatants);
        self.is_beaten = state.is_beaten(Side::First);
        self.course = match (self.is_beaten, state.is_beaten(Side::Second)) {
            (true, false) => Course::Beaten,
            (false, are_beaten) if are_beaten || state.truce => Course::GoingOn,
            _ => Course::Stuck,
        };
        self.rounds += u64::from(state.round);
        for (nth, (one, &damage)) in combatants.iter().zip(&fight.outcome[Measures::DAMAGE..]).enumerate() {
            match self.dealt.get_mut(nth) {
                Some(dealt) => *dealt += damage,
                None => self.taken += damage * u64::from(one.side == Side::Second),
            }
        }
        self.has_had_a_casualty |= (0..party.lots.len() as Id).any(|id| self.is_a_casualty(fight.view(), party, id));
    }

    /// Sleepers live on only while someone is left to guard them.
    fn is_a_casualty(&self, view: View, party: &Party, id: Id) -> bool {
        matches!(party.lots[usize::from(id)], Lot::Down | Lot::Dead)
            || self.is_beaten && view.state[id].vitals.status == Status::Helpless
    }

    /// How things stand, with the party as it is in the last fight that it had.
    pub fn write(&self, view: View, party: &Party, figures: &mut [u64]) {
        let of_one = |metric: Metric, id: Id| -> u64 {
            let (figure, lot) = (&view.state[id], party.lots[usize::from(id)]);
            match metric {
                Metric::Casualties => self.is_a_casualty(view, party, id).into(),
                Metric::AnyDeath => (lot == Lot::Dead || self.is_beaten && self.is_a_casualty(view, party, id)).into(),
                Metric::Survives => (lot == Lot::Fit && !self.is_beaten && figure.vitals.status != Status::Gone).into(),
                Metric::Slain => (lot == Lot::Dead).into(),
                Metric::HpLeft => record::share_left(figure.vitals.hp, figure.vitals.full_hp, WHOLE_HP),
                _ => record::cost(view, metric, id, lot != Lot::Fit),
            }
        };
        for (figure, (metric, whose)) in figures.iter_mut().zip(&self.columns.each) {
            *figure = match (*metric, whose) {
                (Metric::Wins, Whose::Theirs) => (self.course == Course::Beaten).into(),
                (_, Whose::Theirs) => self.taken,
                (Metric::Wins, _) => self.is_going_on().into(),
                (Metric::Draws, _) => (self.course == Course::Stuck).into(),
                (Metric::Rounds, _) => self.rounds,
                (Metric::AnyCasualty, _) => (self.has_had_a_casualty || party.lots.contains(&Lot::Dead)).into(),
                (Metric::Damage, Whose::Ours(troops, _)) => self.dealt[troops.clone()].iter().sum(),
                (Metric::AnyDeath, Whose::Ours(_, ids)) => ids.clone().map(|id| of_one(*metric, id)).max().unwrap_or(0),
                (metric, Whose::Ours(_, ids)) => ids.clone().map(|id| of_one(metric, id)).sum(),
            };
        }
    }
}
