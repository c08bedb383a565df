//! In an army, like figures who stand alike take one decision between several of them. Each decision looks over every
//! foe, so this keeps a round's cost in line with the figures, and not with their square.

use super::Player;
use super::appraisal::Viewpoint;
use crate::engine::questions::legal;
use crate::engine::state::{Declaration, Morale, Row, Spellwork};

/// A group is split into no more than twice so many squads, each of which sees what those before it have declared.
const SQUADS: usize = 16;

/// All that makes one of a group choose otherwise than another.
#[derive(PartialEq)]
struct Likeness {
    viewpoint: Viewpoint,
    row: Row,
    magic: Spellwork,
    morale: Morale,
    levels_lost: u8,
    is_hurt: bool,
}

/// What each squad has decided, and how many more it has room for.
#[derive(Default)]
pub struct Squads(Vec<(Likeness, Declaration, usize)>);

impl Player<'_> {
    pub(super) fn squad_size(&self) -> usize {
        (self.troop.members.len().min(self.view.state.lines[self.figure.side].len()) / SQUADS).max(1)
    }

    fn likeness(&self, viewpoint: Viewpoint) -> Likeness {
        let (figure, vitals) = (self.figure, &self.figure.vitals);
        let magic = Spellwork { first_spell: Default::default(), threatened: false, ..figure.magic };
        let morale = Morale { worst: figure.morale.worst, ..Morale::default() };
        let (row, is_hurt) = (figure.this_round.row, vitals.hp < vitals.full_hp);
        Likeness { viewpoint, row, magic, morale, levels_lost: vitals.levels_lost, is_hurt }
    }
}

impl Squads {
    pub fn forget(&mut self) {
        self.0.clear();
    }

    /// What a squad of its like has decided, if one has room for it.
    pub fn join(&mut self, player: Player, viewpoint: Viewpoint) -> Option<Declaration> {
        let likeness = (!self.0.is_empty()).then(|| player.likeness(viewpoint))?;
        let at = self.0.iter().position(|(own, ..)| *own == likeness)?;
        let (_, declaration, room) = &mut self.0[at];
        let declaration = Some(*declaration).filter(|own| legal::allows(player.view, player.id, own.intent));
        *room -= 1;
        if *room == 0 || declaration.is_none() {
            self.0.swap_remove(at);
        }
        declaration
    }

    pub fn form(&mut self, player: Player, viewpoint: Viewpoint, declaration: Declaration, size: usize) {
        if size > 1 {
            self.0.push((player.likeness(viewpoint), declaration, size - 1));
        }
    }
}
