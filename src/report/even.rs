//! The answer to `even`: how many foes, and how the fight goes with one more or fewer.

use super::formats::Table;
use super::view::{At, Key, View};
use super::words;
use crate::engine::Metric;
use crate::error::Result;
use crate::limits;
use crate::names::{self, thousands};
use crate::results::Results;
use crate::simulate::{Counted, Question};

/// A side that leads by more than this is not in an even fight, though no number comes nearer.
const EVEN_ENOUGH: f64 = 0.1;
const MOST_TOLD: usize = 6;

/// A number of foes that was tried.
pub struct Tried {
    pub count: usize,
    pub at: At,
    /// How much better the side does than is asked.
    lead: f64,
    /// By how much that may be out.
    margin: f64,
}

/// One case's search.
pub struct Search {
    pub tried: Vec<Tried>,
    /// Its place in `tried`; `None` if one is too many, or the limit too few.
    pub answer: Option<usize>,
}

fn chance(view: &View) -> Option<f64> {
    if let Question::Even { chance, .. } = view.about.question { chance } else { None }
}

pub fn counted<'r>(view: &View<'r>) -> Option<&'r Counted> {
    if let Question::Even { counted, .. } = &view.about.question { Some(counted) } else { None }
}

fn foes_win<'r>(view: &View<'r>) -> Option<Key<'r>> {
    let goal = view.about.goal.as_ref().filter(|goal| goal.is_a_contest(chance(view)) && goal.sign > 0.0);
    goal.map(|goal| Key::new(Metric::Wins, &goal.foes))
}

impl Search {
    pub fn of(view: &View, case: &At) -> Self {
        let axis = view.asked_dimension();
        let tried = |at: At| {
            let theirs = foes_win(view).and_then(|key| view.estimate(&at, key)).unwrap_or_default();
            let ours = view.estimate(&at, view.headline)?;
            let lead = view.about.goal.as_ref()?.lead(chance(view), ours.value, theirs.value);
            let count = view.dimensions[axis].values[at[axis]].parse().ok()?;
            Some(Tried { count, at, lead, margin: ours.margin() + theirs.margin() })
        };
        let tried: Vec<Tried> = view.as_played(case, axis).into_iter().filter_map(tried).collect();
        let too_many = tried.iter().position(|own| own.lead < 0.0);
        let answer = too_many.and_then(|many| match (many.checked_sub(1), chance(view)) {
            (few, Some(_)) => few,
            (Some(few), None) => Some(if tried[few].lead <= -tried[many].lead { few } else { many }),
            (None, None) => Some(many).filter(|_| -tried[many].lead <= EVEN_ENOUGH),
        });
        Self { tried, answer }
    }

    pub fn number(&self) -> Option<usize> {
        self.answer.map(|nth| self.tried[nth].count)
    }

    /// The number that the verdict speaks of: the answer, or else the end that it lies beyond.
    fn told(&self) -> Option<&Tried> {
        let end = || self.tried.first().filter(|first| first.lead < 0.0).or(self.tried.last());
        self.answer.map(|nth| &self.tried[nth]).or_else(end)
    }

    /// The figure at that number, which may be far from what was asked where one foe is a lot.
    pub fn odds(&self, view: &View) -> String {
        let figure = self.answer.and_then(|nth| view.figure(&self.tried[nth].at, view.headline));
        figure.map_or(self.in_words(), |figure| format!("{} {figure}", words::label(view.headline)))
    }

    /// A neighbouring number that the trials cannot tell from the answer.
    fn rival(&self, view: &View) -> Option<usize> {
        let own = &self.tried[self.answer?];
        let is_rival = |other: &&Tried| match chance(view) {
            Some(_) if other.count < own.count => own.lead < own.margin,
            Some(_) => -other.lead < other.margin,
            None => own.lead * other.lead < 0.0 && (own.lead + other.lead).abs() < own.margin + other.margin,
        };
        self.tried.iter().filter(|other| other.count.abs_diff(own.count) == 1).find(is_rival).map(|other| other.count)
    }

    /// The number, or the side on which it lies.
    fn in_words(&self) -> String {
        let is_beyond = self.tried.first().is_some_and(|own| own.lead >= 0.0);
        let none = if is_beyond { format!("over {}", thousands(limits::EVEN_FOES as u64)) } else { "none".to_owned() };
        self.number().map_or(none, |number| number.to_string())
    }
}

/// The widest margin among the figures that `best` or `even` answers with. Those of the rest may be far wider.
pub fn margin_of_the_answer(view: &View) -> Option<f64> {
    let answer = |case: &At| match view.about.question {
        Question::Even { .. } => Search::of(view, case).told().map(|own| own.at.clone()),
        Question::Plan { .. } | Question::Worth { .. } => None,
        _ => view.as_played(case, view.asked_dimension()).into_iter().next(),
    };
    view.about.goal.as_ref().filter(|_| view.about.question != Question::Odds)?;
    let margin = |case: &At| Some(view.estimate(&answer(case)?, view.headline)?.margin());
    view.cases().1.iter().filter_map(margin).reduce(f64::max)
}

/// So many of a case's foes: `12 Orcs`.
pub fn foes(view: &View, case: &At, count: usize) -> String {
    let name = match counted(view) {
        Some(Counted::Kind(name)) => name.clone(),
        Some(&Counted::Bands(axis)) if axis < case.len() => words::value(view, axis, case[axis]),
        _ => return format!("{count} of each kind of foe"),
    };
    match count {
        _ if name.contains(" and ") => format!("{count} ({name})"),
        1 => format!("1 {}", names::singular(&name)),
        _ => format!("{} {}", thousands(count as u64), names::plural(&name)),
    }
}

