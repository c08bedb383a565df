use std::cell::Cell;
use std::collections::HashSet;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use super::questions::{View, legal};
use super::tables::MagicSet;
use super::{Approach, Intent, Setup, Shortcut, Stage, State, play_many};
use crate::dice::{Address, Check, Dice, Seed, Seeded, Total};
use crate::{Draft, Study, rules};

const KITS: &[&str] = &[
    "weapon = 'dagger'",
    "weapon = 'awl pike', armour = 'chain'",
    "weapon = 'long sword +1', class = 'fighter', level = 7, str = 17",
    "weapon = 'club', attacks = 2, hasted = true",
    "weapon = 'spear', slowed = true, action = 'wait'",
    "damage = '1d3/1d3/1d6', hd = 3, size = 'large'",
    "damage = '1d4', hd = '1-1', size = 'small'",
    "weapon = 'hand axe', target = 'A0', cast = 'light', class = 'cleric'",
    "weapon = 'hand axe', target = 'B0', cast = 'sleep'",
    "weapon = 'short sword', missile = 'short bow', initiative_bonus = 1",
    "cast = ['magic missile', 'command']",
    "weapon = 'scimitar', delay = [2, 1], action = ['parry', 'strike']",
    "weapon = 'halberd', rank = 2",
    "class = 'magic-user', level = 5, spells = ['web', 'fireball', 'shield'], weapon = 'dagger', rank = 2",
    "damage = '1d3/1d4', traits = ['venom', 'thorns']",
    "damage = '1d6', hd = 3, traits = 'mending'",
    "weapon = 'mace', traits = 'tough'",
    "weapon = 'flail', alignment = 'CE', traits = 'chill'",
    "monster = 'wight'",
    "monster = 'troll'",
    "monster = 'young green dragon'",
    "monster = 'black bear'",
    "monster = 'zombie'",
    "monster = 'hill giant'",
    "damage = '1d4/1d4', hd = 4, traits = ['rends for 1d6', 'petrifying gaze']",
    "damage = '1d3', hd = 1, traits = ['drains blood for 1d4', 'carrion stench']",
    "damage = '1d6', hd = 6, size = 'large', traits = ['constricts for 1d6', 'swallows whole']",
    "class = 'monk', level = 6",
    "weapon = 'spear', missile = 'long bow', target = 'weakest'",
    "weapon = 'mace', missile = 'sling stone', target = 'casters', move = 6",
    "class = 'paladin', level = 3, weapon = 'long sword', off_hand = 'dagger'",
    "class = 'cleric/ranger', level = 4, race = 'half-elf', weapon = 'silver mace', traits = 'MR 10%'",
];

/// Those who soon have nothing to do but strike.
const BRAWLERS: &[&str] = &[
    "monster = 'orc'",
    "monster = 'goblin'",
    "monster = 'ogre'",
    "monster = 'hill giant'",
    "monster = 'troll'",
    "monster = 'ghoul'",
    "monster = 'wight'",
    "monster = 'owlbear'",
    "monster = 'carnivorous ape'",
    "monster = 'huge spider'",
    "monster = 'carrion crawler'",
    "monster = 'skeleton'",
    "damage = '1d4/1d4', hd = 3, traits = 'paralysis for 1d4 rounds'",
    "damage = '1d6', hd = 3, traits = ['mending', 'tough']",
    "class = 'fighter', level = 7, weapon = 'long sword +1', armour = 'plate and shield', dex = 17",
    "class = 'fighter', level = 2, race = 'elf', weapon = 'mace', armour = 'chain and small shield', role = 'hireling'",
    "weapon = 'spear', hp = '2d8', action = 'wait'",
    "weapon = 'club', hp = '2d8', slowed = true",
    "hp = '2d6'",
];

const TRAITS: &str = "trait = [
  { name = 'venom', trigger = 'hitting', when = 'attack == 2', save = 'negates', condition = 'slowed', duration = '1d3' },
  { name = 'thorns', trigger = 'being hit', on = 'foe', damage = '1d2' },
  { name = 'mending', trigger = 'end of round', healing = 1 },
  { name = 'chill', trigger = 'always', on = 'foes', within = 20, condition = 'slowed' },
  { name = 'tough', against = 'blow', unless = '+1', takes = 'half', to_be_hit = -1 },
]";

