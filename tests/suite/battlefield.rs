//! What must hold on any field, with any ranks, under any ruleset.

use std::collections::HashMap;

use proptest::prelude::*;
use proptest::sample::select;
use speedfactor::{Change, Entry, Metric, Replay, Whereabouts};

use crate::properties::KITS;
use crate::support::{count_checks, rulesets, sampled, study};

const AREA_CASTERS: &[&str] = &[
    "class = 'magic-user', level = 7, spells = ['fireball', 'lightning bolt', 'burning hands'], weapon = 'dagger'",
    "class = 'magic-user', level = 9, spells = ['web', 'stinking cloud', 'cone of cold', 'sleep']",
    "class = 'cleric', level = 9, spells = ['flame strike', 'hold person'], weapon = 'club'",
    "monster = 'young red dragon'",
    "class = 'magic-user', level = 6, cast = ['fireball', 'fireball']",
];
const FIGHTERS: &[&str] = &[
    "class = 'fighter', level = 4, ac = 2, weapon = 'long sword'",
    "monster = 'orc'",
    "monster = 'ogre'",
    "monster = 'kobold'",
    "monster = 'gnoll', weapon = 'halberd'",
];

/// One line of a scenario. Its name begins with its side's letter.
#[derive(Clone, Debug)]
struct Line {
    name: String,
    count: u32,
    fields: String,
}

#[derive(Clone, Debug)]
struct Battle {
    top: String,
    lines: Vec<Line>,
}

impl Battle {
    fn text(&self) -> String {
        let line = |Line { name, count, fields }: &Line| {
            format!("{{ name = '{name}', side = '{}', count = {count}, {fields} }},\n", &name[..1])
        };
        format!(
            "rounds = 25\nleave_out = ['all']\n{}\ncombatant = [\n{}]",
            self.top,
            self.lines.iter().map(line).collect::<String>()
        )
    }

    fn trial(&self, trial: u64) -> Replay {
        study(&self.text()).explain_trial(trial).unwrap()
    }
}

fn battles(kits: Vec<&'static str>, tops: &'static [&'static str]) -> impl Strategy<Value = Battle> {
    let extras = select(&["", "", "", ", leader = true", ", role = 'hireling'", ", target = 'casters'"][..]);
    let side =
        prop::collection::vec((select(kits), select(&[1, 1, 2, 5][..]), select(&[1, 1, 2, 3][..]), extras), 1..=4);
    (select(rulesets()), select(&[10, 30, 70][..]), select(tops), [side.clone(), side]).prop_map(
        |(rules, distance, top, sides)| {
            let lines = ["A", "B"].into_iter().zip(sides).flat_map(|(side, lines)| {
                lines.into_iter().zip('a'..).map(move |((kit, count, rank, extra), letter)| Line {
                    name: format!("{side}{letter}"),
                    count,
                    fields: format!("{kit}, rank = {rank}{extra}"),
                })
            });
            Battle { top: format!("rules = '{rules}'\ndistance = {distance}\n{top}"), lines: lines.collect() }
        },
    )
}

fn anyone() -> Vec<&'static str> {
    let monsters = ["monster = 'ghoul'", "monster = 'wight'", "monster = 'troll'", "class = 'cleric', level = 5"];
    [KITS, &monsters, AREA_CASTERS, FIGHTERS, FIGHTERS, FIGHTERS].concat()
}

const FIELDS: &[&str] =
    &["", "morale = true", "surprise = true", "width = 10", "width = 20\nmorale = true\nreaction = true"];

#[test]
fn the_order_of_the_lines_and_the_writing_of_a_group_change_no_odds() {
    let with_shuffled = |battle: Battle| (Just(battle.clone()), Just(battle.lines).prop_shuffle());
    let in_doubt = count_checks(60, battles(anyone(), FIELDS).prop_flat_map(with_shuffled), |(battle, shuffled)| {
        let singly = |line: &Line| {
            (1..=line.count)
                .map(|nth| Line { name: format!("{}{nth}", line.name), count: 1, ..line.clone() })
                .collect::<Vec<_>>()
        };
        let singly = battle.lines.iter().flat_map(singly).collect();
        let written = sampled(study(&battle.text()), 1500);
        for lines in [shuffled, singly] {
            let rewritten = Battle { lines, ..battle.clone() }.text();
            let results = sampled(study(&rewritten), 1500);
            for (metric, side) in
                [(Metric::Wins, "A"), (Metric::Wins, "B"), (Metric::Casualties, "A"), (Metric::Casualties, "B")]
            {
                let [one, other] = [&written, &results].map(|results| results.get(metric, side).unwrap().estimate);
                let chance = 2.2 * one.margin().hypot(other.margin()) + 0.005;
                prop_assert!(
                    (one.value - other.value).abs() <= chance,
                    "{metric:?} of {side}: {one:?}, but {other:?} with\n{rewritten}"
                );
            }
        }
        Ok(usize::from((0.05..0.95).contains(&written.get(Metric::Wins, "A").unwrap().estimate.value)))
    });
    assert!(in_doubt >= 12, "only {in_doubt} fights were in doubt");
}