fn verdict(view: &View, case: &At) -> Option<[String; 2]> {
    let (search, key) = (Search::of(view, case), view.headline);
    let figure = |own: &Tried, key: Key| view.figure(&own.at, key).unwrap_or_default();
    let Some(nth) = search.answer else {
        let own = search.told()?;
        let verdict = if own.lead < 0.0 { "is too many" } else { "are too few" };
        let odds = words::stated(key, &figure(own, key));
        return Some([format!("even {} {verdict}: {odds}", foes(view, case, own.count)), String::new()]);
    };
    let (own, label) = (&search.tried[nth], words::label(key));
    let (foes, odds) = (foes(view, case, own.count), words::stated(key, &figure(own, key)));
    let beside = search
        .tried
        .iter()
        .filter(|other| other.count == own.count + 1 || other.count + 1 == own.count && chance(view).is_none());
    let beside: Vec<String> = beside.map(|own| format!("{} against {}", figure(own, key), own.count)).collect();
    let theirs = foes_win(view).map(|key| format!(" and {} {}", words::label(key), figure(own, key)));
    let first = match (chance(view), theirs) {
        (Some(chance), _) => {
            let bound = if view.about.goal.as_ref()?.sign > 0.0 { "at least" } else { "at most" };
            format!(
                "{label} {bound} {} of the time against up to {foes}, where it is {}",
                words::asked(chance),
                figure(own, key)
            )
        }
        (None, Some(theirs)) if own.lead.abs() <= EVEN_ENOUGH => format!("the fight is even at {foes}: {odds}{theirs}"),
        (None, Some(theirs)) => format!("the fight is nearest to even at {foes}: {odds}{theirs}"),
        (None, None) => format!("the odds are nearest to even at {foes}: {odds}"),
    };
    let second = (!beside.is_empty()).then(|| format!("{label} {}.", names::listed(&beside, "and")));
    let rival = search.rival(view).map(|count| format!("; {count} would answer as well, within noise"));
    Some([first + &rival.unwrap_or_default(), second.unwrap_or_default()])
}

pub fn sentences(view: &View) -> Vec<String> {
    let (rest, cases) = view.cases();
    if let [case] = &cases[..] {
        let [first, second] = verdict(view, case).unwrap_or_default();
        return [words::capitalised(&first) + ".", second].into_iter().filter(|own| !own.is_empty()).collect();
    }
    let by_kind = |nth: &usize| counted(view) == Some(&Counted::Bands(*nth));
    let others: Vec<usize> = rest.iter().copied().filter(|nth| !by_kind(nth)).collect();
    let part = |case: &At| {
        let (search, setting) = (Search::of(view, case), words::setting(view, case, &others));
        match search.number() {
            Some(number) if setting.is_empty() => format!("{} ({})", foes(view, case, number), search.odds(view)),
            Some(number) => format!("{} ({setting}: {})", foes(view, case, number), search.odds(view)),
            None => format!("{} ({})", search.in_words(), words::setting(view, case, &rest)),
        }
    };
    let told = if cases.len() <= MOST_TOLD { &cases[..] } else { &[cases[0].clone(), cases[cases.len() - 1].clone()] };
    let parts: Vec<String> = told.iter().map(part).collect();
    let numbers = if told.len() == cases.len() { names::listed(&parts, "or") } else { parts.join(", and so on to ") };
    vec![format!("{}: {numbers}.", meaning(view))]
}

/// What the number is.
pub fn meaning(view: &View) -> String {
    let (label, sign) = (words::label(view.headline), view.about.goal.as_ref().map_or(1.0, |goal| goal.sign));
    let bound = if sign > 0.0 { "at least" } else { "at most" };
    match chance(view) {
        Some(chance) => format!("The most against whom {label} {bound} {} of the time", words::asked(chance)),
        None if foes_win(view).is_some() => "The number that comes nearest to an even fight".to_owned(),
        None => format!("The number against whom {label} nearest to half of the time"),
    }
}

pub fn table(view: &View) -> Table {
    let ((rest, cases), keys) = (view.cases(), view.main_keys());
    let figures = |at: &At| -> Vec<String> {
        let figure = |&key: &Key| view.figure(at, key).unwrap_or_default();
        keys.iter().map(figure).collect()
    };
    let headings = keys.iter().map(|&key| words::heading(key));
    if let [case] = &cases[..] {
        let line = |own: &Tried| {
            [vec![own.count.to_string()], figures(&own.at), vec![words::trials(view.row(&own.at, view.headline))]]
                .concat()
        };
        let header =
            [words::axis(view, view.asked_dimension())].into_iter().chain(headings).chain(["Trials".to_owned()]);
        return Table::new(header, Search::of(view, case).tried.iter().map(line));
    }
    let line = |case: &At| {
        let search = Search::of(view, case);
        let figures = search.answer.map_or(vec![String::new(); keys.len()], |nth| figures(&search.tried[nth].at));
        let number = search.in_words() + &search.rival(view).map_or(String::new(), |count| format!(" (or {count})"));
        [vec![words::setting(view, case, &rest), number], figures].concat()
    };
    Table::new(["Case".to_owned(), "Number".to_owned()].into_iter().chain(headings), cases.iter().map(line))
}

impl Results {
    /// What [`Study::even`](crate::Study::even) found, for each cell in turn: `None` where one foe is
    /// too many, or the limit too few. Empty for any other study.
    pub fn even_numbers(&self) -> Result<Vec<Option<usize>>> {
        let view = View::new(self, &Default::default())?;
        let cases = view.cases().1.into_iter().filter(|_| matches!(self.about.question, Question::Even { .. }));
        Ok(cases.map(|case| Search::of(&view, &case).number()).collect())
    }
}
