//! Choosing the chart that suits the shape of the results, and filling it in.

mod bars;
mod fights;
mod sweeps;

use super::view::{At, Key, View};
use super::{answer, averages, caveats, day, noise, plan, words, worth};
use crate::charts::{self, Body, Chart, DicePanel, Unit};
use crate::engine::Metric;
use crate::error::Fault;
use crate::message::Message;
use crate::results::RowRef;
use crate::simulate::{Estimate, Question};

const MOST_PANELS: usize = 12;
const MOST_BARS: usize = 450;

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
    /// Spells, weapons or options by their average against several foes
    Ranking,
}

impl ChartKind {
    pub(super) fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

/// The charts to draw when none is asked for, the best first.
pub fn choose(view: &View) -> Vec<ChartKind> {
    use ChartKind::{Bars, Day, Dice, Difference, Heatmap, Length, Lines, Outcomes, Ranking};
    let axes = view.free_axes();
    let few = view.spread(&view.origin(), &view.free).len() <= MOST_PANELS;
    let whole_fight = view.is_fight && view.focused.is_empty() && few;
    let mut kinds = match axes[..] {
        _ if matches!(view.about.question, Question::Even { .. }) => {
            vec![if view.free.len() == 1 { Lines } else { Bars }]
        }
        _ if let Some(own) = own_chart(view) => return vec![own],
        [axis, _] if view.about.goal.is_some() && view.free.len() == 2 && view.dimensions[axis].is_numeric() => {
            vec![Lines]
        }
        _ if view.about.goal.is_some() => vec![if view.free.len() == 1 { Bars } else { Heatmap }],
        _ if let Some(contest) = view.contest => match view.dimensions[contest.foes].values.len() {
            _ if view.free.len() > 2 => vec![Heatmap],
            ..=bars::MOST_FOES => return vec![Ranking],
            _ => return vec![Ranking, Heatmap],
        },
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
    if view.is_compared && !view.compares_entrants() {
        kinds.insert(if view.free.len() > 2 { 0 } else { 1 }, Difference);
    }
    if !view.about.dice_grids.is_empty() && !view.is_fight {
        kinds.push(Dice);
    }
    kinds
}

/// The one chart of a question whose cells are not figures to be set side by side.
fn own_chart(view: &View) -> Option<ChartKind> {
    match view.about.question {
        Question::Worth { .. } if !view.cases().0.is_empty() => Some(ChartKind::Heatmap),
        Question::Worth { .. } | Question::Plan { .. } => Some(ChartKind::Bars),
        _ => None,
    }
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
        _ if let Some(own) = own_chart(view).filter(|&own| own != kind) => {
            let cause = format!("this answer has only the \"{}\" chart", own.name());
            return Err(Fault::new(cause, Message::with_flags("choose that one", ", or leave --chart out")));
        }
        _ if matches!(view.about.question, Question::Plan { .. }) => builder.filled_by(plan::chart),
        _ if matches!(view.about.question, Question::Worth { .. }) => builder.filled_by(worth::chart),
        ChartKind::Bars if is_before_and_after(view) => builder.before_and_after(),
        ChartKind::Bars => builder.risks_and_gains().map_or_else(|| builder.bars(), Ok)?,
        ChartKind::Ranking => builder.ranking()?,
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
            builder.filled_by(day::chart)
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
        Body::Ranking { unit, rows, .. } if rows.len() <= MOST_PANELS => {
            rows.iter().filter_map(|row| Some(format!("{}: {}", row.label, shown(unit, row.average?)))).collect()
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

fn drawn(Estimate { value, low, high }: Estimate) -> charts::Estimate {
    charts::Estimate { value, low, high }
}

fn too_many(what: &str, most: usize) -> Fault {
    Fault::new(
        format!("it would have more than {most} {what}"),
        Message::with_flags("vary fewer values", ", or choose another --chart"),
    )
}

impl<'r> ChartBuilder<'_, 'r> {
    /// By a question's own chart, which gives its subtitle and notes the rows that it uses.
    fn filled_by(&mut self, chart: fn(&View<'r>, &mut Vec<RowRef<'r>>) -> (Body, String)) -> Body {
        let body;
        (body, self.subtitle) = chart(self.view, &mut self.used);
        body
    }

    fn estimate(&mut self, at: &At, key: Key) -> Option<charts::Estimate> {
        let row = self.view.row(at, key)?;
        self.used.push(row);
        Some(drawn(if self.differences { self.view.difference(at, key)? } else { row.best() }))
    }

    /// Sets the subtitle for one figure, and gives its unit and the title of its scale.
    fn scale(&mut self, key: Key) -> (Unit, String) {
        self.subtitle = if self.view.contest.is_some() { averages::measured(self.view) } else { words::measured(key) };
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
}
