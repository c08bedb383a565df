//! What one combatant could declare in the first round.

use super::{Action, Combatant, Item, Magic, REACH_FEET, Scenario};
use crate::error::Fault;
use crate::names;

/// A first declaration, and the scenario in which it is ordered. Later rounds go as they would have.
pub struct Choice {
    pub label: String,
    pub is_magic: bool,
    pub scenario: Scenario,
}

impl Scenario {
    /// The place of the combatant that a name means.
    pub fn find(&self, name: &str) -> Result<usize, Fault> {
        let known: Vec<&str> = self.combatants.iter().map(|one| one.name.as_str()).collect();
        let at =
            known.iter().position(|own| *own == name).or_else(|| known.iter().position(|own| names::same(own, name)));
        let mend = || names::choices(name, &known[..known.len().min(30)]);
        at.ok_or_else(|| Fault::new(format!("there is no combatant called \"{name}\""), mend()))
    }

    /// Each declaration that a combatant has the means for. The ruleset may yet refuse one.
    pub fn choices(&self, who: usize) -> Vec<Choice> {
        let one = &self.combatants[who];
        let choice = |label: String, action, magic: Option<usize>| {
            let mut scenario = self.clone();
            scenario.combatants[who].open_with(action, magic);
            Choice { label, is_magic: magic.is_some(), scenario }
        };
        let is_left_out = |magic: &Magic| self.omissions.left_out.iter().any(|own| own.name == magic.name);
        let mut choices: Vec<Choice> = Vec::new();
        for (nth, magic) in one.magic.iter().enumerate().filter(|(_, magic)| !is_left_out(magic)) {
            let action = [Action::Cast, Action::Drink, Action::Use].into_iter().find(|own| own.works(magic.item));
            let label = match (magic.item, magic.book, magic.time) {
                (Item::Spell, None, Some(time)) if magic.time_given => format!("{} ({time} segments)", magic.name),
                _ => magic.name.clone(),
            };
            if choices.iter().all(|other| other.label != label) {
                choices.extend(action.map(|action| choice(label, action, Some(nth))));
            }
        }
        let weapon = one.melee.as_ref().map(|own| own.weapon.as_ref().map(|weapon| weapon.name.as_str()));
        let armed = |verb: &str| weapon.map(|name| name.map_or(verb.to_owned(), |name| format!("{verb} with {name}")));
        let (is_apart, moves) = (self.distance > REACH_FEET, one.movement > 0);
        let faces_undead = self.on_side(one.side.other()).any(|foe| foe.undead);
        let others = [
            (Action::Strike, armed("strike").filter(|_| !is_apart)),
            (Action::Shoot, one.shooting.as_ref().map(|own| format!("shoot {}", own.missile.name))),
            (Action::Charge, armed("charge").filter(|_| is_apart && moves)),
            (Action::Close, armed("close").filter(|_| is_apart && moves)),
            (Action::Set, weapon.flatten().filter(|_| is_apart).map(|name| format!("set {name}"))),
            (Action::Wait, Some("wait".to_owned()).filter(|_| is_apart)),
            (Action::TurnUndead, one.turning_level().filter(|_| faces_undead).map(|_| "turn undead".to_owned())),
        ];
        choices.extend(others.into_iter().filter_map(|(action, label)| Some(choice(label?, action, None))));
        choices
    }
}

impl Combatant {
    fn open_with(&mut self, action: Action, magic: Option<usize>) {
        let later = match self.orders.actions[..] {
            // These orders are for one round only.
            [] | [Action::Cast | Action::Use | Action::Drink | Action::TurnUndead | Action::Parley] => {
                vec![Action::Auto]
            }
            [standing] => vec![standing],
            [_, ref later @ ..] => later.to_vec(),
        };
        self.orders.actions = [action].into_iter().chain(later).collect();
        let Some(nth) = magic else { return };
        let charges = nth..nth + 1 + usize::from(self.magic[nth].is_used_twice);
        let once = |own: &Magic| Magic { is_memorised: false, is_endless: false, ..own.clone() };
        let first: Vec<Magic> = self.magic[charges.clone()].iter().map(once).collect();
        if !self.magic[nth].is_endless {
            self.magic.drain(charges);
        }
        self.magic.splice(..0, first);
    }
}