#[test]
fn nobody_moves_or_acts_once_out() {
    let went_out = count_checks(800, (battles(anyone(), FIELDS), 1..1000_u64), |(battle, trial)| {
        // Who is out, and since which act. Acts at that very moment still take effect.
        let (mut out, mut count) = (HashMap::<&str, u32>::new(), 0);
        let mut lying = HashMap::<&str, f64>::new();
        let replay = battle.trial(trial);
        for entry in &replay.entries {
            match entry {
                Entry::Change {
                    subject, order, change: Change::Falls | Change::MadeHelpless | Change::Leaves, ..
                } => {
                    out.entry(subject).or_insert(order.unwrap_or(0));
                    count += 1;
                }
                Entry::Change { subject, change: Change::Returns, .. } => {
                    out.remove(subject.as_str());
                    lying.remove(subject.as_str());
                }
                Entry::Act(act) => {
                    prop_assert!(out.get(act.actor.as_str()).is_none_or(|&since| since == act.order), "{act:?}")
                }
                Entry::Move { actor, .. } => prop_assert!(!out.contains_key(actor.as_str()), "{entry:?}"),
                Entry::Places { all, .. } => {
                    for Whereabouts { name, feet, .. } in all.iter().filter(|own| own.is_helpless) {
                        prop_assert_eq!(*lying.entry(name).or_insert(*feet), *feet, "{} has moved", name);
                    }
                }
                _ => {}
            }
        }
        Ok(count)
    });
    assert!(went_out > 2000, "only {went_out} went out");
}

#[test]
fn nobody_is_struck_through_a_barred_way() {
    let shielded = count_checks(800, (battles(anyone(), &["width = 10"]), 1..1000_u64), |(battle, trial)| {
        let (replay, mut count) = (battle.trial(trial), 0);
        for round in replay.entries.chunk_by(|_, next| !matches!(next, Entry::Round { .. })) {
            let Some(Entry::Places { all, .. }) = round.iter().find(|entry| matches!(entry, Entry::Places { .. }))
            else {
                continue;
            };
            let stays = |own: &&Whereabouts| {
                !round.iter().any(|entry| matches!(entry, Entry::Move { actor, .. } if *actor == own.name))
            };
            let place = |name: &str| all.iter().find(|own| own.name == name).unwrap();
            // In 10 feet one friend bars the way, standing anywhere between the two.
            let is_shielded = |own: &Whereabouts, from: &Whereabouts, fallen: &[&String]| {
                let is_between = |friend: &Whereabouts| {
                    (friend.feet - own.feet) * (from.feet - friend.feet) > 0.0 && (friend.feet - own.feet).abs() >= 10.0
                };
                stays(&own)
                    && all.iter().filter(stays).any(|friend| {
                        friend.name[..1] == own.name[..1]
                            && !friend.is_helpless
                            && !fallen.contains(&&friend.name)
                            && is_between(friend)
                    })
            };
            let mut fallen = Vec::new();
            for entry in round {
                if let Entry::Change {
                    subject, change: Change::Falls | Change::MadeHelpless | Change::Leaves, ..
                } = entry
                {
                    fallen.push(subject);
                }
                let Entry::Act(act) = entry else { continue };
                let Some(target) = act.target.as_deref().filter(|_| act.action == "blow") else { continue };
                prop_assert!(
                    !is_shielded(place(target), place(&act.actor), &fallen),
                    "{act:?} in trial {trial} of\n{}",
                    battle.text()
                );
                count += usize::from(
                    all.iter().any(|own| own.name[..1] == target[..1] && is_shielded(own, place(&act.actor), &fallen)),
                );
            }
        }
        Ok(count)
    });
    assert!(shielded > 1000, "only {shielded} blows were struck before a screen");
}

#[test]
fn no_area_harms_a_friend_unless_the_caster_is_told_not_to_care() {
    let kits = [AREA_CASTERS, FIGHTERS].concat();
    let harmed = count_checks(800, (battles(kits, FIELDS), 1..1000_u64), |(battle, trial)| {
        let (replay, mut count) = (battle.trial(trial), 0);
        for entry in &replay.entries {
            let Entry::Change { subject, order, change, .. } = entry else { continue };
            // Every spell here is harmful, so each must be the work of a foe.
            let by_a_foe = replay
                .events()
                .any(|act| Some(act.order) == *order && act.action == "spell" && act.actor[..1] != subject[..1]);
            // Between acts, one may walk into what a foe has left across a corridor.
            let left_by_a_foe = order.is_none()
                && battle.top.contains("width")
                && replay.events().any(|act| act.action == "spell" && act.actor[..1] != subject[..1]);
            match change {
                Change::Wounded { by, .. } => prop_assert!(by[..1] != subject[..1], "{entry:?}"),
                Change::Gains(_) => {
                    prop_assert!(by_a_foe || left_by_a_foe, "{entry:?} in trial {trial} of\n{}", battle.text())
                }
                _ => continue,
            }
            count += usize::from(by_a_foe);
        }
        Ok(count)
    });
    assert!(harmed > 1000, "spells harmed only {harmed}");
}
