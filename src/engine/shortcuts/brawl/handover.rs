//! Taking a trial over from the plain rules, and handing it back.

use super::blows::Others;
use super::places::{Places, Striker};
use super::schedule::Schedule;
use super::tables::BrawlTables;
use super::{Brawl, Brawler, Hold};
use crate::dice::Seeded;
use crate::engine::questions::{dying, timing};
use crate::engine::rules::Fight;
use crate::engine::rules::attacks::out;
use crate::engine::rules::magic::conditions;
use crate::engine::state::{Act, Figure, MOST_FREE_SEGMENTS, Tick};
use crate::engine::tables::{Id, Measures, Needs, ROOM};
use crate::limits;
use crate::sides::{BySide, Side};

impl<'t> Brawl<'t> {
    pub(super) fn new<'e: 't>(fight: &Fight<'e, Seeded>, tables: &'t BrawlTables) -> Self {
        let encounter = fight.encounter;
        let brawler = |&Figure { troop, roller, side, size, shares, vitals, .. }: &Figure| {
            // Room is only taken where there can be a crowd.
            let shares = if encounter.needs.intersects(Needs::CROWD) { shares } else { [0; 3] };
            let bulkiest = tables.tastes.iter().filter(|own| own.side != side).map(|own| shares[own.size]).max();
            Brawler {
                hp: vitals.hp,
                out_at: vitals.out_at,
                troop,
                roller,
                first_row: troop * tables.shared.faces,
                taste: tables.taste_of[usize::from(troop)],
                size: size as u8 - 1,
                target: 0,
                rolls: 0,
                side,
                incapacity: vitals.incapacity,
                rounds_hurt: 0,
                crowding: 0,
                shares,
                roomy_until: ROOM - bulkiest.unwrap_or(0),
                shield: encounter.troops[usize::from(troop)].shield_stops,
                shield_left: 0,
            }
        };
        Self {
            encounter,
            tables,
            dice: fight.dice,
            round: 0,
            figures: fight.opening.figures.iter().map(brawler).collect(),
            lines: BySide::default(),
            active: BySide::default(),
            helpless: Vec::new(),
            initiative: vec![0; fight.opening.initiative.len()],
            holds: Vec::new(),
            runs_out: Hold::FOR_GOOD,
            first_blood: BySide::default(),
            dealt: vec![0; encounter.troops.len()],
            places: Places { open: vec![Vec::new(); tables.tastes.len()], ..Places::default() },
            schedule: Schedule::new(tables.shared.ranks),
            others: Others::default(),
            struck: 0,
        }
    }

    pub(super) fn take_over(&mut self, fight: &Fight<Seeded>) {
        let state = &fight.state;
        for (own, Figure { vitals, this_round, .. }) in self.figures.iter_mut().zip(&state.figures) {
            (own.hp, own.out_at, own.incapacity) = (vitals.hp, vitals.out_at, vitals.incapacity);
            (own.rolls, own.rounds_hurt, own.crowding, own.shield_left) =
                (this_round.rolls, vitals.rounds_hurt, 0, own.shield);
        }
        (self.dice, self.round) = (fight.dice, state.round);
        self.lines.0.clone_from(&state.lines.0);
        self.helpless.clone_from(&state.helpless);
        self.active = BySide::with(|side| state.sides[side].active);
        self.first_blood = BySide::with(|side| state.sides[side].first_blood);
        self.runs_out = state.lasting.iter().map(|own| state.round + own.rounds).min().unwrap_or(Hold::FOR_GOOD);
        self.holds.clear();
        self.dealt.fill(0);
        self.places.waiting.clear();
        self.schedule.forget();
        self.others.forget();
    }

