//! A list of spells, weapons or options against several foes, ranked by the average across them.

use super::formats::Table;
use super::view::{At, View};
use super::{noise, words};
use crate::charts;
use crate::engine::Metric;
use crate::names;
use crate::simulate::{Contest, Estimate, sign_for_its_subject};

/// Rankings, such as one for each ruleset, that each get their sentences.
const MOST_TOLD: usize = 4;
const MOST_TABLES: usize = 24;
/// With more foes than this, a table has no column for each.
const MOST_COLUMNS: usize = 10;

/// One of the list.
pub struct Entrant {
    /// Its cell against the first foe.
    pub at: At,
    /// `None` if its figures are withheld.
    pub average: Option<Estimate>,
    /// From the first that was listed, where the two were played on the same dice.
    change: Option<Estimate>,
    /// From 1. Those that cannot be told apart share one, and one that is out of the running has none.
    place: Option<usize>,
    is_tied: bool,
}

/// The whole list, the best first, with all else held fixed.
pub struct Ranking {
    contest: Contest,
    /// The foes against whom every entrant has a figure.
    foes: Vec<usize>,
    /// 1 if more is better for those who choose, and -1 if less is; `None` if it is neither.
    sign: Option<f64>,
    pub entrants: Vec<Entrant>,
}

/// Every cell is played from one seed, so their errors may all lean one way, and are not taken to cancel.
/// Whatever their correlation, the error of a mean is no more than the mean of their errors.
fn mean(all: impl Iterator<Item = Option<Estimate>>) -> Option<Estimate> {
    let all: Vec<Estimate> = all.collect::<Option<_>>().filter(|all: &Vec<_>| !all.is_empty())?;
    let of = |part: fn(&Estimate) -> f64| all.iter().map(part).sum::<f64>() / all.len() as f64;
    Some(Estimate { value: of(|own| own.value), low: of(|own| own.low), high: of(|own| own.high) })
}

/// So that the best is the highest.
fn signed(Estimate { value, low, high }: Estimate, sign: f64) -> Estimate {
    if sign < 0.0 { Estimate { value: -value, low: -high, high: -low } } else { Estimate { value, low, high } }
}

fn moved(at: &At, along: usize, value: usize) -> At {
    let mut at = at.clone();
    at[along] = value;
    at
}

impl Entrant {
    /// `2`, or `2=` for one of several.
    pub fn place(&self) -> String {
        self.place.map_or(String::new(), |place| format!("{place}{}", if self.is_tied { "=" } else { "" }))
    }
}

impl Ranking {
    pub fn of(view: &View, contest: Contest, panel: &At) -> Self {
        let (key, Contest { entrants: list, foes: across, side }) = (view.headline, contest);
        let is_theirs = !key.subject.is_empty() && view.side_of(key.subject) != side;
        // The shortest fights are as often the worst lost.
        let sign = sign_for_its_subject(key.metric).filter(|_| key.metric != Metric::Rounds);
        let sign = sign.map(|sign| if is_theirs { -sign } else { sign });
        let rows: Vec<At> = (0..view.dimensions[list].values.len()).map(|value| moved(panel, list, value)).collect();
        let figure = |row: &At, foe: usize| view.estimate(&moved(row, across, foe), key);
        let all_foes = || view.dimensions[across].order.iter().copied();
        let known: Vec<&At> = rows.iter().filter(|row| all_foes().any(|foe| figure(row, foe).is_some())).collect();
        let foes: Vec<usize> = all_foes().filter(|&foe| known.iter().all(|row| figure(row, foe).is_some())).collect();
        let entrant = |at: &At| Entrant {
            average: mean(foes.iter().map(|&foe| figure(at, foe))),
            change: mean(foes.iter().map(|&foe| view.difference(&moved(at, across, foe), key)))
                .filter(|_| view.compares_entrants()),
            at: at.clone(),
            place: None,
            is_tied: false,
        };
        let mut entrants: Vec<Entrant> = rows.iter().map(entrant).collect();
        // A spell that does nothing is no better for going off often.
        let is_idle = |own: &Entrant| {
            key.metric.is_of_timing() && words::wasted(view, view.dimensions[list].values[own.at[list]]).is_some()
        };
        // Differences on the same dice are surer than the figures, and so tell more of them apart.
        let are_paired = entrants.iter().all(|own| own.change.is_some() == own.average.is_some());
        let merit =
            |own: &Entrant| Some(signed(own.change.filter(|_| are_paired).or(own.average)?, sign.unwrap_or(1.0)));
        let running = entrants.iter().enumerate().filter(|(_, own)| !is_idle(own));
        let mut place = 1;
        for tier in noise::tiers(running.filter_map(|(nth, own)| Some((nth, merit(own)?)))) {
            for &(nth, _) in &tier {
                (entrants[nth].place, entrants[nth].is_tied) = (Some(place), tier.len() > 1);
            }
            place += tier.len();
        }
        // Figures that differ by rounding error keep the order that they were given in.
        let lag =
            |own: &Entrant| own.average.map_or(i64::MAX, |own| (-sign.unwrap_or(1.0) * own.value * 1e9).round() as i64);
        entrants.sort_by_key(|own| (own.place.unwrap_or(usize::MAX), lag(own)));
        Self { contest, foes, sign, entrants }
    }

