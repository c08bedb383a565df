//! A replayed round as a picture: one lane a combatant.

use super::replay::Member;
use super::{Change, Entry, Told, Whereabouts};
use super::{Drawing, Layout};
use crate::charts::{Body, Chart, Lane, Span, SpanKind, Tick, TickKind};
use crate::error::{Fault, Result};
use crate::message::Interface;
use crate::names;
use crate::report::Replay;

const MOST_ROUNDS: usize = 6;
const MOST_LANES: usize = 30;
/// A picture is seen away from any interface, so it gives no advice.
const PICTURED: Interface = Interface(|_| String::new());

/// The columns of one round: its segments if they tell the whole order, and otherwise its moments.
struct Columns<'a> {
    acts: &'a [&'a Told],
    /// One act for each moment, where the columns are moments.
    moments: Option<Vec<&'a Told>>,
}

impl<'a> Columns<'a> {
    fn new(acts: &'a [&'a Told]) -> Self {
        let in_the_round = acts
            .iter()
            .all(|act| !act.is_by_speed && act.segment.is_some_and(|segment| (1.0..=10.0).contains(&segment)));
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
            Some(_) if self.acts.iter().any(|act| act.is_by_speed) => {
                "Each moment in turn, with its segment or its (speed factor)"
            }
            Some(_) => "Each moment in turn, with its segment where the rule gives one",
        }
    }

    fn ticks(&self) -> Vec<String> {
        match &self.moments {
            Some(moments) if self.has_no_segments() => (1..=moments.len()).map(|nth| nth.to_string()).collect(),
            Some(moments) => {
                let tick = |act: &&Told| match act.segment {
                    Some(factor) if act.is_by_speed => format!("({factor})"),
                    segment => segment.map_or("–".to_owned(), |segment| segment.to_string()),
                };
                moments.iter().map(tick).collect()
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
    /// Who is on the field as a round begins.
    fn places(&self, round: u16) -> &[Whereabouts] {
        let places = self.entries.iter().find_map(|entry| match entry {
            Entry::Places { round: when, all } if *when == round => Some(all.as_slice()),
            _ => None,
        });
        places.unwrap_or_default()
    }

    /// A lane's name, with where and how its combatant is as the round begins.
    fn heading(&self, round: u16, spoken: &str, place: &Whereabouts) -> String {
        let mut conditions = Vec::new();
        for entry in
            self.entries.iter().take_while(|entry| !matches!(entry, Entry::Round { round: now, .. } if *now == round))
        {
            match entry {
                Entry::Change { subject, change: Change::Gains(gained), .. } if *subject == place.name => {
                    conditions.push(gained)
                }
                Entry::Change { subject, change: Change::Sheds(shed), .. } if *subject == place.name => {
                    conditions.retain(|own| *own != shed)
                }
                _ => {}
            }
        }
        // Hit points are not rolled when only the order is wanted.
        let hit_points = self.trial.map_or(String::new(), |_| format!(", {}\u{a0}hp", place.hp));
        let conditions: String = conditions.iter().map(|condition| format!(", {condition}")).collect();
        format!("{spoken} (at\u{a0}{:.0}\u{a0}ft{hit_points}{conditions})", place.feet)
    }

    /// What befalls a combatant in a round: one mark for the wounds of each moment, and one for the rest.
    /// With them goes the casting of any spell that it loses.
    fn fortunes(&self, round: u16, name: &str, columns: &Columns) -> (Vec<Tick>, Vec<Span>) {
        let (mut changes, mut has_begun) = (Vec::new(), false);
        for entry in &self.entries {
            match entry {
                Entry::Act(act) => has_begun = act.round == round,
                Entry::Change { round: when, order, subject, change } if *when == round && subject == name => {
                    let edge = if has_begun { columns.ticks().len() as f64 } else { 0.0 };
                    let act = columns.acts.iter().find(|act| Some(act.order) == *order);
                    changes.push((act.map_or(edge, |act| columns.of_act(act)), change));
                }
                _ => {}
            }
        }
        let (mut marks, mut castings) = (Vec::new(), Vec::new());
        for moment in changes.chunk_by(|one, next| one.0 == next.0) {
            let (at, mut lost, mut kind, mut words) = (moment[0].0, 0, TickKind::Condition, Vec::new());
            let mut spoiled = Vec::new();
            for (_, change) in moment {
                match change {
                    Change::Wounded { points, .. } => lost += points,
                    Change::Falls => words.push("falls".to_owned()),
                    Change::Leaves => words.push("leaves".to_owned()),
                    Change::Gains(condition) => words.push(condition.clone()),
                    Change::Sheds(condition) => words.push(format!("no longer {condition}")),
                    Change::Loses { spell, begun } => {
                        let from = columns.start_of(*begun).min(at);
                        castings.push(Span { from, to: at, kind: SpanKind::Casting, label: spell.clone() });
                        spoiled.push(Tick { at, kind: TickKind::LostSpell, label: format!("loses {spell}") });
                    }
                    Change::Returns => words.push("back in the fight".to_owned()),
                    Change::MadeHelpless => {}
                }
                if matches!(change, Change::Falls | Change::Leaves | Change::MadeHelpless) {
                    kind = TickKind::Fall;
                }
            }
            marks.extend((lost > 0).then(|| Tick { at, kind: TickKind::Wound, label: format!("-{lost}") }));
            marks.append(&mut spoiled);
            marks.extend((!words.is_empty()).then(|| Tick { at, kind, label: words.join(", ") }));
        }
        (marks, castings)
    }

    fn timeline(&self, round: u16, layout: &Layout) -> (Chart, String) {
        let acts: Vec<&Told> = self.events().filter(|act| act.round == round).collect();
        let (columns, first) = (Columns::new(&acts), acts.first().map_or(0, |act| act.order));
        let places = self.places(round);
        let lane = |Member { name, spoken, side }: &Member| {
            let place = places.iter().find(|place| place.name == *name)?;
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
            let (fortunes, lost_castings) = self.fortunes(round, name, &columns);
            Some(Lane {
                name: self.heading(round, spoken, place),
                side: *side as usize,
                spans: self
                    .entries
                    .iter()
                    .filter_map(moved)
                    .chain(own().filter_map(cast))
                    .chain(lost_castings)
                    .collect(),
                marks: own()
                    .map(|act| Tick {
                        at: columns.of_act(act),
                        kind: kind(act),
                        label: (act.order + 1 - first).to_string(),
                    })
                    .chain(fortunes)
                    .collect(),
            })
        };
        let mut lanes: Vec<Lane> = self.members[0].iter().filter_map(lane).collect();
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
        let subtitle = format!(
            "{when}.{dice} Acts are numbered in order. {} above, {} below.{hidden}",
            self.sides[0], self.sides[1]
        );

        let alt = format!("{subtitle} {}.", acts.iter().map(|act| act.actor.as_str()).collect::<Vec<_>>().join(", "));
        (
            Chart {
                setting: self.omissions.iter().map(|note| note.worded(PICTURED)).collect::<Vec<_>>().join(" · "),
                title: layout.title.as_ref().unwrap_or(&self.title).clone(),
                subtitle,
                footer: self.source(),
                body: Body::Timeline { axis: columns.title().to_owned(), ticks: columns.ticks(), lanes },
            },
            alt,
        )
    }

    /// Each encounter and rest of an adventure, as a replay of its own with its heading for a title.
    /// A single fight has none.
    pub fn chapters(&self) -> Vec<Self> {
        let shared = Self { entries: Vec::new(), members: Vec::new(), ..self.clone() };
        let chapter = |(entries, members): (&[Entry], &Vec<Member>)| {
            let [Entry::Chapter { heading }, entries @ ..] = entries else { return None };
            let (title, entries, members) = (heading.clone(), entries.to_vec(), vec![members.clone()]);
            Some(Self { title, entries, members, ..shared.clone() })
        };
        let all = self.entries.chunk_by(|_, next| !matches!(next, Entry::Chapter { .. }));
        all.zip(&self.members).filter_map(chapter).collect()
    }

    /// Whether it has a round, and so a timeline.
    pub fn was_fought(&self) -> bool {
        self.entries.iter().any(|entry| matches!(entry, Entry::Round { .. }))
    }

    /// Of an adventure, its first fight as a replay of its own.
    fn first_fight(&self) -> Option<Self> {
        let fight = self.chapters().into_iter().find(Self::was_fought)?;
        Some(Self { title: format!("{}: {}", self.title, fight.title), ..fight })
    }

    /// A timeline of each of the first few rounds; in an adventure, of its first fight.
    pub fn timelines(&self, layout: &Layout) -> Result<Vec<Drawing>> {
        if let Some(fight) = self.first_fight() {
            return fight.timelines(layout);
        }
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
            let drawing = self.timeline_of(round, layout)?;
            Ok(if round == 1 || rounds == [0] { Drawing { name: "timeline".to_owned(), ..drawing } } else { drawing })
        };
        rounds.iter().take(MOST_ROUNDS).map(drawing).collect()
    }

    /// The timeline of any one round; 0 is surprise.
    pub fn timeline_of(&self, round: u16, layout: &Layout) -> Result<Drawing> {
        let (chart, alt) = self.first_fight().as_ref().unwrap_or(self).timeline(round, layout);
        Drawing::draw(format!("timeline-round-{round}"), &chart, alt, layout.style)
    }
}
