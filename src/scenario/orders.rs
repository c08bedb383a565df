//! What a combatant declares, round by round.

use super::{Combatant, Item, Magic, Recipient, RollCall, Scenario, fields, folded};
use crate::input::{Node, Reader, quoted};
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
    /// `None` leaves that round's to default play.
    pub aims: Vec<Option<Aim>>,
    pub delays: Vec<u8>,
    /// The magic to use before any other, by its place in the list.
    pub opens_with: Option<u8>,
}

const AIMS: [(&str, Option<Aim>); 4] =
    [("random", Some(Aim::Random)), ("casters", Some(Aim::Casters)), ("weakest", Some(Aim::Weakest)), ("auto", None)];

fn read_opens_with(fields: &Reader, magic: &[Magic]) -> Option<u8> {
    let text = fields.text("opens_with").filter(|text| !names::same(text, "none"))?;
    let is_meant = |own: &Magic| names::same(&own.name, &text) || names::same(&own.as_a_choice(), &text);
    magic.iter().position(is_meant).map(|nth| nth as u8).or_else(|| {
        let mut known: Vec<&str> = magic.iter().map(|own| own.name.as_str()).collect();
        known.dedup();
        let mend =
            if known.is_empty() { "add it to `spells` or `items`".to_owned() } else { names::choices(&text, &known) };
        fields.refuse("opens_with", format!("there is no \"{text}\" among its spells and items to open with"), mend)
    })
}

impl Orders {
    pub(super) fn read(fields: &Reader, roll_call: &RollCall, magic: &[Magic]) -> Self {
        let aim = |node: &Node| {
            let text = fields.text_of("target", node)?;
            let named = roll_call.by_name.get(&folded(&text)).map(|&at| Some(Aim::Named(at as u16)));
            named.or(AIMS.iter().find(|(name, _)| names::same(name, &text)).map(|&(_, aim)| aim)).or_else(|| {
                let known =
                    roll_call.entries.iter().map(|(name, _)| name.as_str()).take(200).chain(AIMS.map(|(name, _)| name));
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
            opens_with: read_opens_with(fields, magic),
        }
    }

    /// The same, but for the first declaration. Later rounds go as they would have.
    pub fn opening(&self, action: Action, opens_with: Option<u8>) -> Self {
        let later = match self.actions[..] {
            // These orders are for one round only.
            [] | [Action::Cast | Action::Use | Action::Drink | Action::TurnUndead | Action::Parley] => &[Action::Auto],
            [_] => &self.actions[..],
            [_, ref later @ ..] => later,
        };
        Self { actions: [&[action], later].concat(), opens_with, ..self.clone() }
    }

    /// The same, aimed at a combatant. A spell's mark is for that round, and any other until it is down.
    pub fn aimed_at(&self, mark: usize) -> Self {
        let later: &[_] = match self.aims[..] {
            _ if self.opens_with.is_none() => &[],
            [] => &[None],
            [_] => &self.aims[..],
            [_, ref later @ ..] => later,
        };
        Self { aims: [&[Some(Aim::Named(mark as u16))], later].concat(), ..self.clone() }
    }

    /// The word for each round's target.
    pub fn targets<'a>(&self, scenario: &'a Scenario) -> Vec<&'a str> {
        let word = |aim: &Option<Aim>| match aim {
            Some(Aim::Named(at)) => scenario.combatants[usize::from(*at)].name.as_str(),
            _ => AIMS.iter().find(|(_, own)| own == aim).map_or("", |(word, _)| word),
        };
        self.aims.iter().map(word).collect()
    }

    /// The fields that would give a combatant these in place of its own, as they are typed in a file.
    pub fn as_fields(&self, one: &Combatant, scenario: &Scenario) -> Vec<String> {
        let field = |name: &str, words: Vec<&str>| match words.iter().map(|word| quoted(word)).collect::<Vec<_>>() {
            only if only.len() == 1 => format!("{name} = {}", only[0]),
            several => format!("{name} = [{}]", several.join(", ")),
        };
        let magic = self.opens_with.map_or("none".to_owned(), |nth| one.magic[usize::from(nth)].as_a_choice());
        let fields = [
            (self.actions != one.orders.actions, field("action", self.actions.iter().map(|own| own.name()).collect())),
            (self.opens_with != one.orders.opens_with, field("opens_with", vec![&magic])),
            (self.aims != one.orders.aims, field("target", self.targets(scenario))),
        ];
        fields.into_iter().filter(|(differs, _)| *differs).map(|(_, field)| field).collect()
    }

    /// The action for a round, counted from 1.
    #[inline]
    pub fn action(&self, round: usize) -> Action {
        self.actions.get(round - 1).or(self.actions.last()).copied().unwrap_or(Action::Auto)
    }

    #[inline]
    pub fn given_aim(&self, round: usize) -> Option<Aim> {
        *self.aims.get(round - 1).or(self.aims.last())?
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
    let (first, opening) = (combatant.orders.action(1), combatant.orders.opens_with);
    if let Some(magic) = opening.map(|nth| &combatant.magic[usize::from(nth)]).filter(|own| !first.works(own.item)) {
        let cause = format!("{name} cannot open with {}: its first action is to {}", magic.name, first.name());
        fields.fault("opens_with", cause, "take out one of the two");
    }
    // A spell with no effect defined may be meant for a friend, for all that can be told.
    let helps = combatant
        .magic
        .iter()
        .any(|magic| magic.delivery.as_ref().is_none_or(|delivery| delivery.on != Recipient::Foe));
    for aim in combatant.orders.aims.iter().flatten() {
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
