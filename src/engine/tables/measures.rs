//! What is measured in a trial, and where each figure sits in its outcome.

use super::nerve::MoraleResult;
use crate::scenario::{Action, Combatant, HitPoints, Magic, Role, Rounds, Scenario};
use crate::sides::{BySide, Side};
use crate::tables::Reaction;

/// With more pairs of foes than this, who acts first is measured side against side.
pub const MOST_PAIRS: usize = 400;

macro_rules! metrics {
    ($(#[doc = $doc:literal] $metric:ident = $name:literal,)*) => {
        /// A question that results answer.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
        pub enum Metric { $(#[doc = $doc] $metric,)* }

        impl Metric {
            /// Every metric, in the order that results list them.
            pub const ALL: &[Self] = &[$(Self::$metric),*];

            /// Its name in the `metric` column.
            pub fn name(self) -> &'static str {
                match self { $(Self::$metric => $name,)* }
            }

            /// What it measures, in a line.
            pub fn meaning(self) -> &'static str {
                match self { $(Self::$metric => $doc.trim(),)* }
            }
        }
    };
}

metrics! {
    /// The subject's first act of round 1 comes before the foe's, as planned.
    ActsFirst = "acts_first",
    /// The two first acts come together.
    Simultaneous = "simultaneous",
    /// The caster is attacked while the first spell can be spoiled.
    SpellThreatened = "spell_threatened",
    /// The first spell is begun, and lost.
    SpellDisrupted = "spell_disrupted",
    /// The first spell goes off.
    SpellCast = "spell_cast",
    /// Mean spells lost in the fight.
    SpellsLost = "spells_lost",
    /// The side wounds a foe before, or as, it is wounded.
    FirstBlood = "first_blood",
    /// The other side is out, and this one is not.
    Wins = "wins",
    /// The side wins because the other breaks.
    WinsByRout = "wins_by_rout",
    /// The last of the side leave through failed morale.
    Routs = "routs",
    /// The side loses time to surprise.
    Surprised = "surprised",
    /// Neither side wins.
    Draws = "draws",
    /// A parley ends the fight.
    Truce = "truce",
    /// A fight to the finish reaches the limit on rounds.
    Unfinished = "unfinished",
    /// Mean rounds fought.
    Rounds = "rounds",
    /// At least one of the side is slain or down, or left helpless in defeat.
    AnyCasualty = "any_casualty",
    /// In an adventure: one of the party is dead, or is left down or helpless in defeat.
    AnyDeath = "any_death",
    /// The mean number of the side who are slain or down, or left helpless in defeat.
    Casualties = "casualties",
    /// Still standing at the end; a group's mean share.
    Survives = "survives",
    /// Dead, and not merely down; a group's mean share.
    Slain = "slain",
    /// The mean share of its hit points that it has left.
    HpLeft = "hp_left",
    /// Mean damage dealt to foes; a group's total.
    Damage = "damage",
    /// Mean spells that a caster still has, and none if it has fallen; a group's total.
    SpellsLeft = "spells_left",
    /// Mean levels drained; a group's total.
    LevelsLost = "levels_lost",
    /// Mean charges, potions, scrolls and flasks used up; a group's total.
    ChargesUsed = "charges_used",
    /// The worst morale result; a group's mean share.
    Morale = "morale",
    /// How the other side takes the first parley.
    Reaction = "reaction",
    /// The fight lasts just so many rounds.
    FightLength = "fight_length",
}

impl Metric {
    /// The metric of that name, whatever its case and separators.
    pub fn named(name: &str) -> Option<Self> {
        let mut all = Self::ALL.iter().copied();
        all.clone()
            .find(|metric| metric.name() == name)
            .or_else(|| all.find(|metric| crate::names::same(metric.name(), name)))
    }

    /// Whether it is settled by the order of round 1, and so holds whatever the spells and abilities do.
    pub fn is_of_timing(self) -> bool {
        self <= Self::SpellCast || matches!(self, Self::Surprised | Self::Reaction)
    }

    /// Whether it is a side's figure, and never a combatant's.
    pub fn is_of_a_side(self) -> bool {
        (Self::FirstBlood..=Self::Casualties).contains(&self) || self == Self::Reaction
    }

    /// Whether it says what becomes of a caster's first spell.
    pub(crate) fn is_a_fate(self) -> bool {
        matches!(self, Self::SpellThreatened | Self::SpellDisrupted | Self::SpellCast)
    }

    /// Whether it runs from 0 to 1.
    pub fn is_probability(self) -> bool {
        !matches!(self, Self::SpellsLost | Self::Rounds | Self::Casualties)
            && !(Self::Damage..=Self::ChargesUsed).contains(&self)
    }
}

/// How a counter's number is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scale {
    /// 0 or 1.
    Chance,
    /// So many out of so many: a group's members, or their hit points.
    Share(u32),
    Mean,
}

