//! Weighing all that a figure could do, and declaring the weightiest.

use smallvec::SmallVec;

use super::appraisal::{Appraisal, is_hard_to_place};
use super::{Player, Policy};
use crate::engine::questions::dying::{self, AT_DEATHS_DOOR};
use crate::engine::questions::{View, legal, reach, spellwork};
use crate::engine::state::{Approach, Declaration, Doubt, Intent, Reason};
use crate::engine::tables::{Few, Id, Wits};
use crate::scenario::{Aim, Item, Mark};
use crate::sides::Side;

/// What something is worth if it must wait a round.
pub const NEXT_ROUND: f32 = 0.5;
/// What a friend's life is worth, besides its weight in the fight.
pub const A_LIFE: f32 = 0.1;
/// What it is worth to live through a lost fight.
pub const GETTING_AWAY: f32 = 0.3;

/// One thing that a figure could do.
#[derive(Clone, Copy)]
pub struct Choice {
    pub declaration: Declaration,
    pub worth: f32,
    /// What it would be worth if nothing could go wrong, and what chiefly could.
    pub at_best: f32,
    pub doubt: Option<Doubt>,
    /// It only waits for a later round, which is better than going forward but no reason to do nothing meanwhile.
    pub is_a_wait: bool,
}

impl Choice {
    pub fn new(declaration: Declaration, worth: f32) -> Self {
        Self {
            declaration: Declaration { stands: false, ..declaration },
            worth,
            at_best: worth,
            doubt: None,
            is_a_wait: false,
        }
    }
}

pub type Choices = SmallVec<[Choice; 12]>;

/// A player, with the fight before it.
#[derive(Clone, Copy)]
pub struct Thinker<'a> {
    pub player: Player<'a>,
    pub appraisal: &'a Appraisal,
}

impl<'a> std::ops::Deref for Thinker<'a> {
    type Target = Player<'a>;

    fn deref(&self) -> &Player<'a> {
        &self.player
    }
}

impl Policy {
    #[inline(never)]
    pub(super) fn think(&self, view: View, appraisal: &mut Appraisal, id: Id) -> Declaration {
        let player = Player::new(view, self, id);
        // Against one foe, an order leaves nothing to weigh.
        if let Some((nth, reason)) = player.ordered_magic().filter(|_| view.encounter.size() == 2) {
            return player.declaration(Intent::Cast(nth), reason);
        }
        appraisal.update(view, self);
        self.decide(player, appraisal, true)
    }

    /// One who is asked out of its turn hears nobody else first.
    pub(super) fn decide(
        &self,
        player @ Player { view, id, .. }: Player,
        appraisal: &mut Appraisal,
        is_its_turn: bool,
    ) -> Declaration {
        // Those who stand together with nothing but their arms choose alike.
        let (figure, is_only_armed) = (player.figure, player.troop.magic.is_empty() && view.state.helpless.is_empty());
        let marks = [
            player.minds_its_wounds(),
            appraisal.of(id).keeps_out,
            player.has_a_bow_in_hand(),
            figure.conduct.key.engaged(),
        ];
        let viewpoint = (figure.troop, figure.place.at, figure.conditions, figure.place.may_charge_from, marks);
        let is_like_the_rest = is_only_armed
            && !player.can_turn()
            && figure.morale.worst.is_none()
            && figure.vitals.levels_lost == 0
            && player.is_rowless();
        if let Some((_, declaration)) = appraisal.last_archer.filter(|&(last, _)| is_like_the_rest && last == viewpoint)
        {
            return declaration;
        }
        appraisal.ratings[usize::from(id)].has_spoken = true;
        if let Some(declaration) = appraisal.recall(player).or_else(|| appraisal.squads.join(player, viewpoint)) {
            return declaration;
        }
        if is_its_turn {
            self.hear_friends(player, appraisal);
        }
        let thinker = Thinker { player, appraisal };
        let declaration = thinker.choose();
        let claims = match declaration.intent {
            Intent::Cast(nth) => thinker.claims(nth, declaration),
            Intent::TurnUndead => thinker.turned(),
            _ => Few::new(),
        };
        // No more join in than there are marks for.
        let is_for_others = claims.iter().any(|claim| claim.id != id);
        let squad = if is_for_others { player.squad_size().min(claims.len()) } else { player.squad_size() };
        claims.into_iter().for_each(|claim| claim.enter(&mut appraisal.ratings, squad));
        if is_for_others && figure.side == Side::First {
            appraisal.spare_the_rest(view, self);
        }
        if appraisal.course(id).pace > 0 && matches!(declaration.intent, Intent::Cast(_) | Intent::TurnUndead) {
            appraisal.hanging_back[figure.side] += squad as f32 * appraisal.of(id).staying;
        }
        // Those who are alike do not all go to the same friend.
        if declaration.intent == Intent::Bind {
            appraisal.binders[figure.side] += 1;
            return declaration;
        }
        appraisal.squads.form(player, viewpoint, declaration, squad);
        appraisal.last_archer = is_like_the_rest.then_some((viewpoint, declaration));
        declaration
    }

