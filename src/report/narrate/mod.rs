//! The engine's log, turned into English.

mod choices;
mod context;
mod day;
mod names;
mod opening;
mod reasons;
mod remarks;

pub use day::heading;
pub use names::Names;

use super::{Change, Entry, Told, Whereabouts};
use crate::engine::log::{Event, NoBlow, Snapshot};
use crate::engine::{Act, ActKind, Encounter, Grounds, Id, Inches, Intent, Peril, Reason, Status};
use crate::scenario::{Incapacity, Item, REACH_FEET, TraitId, Trigger};
use opening::{feet, gathered};
use reasons::HeadStart;

/// `is_supposed` if the dice were given, and no attack is rolled.
pub fn entries(encounter: &Encounter, names: &Names, log: &[Event], is_supposed: bool) -> Vec<Entry> {
    let mut narrator = Narrator {
        encounter,
        names,
        entries: Vec::new(),
        round: 0,
        order: 0,
        last_act: None,
        is_between_acts: false,
        origin: None,
        last_places: String::new(),
        last_choices: vec![None; encounter.size()],
        last_no_blow: vec![None; encounter.size()],
        open_line: None,
        is_supposed,
        moves: Vec::new(),
        afterwords: Vec::new(),
        perils: Vec::new(),
        head_starts: vec![None; encounter.size()],
        conditions: Vec::new(),
    };
    log.chunk_by(|_, next| !matches!(next, Event::Round { .. })).for_each(|events| narrator.tell_round(events));
    narrator.entries
}

struct Narrator<'a> {
    encounter: &'a Encounter,
    names: &'a Names<'a>,
    entries: Vec<Entry>,
    round: u16,
    order: u32,
    last_act: Option<Act>,
    /// The round's first act has been told, and its end has not come.
    is_between_acts: bool,
    /// The place from which feet are counted.
    origin: Option<Inches>,
    // Places, choices and the lack of a blow are told only when they change.
    last_places: String,
    last_choices: Vec<Option<String>>,
    last_no_blow: Vec<Option<NoBlow>>,
    /// The remark of a hit whose damage has yet to be told.
    open_line: Option<usize>,
    is_supposed: bool,
    /// Moves are planned before anything happens, but told among the acts, as they begin.
    moves: Vec<Entry>,
    /// What is settled as an attack begins, but makes sense only once it is over.
    afterwords: Vec<String>,
    /// What has been said of each spell that is under way.
    perils: Vec<(Id, Peril, String)>,
    /// By figure: how much of the spell in hand was cast before this round.
    head_starts: Vec<Option<HeadStart>>,
    conditions: Vec<(Id, TraitId)>,
}

