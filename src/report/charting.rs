//! Choosing the chart that suits the shape of the results, and filling it in.

use super::view::{At, Key, View};
use super::{answer, caveats, day, even, noise, sweep, words};
use crate::charts::{
    self, Bar, Body, Chart, DicePanel, HeatPanel, HistogramPanel, Line, LinePanel, Mark, Pair, Stack, Unit,
};
use crate::engine::Metric;
use crate::error::Fault;
use crate::message::{Message, Remedy};
use crate::results::RowRef;
use crate::simulate::{Estimate, Question};

const MOST_PANELS: usize = 12;
const MOST_BARS: usize = 450;
const MOST_BINS: usize = 30;

/// A kind of chart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChartKind {
    /// Bars with intervals
    Bars,
    /// One line a ruleset along an axis; marks an even fight
    Lines,
    /// Two axes, with small multiples for a third
    Heatmap,
    /// How each ruleset differs from the first
    Difference,
    /// Who goes first on each fall of the initiative dice
    Dice,
    /// Stacked bars of win, rout, draw and loss
    Outcomes,
    /// How many rounds the fight lasts
    Length,
    /// An adventure, from encounter to encounter
    Day,
}

impl ChartKind {
    pub(super) fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

/// The charts to draw when none is asked for, the best first.
pub fn choose(view: &View) -> Vec<ChartKind> {
    use ChartKind::{Bars, Day, Dice, Difference, Heatmap, Length, Lines, Outcomes};
    let axes = view.free_axes();
    let few = view.spread(&view.origin(), &view.free).len() <= MOST_PANELS;
    let whole_fight = view.is_fight && view.focused.is_empty() && few;
    let mut kinds = match axes[..] {
        _ if matches!(view.about.question, Question::Even { .. }) => {
            vec![if view.free.len() == 1 { Lines } else { Bars }]
        }
        [axis, _] if view.about.goal.is_some() && view.free.len() == 2 && view.dimensions[axis].is_numeric() => {
            vec![Lines]
        }
        _ if view.about.goal.is_some() => vec![if view.free.len() == 1 { Bars } else { Heatmap }],
        _ if view.about.is_an_adventure() && axes.is_empty() && few => vec![Day, Bars],
        _ if is_before_and_after(view) => vec![Bars, Outcomes, Length],
        [axis] if view.dimensions[axis].is_numeric() && view.dimensions[axis].values.len() > 2 => vec![Lines],
        _ if whole_fight && axes.len() < 2 => vec![Outcomes, Length, Bars],
        [] => vec![Bars],
        [_] if view.free.len() == 1 => vec![Bars],
        _ => vec![Heatmap],
    };
    if view.about.is_an_adventure() {
        kinds.retain(|&kind| kind != Length);
        kinds.extend((few && !kinds.contains(&Day)).then_some(Day));
    }
    if view.is_compared {
        kinds.insert(if view.free.len() > 2 { 0 } else { 1 }, Difference);
    }
    if !view.about.dice_grids.is_empty() && !view.is_fight {
        kinds.push(Dice);
    }
    kinds
}

/// Whether two fights are compared, and no more.
fn is_before_and_after(view: &View) -> bool {
    let is_of_two = matches!(view.free[..], [only] if view.dimensions[only].values.len() == 2);
    is_of_two && view.is_compared && view.is_fight && view.focused.is_empty() && view.headline.metric == Metric::Wins
}

/// A chart being filled in. It keeps the rows that it has used, to say how sure they are.
struct ChartBuilder<'v, 'r> {
    view: &'v View<'r>,
    /// Differences from the baseline are drawn in place of the figures.
    differences: bool,
    used: Vec<RowRef<'r>>,
    subtitle: String,
}

/// A chart and its alt text.
pub fn chart(view: &View, kind: ChartKind, title: &str) -> Result<(Chart, String), Fault> {
    let mut builder =
        ChartBuilder { view, differences: kind == ChartKind::Difference, used: Vec::new(), subtitle: String::new() };
    let compared = view.compared_dimension();
    let body = match kind {
        ChartKind::Bars if matches!(view.about.question, Question::Even { .. }) && view.free.len() > 1 => {
            builder.even_numbers()
        }
        ChartKind::Bars if is_before_and_after(view) => builder.before_and_after(),
        ChartKind::Bars => builder.risks_and_gains().map_or_else(|| builder.bars(), Ok)?,
        ChartKind::Lines => builder.lines(&view.free)?,
        ChartKind::Heatmap => builder.heatmap(&view.free)?,
        ChartKind::Difference if !view.free.contains(&compared) => {
            return Err(Fault::new(
                "a difference chart needs two rulesets or more",
                Message::with_flags("compare some", ": use `compare` with --rules A,B"),
            ));
        }
        ChartKind::Difference => match view.free_except(&[compared])[..] {
            [axis] if view.dimensions[axis].is_numeric() => builder.lines(&[axis, compared])?,
            [] | [_] => builder.bars()?,
            ref axes => builder.heatmap(&[axes, &[compared]].concat())?,
        },
        ChartKind::Day if !view.about.is_an_adventure() => {
            return Err(Fault::new("a day chart needs an adventure", "add [[encounter]] tables"));
        }
        ChartKind::Day => {
            builder.panels(&view.free)?;
            let (body, subtitle) = day::chart(view, &mut builder.used);
            builder.subtitle = subtitle;
            body
        }
        ChartKind::Dice => builder.dice()?,
        ChartKind::Outcomes => builder.outcomes()?,
        ChartKind::Length => builder.lengths()?,
    };
    let alt = format!("{}. {}", builder.subtitle, describe(&body).unwrap_or_else(|| answer::sentences(view).join(" ")));
    Ok((
        Chart {
            title: title.to_owned(),
            subtitle: builder.subtitle,
            setting: caveats::for_a_chart(view)
                .chain([view.about.setting.clone()])
                .chain(words::borrowings(view))
                .filter(|own| !own.is_empty())
                .collect::<Vec<_>>()
                .join(" · "),
            footer: words::footer(view, builder.used.into_iter()) + &caveats::omissions(view),
            body,
        },
        alt,
    ))
}

/// The figures of a small chart, for those who cannot see it.
fn describe(body: &Body) -> Option<String> {
    let shown = |unit: &Unit, charts::Estimate { value, low, high }| {
        let (own, sign) = (Estimate { value, low, high }, if value < 0.0 { "-" } else { "" });
        match unit {
            Unit::Percent => words::figure(Metric::Wins, own),
            _ if low < 0.0 && !noise::is_real(own) => "within noise".to_owned(),
            Unit::Points => format!("{sign}{}", words::gap(Metric::Wins, own)),
            Unit::Number => words::figure(Metric::Rounds, own),
        }
    };
    let parts: Vec<String> = match body {
        Body::Bars { unit, bars, .. } if bars.len() <= MOST_PANELS => {
            bars.iter().map(|bar| format!("{}: {}", bar.label, shown(unit, bar.estimate))).collect()
        }
        Body::DiceGrid { legend, panels, .. } => {
            let count = |panel: &DicePanel| {
                format!(
                    "{} on {} of {} throws",
                    legend[0],
                    panel.cells.concat().iter().filter(|cell| **cell == 0).count(),
                    panel.cells.len().pow(2)
                )
            };
            panels.iter().map(|panel| [panel.title.clone(), count(panel)].join(" ").trim().to_owned()).collect()
        }
        _ => return None,
    };
    Some(parts.join("; ") + ".")
}

fn too_many(what: &str, most: usize) -> Fault {
    Fault::new(
        format!("it would have more than {most} {what}"),
        Message::with_flags("vary fewer values", ", or choose another --chart"),
    )
}

impl<'r> ChartBuilder<'_, 'r> {
    fn estimate(&mut self, at: &At, key: Key) -> Option<charts::Estimate> {
        let row = self.view.row(at, key)?;
        self.used.push(row);
        let Estimate { value, low, high } = if self.differences { self.view.difference(at, key)? } else { row.best() };
        Some(charts::Estimate { value, low, high })
    }

