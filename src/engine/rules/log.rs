//! What happens in a trial, as typed events. The report turns them into English.

use super::Fight;
use super::field::movement::Span;
use crate::dice::{Check, Dice, Roll};
use crate::engine::questions::area::Miss;
use crate::engine::questions::spellwork::Peril;
use crate::engine::questions::timing::Grounds;
use crate::engine::questions::{View, scenes, spellwork};
use crate::engine::state::{Act, ActKind, Casting, Declaration, Segment, Status};
use crate::engine::tables::{Id, Inches, MoraleResult};
use crate::rules::Activity;
use crate::scenario::TraitId;
use crate::sides::{BySide, Side};
use crate::tables::{Turning, Undead};

/// One figure's movement in a round, as it is planned.
#[derive(Clone, Debug)]
pub struct Move {
    pub actor: Id,
    pub towards: Id,
    pub charges: bool,
    pub span: Span,
    pub from: Inches,
    pub to: Inches,
    /// Inches a segment.
    pub pace: Inches,
    pub sets_off: u8,
    /// The segment in which it comes within reach of a foe who has room for it.
    pub contact: Option<u8>,
    /// How far it ends from the foe that it made for.
    pub gap: Inches,
}

/// Why a figure that meant to strike strikes no blow this round.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoBlow {
    Closing,
    OutOfReach,
    NoRoom,
    TooSlow,
    NoTime,
}

/// Where a figure is, and how it does, as a round begins.
#[derive(Clone, Copy, Debug)]
pub struct Snapshot {
    pub figure: Id,
    pub place: Inches,
    pub hp: i32,
    pub status: Status,
}

/// Spells, devices and potions are given by their place in their owner's list, as `magic`.
#[derive(Clone, Debug)]
pub enum Event {
    HitPoints {
        troop: usize,
        roll: Roll,
        points: Vec<i32>,
    },
    Surprise {
        rolls: BySide<i32>,
        lost: BySide<i32>,
    },
    /// The die fell on the face that a percentage only partly covers.
    CloseToSurprise {
        side: Side,
        percent: i32,
        roll: i32,
    },
    QuickToRecover {
        troop: usize,
        segments: i32,
    },
    Round {
        round: u16,
        free_segment: Option<u8>,
    },
    /// Everyone who is standing or helpless.
    Positions(Vec<Snapshot>),
    Declares {
        actor: Id,
        declaration: Declaration,
    },
    PicksAtRandom {
        actor: Id,
        target: Id,
    },
    RollsOnset {
        actor: Id,
        magic: u8,
        roll: Roll,
        segments: u16,
    },
    Reloads {
        actor: Id,
    },
    GetsReady {
        actor: Id,
    },
    /// Each standing figure's die.
    Initiative(Vec<(Id, u8)>),
    RollsDamageFirst {
        actor: Id,
        points: i32,
    },
    RollsForTiming {
        actor: Id,
        sides: u32,
        face: u32,
    },

    Moves(Move),
    /// It goes no farther than this, whatever was planned.
    Halts {
        actor: Id,
        at: Inches,
        after_segment: u8,
    },
    MovesBack {
        actor: Id,
        by: Inches,
        from_segment: i32,
    },
    StrikesNoBlow {
        actor: Id,
        why: NoBlow,
    },
    ChangesWeapons {
        actor: Id,
    },
    LosesAction {
        actor: Id,
        activity: Activity,
        clause: u8,
    },
    RunsOn {
        actor: Id,
        activity: Activity,
    },
    KeepsCasting {
        actor: Id,
        magic: u8,
        segments_left: u16,
    },
    HoldsSpell {
        actor: Id,
        reached_by: Id,
    },
    NoFreeAttack {
        actor: Id,
        target: Id,
    },

