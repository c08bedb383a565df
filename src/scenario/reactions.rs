//! What a trait does when its trigger comes, and to whom.

use std::sync::Arc;

use super::effects::{Consequence, CreatureFact, Effect, read_formula};
use super::fields;
use super::modifiers::Trigger;
use super::traits::TraitNames;
use crate::formula::{Formula, Scope};
use crate::input::Reader;
use crate::names;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Whom {
    /// The other party to the attack or wound.
    Foe,
    Owner,
    Foes,
    /// The owner among them.
    Friends,
}

impl Whom {
    fn is_spread(self) -> bool {
        matches!(self, Self::Foes | Self::Friends)
    }
}

#[derive(Clone, Debug)]
pub struct Reaction {
    pub trigger: Trigger,
    pub when: Option<Formula>,
    /// `when` asks about a foe or a distance, and so of each creature that the trait could spread to.
    pub asks_of_each: bool,
    pub on: Whom,
    /// Feet, and how many it takes, where it falls on foes or friends.
    pub within: Option<i32>,
    pub targets: Option<usize>,
    pub needs_a_hit: bool,
    /// A foe who has the condition that it gives turns on another.
    pub turns_aside: bool,
    /// The charges that it takes from the item whose trait it is.
    pub costs: u8,
    pub effect: Arc<Effect>,
}

impl Reaction {
    /// Whether foes who come near in the course of a round meet it then, as they do a stench.
    #[inline]
    pub fn meets_arrivals(&self) -> bool {
        self.trigger == Trigger::Declaring && self.on == Whom::Foes && self.within.is_some() && self.targets.is_none()
    }

    /// Whether it falls on those about its owner.
    #[inline]
    pub fn is_spread(&self) -> bool {
        self.on.is_spread()
    }

