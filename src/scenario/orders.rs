//! What a combatant declares, round by round.

use super::{Combatant, Item, Recipient, RollCall, fields, folded};
use crate::input::{Node, Reader};
use crate::names;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// Does whatever should do most.
    Auto,
    Strike,
    Shoot,
    Cast,
    Use,
    Drink,
    TurnUndead,
    Close,
    Charge,
    Set,
    Wait,
    Parry,
    Flee,
    Parley,
    Backstab,
}

impl Action {
    #[rustfmt::skip]
    const ALL: [Self; 15] = [
        Self::Auto, Self::Strike, Self::Shoot, Self::Cast, Self::Use, Self::Drink, Self::TurnUndead, Self::Close,
        Self::Charge, Self::Set, Self::Wait, Self::Parry, Self::Flee, Self::Parley, Self::Backstab,
    ];

    pub fn name(self) -> &'static str {
        fields::ACTIONS[self as usize]
    }

    /// Whether it calls on that kind of magic.
    pub fn works(self, item: Item) -> bool {
        match self {
            Self::Auto => true,
            Self::Cast => item == Item::Spell,
            Self::Drink => item == Item::Potion,
            Self::Use => !matches!(item, Item::Spell | Item::Potion),
            _ => false,
        }
    }
}

/// How a target is chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Aim {
    Random,
    Casters,
    Weakest,
    /// A combatant or group, by its place in the scenario.
    Named(u16),
    /// No order, but default play's own pick: one of a band of creatures that are alike.
    Chosen(u16, Mark),
}

/// Which of those who are alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mark {
    Any,
    MostHurt,
    LeastHurt,
}

/// One entry for each round; the last action and target stand from then on.
#[derive(Clone, Debug)]
pub struct Orders {
    pub actions: Vec<Action>,
    pub aims: Vec<Aim>,
    pub delays: Vec<u8>,
}

impl Orders {
    pub(super) fn read(fields: &Reader, roll_call: &RollCall) -> Self {
        let aim = |node: &Node| {
            let text = fields.text_of("target", node)?;
            let policies = [("random", Aim::Random), ("casters", Aim::Casters), ("weakest", Aim::Weakest)];
            let named = roll_call.by_name.get(&folded(&text)).map(|&at| Aim::Named(at as u16));
            named.or(policies.iter().find(|(name, _)| names::same(name, &text)).map(|&(_, aim)| aim)).or_else(|| {
                let known = roll_call
                    .entries
                    .iter()
                    .map(|(name, _)| name.as_str())
                    .take(200)
                    .chain(policies.map(|(name, _)| name));
                let mend = names::suggest(&text, known, "give a combatant's name, or random, casters or weakest");
                fields
                    .findings
                    .keep(Err(node.place.fault(format!("there is no combatant called \"{text}\" to target"), mend)))
            })
        };
        Self {
            actions: fields
                .items("action")
                .iter()
                .filter_map(|node| fields.choice_of("action", node, &Action::ALL))
                .collect(),
            aims: fields.items("target").iter().filter_map(aim).collect(),
            delays: fields
                .items("delay")
                .iter()
                .filter_map(|node| fields.number_of("delay", node))
                .map(|delay| delay as u8)
                .collect(),
        }
    }

    /// The action for a round, counted from 1.
    #[inline]
    pub fn action(&self, round: usize) -> Action {
        self.actions.get(round - 1).or(self.actions.last()).copied().unwrap_or(Action::Auto)
    }

    #[inline]
    pub fn aim(&self, round: usize) -> Aim {
        self.aims.get(round - 1).or(self.aims.last()).copied().unwrap_or(Aim::Random)
    }

    /// The last round that has orders of its own.
    pub fn rounds(&self) -> usize {
        self.actions.len().max(self.aims.len()).max(self.delays.len())
    }
}

/// Refuses a declaration that the combatant has not the means to carry out.
pub(super) fn check(combatant: &Combatant, fields: &Reader, roll_call: &RollCall) {
    let name = &combatant.name;
    for &action in &combatant.orders.actions {
        let has_magic = combatant.magic.iter().any(|magic| action.works(magic.item));
        let (lack, mend) = match action {
            Action::Strike | Action::Charge | Action::Set | Action::Backstab if combatant.melee.is_none() => {
                ("has nothing to strike with", "give a weapon or damage")
            }
            Action::Shoot if combatant.shooting.is_none() => {
                ("has no missile weapon", "give one, as in missile = \"long bow\"")
            }
            Action::Cast if !has_magic => ("has no spell", "give one, as in cast = \"sleep\""),
            Action::Use if !has_magic => ("has no device", "give one, as in use = \"wand of lightning\""),
            Action::Drink if !has_magic => ("has no potion", "give one, as in drink = \"healing\""),
            Action::Close | Action::Charge | Action::Flee if combatant.movement == 0 => {
                ("has move = 0", "give a movement rate")
            }
            Action::TurnUndead if combatant.turning_level().is_none() => {
                ("is not a cleric, or a paladin of level 3 or more", "change the class, the level or the action")
            }
            Action::Backstab if combatant.thief_level().is_none() => {
                ("is not a thief or assassin", "give class = \"thief\"")
            }
            _ => continue,
        };
        fields.fault("action", format!("{name} cannot {}: it {lack}", action.name()), mend);
    }
    // A spell with no effect defined may be meant for a friend, for all that can be told.
    let helps = combatant
        .magic
        .iter()
        .any(|magic| magic.delivery.as_ref().is_none_or(|delivery| delivery.on != Recipient::Foe));
    for aim in &combatant.orders.aims {
        if let &Aim::Named(at) = aim
            && let (friend, side) = &roll_call.entries[usize::from(at)]
            && *side == combatant.side
            && !helps
        {
            fields.fault(
                "target",
                format!("{name} cannot attack {friend}, who is on the same side"),
                "name a combatant of the other side",
            );
        }
    }
}