    /// The spell to begin once the one under way is done.
    pub fn second_spell(&self, view: View, appraisal: &mut Appraisal, id: Id, under_way: u8) -> Option<u8> {
        appraisal.forget();
        appraisal.update(view, self);
        let thinker = Thinker { player: Player::new(view, self, id), appraisal };
        let is_another_spell = |nth: u8| nth != under_way && thinker.troop.magic[usize::from(nth)].item == Item::Spell;
        let weighed = || {
            let mut choices = Choices::new();
            thinker.magic(|nth| is_another_spell(nth) && thinker.would_spend(nth), &mut choices);
            best(&choices).map(|own| own.declaration)
        };
        match thinker.next_on_its_list(is_another_spell).or_else(weighed)?.intent {
            Intent::Cast(nth) => Some(nth),
            _ => None,
        }
    }
}

/// Of equals, the first.
fn best<'a>(choices: impl IntoIterator<Item = &'a Choice>) -> Option<&'a Choice> {
    choices.into_iter().reduce(|best, own| if own.worth > best.worth { own } else { best })
}

impl Player<'_> {
    fn is_rowless(&self) -> bool {
        self.view.encounter.scenario.width.is_none() && !self.figure.place.is_charging
    }
}

impl Thinker<'_> {
    fn choose(&self) -> Declaration {
        if let Some((nth, reason)) = self.ordered_magic() {
            return self.cast_as_told(nth, reason);
        }
        if let Some(declaration) = self.next_on_its_list(|_| true) {
            return declaration;
        }
        let mut choices = Choices::new();
        // One who is told to cast does, and chooses only which.
        if let Some(action) = self.magic_action().filter(|_| self.is_listed()) {
            let is_wanted = |nth: u8| action.works(self.troop.magic[usize::from(nth)].item);
            self.magic(is_wanted, &mut choices);
            choices.retain(|own| matches!(own.declaration.intent, Intent::Cast(_)));
            let any = (0..self.troop.magic.len() as u8).find(|&nth| is_wanted(nth) && self.may_cast(nth));
            if let Some(declaration) =
                best(&choices).map(|own| own.declaration).or(any.map(|nth| self.cast_as_told(nth, Reason::Ordered)))
            {
                return declaration;
            }
        }
        choices.clear();
        choices.push(self.melee());
        // Friends begin their spells in the trust that it will step before them.
        if choices[0].declaration.reason == Reason::Screens && !matches!(self.ordered_aim(), Aim::Named(_)) {
            return choices[0].declaration;
        }
        [self.shooting(), self.turning(), self.rousing(), self.binding()]
            .into_iter()
            .flatten()
            .for_each(|own| choices.push(own));
        if !self.troop.magic.is_empty() {
            self.magic(|nth| self.would_spend(nth), &mut choices);
            choices.extend(self.backing_off());
        }
        let goes_forward = matches!(choices[0].declaration.intent, Intent::Strike(Approach::Best | Approach::Close))
            && choices[0].worth > 0.0;
        // One who goes to fight comes to a hurt friend's side anyway.
        choices.retain(|own| !(goes_forward && own.declaration.reason == Reason::FriendOutOfReach));
        if let Some(wait) = best(choices.iter().filter(|own| own.is_a_wait))
            .filter(|wait| wait.worth > choices[0].worth && (goes_forward || choices[0].worth == 0.0))
        {
            choices[0] = Choice::new(wait.declaration, 0.0);
        }
        let acts = || choices.iter().filter(|own| !own.is_a_wait);
        let chosen = best(acts()).unwrap_or(&choices[0]);
        let is_another = |intent: Intent| match (intent, chosen.declaration.intent) {
            (Intent::MoveUp(_), Intent::MoveUp(_)) => false,
            (one, other) => one != other,
        };
        let others = acts().filter(|own| is_another(own.declaration.intent) && own.at_best > 0.0);
        let runner_up = others.reduce(|best, own| if own.at_best > best.at_best { own } else { best });
        let runner_up =
            runner_up.map(|own| (own.declaration.intent, own.doubt.filter(|_| own.at_best > chosen.at_best)));
        let runner_up = self.spared().map(|nth| (Intent::Cast(nth), Some(Doubt::Spared))).or(runner_up);
        Declaration { runner_up, ..chosen.declaration }
    }

    fn would_spend(&self, nth: u8) -> bool {
        !self.appraisal.thrift.keeps(self.player, nth)
    }

    /// The spell that would reach and do more than its arms, if it were not being kept.
    fn spared(&self) -> Option<u8> {
        let own = self.appraisal.of(self.id);
        let kept = || own.best_magic.map(|(nth, _)| nth).filter(|&nth| !self.would_spend(nth));
        own.spared.or_else(kept).filter(|&nth| {
            let castable = &self.troop.magic[usize::from(nth)];
            let needs_clear_foes =
                is_hard_to_place(castable, self.troop) || spellwork::is_kept_out_of_melee(self.view, self.id, castable);
            castable.farthest() >= self.appraisal.course(self.id).gap
                && self.foes().iter().any(|&foe| self.could_take(nth, foe))
                && !(needs_clear_foes && reach::have_met(self.view.state))
        })
    }

    fn rousing(&self) -> Option<Choice> {
        let sleeper = self.could_rouse().then(|| reach::sleeper_at_hand(self.view.state, self.id))??;
        Some(Choice::new(
            self.declaration(Intent::Rouse, Reason::NoFoeToStrike),
            self.appraisal.of(sleeper).weight.max(f32::MIN_POSITIVE),
        ))
    }

    /// The surer the fight and the less time is left, the more a life counts.
    fn binding(&self) -> Option<Choice> {
        if !self.troop.minds_lives || !legal::allows(self.view, self.id, Intent::Bind) {
            return None;
        }
        let mut dying: Few<(i32, Id)> = dying::bleeding(self.view, self.troop.side).collect();
        dying.sort_unstable();
        let &(left, _) = dying.get(self.appraisal.binders[self.troop.side])?;
        let least = match left {
            ..=AT_DEATHS_DOOR => 1.0,
            _ if self.appraisal.course(self.id).is_beset => return None,
            _ => 0.0,
        };
        let worth = A_LIFE * (self.appraisal.lead(self.troop.side) / left as f32).max(least);
        Some(Choice::new(self.declaration(Intent::Bind, Reason::FriendIsDying), worth))
    }

    /// Whom it aims at, having picked out one of some kind. An order stands, and the dull do not pick.
    pub fn aim_at(&self, id: Id, mark: Mark) -> Aim {
        if self.picks_its_mark() { Aim::Chosen(self.view.troop(id).band, mark) } else { self.ordered_aim() }
    }

    pub fn picks_its_mark(&self) -> bool {
        self.given_aim().is_none() && self.troop.wits == Wits::Sharp
    }
}
