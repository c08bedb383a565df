//! A spell under way: when it is exposed, what spoils it, and its going off (DMG 65).

use super::account::say;
use super::event::{Event, Kind};
use super::moment::{Segment, Tick};
use super::roller::Occasion;
use super::state::{Casting, Fate, Figure, Id};
use super::troop::Work;
use super::{Board, Fight, Observer};
use crate::dice::{Dice, Purpose};
use crate::rules::{Deed, Exposure, Luck, Spoiler};
use crate::scenario::Item;
use crate::tables::SaveKind;

impl Board {
    /// Whether it has a spell, scroll or device still to use.
    pub(super) fn has_spells(&self, figure: &Figure) -> bool {
        let works = &self.troops[usize::from(figure.troop)].works;
        works.iter().zip(0..).any(|(work, nth)| work.deed != Deed::Potion && figure.spent >> nth & 1 == 0)
    }
}

impl<'b, D: Dice, O: Observer> Fight<'b, D, O> {
    fn under_way(&self, id: Id) -> Option<(Casting, &'b Work)> {
        self.state[id].casting.map(|casting| (casting, &self.troop(id).works[usize::from(casting.work)]))
    }

    pub(super) fn is_casting_first_spell(&self, id: Id) -> bool {
        let figure = &self.state[id];
        matches!(figure.first_spell, Fate::Pending | Fate::Held)
            && figure.casting.is_some_and(|casting| Some(casting.work) == self.troop(id).first_spell)
    }

    /// Whether casting has begun by the time of an event, or counts as begun.
    fn has_begun(&self, casting: Casting, event: &Event) -> bool {
        self.board.rules.options.casting.exposed_from == Exposure::Declaration
            || event.act.segment == Segment::NONE
            || event.act.segment >= casting.starts
    }

    fn can_be_spoiled(&self, id: Id, event: &Event) -> bool {
        let options = &self.board.rules.options;
        self.under_way(id).is_some_and(|(casting, work)| {
            let together = options.casting.simultaneous_spoils
                && event.tick == casting.ends
                && matches!(event.act.kind, Kind::Blow | Kind::Shot);
            let fragile = work.deed == Deed::Spell || work.deed == Deed::Device && options.devices.spoilable;
            fragile
                && options.casting.spoiled_by != Spoiler::Nothing
                && self.has_begun(casting, event)
                && (event.tick < casting.ends || together)
        })
    }

    /// Notes an attack on a caster, and gives the armour class that casting costs.
    #[inline(never)]
    pub(super) fn threaten(&mut self, id: Id, event: &Event) -> i32 {
        if self.can_be_spoiled(id, event) && self.is_casting_first_spell(id) {
            self.state[id].threatened = true;
        }
        let figure = &self.state[id];
        let is_rapt = self
            .under_way(id)
            .is_some_and(|(casting, work)| work.deed == Deed::Spell && self.has_begun(casting, event));
        if !is_rapt
            || self.board.rules.options.casting.keeps_dexterity
            || figure.conditions.has(crate::scenario::Condition::Shielded)
                && figure.guard.ac < self.board.combatant(figure).ac
        {
            return 0;
        }
        (i32::from(self.board.combatant(figure).flat_footed().0) - i32::from(figure.guard.ac.0)).max(0)
    }

    /// A caster has been hit, or has failed a save, or has only taken damage.
    #[inline(never)]
    pub(super) fn jolt(&mut self, id: Id, event: &Event, damage: i32, hit: bool) {
        let rules = &self.board.rules.options.casting;
        let spoils = match rules.spoiled_by {
            Spoiler::Hit => hit || damage > 0 && rules.half_damage_spoils,
            Spoiler::Damage => damage > 0,
            Spoiler::Nothing => false,
        };
        if self.state[id].hp <= 0 {
            self.interrupt(id, event.tick);
        }
        if spoils && self.can_be_spoiled(id, event) {
            if self.keeps_spell(id, event, damage) {
                say!(self, "{} keeps the spell.", self.name(id));
            } else {
                self.lose_spell(id);
            }
        }
    }

    fn keeps_spell(&mut self, id: Id, event: &Event, damage: i32) -> bool {
        let (figure, troop) = (&self.state[id], self.troop(id));
        let combatant = self.board.combatant(figure);
        let mut facts = [0.0; Luck::NAMES.len()].to_vec();
        for (name, value) in [
            (Luck::Damage, damage),
            (Luck::Save, troop.saves[SaveKind::Spell as usize]),
            (Luck::Level, combatant.level.into()),
            (Luck::SpellLevel, self.under_way(id).map_or(0, |(_, work)| work.spell_level.into())),
            (Luck::Dex, combatant.dexterity.score.into()),
            (Luck::Hp, figure.hp),
        ] {
            facts[name as usize] = value.into();
        }
        facts.extend(&troop.numbers);
        // The die is the attacker's: one for each of its attacks, or for each victim of its spell.
        let nth = match event.act.kind {
            Kind::Harm => 1 << 15 | u32::from(id),
            kind => u32::from(kind == Kind::Shot) << 14 | event.act.nth(),
        };
        let mut occasion = Occasion::new(Purpose::Concentration, event.actor, nth);
        let keeps = self.reckon(&self.board.rules.options.casting.keeps, &facts, &mut occasion) != 0.0;
        for (_, face) in occasion.rolled {
            say!(self, "{} rolls {face} to keep the spell.", self.name(id));
        }
        keeps
    }

    /// Death or incapacity stops anything not finished by now, devices too.
    pub(super) fn interrupt(&mut self, id: Id, tick: Tick) {
        self.state.queued.retain(|(queued, _)| *queued != id);
        if self.state[id].casting.is_some_and(|casting| tick < casting.ends) {
            self.lose_spell(id);
        }
        self.state[id].spilled = false;
    }

    /// The spell is lost as if it had been cast.
    fn lose_spell(&mut self, id: Id) {
        if let Some((_, work)) = self.under_way(id) {
            say!(self, "{} loses {}.", self.name(id), work.name);
            if work.deed != Deed::Potion {
                self.record_lost_spell(id);
            }
            self.finish(id, Fate::Lost);
        }
    }

    fn finish(&mut self, id: Id, fate: Fate) {
        let Some((casting, work)) = self.under_way(id) else { return };
        let is_first = self.is_casting_first_spell(id);
        let next =
            self.state.queued.iter().position(|(queued, _)| *queued == id).map(|at| self.state.queued.remove(at).1);
        let figure = &mut self.state[id];
        if is_first {
            figure.first_spell = fate;
        }
        // A wand, staff or rod has charges enough for any fight.
        figure.spent |= u32::from(matches!(work.item, Item::Spell | Item::Scroll | Item::Potion)) << casting.work;
        figure.casting = next;
        figure.spilled &= next.is_some();
        self.state.spills.retain(|spill| spill.actor != id || spill.act.part != casting.work);
    }

    /// The spell goes off, unless it was lost on the way.
    pub(super) fn complete(&mut self, event: &Event) {
        let Some((_, work)) = self.under_way(event.actor).filter(|(casting, _)| casting.work == event.act.part) else {
            return;
        };
        let is_hostile =
            work.effect.is_some() && event.act.kind == Kind::Harm || work.effect.is_none() && work.deed != Deed::Potion;
        self.tell(event, Some(event.target).filter(|_| is_hostile));
        self.finish(event.actor, Fate::Cast);
        if let Some(effect) = work.effect.as_ref().filter(|_| !self.harmless) {
            self.take_effect(event, work, effect);
        }
    }
}
