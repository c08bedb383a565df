//! The engine's log, turned into English.

mod names;
mod plans;

pub use names::Names;

use super::{Change, Entry, Told, Whereabouts};
use crate::engine::log::{Event, Miss, MoraleResult, NoBlow, Position};
use crate::engine::{Act, ActKind, Encounter, Id, Inches, Intent, Status};
use crate::names::counted;
use crate::scenario::{Item, TraitId};
use crate::tables::Reaction;
use plans::{feet, gathered};

pub fn entries(encounter: &Encounter, names: &Names, log: &[Event]) -> Vec<Entry> {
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
        for event in events {
            let open_line = self.open_line.take();
            match *event {
                Event::Round { round, free_segment } => {
                    (self.round, self.is_between_acts) = (round, false);
                    self.entries.push(Entry::Round { round, free_segment });
                    self.entries.extend(plans::moves(self.encounter, self.names, events, round, free_segment));
                }
                Event::RoundEnds => self.is_between_acts = false,
                Event::Positions(ref positions) => {
                    self.tell_places(positions);
                    self.tell_choices(events);
                }
                Event::Initiative(ref dice) => {
                    self.say(plans::initiative(self.encounter, self.names, dice));
                    self.tell_of_no_blows(events);
                }
                Event::Acts { act, target, segment, stage, begun } => self.tell_act(act, target, segment, stage, begun),
                Event::Damage { figure, points, left, by } => self.tell_wound(figure, points, left, by, open_line),
                _ => {
                    if let Some(text) = self.remark(event) {
                        self.say(text);
                    }
                    self.follow_up(event);
                }
            }
        }
    }

    fn tell_places(&mut self, positions: &[Position]) {
        let origin = *self.origin.get_or_insert(positions.iter().map(|own| own.place).min().unwrap_or(0));
        let whereabouts = |own: &Position| Whereabouts {
            name: self.names.listed(own.figure),
            feet: f64::from(own.place - origin) / 12.0,
            hp: own.hp,
            is_helpless: own.status == Status::Helpless,
        };
        self.entries.push(Entry::Places { round: self.round, all: positions.iter().map(whereabouts).collect() });
        let text = plans::places(self.names, positions, origin);
        if std::mem::replace(&mut self.last_places, text.clone()) != text {
            self.say(text);
        }
    }

    fn tell_choices(&mut self, events: &[Event]) {
        let mut fresh = Vec::new();
        for event in events {
            let Event::Declares { actor, declaration } = *event else { continue };
            let Some(text) = plans::choice(self.encounter, actor, declaration) else { continue };
            let last = self.last_choices[usize::from(actor)].replace(text.clone());
            if last.as_ref() != Some(&text) || matches!(declaration.intent, Intent::Cast(_)) {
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
                Some((actor, why)).filter(|_| last != Some(why) || why == NoBlow::Closing)
            }
            _ => None,
        };
        for (ids, why) in gathered(events.iter().filter_map(is_news).collect::<Vec<_>>()) {
            self.say(format!("No blow from {}: {}.", self.names.several(&ids), plans::no_blow(why)));
        }
    }

    fn tell_act(&mut self, act: Act, target: Option<Id>, segment: Option<f64>, stage: u8, begun: Option<f64>) {
        let combatant = self.encounter.combatant(act.actor);
        let (action, with) = match act.kind {
            ActKind::Blow => ("blow", combatant.melee.as_ref().and_then(|melee| Some(&melee.weapon.as_ref()?.name))),
            ActKind::Shot => ("shot", combatant.shooting.as_ref().map(|shooting| &shooting.missile.name)),
            ActKind::Turning => ("turning", None),
            _ => {
                let magic = &combatant.magic[usize::from(act.part)];
                let action = match magic.item {
                    Item::Spell | Item::Scroll => "spell",
                    Item::Wand | Item::Staff | Item::Rod | Item::Other => "device",
                    Item::Potion => "potion",
                };
                (action, Some(&magic.name))
            }
        };
        let (rule, why) = match self.encounter.rules.timing.clauses.get(usize::from(act.clause)) {
            Some(clause) => (clause.name.as_str(), clause.why.as_str()),
            None => ("surprise", "a free segment: the other side is surprised"),
        };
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
            rule: rule.to_owned(),
            why: why.to_owned(),
            stage,
            begun,
            text,
        }));
    }

    fn tell_wound(&mut self, id: Id, points: i32, left: i32, by: Id, open_line: Option<usize>) {
        let name = self.names.spoken(id);
        let state = if left > 0 {
            format!("has {left} left")
        } else if left + points > 0 {
            "falls".to_owned()
        } else {
            "is already down".to_owned()
        };
        match open_line.map(|at| &mut self.entries[at]) {
            Some(Entry::Remark { text, .. }) => {
                *text = format!("{} for {points}; {name} {state}.", text.trim_end_matches('.'))
            }
            _ => self.say(format!("{name} takes {points} damage and {state}.")),
        }
        self.note(id, Change::Wounded { by: self.names.listed(by), points });
    }

    /// What an event leaves besides its remark.
    fn follow_up(&mut self, event: &Event) {
        match *event {
            Event::AttackRoll { check, .. } if check.made => self.open_line = Some(self.entries.len() - 1),
            Event::HitsTheHelpless { .. } => self.open_line = Some(self.entries.len() - 1),
            Event::Becomes { figure, status: Status::Slain } => self.note(figure, Change::Falls),
            Event::Becomes { figure, status: Status::Helpless } => self.note(figure, Change::MadeHelpless),
            Event::Becomes { figure, status: Status::Gone } => self.note(figure, Change::Leaves),
            Event::Becomes { figure, status: Status::Standing } => self.note(figure, Change::Returns),
            Event::Gains { figure, condition } => self.note(figure, Change::Gains(self.trait_name(condition))),
            Event::Sheds { figure, condition } => self.note(figure, Change::Sheds(self.trait_name(condition))),
            _ => {}
        }
    }

    /// The events that are each a line to themselves.
    fn remark(&self, event: &Event) -> Option<String> {
        let (encounter, name) = (self.encounter, |id: Id| self.names.spoken(id));
        let (scenario, options) = (&encounter.scenario, &encounter.rules.options);
        let hit = |is_hit: bool| if is_hit { "a hit" } else { "a miss" };
        Some(match *event {
            Event::Round { .. }
            | Event::Positions(_)
            | Event::Declares { .. }
            | Event::Initiative(_)
            | Event::Moves(_)
            | Event::Halts { .. }
            | Event::StrikesNoBlow { .. }
            | Event::Acts { .. }
            | Event::Damage { .. }
            | Event::RoundEnds
            | Event::Becomes { .. } => return None,
            Event::HitPoints { troop, roll, ref points } => {
                let points: Vec<String> = points.iter().map(i32::to_string).collect();
                format!("Hit points for {} ({roll}): {}.", scenario.combatants[troop].name, points.join(", "))
            }
            Event::Surprise { rolls, caught } => {
                let cost = |lost| {
                    if options.surprise.whole_round { "a whole round".to_owned() } else { counted(lost, "segment") }
                };
                let verdict = caught.map_or("neither side gains".to_owned(), |(side, lost)| {
                    format!("it costs {} {}", scenario.sides[side], cost(lost))
                });
                format!(
                    "Surprise: {} {}, {} {}; {verdict}.",
                    scenario.sides.0[0], rolls.0[0], scenario.sides.0[1], rolls.0[1]
                )
            }
            Event::QuickToRecover { troop, segments } => {
                format!(
                    "Dexterity makes that {} for {}.",
                    counted(segments, "segment"),
                    scenario.combatants[troop].name
                )
            }
            Event::PicksAtRandom { actor, target } => format!("{} picks {} at random.", name(actor), name(target)),
            Event::RollsOnset { actor, magic, roll, segments } => {
                format!("{}'s {} takes {segments} segments (a roll of {roll}).", name(actor), self.magic(actor, magic))
            }
            Event::Reloads { actor } => format!("{} reloads.", name(actor)),
            Event::GetsReady { actor } => format!("{} gets ready.", name(actor)),
            Event::RollsForTiming { actor, sides, face } => {
                format!("{} rolls {face} on a d{sides} for timing.", name(actor))
            }
            Event::MovesBack { actor, by, from_segment } => {
                format!("{} moves back {} feet, from segment {from_segment}.", name(actor), feet(by))
            }
            Event::ChangesWeapons { actor } => format!("{} is caught in melee, and changes weapons.", name(actor)),
            Event::LosesAction { actor, activity, clause } => {
                let clause = &encounter.rules.timing.clauses[usize::from(clause)];
                let why = if clause.skip { &clause.why } else { "it would fall after segment 10" };
                format!("{} loses a {}: {why}.", name(actor), activity.name())
            }
            Event::RunsOn { actor, activity } => {
                format!("{}'s {} runs on into the next round.", name(actor), activity.name())
            }
            Event::KeepsCasting { actor, magic, segments_left } => {
                format!(
                    "{} goes on with {}: {} to go.",
                    name(actor),
                    self.magic(actor, magic),
                    counted(segments_left, "segment")
                )
            }
            Event::HoldsSpell { actor, reached_by } => {
                format!("{} is reached by {}, and holds the spell.", name(actor), name(reached_by))
            }
            Event::NoFreeAttack { actor, target } => {
                format!("{} has recovered, and {} gets no free attack.", name(target), name(actor))
            }
            Event::Backstabs { to_hit, times } => {
                format!("A backstab: {to_hit:+} to hit, and {times} times the damage.")
            }
            Event::HoldsFire { actor, target } => {
                format!("{} holds a shot: {} is now in melee with a friend.", name(actor), name(target))
            }
            Event::Strays { target } => format!("The shot goes into the melee, and flies at {}.", name(target)),
            Event::AtRange { inches, to_hit } => format!("At {} feet the range costs {}.", feet(inches), -to_hit),
            Event::PartingBlow { actor, target } => {
                format!("{} has a free blow at {}'s back.", name(actor), name(target))
            }
            Event::AttackRoll { needed, check, .. } => {
                format!("Needs {needed} and rolls {}: {}.", check.face, hit(check.made))
            }
            Event::HitsTheHelpless { target } => format!("{} is helpless, so no roll is needed: a hit.", name(target)),
            Event::TouchRoll { target, needed, check } => {
                format!("Needs {needed} to touch {} and rolls {}: {}.", name(target), check.face, hit(check.made))
            }
            Event::Save { figure, needed, check } => {
                format!(
                    "{} needs {needed} to save and rolls {}: {}.",
                    name(figure),
                    check.face,
                    if check.made { "saves" } else { "fails" }
                )
            }
            Event::Unharmed { figure } => format!("{} is proof against it.", name(figure)),
            Event::Healed { figure, left: left @ 1.. } => format!("{} is healed, and has {left}.", name(figure)),
            Event::Healed { figure, .. } => format!("{} is healed, but not enough.", name(figure)),
            Event::RollsPoints { roll, points } => format!("{roll} comes to {points}."),
            Event::Lingers { victim, source, roll } => {
                format!("As the round ends, {}'s work goes on harming {}: {roll}.", name(source), name(victim))
            }
            Event::Turns { kind, turning, check, number } => {
                let roll = if turning.needed > 1 {
                    format!("needs {} and rolls {}", turning.needed, check.face)
                } else {
                    "needs no roll".to_owned()
                };
                let fate = if turning.destroys { "destroyed" } else { "turned" };
                let result = if check.made {
                    format!("{} makes it up to {number} {fate}", turning.number)
                } else {
                    "a failure, and the last try".to_owned()
                };
                format!("Against a {} it {roll}: {result}.", kind.name)
            }
            Event::CannotTurn => "There is no foe that it can turn.".to_owned(),
            Event::Misses(Miss::OutOfRange) => "No foe who is still in the fight is within its range.".to_owned(),
            Event::Misses(Miss::FriendsInTheWay) => {
                "It goes off wide: wherever it caught a foe, it would catch a friend or its caster.".to_owned()
            }
            Event::Misses(Miss::AffectsNobody) => "It affects nobody.".to_owned(),
            Event::Triggers { owner, which } => {
                format!("{}'s {} comes into play.", name(owner), self.trait_name(which))
            }
            Event::Gains { figure, condition } => format!("{} is {}.", name(figure), self.trait_name(condition)),
            Event::Sheds { figure, condition } => {
                format!("{} is no longer {}.", name(figure), self.trait_name(condition))
            }
            Event::RollsToKeepSpell { caster, face } => format!("{} rolls {face} to keep the spell.", name(caster)),
            Event::KeepsSpell { caster } => format!("{} keeps the spell.", name(caster)),
            Event::LosesSpell { caster, magic } => format!("{} loses {}.", name(caster), self.magic(caster, magic)),
            Event::Morale { ref members, check, roll, added, score, result } => {
                let result = match result {
                    MoraleResult::Holds => "it holds",
                    MoraleResult::FightingWithdrawal => "a fighting withdrawal",
                    MoraleResult::Retreat => "a retreat",
                    MoraleResult::Panic => "flight in panic",
                    MoraleResult::Surrender => "surrender",
                };
                let (who, why) = (self.names.several(members), &options.morale.checks[check].why);
                format!("Morale of {who} ({why}): {roll}{added:+} against {score}, so {result}.")
            }
            Event::Flees { actor } => format!("{} flees.", name(actor)),
            Event::CannotParley { actor } => format!("{} cannot parley without the initiative.", name(actor)),
            Event::Parleys { speaker, roll, added, band } => {
                let reaction = &Reaction::bands()[band];
                let ends = if reaction.ends_fight { " The fight is off." } else { "" };
                format!(
                    "{} parleys and rolls {roll}{added:+}: the answer is {}.{ends}",
                    name(speaker),
                    reaction.name.replace('_', " ")
                )
            }
            Event::Stalemate => "Nobody left can harm anybody: the fight would never end.".to_owned(),
        })
    }
}
