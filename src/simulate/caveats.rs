//! All that must be said of a study besides its figures, gathered from every cell.

use std::hash::Hash;

use rustc_hash::FxHashSet;

use super::Aside;
use crate::engine::Setup;
use crate::error::{Error, Fault, Result};
use crate::input::Note;
use crate::names;
use crate::scenario::{Given, Omission, Request};

#[derive(Default)]
pub struct Caveats {
    pub notes: Vec<Note>,
    pub unsimulated: Vec<Omission>,
    pub left_out: Vec<Omission>,
    pub asides: Vec<Aside>,
    /// Whether, in any cell, all that is declared can reach.
    is_ever_in_range: bool,
    out_of_range: Vec<Fault>,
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

    pub fn of(setup @ Setup { encounter, out_of_range, .. }: &Setup) -> Self {
        let scenario = &encounter.scenario;
        let omissions = scenario.omissions.clone();
        let notes = setup.all_notes().collect();
        let (unsimulated, left_out, requests) = (omissions.unsimulated, omissions.left_out, omissions.requests);
        Self {
            notes,
            unsimulated,
            left_out,
            asides: Vec::new(),
            is_ever_in_range: out_of_range.is_empty(),
            out_of_range: out_of_range.clone(),
            requests,
            setting: Some(scenario.setting()),
            go_wide: super::waste::bursts_gone_wide(setup),
        }
    }

    pub fn and(mut self, mut more: Self) -> Self {
        self.notes.append(&mut more.notes);
        self.unsimulated.append(&mut more.unsimulated);
        self.left_out.append(&mut more.left_out);
        self.asides.append(&mut more.asides);
        self.is_ever_in_range |= more.is_ever_in_range;
        self.out_of_range.append(&mut more.out_of_range);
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
        keep_first(&mut self.asides);
        let mut causes = FxHashSet::default();
        self.out_of_range.retain(|fault| causes.insert(fault.cause.clone()));
        keep_first(&mut self.unsimulated);
        keep_first(&mut self.left_out);
        let mut seen = FxHashSet::default();
        self.requests.retain(|own| seen.insert((own.name.clone(), own.is_met)));
    }

    /// With each thing said once. Something that is to be left out must be in at least one cell,
    /// and what is declared must be in range in one.
    /// `tells_of_bursts` adds why some spells do nothing, if any go wide.
    pub fn finished(mut self, tells_of_bursts: bool) -> Result<Self> {
        self.drop_repeats();
        if !self.is_ever_in_range {
            Error::unless(std::mem::take(&mut self.out_of_range), ())?;
        }
        // A sweep too large for its cells to be marked must still say so.
        if let Some(fault) = self.out_of_range.first().filter(|_| self.asides.is_empty()) {
            self.notes
                .push(Note::new("", format!("in some cases an attack is out of range, as where {}", fault.cause)));
        }
        if tells_of_bursts && !self.go_wide.is_empty() {
            let spells = names::listed(&self.go_wide, "or");
            self.notes.push(Note::new(
                "",
                format!("{spells} would catch the caster or a friend too, so it is cast wide and harms nobody"),
            ));
        }
        let mut settled: FxHashSet<&str> =
            self.requests.iter().filter(|own| own.is_met).map(|own| &*own.name).collect();
        let unmet = self.requests.iter().filter(|own| settled.insert(&own.name));
        Error::unless(unmet.map(|own| own.unmet(&self.unsimulated)).collect(), ())?;
        Ok(self)
    }
}
