//! Figures and metrics in the players' words.

use rustc_hash::FxHashSet;

use super::view::{At, Key, View};
use crate::charts::{decimals_to_see, supported_decimals};
use crate::engine::Metric;
pub use crate::names::capitalised;
use crate::names::{self, thousands};
use crate::results::RowRef;
use crate::scenario::{NONE, OPTION};
use crate::simulate::{AsideKind, Counted, Estimate, Question};
use crate::tables::landmark;

/// Fractions longer than this are shown as decimals.
const LONGEST_FRACTION: u128 = 10_000_000;

/// An edge with more values than this has no room for names.
const MOST_NAMED: usize = 14;

/// Halves round up, as they do by hand.
pub fn rounded(number: f64, places: usize) -> String {
    format!("{:.places$}", number + 1e-9_f64.copysign(number) / 10_f64.powi(places as i32))
}

/// A chance to some decimals. What only rounds to 0% or 100% is not shown as certain.
pub fn percent(share: f64, decimals: usize) -> String {
    let least = 0.1_f64.powi(decimals as i32);
    match 100.0 * share {
        ..=0.0 => "0%".to_owned(),
        99.999_999_999_9.. => "100%".to_owned(),
        percent if percent < least / 2.0 => format!("<{least:.decimals$}%"),
        percent if percent >= 100.0 - least / 2.0 => format!(">{:.decimals$}%", 100.0 - least),
        percent => format!("{}%", rounded(percent, decimals)),
    }
}

/// How many trials a figure rests on.
pub fn trials(row: Option<RowRef>) -> String {
    row.filter(|row| !row.is_exact()).and_then(|row| row.trials).map_or("exact".to_owned(), thousands)
}

/// A chance that was asked for: 90%, and not 90.0%.
pub fn asked(chance: f64) -> String {
    format!("{}%", rounded(100.0 * chance, 4).trim_end_matches('0').trim_end_matches('.'))
}

/// A figure in a clause of its own.
pub fn stated(key: Key, figure: &str) -> String {
    match happens(key) {
        Some(event) => format!("{event} {figure} of the time"),
        None => format!("the {} is {figure}", measured_within(key)),
    }
}

/// The label within a sentence, if it is something that happens more or less often.
pub fn happens(key: Key) -> Option<String> {
    match key.metric {
        Metric::HpLeft | Metric::Unfinished | Metric::Morale | Metric::Reaction => None,
        Metric::Draws | Metric::Truce | Metric::FightLength => Some(label(key).to_lowercase()),
        metric => metric.is_probability().then(|| label(key)),
    }
}

/// A chance or a mean, to no more decimals than its interval supports.
pub fn figure(metric: Metric, estimate: Estimate) -> String {
    figure_to(if metric.is_probability() { 1 } else { 2 }, metric, estimate)
}

/// The same, to at most so many.
pub fn figure_to(most: usize, metric: Metric, estimate: Estimate) -> String {
    let decimals = supported_decimals(points(metric, estimate.value), points(metric, estimate.margin()), most);
    match estimate.value {
        value if metric.is_probability() => percent(value, decimals),
        value => rounded(value, decimals.max(decimals_to_see(value).min(most))),
    }
}

/// The figure of some that are level; or `84–87%`, if a table prints them with different ones.
pub fn span(metric: Metric, level: impl Iterator<Item = Estimate>) -> String {
    let mut all: Vec<Estimate> = level.collect();
    all.sort_by(|one, other| one.value.total_cmp(&other.value));
    match [all.first(), all.last()].map(|end| end.map_or(String::new(), |&end| figure(metric, end))) {
        [least, most] if least == most => most,
        [least, most] if [&least, &most].iter().any(|own| own.starts_with(['<', '>', '≈'])) => {
            format!("{least} to {most}")
        }
        [least, most] => format!("{}–{most}", least.trim_end_matches('%')),
    }
}

