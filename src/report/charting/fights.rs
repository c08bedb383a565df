//! Charts of how one fight goes: who acts first, how it ends, and how long it lasts.

use super::{ChartBuilder, MOST_BARS, MOST_PANELS, too_many};
use crate::charts::{Body, DicePanel, HistogramPanel, Stack};
use crate::engine::Metric;
use crate::error::Fault;
use crate::message::{Message, Remedy};
use crate::report::view::{At, Key};
use crate::report::words;

const MOST_BINS: usize = 30;

impl ChartBuilder<'_, '_> {
    fn share(&mut self, at: &At, key: Key) -> f64 {
        self.estimate(at, key).map_or(0.0, |estimate| estimate.value)
    }

    pub(super) fn dice(&mut self) -> Result<Body, Fault> {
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

    pub(super) fn outcomes(&mut self) -> Result<Body, Fault> {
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

    pub(super) fn lengths(&mut self) -> Result<Body, Fault> {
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
