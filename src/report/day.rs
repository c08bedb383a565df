//! An adventure's answer, table and chart: the party from room to room.

use super::formats::Table;
use super::view::{At, Key, View};
use super::words;
use crate::charts::{self, Body, Line, LinePanel, Unit};
use crate::engine::Metric;
use crate::names::{self, counted};
use crate::results::RowRef;
use crate::simulate::Estimate;

/// An encounter costs most by the attempts that end there, if any ends so many; or else by casualties, or else by damage.
const WORTH_TELLING: f64 = 0.01;

/// What one encounter adds to a figure.
fn added(view: &View, at: &At, nth: usize, key: Key) -> Option<Estimate> {
    let encounters = view.encounters(at);
    let after = |nth: usize| view.row_after(at, encounters[nth], key).map(|row| row.estimate);
    let at_the_start = Estimate::sure(f64::from(key == Key::new(Metric::Wins, view.ours())));
    Some(after(nth)?.minus(nth.checked_sub(1).map_or(Some(at_the_start), after)?))
}

pub fn sentences(view: &View) -> Vec<String> {
    let (at, ours) = (view.origin(), view.ours());
    let (encounters, figure) =
        (view.encounters(&at), |metric| view.figure(&at, Key::new(metric, ours)).unwrap_or_default());
    let all = match encounters.len() {
        1 => "the encounter".to_owned(),
        2 => "both encounters".to_owned(),
        count => format!("all {count} encounters"),
    };
    let first = format!(
        "{}, {} {} of the time, and somebody dies in {} of attempts.",
        words::under(&words::rules(view)),
        words::does(ours, &format!("get through {all}")),
        figure(Metric::Wins),
        figure(Metric::AnyDeath),
    );
    let asked = view.focused.first().and_then(|&key| Some(words::stated(key, &view.figure(&at, key)?)));
    let asked = asked.map(|own| format!("By the end, {own}."));
    [first]
        .into_iter()
        .chain(dearest(view, &at).filter(|_| encounters.len() > 1))
        .chain(asked)
        .chain(super::costs::sentence(view))
        .collect()
}

/// The encounter that costs most, or all that cannot be told from it.
fn dearest(view: &View, at: &At) -> Option<String> {
    let (encounters, [ours, theirs]) = (view.encounters(at), &view.about.sides);
    let keys = [Key::new(Metric::Wins, ours), Key::new(Metric::Casualties, ours), Key::new(Metric::Damage, theirs)];
    let cost = |nth: usize, key: Key| {
        let own = added(view, at, nth, key).unwrap_or_default();
        Estimate::around(if key.metric == Metric::Wins { -own.value } else { own.value }, own.margin())
    };
    let most =
        |key: Key| (0..encounters.len()).max_by(|&one, &other| cost(one, key).value.total_cmp(&cost(other, key).value));
    let (key, nth) = keys
        .into_iter()
        .find_map(|key| Some((key, most(key).filter(|&nth| cost(nth, key).value >= WORTH_TELLING)?)))?;
    let is_level = |&other: &usize| other != nth && cost(other, key).high >= cost(nth, key).value;
    let level: Vec<String> = (0..encounters.len()).filter(is_level).map(|other| encounters[other].to_owned()).collect();
    let [ends, falls, wounds] = keys.map(|key| (cost(nth, key), key.metric));
    let shown = |(own, metric): (Estimate, Metric)| words::figure_to(1, metric, own);
    let mut costs = vec![format!("{} of damage", counted(words::rounded(wounds.0.value, 0), "point"))];
    costs.extend((falls.0.value >= 0.05).then(|| counted(shown(falls), "casualty")));
    let ends = if ends.0.value >= WORTH_TELLING {
        format!("{} of attempts end there, and ", shown(ends))
    } else {
        String::new()
    };
    let level =
        if level.is_empty() { String::new() } else { format!(", or about as much as {}", words::some_of(level)) };
    Some(format!("{} costs most{level}: {ends}it averages {}.", encounters[nth], names::listed(&costs, "and")))
}

pub fn table(view: &View) -> Table {
    let (at, ours) = (view.origin(), view.ours());
    let mut columns = vec![
        (Metric::Wins, "Gets through"),
        (Metric::AnyDeath, "A death"),
        (Metric::Survives, "Standing"),
        (Metric::HpLeft, "Hit points"),
        (Metric::SpellsLeft, "Spells left"),
        (Metric::LevelsLost, "Levels lost"),
    ];
    columns.retain(|&(metric, _)| view.row(&at, Key::new(metric, ours)).is_some());
    let row = |name: &str| {
        let figure = |&(metric, _): &(Metric, _)| {
            view.row_after(&at, name, Key::new(metric, ours))
                .map_or(String::new(), |row| words::figure_to(1, metric, row.estimate))
        };
        [name.to_owned()].into_iter().chain(columns.iter().map(figure)).collect()
    };
    let header = ["After"].into_iter().chain(columns.iter().map(|&(_, heading)| heading));
    Table::new(header, view.encounters(&at).into_iter().map(row))
}

/// For one adventure, all that the party has left; for several, the headline of each. Gives also the subtitle.
pub fn chart<'r>(view: &View<'r>, used: &mut Vec<RowRef<'r>>) -> (Body, String) {
    let (cases, ours) = (view.spread(&view.origin(), &view.free), view.ours());
    let mut xs: Vec<&str> = Vec::new();
    for name in cases.iter().flat_map(|at| view.encounters(at)) {
        xs.extend(Some(name).filter(|name| !xs.contains(name)));
    }
    let mut line = |label: String, at: &At, key: Key, whole: f64| {
        let point = |name: &&str| {
            let row = view.row_after(at, name, key)?;
            used.extend(Some(row).filter(|_| whole == 1.0));
            let [value, low, high] = [row.estimate.value, row.estimate.low, row.estimate.high].map(|own| own / whole);
            Some(charts::Estimate { value, low, high })
        };
        Line { label, points: xs.iter().map(point).collect() }
    };
    let (lines, subtitle, y_axis, unit) = if let [at] = &cases[..] {
        let spells = super::costs::spells(view) as f64;
        let all = [
            ("Gets through", Metric::Wins, 1.0),
            ("Standing", Metric::Survives, 1.0),
            ("Hit points", Metric::HpLeft, 1.0),
            ("Spells", Metric::SpellsLeft, spells),
        ];
        let lines = all.into_iter().filter(|&(.., whole)| whole > 0.0);
        let lines =
            lines.map(|(label, metric, whole)| line(label.to_owned(), at, Key::new(metric, ours), whole)).collect();
        (
            lines,
            format!("What is left of {ours} after each encounter, averaged over all attempts"),
            "Chance, or share left".to_owned(),
            Unit::Percent,
        )
    } else {
        let key = view.headline;
        let lines = cases.iter().map(|at| line(words::setting(view, at, &view.free), at, key, 1.0)).collect();
        let what = if key == Key::new(Metric::Wins, ours) {
            format!("Chance that {}", words::does(ours, "get this far"))
        } else {
            words::measured(key)
        };
        let (y_axis, unit) = if key.metric.is_probability() {
            ("Chance".to_owned(), Unit::Percent)
        } else {
            (words::label(key), Unit::Number)
        };
        (lines, format!("{what}, after each encounter"), y_axis, unit)
    };
    let (xs, panels) = (xs.into_iter().map(str::to_owned).collect(), vec![LinePanel { title: String::new(), lines }]);
    (Body::Lines { x_axis: "Encounter".to_owned(), y_axis, unit, xs, panels, mark: None }, subtitle)
}