    /// One for each ruleset, and for each value of whatever else varies.
    fn all(view: &View, contest: Contest, most: usize) -> (Vec<(String, Self)>, usize) {
        let rest = view.free_except(&[contest.entrants, contest.foes]);
        let panels = view.spread(&view.origin(), &rest);
        let ranked = |panel: &At| (words::setting(view, panel, &rest), Self::of(view, contest, panel));
        (panels.iter().take(most).map(ranked).collect(), panels.len().saturating_sub(most))
    }

    pub fn label(&self, view: &View, own: &Entrant) -> String {
        words::value(view, self.contest.entrants, own.at[self.contest.entrants])
    }

    /// Its cell against each foe.
    pub fn cells(&self, view: &View, own: &Entrant) -> Vec<At> {
        view.spread(&own.at, &[self.contest.foes])
    }

    /// `the 5 foes`, or `1 Orc to 12 Orcs`.
    pub fn across(&self, view: &View) -> String {
        let dimension = &view.dimensions[self.contest.foes];
        match &columns(view, self.contest)[..] {
            all if self.foes.len() < all.len() => format!("{} of the {} foes", self.foes.len(), all.len()),
            [first, _, .., last] if dimension.is_numeric() => format!("{first} to {last}"),
            [one, other] if dimension.is_numeric() => format!("{one} and {other}"),
            all => format!("the {} foes", all.len()),
        }
    }

