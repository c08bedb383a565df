//! Watching a trial: nobody, when only the figures matter, or an account such as a referee gives.

use super::Fight;
use super::event::{Act, Event, Kind};
use super::moment::Tick;
use super::state::Id;
use crate::dice::Dice;
use crate::scenario::Item;

/// A blow, shot, completed spell, device, potion or turning.
#[derive(Clone, Debug, PartialEq)]
pub struct Told {
    /// 0 in surprise.
    pub round: u16,
    /// Counted through the whole fight; equal means simultaneous.
    pub order: u32,
    /// `None` where the rule gives none, or a wave overrides it.
    pub segment: Option<f64>,
    /// Who acts.
    pub actor: String,
    /// `blow`, `shot`, `spell`, `device`, `potion` or `turning`.
    pub action: &'static str,
    /// The weapon or spell, if it has a name.
    pub with: String,
    /// Which of the actor's routines this round, for a blow or shot that is not an extra one.
    pub routine: Option<u8>,
    /// Whom it is aimed at, if anyone.
    pub target: Option<String>,
    /// The clause that placed it.
    pub rule: String,
    /// That clause's reason.
    pub why: String,
    /// How far the round's movement has gone by now.
    pub stage: u8,
    /// For timed actions, the segment in which it was begun; 0 for the start of the round.
    pub begun: Option<f64>,
}

/// One item of an account.
#[derive(Clone, Debug, PartialEq)]
pub enum Entry {
    /// A round begins, or a free segment.
    Round {
        /// 0 in surprise.
        round: u16,
        /// Which free segment, where surprise goes by segments.
        free_segment: Option<u8>,
    },
    /// Somebody acts.
    Act(Told),
    /// Somebody moves.
    Move {
        /// 0 in surprise.
        round: u16,
        /// Who moves.
        actor: String,
        /// Whether it is a charge.
        charges: bool,
        /// The first and last segments of the move, where the ruleset moves by segments.
        segments: Option<[u8; 2]>,
        /// It begins before any act of a later [`Told::stage`].
        stage: u8,
        /// How far.
        feet: f64,
        /// The move in a sentence.
        text: String,
    },
    /// A roll, or anything else worth a line.
    Remark {
        /// 0 before round 1.
        round: u16,
        /// What happened.
        text: String,
    },
}

pub trait Observer {
    const WATCHING: bool;

    fn account(&mut self) -> Option<&mut Account>;

    #[inline]
    fn round(&mut self, round: u16, free_segment: Option<u8>) {
        if let Some(account) = self.account() {
            account.entries.push(Entry::Round { round, free_segment });
        }
    }
}

pub struct Silent;

impl Observer for Silent {
    const WATCHING: bool = false;

    #[inline]
    fn account(&mut self) -> Option<&mut Account> {
        None
    }
}

#[derive(Default)]
pub struct Account {
    pub entries: Vec<Entry>,
    last: Option<Tick>,
    order: u32,
}

impl Observer for Account {
    const WATCHING: bool = true;

    fn account(&mut self) -> Option<&mut Account> {
        Some(self)
    }
}

/// Adds a line to the account. It costs nothing when nobody is watching.
macro_rules! say {
    ($fight:expr, $($text:tt)*) => {
        if O::WATCHING {
            let entry = $crate::engine::Entry::Remark { round: $fight.state.round, text: format!($($text)*) };
            $fight.observer.account().into_iter().for_each(|account| account.entries.push(entry.clone()));
        }
    };
}
pub(super) use say;

impl<D: Dice, O: Observer> Fight<'_, D, O> {
    /// Puts an act in the account.
    #[inline]
    pub(super) fn tell(&mut self, event: &Event, target: Option<Id>) {
        if !O::WATCHING {
            return;
        }
        let mut told = self.told(event, target);
        if let Some(account) = self.observer.account() {
            account.order += u32::from(account.last.replace(event.tick) != Some(event.tick));
            told.order = account.order;
            account.entries.push(Entry::Act(told));
        }
    }

    fn told(&self, event: &Event, target: Option<Id>) -> Told {
        let (figure, act) = (&self.state[event.actor], event.act);
        let combatant = self.board.combatant(figure);
        let (action, with) = match act.kind {
            Kind::Blow => ("blow", combatant.melee.as_ref().and_then(|melee| Some(&melee.weapon.as_ref()?.name))),
            Kind::Shot => ("shot", combatant.shooting.as_ref().map(|shooting| &shooting.missile.name)),
            Kind::Turning => ("turning", None),
            _ => {
                let work = &self.troop(event.actor).works[usize::from(act.part)];
                (if work.item == Item::Scroll { "spell" } else { work.deed.name() }, Some(&work.name))
            }
        };
        let (rule, why) = match act.clause {
            Act::NO_CLAUSE => ("surprise", "a free segment: the other side is surprised"),
            clause => {
                let clause = &self.board.rules.timing.clauses[usize::from(clause)];
                (clause.name.as_str(), clause.why.as_str())
            }
        };
        Told {
            round: self.state.round,
            order: 0,
            segment: act.segment.number().filter(|_| !self.clock.ladder.moment(act.rung).has_wave()),
            actor: self.name(event.actor),
            action,
            with: with.cloned().unwrap_or_default(),
            routine: Some(act.routine).filter(|_| matches!(act.kind, Kind::Blow | Kind::Shot) && act.pass < Act::EXTRA),
            target: target.map(|target| self.name(target)),
            stage: self.scene_of(event).rounded_up().clamp(0, 11) as u8
                + u8::from(self.state.round == 0 && act.segment.number().is_some()),
            rule: rule.to_owned(),
            why: why.to_owned(),
            begun: figure
                .casting
                .filter(|_| matches!(act.kind, Kind::Harm | Kind::Help))
                .map(|casting| casting.starts.number().unwrap_or(0.0).max(0.0)),
        }
    }
}
