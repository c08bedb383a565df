//! A replayed round as a picture: one lane a combatant.

use super::{Drawing, Layout};
use crate::charts::{Body, Chart, Lane, Span, SpanKind, Tick, TickKind};
use crate::engine::{Entry, Told};
use crate::error::{Fault, Result};
use crate::names;
use crate::simulate::Replay;

const MOST_ROUNDS: usize = 6;
const MOST_LANES: usize = 30;

/// The columns of one round: its segments if they tell the whole order, and otherwise its moments.
struct Columns<'a> {
    acts: &'a [&'a Told],
    /// One act for each moment, where the columns are moments.
    moments: Option<Vec<&'a Told>>,
}

impl<'a> Columns<'a> {
    fn new(acts: &'a [&'a Told]) -> Self {
        let in_the_round = acts.iter().all(|act| act.segment.is_some_and(|segment| (1.0..=10.0).contains(&segment)));
        let mut moments = acts.to_vec();
        moments.dedup_by_key(|act| act.order);
        Self { acts, moments: (!in_the_round || !acts.is_sorted_by_key(|act| act.segment)).then_some(moments) }
    }

    fn has_no_segments(&self) -> bool {
        self.acts.iter().all(|act| act.segment.is_none())
    }

    fn title(&self) -> &'static str {
        match self.moments {
            None => "Segment",
            Some(_) if self.has_no_segments() => "Each moment in turn",
            Some(_) => "Each moment in turn, with its segment where the rule gives one",
        }
    }

    fn ticks(&self) -> Vec<String> {
        match &self.moments {
            Some(moments) if self.has_no_segments() => (1..=moments.len()).map(|nth| nth.to_string()).collect(),
            Some(moments) => {
                moments.iter().map(|act| act.segment.map_or("–".to_owned(), |segment| segment.to_string())).collect()
            }
            None => (1..=10).map(|segment| segment.to_string()).collect(),
        }
    }

    fn of_act(&self, act: &Told) -> f64 {
        let Some(moments) = &self.moments else {
            // Moments within one segment share its width.
            let mut orders: Vec<u32> = self
                .acts
                .iter()
                .filter(|other| other.segment.map(f64::ceil) == act.segment.map(f64::ceil))
                .map(|other| other.order)
                .collect();
            orders.dedup();
            let nth = orders.iter().position(|&order| order == act.order).unwrap_or(0);
            return act.segment.unwrap_or(1.0).ceil() - 1.0 + (nth as f64 + 0.5) / orders.len() as f64;
        };
        moments.iter().position(|moment| moment.order == act.order).unwrap_or(0) as f64 + 0.5
    }

    /// Where a segment begins.
    fn start_of(&self, segment: f64) -> f64 {
        match &self.moments {
            _ if segment <= 1.0 => 0.0,
            Some(moments) => {
                moments.iter().position(|act| act.segment >= Some(segment)).unwrap_or(moments.len()) as f64
            }
            None => segment - 1.0,
        }
    }
}

impl Replay {
    fn timeline(&self, round: u16, title: &str) -> (Chart, String) {
        let acts: Vec<&Told> = self.events().filter(|act| act.round == round).collect();
        let (columns, first) = (Columns::new(&acts), acts.first().map_or(0, |act| act.order));
        let lane = |(name, side): &(String, crate::sides::Side)| {
            let own = || acts.iter().filter(|act| act.actor == *name);
            let moved = |entry: &Entry| match entry {
                Entry::Move { round: when, actor, charges, segments, stage, feet, .. }
                    if *when == round && actor == name =>
                {
                    let by_segments = |[first, last]: [u8; 2]| {
                        (columns.start_of(first.into()), columns.start_of(f64::from(last) + 1.0))
                    };
                    // A movement phase takes up the space before the first act that follows it.
                    let next = acts
                        .iter()
                        .find(|act| act.stage > *stage)
                        .map_or(columns.ticks().len() as f64, |act| columns.of_act(act));
                    let (from, to) = segments.map_or(((next - 1.0).max(0.0), next), by_segments);
                    let to = own().map(|act| columns.of_act(act)).filter(|&at| at > from).fold(to, f64::min);
                    Some(Span {
                        from,
                        to,
                        kind: SpanKind::Movement,
                        label: format!("{} {feet} ft", if *charges { "charges" } else { "moves" }),
                    })
                }
                _ => None,
            };
            let cast = |act: &&Told| {
                Some(Span {
                    from: columns.start_of(act.begun?).min(columns.of_act(act)),
                    to: columns.of_act(act),
                    kind: SpanKind::Casting,
                    label: act.with.clone(),
                })
            };
            let kind = |act: &Told| {
                if act.action == "blow" {
                    TickKind::Blow
                } else if act.action == "shot" {
                    TickKind::Shot
                } else {
                    TickKind::Magic
                }
            };
            Lane {
                name: name.clone(),
                side: *side as usize,
                spans: self.entries.iter().filter_map(moved).chain(own().filter_map(cast)).collect(),
                marks: own()
                    .map(|act| Tick {
                        at: columns.of_act(act),
                        kind: kind(act),
                        label: (act.order + 1 - first).to_string(),
                    })
                    .collect(),
            }
        };
        let mut lanes: Vec<Lane> = self.figures.iter().map(lane).collect();
        if lanes.len() > MOST_LANES {
            lanes.retain(|lane| !lane.marks.is_empty());
        }
        let more = lanes.split_off(lanes.len().min(MOST_LANES)).len();
        lanes.sort_by_key(|lane| lane.side);
        let when = if round == 0 { "Surprise".to_owned() } else { format!("Round {round}") };
        let rolled = |entry: &Entry| {
            if let Entry::Remark { round: when, text } = entry {
                Some(text.clone()).filter(|text| *when == round && text.starts_with("Initiative") && text.len() < 120)
            } else {
                None
            }
        };
        let dice = self.entries.iter().find_map(rolled).map_or(String::new(), |text| format!(" {text}"));
        let hidden =
            if more > 0 { format!(" {} not shown.", names::counted(more, "more combatant")) } else { String::new() };
        let subtitle =
            format!("{when}.{dice} Numbers give the order. {} above, {} below.{hidden}", self.sides[0], self.sides[1]);

        let alt = format!("{subtitle} {}.", acts.iter().map(|act| act.actor.as_str()).collect::<Vec<_>>().join(", "));
        (
            Chart {
                title: title.to_owned(),
                subtitle,
                footer: self.source(),
                body: Body::Timeline { axis: columns.title().to_owned(), ticks: columns.ticks(), lanes },
            },
            alt,
        )
    }

    /// A timeline of each of the first few rounds.
    pub fn timelines(&self, layout: &Layout) -> Result<Vec<Drawing>> {
        let mut rounds: Vec<u16> = self
            .entries
            .iter()
            .filter_map(|entry| if let Entry::Round { round, .. } = entry { Some(*round) } else { None })
            .collect();
        rounds.dedup();
        if rounds.is_empty() {
            return Err(Fault::new("no round was fought, so there is no timeline", "explain another trial").into());
        }
        let drawing = |&round: &u16| {
            let (chart, alt) = self.timeline(round, layout.title.as_ref().unwrap_or(&self.title));
            let is_main = round == 1 || rounds == [0];
            Drawing::draw(
                if is_main { "timeline".to_owned() } else { format!("timeline-round-{round}") },
                &chart,
                alt,
                layout.style,
            )
        };
        rounds.iter().take(MOST_ROUNDS).map(drawing).collect()
    }
}