    /// What `=` means, if there is one, as a further sentence.
    pub fn ties(&self) -> &'static str {
        if self.entrants.iter().any(|own| own.is_tied) { ". Places marked “=” are too close to call" } else { "" }
    }

    fn placed(&self, place: Option<usize>) -> Vec<&Entrant> {
        self.entrants.iter().filter(|own| own.place == place && place.is_some()).collect()
    }

    fn named(&self, view: &View, those: &[&Entrant]) -> String {
        let name = |own: &&Entrant| match words::setting(view, &own.at, &[self.contest.entrants]) {
            name if those.len() > 1 && (name.contains(" and ") || name.contains(", ")) => format!("“{name}”"),
            name => name,
        };
        words::some_of(those.iter().map(name).collect())
    }

    fn verdict(&self, view: &View) -> Option<String> {
        let (key, leaders) = (view.headline, self.placed(Some(1)));
        let span = |those: &[&Entrant]| words::span(key.metric, those.iter().filter_map(|own| own.average));
        let (first, across) = (leaders.first()?, self.across(view));
        let stated = match view.gain() == Some(key) {
            true => format!("{OUT} {} of the time", span(&leaders)),
            false => words::stated(key, &span(&leaders)),
        };
        let is_rough = |own: &&Entrant| {
            own.average
                .zip(first.average)
                .is_some_and(|(own, first)| own != first && own.margin() + first.margin() > 0.0)
        };
        let noise = if leaders.iter().any(is_rough) { ", within noise" } else { "" };
        let last = self.entrants.iter().filter_map(|own| own.place).max();
        let [next, last] = [Some(1 + leaders.len()), last].map(|place| self.placed(place));
        let is_for_the_foes = self.contest.side == 1 && !view.about.is_matchup && view.side_of(key.subject) == 0;
        let whose = if is_for_the_foes { format!(" for {}", view.about.sides[1]) } else { String::new() };
        let (named, best) = (self.named(view, &leaders), if self.sign.is_some() { "best" } else { "highest" });
        let lead = match leaders.len() {
            1 => format!("{named} is {best}{whose} on average across {across}"),
            _ if next.is_empty() => format!("{named} come out alike on average across {across}{noise}"),
            _ => format!("{named} are equal {best}{whose} on average across {across}{noise}"),
        };
        let behind = |those: &[&Entrant]| format!("{} with {}", span(those), self.named(view, those));
        let rest = match next.first().map(|own| own.place == last[0].place) {
            None => String::new(),
            Some(true) => format!(", against {}", behind(&next)),
            Some(false) => format!(", against {}, and at the bottom {}", behind(&next), behind(&last)),
        };
        let is_wasted = |own: &Entrant| own.place.is_none() && own.average.is_some();
        let only = if self.entrants.iter().any(is_wasted) { "of those that can affect a foe, " } else { "" };
        Some(format!("{only}{lead}: {stated}{rest}"))
    }

    /// The foes against whom something else surely does better than any that is best on average.
    fn exceptions(&self, view: &View) -> Option<String> {
        let (sign, Contest { foes: across, .. }) = (self.sign?, self.contest);
        let mut alike: Vec<(String, Vec<String>)> = Vec::new();
        for &foe in &self.foes {
            let merit = |own: &Entrant| {
                let at = moved(&own.at, across, foe);
                let is_idle = own.place.is_none() || view.headline.metric.is_of_timing() && view.is_wasted(&at);
                view.estimate(&at, view.headline).filter(|_| !is_idle).map(|own| signed(own, sign))
            };
            let Some(top) =
                noise::tiers(self.entrants.iter().filter_map(|own| Some((own, merit(own)?)))).into_iter().next()
            else {
                continue;
            };
            let is_beaten = |own: &&Entrant| {
                merit(own).is_none_or(|own| top.iter().all(|(_, top)| own.high + noise::NOTHING < top.low))
            };
            if self.placed(Some(1)).iter().all(is_beaten) {
                let who = self.named(view, &top.iter().map(|&(own, _)| own).collect::<Vec<_>>());
                let who = format!("{who} {}", if top.len() == 1 { "does" } else { "do" });
                let foe = words::setting(view, &moved(&top[0].0.at, across, foe), &[across]);
                match alike.iter_mut().find(|(own, _)| *own == who) {
                    Some((_, foes)) => foes.push(foe),
                    None => alike.push((who, vec![foe])),
                }
            }
        }
        let more = if alike.len() > MOST_TOLD { "; and so on" } else { "" };
        let told = alike
            .into_iter()
            .take(MOST_TOLD)
            .map(|(who, foes)| format!("{who} better against {}", words::some_of(foes)));
        Some(told.collect::<Vec<_>>().join("; ")).filter(|all| !all.is_empty()).map(|all| format!("But {all}{more}."))
    }

    fn table(&self, view: &View, setting: &str) -> Table {
        let (key, Contest { entrants: list, foes: across, .. }) = (view.headline, self.contest);
        let is_sampled = self.entrants.iter().any(|own| own.average.is_some_and(|own| own.margin() > 0.0));
        let has_columns = view.dimensions[across].values.len() <= MOST_COLUMNS;
        // The figures are rounded as the chart's are.
        let all = self.entrants.iter().flat_map(|own| self.cells(view, own)).filter_map(|at| view.value(&at, key));
        let is_coarse = key.metric.is_probability() && charts::are_far_apart(all);
        let cell = |at: &At| match view.estimate(at, key) {
            Some(own) if is_coarse => words::marked(view, &words::figure_to(0, key.metric, own), at),
            Some(own) => words::marked(view, &words::figure(key.metric, own), at),
            None => String::new(),
        };
        let margin = |own: Estimate| match words::points(key.metric, own.margin()) {
            0.0 => "exact".to_owned(),
            margin => format!("±{}", words::amount(margin)),
        };
        let change = |by: Estimate| match noise::is_real(by) {
            true => format!("{}{}", if by.value > 0.0 { "+" } else { "-" }, words::gap(key.metric, by)),
            false if by.margin() <= noise::NOTHING => "none".to_owned(),
            false => "within noise".to_owned(),
        };
        let row = |own: &Entrant| {
            let lacking = if view.about.unsimulated.is_empty() { "not measured" } else { "withheld" };
            let average = own.average.map_or(lacking.to_owned(), |own| words::figure(key.metric, own));
            let mut row = vec![self.label(view, own), own.place(), average];
            row.extend(is_sampled.then(|| own.average.map_or(String::new(), margin)));
            row.extend(
                view.compares_entrants().then(|| own.change.filter(|_| own.at[list] > 0).map_or(String::new(), change)),
            );
            row.extend(self.cells(view, own).iter().filter(|_| has_columns).map(cell));
            row
        };
        let mut header = vec![words::axis(view, list), "Place".to_owned(), "Average".to_owned()];
        header.extend(is_sampled.then(|| "Margin".to_owned()));
        header.extend(view.compares_entrants().then(|| "Change".to_owned()));
        header.extend(columns(view, self.contest).into_iter().filter(|_| has_columns));
        let setting = if setting.is_empty() { String::new() } else { format!(" ({setting})") };
        let first = words::setting(view, &view.origin(), &[list]);
        let from = if view.compares_entrants() { format!(". The change is from {first}") } else { String::new() };
        let caption = format!("{}{setting}, across {}{from}{}.", measured(view), self.across(view), self.ties());
        Table { caption, ..Table::new(header, self.entrants.iter().map(row)) }
    }
}

