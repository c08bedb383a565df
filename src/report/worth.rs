//! The answer to `worth`: its sentences, its tables and its chart.

use super::formats::Table;
use super::view::View;
use super::weights::{Weight, Weights};
use super::{noise, words};
use crate::charts::{self, Bar, Body, HeatPanel, Unit};
use crate::engine::Metric;
use crate::message::Remedy;
use crate::names;
use crate::results::RowRef;
use crate::scenario::{Thing, Way};
use crate::simulate::{Estimate, Question};

/// Cases that each get a sentence, and a column.
const MOST_TOLD: usize = 4;
/// What every player has wondered about, and so is always in the answer.
const STAPLES: [Thing; 5] = [Thing::ArmourClass, Thing::ToHit, Thing::Damage, Thing::Speed, Thing::CastingTime];
/// Past this chance either way, who wins is hardly in question.
const SURE_ENOUGH: f64 = 0.95;
/// What is within noise is not called a trifle if its margin is more than this share of a chance, or of a mean.
const WIDEST_TRIFLE: f64 = 0.01;

fn who<'r>(view: &View<'r>) -> &'r str {
    if let Question::Worth { who } = &view.about.question { who } else { "" }
}

/// As in `adds to the chance that Party wins`.
fn what_it_does(view: &View) -> String {
    let is_wanted = view.about.goal.as_ref().is_some_and(|goal| goal.sign > 0.0);
    format!("{} the {}", if is_wanted { "adds to" } else { "takes off" }, words::measured_within(view.headline))
}

/// How a weight is come by, for a caption.
fn method(view: &View, all: &[Weights]) -> String {
    let is_a_side = view.about.combatants.iter().all(|one| one.name != who(view));
    let whose = if is_a_side { ", for every member at once" } else { "" };
    let is_a_burden = |own: &Weight| own.worth.high < -noise::NOTHING;
    let has_a_burden = all.iter().flat_map(|own| &own.all).any(is_a_burden);
    let burden = if has_a_burden { " Below 0, the side does better without it." } else { "" };
    format!("A step's worth is the mean of gaining one and losing one{whose}.{burden}")
}

fn number(metric: Metric, own: Estimate) -> String {
    format!("{}{}", if own.value < 0.0 { "-" } else { "" }, words::size(metric, own))
}

fn with_margin(metric: Metric, own: Estimate) -> String {
    let margin = format!("±{}", words::amount(words::points(metric, own.margin())));
    match (noise::is_real(own), own.margin() > 0.0) {
        (true, true) => format!("{} ({margin})", number(metric, own)),
        (true, false) => number(metric, own),
        (false, true) => format!("within noise ({margin})"),
        (false, false) => "nothing".to_owned(),
    }
}

/// Hit points are whole things, so only a few are given to a tenth.
fn hit_points(own: Estimate) -> String {
    let decimals = charts::supported_decimals(own.value, own.margin(), usize::from(own.value.abs() < 10.0));
    let text = words::rounded(own.value, decimals.max(usize::from(own.value.abs() < 1.0)));
    text.strip_suffix(".0").unwrap_or(&text).to_owned()
}

