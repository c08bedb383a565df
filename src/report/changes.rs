//! What a comparison changed, the largest change first.

use rustc_hash::FxHashSet;

use super::formats::Table;
use super::noise::NOTHING;
use super::view::{At, Key, View};
use super::{noise, words};
use crate::engine::Metric;
use crate::names;
use crate::scenario::OPTION;
use crate::simulate::Estimate;

const MOST_ROWS: usize = 12;
/// Even where all are asked for, the rest are left to the data files.
const MOST_ROWS_OF_ALL: usize = 100_000;
/// A comparison of many names so many groups of them, and then only its two ends.
const MOST_GROUPS: usize = 4;
/// What becomes of a spell that is begun less often than this does not lead.
const OFTEN_BEGUN: f64 = 0.5;

struct Change<'r> {
    at: At,
    key: Key<'r>,
    by: Estimate,
}

impl Change<'_> {
    fn is_real(&self) -> bool {
        noise::is_real(self.by)
    }

    /// The baseline's figure, and its own.
    fn figures(&self, view: &View) -> [String; 2] {
        [&view.baseline(&self.at), &self.at].map(|at| view.figure(at, self.key).unwrap_or_default())
    }

    /// As in `25.0 points more often`. Rounded figures need not differ by just so much, if they are sampled.
    fn size(&self) -> String {
        let (mut size, metric) = (words::gap(self.key.metric, self.by), self.key.metric);
        let [more, less] = match words::happens(self.key) {
            Some(_) => ["more often", "less often"],
            None if metric == Metric::Rounds => {
                size = names::counted(size, "round");
                ["longer", "shorter"]
            }
            None => ["higher", "lower"],
        };
        let about = if self.by.margin() > 0.0 { "about " } else { "" };
        format!("{about}{size} {}", if self.by.value > 0.0 { more } else { less })
    }

    /// The change with both its figures.
    fn in_words(&self, view: &View) -> String {
        let (subject, alike) = match happens(view, self.key) {
            Some(event) => (event, "as often"),
            None if self.key.metric == Metric::Rounds => ("the fight is".to_owned(), "as long"),
            None => (format!("the {} is", words::measured_within(self.key)), "the same"),
        };
        let [from, to] = self.figures(view);
        let figures = if from == to { format!("{to} either way") } else { format!("{to} against {from}") };
        match self.is_real() {
            true if from == to => format!("{subject} {} (both round to {to})", self.size()),
            true => format!("{subject} {} ({figures})", self.size()),
            false if self.by.margin() <= NOTHING => format!("{subject} just {alike} ({to})"),
            false => format!("{subject} about {alike} ({figures}: within noise)"),
        }
    }
}

/// A matchup's sides have no names that a reader would know, so a win is told as what befalls the attacker.
fn gain(view: &View, key: Key) -> Option<String> {
    (view.gain() == Some(key)).then(|| words::does(view.rivals[0], "be put out of the fight"))
}

fn happens(view: &View, key: Key) -> Option<String> {
    gain(view, key).or_else(|| words::happens(key))
}

/// Real changes before noise, and probabilities before means; each ruleset's largest come first.
fn ranked<'r>(view: &View<'r>) -> Vec<Change<'r>> {
    let compared = view.compared_dimension();
    let mut changes = Vec::new();
    for at in view.spread(&view.origin(), &view.free).into_iter().filter(|at| view.is_compared && at[compared] > 0) {
        let keys = if view.focused.is_empty() { &view.keys } else { &view.focused };
        // The spell going off only mirrors its being lost.
        let keys = keys.iter().filter(|key| key.metric != Metric::SpellCast || !view.focused.is_empty());
        let change = |&key: &Key<'r>| Some(Change { at: at.clone(), key, by: view.difference(&at, key)? });
        changes.extend(
            keys.filter_map(change).filter(|change| change.by.value.abs() > NOTHING || change.by.margin() > 0.0),
        );
    }
    // The other's going first says little that the headline does not.
    let mut main = view.main_keys();
    main.retain(|key| key.metric != view.headline.metric || *key == view.headline);
    main.retain(|key| key.metric != Metric::SpellDisrupted || view.most_begun(key.subject) >= OFTEN_BEGUN);
    let rank = |change: &Change| {
        (
            !change.is_real(),
            view.is_wasted(&change.at),
            !main.contains(&change.key),
            change.key != view.headline || !view.focused.is_empty(),
            !change.key.metric.is_probability(),
            std::cmp::Reverse((change.by.value.abs() * 1e9).round() as u64),
        )
    };
    changes.sort_by_cached_key(rank);
    changes
}

