//! Results seen as a grid: which things vary, which figures say something, and which one leads.

use rustc_hash::FxHashMap;

use super::{Layout, noise, words};
use crate::engine::Metric;
use crate::error::{Fault, Result};
use crate::message::{Interface, Message};
use crate::results::{About, Cell, Results, RowRef, Store};
use crate::simulate::{Aside, AsideKind, Contest, Estimate, What};

/// One figure, in whatever cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Key<'r> {
    pub metric: Metric,
    pub subject: &'r str,
    pub versus: &'r str,
}

impl<'r> Key<'r> {
    pub fn new(metric: Metric, subject: &'r str) -> Self {
        Self { metric, subject, versus: "" }
    }

    pub fn of(row: &RowRef<'r>) -> Self {
        Self { metric: row.metric, subject: row.subject, versus: row.versus }
    }
}

/// An axis of the sweep, or the rulesets.
pub struct Dimension<'r> {
    pub name: &'r str,
    pub values: Vec<&'r str>,
    /// The places of its values, in the order that they are shown.
    pub order: Vec<usize>,
}

impl Dimension<'_> {
    pub fn is_numeric(&self) -> bool {
        self.values.iter().all(|value| value.parse::<f64>().is_ok())
    }
}

/// A value's place on each dimension.
pub type At = Vec<usize>;

