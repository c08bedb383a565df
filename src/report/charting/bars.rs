//! Charts of bars: a few figures, two fights side by side, a list of spells, and a ranking.

use super::{ChartBuilder, MOST_BARS, drawn, too_many};
use crate::charts::{self, Bar, Body, Pair, Ranked, Unit};
use crate::engine::Metric;
use crate::error::Fault;
use crate::message::Message;
use crate::report::averages::{self, Entrant, Ranking};
use crate::report::view::{At, Key};
use crate::report::{even, noise, words};
use crate::scenario::OPTION;

/// With more foes than this, a ranking has only its averages.
pub(super) const MOST_FOES: usize = 8;

impl ChartBuilder<'_, '_> {
    pub(super) fn bars(&mut self) -> Result<Body, Fault> {
        let view = self.view;
        let cells = self.cells(&view.origin(), &view.free);
        let labelled: Vec<(String, &At, Key)> = match &cells[..] {
            // One cell shows several figures: those asked for, or who is left standing, or the main ones.
            [(_, at)] => {
                let standing = view.about.combatants.iter().map(|one| Key::new(Metric::Survives, &one.name));
                let keys: Vec<Key> = match view.is_fight && !self.differences {
                    _ if !view.focused.is_empty() => view.focused.clone(),
                    true => standing.collect(),
                    false => view.main_keys().into_iter().filter(|key| key.metric.is_probability()).collect(),
                };
                keys.into_iter().map(|key| (words::label(key), at, key)).collect()
            }
            cells => cells.iter().map(|(label, at)| (words::marked(view, label, at), at, view.headline)).collect(),
        };
        let (unit, axis) = self.scale(labelled.first().map_or(view.headline, |&(.., key)| key));
        if let [(setting, _)] = &cells[..] {
            self.subtitle = match self.differences {
                true => format!(
                    "What changes with “{setting}” in place of “{}”",
                    words::setting(view, &view.origin(), &view.free)
                ),
                false if view.lacks_the_outcome() => "Who wins is withheld. These are the odds of round 1".to_owned(),
                false if view.is_fight => "At the end of the fight".to_owned(),
                false => "The odds in one round".to_owned(),
            };
        }
        if labelled.len() > MOST_BARS {
            return Err(too_many("bars", MOST_BARS));
        }
        let bars: Vec<Bar> = labelled
            .into_iter()
            .filter_map(|(label, at, key)| Some(Bar { label, estimate: self.estimate(at, key)? }))
            .collect();
        Ok(Body::Bars { axis, unit, bars })
    }

    pub(super) fn before_and_after(&mut self) -> Body {
        let view = self.view;
        let cells = view.spread(&view.origin(), &view.free);
        let ours = view.about.combatants.iter().filter(|one| view.about.sides[one.side] == view.ours());
        let mut keys: Vec<Key> = view
            .main_keys()
            .into_iter()
            .filter(|key| key.metric.is_probability() && (key.metric != Metric::Wins || *key == view.headline))
            .collect();
        // A few who are named are each someone's character.
        let moves = |key| view.difference(&cells[1], key).is_some_and(noise::is_real);
        let fates = |metric| ours.clone().map(|one| Key::new(metric, &one.name)).collect::<Vec<_>>();
        let [standing, slain] = [Metric::Survives, Metric::Slain].map(fates);
        let is_of_dying = !standing.iter().copied().any(moves) && slain.iter().copied().any(moves);
        let fates = if is_of_dying { slain } else { standing };
        keys.extend(
            Some(&fates).filter(|all| (2 - usize::from(is_of_dying)..=6).contains(&all.len())).into_iter().flatten(),
        );
        let pair =
            |key: Key| Pair { label: words::label(key), estimates: [0, 1].map(|nth| self.estimate(&cells[nth], key)) };
        let pairs = keys.into_iter().map(pair).collect();
        self.subtitle = "How the fight goes each way, on the same dice".to_owned();
        let legend = [0, 1].map(|nth| match view.dimensions[view.free[0]].name.rsplit('.').next() {
            Some("rules" | "scenario" | "foes" | OPTION) => words::setting(view, &cells[nth], &view.free),
            _ => format!("{}: {}", words::axis(view, view.free[0]), words::value(view, view.free[0], nth)),
        });
        Body::Paired { axis: "Chance".to_owned(), legend, pairs }
    }

    /// For a few spells against one attacker.
    pub(super) fn risks_and_gains(&mut self) -> Option<Body> {
        let view = self.view;
        let gain =
            view.gain().filter(|key| view.keys.contains(key) && view.free.len() == 1 && view.focused.is_empty())?;
        let keys = [gain, Key::new(Metric::SpellDisrupted, view.rivals[1])];
        let cells = self.cells(&view.origin(), &view.free);
        let pair = |(label, at): (String, At)| Pair { label, estimates: keys.map(|key| self.estimate(&at, key)) };
        let pairs = cells.into_iter().map(pair).collect();
        self.subtitle = "What each spell gains and risks in the first round".to_owned();
        let out = words::does(view.rivals[0], "be out of the fight");
        let legend = [format!("Gain: {out}"), "Risk: the spell is lost".to_owned()];
        Some(Body::Paired { axis: "Chance".to_owned(), legend, pairs })
    }

    pub(super) fn even_numbers(&mut self) -> Body {
        let (view, (rest, cases)) = (self.view, self.view.cases());
        let bar = |case: &At| {
            let search = even::Search::of(view, case);
            let tried = search.answer.map(|nth| &search.tried[nth]);
            self.used.extend(tried.and_then(|own| view.row(&own.at, view.headline)));
            let value = tried.map_or(f64::NAN, |own| own.count as f64);
            Bar {
                label: format!("{} ({})", words::setting(view, case, &rest), search.odds(view)),
                estimate: charts::Estimate { value, low: value, high: value },
            }
        };
        let bars = cases.iter().map(bar).collect();
        self.subtitle = even::meaning(view);
        Body::Bars { axis: words::axis(view, view.asked_dimension()), unit: Unit::Number, bars }
    }

    pub(super) fn ranking(&mut self) -> Result<Body, Fault> {
        let view = self.view;
        let Some(contest) = view.contest.filter(|_| view.free.len() == 2) else {
            return Err(Fault::new(
                "a ranking needs one list of spells, weapons or options, several foes, and nothing else that varies",
                Message::with_flags("choose another kind", " with --chart"),
            ));
        };
        let ranking = Ranking::of(view, contest, &view.origin());
        if ranking.entrants.len() > MOST_BARS {
            return Err(too_many("bars", MOST_BARS));
        }
        let columns = Some(averages::columns(view, contest)).filter(|all| all.len() <= MOST_FOES).unwrap_or_default();
        let row = |own: &Entrant| {
            let mut cells: Vec<_> =
                ranking.cells(view, own).iter().map(|at| self.estimate(at, view.headline)).collect();
            cells.truncate(columns.len());
            Ranked { place: own.place(), label: ranking.label(view, own), average: own.average.map(drawn), cells }
        };
        let rows = ranking.entrants.iter().map(row).collect();
        let (unit, _) = self.scale(view.headline);
        self.subtitle += &format!(", across {}{}", ranking.across(view), ranking.ties());
        Ok(Body::Ranking { titles: ["Average", "Against each"].map(str::to_owned), unit, columns, rows })
    }
}