    fn share(&mut self, at: &At, key: Key) -> f64 {
        self.estimate(at, key).map_or(0.0, |estimate| estimate.value)
    }

    /// Sets the subtitle for one figure, and gives its unit and the title of its scale.
    fn scale(&mut self, key: Key) -> (Unit, String) {
        self.subtitle = words::measured(key);
        let baseline = words::setting(self.view, &self.view.origin(), &[self.view.compared_dimension()]);
        if self.differences {
            self.subtitle += &format!(": the change from “{baseline}”");
        }
        match (key.metric.is_probability(), self.differences) {
            (true, false) => (Unit::Percent, "Chance".to_owned()),
            (true, true) => (Unit::Points, "Change, in percentage points".to_owned()),
            (false, false) => (Unit::Number, words::label(key)),
            (false, true) => (Unit::Number, "Change".to_owned()),
        }
    }

    /// The cells over some dimensions with their labels, without the baseline if it would be all zeros.
    fn cells(&self, from: &At, over: &[usize]) -> Vec<(String, At)> {
        let compared = self.view.compared_dimension();
        let cells = self
            .view
            .spread(from, over)
            .into_iter()
            .filter(|at| !(self.differences && over.contains(&compared) && at[compared] == 0));
        cells.map(|at| (words::setting(self.view, &at, over), at)).collect()
    }