/// One row of results.
#[derive(Clone, Debug)]
pub struct Measure {
    pub metric: Metric,
    pub subject: String,
    pub versus: String,
    /// In an adventure, the encounter after which it is taken; empty for the last.
    pub after: String,
    pub counter: usize,
    pub scale: Scale,
}

impl Measure {
    /// What it is known by in another encounter.
    pub fn key(&self) -> (Metric, &str, &str, &str) {
        (self.metric, &self.subject, &self.versus, &self.after)
    }
}

/// The first counter of each run of measures. A run has a counter for each side or each troop.
#[derive(Debug, Default)]
pub struct Measures {
    pub rows: Vec<Measure>,
    pub counters: usize,
    /// Who acts first is measured between troops, or between sides if the troops are too many.
    pub rivals: usize,
    pub by_side: bool,
    pub pairs: Vec<[u16; 2]>,
    /// Three counters a pair: the one first, the other first, and both together.
    pub order: usize,
    pub first_blood: usize,
    pub wins: usize,
    pub draws: usize,
    pub rounds: usize,
    pub any_casualty: usize,
    pub casualties: usize,
    pub survives: usize,
    pub slain: usize,
    pub hp_left: usize,
    /// For each troop, what an unhurt member adds to `hp_left`.
    pub whole_hp: Vec<u32>,
    pub routs: usize,
    pub surprised: usize,
    pub unfinished: Option<usize>,
    pub truce: Option<usize>,
    /// For each caster: its troop, and four counters for threatened, disrupted, cast and lost.
    pub casters: Vec<(usize, usize)>,
    /// What the fight costs those who can pay so: the metric, the troop and the counter.
    pub costs: Vec<(Metric, usize, usize)>,
    /// Where morale is checked: wins by rout, and each troop's results.
    pub morale: Option<[usize; 2]>,
    pub reactions: BySide<Option<usize>>,
}

/// Tallies are whole numbers, so a share of hit points is counted in small parts: parts that measure
/// every share exactly where there are such, and otherwise as fine as a quick tally can take.
fn whole_hp(combatant: &Combatant) -> u32 {
    let finest = (Measures::NARROW - 1) / combatant.count as u32;
    let mut fulls: Box<dyn Iterator<Item = i32>> = match &combatant.hit_points {
        HitPoints::Rolled(roll) => Box::new(roll.least().max(1)..=roll.most()),
        HitPoints::Each(points) => Box::new(points.iter().copied()),
    };
    let common = |parts: u32, full: i32| {
        let more = *num_rational::Ratio::new(full as u32, parts).numer();
        parts.checked_mul(more).filter(|&parts| parts <= finest)
    };
    fulls.try_fold(1, common).unwrap_or(finest)
}

impl Measures {
    /// Outcomes below this can be squared and added for a whole chunk of trials without overflow.
    pub const NARROW: u32 = 1 << 22;

    /// Damage is added to at every blow, so its run of counters comes first.
    pub const DAMAGE: usize = 0;

