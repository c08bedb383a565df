//! Charts of a sweep: lines along one axis, and a heatmap of two.

use super::{ChartBuilder, drawn};
use crate::charts::{Body, HeatPanel, Line, LinePanel, Mark};
use crate::error::Fault;
use crate::message::Message;
use crate::report::averages::{self, Ranking};
use crate::report::view::At;
use crate::report::{even, sweep, words};
use crate::simulate::Question;

impl ChartBuilder<'_, '_> {
    /// The number that `even` found, on its line.
    fn found(&self) -> Option<Mark> {
        let (view, search) = (self.view, even::Search::of(self.view, &self.view.origin()));
        let nth = search.answer.filter(|_| view.free.len() == 1)?;
        let (own, key) = (&search.tried[nth], view.headline);
        let (y, figure) = view.value(&own.at, key).zip(view.figure(&own.at, key))?;
        Some(Mark { x: nth as f64, y, label: format!("{}: {figure}", even::foes(view, &own.at, own.count)) })
    }

    pub(super) fn lines(&mut self, dimensions: &[usize]) -> Result<Body, Fault> {
        let (view, key) = (self.view, self.view.headline);
        let no_axis = || {
            Fault::new(
                "a line chart needs something to vary",
                Message::with_flags("vary a field", ", as in --vary Fighter.speed=1..10"),
            )
        };
        let along = *dimensions
            .iter()
            .find(|&&nth| view.dimensions[nth].is_numeric())
            .or(dimensions.first())
            .ok_or_else(no_axis)?;
        let mut rest: Vec<usize> = dimensions.iter().copied().filter(|&nth| nth != along).collect();
        let by = rest.pop().unwrap_or(view.rules_dimension());
        let by = if by == along { vec![] } else { vec![by] };
        let (unit, y_axis) = self.scale(key);
        // A line that is alone needs no name.
        let (is_of_differences, is_named) = (self.differences, by.iter().any(|nth| view.free.contains(nth)));
        let mut panels = Vec::new();
        for (title, panel) in self.panels(&rest)? {
            let line = |(label, at): (String, At)| Line {
                label,
                points: view.spread(&at, &[along]).iter().map(|at| self.estimate(at, key)).collect(),
            };
            let cells = view.spread(&panel, &by).into_iter().map(|at| (words::setting(view, &at, &by), at));
            let is_the_baseline = |at: &At| is_of_differences && at[view.compared_dimension()] == 0;
            let cells = cells.map(|(label, at)| (if is_named { label } else { String::new() }, at));
            panels.push(LinePanel { title, lines: cells.filter(|(_, at)| !is_the_baseline(at)).map(line).collect() });
        }
        let mark = view.even_point(&view.origin(), along).filter(|_| !self.differences).and_then(|(x, value)| {
            let [before, after] = [x.floor(), x.ceil()].map(|at| panels.first()?.lines.first()?.points[at as usize]);
            let whose = panels[0].lines.get(1).map_or(String::new(), |_| format!(" ({})", panels[0].lines[0].label));
            Some(Mark {
                x,
                y: before?.value + x.fract() * (after?.value - before?.value),
                label: format!("even fight{whose}: about {}", sweep::even_at(view, along, value)),
            })
        });
        let mark = if matches!(view.about.question, Question::Even { .. }) { self.found() } else { mark };
        Ok(Body::Lines { x_axis: words::axis(view, along), y_axis, unit, xs: words::values(view, along), panels, mark })
    }

    pub(super) fn heatmap(&mut self, dimensions: &[usize]) -> Result<Body, Fault> {
        let (view, key) = (self.view, self.view.headline);
        if dimensions.len() < 2 {
            return Err(Fault::new(
                "a heatmap needs two things that vary",
                Message::with_flags("vary two fields, or one under several rulesets", "; give --vary for each field"),
            ));
        }
        let contest = view.contest.filter(|_| !self.differences);
        let [down, across] = contest.map_or_else(|| view.grid_of(dimensions), |own| [own.entrants, own.foes]);
        let rest: Vec<usize> = dimensions.iter().copied().filter(|nth| ![down, across].contains(nth)).collect();
        let (unit, legend) = self.scale(key);
        let mut panels = Vec::new();
        for (title, panel) in self.panels(&rest)? {
            let row = |row: At| view.spread(&row, &[across]).iter().map(|at| self.estimate(at, key)).collect();
            let mut cells: Vec<Vec<_>> = view.spread(&panel, &[down]).into_iter().map(row).collect();
            let mut ranked = contest.map_or(Vec::new(), |own| Ranking::of(view, own, &panel).entrants);
            ranked.sort_by_key(|own| own.at[down]);
            for (row, own) in cells.iter_mut().zip(view.dimensions[down].order.iter().filter_map(|&at| ranked.get(at)))
            {
                row.insert(0, own.average.map(drawn));
            }
            panels.push(HeatPanel { title, cells });
        }
        let [(y_axis, rows), (mut x_axis, mut columns)] =
            [down, across].map(|nth| (words::axis(view, nth), words::edge(view, nth)));
        if let Some(contest) = contest {
            (x_axis, columns) =
                ("Foe".to_owned(), [vec!["Average".to_owned()], averages::columns(view, contest)].concat());
        }
        Ok(Body::Heatmap { x_axis, y_axis, legend, unit, diverging: self.differences, columns, rows, panels })
    }
}