impl Narrator<'_> {
    fn say(&mut self, text: String) {
        self.entries.push(Entry::Remark { round: self.round, text });
    }

    fn note(&mut self, id: Id, change: Change) {
        let order = self.is_between_acts.then_some(self.order);
        self.entries.push(Entry::Change { round: self.round, order, subject: self.names.listed(id), change });
    }

    fn magic(&self, id: Id, magic: u8) -> &str {
        &self.encounter.combatant(id).magic[usize::from(magic)].name
    }

    fn trait_name(&self, which: TraitId) -> String {
        self.encounter.scenario.traits[which].name.clone()
    }

    fn tell_round(&mut self, events: &[Event]) {
        for (nth, event) in events.iter().enumerate() {
            let open_line = self.open_line.take();
            if matches!(event, Event::Acts { .. } | Event::MovesOn { .. } | Event::RoundEnds) {
                self.tell_afterwords();
            }
            match *event {
                Event::Round { round, free_segment } => {
                    (self.round, self.is_between_acts) = (round, false);
                    self.entries.push(Entry::Round { round, free_segment });
                    self.moves = opening::moves(self.encounter, self.names, events, round, free_segment);
                }
                Event::RoundEnds => {
                    self.tell_moves(u8::MAX);
                    self.is_between_acts = false;
                }
                Event::MovesOn { stage } => self.tell_moves(stage),
                Event::Positions(ref positions) => {
                    self.tell_places(positions);
                    self.tell_choices(events);
                }
                Event::Initiative(ref dice) => {
                    self.say(opening::initiative(self.encounter, self.names, dice));
                    self.tell_broken_tie(events);
                    self.tell_of_no_blows(events);
                }
                // A breath that is held this round is not worth a line.
                Event::Acts { act, .. } if self.is_an_idle_power(&act, events.get(nth + 1)) => {}
                Event::Acts { act, target, segment, stage, peril, .. } => {
                    self.tell_moves(stage);
                    self.tell_act(event, Self::grounds(&act, &events[..nth]));
                    if matches!(self.entries.last(), Some(Entry::Act(told)) if told.action == "spell") {
                        self.tell_safety(&act, [&events[..nth], &events[nth..]]);
                    }
                    if let Some((caster, (peril, begins))) = target.filter(|&id| id != act.actor).zip(peril) {
                        let is_early = segment.is_some_and(|segment| segment < begins) && begins >= 1.0;
                        self.tell_peril(&act, caster, peril, is_early);
                    }
                }
                _ if self.needs_no_line(events, nth) => {}
                Event::Gains { figure, condition } if self.is_only_a_tally(figure, condition) => {
                    self.afterwords.extend(self.remark(event));
                    self.follow_up(event);
                }
                Event::Damage { .. } => self.tell_wound(event, &events[nth + 1..], open_line),
                _ => {
                    if let Some(text) = self.remark_in_context(events, nth).or_else(|| self.remark(event)) {
                        self.say(text);
                    }
                    self.follow_up(event);
                }
            }
        }
        self.tell_afterwords();
        self.tell_moves(u8::MAX);
    }

    /// Whether a condition that a striker gains only records that one of its traits is spent.
    fn is_only_a_tally(&self, id: Id, condition: TraitId) -> bool {
        let traits = self.encounter.combatant(id).traits.iter().map(|&own| &self.encounter.scenario.traits[own]);
        self.is_between_acts
            && self.last_act.is_some_and(|act| act.actor == id && act.kind == ActKind::Blow)
            && traits.flat_map(|own| &own.parts).any(|part| part.until == Some(condition))
    }

    fn tell_afterwords(&mut self) {
        std::mem::take(&mut self.afterwords).into_iter().for_each(|text| self.say(text));
    }

    /// Those that begin before some stage of the round.
    fn tell_moves(&mut self, before: u8) {
        let starts = |entry: &Entry| if let Entry::Move { stage, .. } = entry { *stage } else { 0 };
        self.moves.sort_by_key(starts);
        self.entries.extend(self.moves.extract_if(.., |entry| starts(entry) < before));
    }

    fn tell_places(&mut self, positions: &[Snapshot]) {
        let origin = *self.origin.get_or_insert(positions.iter().map(|own| own.place).min().unwrap_or(0));
        let whereabouts = |own: &Snapshot| Whereabouts {
            name: self.names.listed(own.figure),
            feet: f64::from(own.place - origin) / 12.0,
            hp: own.hp,
            is_helpless: own.status == Status::Helpless,
        };
        self.entries.push(Entry::Places { round: self.round, all: positions.iter().map(whereabouts).collect() });
        let text = opening::places(self.names, positions, origin);
        let is_a_duel = matches!(positions, [one, other] if feet((one.place - other.place).abs()) <= REACH_FEET.into());
        if std::mem::replace(&mut self.last_places, text.clone()) != text && !is_a_duel {
            self.say(text);
        }
    }

    fn tell_choices(&mut self, events: &[Event]) {
        let mut fresh = Vec::new();
        for event in events {
            let Event::Declares { actor, declaration } = *event else { continue };
            let is_occupied = declaration.intent == Intent::Nothing && self.occupation(actor).is_some();
            let Some(text) = choices::choice(self.encounter, actor, declaration).filter(|_| !is_occupied) else {
                continue;
            };
            let last = self.last_choices[usize::from(actor)].replace(text.clone());
            let is_news = last.as_ref() != Some(&text) || matches!(declaration.intent, Intent::Cast(_));
            if is_news && !(last.is_none() && choices::is_foregone(self.encounter, declaration)) {
                fresh.push((actor, (self.encounter.combatant(actor).side, text)));
            }
        }
        fresh.sort_by_key(|&(id, _)| id);
        for (ids, (_, text)) in gathered(fresh) {
            self.say(format!("{} {text}", self.names.several(&ids)));
        }
    }

    fn tell_of_no_blows(&mut self, events: &[Event]) {
        let is_news = |event: &Event| match *event {
            Event::StrikesNoBlow { actor, why } => {
                let last = self.last_no_blow[usize::from(actor)].replace(why);
                Some((actor, why)).filter(|_| last != Some(why) || matches!(why, NoBlow::Closing | NoBlow::TooSlow))
            }
            _ => None,
        };
        for (ids, why) in gathered(events.iter().filter_map(is_news).collect::<Vec<_>>()) {
            self.say(format!("No blow from {}: {}.", self.names.several(&ids), opening::no_blow(why)));
        }
    }

    /// Whether a trait has a turn of its own in the round, as a gaze does.
    fn takes_a_turn(&self, which: TraitId) -> bool {
        let mut reactions = self.encounter.scenario.traits[which].parts.iter().flat_map(|part| &part.reaction);
        reactions.any(|reaction| reaction.trigger == Trigger::Gazing)
    }

    fn is_an_idle_power(&self, act: &Act, next: Option<&Event>) -> bool {
        let nothing_follows =
            matches!(next, None | Some(Event::Acts { .. } | Event::MovesOn { .. } | Event::RoundEnds));
        act.kind == ActKind::Gaze && nothing_follows && self.occupation(act.actor).is_none()
    }

    /// A condition by which a figure acts.
    fn occupation(&self, actor: Id) -> Option<TraitId> {
        self.conditions.iter().find(|&&(id, which)| id == actor && self.takes_a_turn(which)).map(|&(_, which)| which)
    }

    fn use_of_a_trait(&self, actor: Id) -> String {
        let own = self.encounter.combatant(actor).traits.iter().find(|&&which| self.takes_a_turn(which));
        match (self.occupation(actor), own) {
            (Some(which), _) => format!("is {}", self.trait_name(which)),
            (None, Some(&which)) => format!("uses its {}", self.trait_name(which)),
            (None, None) => "uses its power".to_owned(),
        }
    }

    fn tell_act(&mut self, event: &Event, grounds: Grounds) {
        let Event::Acts { act, target, segment, stage, begun, always_last, .. } = *event else { return };
        let combatant = self.encounter.combatant(act.actor);
        let (action, with) = match act.kind {
            ActKind::Blow => (
                "blow",
                combatant
                    .melee
                    .as_ref()
                    .and_then(|melee| melee.weapon_of(act.part))
                    .map(|own| own.item.as_ref().unwrap_or(&own.name)),
            ),
            ActKind::Shot => {
                ("shot", combatant.shooting.as_ref().map(|own| own.missile.item.as_ref().unwrap_or(&own.missile.name)))
            }
            ActKind::Turning => ("turning", None),
            ActKind::Gaze => ("gaze", None),
            _ => {
                let magic = &combatant.magic[usize::from(act.part)];
                let action = match magic.item {
                    Item::Spell | Item::Scroll => "spell",
                    Item::Wand | Item::Staff | Item::Rod | Item::Other => "device",
                    Item::Potion => "potion",
                    Item::Thrown => "throw",
                    Item::Breath => "breath",
                    Item::Innate => "innate",
                };
                (action, Some(&magic.name))
            }
        };
        let (rule, mut why) = self.reason(&act, &grounds, always_last);
        if act.kind.is_magic() {
            why.extend(self.head_starts[usize::from(act.actor)].take().map(HeadStart::words));
        }
        self.is_between_acts = true;
        self.order += u32::from(self.last_act.replace(act).is_none_or(|last| last.tick != act.tick));
        self.last_no_blow[usize::from(act.actor)] = None;
        let (actor, with) = (self.names.spoken(act.actor), with.cloned().unwrap_or_default());
        let at = target.map_or(String::new(), |target| format!(" at {}", self.names.spoken(target)));
        let weapon = if with.is_empty() { String::new() } else { format!(" ({with})") };
        let since =
            begun.filter(|&begun| begun >= 1.0).map_or(String::new(), |begun| format!(", begun in segment {begun}"));
        let text = match action {
            "blow" => format!("{actor} strikes{at}{weapon}."),
            "shot" => format!("{actor} shoots{at}{weapon}."),
            "spell" => format!("{actor} completes {with}{at}{since}."),
            "device" => format!("{actor} sets off {with}{at}."),
            "throw" => format!("{actor} throws a {with}{at}."),
            "breath" => format!("{actor} looses {with}{at}."),
            "innate" => format!("{actor} uses its power of {with}{at}."),
            "gaze" => format!("{actor} {}.", self.use_of_a_trait(act.actor)),
            "potion" => format!("{actor}'s {} takes effect.", with.trim_start_matches("a ")),
            _ => {
                format!("{actor} tries to turn {}.", target.map_or("the undead".to_owned(), |id| self.names.spoken(id)))
            }
        };
        self.entries.push(Entry::Act(Told {
            round: self.round,
            order: self.order,
            segment,
            actor: self.names.listed(act.actor),
            action,
            with,
            routine: Some(act.routine)
                .filter(|_| matches!(act.kind, ActKind::Blow | ActKind::Shot) && act.pass < Act::EXTRA),
            target: target.map(|target| self.names.listed(target)),
            rule,
            why,
            is_by_speed: matches!(grounds, Grounds::Speed { .. }),
            terms: reasons::terms(&grounds),
            sum: match grounds {
                Grounds::Sum(sum, _) => Some(sum),
                Grounds::Speed { factor } => Some(format!("speed factor {factor}")),
                _ => None,
            },
            stage,
            begun,
            text,
        }));
    }

    fn tell_wound(&mut self, event: &Event, later: &[Event], open_line: Option<usize>) {
        let Event::Damage { figure: id, points, left, by, falls_at, is_fatal } = *event else { return };
        let name = self.names.spoken(id);
        let state = if left > falls_at {
            format!("has {left} left")
        } else if left + points > falls_at {
            // A trait may yet take some of the wound back.
            let mut sequel = later.iter().take_while(|own| !matches!(own, Event::Acts { .. } | Event::Damage { .. }));
            let is_healed = sequel.any(|own| matches!(own, Event::Healed { figure, .. } if *figure == id));
            match is_fatal.map(|is_fatal| is_fatal && !is_healed) {
                Some(true) => format!("falls dead, at {left}"),
                Some(false) => format!("falls, at {left}"),
                None => "falls".to_owned(),
            }
        } else if is_fatal == Some(true) {
            format!("is already down, and is dead at {left}")
        } else {
            "is already down".to_owned()
        };
        let is_no_wound = left == 0 && self.is_slain_outright(id);
        match open_line.map(|at| &mut self.entries[at]) {
            Some(Entry::Remark { text, .. }) => {
                *text = format!("{} for {points}; {name} {state}.", text.trim_end_matches('.'))
            }
            // Its hit points go with it, but that is no wound.
            _ if is_no_wound => {}
            _ => self.say(format!("{name} takes {points} damage and {state}.")),
        }
        self.note(id, Change::Wounded { by: self.names.listed(by), points });
    }

    fn is_slain_outright(&self, id: Id) -> bool {
        let slays = |which| self.encounter.scenario.traits[which].modifiers().incapacity == Incapacity::Slain;
        self.conditions.iter().any(|&(figure, which)| figure == id && slays(which))
    }

    /// What an event leaves besides its remark.
    fn follow_up(&mut self, event: &Event) {
        match *event {
            Event::AttackRoll { check, .. } if check.made => self.open_line = Some(self.entries.len() - 1),
            Event::Declares { actor, declaration }
                if declaration.intent != Intent::GoOn && declaration.reason != Reason::UnderWay =>
            {
                self.head_starts[usize::from(actor)] = None
            }
            Event::KeepsCasting { actor, segments_left: left, .. } => {
                let own = &mut self.head_starts[usize::from(actor)];
                let spent = if let Some(HeadStart::Surprise { spent, .. }) = *own { spent + 1 } else { 1 };
                *own = Some(HeadStart::Surprise { spent, left });
            }
            Event::RunsOn { actor, activity } if activity.is_timed() => {
                self.head_starts[usize::from(actor)] = Some(HeadStart::EarlierRound)
            }
            Event::HitsTheHelpless { .. } => self.open_line = Some(self.entries.len() - 1),
            Event::Becomes { figure, status: Status::Slain } => self.note(figure, Change::Falls),
            Event::Becomes { figure, status: Status::Helpless } => self.note(figure, Change::MadeHelpless),
            Event::Becomes { figure, status: Status::Gone } => self.note(figure, Change::Leaves),
            Event::Becomes { figure, status: Status::Standing } => self.note(figure, Change::Returns),
            Event::Gains { figure, condition } => {
                self.conditions.push((figure, condition));
                self.note(figure, Change::Gains(self.trait_name(condition)))
            }
            Event::LosesSpell { caster, magic, begun } => {
                self.perils.retain(|(who, ..)| *who != caster);
                self.note(caster, Change::Loses { spell: self.magic(caster, magic).to_owned(), begun })
            }
            Event::Sheds { figure, condition } => {
                self.conditions.retain(|own| *own != (figure, condition));
                self.note(figure, Change::Sheds(self.trait_name(condition)))
            }
            _ => {}
        }
    }
}