/// The size of a difference, with its unit if it is of chances. It keeps its first digit, however small.
pub fn gap(metric: Metric, by: Estimate) -> String {
    with_unit(metric, &size(metric, by))
}

pub fn size(metric: Metric, by: Estimate) -> String {
    let [size, margin] = [by.value.abs(), by.margin()].map(|own| points(metric, own));
    let most = if metric.is_probability() || margin > 0.0 { 1 } else { 2 };
    rounded(size, supported_decimals(size, margin, most).max(decimals_to_see(size)))
}

/// A difference of chances is in points.
pub fn with_unit(metric: Metric, size: &str) -> String {
    if metric.is_probability() { names::counted(size, "point") } else { size.to_owned() }
}

/// A margin, to as many places as it takes to see it.
pub fn amount(number: f64) -> String {
    // 0.096 is 0.1, and not 0.10.
    rounded(number, decimals_to_see(number / 0.95).max(usize::from(number != 0.0)))
}

/// A few things by name, and the rest by number.
pub fn some_of(mut all: Vec<String>) -> String {
    const MOST: usize = 3;
    if all.len() > MOST {
        let others = format!("{} others", all.len() + 1 - MOST);
        all.splice(MOST - 1.., [others]);
    }
    names::listed(&all, "and")
}

/// Some cells by what sets them apart from the rest; or, if nothing so simple does, by the first of them.
pub fn cells(view: &View, cells: &[&At]) -> String {
    let taken = |nth: usize| {
        let mut seen = FxHashSet::default();
        cells.iter().filter(|at| seen.insert(at[nth])).map(|at| setting(view, at, &[nth])).collect::<Vec<_>>()
    };
    let mut each: Vec<(usize, Vec<String>)> = view.free.iter().map(|&nth| (nth, taken(nth))).collect();
    if each.iter().map(|(_, values)| values.len()).product::<usize>() > cells.len() {
        return format!(
            "{}, and {}",
            setting(view, cells[0], &view.free),
            names::counted(cells.len() - 1, "other case")
        );
    }
    let narrows = |(nth, values): &(usize, Vec<String>)| values.len() < view.dimensions[*nth].values.len();
    if each.iter().any(narrows) {
        each.retain(narrows);
    }
    let named = |(nth, values): (usize, Vec<String>)| {
        let ends = cells.iter().min_by_key(|at| at[nth]).zip(cells.iter().max_by_key(|at| at[nth]));
        let is_a_run = |(first, last): &(&&At, &&At)| values.len() > 3 && last[nth] - first[nth] + 1 == values.len();
        match ends.filter(is_a_run).filter(|_| view.dimensions[nth].is_numeric()) {
            Some((first, last)) => format!("{} to {}", setting(view, first, &[nth]), setting(view, last, &[nth])),
            None => some_of(values),
        }
    };
    each.into_iter().map(named).collect::<Vec<_>>().join(", ")
}

/// A difference or a margin: points for a probability.
pub fn points(metric: Metric, difference: f64) -> f64 {
    if metric.is_probability() { 100.0 * difference } else { difference }
}

/// An exact figure as players count it: 21/36, and not 7/12.
pub fn fraction(view: &View, row: RowRef) -> Option<String> {
    let (above, below) = row.exact.filter(|&(_, below)| below <= LONGEST_FRACTION && row.metric.is_probability())?;
    let throws =
        view.about.rules.iter().find(|rules| rules.name == row.rules).map_or(1, |rules| u128::from(rules.throws));
    let by_the_dice = throws.is_multiple_of(below)
        && throws > 1
        && throws <= LONGEST_FRACTION
        && (below > 1 || row.metric <= Metric::SpellThreatened);
    if by_the_dice {
        Some(format!("{}/{throws}", above * (throws / below)))
    } else {
        (below > 1).then(|| format!("{above}/{below}"))
    }
}

/// A figure, with its fraction if that is short.
pub fn with_fraction(view: &View, row: RowRef) -> String {
    add_fraction(view, row, figure(row.metric, row.best()))
}