/// Several things, each with what it is worth: in hit points, if those are worth anything.
fn rates(view: &View, weights: &Weights, wanted: impl Fn(&Weight) -> bool) -> Option<String> {
    const TRIFLES: [&str; 3] = ["too little for these trials to show", "almost nothing", "nothing"];
    let (metric, mut has_a_unit) = (view.headline.metric, false);
    let scale = if metric.is_probability() { 1.0 } else { view.value(&weights.unchanged, view.headline)?.max(1.0) };
    let rate = |own: &Weight| match weights.in_hit_points(own) {
        _ if own.does_nothing() => TRIFLES[2].to_owned(),
        _ if !noise::is_real(own.worth) && own.worth.margin() > WIDEST_TRIFLE * scale => TRIFLES[0].to_owned(),
        rate if !noise::is_real(own.worth) || rate.is_some_and(|own| own.value.abs() < 0.1) => TRIFLES[1].to_owned(),
        Some(own) if std::mem::replace(&mut has_a_unit, true) => hit_points(own),
        Some(own) => names::counted(hit_points(own), "hit point"),
        None => words::with_unit(metric, &number(metric, own.worth)),
    };
    let wanted = || weights.all.iter().filter(|own| wanted(own));
    let mut rates: Vec<(&str, String)> = wanted().map(|own| own.name).zip(wanted().map(rate)).collect();
    let trifle = |rate: &String| TRIFLES.iter().position(|own| own == rate);
    rates.sort_by_key(|(_, rate)| trifle(rate));
    let clause = |(nth, alike): (usize, &[(&str, String)])| {
        let verb = [["is worth ", "are worth "][usize::from(alike.len() > 1)], ""][nth.min(1)];
        format!("{} {verb}{}", names::listed(&alike.iter().map(|own| own.0).collect::<Vec<_>>(), "and"), alike[0].1)
    };
    let alike = rates.chunk_by(|(_, one), (_, other)| one == other && trifle(one).is_some());
    let comma = if alike.clone().any(|own| own.len() > 2) { ";" } else { "," };
    let mut clauses: Vec<String> = alike.enumerate().map(clause).collect();
    let last = clauses.pop()?;
    Some(if clauses.is_empty() { last } else { format!("{}{comma} and {last}", clauses.join(&format!("{comma} "))) })
}

/// What is worth most, and how much.
fn the_most(view: &View, weights: &Weights) -> Option<String> {
    let tiers = noise::tiers(weights.all.iter().map(|own| (own.name.to_owned(), own.worth)));
    let (first, most) = tiers.first().map(|tier| (tier, tier[0].1)).filter(|(_, most)| most.low > noise::NOTHING)?;
    let (named, by) =
        (words::some_of(first.iter().map(|own| own.0.clone()).collect()), words::gap(view.headline.metric, most));
    let does = what_it_does(view);
    let (verb, figure) = does.split_once(' ')?;
    Some(match first.len() {
        1 => format!("{named} is worth most: it {verb} {by} {figure}"),
        _ => format!("{named} are worth most, within noise of each other: each {verb} about {by} {figure}"),
    })
}

fn as_it_stands(view: &View, all: &[Weights]) -> Option<String> {
    let key = view.headline;
    let figures = || all.iter().filter_map(|own| view.estimate(&own.unchanged, key));
    let least = figures().map(|own| own.value).reduce(f64::min)?;
    let stated = words::stated(key, &words::span(key.metric, figures()));
    let advice = match least {
        _ if key.metric != Metric::Wins => String::new(),
        ..SURE_ENOUGH if !view.about.to_the_finish && !view.about.is_an_adventure() => {
            format!("; {} fights it out", view.say(Remedy::Set("rounds", "all")))
        }
        _ if figures().all(|own| own.value < 1.0 - SURE_ENOUGH) => {
            format!("; {} tells more of so hopeless a fight", view.say(Remedy::Metric("damage".to_owned())))
        }
        SURE_ENOUGH.. => {
            format!("; {} tells more of so sure a fight", view.say(Remedy::Metric("any_casualty".to_owned())))
        }
        _ => String::new(),
    };
    Some(format!("As things stand, {stated}{advice}."))
}