pub struct View<'r> {
    pub about: &'r About,
    /// The axes, and last the rulesets.
    pub dimensions: Vec<Dimension<'r>>,
    /// The dimensions that have more than one value.
    pub free: Vec<usize>,
    /// Every figure that says something.
    pub keys: Vec<Key<'r>>,
    /// Those that were asked for, if any were.
    pub focused: Vec<Key<'r>>,
    pub headline: Key<'r>,
    /// The rival who is not casting, and then the other.
    pub rivals: [&'r str; 2],
    pub is_fight: bool,
    /// A figure was asked for, though it may be withheld.
    is_focused: bool,
    pub is_compared: bool,
    /// Where a list is ranked against several foes.
    pub contest: Option<Contest>,
    /// Nothing is left out of a table to make it short.
    pub shows_all: bool,
    interface: Interface,
    main_keys: Vec<Key<'r>>,
    /// By a cell's labels and rules.
    asides: FxHashMap<(&'r [String], &'r str), Vec<&'r Aside>>,
    tried: FxHashMap<(&'r [String], &'r str), &'r What>,
    store: &'r Store,
    /// Each place's turn in the results, and its rows: in one run, unless a saved file has been sorted.
    cells: FxHashMap<At, (usize, Vec<&'r Cell>)>,
}

impl<'r> View<'r> {
    /// Advice, in the words of the interface that shows it.
    pub fn say(&self, advice: impl Into<Message>) -> String {
        advice.into().worded(self.interface)
    }

    pub fn new(results: &'r Results, layout: &Layout) -> Result<Self> {
        let (about, store) = (&results.about, &results.store);
        // An adventure is seen as it ends, so its encounters are no dimension.
        let axes = about.axes.len().saturating_sub(about.is_an_adventure().into());
        let mut dimensions: Vec<Dimension> = about
            .axes
            .iter()
            .take(axes)
            .map(String::as_str)
            .chain(["rules"])
            .map(|name| Dimension { name, values: Vec::new(), order: Vec::new() })
            .collect();
        let (mut places, mut cells) = (FxHashMap::default(), FxHashMap::default());
        let (mut keys, mut varies) = (Vec::new(), FxHashMap::<Key, bool>::default());
        for cell in &store.cells {
            let place = |(nth, (dimension, label)): (usize, (&mut Dimension<'r>, &'r String))| {
                *places.entry((nth, label)).or_insert_with(|| {
                    dimension.order.push(dimension.values.len());
                    dimension.values.push(label);
                    dimension.values.len() - 1
                })
            };
            let at: At = dimensions
                .iter_mut()
                .zip(
                    cell.labels.iter().take(axes).chain([&if about.rules_go_with_files {
                        &store.cells[0]
                    } else {
                        cell
                    }
                    .rules]),
                )
                .enumerate()
                .map(place)
                .collect();
            let count = cells.len();
            cells.entry(at).or_insert((count, Vec::new())).1.push(cell);
            for row in store.rows_of(cell) {
                let key = Key::of(&row);
                let usual = if matches!(key.metric, Metric::Survives | Metric::Draws | Metric::Rounds)
                    && row.estimate.value != 0.0
                {
                    1.0
                } else {
                    0.0
                };
                *varies.entry(key).or_insert_with(|| {
                    keys.push(key);
                    false
                }) |= row.estimate.value != usual || key.metric == Metric::Survives && usual == 0.0;
            }
        }
        // A saved file may have been sorted.
        let turn = |cell: &&Cell| about.encounters.iter().position(|name| cell.labels.last() == Some(name));
        for (_, own) in cells.values_mut().filter(|(_, own)| own.iter().all(|cell| turn(cell).is_some())) {
            own.sort_by_cached_key(turn);
        }
        if let Some((asked, goal)) = layout.metric.as_ref().zip(about.goal.as_ref())
            && !asked.covers(goal.metric(), &goal.subject, &goal.versus)
        {
            let cause = format!("this answer goes by {}, and cannot be given by another figure", goal.metric().name());
            return Err(Fault::new(cause, Message::with_flags("ask the question again", " with that --metric")).into());
        }
        let focus = layout.metric.as_ref().or(about.focus.as_ref()).filter(|_| about.goal.is_none());
        let focused: Vec<Key> = keys
            .iter()
            .copied()
            .filter(|key| focus.is_some_and(|focus| focus.covers(key.metric, key.subject, key.versus)))
            .collect();
        // Withheld figures have no row, nor has the mean length of fights that never end.
        let is_due = |metric: Metric| {
            metric.is_of_timing() && !metric.is_a_fate() || about.unsimulated.is_empty() && metric != Metric::Rounds
        };
        if let Some(focus) = focus.filter(|own| focused.is_empty() && is_due(own.metric())) {
            return Err(focus.missed(keys.iter().map(|key| (key.metric, key.subject))).into());
        }
        let casts = |name: &str| varies.contains_key(&Key::new(Metric::SpellCast, name)) || about.casts(name);
        let [one, other] = about.rivals.each_ref().map(String::as_str);
        let rivals = if casts(one) && !casts(other) { [other, one] } else { [one, other] };
        let is_fight = about.is_an_adventure() || keys.iter().any(|key| key.metric == Metric::FightLength);
        let says = |key: &Key| varies.get(key) == Some(&true);
        let asked = focused.iter().find(|key| key.subject == rivals[0] && key.versus == rivals[1]).or(focused.first());
        let goal =
            about.goal.as_ref().map(|own| Key { metric: own.metric(), subject: &own.subject, versus: &own.versus });
        let (asked, headline) = (goal.or(asked.copied()), keys[0]);
        keys.sort_by_key(|key| key.metric);
        // In a whole fight a charge is a matter of course, unless some cells under the same rules have none.
        let sets_apart = |aside: &&Aside| {
            let alike = about.asides.iter().filter(|own| own.kind == aside.kind && own.rules == aside.rules);
            !is_fight || alike.count() < cells.values().filter(|(_, own)| own[0].rules == aside.rules).count()
        };
        let mut asides = FxHashMap::<_, Vec<_>>::default();
        for aside in about.asides.iter().filter(sets_apart) {
            asides.entry((&aside.labels[..], &*aside.rules)).or_default().push(aside);
        }
        let free: Vec<usize> = (0..dimensions.len()).filter(|&nth| dimensions[nth].values.len() > 1).collect();
        let mut view = Self {
            // A saved file may have been cut down.
            contest: about
                .contest
                .filter(|own| own.entrants != own.foes && free.contains(&own.entrants) && free.contains(&own.foes)),
            free,
            is_compared: about.goal.is_none() && store.has_differences(),
            shows_all: layout.all,
            interface: layout.interface,
            main_keys: Vec::new(),
            asides,
            tried: about.tried.iter().map(|own| ((&own.labels[..], &*own.rules), &own.what)).collect(),
            about,
            dimensions,
            keys: Vec::new(),
            focused,
            headline,
            rivals,
            is_fight,
            is_focused: focus.is_some(),
            store,
            cells,
        };
        let headline = asked.or_else(|| view.usual_headline(|key| varies.contains_key(key))).unwrap_or(headline);
        view.headline = headline;
        let always = |key: &Key| {
            matches!(key.metric, Metric::SpellDisrupted | Metric::SpellCast) && view.most_begun(key.subject) > 0.0
                || is_fight
                    && matches!(key.metric, Metric::Wins | Metric::Rounds | Metric::AnyCasualty | Metric::Casualties)
                || Some(*key) == view.gain()
        };
        keys.retain(|key| *key == headline || view.is_wanted(*key) && (says(key) || always(key)));
        view.keys = keys;
        view.main_keys = view.choose_main_keys();
        view.rank_names();
        Ok(view)
    }

    /// Leaves out what is said twice, and what a matchup is not about.
    fn is_wanted(&self, key: Key) -> bool {
        match key.metric {
            Metric::Simultaneous => self.side_of(key.subject) == self.side_of(self.rivals[0]),
            Metric::FightLength => false,
            Metric::SpellsLost | Metric::Draws | Metric::Rounds => self.is_fight,
            _ if self.about.shows_gains && [Metric::Wins, Metric::Damage].contains(&key.metric) => true,
            metric => {
                !self.about.is_matchup || self.is_fight || metric <= Metric::SpellCast || metric == Metric::Surprised
            }
        }
    }

    pub fn is_told(&self, row: &RowRef) -> bool {
        let key = Key::of(row);
        if self.about.goal.is_some() || self.compares_entrants() {
            key == self.headline
        } else if self.free.is_empty() || self.is_compared {
            self.is_wanted(key)
        } else if self.free.len() == 1 {
            self.main_keys.contains(&key)
        } else {
            key == self.headline
        }
    }

    /// Whether the outcome would be shown, and is withheld. In a plain matchup nobody asked who wins.
    pub fn lacks_the_outcome(&self) -> bool {
        let is_of_timing =
            self.about.is_matchup && !self.about.shows_gains && !self.about.to_the_finish && !self.is_focused;
        !self.about.unsimulated.is_empty() && !is_of_timing
    }

    /// The casters the fate of whose spell is withheld, in any cell.
    pub fn casters_in_doubt(&self) -> impl Iterator<Item = &'r str> {
        let casters = self.about.combatants.iter().filter(|one| one.casts && !self.about.unsimulated.is_empty());
        let is_withheld =
            |name: &&str| self.cells.keys().any(|at| self.row(at, Key::new(Metric::SpellCast, name)).is_none());
        casters.map(|one| one.name.as_str()).filter(is_withheld)
    }

    pub fn lacks_a_spell(&self) -> bool {
        self.casters_in_doubt().next().is_some()
    }

    /// Whether a cell's spell, of a list, does nothing to the foe.
    pub fn is_wasted(&self, at: &At) -> bool {
        let is_here = || self.asides(at).any(|own| own.kind == AsideKind::Wasted);
        self.spells()
            .is_some_and(|nth| words::wasted(self, self.dimensions[nth].values[at[nth]]).is_some() || is_here())
    }

    /// How often a caster's first spell is either cast or lost.
    pub fn begun(&self, at: &At, caster: &str) -> f64 {
        [Metric::SpellCast, Metric::SpellDisrupted]
            .iter()
            .filter_map(|&own| self.value(at, Key::new(own, caster)))
            .sum()
    }

    pub fn most_begun(&self, caster: &str) -> f64 {
        self.cells.keys().map(|at| self.begun(at, caster)).fold(0.0, f64::max)
    }

    /// What has to be said of one cell.
    pub fn asides(&self, at: &At) -> impl Iterator<Item = &'r Aside> {
        let cell = self.cells.get(at).map(|(_, cells)| cells[0]);
        cell.and_then(|own| self.asides.get(&(&own.labels[..], &*own.rules))).into_iter().flatten().copied()
    }

    /// Which choice or change a cell is.
    pub fn tried(&self, at: &At) -> Option<&'r What> {
        let cell = self.cells.get(at)?.1[0];
        self.tried.get(&(&cell.labels[..self.rules_dimension()], &*cell.rules)).copied()
    }

    pub fn is_everywhere(&self, kind: AsideKind) -> bool {
        self.cells.keys().all(|at| self.asides(at).any(|own| own.kind == kind))
    }

    pub fn side_of(&self, name: &str) -> usize {
        let combatant = self.about.combatants.iter().find(|one| one.name == name);
        combatant.map_or(usize::from(self.about.sides[1] == name), |one| one.side)
    }

    /// The few figures that sum a cell up, the headline first.
    pub fn main_keys(&self) -> Vec<Key<'r>> {
        self.main_keys.clone()
    }

    /// The axis that `best`, `worth` or `even` adds.
    pub fn asked_dimension(&self) -> usize {
        self.rules_dimension().saturating_sub(1)
    }

    /// The other dimensions that vary, and each case that `best` or `even` was asked of.
    pub fn cases(&self) -> (Vec<usize>, Vec<At>) {
        let rest = self.free_except(&[self.asked_dimension()]);
        let cases = self.spread(&self.origin(), &rest);
        (rest, cases)
    }

    /// The cells that there are along one dimension, in the order of the results.
    pub fn as_played(&self, from: &At, along: usize) -> Vec<At> {
        let mut cells = self.spread(from, &[along]);
        cells.retain(|at| self.cells.contains_key(at));
        cells.sort_by_key(|at| self.cells[at].0);
        cells
    }

    pub fn origin(&self) -> At {
        vec![0; self.dimensions.len()]
    }

    pub fn rules_dimension(&self) -> usize {
        self.dimensions.len() - 1
    }

    /// The dimension along which differences are taken.
    pub fn compared_dimension(&self) -> usize {
        self.about.compared_axis.filter(|&axis| axis < self.dimensions.len()).unwrap_or(self.rules_dimension())
    }

    /// Whether those that are ranked are also what is compared.
    pub fn compares_entrants(&self) -> bool {
        self.is_compared && self.contest.is_some_and(|own| own.entrants == self.compared_dimension())
    }

    /// The axes that have more than one value.
    pub fn free_axes(&self) -> Vec<usize> {
        self.free.iter().copied().filter(|&nth| nth != self.rules_dimension()).collect()
    }

    /// Every combination of some dimensions, the others staying as in `from`.
    pub fn spread(&self, from: &At, over: &[usize]) -> Vec<At> {
        over.iter().fold(vec![from.clone()], |all, &nth| {
            let moved = |at: &At, value| [&at[..nth], &[value], &at[nth + 1..]].concat();
            all.iter().flat_map(|at| self.dimensions[nth].order.iter().map(move |&value| moved(at, value))).collect()
        })
    }

    /// The free dimensions but for some.
    pub fn free_except(&self, taken: &[usize]) -> Vec<usize> {
        self.free.iter().copied().filter(|nth| !taken.contains(nth)).collect()
    }

    /// The dimensions to lay down the side and along the top of a grid, from at least two.
    pub fn grid_of(&self, dimensions: &[usize]) -> [usize; 2] {
        let [one, other] = [dimensions[0], dimensions[1]];
        let [first, second] = [one, other].map(|nth| &self.dimensions[nth]);
        // Numbers run along the top, as in the books' tables, and a long list runs down the side.
        let first_on_top = match [first, second].map(|dimension| dimension.values.len() > 20) {
            [true, false] => false,
            [false, true] => true,
            _ => first.is_numeric() && other != self.rules_dimension(),
        };
        if first_on_top { [other, one] } else { [one, other] }
    }

    pub fn row(&self, at: &At, key: Key) -> Option<RowRef<'r>> {
        self.cells.get(at)?.1.iter().rev().find_map(|cell| self.store.find(cell, key.metric, key.subject, key.versus))
    }

    /// Those of an adventure, in order.
    pub fn encounters(&self, at: &At) -> Vec<&'r str> {
        let cells = self.cells.get(at).into_iter().flat_map(|(_, cells)| cells);
        let mut names: Vec<&str> = cells.filter_map(|cell| Some(cell.labels.last()?.as_str())).collect();
        names.dedup();
        names
    }

    pub fn row_after(&self, at: &At, encounter: &str, key: Key) -> Option<RowRef<'r>> {
        let mut cells =
            self.cells.get(at)?.1.iter().filter(|cell| cell.labels.last().is_some_and(|own| own == encounter));
        cells.find_map(|cell| self.store.find(cell, key.metric, key.subject, key.versus))
    }

    pub fn value(&self, at: &At, key: Key) -> Option<f64> {
        self.row(at, key).map(|row| row.best().value)
    }

    /// The exact figure if there is one, and otherwise the estimate.
    pub fn estimate(&self, at: &At, key: Key) -> Option<Estimate> {
        self.row(at, key).map(|row| row.best())
    }

    /// A figure as it is printed.
    pub fn figure(&self, at: &At, key: Key) -> Option<String> {
        self.estimate(at, key).map(|estimate| words::figure(key.metric, estimate))
    }

    /// The cell that this one is compared with.
    pub fn baseline(&self, at: &At) -> At {
        let mut baseline = at.clone();
        baseline[self.compared_dimension()] = 0;
        baseline
    }

    /// The change from the baseline.
    pub fn difference(&self, at: &At, key: Key) -> Option<Estimate> {
        let baseline = self.baseline(at);
        let (own, first) = (self.row(at, key)?, self.row(&baseline, key)?);
        Some(if *at == baseline { Estimate::sure(0.0) } else { noise::apart(own, first) })
    }

    /// Where, along an axis, the two sides win equally often: a fractional index, and the axis's value there.
    pub fn even_point(&self, from: &At, axis: usize) -> Option<(f64, f64)> {
        let lead = |at: &At| {
            Some(
                self.value(at, Key::new(Metric::Wins, &self.about.sides[0]))?
                    - self.value(at, Key::new(Metric::Wins, &self.about.sides[1]))?,
            )
        };
        let leads: Vec<f64> = self.spread(from, &[axis]).iter().map(lead).collect::<Option<_>>()?;
        let values: Vec<f64> =
            self.dimensions[axis].values.iter().map(|value| value.parse().ok()).collect::<Option<_>>()?;
        // Only these make one side more or less of a match; elsewhere a crossing says little.
        let is_strength = ["count", "level", "hd", "hp"]
            .iter()
            .any(|field| self.dimensions[axis].name.to_lowercase().ends_with(&format!(".{field}")));
        let crossed = is_strength
            && leads.first()? * leads.last()? < 0.0
            && self.is_fight
            && self.headline.metric == Metric::Wins;
        let nth =
            leads.windows(2).position(|pair| pair[0] * pair[1] <= 0.0 && pair[0] != pair[1]).filter(|_| crossed)?;
        // A straight line between points far apart would only be a guess.
        if (values[nth + 1] - values[nth]).abs() > (values[nth].min(values[nth + 1]) / 2.0).max(2.0) {
            return None;
        }
        let share = leads[nth] / (leads[nth] - leads[nth + 1]);
        Some((nth as f64 + share, values[nth] + share * (values[nth + 1] - values[nth])))
    }
}