/// How a sentence names some of the things compared: `under “A” or “B”`, `with rank 2`.
fn arms(view: &View, values: &[usize]) -> String {
    let compared = view.compared_dimension();
    let (name, first) = (view.dimensions[compared].name, words::value(view, compared, 0));
    let is_of_rules = compared == view.rules_dimension();
    let one = |&value: &usize| match words::value(view, compared, value) {
        own if is_of_rules => format!("“{}”", own.strip_prefix(&format!("{first} + ")).unwrap_or(&own)),
        own => own,
    };
    let named = words::some_of(values.iter().map(one).collect());
    let are_added = values.iter().all(|&own| words::value(view, compared, own).starts_with(&format!("{first} + ")));
    if is_of_rules && !are_added {
        return format!("under {named}");
    } else if is_of_rules || ["scenario", "foes", OPTION].contains(&name.rsplit('.').next().unwrap_or(name)) {
        return format!("with {named}");
    }
    let mut axis = words::axis(view, compared);
    axis.get_mut(..1)
        .filter(|_| !name.contains('.') || name.ends_with(".count") || name.starts_with("rules."))
        .into_iter()
        .for_each(str::make_ascii_lowercase);
    format!("with {axis} {named}")
}

/// The two arms that a change is between, with any other setting.
fn between(view: &View, at: &At) -> String {
    let compared = view.compared_dimension();
    let rest = words::setting(view, at, &view.free_except(&[compared]));
    let rest = if rest.is_empty() { rest } else { format!(" ({rest})") };
    let [own, first] = [at[compared], 0].map(|value| words::value(view, compared, value));
    let instead = match compared == view.rules_dimension() {
        _ if own.starts_with(&format!("{first} + ")) => String::new(),
        true => format!(" in place of “{first}”"),
        false => format!(" in place of {first}"),
    };
    format!("{}{instead}{rest}", arms(view, &[at[compared]]))
}

/// One figure under each of several arms, those that are level together.
fn across(view: &View, key: Key) -> Option<String> {
    let (compared, origin) = (view.compared_dimension(), view.origin());
    let mut cells = view.spread(&origin, &[compared]);
    cells.sort();
    let changes = cells.into_iter().filter_map(|at| Some(Change { by: view.difference(&at, key)?, at, key }));
    let (moved, level): (Vec<Change>, Vec<Change>) = changes.partition(Change::is_real);
    let level: Vec<usize> = level.iter().map(|own| own.at[compared]).collect();
    let first = view.figure(&origin, key)?;
    if moved.is_empty() {
        return Some(format!("{} in every case, within noise.", words::stated(key, &first)));
    }
    let mut tiers = noise::tiers(moved.iter().map(|own| (own, own.by)));
    let hidden = if tiers.len() > MOST_GROUPS { tiers.drain(1..tiers.len() - 1).flatten().count() } else { 0 };
    let group = |tier: &Vec<(&Change, Estimate)>| {
        let named = arms(view, &tier.iter().map(|(own, _)| own.at[compared]).collect::<Vec<_>>());
        let by_size = |one: &&(_, Estimate), other: &&(_, Estimate)| one.1.value.total_cmp(&other.1.value);
        let ends = [tier.iter().min_by(by_size), tier.iter().max_by(by_size)];
        match ends.map(|end| end.map(|(own, _)| own.figures(view)[1].clone()).unwrap_or_default()) {
            [least, most] if least == most && most == first => {
                format!("; {most} {named} ({}, before rounding)", tier[0].0.size())
            }
            [least, most] if least == most => format!("; {most} {named} ({})", tier[0].0.size()),
            [least, most] => format!("; {least} to {most} {named} (too close to rank)"),
        }
    };
    let rest = if hidden > 0 { format!("; the other {hidden} lie between") } else { String::new() };
    let groups: String = tiers.iter().map(group).collect();
    Some(format!("{} {}{groups}{rest}.", words::stated(key, &first), arms(view, &level)))
}