/// The same, for a figure that is rounded already.
pub fn add_fraction(view: &View, row: RowRef, figure: String) -> String {
    fraction(view, row)
        .filter(|fraction| fraction.len() <= 9)
        .map_or(figure.clone(), |fraction| format!("{figure} ({fraction})"))
}

/// How sure a figure is: its fraction, its decimals, or its interval.
pub fn precision(view: &View, row: RowRef) -> String {
    let Estimate { value, low, high } = row.best();
    let places = decimals_to_see(points(row.metric, row.estimate.margin()));
    let end = |end: f64| rounded(points(row.metric, end), places) + if row.metric.is_probability() { "%" } else { "" };
    match fraction(view, row) {
        Some(fraction) => format!("exactly {fraction}"),
        None if row.is_exact() => {
            format!("exactly {}", format!("{value:.9}").trim_end_matches('0').trim_end_matches('.'))
        }
        None => format!("{} to {}", end(low), end(high)),
    }
}

/// The subject with a verb that agrees: the Orcs win, and the Party wins.
pub fn does(subject: &str, verb: &str) -> String {
    let lower = subject.to_lowercase();
    let plural =
        lower.ends_with('s') && !["ss", "us", "is"].iter().any(|end| lower.ends_with(end)) || lower.ends_with("men");
    let (first, rest) = verb.split_once(' ').map_or((verb, String::new()), |(first, rest)| (first, format!(" {rest}")));
    let first = match (first, plural) {
        ("have", false) => "has".to_owned(),
        ("be", true) => "are".to_owned(),
        ("be", false) => "is".to_owned(),
        (_, true) => first.to_owned(),
        (_, false) => format!("{first}s"),
    };
    format!("{subject} {first}{rest}")
}

/// What a figure is the chance, or the mean, of.
pub fn label(Key { metric, subject, versus }: Key) -> String {
    let result = versus.replace('_', " ");
    match metric {
        Metric::ActsFirst => does(subject, &format!("act before {versus}")),
        Metric::Simultaneous => format!("{subject} and {versus} act together"),
        Metric::SpellThreatened => does(subject, "be attacked while casting"),
        Metric::SpellDisrupted => does(subject, "lose the spell"),
        Metric::SpellCast => does(subject, "get the spell off"),
        Metric::SpellsLost => format!("Spells lost by {subject}"),
        Metric::FirstBlood => does(subject, "draw first blood"),
        Metric::Wins => does(subject, "win"),
        Metric::WinsByRout => does(subject, "win by a rout"),
        Metric::Routs => does(subject, "break"),
        Metric::Surprised => does(subject, "be surprised"),
        Metric::Draws => "Neither side wins".to_owned(),
        Metric::Truce => "A parley ends the fight".to_owned(),
        Metric::Unfinished => format!("Unfinished after {} rounds", thousands(crate::limits::ROUNDS.into())),
        Metric::Rounds => "Rounds fought".to_owned(),
        Metric::AnyCasualty => does(subject, "have a casualty"),
        Metric::AnyDeath => does(subject, "have a death"),
        Metric::SpellsLeft => format!("Spells left to {subject}"),
        Metric::LevelsLost => format!("Levels lost by {subject}"),
        Metric::ChargesUsed => format!("Charges used by {subject}"),
        Metric::Casualties => format!("Casualties of {subject}"),
        Metric::HpLeft => format!("Hit points left to {subject}"),
        Metric::Survives => does(subject, "be left standing"),
        Metric::Slain => does(subject, "be slain"),
        Metric::Damage => format!("Damage dealt by {subject}"),
        Metric::Morale => format!("Morale of {subject} at worst: {result}"),
        Metric::Reaction => format!("Answer to {subject}: {result}"),
        Metric::FightLength => format!("The fight lasts {}", names::counted(versus, "round")),
    }
}

