//! Whom a blow, shot or spell could be aimed at. Each answer follows from its question and the state alone,
//! so those who stand together can share one.

use super::reach::{Radius, Scene, Swing};
use super::{View, protection, room, spellwork};
use crate::engine::state::{Figure, Row, State, Tick};
use crate::engine::tables::{FOOT, Id, Inches, Needs};
use crate::scenario::{Aim, Mark};
use crate::sides::Side;
use crate::tables::Size;

/// A spell that picks several victims picks them this near its mark.
pub const NEAR_THE_MARK: Inches = 20 * FOOT;

/// Whether a figure is one of those whom an aim picks out.
pub fn is_picked(view: View, aim: Aim, id: Id) -> bool {
    match aim {
        Aim::Named(troop) => view.state[id].troop == troop,
        Aim::Chosen(band, _) => view.troop(id).band == band,
        Aim::Random | Aim::Casters | Aim::Weakest => false,
    }
}

/// A question whose answer is a list of figures, to be drawn from at random.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Search {
    pub foes: Side,
    pub sought: Sought,
    pub aim: Aim,
    /// The moment at which it is asked; `NEVER` as a round is declared.
    pub tick: Tick,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sought {
    /// A foe with `room` for a striker of that size. With a `quarry`, only that troop will do.
    Place { swing: Swing, room: Option<Size>, choosy: Choosy, quarry: Option<u16> },
    /// For a blow whose target has fallen.
    OtherFoe { swing: Swing, choosy: Choosy, sweeps: bool },
    /// For a shot. Only to a `shooter` who is struck at does a foe look other than it does to its neighbour.
    Mark { range: Radius, choosy: Choosy, shooter: Option<Id> },
    /// For a spell, given as a troop and a place in its list.
    Victim { range: Radius, magic: Option<(u16, u8)> },
    /// Everyone in a melee but the shooter, each as often as it is likely to be hit.
    Melee { about: Radius, scene: Scene, shooter: Option<Id> },
}

/// The troop of one whose weapon some foes may be proof against.
pub type Choosy = Option<u16>;

#[inline(always)]
pub fn choosy(view: View, id: Id) -> Choosy {
    view.troop(id).melee.as_ref().is_some_and(|weapon| weapon.may_be_useless).then_some(view.state[id].troop)
}

/// Nobody strikes at what its weapon cannot hurt, while there is any foe that it can.
pub fn worth_striking(view: View, choosy: Choosy) -> impl Fn(Id) -> bool {
    let troop = choosy.map(|troop| &view.encounter.troops[usize::from(troop)]);
    let troop = troop.filter(|troop| !protection::is_unable_to_hurt(view, troop.members.start));
    let weapon = troop.and_then(|troop| troop.melee.as_ref());
    move |foe| weapon.is_none_or(|weapon| protection::can_hurt(view, weapon, foe))
}

/// Whether a foe is in melee with anyone but the shooter.
pub fn is_among_friends(foe: &Figure, shooter: Option<Id>) -> bool {
    foe.conduct.key.engaged() | foe.this_round.placed & (Some(foe.conduct.target) != shooter)
}

/// Whether a figure has come into melee by the time of a scene.
pub fn has_joined(figure: &Figure, scene: Scene) -> bool {
    i32::from(figure.this_round.joined) < scene.unwrap_or(0).max(1)
}

/// Whether a shot at a foe could hit no friend.
pub fn is_clear(foe: &Figure, shooter: Option<Id>, scene: Scene) -> bool {
    !(is_among_friends(foe, shooter) & has_joined(foe, scene))
}

/// Fills a list with those who will do, and have the least of some drawbacks, which are given worst first.
/// Who is fit cannot be predicted, so this has no branch.
fn fittest<const N: usize>(
    found: &mut Vec<Id>,
    state: &State,
    among: &[Id],
    judge: impl Fn(Id, &Figure) -> (bool, [bool; N]),
) {
    found.resize(among.len(), 0);
    let (list, figures) = (&mut found[..], &state.figures[..]);
    let (mut least, mut kept) = ((1 << N) - 1, 0);
    for &id in among {
        let (will_do, drawbacks) = judge(id, &figures[usize::from(id)]);
        let unfitness =
            drawbacks.into_iter().fold(u8::from(!will_do), |worse, drawback| 2 * worse + u8::from(drawback));
        kept = std::hint::select_unpredictable(unfitness < least, 0, kept);
        least = least.min(unfitness);
        list[kept] = id;
        kept += usize::from(unfitness == least);
    }
    found.truncate(kept);
}

impl Search {
    pub fn gather(&self, view: View, found: &mut Vec<Id>) {
        let (state, aim) = (view.state, self.aim);
        match self.sought {
            Sought::Place { swing, room, choosy, quarry } => {
                self.gather_places(view, (swing, room), (choosy, quarry), found)
            }
            Sought::OtherFoe { swing, choosy, sweeps } => self.gather_other_foes(view, swing, choosy, sweeps, found),
            Sought::Mark { range, choosy, shooter } => self.gather_marks(view, range, choosy, shooter, found),
            Sought::Victim { range, magic } => self.gather_victims(view, range, magic, found),
            Sought::Melee { about, scene, shooter } => return self.gather_melee(state, about, scene, shooter, found),
        }
        match aim {
            Aim::Random => {}

            Aim::Named(troop) => keep_least(found, |foe| state[foe].troop != troop),
            Aim::Chosen(band, mark) => keep_least(found, |foe| {
                let health = || (i64::from(state[foe].vitals.hp) << u16::BITS) / i64::from(state[foe].vitals.full_hp);
                let is_tracked = view.encounter.needs.intersects(Needs::FULL_HIT_POINTS);
                (
                    view.troop(foe).band != band,
                    mark == Mark::LeastHurt && state[foe].this_round.is_marked,
                    mark != Mark::Any && state[foe].this_round.row != Row::Front,
                    match mark {
                        Mark::MostHurt if is_tracked => health(),
                        Mark::LeastHurt if is_tracked => -health(),
                        _ => 0,
                    },
                )
            }),
            Aim::Casters => keep_least(found, |foe| !spellwork::has_magic_left(view, foe)),
            Aim::Weakest => keep_least(found, |foe| state[foe].vitals.hp),
        }
    }

