//! A replay as a referee would tell it, or as data.

use serde_json::{Value, json};

use super::formats::{Format, Table, escape, fenced};
use super::view::Key;
use super::words;
use super::{Change, Entry, Told};
use crate::engine::Metric;
use crate::report::Replay;

/// The part that a line plays in an account.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineKind {
    /// Somebody acts.
    Act,
    /// The reason for an act's place.
    Why,
    /// What comes of an act.
    Detail,
    /// Somebody moves.
    Move,
    /// Anything else.
    Remark,
}

/// A round or a free segment of surprise, in sentences.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Passage {
    /// 0 in surprise.
    pub round: u16,
    /// Empty for what comes before the first round.
    pub heading: String,
    /// In order.
    pub lines: Vec<(LineKind, String)>,
}

impl Replay {
    /// The acts alone.
    pub fn events(&self) -> impl Iterator<Item = &Told> {
        self.entries.iter().filter_map(|entry| if let Entry::Act(told) = entry { Some(told) } else { None })
    }

    /// The rules, and where the dice came from.
    pub fn source(&self) -> String {
        let rules = words::titled(&self.rules_title, &self.rules);
        match self.trial {
            Some((trial, seed)) => format!("Rules: {rules} · trial {trial} of seed {seed}"),
            None => format!(
                "Rules: {rules} · the dice as given, supposing that every attack misses and no spell has any effect"
            ),
        }
    }

    /// The replay as text in some format.
    pub fn render(&self, format: Format) -> String {
        let lines = || {
            self.lines()
                .into_iter()
                .map(|line| escape(&line, if format == Format::Markdown { Format::Table } else { format }) + "\n")
                .collect::<String>()
        };
        match format {
            Format::Json => format!("{:#}\n", self.json()),
            Format::Csv => self.table().render(format),
            Format::Markdown => fenced(&lines(), "text"),
            Format::Html => maud::html! { pre { (lines()) } }.into_string() + "\n",
            Format::Bbcode => format!("[code]\n{}[/code]\n", lines()),
            Format::Table | Format::Text => lines(),
        }
    }

    /// The account, a round at a time. The first passage has whatever came before any round.
    pub fn passages(&self) -> Vec<Passage> {
        let (mut all, mut now) = (Vec::new(), Passage::default());
        let (mut first_order, mut last, mut reasons): (_, Option<&Told>, Vec<(String, bool)>) =
            (None, None, Vec::new());
        for entry in &self.entries {
            match entry {
                &Entry::Round { round, free_segment } => {
                    let heading = free_segment.map_or(
                        if round == 0 { "Surprise round".to_owned() } else { format!("Round {round}") },
                        |segment| format!("Surprise, segment {segment}"),
                    );
                    all.push(std::mem::replace(&mut now, Passage { round, heading, lines: Vec::new() }));
                    (first_order, last) = (None, None);
                    // A rule is given once in a fight, and a sum once in a round.
                    reasons.retain(|(_, has_a_sum)| !has_a_sum);
                }
                Entry::Chapter { heading } => {
                    all.push(std::mem::replace(
                        &mut now,
                        Passage { round: 0, heading: format!("== {heading} =="), lines: Vec::new() },
                    ));
                }
                Entry::Places { .. } | Entry::Change { .. } => {}
                Entry::Move { text, .. } => {
                    let is_news = now.lines.last().is_none_or(|(_, told)| told != text);
                    now.lines.extend(is_news.then(|| (LineKind::Move, text.clone())));
                }
                Entry::Remark { text, .. } => {
                    let follows = now.lines.last().is_some_and(|(kind, _)| *kind != LineKind::Remark);
                    now.lines.push((if follows { LineKind::Detail } else { LineKind::Remark }, text.clone()));
                }
                Entry::Act(told) => {
                    let nth = told.order + 1 - *first_order.get_or_insert(told.order);
                    let when = match told.segment {
                        _ if last.replace(told).is_some_and(|last| last.order == told.order) => {
                            "    At the same moment, ".to_owned()
                        }
                        Some(segment) if told.round > 0 && !told.is_by_speed => {
                            format!("{nth:>2}. Segment {segment}: ")
                        }
                        _ => format!("{nth:>2}. "),
                    };
                    now.lines.push((LineKind::Act, when + &told.text));
                    let terms = told.terms.as_ref().map_or(String::new(), |terms| format!("{terms}: "));
                    let sum = told.sum.as_ref().map_or(String::new(), |sum| format!(" ({terms}{sum})"));
                    let reason = (format!("Why: {}{sum}.", told.why.trim_end_matches('.')), told.sum.is_some());
                    if !reasons.contains(&reason) {
                        now.lines.push((LineKind::Why, reason.0.clone()));
                        reasons.push(reason);
                    }
                }
            }
        }
        all.push(now);
        all
    }

