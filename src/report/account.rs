//! A replay as a referee would tell it, or as data.

use serde_json::{Value, json};

use super::formats::{Format, Table, escape, fenced};
use super::view::Key;
use super::words;
use super::{Change, Entry, Told};
use crate::engine::Metric;
use crate::report::Replay;

impl Replay {
    /// The acts alone.
    pub fn events(&self) -> impl Iterator<Item = &Told> {
        self.entries.iter().filter_map(|entry| if let Entry::Act(told) = entry { Some(told) } else { None })
    }

    pub(super) fn source(&self) -> String {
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

    fn lines(&self) -> Vec<String> {
        let mut lines = vec![self.title.clone(), self.source()];
        lines.extend(self.notes.iter().map(|note| format!("Note: {note}")));
        // Moves are planned before anything happens, but told among the acts, as they begin.
        let (mut moves, mut first_order, mut last): (Vec<(u8, &str)>, _, Option<&Told>) = (Vec::new(), None, None);
        let mut reasons_given = Vec::new();
        let tell_moves = |lines: &mut Vec<String>, moves: &mut Vec<(u8, &str)>, stage: u8| {
            moves.dedup();
            moves.sort_by_key(|&(starts, _)| starts);
            lines.extend(moves.extract_if(.., |(starts, _)| *starts < stage).map(|(_, text)| format!("      {text}")));
        };
        for entry in &self.entries {
            match entry {
                Entry::Round { round, free_segment } => {
                    tell_moves(&mut lines, &mut moves, u8::MAX);
                    let heading = free_segment.map_or(
                        if *round == 0 { "Surprise round".to_owned() } else { format!("Round {round}") },
                        |segment| format!("Surprise, segment {segment}"),
                    );
                    lines.extend([String::new(), heading]);
                    (first_order, last) = (None, None);
                }
                Entry::Places { .. } | Entry::Change { .. } => {}
                Entry::Move { stage, text, .. } => moves.push((*stage, text)),
                Entry::Remark { text, .. } => {
                    lines.push(format!("{}{text}", if last.is_some() { "        " } else { "  " }))
                }
                Entry::Act(told) => {
                    tell_moves(&mut lines, &mut moves, told.stage);
                    let nth = told.order + 1 - *first_order.get_or_insert(told.order);
                    let together = last.is_some_and(|last| last.order == told.order);
                    let when = match told.segment {
                        _ if together => "At the same moment, ".to_owned(),
                        Some(segment) if told.round > 0 => format!("Segment {segment}: "),
                        _ => String::new(),
                    };
                    lines.push(format!(
                        "  {:>2}{} {when}{}",
                        if together { String::new() } else { nth.to_string() },
                        if together { ' ' } else { '.' },
                        told.text
                    ));
                    if !reasons_given.contains(&&told.rule) {
                        reasons_given.push(&told.rule);
                        lines.push(format!("        Why: {} [{}]", told.why, told.rule));
                    }
                    last = Some(told);
                }
            }
        }
        tell_moves(&mut lines, &mut moves, u8::MAX);
        let ends =
            [Metric::SpellDisrupted, Metric::SpellCast, Metric::Wins, Metric::Routs, Metric::Truce, Metric::Unfinished];
        let happened = self.outcome.iter().filter(|(metric, .., amount)| ends.contains(metric) && *amount > 0);
        let happened: Vec<String> = happened
            .map(|(metric, subject, versus, _)| words::label(Key { metric: *metric, subject, versus }))
            .collect();
        if self.trial.is_some() {
            lines.extend([
                String::new(),
                format!(
                    "Outcome: {}.",
                    if happened.is_empty() { "neither side wins".to_owned() } else { happened.join("; ") }
                ),
            ]);
        }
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
        let [mut events, mut movement, mut remarks, mut places, mut changes] = [(); 5].map(|()| Vec::new());
        for entry in &self.entries {
            match entry {
                Entry::Act(told) => events.push(json!({
                    "round": told.round, "order": told.order, "segment": told.segment.map(whole), "actor": told.actor,
                    "action": told.action, "target": told.target, "rule": told.rule, "why": told.why, "with": told.with,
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
                        Change::Loses(spell) => json!({ "change": "loses", "spell": spell }),
                        Change::Sheds(condition) => json!({ "change": "sheds", "condition": condition }),
                    };
                    (own["subject"], own["round"], own["after_events"]) = (json!(subject), json!(round), json!(events.len()));
                    changes.push(own);
                }
                Entry::Round { .. } => {}
            }
        }
        let mut all = json!({ "rules": self.rules, "events": events, "movement": movement, "places": places, "changes": changes, "remarks": remarks, "notes": self.notes });
        if let Some((trial, seed)) = self.trial {
            let counted = |(metric, subject, versus, amount): &(Metric, String, String, u64)| json!({ "metric": metric.name(), "subject": subject, "versus": versus, "value": amount });
            (all["trial"], all["seed"], all["outcome"]) =
                (trial.into(), seed.to_string().into(), self.outcome.iter().map(counted).collect());
        }
        all
    }
}