/// A matchup's sides have no names that a reader would know.
const OUT: &str = "the foe is out of the fight after one round";

/// What is averaged.
pub fn measured(view: &View) -> String {
    if view.contest.is_some() && view.gain() == Some(view.headline) {
        format!("Chance that {OUT}")
    } else {
        words::measured(view.headline)
    }
}

/// Each foe, in words that need no heading over them.
pub fn columns(view: &View, contest: Contest) -> Vec<String> {
    view.spread(&view.origin(), &[contest.foes]).iter().map(|at| words::setting(view, at, &[contest.foes])).collect()
}

/// The order of the list, by its average over every ranking.
pub fn order(view: &View, contest: Contest) -> Vec<usize> {
    let mut lags = vec![(0, 0.0); view.dimensions[contest.entrants].values.len()];
    let all = Ranking::all(view, contest, usize::MAX).0;
    for (_, Ranking { entrants, sign, .. }) in &all {
        for own in entrants {
            let (unplaced, lag) = &mut lags[own.at[contest.entrants]];
            *unplaced += usize::from(own.place.is_none());
            *lag -= sign.unwrap_or(1.0) * own.average.map_or(0.0, |own| own.value);
        }
    }
    let mut order: Vec<usize> = all[0].1.entrants.iter().map(|own| own.at[contest.entrants]).collect();
    order.sort_by_key(|&at| (lags[at].0, (lags[at].1 * 1e9).round() as i64));
    order
}

pub fn sentences(view: &View, contest: Contest) -> Vec<String> {
    let (all, more) = Ranking::all(view, contest, MOST_TOLD);
    let rules = view.rules_dimension();
    let rest = view.free_except(&[contest.entrants, contest.foes, rules]);
    let told = |(_, ranking): &(String, Ranking)| {
        let at = &ranking.entrants.first()?.at;
        let under = if view.free.contains(&rules) { words::setting(view, at, &[rules]) } else { words::rules(view) };
        let setting = if rest.is_empty() { String::new() } else { format!(" ({})", words::setting(view, at, &rest)) };
        Some(format!("{}{setting}, {}.", words::under(&under), ranking.verdict(view)?))
    };
    let mut sentences: Vec<String> = all.iter().filter_map(told).collect();
    sentences.extend(all.first().filter(|_| all.len() == 1).and_then(|(_, only)| only.exceptions(view)));
    sentences.extend((more > 0).then(|| format!("The tables rank {}.", names::counted(more, "more case"))));
    sentences
}

/// A table for each ranking, and whether they give each foe's figure too.
pub fn tables(view: &View, contest: Contest) -> (Vec<Table>, bool) {
    let (all, more) = Ranking::all(view, contest, MOST_TABLES);
    let mut tables: Vec<Table> = all.iter().map(|(setting, ranking)| ranking.table(view, setting)).collect();
    if let (Some(last), 1..) = (tables.last_mut(), more) {
        last.caption += &format!(" The figures of {more} more are in the CSV.");
    }
    (tables, view.dimensions[contest.foes].values.len() <= MOST_COLUMNS)
}