pub fn sentences(view: &View) -> Vec<String> {
    let (all, rest) = (Weights::of_each_case(view), view.cases().0);
    let staples = |weights: &Weights| {
        Some(format!("for {} {}", who(view), rates(view, weights, |own| STAPLES.contains(&own.thing))?))
    };
    let sentence = |text: String| words::capitalised(&text) + ".";
    if let [only] = &all[..] {
        let asked =
            Some(only).filter(|own| own.all.iter().filter(|own| own.thing == Thing::Asked).count() <= MOST_TOLD);
        let asked = asked.and_then(|own| rates(view, own, |own| own.thing == Thing::Asked));
        let told = [staples(only), asked, the_most(view, only)].into_iter().flatten().map(sentence);
        return told.chain(as_it_stands(view, &all)).collect();
    }
    let each =
        |own: &Weights| Some(sentence(format!("{}: {}", words::setting(view, &own.unchanged, &rest), staples(own)?)));
    let first =
        in_order(&all).first().map(|name| format!("over the {} cases, {name} is worth most on average", all.len()));
    let each = all.iter().filter(|_| all.len() <= MOST_TOLD).filter_map(each);
    first.map(sentence).into_iter().chain(each).chain(as_it_stands(view, &all)).collect()
}

/// The names of the things that any case has, by their mean worth over the cases.
fn in_order<'r>(all: &[Weights<'r>]) -> Vec<&'r str> {
    let mut totals: Vec<(&str, f64)> = Vec::new();
    for own in all.iter().flat_map(|weights| &weights.all) {
        match totals.iter_mut().find(|(name, _)| *name == own.name) {
            Some((_, total)) => *total += own.worth.value,
            None => totals.push((own.name, own.worth.value)),
        }
    }
    totals.sort_by(|one, other| other.1.total_cmp(&one.1));
    totals.into_iter().map(|(name, _)| name).collect()
}

fn find<'w, 'r>(weights: &'w Weights<'r>, name: &str) -> Option<&'w Weight<'r>> {
    weights.all.iter().find(|own| own.name == name)
}

pub fn tables(view: &View) -> Vec<Table> {
    let (all, rest, metric) = (Weights::of_each_case(view), view.cases().0, view.headline.metric);
    let unit = if metric.is_probability() { ", in percentage points" } else { "" };
    let signs = if all.len() == 1 { " The last two columns are the change in the figure itself." } else { "" };
    let caption = format!("What each {}{unit}. {}{signs}", what_it_does(view), method(view, &all));
    let case = |own: &Weights| words::setting(view, &own.unchanged, &rest);
    let cell = |own: &Weights, name: &str| find(own, name).map_or(String::new(), |own| with_margin(metric, own.worth));
    let names = in_order(&all);
    let figures = match &all[..] {
        [only] => of_one_case(view, only),
        few if few.len() <= MOST_TOLD => {
            let row = |name: &&str| {
                [words::capitalised(name)].into_iter().chain(few.iter().map(|own| cell(own, name))).collect()
            };
            Table::new([String::new()].into_iter().chain(few.iter().map(case)), names.iter().map(row))
        }
        many => {
            let names = &names[..if view.shows_all { names.len() } else { names.len().min(MOST_TOLD) }];
            let row = |own: &Weights| [case(own)].into_iter().chain(names.iter().map(|name| cell(own, name))).collect();
            Table::new(["Case"].iter().chain(names).map(|name| words::capitalised(name)), many.iter().map(row))
        }
    };
    let mut idle: Vec<(Vec<String>, &str, Vec<String>)> = Vec::new();
    for weights in &all {
        let mut own: Vec<(Vec<String>, &str)> = Vec::new();
        for weight in &weights.all {
            let steps = weight.steps.iter().take(if weight.does_nothing() { 1 } else { usize::MAX });
            for (step, why) in steps.filter_map(|step| Some((step, step.why_not?))) {
                let name = if weight.does_nothing() { weight.name } else { step.label }.to_owned();
                match own.iter_mut().find(|(_, known)| *known == why) {
                    Some((names, _)) => names.push(name),
                    None => own.push((vec![name], why)),
                }
            }
        }
        for (names, why) in own {
            match idle.iter_mut().find(|known| known.0 == names && known.1 == why) {
                Some((.., cases)) => cases.push(case(weights)),
                None => idle.push((names, why, vec![case(weights)])),
            }
        }
    }
    let row = |(names, why, cases): (Vec<String>, &str, Vec<String>)| {
        let place = if cases.len() < all.len() { format!(" ({})", words::some_of(cases)) } else { String::new() };
        vec![words::capitalised(&names.join(", ")) + &place, why.to_owned()]
    };
    vec![
        Table { caption, ..figures },
        Table { labels: 2, ..Table::new(["Does nothing", "Why"], idle.into_iter().map(row)) },
    ]
}

