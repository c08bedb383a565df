//! The figure that `best` and `worth` go by and `even` aims at, and which way is better.

use serde::{Deserialize, Serialize};

use super::{Arm, Estimate, Finding, Focus, Study};
use crate::engine::Metric;
use crate::error::{Fault, Result};
use crate::message::Remedy;
use crate::scenario::{Axis, Omission};
use crate::sides::Side;

/// What a study asks, beyond the odds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Question {
    #[default]
    Odds,
    /// Which first declaration of a combatant does best. The last axis is the choice.
    Best { who: String },
    /// The same, as the results have it when `who` was a side.
    Plan { side: String },
    /// What each small change to a combatant or a side is worth. The last axis is the change.
    Worth { who: String },
    /// How many foes bring the goal to a chance; without one, have the sides win equally often. The
    /// last axis is their number.
    Even {
        chance: Option<f64>,
        #[serde(default)]
        counted: Counted,
    },
}

/// Whose number an even fight is found by.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Counted {
    /// One kind of foe, by its name.
    Kind(String),
    /// Several kinds, with as many of each.
    #[default]
    EachKind,
    /// Each band in turn, along this axis.
    Bands(usize),
}

impl Counted {
    pub(super) fn of(study: &Study) -> Self {
        match (study.axes.iter().rposition(Axis::is_of_drafts), &study.draft.uncounted[..]) {
            (Some(axis), _) => Self::Bands(axis),
            (None, [only]) => {
                Self::Kind(only.rsplit('.').next().filter(|_| study.draft.is_an_adventure()).unwrap_or(only).to_owned())
            }
            (None, _) => Self::EachKind,
        }
    }
}

/// One row of the results, seen from one side.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Goal {
    metric: String,
    pub subject: String,
    pub versus: String,
    /// 1 if more of it is better for that side, and -1 if less is.
    pub sign: f64,
    /// The other side.
    pub foes: String,
}

/// 1 if a subject wants more of it, and -1 if less.
pub fn sign_for_its_subject(metric: Metric) -> Option<f64> {
    use Metric as M;
    match metric {
        M::ActsFirst | M::SpellCast | M::FirstBlood | M::Wins | M::WinsByRout => Some(1.0),
        M::Survives | M::HpLeft | M::Damage | M::SpellsLeft => Some(1.0),
        M::SpellThreatened | M::SpellDisrupted | M::SpellsLost | M::Routs | M::Surprised | M::Rounds => Some(-1.0),
        M::AnyCasualty | M::AnyDeath | M::Casualties | M::Slain | M::LevelsLost | M::ChargesUsed => Some(-1.0),
        M::Simultaneous | M::Draws | M::Truce | M::Unfinished | M::Morale | M::Reaction | M::FightLength => None,
    }
}

impl Goal {
    /// The row that a focus means to `who`, a combatant or a side: its own, or else its side's.
    pub(super) fn new(focus: Option<&Focus>, arm: &Arm, side: Side, who: &str) -> Result<Self> {
        let (scenario, wins) = (&arm.setup.encounter.scenario, Focus::new(Metric::Wins.name())?);
        let focus = focus.unwrap_or(&wins);
        let name = focus.metric().name();
        let neither = || {
            let mend = "choose one that a side wants more or less of: wins, any_casualty, survives, spell_cast";
            Fault::new(format!("{name} is neither good nor bad for a side"), mend)
        };
        let sign = sign_for_its_subject(focus.metric()).ok_or_else(neither)?;

        let rows: Vec<_> = arm.final_rows().collect();
        let is_ours = |subject: &str| {
            subject.is_empty()
                || subject == scenario.sides[side]
                || scenario.on_side(side).any(|one| one.name == subject)
        };
        let nearness = |subject: &str| [subject == who, subject == scenario.sides[side], is_ours(subject)];
        let covered: Vec<_> =
            rows.iter().copied().filter(|row| focus.covers(row.metric, &row.subject, &row.versus)).collect();
        let nearest = covered.iter().map(|row| nearness(&row.subject)).max();
        let meant: Vec<_> = covered.into_iter().filter(|row| Some(nearness(&row.subject)) == nearest).collect();
        match meant[..] {
            _ if !meant.iter().copied().all(arm.setup.soundness()) => {
                Err(Omission::fault(&scenario.omissions.unsimulated).into())
            }
            [row] => Ok(Self {
                metric: name.to_owned(),
                subject: row.subject.clone(),
                versus: row.versus.clone(),
                sign: if is_ours(&row.subject) { sign } else { -sign },
                foes: scenario.sides[side.other()].clone(),
            }),
            [] => Err(focus.missed(rows.iter().map(|row| (row.metric, row.subject.as_str()))).into()),
            [first, ..] => {
                let whose = [name, &first.subject, &first.versus].join(":");
                let mend = Remedy::SayWhose(whose.trim_end_matches(':').to_owned());
                Err(Fault::new(format!("{name} is measured for several"), mend).into())
            }
        }
    }

    pub fn metric(&self) -> Metric {
        Metric::named(&self.metric).unwrap_or(Metric::Wins)
    }

    /// How much better the side does in a finding than in the one that it was paired with.
    pub(super) fn gain(&self, finding: &Finding) -> Option<Estimate> {
        finding.of(self)?.difference.map(|by| Estimate::around(self.sign * by.value, by.margin()))
    }

    /// Whether an even fight is one that the sides win equally often, draws apart.
    pub fn is_a_contest(&self, chance: Option<f64>) -> bool {
        chance.is_none() && self.metric() == Metric::Wins
    }

    /// By how much the side does better than is asked, given its figure and its foes' wins.
    pub fn lead(&self, chance: Option<f64>, value: f64, foes_win: f64) -> f64 {
        let is_against_the_foes = self.is_a_contest(chance) && self.sign > 0.0;
        self.sign * (value - if is_against_the_foes { foes_win } else { chance.unwrap_or(0.5) })
    }
}
