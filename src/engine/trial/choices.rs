//! What one combatant could declare in the first round, each set up to be put to the test.

use super::{Setup, vet};
use crate::engine::questions::{View, legal};
use crate::engine::state::{Approach, Intent, Reason, State};
use crate::engine::tables::{Encounter, FOOT, REACH};
use crate::engine::tactics::{Appraisal, Opening};
use crate::scenario::{Action, Combatant, Item};

impl Setup {
    /// Each different declaration that the rules allow, with its name; and the names of the magic that they do not.
    pub fn choices(&self, who: usize) -> (Vec<(String, Self)>, Vec<String>) {
        let (encounter, one) = (&*self.encounter, &self.encounter.scenario.combatants[who]);
        let state = &State { round: 1, ..self.opening.clone() };
        let (view, mut choices) = (View { encounter, state }, Vec::<(String, Self)>::new());
        let ordered =
            legal::legal(view, encounter.troops[who].members.start).filter_map(|own| opening(encounter, one, own));
        for (name, opening) in ordered.chain(self.unordered_opening(view, who)) {
            let policy = self.policy.opening_with(who, opening);
            if choices.iter().all(|(other, _)| *other != name)
                && let Ok(notes) = vet::check_orders(encounter, &policy, who)
            {
                let setup =
                    Self::from_state(self.encounter.clone(), policy, self.opening.clone(), self.takes_shortcuts);
                choices.push((name, Self { notes, ..setup }));
            }
        }
        let magic = (0..one.magic.len() as u8).filter_map(|nth| opening(encounter, one, Intent::Cast(nth)));
        let untried =
            magic.map(|(name, _)| name).filter(|name| choices.iter().all(|(tried, _)| tried != name)).collect();
        (choices, untried)
    }

    /// What default play would declare, if no order gives the same.
    fn unordered_opening(&self, view @ View { encounter, state }: View, who: usize) -> Option<(String, Opening)> {
        let (opening, troop) = (Opening { action: Action::Auto, magic: None }, &encounter.troops[who]);
        let (policy, appraisal, mut state) =
            (self.policy.opening_with(who, opening), &mut Appraisal::default(), state.clone());
        state.sides[troop.side].plan = policy.plans(view, appraisal)[troop.side];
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
fn opening(encounter: &Encounter, one: &Combatant, intent: Intent) -> Option<(String, Opening)> {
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
            return Some((name, Opening { action, magic: Some(nth) }));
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
    Some((name, Opening { action, magic: None }))
}