/// A column's heading, short enough for a terminal.
pub fn heading(key: Key) -> String {
    match key.metric {
        Metric::ActsFirst => format!("{} first", key.subject),
        Metric::Simultaneous => "Together".to_owned(),
        Metric::SpellThreatened => "Spell threatened".to_owned(),
        Metric::SpellDisrupted => "Spell lost".to_owned(),
        Metric::SpellCast => "Spell cast".to_owned(),
        Metric::Draws => "Neither".to_owned(),
        Metric::Unfinished => "Unfinished".to_owned(),
        Metric::Rounds => "Rounds".to_owned(),
        Metric::AnyCasualty => "Any casualty".to_owned(),
        Metric::AnyDeath => "A death".to_owned(),
        Metric::Casualties => "Casualties".to_owned(),
        Metric::Damage => "Damage".to_owned(),
        _ => label(key),
    }
}

/// The label as the title of a scale.
pub fn measured(key: Key) -> String {
    let result = key.versus.replace('_', " ");
    match key.metric {
        Metric::Draws | Metric::Truce | Metric::FightLength => format!("Chance that {}", label(key).to_lowercase()),
        Metric::Unfinished => format!("Chance that the fight is {}", label(key).to_lowercase()),
        Metric::Morale => format!("Chance that the worst morale result of {} is {result}", key.subject),
        Metric::Reaction => format!("Chance that the answer to {} is {result}", key.subject),
        Metric::HpLeft => format!("Mean share of hit points left to {}", key.subject),
        metric if metric.is_probability() => format!("Chance that {}", label(key)),
        Metric::Rounds => "Mean number of rounds".to_owned(),
        Metric::Damage => format!("Mean damage dealt by {}", key.subject),
        _ => format!("Mean number of {}", within(label(key))),
    }
}

/// The same within a sentence.
pub fn measured_within(key: Key) -> String {
    within(measured(key))
}

fn within(mut text: String) -> String {
    text.get_mut(..1).into_iter().for_each(str::make_ascii_lowercase);
    text
}

/// In an adventure, foes may be known by their encounter too: `Crypt.Ghoul`.
fn foes_of<'a>(view: &View, whose: &'a str) -> &'a str {
    whose.rsplit('.').next().filter(|_| view.about.is_an_adventure()).unwrap_or(whose)
}

/// An axis by what it varies: `Fighter.speed` is a speed factor.
pub fn axis(view: &View, nth: usize) -> String {
    let name = view.dimensions[nth].name;
    if let Some((_, option)) = name.split_once('.').filter(|(head, _)| names::same(head, "rules")) {
        return capitalised(&option.replace(['_', '.'], " "));
    }
    let (whose, field) = name.rsplit_once('.').unwrap_or(("", name));
    let words = match names::words(field).join(" ").as_str() {
        "count" if nth == view.asked_dimension() && super::even::counted(view) == Some(&Counted::EachKind) => {
            return format!("Number of {whose}");
        }
        "count" => return format!("Number of {}", names::plural(foes_of(view, whose))),
        "monster" => return "Monster".to_owned(),
        "rules" => "ruleset",
        "speed" => "speed factor",
        "casting time" => "casting time (segments)",
        "distance" => "distance (feet)",
        "ac" => "armour class",
        "hp" => "hit points",
        "hd" => "hit dice",
        "thac0" => "THAC0",
        "cast" => "spell",
        "str" => "Strength",
        "dex" => "Dexterity",
        "cha" => "Charisma",
        "surprises on" => "chance in 6 to surprise",
        "surprised on" => "chance in 6 to be surprised",
        other => other,
    }
    .to_owned();
    match whose {
        "" => capitalised(&words),
        _ => format!("{whose}{} {words}", if whose.ends_with('s') { "'" } else { "'s" }),
    }
}

