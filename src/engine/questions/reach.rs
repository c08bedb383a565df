//! Who can get at whom: with a weapon, a missile, a spell or an aura. Nothing else decides it.
//!
//! On open ground no side has a barrier and everyone is in the front row, so distance is all that counts.

use std::sync::Arc;

use super::{View, legal, room};
use crate::engine::state::{Figure, Row, State};
use crate::engine::tables::{Castable, FOOT, Id, Inches, REACH, Troop};
use crate::scenario::{Delivery, Reach, Reaction, Recipient, Trigger};
use crate::sides::Side;

/// The segment of the round's movement at whose start figures are placed, or `None` for where they end it.
pub type Scene = Option<i32>;

pub fn gap(state: &State, scene: Scene, one: Id, other: Id) -> Inches {
    (state[one].place_in(scene) - state[other].place_in(scene)).abs()
}

pub fn nearest_foe(state: &State, id: Id) -> Option<Id> {
    state.foes(id).iter().copied().min_by_key(|&foe| gap(state, None, id, foe))
}

/// All that can be got at from one place.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Radius {
    from: Inches,
    length: Inches,
    cell: u8,
    pub scene: Scene,
}

impl Radius {
    pub fn new(figure: &Figure, length: Inches, scene: Scene) -> Self {
        Self { from: figure.place_in(scene), length, cell: figure.place.cell, scene }
    }

    /// Those who are near enough to be in melee with a figure (DMG 66).
    pub fn of_melee(figure: &Figure, scene: Scene) -> Self {
        Self::new(figure, REACH, scene)
    }

    pub fn of_bowshot(view: View, id: Id, scene: Scene) -> Self {
        Self::new(&view.state[id], view.troop(id).ranges[2], scene)
    }

    /// Whoever is in reach is always near enough to a trait that spreads.
    pub fn of_trait(owner: &Figure, reaction: &Reaction, scene: Scene) -> Self {
        Self::new(owner, reaction.within.map_or(Inches::MAX, |feet| (feet * FOOT).max(REACH)), scene)
    }

    #[inline(always)]
    pub fn takes_in(self, other: &Figure) -> bool {
        self.falls_short_by(other) <= 0
    }

    /// One who is invisible and out of reach is nobody's mark.
    pub fn sees(self, other: &Figure) -> bool {
        !other.modifiers.unseen || Self { length: REACH, ..self }.takes_in(other)
    }

    /// Whether a foe can be aimed at.
    pub fn finds(self, other: &Figure) -> bool {
        self.takes_in(other) & self.sees(other)
    }

    /// Beyond a wall, only those who are in reach can be got at; and a solid one leaves nobody so near.
    pub fn falls_short_by(self, other: &Figure) -> Inches {
        let length = if other.place.cell == self.cell { self.length } else { self.length.min(REACH) };
        (other.place_in(self.scene) - self.from).abs() - length
    }
}

/// Whether two figures end the round's movement near enough to be in melee.
#[inline(always)]
pub fn adjoin(state: &State, one: Id, other: Id) -> bool {
    Radius::of_melee(&state[one], None).takes_in(&state[other])
}

pub fn sees(state: &State, id: Id, foe: Id) -> bool {
    Radius::of_melee(&state[id], None).sees(&state[foe])
}

/// Whether no wall keeps one figure from another, at any range.
pub fn has_a_line(state: &State, one: Id, other: Id) -> bool {
    state[one].place.cell == state[other].place.cell || adjoin(state, one, other)
}

/// Whether any foe adjoins a figure.
pub fn is_beset(state: &State, id: Id) -> bool {
    foes_about(state, id, Radius::of_melee(&state[id], None)).iter().any(|&foe| adjoin(state, id, foe))
}

/// The other side's line; or nobody, if none of it has ever come within a radius. That spares each of an army a search.
pub fn foes_about(state: &State, id: Id, radius: Radius) -> &[Id] {
    let foes = state[id].side.other();
    if forwardness(foes, radius.from) - state.sides[foes].advance.0 > radius.length { &[] } else { &state.lines[foes] }
}

/// Whether the sides have drawn so near, or so far passed each other, that anyone might strike.
pub fn could_meet(state: &State) -> bool {
    fronts_are_within(state, 2 * REACH)
}

fn fronts_are_within(state: &State, inches: Inches) -> bool {
    let front = |side| state.active(side).iter().map(|&id| forwardness(side, state[id].place.at)).max();
    front(Side::First).zip(front(Side::Second)).is_none_or(|(one, other)| one + other >= -inches)
}

/// Whether any foe within long range passes a test.
pub fn can_shoot(view: View, id: Id, test: impl Fn(Id) -> bool) -> bool {
    let bowshot = Radius::of_bowshot(view, id, None);
    legal::shots_left(view, id) > 0
        && view.state.foes(id).iter().any(|&foe| bowshot.finds(&view.state[foe]) && test(foe))
}

