//! The answer to `best` for a side: the orders that were found, and what they gain.

use super::formats::Table;
use super::view::{At, Key, View};
use super::{noise, words};
use crate::charts::{self, Bar, Body, Unit};
use crate::engine::Metric;
use crate::results::RowRef;
use crate::simulate::{Estimate, Order, What};

/// Cases that each get a sentence.
const MOST_TOLD: usize = 4;
/// The answer says so if an order takes this much from somebody's own chance of surviving.
pub const WORTH_A_WARNING: f64 = 0.2;

/// One case: the side as it is, and with the orders that were found, if any were.
struct Found {
    unordered: At,
    ordered: Option<At>,
}

pub fn orders<'r>(view: &View<'r>, at: &At) -> &'r [Order] {
    if let Some(What::Orders(orders)) = view.tried(at) { orders } else { &[] }
}

impl Found {
    fn in_each_case(view: &View) -> Vec<Self> {
        let found = |case: &At| {
            let cells = view.as_played(case, view.asked_dimension()).into_iter();
            let (mut unordered, mut ordered): (Vec<At>, Vec<At>) = cells.partition(|at| orders(view, at).is_empty());
            Some(Self { unordered: unordered.pop()?, ordered: ordered.pop() })
        };
        view.cases().1.iter().filter_map(found).collect()
    }

    /// How much better the side does with the orders.
    fn gain(&self, view: &View) -> Option<Estimate> {
        let by =
            noise::apart(view.row(self.ordered.as_ref()?, view.headline)?, view.row(&self.unordered, view.headline)?);
        Some(Estimate::around(view.about.goal.as_ref()?.sign * by.value, by.margin()))
    }

    /// What is best for the side may be the death of one of it.
    fn sacrifices(&self, view: &View) -> impl Iterator<Item = String> {
        let cost = |(ordered, order): (&At, &Order)| {
            let key = Key::new(Metric::Survives, &order.who);
            let [then, before] = [ordered, &self.unordered].map(|at| view.estimate(at, key));
            let (then, before) = then.zip(before).filter(|&(then, before)| !noise::are_level(then, before))?;
            let [figure, without] = [then, before].map(|own| words::figure(key.metric, own));
            (before.value - then.value > WORTH_A_WARNING)
                .then(|| format!(" But then {}, against {without}.", words::stated(key, &figure)))
        };
        self.ordered.iter().flat_map(|at| orders(view, at).iter().map(move |own| (at, own))).filter_map(cost)
    }

    fn verdict(&self, view: &View) -> Option<String> {
        let (key, axis) = (view.headline, view.asked_dimension());
        let (unordered, before) = (words::value(view, axis, self.unordered[axis]), view.figure(&self.unordered, key)?);
        let Some((ordered, gain)) = self.ordered.as_ref().zip(self.gain(view)) else {
            return Some(format!(
                "no opening was found that does better than {unordered}: {}",
                words::stated(key, &before)
            ));
        };
        let stated = format!("{}, against {before} with {unordered}", words::stated(key, &view.figure(ordered, key)?));
        Some(match gain.low > noise::NOTHING {
            true => format!("the best opening found gains {}: {stated}", words::gap(key.metric, gain)),
            false => format!("the best opening found is not surely better than {unordered}: {stated}"),
        })
    }
}

pub fn sentences(view: &View) -> Vec<String> {
    let (all, rest) = (Found::in_each_case(view), view.cases().0);
    let gains = all.iter().filter(|own| own.gain(view).is_some_and(|gain| gain.low > noise::NOTHING)).count();
    let lead = (all.len() > 1).then(|| format!("Orders do better in {gains} of {} cases.", all.len()));
    let each = |own: &Found| {
        let case = if rest.is_empty() { String::new() } else { words::setting(view, &own.unordered, &rest) + ": " };
        Some(words::capitalised(&(case + &own.verdict(view)?)) + "." + &own.sacrifices(view).collect::<String>())
    };
    let is_sampled = |at: &At| view.row(at, view.headline).is_some_and(|row| !row.is_exact());
    let dice = all.iter().filter_map(|own| own.ordered.as_ref()).any(is_sampled);
    let dice =
        dice.then(|| "The orders were searched for on other dice than those that give these figures.".to_owned());
    lead.into_iter().chain(all.iter().filter(|_| all.len() <= MOST_TOLD).filter_map(each)).chain(dice).collect()
}