/// One value of a dimension, as a row's or a bar's label.
pub fn value(view: &View, nth: usize, at: usize) -> String {
    match view.dimensions[nth].values[at] {
        name if nth == view.rules_dimension() => title(view, name),
        "true" => "on".to_owned(),
        "false" => "off".to_owned(),
        "[]" => "none".to_owned(),
        list if let Ok(all) = serde_json::from_str::<Vec<String>>(list) => names::listed(&all, "and"),
        value => wasted(view, value).map_or(value.to_owned(), |why| format!("{value} ({why})")),
    }
}

/// Why a spell of the list does nothing, if so.
pub fn wasted<'r>(view: &View<'r>, spell: &str) -> Option<&'r str> {
    view.about.wasted.iter().find(|(own, _)| own == spell).map(|(_, why)| why.as_str())
}

/// A cell's label or figure, with a word for what sets it apart from the others, such as a charge.
pub fn marked(view: &View, label: &str, at: &At) -> String {
    // A charge is a matter of distance, which a grid's edge shows.
    let is_shown = |kind: AsideKind| label.contains(kind.name()) || kind == AsideKind::Charge && view.free.len() > 1;
    let kind = view.asides(at).map(|own| own.kind).find(|&kind| !is_shown(kind) && !view.is_everywhere(kind));
    kind.map_or(label.to_owned(), |kind| format!("{label} ({})", kind.name()))
}

pub fn values(view: &View, nth: usize) -> Vec<String> {
    view.dimensions[nth].order.iter().map(|&at| value(view, nth, at)).collect()
}

/// A value as a table's row or column: a ruleset with the name by which it is chosen.
pub fn value_to_type(view: &View, nth: usize, at: usize) -> String {
    let name = view.dimensions[nth].values[at];
    if nth == view.rules_dimension() { title_and_name(view, name) } else { value(view, nth, at) }
}

/// The values along a grid's edge, with a well-known weapon or spell under each number that has one.
pub fn edge(view: &View, nth: usize) -> Vec<String> {
    let field = view.dimensions[nth].name.rsplit('.').next().unwrap_or_default();
    // Other games may give the same names other numbers.
    let are_named = view.about.rules.iter().all(|rules| rules.borrows.is_empty())
        && view.dimensions[nth].values.len() <= MOST_NAMED;
    let named = |value: String| match value.parse().ok().and_then(|number| landmark(field, number)) {
        Some(name) if are_named => format!("{name} ({value})"),
        _ => value,
    };
    values(view, nth).into_iter().map(named).collect()
}

/// A ruleset as a reader knows it.
pub fn title(view: &View, name: &str) -> String {
    let title_of = |name: &str| view.about.rules.iter().find(|own| own.name == name).map(|own| own.title.as_str());
    match title_of(name).filter(|title| !title.is_empty()) {
        Some(title) if view.about.rules.iter().filter(|own| own.title == title).count() == 1 => title.to_owned(),
        _ => name.to_owned(),
    }
}

fn title_and_name(view: &View, name: &str) -> String {
    titled(&title(view, name), name)
}

/// A ruleset's title, with the name by which it is chosen if that says more.
pub fn titled(title: &str, name: &str) -> String {
    match title {
        "" => name.to_owned(),
        _ if names::same(title, name) || name.contains('+') => title.to_owned(),
        _ => format!("{title} ({name})"),
    }
}

/// The opening of a sentence about some rules: `By the book`, or `Under OSRIC 2.2`.
pub fn under(rules: &str) -> String {
    if rules.starts_with("By ") { rules.to_owned() } else { format!("Under {rules}") }
}