    /// What places an act that is still to come.
    Timed {
        actor: Id,
        clause: u8,
        routine: u8,
        grounds: Grounds,
    },
    /// What follows comes of the round's movement having gone so far.
    MovesOn {
        stage: u8,
    },
    /// `stage` is how far the round's movement has gone, and `begun` when casting began.
    Acts {
        act: Act,
        target: Option<Id>,
        segment: Option<f64>,
        stage: u8,
        begun: Option<f64>,
        /// For an attack on one who is casting, with the segment in which that casting begins.
        peril: Option<((u8, Peril), f64)>,
        always_last: bool,
    },
    Backstabs {
        to_hit: i32,
        times: i32,
    },
    Outflanks {
        target: Id,
        is_behind: bool,
    },
    ShieldIsSlung {
        target: Id,
    },
    PastTheShield {
        target: Id,
        stops: u8,
    },
    RunsOut {
        actor: Id,
    },
    /// An item has so many charges or doses left.
    Draws {
        owner: Id,
        store: u8,
        left: u8,
    },
    MayMisread {
        percent: u8,
        roll: u8,
    },
    KeepsItem {
        actor: Id,
        magic: u8,
        why: KeptBack,
    },
    FlaskLands {
        feet: u8,
        is_near: bool,
    },
    HoldsFire {
        actor: Id,
        target: Id,
    },
    NoRoomToShoot {
        actor: Id,
    },
    Strays {
        target: Id,
    },
    AtRange {
        inches: Inches,
        to_hit: i32,
        times: i32,
    },
    TurnsAside {
        actor: Id,
        from: Id,
        to: Option<Id>,
    },
    LashesOut {
        actor: Id,
        target: Id,
    },
    /// A spell stays where it was cast.
    Stays {
        feet_across: i32,
    },
    ComesInto {
        figure: Id,
        source: Id,
        is_a_wall: bool,
    },
    /// So far from its caster; with no `rounds`, for good.
    RaisesAWall {
        caster: Id,
        inches: Inches,
        is_solid: bool,
        rounds: Option<u16>,
    },
    StopsAtAWall {
        figure: Id,
    },
    /// It ends the round in a cloud, or in the heat of a wall.
    StaysIn {
        figure: Id,
        source: Id,
        is_a_wall: bool,
    },
    LeavesTheHeat {
        figure: Id,
    },
    WallEnds {
        caster: Id,
    },
    /// These will come, in so many rounds.
    Summons {
        summoner: Id,
        figures: Vec<Id>,
        comes_in: u16,
    },
    Arrive {
        figures: Vec<Id>,
    },
    Depart {
        figures: Vec<Id>,
    },
    /// A round passes with nobody of one side on the field.
    Lull,
    LosesConcentration {
        caster: Id,
    },
    ExtraBlow {
        actor: Id,
        target: Id,
    },
    Explodes {
        sides: u32,
        face: u32,
    },
    /// A trait changes what a hit does.
    Instead {
        points: i32,
    },
    Bleeds {
        figure: Id,
        left: i32,
        dies: bool,
    },
    PartingBlow {
        actor: Id,
        target: Id,
    },
    AttackRoll {
        needed: i32,
        check: Check,
    },
    HitsTheHelpless {
        target: Id,
    },
    TouchRoll {
        target: Id,
        needed: i32,
        check: Check,
    },
    Save {
        figure: Id,
        needed: i32,
        check: Check,
    },
    Unharmed {
        figure: Id,
        /// The condition that keeps it safe, if it is not so by nature.
        ward: Option<TraitId>,
    },
    Damage {
        figure: Id,
        points: i32,
        left: i32,
        by: Id,
        falls_at: i32,
        /// Whether it kills one who falls, where the fallen may be only down.
        is_fatal: Option<bool>,
    },
    Scarred {
        figure: Id,
    },
    Healed {
        figure: Id,
        left: i32,
    },
    Between(super::day::Happening),
    /// It goes out of the fight, or comes back into it.
    Becomes {
        figure: Id,
        status: Status,
    },

    RollsPoints {
        roll: Roll,
        points: i32,
    },
    Lingers {
        is_a_grip: bool,
        victim: Id,
        source: Id,
        roll: Roll,
    },
    Turns {
        kind: &'static Undead,
        turning: Turning,
        check: Check,
        number: i32,
    },
    CannotTurn,
    Resists {
        figure: Id,
        percent: i32,
        roll: i32,
    },
    Drained {
        figure: Id,
        levels: u8,
        left: u8,
    },
    Sapped {
        figure: Id,
        points: u8,
        left: u8,
    },
    Misses(Miss),
    Triggers {
        owner: Id,
        which: TraitId,
        is_a_condition: bool,
    },
    Keeps {
        figure: Id,
        which: TraitId,
        number: i16,
    },
    /// One try at a condition that magic of some level has given to this figure, and perhaps to others.
    Dispels {
        figure: Id,
        condition: TraitId,
        level: u8,
        roll: Option<i32>,
        ends: bool,
    },
    Gains {
        figure: Id,
        condition: TraitId,
    },
    Sheds {
        figure: Id,
        condition: TraitId,
    },
    RollsToKeepSpell {
        caster: Id,
        face: i32,
    },
    KeepsSpell {
        caster: Id,
    },
    LosesSpell {
        caster: Id,
        begun: f64,
        magic: u8,
    },

    /// `members` are those for whom the one roll is made.
    Morale {
        members: Vec<Id>,
        check: usize,
        roll: i32,
        added: i32,
        score: i32,
        result: MoraleResult,
    },
    Flees {
        actor: Id,
    },
    Pursued {
        actor: Id,
        pursuer: Id,
        is_caught: bool,
    },
    Binds {
        actor: Id,
        friend: Id,
    },
    Rouses {
        actor: Id,
        sleeper: Id,
    },
    CannotParley {
        actor: Id,
    },
    Parleys {
        speaker: Id,
        roll: i32,
        added: i32,
        band: usize,
    },
    /// The last act is over. What follows comes of the round's end.
    RoundEnds,
    Stalemate,
}

/// Logs a blow, shot, completion or turning.
pub fn tell_act<D: Dice>(fight: &mut Fight<D>, act: &Act, target: Option<Id>) {
    if !D::IS_TOLD {
        return;
    }
    let has_wave = fight.timings.moments.get(act.moment).has_wave();
    fight.tell(|view| {
        let casting = view.state[act.actor].magic.casting.filter(|_| matches!(act.kind, ActKind::Harm | ActKind::Help));
        let attacked = target.filter(|_| matches!(act.kind, ActKind::Blow | ActKind::Shot | ActKind::Harm));
        Event::Acts {
            act: *act,
            target,
            segment: act.segment.number().filter(|_| !has_wave),
            stage: stage(view, act),
            peril: attacked.and_then(|id| spellwork::peril(view, id, act).zip(view.state[id].magic.casting.map(begun))),
            always_last: view.state[act.actor].modifiers.strikes_last,
            begun: casting.map(begun),
        }
    });
}

/// How far the round's movement has gone by the time of an act.
pub fn stage(view: View, act: &Act) -> u8 {
    let in_a_free_segment = view.state.round == 0 && act.segment != Segment::NONE;
    scenes::scene(view, act).clamp(0, 11) as u8 + u8::from(in_a_free_segment)
}

/// The segment in which casting began; 0 for the start of the round.
pub fn begun(casting: Casting) -> f64 {
    casting.starts.number().unwrap_or(0.0).max(0.0)
}

/// Why a flask or a device that has been taken up is not used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeptBack {
    /// Friends would be splashed.
    InMelee,
    OutOfRange,
}