    pub(super) fn read(own: &Reader, name: &str, known: &TraitNames) -> Option<Self> {
        use Trigger::*;
        let faults = own.findings.faults();
        let trigger = own.choice("trigger", &Trigger::ALL);
        let mut scope = Scope::new(CreatureFact::NAMES, true);
        let when = read_formula(own, &mut scope, "when", name);
        let instead = read_formula(own, &mut scope, "instead", name).map(Consequence::Instead);
        let blows = [("extra_blow", Consequence::ExtraBlow), ("lashes_out", Consequence::LashesOut)];
        let blows = blows.into_iter().filter(|(field, _)| own.is_on(field)).map(|(_, blow)| blow);
        let first = instead.into_iter().chain(blows).collect();
        let effect = Effect::read(own, name, &mut scope, known, first);
        let on = own.choice("on", &[Whom::Foe, Whom::Owner, Whom::Foes, Whom::Friends]).unwrap_or(match trigger {
            Some(Hitting) => Whom::Foe,
            Some(Gazing) if !own.is_on("lashes_out") => Whom::Foes,
            _ => Whom::Owner,
        });
        let spreads = ["within", "targets"].into_iter().find(|field| own.has(field));
        let names_a_foe = |formula: &Formula| formula.names().iter().any(|&(_, of_target)| of_target);
        let mut formulas = when.iter().chain(effect.iter().flat_map(Effect::formulas));
        let has_no_foe = matches!(trigger, Some(Start | Declaring | Gazing | EndOfRound | Always));
        let lacks_a_foe = has_no_foe && on == Whom::Owner && formulas.any(names_a_foe);
        drop(formulas);
        let refuse = |field: &str, cause: &str, mend: &str| own.refuse(field, format!("{name} {cause}"), mend);
        match (trigger, effect) {
            _ if own.findings.faults() > faults => None,
            (None, None) if when.is_none() && !own.has("save") && spreads.is_none() && on == Whom::Owner => None,
            (_, None) if when.is_some() && ["to_hit", "to_be_hit", "save_bonus"].iter().any(|key| own.has(key)) => {
                refuse(
                    "when",
                    "has a modifier, which holds always and cannot wait for a `when`",
                    "give it as a `condition`; or in a house rule write it into [attacks], as in hits = \"roll - 2 * (hp <= full_hp / 2) >= needed\"",
                )
            }
            (None, _) => refuse(
                "name",
                "does something, but has no trigger to say when",
                &format!("add a trigger: {}", names::listed(fields::TRIGGERS, "or")),
            ),
            (_, None) => refuse(
                "trigger",
                "has a trigger, but nothing happens when it comes",
                "add damage, healing, lingering, condition, ends, drains, saps, scars, summons, tally, instead or extra_blow",
            ),
            _ if own.has("wielding") => refuse(
                "wielding",
                "cannot ask what is wielded in a table with a trigger",
                "use a `when` formula, such as \"blow\" or \"attack == 2\"",
            ),
            (Some(Always), Some(effect)) if !is_an_aura(own, on, &effect) => refuse(
                "trigger",
                "is always at work, and so can only give a condition to those about its owner, for as long as they are near",
                "keep to on = \"friends\" or \"foes\", within and condition; for anything more, write trigger = \"declaring\"",
            ),
            _ if lacks_a_foe => refuse(
                "trigger",
                "asks for a `target.` name, but no foe has a part in its trigger",
                "add on = \"foes\", or choose a trigger such as \"hitting\"",
            ),
            _ if has_no_foe && on == Whom::Foe => refuse(
                "on",
                "has a trigger in which no foe has a part",
                "write on = \"self\" or \"foes\", or choose a trigger such as \"hitting\"",
            ),
            _ if spreads.is_some() && !on.is_spread() => {
                refuse(spreads?, "falls on just one creature", "add on = \"foes\" or \"friends\"")
            }
            _ if own.has("instead") && !matches!(trigger, Some(AboutToHit | AboutToBeHit | Holding)) => refuse(
                "instead",
                "can change a hit only before it lands",
                "write trigger = \"about to hit\", \"about to be hit\" or \"holding\"",
            ),
            _ if own.is_on("extra_blow") && !matches!(trigger, Some(Missing | Hitting | Felling)) => refuse(
                "extra_blow",
                "can add a blow only after one of its owner's own",
                "write trigger = \"felling\", \"hitting\" or \"missing\"",
            ),
            _ if own.is_on("turns_aside")
                && (trigger != Some(BeingAttacked) || on != Whom::Foe || !own.has("condition")) =>
            {
                refuse(
                    "turns_aside",
                    "can turn aside only an attacker to whom it gives a condition",
                    "write trigger = \"being attacked\" and on = \"foe\", with a condition",
                )
            }
            _ if own.is_on("lashes_out") && (trigger != Some(Gazing) || on != Whom::Owner) => refuse(
                "lashes_out",
                "can make only its owner lash out, and only on its turn",
                "write trigger = \"gazing\", and take out `on`",
            ),
            (Some(trigger), Some(effect)) => Some(Self {
                trigger,
                asks_of_each: has_no_foe
                    && on.is_spread()
                    && when
                        .as_ref()
                        .is_some_and(|when| names_a_foe(when) || when.reads(CreatureFact::Distance as usize)),
                when,
                on,
                within: own.whole("within"),
                targets: own.whole("targets"),
                needs_a_hit: own.is_on("needs_a_hit"),
                turns_aside: own.is_on("turns_aside"),
                costs: 0,
                effect: effect.into(),
            }),
        }
    }

    pub(super) fn harms(&self) -> bool {
        self.effect
            .consequences
            .iter()
            .any(|own| matches!(own, Consequence::Damage(_) | Consequence::Lingering(_) | Consequence::Scars(_)))
    }
}

/// Whether a table does no more than keep up a condition on foes or friends.
fn is_an_aura(own: &Reader, on: Whom, effect: &Effect) -> bool {
    on.is_spread()
        && matches!(effect.consequences[..], [Consequence::Condition { rounds: None, on_save: false, .. }])
        && !["when", "affects", "save", "targets", "needs_a_hit"].iter().any(|field| own.has(field))
}