    pub fn new(scenario: &Scenario, can_drain: bool) -> Self {
        let mut measures = Self::default();
        measures.add(Metric::Damage, scenario.combatants.iter().map(|one| (one.name.as_str(), Scale::Mean)));
        measures.add_order(scenario);
        let sides = || scenario.sides.0.iter().map(|side| (side.as_str(), Scale::Chance));
        let share = |count: usize| if count == 1 { Scale::Chance } else { Scale::Share(count as u32) };
        let troops = || scenario.combatants.iter().map(|combatant| (combatant.name.as_str(), share(combatant.count)));
        measures.first_blood = measures.add(Metric::FirstBlood, sides());
        measures.wins = measures.add(Metric::Wins, sides());
        measures.routs = measures.add(Metric::Routs, sides());
        measures.surprised = measures.add(Metric::Surprised, sides());
        measures.draws = measures.add(Metric::Draws, [("", Scale::Chance)]);
        measures.unfinished =
            (scenario.rounds == Rounds::All).then(|| measures.add(Metric::Unfinished, [("", Scale::Chance)]));
        measures.rounds = measures.add(Metric::Rounds, [("", Scale::Mean)]);
        measures.any_casualty = measures.add(Metric::AnyCasualty, sides());
        measures.casualties = measures.add(Metric::Casualties, sides().map(|(name, _)| (name, Scale::Mean)));
        measures.survives = measures.add(Metric::Survives, troops());
        measures.slain = measures.add(Metric::Slain, troops());
        let all_hp =
            scenario.combatants.iter().map(|one| (one.name.as_str(), Scale::Share(one.count as u32 * whole_hp(one))));
        measures.hp_left = measures.add(Metric::HpLeft, all_hp);
        measures.whole_hp = scenario.combatants.iter().map(whole_hp).collect();
        for (troop, caster) in
            troops().enumerate().filter(|&(troop, _)| scenario.combatants[troop].magic.iter().any(Magic::is_cast))
        {
            let [first, ..] = [Metric::SpellThreatened, Metric::SpellDisrupted, Metric::SpellCast]
                .map(|metric| measures.add(metric, [caster]));
            measures.add(Metric::SpellsLost, [(caster.0, Scale::Mean)]);
            measures.casters.push((troop, first));
        }
        for (troop, one) in scenario.combatants.iter().enumerate() {
            // One spell that is ordered for one round has its fate told already.
            let has_spells = one.spells().any(|nth| one.magic[nth].is_memorised || scenario.rounds.limit() > 1);
            let has_charges = one.has_charges() && (scenario.rounds.limit() > 1 || !one.outfit.names.is_empty());
            let costs =
                [(Metric::SpellsLeft, has_spells), (Metric::LevelsLost, can_drain), (Metric::ChargesUsed, has_charges)];
            for (metric, _) in costs.into_iter().filter(|&(_, can_pay)| can_pay) {
                let counter = measures.add(metric, [(one.name.as_str(), Scale::Mean)]);
                measures.costs.push((metric, troop, counter));
            }
        }
        if scenario.morale {
            measures.morale = Some([measures.add(Metric::WinsByRout, sides()), measures.counters]);
            for (combatant, (name, scale)) in scenario.combatants.iter().zip(troops()) {
                for result in MoraleResult::ALL.map(MoraleResult::name) {
                    if combatant.role != Role::Player {
                        measures.row(Metric::Morale, name, result, measures.counters, scale);
                    }
                    measures.counters += 1;
                }
            }
        }
        for side in Side::BOTH {
            if scenario.reaction && side == Side::First
                || scenario.on_side(side).any(|one| one.orders.actions.contains(&Action::Parley))
            {
                measures.reactions[side] = Some(measures.counters);
                for band in Reaction::bands() {
                    measures.row(Metric::Reaction, &scenario.sides[side], &band.name, measures.counters, Scale::Chance);
                    measures.counters += 1;
                }
            }
        }
        measures.truce = measures
            .reactions
            .0
            .iter()
            .any(Option::is_some)
            .then(|| measures.add(Metric::Truce, [("", Scale::Chance)]));
        measures.rows.sort_by_key(|row| row.metric);
        measures
    }

    /// For each counter, the one of another encounter's that measures the same; any, where none does.
    pub fn matched_with(&self, other: &Self) -> Vec<usize> {
        let theirs: rustc_hash::FxHashMap<_, usize> = other.rows.iter().map(|row| (row.key(), row.counter)).collect();
        let mut counters = vec![0; self.counters];
        self.rows.iter().for_each(|row| counters[row.counter] = theirs.get(&row.key()).copied().unwrap_or(0));
        counters
    }

    /// Whom a troop's acts count for, in who acts first.
    pub fn rival(&self, side: Side, troop: u16) -> usize {
        if self.by_side { side as usize } else { troop.into() }
    }

    fn add_order(&mut self, scenario: &Scenario) {
        self.by_side = Side::BOTH.map(|side| scenario.on_side(side).count()).iter().product::<usize>() > MOST_PAIRS;
        let rivals: Vec<(&str, Side)> = match self.by_side {
            true => Side::BOTH.map(|side| (scenario.sides[side].as_str(), side)).into(),
            false => scenario.combatants.iter().map(|combatant| (combatant.name.as_str(), combatant.side)).collect(),
        };
        self.rivals = rivals.len();
        self.order = self.counters;
        let on = |side| {
            rivals
                .iter()
                .zip(0..)
                .filter(move |((_, own), _)| *own == side)
                .map(|((name, _), at): (_, u16)| (*name, at))
        };
        for ((one, one_at), (other, other_at)) in
            on(Side::First).flat_map(|one| on(Side::Second).map(move |other| (one, other)))
        {
            self.pairs.push([one_at, other_at]);
            for (subject, versus, counter) in [(one, other, self.counters), (other, one, self.counters + 1)] {
                self.row(Metric::ActsFirst, subject, versus, counter, Scale::Chance);
                self.row(Metric::Simultaneous, subject, versus, self.counters + 2, Scale::Chance);
            }
            self.counters += 3;
        }
    }

    fn row(&mut self, metric: Metric, subject: &str, versus: &str, counter: usize, scale: Scale) {
        let [subject, versus, after] = [subject, versus, ""].map(str::to_owned);
        self.rows.push(Measure { metric, subject, versus, after, counter, scale });
    }

    /// Adds a counter for each subject, and gives the first.
    fn add<'a>(&mut self, metric: Metric, subjects: impl IntoIterator<Item = (&'a str, Scale)>) -> usize {
        let first = self.counters;
        for (subject, scale) in subjects {
            self.row(metric, subject, "", self.counters, scale);
            self.counters += 1;
        }
        first
    }
}