    fn gather_places(
        &self,
        view: View,
        (swing, room): (Swing, Option<Size>),
        (choosy, quarry): (Choosy, Option<u16>),
        found: &mut Vec<Id>,
    ) {
        let (state, is_worth_it) = (view.state, worth_striking(view, choosy));
        fittest(found, state, state.active(self.foes), |id, foe| {
            let is_open = swing.radius.takes_in(foe)
                && room.is_none_or(|size| room::has_room(size, foe))
                && swing.has_a_way_to(state, foe)
                && quarry.map_or_else(|| is_worth_it(id), |troop| foe.troop == troop);
            // One who is unseen, safe from surprise or stuck behind his friends, is the last resort.
            (is_open, [foe.modifiers.unseen, foe.this_round.sheltered | foe.this_round.behind])
        });
    }

    /// Any who wait behind are the last resort.
    fn gather_other_foes(&self, view: View, swing: Swing, choosy: Choosy, sweeps: bool, found: &mut Vec<Id>) {
        let (state, is_worth_it) = (view.state, worth_striking(view, choosy));
        for foes in <[_; 2]>::from(state.lines[self.foes].split_at(state.sides[self.foes].active)) {
            fittest(found, state, foes, |id, foe| {
                let is_open = can_be_turned_on(state, swing, foe, self.tick) && is_worth_it(id);
                (is_open, [foe.modifiers.unseen, sweeps && !view.troop(id).is_swept, foe.this_round.behind])
            });
            if !found.is_empty() {
                return;
            }
        }
    }

    /// A foe in range: a named one; else one that can be hurt, and that is not in melee.
    fn gather_marks(&self, view: View, range: Radius, choosy: Choosy, shooter: Option<Id>, found: &mut Vec<Id>) {
        let weapon = choosy.and_then(|troop| view.encounter.troops[usize::from(troop)].missile.as_ref());
        fittest(found, view.state, &view.state.lines[self.foes], |id, foe| {
            let is_proof = weapon.is_some_and(|weapon| !protection::can_hurt(view, weapon, id));
            let drawbacks = [
                foe.this_round.sheltered,
                self.aim != Aim::Named(foe.troop),
                is_proof,
                !is_clear(foe, shooter, range.scene),
            ];
            (foe.stands_at(self.tick) & range.finds(foe), drawbacks)
        });
    }

    /// A named foe; else one in range whom it would affect. As the spell goes off, only a foe in range will do.
    fn gather_victims(&self, view: View, range: Radius, magic: Option<(u16, u8)>, found: &mut Vec<Id>) {
        let View { encounter, state } = view;
        let castable = magic.map(|(troop, nth)| &encounter.troops[usize::from(troop)].magic[usize::from(nth)]);
        let effect = castable
            .and_then(|own| own.effect.as_ref())
            .map(|(delivery, effect)| (&encounter.effects[*effect as usize], delivery));
        fittest(found, state, &state.lines[self.foes], |id, foe| {
            let is_in_range = range.finds(foe);
            let (is_spared, has_it) = effect.map_or((false, false), |(effect, delivery)| {
                let is_spared =
                    !spellwork::affects_now(view, delivery, effect, id) || protection::is_proof(view, effect, id);
                (is_spared, foe.conditions.intersects(effect.condition))
            });
            let will_do = foe.stands_at(self.tick) & ((self.tick == Tick::NEVER) | is_in_range);
            (will_do, [self.aim != Aim::Named(foe.troop), is_spared, !is_in_range, has_it])
        });
    }

    /// A small figure counts half, and a large one half again (DMG 63). With no friend in it, the list is empty.
    fn gather_melee(&self, state: &State, about: Radius, scene: Scene, shooter: Option<Id>, found: &mut Vec<Id>) {
        found.clear();
        for side in [self.foes.other(), self.foes] {
            for &id in state.active(side) {
                let figure = &state[id];
                if figure.stands_at(self.tick)
                    && has_joined(figure, scene)
                    && about.takes_in(figure)
                    && Some(id) != shooter
                {
                    (0..figure.size as u8).for_each(|_| found.push(id));
                }
            }
            if found.is_empty() {
                return;
            }
        }
    }
}

/// Whether a blow that has lost its target could fall on this foe.
#[inline(always)]
pub fn can_be_turned_on(state: &State, swing: Swing, foe: &Figure, tick: Tick) -> bool {
    foe.stands_at(tick) & !foe.this_round.sheltered & swing.takes_in(state, foe)
}

fn keep_least<K: Ord + Copy>(found: &mut Vec<Id>, key: impl Fn(Id) -> K) {
    let least = found.iter().map(|&id| key(id)).min();
    found.retain(|&id| Some(key(id)) == least);
}