/// What a referee asks of a change to a whole fight, in order: winning, the chance of a casualty, and length.
fn of_a_fight<'r>(view: &View<'r>, at: &At) -> Option<Vec<Change<'r>>> {
    let keys =
        [Key::new(Metric::Wins, view.ours()), Key::new(Metric::AnyCasualty, view.ours()), Key::new(Metric::Rounds, "")];
    let change = |key| Some(Change { at: at.clone(), key, by: view.difference(at, key)? });
    keys.into_iter().map(change).collect::<Option<_>>().filter(|_| view.is_fight && view.focused.is_empty())
}

/// Those of every cell but the baseline, the largest change to winning first.
fn of_each_fight<'r>(view: &View<'r>) -> Vec<Vec<Change<'r>>> {
    let cells = view.spread(&view.origin(), &view.free);
    let others = cells.iter().filter(|at| view.is_compared && at[view.compared_dimension()] > 0);
    let mut all: Vec<Vec<Change>> = others.filter_map(|at| of_a_fight(view, at)).collect();
    let size = |changes: &[Change]| changes.iter().map(|own| own.by.value.abs()).collect::<Vec<_>>();
    all.sort_by(|one, other| size(other).partial_cmp(&size(one)).unwrap_or(std::cmp::Ordering::Equal));
    all
}

/// The sentences that a comparison opens with.
pub fn lead(view: &View) -> Vec<String> {
    if !view.is_compared {
        return Vec::new();
    }
    let changes = ranked(view);
    let Some(largest) = changes.first().filter(|own| own.is_real()) else {
        return vec![no_change(view, changes.is_empty())];
    };
    let fights = of_each_fight(view);
    let fight = fights.iter().find(|three| three.iter().any(Change::is_real));
    // A rule for dying, say, changes none of a fight's three, and then what it does change follows them.
    let mut told: Vec<&Change> = match fight {
        Some(three) => three.iter().collect(),
        None => fights.iter().flatten().filter(|own| own.at == largest.at).chain([largest]).collect(),
    };
    let (at, leading) = (&told[0].at, fight.map_or(largest, |three| &three[0]));
    // What becomes of the spell is what a referee most wants to know of a round.
    let spell = Key::new(Metric::SpellDisrupted, view.rivals[1]);
    let follows = !view.is_fight && spell != largest.key && view.most_begun(spell.subject) >= OFTEN_BEGUN;
    if view.free.len() == 1 && view.dimensions[view.free[0]].values.len() > 2 {
        let keys = told.iter().map(|own| own.key).filter(|&key| key.metric != Metric::Rounds || view.headline == key);
        let mut keys: Vec<Key> = keys.chain(Some(spell).filter(|_| follows && view.focused.is_empty())).collect();
        if !changes.iter().any(|own| own.is_real() && keys.contains(&own.key)) {
            keys.push(largest.key);
        }
        return keys.into_iter().filter_map(|key| Some(opening(key, across(view, key)?))).collect();
    }
    told.extend(changes.iter().find(|own| follows && own.at == *at && own.key == spell));
    let clauses = names::listed(&told.iter().map(|own| own.in_words(view)).collect::<Vec<_>>(), "and");
    let size = |own: &Change| Estimate::around(own.by.value.abs(), own.by.margin());
    let is_rival = |own: &Change| own.key == leading.key && own.at != *at && noise::are_level(size(own), size(leading));
    let largest = if changes.iter().any(is_rival) { "one of the largest changes" } else { "the largest change" };
    let passes_over = !view.is_wasted(at) && changes.iter().any(|own| view.is_wasted(&own.at));
    let only = if passes_over { "where the spell can affect the foe, " } else { "" };
    let what = happens(view, leading.key)
        .map_or(format!("the {}", words::measured_within(leading.key)), |event| format!("how often {event}"));
    vec![words::capitalised(&match (view.free.len(), between(view, at)) {
        (1, between) => format!("{between}, {clauses}."),
        (_, between) => format!("{only}{largest} to {what} is {between}: {clauses}."),
    })]
}

/// A stated figure as a sentence opens with it. A name keeps the case that it was given.
fn opening(key: Key, sentence: String) -> String {
    if !key.subject.is_empty() && sentence.starts_with(key.subject) { sentence } else { words::capitalised(&sentence) }
}