/// Point blank, or short, medium or long range: 0 to 3.
pub fn range_of_a_shot(troop: &Troop, inches: Inches) -> u8 {
    let beyond = |end: Inches| u8::from(inches > end);
    beyond(troop.point_blank) * (1 + beyond(troop.ranges[0]) + beyond(troop.ranges[1]))
}

/// Even an order cannot be carried out by touch on a foe who is out of reach.
pub fn has_a_mark(state: &State, id: Id, castable: &Castable) -> bool {
    let needs_a_foe = |(own, _): &(Arc<Delivery>, u32)| own.reach != Reach::Any && own.on == Recipient::Foe;
    castable.area.is_some() || !castable.effect.as_ref().is_some_and(needs_a_foe) || is_beset(state, id)
}

/// A pace as haste and slow leave it.
pub fn stride(figure: &Figure, inches: Inches) -> Inches {
    inches << u8::from(figure.modifiers.hasted)
        >> u8::from(figure.modifiers.slowed)
        >> u8::from(figure.modifiers.hobbled)
}

pub fn could_charge_home(view: View, id: Id, foe: Id) -> bool {
    let short_by = Radius::of_melee(&view.state[id], None).falls_short_by(&view.state[foe]);
    short_by <= 10 * stride(&view.state[id], view.troop(id).charge)
}

/// All that a figure can strike.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Swing {
    pub radius: Radius,
    /// Where it ends the round, and its row there.
    at: Inches,
    row: Row,
}

impl Swing {
    /// A spear or pole arm in the second row reaches past the friend in front.
    #[inline(always)]
    pub fn of(state: &State, id: Id, scene: Scene) -> Self {
        let figure = &state[id];
        let (at, row) = (figure.place.at, figure.this_round.row);
        let front = state.sides[figure.side].barrier.filter(|_| row == Row::Second);
        let past_a_friend = front.map_or(0, |front| (front - at).abs().min(REACH));
        Self { radius: Radius::new(figure, REACH + past_a_friend, scene), at, row }
    }

    #[inline(always)]
    pub fn takes_in(self, state: &State, foe: &Figure) -> bool {
        self.radius.takes_in(foe) & self.has_a_way_to(state, foe)
    }

    /// At a barred way only those who fit abreast strike, and only the front row is struck.
    pub fn has_a_way_to(self, state: &State, foe: &Figure) -> bool {
        !is_beyond_a_barrier(state, self.at, foe) || foe.this_round.row == Row::Front && self.row != Row::Back
    }
}

/// How far towards the other side's start a place is.
pub fn forwardness(side: Side, place: Inches) -> Inches {
    if side == Side::First { place } else { -place }
}

/// Whether a foe's side bars the way between it and a place.
pub fn is_beyond_a_barrier(state: &State, from: Inches, foe: &Figure) -> bool {
    state.sides[foe.side].barrier.is_some_and(|barrier| {
        let barrier = forwardness(foe.side, barrier);
        forwardness(foe.side, from) > barrier && forwardness(foe.side, foe.place.at) <= barrier
    })
}

/// Whether a foe cannot be got at, even by walking, for its friends who bar the way.
pub fn is_screened(state: &State, id: Id, foe: Id) -> bool {
    state[foe].this_round.row != Row::Front && is_beyond_a_barrier(state, state[id].place.at, &state[foe])
}

/// Whether a gaze finds any foe within its range.
pub fn is_in_sight(view: View, id: Id, scene: Scene) -> bool {
    let (figure, troop) = (&view.state[id], view.troop(id));
    let gazes =
        troop.parts.reacting.in_force(figure.conditions).filter(|own| own.modifiers.triggers.has(Trigger::Gazing));
    let mut radii = gazes.filter_map(|own| Some(Radius::of_trait(figure, own.reaction_at(troop.level)?.0, scene)));
    radii.any(|radius| view.state.lines[figure.side.other()].iter().any(|&foe| radius.takes_in(&view.state[foe])))
}

/// A friend in reach who could be woken, and whom nobody is waking yet.
pub fn sleeper_at_hand(state: &State, id: Id) -> Option<Id> {
    state.helpless.iter().copied().find(|&other| {
        let Figure { side, modifiers, this_round, .. } = &state[other];
        *side == state[id].side && modifiers.can_be_roused && !this_round.is_being_roused && adjoin(state, id, other)
    })
}

/// Whether the fronts of the two sides are in reach of each other, or have passed.
pub fn have_met(state: &State) -> bool {
    fronts_are_within(state, REACH)
}

/// Whether any foe in a figure's reach has room for it.
pub fn has_a_place(view: View, id: Id) -> bool {
    let (state, swing, size) = (view.state, Swing::of(view.state, id, None), room::needed_by(view, id));
    foes_about(state, id, swing.radius)
        .iter()
        .any(|&foe| swing.takes_in(state, &state[foe]) && size.is_none_or(|size| room::has_room(size, &state[foe])))
}