fn of_one_case(view: &View, weights: &Weights) -> Table {
    let (metric, has_a_rate) = (view.headline.metric, weights.a_hit_point().is_some());
    let row = |own: &Weight| {
        let in_hit_points = weights.in_hit_points(own).map(|own| match own {
            own if !noise::is_real(own) => String::new(),
            own if own.margin() == 0.0 => hit_points(own),
            own => format!("{} (±{})", hit_points(own), words::amount(own.margin())),
        });
        let step = |way| match own.steps.iter().find(|step| step.way == way).map(|step| step.by) {
            Some(by) if noise::is_real(by) => {
                format!("{}{}", if by.value > 0.0 { "+" } else { "" }, number(metric, by))
            }
            Some(by) => if by.margin() > 0.0 { "~0" } else { "0" }.to_owned(),
            None => String::new(),
        };
        let first = [words::capitalised(own.name), with_margin(metric, own.worth)];
        first.into_iter().chain(in_hit_points).chain([Way::Better, Way::Worse].map(step)).collect()
    };
    let header = ["", "Worth"].into_iter().chain(has_a_rate.then_some("In hit points")).chain(["If gained", "If lost"]);
    Table::new(header, weights.all.iter().filter(|own| !own.does_nothing()).map(row))
}

/// The chart and its subtitle. The rows that it rests on are added to those `used`.
pub fn chart<'r>(view: &View<'r>, used: &mut Vec<RowRef<'r>>) -> (Body, String) {
    let (all, rest, key) = (Weights::of_each_case(view), view.cases().0, view.headline);
    let steps = all.iter().flat_map(|own| &own.all).flat_map(|own| &own.steps);
    used.extend(steps.filter_map(|step| view.row(&step.at, key)));
    let drawn = |&Weight { worth: Estimate { value, low, high }, .. }: &Weight| charts::Estimate { value, low, high };
    let (unit, axis) = match key.metric.is_probability() {
        true => (Unit::Points, "Percentage points".to_owned()),
        false => (Unit::Number, words::label(key)),
    };
    let (subtitle, method) = (format!("What each {}", what_it_does(view)), method(view, &all));
    if let [only] = &all[..] {
        let bar = |own: &Weight| {
            let in_hit_points = only
                .in_hit_points(own)
                .filter(|rate| noise::is_real(*rate) && !matches!(own.thing, Thing::HitPoints(_)));
            let more = in_hit_points.map_or(String::new(), |own| format!(" (worth {} hp)", hit_points(own)));
            Bar { label: words::capitalised(own.name) + &more, estimate: drawn(own) }
        };
        let now = view.figure(&only.unchanged, key).unwrap_or_default();
        let key = only.a_hit_point().map_or("", |_| ", and how many hit points would do as much");
        let bars = only.all.iter().map(bar).collect();
        return (Body::Bars { axis, unit, bars }, format!("{subtitle} (now {now}){key}. {method}"));
    }
    let names = in_order(&all);
    let cells = names.iter().map(|name| all.iter().map(|own| find(own, name).map(drawn)).collect()).collect();
    let body = Body::Heatmap {
        x_axis: rest.iter().map(|&nth| words::axis(view, nth)).collect::<Vec<_>>().join(", "),
        y_axis: String::new(),
        legend: axis,
        unit,
        diverging: true,
        columns: all.iter().map(|own| words::setting(view, &own.unchanged, &rest)).collect(),
        rows: names.iter().map(|name| words::capitalised(name)).collect(),
        panels: vec![HeatPanel { title: String::new(), cells }],
    };
    (body, format!("{subtitle}. {method}"))
}
