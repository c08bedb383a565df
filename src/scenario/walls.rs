//! Walls: things on the line that bar or burn.

use super::effects::read_formula;
use super::spellbook::level_scope;
use super::{Combatant, Spellbook};
use crate::formula::{Facts, Formula, NoDice, Scope};
use crate::input::{Findings, Reader};

/// The keys that only a wall has.
const KEYS: [&str; 4] = ["covers", "ring", "heat", "otherwise"];

/// The rest of its spell's effect falls on whoever passes through it.
#[derive(Debug)]
pub struct Wall {
    pub is_solid: bool,
    /// Formulas of its caster's level: square feet, and rounds. By default it shuts any corridor, for good.
    covers: Option<Formula>,
    stays: Option<Formula>,
    /// It can be cast round its caster's side, where it cannot reach from wall to wall.
    can_ring: bool,
    /// Damage as each round ends, for each 10 feet of its far side.
    pub heat: Vec<Formula>,
    /// The spell whose effect it has where the foe could go round it.
    otherwise: Option<String>,
}

fn at_level(formula: &Option<Formula>, level: u8) -> Option<f64> {
    formula.as_ref()?.evaluate(Facts::alone(&[level.into()]), &mut NoDice).ok()
}

impl Wall {
    pub(super) fn read(own: &Reader, name: &str, scope: &mut Scope) -> Option<Self> {
        let Some(is_solid) = own.choice("wall", &[true, false]) else {
            for key in KEYS.into_iter().filter(|key| own.has(key) && !own.has("wall")) {
                own.fault(key, format!("{name} has {key}, but is no wall"), "add wall = \"solid\" or \"passable\"");
            }
            return None;
        };
        for key in ["shape", "radius", "targets", "ground", "summons"].into_iter().filter(|key| own.has(key)) {
            own.fault(key, format!("{name} is a wall, and so cannot have {key}"), "keep one or the other");
        }
        let [covers, stays] = ["covers", "stays"].map(|key| {
            let formula = read_formula(own, &mut level_scope(), key, name)?;
            match formula.rolls_dice() {
                true => {
                    own.refuse(key, format!("{key} cannot be rolled for a wall"), "give a number, or a sum of level")
                }
                false => Some(formula),
            }
        });
        let about = format!("the heat of {name}");
        let heat = own.items("heat").iter().filter_map(|node| scope.compile(&about, node, own.findings)).collect();
        Some(Self { is_solid, covers, stays, can_ring: own.is_on("ring"), heat, otherwise: own.text("otherwise") })
    }

    /// Whether nobody can go round it, between walls so many feet apart and under a ceiling so high.
    pub fn shuts_the_way(&self, level: u8, width: Option<i32>, height: i32) -> bool {
        let fits = |width: i32| at_level(&self.covers, level).is_none_or(|most| most >= f64::from(width * height));
        self.can_ring || width.is_some_and(fits)
    }

    /// `None` if it is there for good.
    pub fn rounds(&self, level: u8) -> Option<f64> {
        at_level(&self.stays, level)
    }
}

/// Gives each wall that the foe could go round its other effect, or else says that it has none.
pub(super) fn fit(
    one: &mut Combatant,
    (width, height): (Option<i32>, i32),
    spellbook: &Spellbook,
    findings: &Findings,
) {
    for magic in &mut one.magic {
        let wall = magic.delivery.as_ref().and_then(|delivery| delivery.effect.wall());
        let Some(wall) = wall.filter(|wall| !wall.shuts_the_way(magic.caster_level, width, height)) else { continue };
        let why = match (width, at_level(&wall.covers, magic.caster_level)) {
            (Some(width), Some(most)) => format!("covers {most} square feet, too few for a way {width} by {height}"),
            _ => "shuts no way on open ground, with no `width`".to_owned(),
        };
        let other = wall.otherwise.as_ref().and_then(|name| spellbook.find(name, None));
        match other.filter(|other| other.delivery.is_some()) {
            Some(other) => {
                findings.detail(&one.name, format!("{} {why}, and so works as {}", magic.name, other.name));
                magic.delivery = other.delivery.clone();
            }
            None => findings.note(&one.name, format!("{} {why}, and does nothing here", magic.name)),
        }
    }
}
