//! Which figure leads, which few go with it, and the order in which named things are shown.

use super::view::{At, Key, View};
use super::{averages, noise, words};
use crate::engine::Metric;
use crate::names;
use crate::simulate::{Estimate, Question};

/// A figure leads a sweep unless another moves this many times as far.
const OUTMOVED: f64 = 4.0;
/// A move smaller than this is no reason to change the subject.
const TRIFLE: f64 = 0.05;

/// A spell that is begun less often than this leaves something to be accounted for.
pub const ALWAYS: f64 = 0.995;

/// What is left over by two figures that add up to within this does not show when they are rounded.
const TOO_RARE: f64 = 0.0005;

impl<'r> View<'r> {
    fn everywhere(&self, key: Key) -> Vec<Estimate> {
        self.spread(&self.origin(), &self.free).iter().filter_map(|at| self.estimate(at, key)).collect()
    }

    /// The dimension that lists spells, if one does.
    pub fn spells(&self) -> Option<usize> {
        let field = |nth: usize| self.dimensions[nth].name.rsplit('.').next().unwrap_or_default();
        self.free.iter().copied().find(|&nth| ["spell", "cast"].iter().any(|own| names::same(own, field(nth))))
    }

    /// Its being lost, unless it is not always begun: a spell that is seldom begun is seldom lost.
    pub fn fate_of_the_spell(&self) -> Key<'r> {
        let (caster, cells) = (self.rivals[1], self.spread(&self.origin(), &self.free));
        let mut known = cells.iter().filter(|at| self.row(at, Key::new(Metric::SpellCast, caster)).is_some());
        let is_always_begun = known.all(|at| self.begun(at, caster) > ALWAYS);
        Key::new(if is_always_begun { Metric::SpellDisrupted } else { Metric::SpellCast }, caster)
    }

    /// The figure to lead with when none is asked for. `has` tells what is measured.
    pub(super) fn usual_headline(&self, has: impl Fn(&Key) -> bool) -> Option<Key<'r>> {
        // Against several monsters, the best spell is the one that does most.
        let gain =
            self.gain().filter(|&key| self.contest.is_some() && self.everywhere(key).iter().any(|own| own.value > 0.0));
        if gain.is_some() {
            return gain;
        }
        let ([one, other], ours) = (self.rivals, self.about.sides[0].as_str());
        let is_threatened = self.everywhere(Key::new(Metric::SpellThreatened, other)).iter().any(|own| own.value > 0.0);
        let order = Key { metric: Metric::ActsFirst, subject: one, versus: other };
        let of_a_fight = [Metric::Wins, Metric::AnyCasualty].map(|metric| (self.is_fight, Key::new(metric, ours)));
        let of_a_round = [
            (self.spells().is_some() && self.most_begun(other) > 0.0, Key::new(Metric::SpellCast, other)),
            (self.about.combatants.len() == 2, order),
            (is_threatened, self.fate_of_the_spell()),
            (true, Key::new(Metric::FirstBlood, ours)),
            (true, order),
        ];
        let fitting = of_a_fight.into_iter().chain(of_a_round).filter(|(fits, key)| *fits && has(key));
        let mut usual: Vec<Key> = fitting.map(|(_, key)| key).collect();
        // First blood is only a last resort, and the order of round 1 is not what a whole fight is about.
        let first = *usual.first()?;
        usual.retain(|key| match key.metric {
            Metric::FirstBlood => {
                *key == first || !has(&Key::new(Metric::SpellCast, other)) && first.metric < Metric::Wins
            }
            Metric::ActsFirst => *key == first,
            _ => self.spells().is_none() || first.metric != Metric::SpellCast || *key == first,
        });
        // How far a figure surely moves: noise is no movement.
        let moves = |key: &Key| {
            let all = self.everywhere(*key);
            let top = all.iter().map(|own| own.low).fold(f64::MIN, f64::max);
            (top - all.iter().map(|own| own.high).fold(f64::MAX, f64::min)).max(0.0)
        };
        let farthest = usual.iter().map(moves).fold(0.0, f64::max);
        // Where the order never changes, what becomes of the spell says more.
        let cast = Key::new(Metric::SpellCast, other);
        if farthest == 0.0
            && !self.free.is_empty()
            && !self.is_compared
            && first == order
            && self.most_begun(other) > 0.0
        {
            return Some(cast);
        }
        let is_plain = farthest < TRIFLE && moves(&first) > 0.0 || self.is_compared && self.is_fight;
        usual.into_iter().find(|key| is_plain || OUTMOVED * moves(key) >= farthest).or(Some(first))
    }

    /// Ranks a list of names by the headline, with spells that do nothing last. Numbers, a pair, and
    /// those that are level keep their own order.
    pub(super) fn rank_names(&mut self) {
        if let Some(contest) = self.contest {
            self.dimensions[contest.entrants].order = averages::order(self, contest);
            return;
        }
        let lone = Some(&self.free).filter(|free| free.len() == 1 && self.about.question == Question::Odds);
        let Some(nth) = self.spells().or(lone.map(|free| free[0])) else { return };
        if self.dimensions[nth].is_numeric() || self.dimensions[nth].values.len() < 3 && self.spells().is_none() {
            return;
        }
        let total = |value: usize| {
            let mut at = self.origin();
            at[nth] = value;
            let cells = self.spread(&at, &self.free_except(&[nth]));
            let add = |sum: Estimate, own: Estimate| Estimate {
                value: sum.value + own.value,
                low: sum.low + own.low,
                high: sum.high + own.high,
            };
            (value, cells.iter().filter_map(|at| self.estimate(at, self.headline)).fold(Estimate::default(), add))
        };
        let tiers = noise::tiers(self.dimensions[nth].order.iter().copied().map(total));
        let mut order: Vec<usize> = tiers.into_iter().flatten().map(|(at, _)| at).collect();
        order.sort_by_key(|&at| words::wasted(self, self.dimensions[nth].values[at]).is_some());
        self.dimensions[nth].order = order;
    }

    /// What a spell gains in a matchup: the attacker is out of the fight.
    pub fn gain(&self) -> Option<Key<'r>> {
        Some(Key::new(Metric::Wins, &self.about.sides[1])).filter(|_| self.about.shows_gains)
    }

    /// Whether a figure only says again what an earlier one did, or the rest of its 100%.
    fn mirrors(&self, key: Key, earlier: Key) -> bool {
        let spell = [Metric::SpellDisrupted, Metric::SpellCast];
        let are_opposed =
            key.metric == earlier.metric || spell.contains(&key.metric) && spell.contains(&earlier.metric);
        let adds_up = |at: &At| match [key, earlier].map(|key| self.row(at, key)) {
            [Some(one), Some(other)] => (one.best().value + other.best().value - 1.0).abs() < TOO_RARE,
            [one, other] => one.is_none() && other.is_none(),
        };
        key == earlier || are_opposed && self.spread(&self.origin(), &self.free).iter().all(adds_up)
    }

    /// The few figures that sum a cell up, the headline first.
    pub(super) fn choose_main_keys(&self) -> Vec<Key<'r>> {
        let ([one, other], sides) = (self.rivals, &self.about.sides);
        let pair = |metric, subject, versus| Key { metric, subject, versus };
        let both = |metric| sides.each_ref().map(|side| Key::new(metric, side));
        let mut keys = vec![self.headline];
        if self.is_fight && self.keys.iter().any(|key| key.metric == Metric::Wins) {
            keys.extend(both(Metric::Wins));
            keys.extend([Metric::AnyDeath, Metric::AnyCasualty].map(|metric| Key::new(metric, self.ours())));
            keys.push(Key::new(Metric::Rounds, ""));
            // Elsewhere a row of columns has no room for them.
            let rest = [Key::new(Metric::Casualties, self.ours()), Key::new(Metric::Draws, "")]
                .into_iter()
                .chain(both(Metric::Routs));
            let is_one = self
                .about
                .combatants
                .iter()
                .filter(|one| sides[one.side % 2] == self.ours())
                .map(|one| one.count)
                .eq([1]);
            keys.extend(rest.skip(usize::from(is_one)).filter(|_| self.free.is_empty() || self.shows_all));
            keys.push(Key::new(Metric::SpellDisrupted, other));
        } else {
            let order =
                [(Metric::ActsFirst, one, other), (Metric::Simultaneous, one, other), (Metric::ActsFirst, other, one)];
            let order = order.map(|(metric, subject, versus)| pair(metric, subject, versus));
            keys.extend(order.into_iter().filter(|_| self.gain().is_none() || self.shows_all));
            let spell = [Metric::SpellThreatened, Metric::SpellDisrupted, Metric::SpellCast];
            let spell = spell.into_iter().skip(usize::from(self.gain().is_some()));
            keys.extend(spell.map(|metric| Key::new(metric, other)));
            let has_a_caster = self.keys.contains(&Key::new(Metric::SpellCast, other)) || self.lacks_a_spell();
            keys.extend(both(Metric::FirstBlood).into_iter().filter(|_| !has_a_caster));
            keys.extend(self.gain().into_iter().flat_map(|gain| [gain, Key::new(Metric::Damage, other)]));
        }
        let mut kept: Vec<Key> = Vec::new();
        for key in keys.into_iter().filter(|key| self.keys.contains(key)) {
            let repeats = |&earlier: &Key| {
                key == earlier || !self.shows_all && self.gain().is_none() && self.mirrors(key, earlier)
            };
            kept.extend(Some(key).filter(|_| !kept.iter().any(repeats)));
        }
        kept
    }

    /// The side whose costs are told: the one that a question is asked for, or else the first.
    pub fn ours(&self) -> &'r str {
        let is_second = self.about.goal.as_ref().is_some_and(|goal| goal.foes == self.about.sides[0]);
        &self.about.sides[usize::from(is_second)]
    }
}
