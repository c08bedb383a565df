//! What one combatant could declare in the first round, as orders that can be put to the test.

use super::{Setup, vet};
use crate::engine::questions::{View, legal};
use crate::engine::state::{Approach, Intent, Reason, State};
use crate::engine::tables::{Encounter, FOOT, REACH};
use crate::engine::tactics::Appraisal;
use crate::input::Note;
use crate::scenario::{Action, Combatant, Orders, Recipient};

/// In a crowd, only one of each of the most dangerous kinds of foe is tried as marks.
const MOST_MARKS: usize = 8;

/// One way in which a combatant can begin.
#[derive(Clone)]
pub struct Opening {
    pub who: usize,
    /// What it declares. `None` if that is left as it was, and only the mark is given.
    pub declaration: Option<String>,
    pub mark: Option<String>,
    pub orders: Orders,
    pub notes: Vec<Note>,
}

impl Opening {
    pub fn name(&self) -> String {
        match (self.declaration.as_deref(), &self.mark) {
            (declaration, None) => declaration.unwrap_or_default().to_owned(),
            (None, Some(mark)) => format!("go for {mark}"),
            (Some(declaration), Some(mark)) => format!("{declaration} at {mark}"),
        }
    }
}

impl Setup {
    /// Each different declaration that the rules allow, followed by the same at each mark; and the names of the magic
    /// that they do not allow.
    pub fn openings(&self, who: usize) -> (Vec<Opening>, Vec<String>) {
        let (encounter, one) = (&*self.encounter, &self.encounter.scenario.combatants[who]);
        let (marks, mut all) = (self.marks(one), Vec::new());
        let declared = self.first_declarations(who).into_iter().chain(self.unordered_opening(who));
        for (declaration, orders) in declared.map(|(name, own)| (Some(name), own)).chain([(None, one.orders.clone())]) {
            let Ok(notes) = vet::check_orders(encounter, &self.policy.clone().ordering(who, orders.clone()), who)
            else {
                continue;
            };
            let own = Opening { who, declaration, mark: None, orders, notes };
            all.extend(own.declaration.is_some().then(|| own.clone()));
            for &mark in marks.iter().filter(|_| own.declaration.is_none() || is_aimed(one, &own.orders)) {
                let name = encounter.scenario.combatants[mark].name.clone();
                all.push(Opening { mark: Some(name), orders: own.orders.aimed_at(mark), ..own.clone() });
            }
        }
        let magic = (0..one.magic.len() as u8).filter_map(|nth| opening(encounter, one, Intent::Cast(nth)));
        let is_tried = |name: &String| all.iter().any(|own| own.declaration.as_ref() == Some(name));
        let untried = magic.map(|(name, _)| name).filter(|name| !is_tried(name)).collect();
        (all, untried)
    }

    /// The same fight, begun in these ways.
    pub fn opening_with(&self, openings: &[&Opening]) -> Self {
        let policy = openings.iter().fold(self.policy.clone(), |all, own| all.ordering(own.who, own.orders.clone()));
        Self::from_state(self.encounter.clone(), policy, self.opening.clone(), self.takes_shortcuts)
    }

    /// Each foe or group of foes, if there is a choice.
    fn marks(&self, one: &Combatant) -> Vec<usize> {
        let (troops, all) = (&self.encounter.troops, &self.encounter.scenario.combatants);
        let mut foes: Vec<usize> =
            (0..all.len()).filter(|&at| all[at].side != one.side && all[at].arrives == 1).collect();
        foes.sort_by_key(|&at| (all[at].magic.is_empty(), std::cmp::Reverse(all[at].level), troops[at].band));
        if foes.len() > MOST_MARKS {
            foes.dedup_by_key(|at| troops[*at].band);
        }
        foes.truncate(if foes.len() > 1 { MOST_MARKS } else { 0 });
        foes
    }

