//! What one combatant could declare in the first round, each set up to be put to the test.

use super::{Setup, vet};
use crate::engine::questions::{View, legal};
use crate::engine::state::{Approach, Intent, Reason, State};
use crate::engine::tables::{Encounter, FOOT, REACH};
use crate::engine::tactics::{Appraisal, FirstDeclaration};
use crate::scenario::{Action, Combatant, Item};

impl Setup {
    /// Each different declaration that the rules allow, with its name; and the names of the magic that they do not.
    pub fn choices(&self, who: usize) -> (Vec<(String, Self)>, Vec<String>) {
        let (encounter, one) = (&*self.encounter, &self.encounter.scenario.combatants[who]);
        let choice = |(name, first)| {
            let policy = self.policy.opening_with(who, first);
            let notes = vet::check_orders(encounter, &policy, who).ok()?;
            let setup = Self::from_state(self.encounter.clone(), policy, self.opening.clone(), self.takes_shortcuts);
            Some((name, Self { notes, ..setup }))
        };
        let firsts = self.first_declarations(who).into_iter().chain(self.unordered_opening(who));
        let choices: Vec<(String, Self)> = firsts.filter_map(choice).collect();
        let magic = (0..one.magic.len() as u8).filter_map(|nth| opening(encounter, one, Intent::Cast(nth)));
        let untried =
            magic.map(|(name, _)| name).filter(|name| choices.iter().all(|(tried, _)| tried != name)).collect();
        (choices, untried)
    }

    /// Those that an order can give.
    fn first_declarations(&self, who: usize) -> Vec<(String, FirstDeclaration)> {
        let (encounter, one) = (&*self.encounter, &self.encounter.scenario.combatants[who]);
        let (view, mut all) =
            (View { encounter, state: &self.first_round() }, Vec::<(String, FirstDeclaration)>::new());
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
    fn unordered_opening(&self, who: usize) -> Option<(String, FirstDeclaration)> {
        let (encounter, mut state) = (&*self.encounter, self.first_round());
        let (opening, troop) = (FirstDeclaration { action: Action::Auto, magic: None }, &encounter.troops[who]);
        let (policy, appraisal) = (self.policy.opening_with(who, opening), &mut Appraisal::default());
        state.sides[troop.side].plan = policy.plans(View { encounter, state: &state }, appraisal)[troop.side];
        let declared = policy.declare(View { encounter, state: &state }, appraisal, troop.members.start);
        let name = match (declared.intent, declared.reason) {
            (Intent::MoveUp(feet), _) => format!("move up to {feet} feet"),
            (_, Reason::Screens) => "step in front of the casters".to_owned(),
            (_, Reason::KeepsRank) => "advance in rank".to_owned(),
            _ => return None,
        };
        Some((name, opening))
    }
}

/// The order that gives a declaration, and its name. `None` if it would only repeat another, or is no way to fight.
fn opening(encounter: &Encounter, one: &Combatant, intent: Intent) -> Option<(String, FirstDeclaration)> {
    let scenario = &encounter.scenario;
    let weapon = one.melee.as_ref().and_then(|own| own.weapon.as_ref()).map(|weapon| weapon.name.as_str());
    let armed = |verb: &str| weapon.map_or(verb.to_owned(), |name| format!("{verb} with {name}"));
    let (is_apart, moves) = (FOOT * scenario.distance > REACH, one.movement > 0);
    let (name, action) = match intent {
        Intent::Cast(nth) => {
            let magic = &one.magic[usize::from(nth)];
            let action = [Action::Cast, Action::Drink, Action::Use].into_iter().find(|own| own.works(magic.item))?;
            let name = match (magic.item, magic.book, magic.time) {
                _ if scenario.omissions.left_out.iter().any(|own| own.name == magic.name) => return None,
                (Item::Spell, None, Some(time)) if magic.time_given => format!("{} ({time} segments)", magic.name),
                _ => magic.name.clone(),
            };
            return Some((name, FirstDeclaration { action, magic: Some(nth) }));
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
    Some((name, FirstDeclaration { action, magic: None }))
}
