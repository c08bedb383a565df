//! Setting a draft against foes: one band, a row of them, or several of either side by side.

use super::foes::{self, Kind, Row};
use super::{Axis, Draft, too_many};
use crate::error::{Place, Result};
use crate::input::Node;
use crate::message::Message;
use crate::{limits, names};

/// The axis that runs through alternatives.
pub const FOES: &str = "foes";
const MOST_IN_A_TITLE: usize = 4;

impl Draft {
    /// The files that some foes are read from, in order.
    #[cfg(feature = "native")]
    pub(crate) fn files_among(&self, foes: &str) -> Vec<String> {
        self.rows(foes, false).concat().concat().into_iter().filter(Kind::is_a_file).map(|own| own.text).collect()
    }

    fn rows(&self, text: &str, are_to_be_counted: bool) -> Vec<Row> {
        let exists = |text: &str| Self::is_named_by(text) && self.files.identify(text.as_ref()).is_some();
        let known = [self.names(), self.names_in_encounters()].concat();
        foes::alternatives(text, are_to_be_counted, &known, &exists)
    }

    /// A draft for each alternative, and the axes that run through them or through a range of numbers.
    pub(crate) fn against(&self, text: &str, are_to_be_counted: bool) -> Result<(Vec<Self>, Vec<Axis>)> {
        let place = &Place::option(format!("--against \"{}\"", text.replace("\n\n", ", ")));
        let mut rows = self.rows(text, are_to_be_counted);
        if rows.is_empty() || rows.iter().flatten().any(Vec::is_empty) {
            let mend = Message::with_flags("name one", ", as in --against \"6 orcs\"");
            return Err(place.fault("no foe is named", mend).into());
        }
        if let Some(file) = rows.iter().flatten().flatten().find(|own| own.is_a_file() && own.count.is_some()) {
            let cause = format!("{} gives its own numbers", file.text);
            return Err(place.fault(cause, "leave out the number before it").into());
        }
        if rows.len() > 1 {
            rows = one_number_at_a_time(rows, place)?;
        }
        let kinds = || rows.iter().flatten().flatten();
        let dungeons = kinds().filter(|kind| self.is_a_dungeon(kind)).count();
        let goes_on = self.is_an_adventure() || dungeons > 0 || rows.iter().any(|row| row.len() > 1);
        // Results have encounters for every alternative or for none, and only an encounter rolls its numbers.
        let is_a_day = goes_on || kinds().any(|kind| kind.count.as_deref().and_then(foes::dice).is_some());
        let (mut drafts, mut axes) = (vec![self.clone(); rows.len()], Vec::new());
        for (draft, row) in drafts.iter_mut().zip(&rows) {
            for band in row {
                axes.extend(draft.meet(band, is_a_day, are_to_be_counted, place)?);
            }
        }
        let in_words = |row: &Row| {
            row.iter().map(|band| Self::foes_in_words(band, are_to_be_counted)).collect::<Vec<_>>().join(", then ")
        };
        let labels: Vec<String> = rows.iter().map(in_words).collect();
        let labels = names::told_apart(labels.iter().map(String::as_str));
        let foes = if labels.len() > MOST_IN_A_TITLE {
            format!("{} foes", labels.len())
        } else {
            names::listed(&labels, "or")
        };
        let how = if dungeons == kinds().count() { "in" } else { "against" };
        let title =
            |side: &str| format!("{side} {how} {foes}: {}", if goes_on { "do they get through?" } else { "who wins?" });
        drafts.iter_mut().for_each(|draft| draft.call_it(title));
        axes.extend((drafts.len() > 1).then(|| Axis::of_drafts(FOES, labels)));
        Ok((drafts, axes))
    }

    /// The side whose member a key is a field of: 0 for the first, and 1 for its foes.
    pub(crate) fn side_of(&self, key: &str) -> Option<usize> {
        let (name, _) =
            key.rsplit_once('.').filter(|(name, _)| !names::same(name.split('.').next().unwrap_or(name), "rules"))?;
        let mut members = self.members();
        let Some(own) = members.find(|own| own.scalar("name").is_some_and(|own| names::same(&own, name))) else {
            return self.is_an_adventure().then_some(1);
        };
        self.sides()
            .iter()
            .position(|side| own.scalar("side").is_some_and(|own| names::folded(&own) == names::folded(side)))
    }

    /// Whether it is a file of encounters.
    fn is_a_dungeon(&self, kind: &Kind) -> bool {
        let read = || Self::as_typed(&kind.text, self.files.clone(), "".as_ref());
        kind.is_a_file() && read().is_ok_and(|own| own.is_an_adventure())
    }

    /// Adds a band as the second side, or as a further encounter. Gives an axis for each range of numbers.
    fn meet(&mut self, band: &[Kind], is_a_day: bool, are_to_be_counted: bool, place: &Place) -> Result<Vec<Axis>> {
        let (files, kinds): (Vec<Kind>, Vec<Kind>) = band.iter().cloned().partition(Kind::is_a_file);
        let names = match &files[..] {
            _ if !is_a_day => self.add_foes(&files, &kinds, are_to_be_counted, place)?,
            [file] if kinds.is_empty() && self.add_encounters_of(&file.text, place)? => Vec::new(),
            [] | [_] => {
                // Those that are to be counted may be in an encounter already.
                let known = kinds.iter().map(|kind| self.foes_called(kind).filter(|_| are_to_be_counted));
                let (name, file) = (Self::foes_in_words(band, are_to_be_counted), files.first().map(|own| &*own.text));
                match known.collect::<Option<Vec<_>>>().filter(|known| !known.is_empty()) {
                    Some(known) => known,
                    None => self.add_encounter(&name, file, &kinds, place)?,
                }
            }
            _ => return Err(place.fault("an encounter takes one file of foes", "put them all in one file").into()),
        };
        let mut axes = Vec::new();
        for (name, kind) in names.into_iter().zip(kinds) {
            let key = format!("{name}.count");
            match kind.count.as_ref().map(|count| Axis::read(&key, &Node::text(count, place))).transpose()? {
                Some(mut axis) if axis.values.len() == 1 => self.set(&key, axis.values.remove(0).1)?,
                Some(axis) if is_a_day => axes.push(Axis { name: format!("{}.count", kind.text), ..axis }),
                Some(axis) => axes.push(axis),
                None => self.uncounted.push(name),
            }
        }
        Ok(axes)
    }
}

/// Among alternatives, each number of a range is one more of them.
fn one_number_at_a_time(rows: Vec<Row>, place: &Place) -> Result<Vec<Row>> {
    let mut all = Vec::new();
    for row in rows {
        let mut spread = vec![row.clone()];
        for (fight, band) in row.iter().enumerate() {
            for (nth, count) in band.iter().enumerate().filter_map(|(nth, kind)| Some((nth, kind.count.as_ref()?))) {
                let numbers = Axis::read("count", &Node::text(count, place))?.values;
                if all.len() + spread.len() * numbers.len() > limits::COMPARED {
                    let most = names::thousands(limits::COMPARED as u64);
                    let cause = format!("the foes are past the limit of {most} alternatives");
                    return Err(place.fault(cause, too_many(place).mend).into());
                }
                let with = |row: &Row, number: &String| {
                    let mut row = row.clone();
                    row[fight][nth].count = Some(number.clone());
                    row
                };
                spread = spread.iter().flat_map(|row| numbers.iter().map(|(number, _)| with(row, number))).collect();
            }
        }
        all.append(&mut spread);
    }
    Ok(all)
}