    fn panels(&self, over: &[usize]) -> Result<Vec<(String, At)>, Fault> {
        Some(self.cells(&self.view.origin(), over))
            .filter(|panels| panels.len() <= MOST_PANELS)
            .ok_or_else(|| too_many("panels", MOST_PANELS))
    }

    fn bars(&mut self) -> Result<Body, Fault> {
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

    fn before_and_after(&mut self) -> Body {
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
        let legend = [0, 1].map(|nth| match view.dimensions[view.free[0]].name {
            "rules" | "scenario" | "foes" => words::setting(view, &cells[nth], &view.free),
            _ => format!("{}: {}", words::axis(view, view.free[0]), words::value(view, view.free[0], nth)),
        });
        Body::Paired { axis: "Chance".to_owned(), legend, pairs }
    }

    /// For a few spells against one attacker.
    fn risks_and_gains(&mut self) -> Option<Body> {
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

    fn even_numbers(&mut self) -> Body {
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

    /// The number that `even` found, on its line.
    fn found(&self) -> Option<Mark> {
        let (view, search) = (self.view, even::Search::of(self.view, &self.view.origin()));
        let nth = search.answer.filter(|_| view.free.len() == 1)?;
        let (own, key) = (&search.tried[nth], view.headline);
        let (y, figure) = view.value(&own.at, key).zip(view.figure(&own.at, key))?;
        Some(Mark { x: nth as f64, y, label: format!("{}: {figure}", even::foes(view, &own.at, own.count)) })
    }

    fn lines(&mut self, dimensions: &[usize]) -> Result<Body, Fault> {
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

    fn heatmap(&mut self, dimensions: &[usize]) -> Result<Body, Fault> {
        let (view, key) = (self.view, self.view.headline);
        if dimensions.len() < 2 {
            return Err(Fault::new(
                "a heatmap needs two things that vary",
                Message::with_flags("vary two fields, or one under several rulesets", "; give --vary for each field"),
            ));
        }
        let [down, across] = view.grid_of(dimensions);
        let (unit, legend) = self.scale(key);
        let mut panels = Vec::new();
        for (title, panel) in self.panels(&dimensions[2..])? {
            let row = |row: At| view.spread(&row, &[across]).iter().map(|at| self.estimate(at, key)).collect();
            panels.push(HeatPanel { title, cells: view.spread(&panel, &[down]).into_iter().map(row).collect() });
        }
        let [(y_axis, rows), (x_axis, columns)] =
            [down, across].map(|nth| (words::axis(view, nth), words::edge(view, nth)));
        Ok(Body::Heatmap { x_axis, y_axis, legend, unit, diverging: self.differences, columns, rows, panels })
    }

    fn dice(&mut self) -> Result<Body, Fault> {
        let (grids, sides) = (&self.view.about.dice_grids, &self.view.about.sides);
        let none = || {
            Fault::new(
                "a dice grid needs one initiative die of up to 20 sides, nothing varied and no surprise",
                Message::with_flags("choose another kind", " with --chart"),
            )
        };
        let [one, other] = &grids.first().ok_or_else(none)?.rivals;
        if grids.len() > MOST_PANELS {
            return Err(too_many("panels", MOST_PANELS));
        }
        self.subtitle = format!("Who acts first, {one} or {other}, on each fall of the initiative dice");
        let [row_axis, column_axis] = [(one, &sides[0]), (other, &sides[1])].map(|(name, side)| {
            format!("Die rolled by {}", if self.view.about.combatants.len() == 2 { name } else { side })
        });
        let panel = |grid: &crate::simulate::DiceGrid| DicePanel {
            title: if grids.len() > 1 { words::title(self.view, &grid.rules) } else { String::new() },
            cells: grid.cells.clone(),
        };
        let legend = vec![
            format!("{one} first"),
            "Together".to_owned(),
            format!("{other} first"),
            "Not settled by these dice".to_owned(),
        ];
        Ok(Body::DiceGrid { row_axis, column_axis, legend, panels: grids.iter().map(panel).collect() })
    }

    fn outcomes(&mut self) -> Result<Body, Fault> {
        let (view, sides) = (self.view, &self.view.about.sides);
        let [wins, by_rout] =
            [Metric::Wins, Metric::WinsByRout].map(|metric| sides.each_ref().map(|side| Key::new(metric, side)));
        let routs = by_rout.iter().any(|key| view.keys.contains(key));
        let cells = self.cells(&view.origin(), &view.free);
        if cells.len() > MOST_BARS {
            return Err(too_many("bars", MOST_BARS));
        }
        fn kept<T>(parts: [T; 5], routs: bool) -> Vec<T> {
            parts
                .into_iter()
                .zip([true, routs, true, routs, true])
                .filter(|(_, keep)| *keep)
                .map(|(part, _)| part)
                .collect()
        }
        let stack = |(label, at): (String, At)| {
            let [one, other, one_routs, other_routs, draws] =
                [wins[0], wins[1], by_rout[0], by_rout[1], Key::new(Metric::Draws, "")].map(|key| self.share(&at, key));
            let margins = wins.iter().chain(&by_rout).filter_map(|&key| Some(view.estimate(&at, key)?.margin()));
            Stack {
                margin: margins.fold(0.0, f64::max),
                label: if label.is_empty() { words::rules(view) } else { label },
                shares: kept([one - one_routs, one_routs, draws, other_routs, other - other_routs], routs),
            }
        };
        let bars = cells.into_iter().map(stack).collect();
        let outright = |key| words::label(key) + if routs { " outright" } else { "" };
        let by: Vec<String> = view.free_axes().into_iter().map(|nth| words::axis(view, nth)).collect();
        self.subtitle = format!("How the fight ends{}", by.iter().map(|axis| format!(" · {axis}")).collect::<String>());
        Ok(Body::Stacked {
            legend: kept(
                [
                    outright(wins[0]),
                    words::label(by_rout[0]),
                    "Neither wins".to_owned(),
                    words::label(by_rout[1]),
                    outright(wins[1]),
                ],
                routs,
            ),
            bars,
        })
    }

    fn lengths(&mut self) -> Result<Body, Fault> {
        if !self.view.is_fight {
            return Err(Fault::new(
                "a fight of one round has no length to chart",
                Remedy::Set("rounds", "all").after("try "),
            ));
        }
        let mut panels = Vec::new();
        for (title, at) in self.panels(&self.view.free)? {
            let share = |rounds: u16| {
                self.share(&at, Key { metric: Metric::FightLength, subject: "", versus: &rounds.to_string() })
            };
            panels.push(HistogramPanel { title, shares: (0..=crate::limits::ROUNDS).map(share).collect() });
        }
        // The rare long fights share the last bin.
        let reach = |shares: &[f64], part: f64| {
            shares
                .iter()
                .scan(0.0, |sum, share| Some(std::mem::replace(sum, *sum + share) + share))
                .position(|sum| sum > part)
                .unwrap_or(0)
        };
        let first = panels.iter().map(|panel| reach(&panel.shares, 0.0)).min().unwrap_or(0);
        let last = panels.iter().map(|panel| reach(&panel.shares, 0.995)).fold(first, usize::max);
        let width = (last + 1 - first).div_ceil(MOST_BINS);
        let starts: Vec<usize> = (first..=last).step_by(width).collect();
        let tail = starts[starts.len() - 1];
        let runs_on = panels.iter().any(|panel| panel.shares[tail + 1..].iter().any(|share| *share > 0.0));
        let end = |start: usize| if start == tail { usize::MAX } else { width };
        panels.iter_mut().for_each(|panel| {
            panel.shares = starts.iter().map(|&start| panel.shares[start..].iter().take(end(start)).sum()).collect()
        });
        let bin = |&start: &usize| match width {
            _ if start == tail && runs_on => format!("{start}+"),
            1 => start.to_string(),
            _ => format!("{start}-{}", start + width - 1),
        };
        self.subtitle = "How long the fight lasts".to_owned();
        Ok(Body::Histogram {
            x_axis: "Rounds".to_owned(),
            y_axis: "Share of fights".to_owned(),
            bins: starts.iter().map(bin).collect(),
            panels,
        })
    }
}