    /// How a trial ended, in a sentence; `None` if the dice were given.
    pub fn ending(&self) -> Option<String> {
        let ends =
            [Metric::SpellDisrupted, Metric::SpellCast, Metric::Wins, Metric::Routs, Metric::Truce, Metric::Unfinished];
        let happened = self.outcome.iter().filter(|(metric, .., amount)| ends.contains(metric) && *amount > 0);
        let happened: Vec<String> = happened
            .map(|(metric, subject, versus, _)| words::label(Key { metric: *metric, subject, versus }))
            .collect();
        let happened = if happened.is_empty() { "neither side wins".to_owned() } else { happened.join("; ") };
        self.trial.map(|_| format!("Outcome: {happened}."))
    }

    fn lines(&self) -> Vec<String> {
        let mut lines = vec![self.title.clone()];
        for Passage { heading, lines: own, .. } in self.passages() {
            lines.extend([String::new(), heading.clone()].into_iter().filter(|_| !heading.is_empty()));
            lines.extend(own.into_iter().map(|(kind, text)| {
                let indent = match kind {
                    LineKind::Act | LineKind::Remark => 2,
                    LineKind::Move => 6,
                    LineKind::Why | LineKind::Detail => 8,
                };
                " ".repeat(indent) + &text
            }));
        }
        lines.push(String::new());
        lines.extend(self.ending().into_iter().chain([self.source()]));
        lines.extend(self.omissions.iter().chain(&self.notes).map(|note| format!("Note: {note}")));
        lines
    }

    fn table(&self) -> Table {
        let row = |told: &Told| {
            let numbers = [
                told.round.to_string(),
                told.order.to_string(),
                told.segment.map_or(String::new(), |segment| segment.to_string()),
            ];
            let texts = [&told.actor, told.action, told.target.as_deref().unwrap_or_default(), &told.rule, &told.why];
            numbers.into_iter().chain(texts.map(|text| crate::results::guarded(text).into_owned())).collect()
        };
        Table::new(["round", "order", "segment", "actor", "action", "target", "rule", "why"], self.events().map(row))
    }

    fn json(&self) -> Value {
        let whole = |number: f64| if number.fract() == 0.0 { json!(number as i64) } else { json!(number) };
        let [mut events, mut movement, mut remarks, mut places, mut changes, mut chapters] =
            [(); 6].map(|()| Vec::new());
        for entry in &self.entries {
            match entry {
                Entry::Act(told) => events.push(json!({
                    "round": told.round, "order": told.order, "segment": told.segment.map(whole), "actor": told.actor,
                    "action": told.action, "target": told.target, "rule": told.rule, "why": told.why, "sum": told.sum, "with": told.with,
                })),
                Entry::Move { round, actor, charges, segments, feet, .. } => movement.push(json!({
                    "round": round, "actor": actor, "charge": charges, "from_segment": segments.map(|span| span[0]), "to_segment": segments.map(|span| span[1]), "feet": whole(*feet),
                })),
                Entry::Remark { round, text } => remarks.push(json!({ "round": round, "after_events": events.len(), "text": text })),
                Entry::Places { round, all } => places.extend(all.iter().map(|own| json!({
                    "round": round, "name": own.name, "feet": whole((own.feet * 10.0).round() / 10.0), "hp": own.hp, "helpless": own.is_helpless,
                }))),
                Entry::Change { round, subject, change, .. } => {
                    let mut own = match change {
                        Change::Wounded { by, points } => json!({ "change": "wounded", "by": by, "points": points }),
                        Change::Falls => json!({ "change": "falls" }),
                        Change::MadeHelpless => json!({ "change": "helpless" }),
                        Change::Leaves => json!({ "change": "leaves" }),
                        Change::Returns => json!({ "change": "returns" }),
                        Change::Gains(condition) => json!({ "change": "gains", "condition": condition }),
                        Change::Loses { spell, .. } => json!({ "change": "loses", "spell": spell }),
                        Change::Sheds(condition) => json!({ "change": "sheds", "condition": condition }),
                    };
                    (own["subject"], own["round"], own["after_events"]) = (json!(subject), json!(round), json!(events.len()));
                    changes.push(own);
                }
                Entry::Chapter { heading } => chapters.push(json!({ "heading": heading, "after_events": events.len() })),
                Entry::Round { .. } => {}
            }
        }
        let notes: Vec<_> = self.omissions.iter().chain(&self.notes).collect();
        let mut all = json!({ "rules": self.rules, "events": events, "movement": movement, "places": places, "changes": changes, "remarks": remarks, "notes": notes });
        if !chapters.is_empty() {
            all["chapters"] = chapters.into();
        }
        if let Some((trial, seed)) = self.trial {
            let counted = |(metric, subject, versus, amount): &(Metric, String, String, u64)| json!({ "metric": metric.name(), "subject": subject, "versus": versus, "value": amount });
            (all["trial"], all["seed"], all["outcome"]) =
                (trial.into(), seed.to_string().into(), self.outcome.iter().map(counted).collect());
        }
        all
    }
}