/// Each member's order, with a field to paste on each line.
pub fn to_paste(caption: String, orders: &[Order]) -> Table {
    let lines = |Order { who, name, fields }: &Order| {
        let firsts = [[who.clone(), name.clone()]].into_iter().chain(std::iter::repeat(Default::default()));
        firsts.zip(fields).map(|([who, name], field)| vec![who, name, field.clone()]).collect::<Vec<_>>()
    };
    Table { caption, labels: 3, ..Table::new(["Who", "Order", "Fields to paste"], orders.iter().flat_map(lines)) }
}

pub fn tables(view: &View) -> Vec<Table> {
    let (all, rest, key) = (Found::in_each_case(view), view.cases().0, view.headline);
    let case = |own: &Found| words::setting(view, &own.unordered, &rest);
    let line = |own: &Found| {
        let figures = [Some(&own.unordered), own.ordered.as_ref()].map(|at| view.figure(at?, key));
        let gain = own.gain(view).filter(|gain| gain.low > noise::NOTHING).map(|gain| words::gap(key.metric, gain));
        [case(own)].into_iter().chain(figures.into_iter().chain([gain]).map(Option::unwrap_or_default)).collect()
    };
    let figures =
        Table::new(["Case", "As it is", "With orders", "Gain"], all.iter().filter(|_| all.len() > 1).map(line));
    let each = all
        .iter()
        .filter_map(|own| Some(to_paste(words::capitalised(&case(own)), orders(view, own.ordered.as_ref()?))));
    [Table { caption: words::measured(key), ..figures }].into_iter().chain(each).collect()
}

/// The chart and its subtitle. The rows that it rests on are added to those `used`.
pub fn chart<'r>(view: &View<'r>, used: &mut Vec<RowRef<'r>>) -> (Body, String) {
    let (all, key, rest, axis) = (Found::in_each_case(view), view.headline, view.cases().0, view.asked_dimension());
    let bar = |at: &At| {
        let row = view.row(at, key)?;
        let Estimate { value, low, high } = row.best();
        used.push(row);
        let play = match orders(view, at) {
            [] => words::value(view, axis, at[axis]),
            _ => "the best orders found".to_owned(),
        };
        let case = if rest.is_empty() { String::new() } else { words::setting(view, at, &rest) + ", " };
        let label = words::capitalised(&format!("{case}with {play}"));
        Some(Bar { label, estimate: charts::Estimate { value, low, high } })
    };
    let bars = all.iter().flat_map(|own| own.ordered.iter().chain([&own.unordered])).filter_map(bar).collect();
    let (unit, axis) = if key.metric.is_probability() {
        (Unit::Percent, "Chance".to_owned())
    } else {
        (Unit::Number, words::label(key))
    };
    let given = match &all[..] {
        [Found { ordered: Some(at), .. }] => format!(". The orders are {}", in_a_line(orders(view, at))),
        _ => String::new(),
    };
    (Body::Bars { axis, unit, bars }, words::measured(key) + &given)
}

/// As in `“wait” for Fighter and Cleric; “sleep” for Mage`.
fn in_a_line(orders: &[Order]) -> String {
    let is_the_first = |(nth, own): &(usize, &Order)| orders[..*nth].iter().all(|other| other.name != own.name);
    let with_whom = |(_, own): (usize, &Order)| {
        let alike = orders.iter().filter(|other| other.name == own.name).map(|other| other.who.clone());
        format!("“{}” for {}", own.name, words::some_of(alike.collect()))
    };
    orders.iter().enumerate().filter(is_the_first).map(with_whom).collect::<Vec<_>>().join("; ")
}
