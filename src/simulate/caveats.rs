//! All that must be said of a study besides its figures, gathered from every cell.

use std::hash::Hash;

use rustc_hash::FxHashSet;

use crate::engine::Setup;
use crate::error::{Error, Result};
use crate::input::Note;
use crate::names;
use crate::scenario::{Given, Omission, Request};

#[derive(Default)]
pub struct Caveats {
    pub notes: Vec<Note>,
    pub unsimulated: Vec<Omission>,
    pub left_out: Vec<Omission>,
    requests: Vec<Request>,
    /// What is so in every cell; `None` before the first.
    pub setting: Option<Vec<Given>>,
    go_wide: Vec<String>,
}

fn keep_first<T: Clone + Eq + Hash>(all: &mut Vec<T>) {
    let mut seen = FxHashSet::default();
    all.retain(|own| seen.insert(own.clone()));
}

impl Caveats {
    pub fn noting(notes: Vec<Note>) -> Self {
        Self { notes, ..Self::default() }
    }

    pub fn of(setup @ Setup { encounter, notes, .. }: &Setup) -> Self {
        let scenario = &encounter.scenario;
        let omissions = scenario.omissions.clone();
        let notes = scenario.notes.iter().chain(notes).cloned().collect();
        let (unsimulated, left_out, requests) = (omissions.unsimulated, omissions.left_out, omissions.requests);
        Self {
            notes,
            unsimulated,
            left_out,
            requests,
            setting: Some(scenario.setting()),
            go_wide: super::waste::bursts_gone_wide(setup),
        }
    }

    pub fn and(mut self, mut more: Self) -> Self {
        self.notes.append(&mut more.notes);
        self.unsimulated.append(&mut more.unsimulated);
        self.left_out.append(&mut more.left_out);
        self.requests.append(&mut more.requests);
        self.go_wide.append(&mut more.go_wide);
        match (&mut self.setting, more.setting) {
            (Some(own), Some(more)) => own.retain(|given| more.contains(given)),
            (own, more) => *own = own.take().or(more),
        }
        self
    }

    pub fn drop_repeats(&mut self) {
        keep_first(&mut self.go_wide);
        keep_first(&mut self.notes);
        keep_first(&mut self.unsimulated);
        keep_first(&mut self.left_out);
        let mut seen = FxHashSet::default();
        self.requests.retain(|own| seen.insert((own.name.clone(), own.is_met)));
    }

    /// With each thing said once. Something that is to be left out must be in at least one cell.
    /// `tells_of_bursts` adds why some spells do nothing, if any go wide.
    pub fn finished(mut self, tells_of_bursts: bool) -> Result<Self> {
        self.drop_repeats();
        if tells_of_bursts && !self.go_wide.is_empty() {
            let spells = names::listed(&self.go_wide, "or");
            self.notes
                .push(Note::new("", format!("{spells} would catch the caster or a friend too, and is cast wide")));
        }
        let mut settled: FxHashSet<&str> =
            self.requests.iter().filter(|own| own.is_met).map(|own| &*own.name).collect();
        let unmet = self.requests.iter().filter(|own| settled.insert(&own.name));
        Error::unless(unmet.map(|own| own.unmet(&self.unsimulated)).collect(), ())?;
        Ok(self)
    }
}