/// Runs a check on so many seeded random fights.
fn for_random_fights(kits: &'static [&str], cases: u32, check: impl Fn(Study, &str) -> Result<(), TestCaseError>) {
    let rules = prop_oneof![
        3 => select(rules::built_in_names().collect::<Vec<_>>()),
        2 => select(rules::house_rule_names().collect::<Vec<_>>()),
    ];
    let top = select(&["", "", "", "distance = 40", "surprise = true", "width = 10", "morale = true"][..]);
    let sides = [0, 1].map(|_| prop::collection::vec((select(kits), select(&[1, 1, 1, 1, 2, 2, 7, 12][..])), 1..=3));
    let config = Config { cases, rng_seed: RngSeed::Fixed(1979), failure_persistence: None, ..Config::default() };
    let outcome = TestRunner::new(config).run(&(rules, top, sides), |(rules, top, sides)| {
        let mut text = format!("rules = '{rules}'\nrounds = 40\n{top}\n{TRAITS}\ncombatant = [");
        for (side, members) in ["A", "B"].into_iter().zip(sides) {
            for (nth, (kit, count)) in members.into_iter().enumerate() {
                let kit = kit.replace(&format!("'{side}0'"), "'random'");
                text += &format!("{{ name = '{side}{nth}', side = '{side}', count = {count}, {kit} }},\n");
            }
        }
        text += "]";
        check(Study::new(Draft::parse("test", &text).unwrap()).unwrap(), &text)
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
}

/// Holds each trial to what it comes to without shortcuts, and gives how many times one entered a lane.
fn compare_with_the_plain_rules(study: Study, trials: usize, text: &str) -> Result<usize, TestCaseError> {
    let [quick, plain] = [study.clone(), study.without_shortcuts()].map(|study| {
        let setup = &study.arms(0).unwrap()[0].setup;
        let mut outcomes = vec![0; trials * setup.encounter.counters()];
        let mut fight = setup.fight(Seed::new(0).trial(0));
        (play_many(&mut fight, Shortcut::new(setup).as_ref(), &mut Seed::new(1).trials(0), &mut outcomes), outcomes)
    });
    let first_to_differ = quick.1.iter().zip(&plain.1).position(|(quick, plain)| quick != plain);
    prop_assert_eq!(first_to_differ.map(|at| 1 + at / (plain.1.len() / trials)), None, "{}", text);
    prop_assert_eq!(plain.0, 0);
    Ok(quick.0)
}

#[test]
fn every_trial_comes_out_the_same_with_and_without_shortcuts() {
    let (entered, fights_in_lanes) = (Cell::new(0), Cell::new(0));
    for_random_fights(KITS, 1800, |study, text| {
        let entries = compare_with_the_plain_rules(study, 60, text)?;
        entered.set(entered.get() + entries);
        fights_in_lanes.set(fights_in_lanes.get() + usize::from(entries > 0));
        Ok(())
    });
    let (entered, fights) = (entered.get(), fights_in_lanes.get());
    assert!(entered > 1_500 && fights > 80, "only {entered} trials of {fights} fights entered the lanes");
}

#[test]
fn a_brawl_of_any_bands_comes_out_as_by_the_plain_rules() {
    const TRIALS: usize = 30;
    let (entered, fights) = (Cell::new(0), Cell::new(0));
    for_random_fights(BRAWLERS, 1500, |study, text| {
        let entries = compare_with_the_plain_rules(study, TRIALS, text)?;
        entered.set(entered.get() + entries.min(TRIALS));
        fights.set(fights.get() + usize::from(entries > 0));
        Ok(())
    });
    let (entered, fights) = (entered.get(), fights.get());
    assert!(entered > 12_000 && fights > 450, "only {entered} trials of {fights} fights came to a brawl");
}

/// Each trial enters once if it never needs the plain rules, and again after each round that does.
#[test]
fn crowds_riders_and_healing_are_played_from_tables() {
    const TRIALS: usize = 300;
    let band = |side: &str, kinds: &[(&str, u32)]| -> String {
        let one = |(kind, count): &(&str, u32)| {
            format!("{{ name = '{side} {kind}', side = '{side}', monster = '{kind}', count = {count} }},")
        };
        kinds.iter().map(one).collect()
    };
    let (once, again) = (TRIALS..TRIALS * 5 / 4, TRIALS * 5 / 4..100 * TRIALS);
    for (top, one, other, entries) in [
        ("", &[("orc", 70)][..], &[("hobgoblin", 60)][..], &once),
        ("", &[("hill giant", 1)], &[("goblin", 30)], &once),
        ("", &[("troll", 2), ("ghoul", 3)], &[("ogre", 5), ("gnoll", 4)], &once),
        ("", &[("huge spider", 6)], &[("bugbear", 4)], &once),
        ("", &[("carnivorous ape", 3)], &[("ogre", 4)], &again),
        ("morale = true", &[("orc", 12)], &[("gnoll", 8)], &again),
    ] {
        let text = format!("rounds = 'all'\n{top}\ncombatant = [{}{}]", band("A", one), band("B", other));
        let study = Study::new(Draft::parse("test", &text).unwrap()).unwrap();
        let entered = compare_with_the_plain_rules(study, TRIALS, &text).unwrap();
        assert!(entries.contains(&entered), "{entered} entries: {text}");
    }
}

/// Enough trials that lanes are used again, in fights at the edges of what a lane can hold.
#[test]
fn a_brawl_comes_out_the_same_however_long_or_large() {
    const TRIALS: usize = 1_000;
    let ogres = "damage = '1d10', hp = '4d8+1', count = 2";
    for (top, one, other, entries) in [
        (
            "rounds = 'all'",
            "weapon = 'dagger', hp = '8d8', count = 3",
            "damage = '1d2/1d3', hp = '9d8', count = 2",
            TRIALS..2 * TRIALS,
        ),
        ("rounds = 4", "weapon = 'long sword', class = 'fighter', level = 7, count = 2", ogres, TRIALS..2 * TRIALS),
        ("rounds = 'all'\nsurprise = true", "weapon = 'spear', hp = '3d8', count = 4", ogres, TRIALS / 2..2 * TRIALS),
        (
            "rounds = 'all'\nrules = '2e-individual'",
            "weapon = 'mace', hp = '2d8', count = 3",
            ogres,
            TRIALS..2 * TRIALS,
        ),
        // One of them may leave the melee to bind another, and the trial then enters again.
        (
            "rounds = 'all'",
            "weapon = 'mace', class = 'fighter', hp = 6, count = 5",
            "damage = '1d8', hp = 60",
            TRIALS + 1..2 * TRIALS,
        ),
        ("rounds = 'all'", "damage = '6d6', hp = '32d1000'", "damage = '10000', hp = 90", TRIALS..2 * TRIALS),
        ("rounds = 'all'", "damage = '1d6', hp = '100d1000+10000'", "damage = '10000', hp = 20", TRIALS..2 * TRIALS),
    ] {
        let text =
            format!("{top}\ncombatant = [{{ name = 'A', side = 'A', {one} }}, {{ name = 'B', side = 'B', {other} }}]");
        let study = Study::new(Draft::parse("test", &text).unwrap()).unwrap();
        let entered = compare_with_the_plain_rules(study, TRIALS, &text).unwrap();
        assert!(entries.contains(&entered), "{entered} entries: {text}");
    }
}

/// Seeded dice that remember every address asked for.
struct Watched(Seeded, Vec<Address>);

impl Dice for Watched {
    fn pick(&mut self, address: Address, options: u32) -> u32 {
        self.1.extend(Some(address).filter(|_| options > 1));
        self.0.pick(address, options)
    }

    fn total(&mut self, address: Address, total: &Total) -> i32 {
        self.1.push(address);
        self.0.total(address, total)
    }

    fn d20(&mut self, address: Address, needed: i32) -> Check {
        self.1.push(address);
        self.0.d20(address, needed)
    }
}

#[test]
fn no_two_dice_of_a_trial_share_an_address() {
    let rolled = Cell::new(0);
    for_random_fights(KITS, 600, |study, text| {
        let setup = &study.arms(0).unwrap()[0].setup;
        for trial in 0..10 {
            let mut fight = setup.fight(Watched(Seed::new(2).trial(trial), Vec::new()));
            fight.play_until(Stage::Muster, |_, _| false);
            let mut seen = HashSet::new();
            prop_assert_eq!(fight.dice.1.iter().find(|&&address| !seen.insert(address)), None, "{}", text);
            rolled.set(rolled.get() + seen.len());
        }
        Ok(())
    });
    assert!(rolled.get() > 100_000, "only {} dice were rolled", rolled.get());
}

fn setup(text: &str) -> Setup {
    Study::new(Draft::parse("test", text).unwrap()).unwrap().arms(0).unwrap().remove(0).setup
}

const MAGE_AND_GUARD: &str = "rounds = 'all'
combatant = [
  { name = 'Mage', side = 'A', class = 'magic-user', hp = 9, spells = 'magic missile', weapon = 'dagger', ac = 10 },
  { name = 'Guard', side = 'A', hp = '1d4+20', thac0 = 1, damage = '50', traits = 'stench' },
  { name = 'Ogre', side = 'B', hp = 50, thac0 = 1, damage = '3' },
]";

#[test]
fn only_what_a_figure_has_the_means_and_the_freedom_for_is_legal() {
    let setup = setup(MAGE_AND_GUARD);
    let mut state = State { round: 1, ..setup.opening.clone() };
    let legal = |state: &State| legal::legal(View { encounter: &setup.encounter, state }, 0).collect::<Vec<_>>();
    let lacks_the_means = [Intent::Shoot, Intent::TurnUndead, Intent::Strike(Approach::Set), Intent::GoOn];
    assert!(legal(&state).starts_with(&[Intent::Cast(0), Intent::Strike(Approach::Best)]));
    assert!(!lacks_the_means.iter().any(|intent| legal(&state).contains(intent)));
    state[0].magic.spent = MagicSet::nth(0);
    assert_eq!(legal(&state)[0], Intent::Strike(Approach::Best));
    state[0].this_round.dazed = true;
    assert_eq!(legal(&state), [Intent::Nothing]);
}