/// Where a cell stands on some dimensions: `dmg, speed 5`.
pub fn setting(view: &View, at: &At, over: &[usize]) -> String {
    let part = |&nth: &usize| {
        let (dimension, value) = (&view.dimensions[nth], value(view, nth, at[nth]));
        let field = dimension.name.rsplit('.').next().unwrap_or_default();
        let speaks_for_itself = nth == view.rules_dimension()
            || ["weapon", "missile", "spell", "spells", "cast", "monster", "choice", "foes", "scenario"]
                .contains(&field);
        let shared = view.dimensions.iter().filter(|other| other.name.ends_with(field)).count() > 1;
        if field == OPTION {
            value
        } else if names::same(&value, NONE) && !shared && nth != view.rules_dimension() {
            format!("no {}", if field == "cast" { "spell" } else { field }.replace('_', " "))
        } else if speaks_for_itself && !shared {
            value
        } else if let Some((whose, _)) = dimension.name.rsplit_once('.').filter(|_| field == "count") {
            let whose = foes_of(view, whose);
            format!("{value} {}", if value == "1" { names::singular(whose) } else { names::plural(whose) })
        } else if field == "distance" {
            format!("{value} feet")
        } else {
            format!("{} {value}", if shared { dimension.name } else { field }.replace(['_', '.'], " "))
        }
    };
    over.iter().map(part).collect::<Vec<_>>().join(", ")
}

/// The rulesets by title, with any options that were set.
pub fn rules(view: &View) -> String {
    rules_called(view, title)
}

fn rules_called(view: &View, call: fn(&View, &str) -> String) -> String {
    let all: Vec<String> = view.about.rules.iter().map(|own| call(view, &own.name)).collect();
    let named = if all.len() > 4 { format!("{} rulesets", all.len()) } else { names::listed(&all, "and") };
    match &view.about.rule_changes[..] {
        [] => named,
        changes => format!("{named} (with {})", changes.join(", ")),
    }
}

/// Where some figures come from: the ruleset, and the trials, seed and margin or "exact".
pub fn footer<'r>(view: &View, rows: impl Iterator<Item = RowRef<'r>>) -> String {
    let (mut least, mut most, mut widest_chance, mut widest_mean) = (u64::MAX, None, None, None);
    for (row, trials) in rows.filter(|row| !row.is_exact()).filter_map(|row| Some((row, row.trials?))) {
        (least, most) = (least.min(trials), most.max(Some(trials)));
        let widest = if row.metric.is_probability() { &mut widest_chance } else { &mut widest_mean };
        let shown = row.difference.filter(|_| matches!(view.about.question, Question::Worth { .. }));
        *widest = Some(points(row.metric, shown.unwrap_or(row.estimate).margin()).max(widest.unwrap_or(0.0)));
    }
    let method = match most {
        Some(most) => {
            let count =
                if least == most { thousands(most) } else { format!("{} to {}", thousands(least), thousands(most)) };
            let unit = if widest_chance.is_some() { " points" } else { "" };
            let (widest, metric) = (widest_chance.or(widest_mean).unwrap_or_default(), view.headline.metric);
            let of_the_answer = super::even::margin_of_the_answer(view)
                .map(|margin| points(metric, margin))
                .filter(|_| metric.is_probability() == widest_chance.is_some());
            let margin = match of_the_answer.filter(|&own| own < widest && amount(own) != amount(widest)) {
                Some(own) => format!("{}{unit} for the answer, ±{} at worst", amount(own), amount(widest)),
                None => amount(widest) + unit,
            };
            let each = if view.free.is_empty() { "" } else { " each" };
            format!(
                "{count} trial{}{each} · seed {} · margin ±{margin} (95%)",
                if most == 1 { "" } else { "s" },
                view.about.seed
            )
        }
        None => "exact".to_owned(),
    };
    format!("Rules: {} · {method}", rules_called(view, title_and_name))
}

/// What the other games' rulesets take from the first edition, those that take the same together.
pub fn borrowings(view: &View) -> Vec<String> {
    let mut alike: Vec<(&str, Vec<String>)> = Vec::new();
    for rules in view.about.rules.iter().filter(|own| !own.borrows.is_empty()) {
        match alike.iter_mut().find(|(borrows, _)| *borrows == rules.borrows) {
            Some((_, titles)) => titles.push(title(view, &rules.name)),
            None => alike.push((&rules.borrows, vec![title(view, &rules.name)])),
        }
    }
    alike.iter().map(|(borrows, titles)| format!("{}: first-edition {borrows}", titles.join("; "))).collect()
}