    /// `ended` is the last round whose end has been played.
    pub(super) fn hand_back(&mut self, fight: &mut Fight<Seeded>, ended: u16) {
        let (encounter, state) = (self.encounter, &mut fight.state);
        let began = std::mem::replace(&mut state.round, self.round);
        (state.beat, state.quiet_rounds) = (self.beat(), 0);
        for (own, figure) in self.figures.iter().zip(&mut state.figures) {
            let vitals = &mut figure.vitals;
            (vitals.hp, vitals.incapacity, vitals.rounds_hurt) = (own.hp, own.incapacity, own.rounds_hurt);
            (vitals.out_at, vitals.stops_at, figure.this_round.rolls) = (own.out_at, own.out_at, own.rolls);
            figure.vitals.status = out::status(figure);
        }
        state.take_census(encounter);
        state.lines.0.clone_from(&self.lines.0);
        self.helpless.retain(|&id| !self.figures[usize::from(id)].is_slain());
        state.helpless.clone_from(&self.helpless);
        self.helpless.iter().for_each(|&id| state[id].conduct.key = encounter.troop(id).idle_key);
        for side in Side::BOTH {
            (state.sides[side].active, state.sides[side].first_blood) = (self.active[side], self.first_blood[side]);
        }
        state.lasting.iter_mut().for_each(|own| own.rounds -= ended - began);
        for (troop, dealt) in encounter.troops.iter().zip(&self.dealt) {
            fight.outcome[Measures::DAMAGE + usize::from(troop.counts_for)] += dealt;
        }
        if encounter.needs.intersects(Needs::BLEEDING) {
            self.bleed(fight, [began, ended]);
        }
        if ended < self.round || !fight.state.is_decided() {
            self.give_conditions(fight, ended);
        }
    }

    /// What one who is down has bled by the end of some rounds. It loses nothing in the round in which it falls.
    fn bled(&self, fight: &Fight<Seeded>, id: Id, rounds: [u16; 2]) -> u16 {
        let [began, ended] = rounds.map(|round| MOST_FREE_SEGMENTS + round);
        let rounds = ended.saturating_sub(self.figures[usize::from(id)].out_at.beat().max(began));
        fight.state[id].vitals.bled.saturating_add(rounds.saturating_mul(self.tables.shared.bleeds))
    }

    /// Whether somebody might give the next round to a dying friend, which only the plain rules can play.
    pub(super) fn may_call_for_aid(&self, fight: &Fight<Seeded>) -> bool {
        self.tables.shared.tended.iter().any(|&id| {
            let (own, troop) = (&self.figures[usize::from(id)], self.encounter.troop(id));
            own.hp <= 0 && self.lines[own.side].len() > self.lines[own.side.other()].len() && {
                let bled = self.bled(fight, id, [fight.state.round, self.round]);
                let is_bleeding = !fight.state[id].vitals.is_bound && !troop.is_dead(own.hp, bled);
                is_bleeding && troop.left_to_bleed(own.hp, bled) <= dying::AT_DEATHS_DOOR
            }
        })
    }

    fn bleed(&self, fight: &mut Fight<Seeded>, rounds: [u16; 2]) {
        for id in self.encounter.troops.iter().filter(|troop| troop.can_be_down()).flat_map(|own| own.members.clone()) {
            if dying::is_bleeding(fight.view(), id) {
                fight.state[id].vitals.bled = self.bled(fight, id, rounds);
            }
        }
    }

    /// Given before the round, a condition lasts just as many round ends as it is given.
    fn give_conditions(&self, fight: &mut Fight<Seeded>, ended: u16) {
        for &Hold { victim, condition, until } in &self.holds {
            let now = Act::interval(fight.state[victim].vitals.out_at.min(Tick::new(self.beat(), 0).before()));
            let out_at = fight.state[victim].vitals.out_at;
            conditions::give(fight, &now, victim, victim, condition, (until - ended).min(limits::ROUNDS));
            fight.state[victim].vitals.out_at = out_at;
        }
        conditions::reach_moment(fight, Tick::NEVER);
    }

    /// With who is striking at whom, since those who break may draw parting blows.
    pub(super) fn hand_back_for_the_round_end(&mut self, fight: &mut Fight<Seeded>) {
        self.hand_back(fight, self.round - 1);
        fight.state.is_stirred = true;
        for &Striker { id, .. } in &self.places.strikers {
            let (Some(weapon), target) = (&self.encounter.troop(id).melee, self.figures[usize::from(id)].target) else {
                continue;
            };
            let key = timing::blow_key(fight.view(), id, weapon, target);
            let figure = &mut fight.state[id];
            (figure.conduct.key, figure.conduct.target, figure.this_round.placed) = (key, target, true);
        }
    }
}