    /// Those that an order can give.
    fn first_declarations(&self, who: usize) -> Vec<(String, Orders)> {
        let (encounter, one) = (&*self.encounter, &self.encounter.scenario.combatants[who]);
        let (view, mut all) = (View { encounter, state: &self.first_round() }, Vec::<(String, Orders)>::new());
        let legal = legal::legal(view, encounter.troops[who].members.start);
        for (name, first) in legal.filter_map(|own| opening(encounter, one, own)) {
            if all.iter().all(|(other, _)| *other != name) {
                all.push((name, first));
            }
        }
        all
    }

    /// How the fight stands as round 1 begins, if nothing has come before it.
    pub(super) fn first_round(&self) -> State {
        State { round: 1, ..self.opening.clone() }
    }

    /// What default play would declare, if no order gives the same.
    fn unordered_opening(&self, who: usize) -> Option<(String, Orders)> {
        let (encounter, mut state) = (&*self.encounter, self.first_round());
        let (orders, troop) = (self.policy.orders(who as u16).opening(Action::Auto, None), &encounter.troops[who]);
        let (policy, appraisal) = (self.policy.clone().ordering(who, orders.clone()), &mut Appraisal::default());
        state.sides[troop.side].plan = policy.plans(View { encounter, state: &state }, appraisal)[troop.side];
        let declared = policy.declare(View { encounter, state: &state }, appraisal, troop.members.start);
        let name = match (declared.intent, declared.reason) {
            (Intent::MoveUp(feet), _) => format!("move up to {feet} feet"),
            (_, Reason::Screens) => "step in front of the casters".to_owned(),
            (_, Reason::KeepsRank) => "advance in rank".to_owned(),
            _ => return None,
        };
        Some((name, orders))
    }
}

/// Whether the first declaration is made at some foe.
fn is_aimed(one: &Combatant, orders: &Orders) -> bool {
    match orders.opens_with {
        Some(nth) => one.magic[usize::from(nth)].delivery.as_ref().is_some_and(|own| own.on == Recipient::Foe),
        None => matches!(orders.action(1), Action::Strike | Action::Shoot | Action::Charge | Action::Close),
    }
}

/// The order that gives a declaration, and its name. `None` if it would only repeat another, or is no way to fight.
fn opening(encounter: &Encounter, one: &Combatant, intent: Intent) -> Option<(String, Orders)> {
    let scenario = &encounter.scenario;
    let weapon = one.melee.as_ref().and_then(|own| own.weapon.as_ref()).map(|weapon| weapon.name.as_str());
    let armed = |verb: &str| weapon.map_or(verb.to_owned(), |name| format!("{verb} with {name}"));
    let (is_apart, moves) = (FOOT * scenario.distance > REACH, one.movement > 0);
    let (name, action) = match intent {
        Intent::Cast(nth) => {
            let magic = &one.magic[usize::from(nth)];
            let action = [Action::Cast, Action::Drink, Action::Use].into_iter().find(|own| own.works(magic.item))?;
            let is_played = scenario.omissions.left_out.iter().all(|own| own.name != magic.name);
            return is_played.then(|| (magic.as_a_choice(), one.orders.opening(action, Some(nth))));
        }
        Intent::Strike(Approach::Best) if !is_apart => (armed("strike"), Action::Strike),
        Intent::Shoot => (format!("shoot {}", one.shooting.as_ref()?.missile.name), Action::Shoot),
        Intent::Strike(Approach::Charge) if is_apart && moves => (armed("charge"), Action::Charge),
        Intent::Strike(Approach::Close) if is_apart && moves => (armed("close"), Action::Close),
        Intent::Strike(Approach::Set) if is_apart => (format!("set {}", weapon?), Action::Set),
        Intent::Nothing if is_apart => ("wait".to_owned(), Action::Wait),
        Intent::TurnUndead if scenario.on_side(one.side.other()).any(|foe| foe.is(crate::tables::Kind::Undead)) => {
            ("turn undead".to_owned(), Action::TurnUndead)
        }
        _ => return None,
    };
    Some((name, one.orders.opening(action, None)))
}