fn no_change(view: &View, is_none_at_all: bool) -> String {
    let row = view.row(&view.origin(), view.headline);
    let verdict = match is_none_at_all {
        true if row.is_some_and(|row| !row.is_exact()) => {
            "Nothing changes: every difference is exactly 0 in these trials"
        }
        true => "Nothing changes: every difference is exactly 0",
        false => "Every difference is within noise: if anything changes, it is too little to show in this many trials",
    };
    let figure = view.figure(&view.origin(), view.headline).filter(|_| view.free.len() == 1);
    let about = if is_none_at_all { "" } else { "about " };
    let stated = figure.map(|figure| opening(view.headline, words::stated(view.headline, &format!("{about}{figure}"))));
    format!("{verdict}.{}", stated.map_or(String::new(), |stated| format!(" {stated} in each.")))
}

pub fn table(view: &View) -> Option<Table> {
    let compared = view.compared_dimension();
    let arms = view.dimensions[compared].values.len().saturating_sub(1).max(1);
    let (each, mut shown) = ((MOST_ROWS / arms).clamp(1, 10), vec![0; arms + 1]);
    let mut fights = of_each_fight(view);
    // Across a sweep, each arm's largest change stands for the rest.
    let mut is_new = vec![true; arms + 1];
    fights.retain(|three| std::mem::take(&mut is_new[three[0].at[compared]]) || view.shows_all);
    let mut changes: Vec<Change> = fights.into_iter().flatten().collect();
    // A whole fight's three are enough to begin with. Those of many fights are in their own table.
    let has_enough = changes.iter().any(Change::is_real) && !view.shows_all;
    let told: FxHashSet<(&At, Key)> = changes.iter().map(|own| (&own.at, own.key)).collect();
    let main = view.main_keys();
    let is_wanted = |change: &Change| {
        view.shows_all || !changes.is_empty() || !view.focused.is_empty() || main.contains(&change.key)
    };
    let mut more = if has_enough { Vec::new() } else { ranked(view) };
    more.retain(|change| !told.contains(&(&change.at, change.key)) && is_wanted(change));
    more.retain(|change| {
        shown[change.at[compared]] += 1;
        view.shows_all || shown[change.at[compared]] <= each
    });
    changes.append(&mut more);
    let rest = if view.shows_all { changes.len().saturating_sub(MOST_ROWS_OF_ALL) } else { 0 };
    changes.truncate(if view.shows_all { MOST_ROWS_OF_ALL } else { MOST_ROWS });
    let row = |change: &Change| {
        let metric = change.key.metric;
        let [from, to] = change.figures(view);
        let by = match change.is_real() {
            true => format!("{}{}", if change.by.value > 0.0 { '+' } else { '-' }, words::gap(metric, change.by)),
            false if change.by.margin() <= NOTHING => "none".to_owned(),
            false => "within noise".to_owned(),
        };
        let is_exact = change.by.margin() == 0.0 && view.row(&change.at, change.key).is_some_and(|row| row.is_exact());
        let margin = format!("±{}", words::amount(words::points(metric, change.by.margin())));
        let sureness = if is_exact { "exact".to_owned() } else { margin };
        let what = gain(view, change.key).unwrap_or_else(|| words::label(change.key));
        vec![words::setting(view, &change.at, &view.free), what, from, to, by, sureness]
    };
    let setting = if view.free == [view.rules_dimension()] { "Ruleset" } else { "Setting" };
    let header = [setting, "What", "From", "To", "Change", "Margin"];
    // A setting that is on every row is said once.
    let first = changes.first()?;
    let is_one = changes.iter().all(|change| change.at == first.at);
    let arm = |at: &At| words::setting(view, at, &[compared]);
    let caption = format!("What changes from “{}”", arm(&view.origin()));
    let caption = match words::setting(view, &first.at, &view.free_except(&[compared])) {
        _ if !is_one => caption,
        rest if rest.is_empty() => format!("{caption} to “{}”", arm(&first.at)),
        rest => format!("{caption} to “{}” ({rest})", arm(&first.at)),
    };
    let caption = if rest > 0 {
        format!("{caption}. {} more changes are in the CSV.", names::thousands(rest as u64))
    } else {
        caption
    };
    let (skipped, rows) = (usize::from(is_one), changes.iter().map(row));
    let table = Table::new(header.into_iter().skip(skipped), rows.map(|row| row[skipped..].to_vec()));
    Some(Table { caption, labels: 2 - skipped, ..table })
}
