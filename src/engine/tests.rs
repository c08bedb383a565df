use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

use super::{Fight, Silent};
use crate::dice::Seed;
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
];

proptest! {
    #![proptest_config(Config { cases: 500, rng_seed: RngSeed::Fixed(1979), failure_persistence: None, ..Config::default() })]

    #[test]
    fn the_tuned_loop_and_the_plain_one_agree_on_every_trial(
        rules in select(rules::built_in_names().chain(rules::house_rule_names()).collect::<Vec<_>>()),
        top in select(&["", "", "distance = 40", "surprise = true"][..]),
        sides in [0, 1].map(|_| prop::collection::vec((select(KITS), select(&[1, 1, 1, 2, 7][..])), 1..=3)),
    ) {
        let mut text = format!("rules = '{rules}'\nrounds = 40\n{top}\ncombatant = [");
        for (side, members) in ["A", "B"].into_iter().zip(sides) {
            for (nth, (kit, count)) in members.into_iter().enumerate() {
                let kit = kit.replace(&format!("'{side}0'"), "'random'");
                text += &format!("{{ name = '{side}{nth}', side = '{side}', count = {count}, {kit} }},\n");
            }
        }
        let arms = Study::new(Draft::parse("test", &(text.clone() + "]")).unwrap()).unwrap().arms(0).unwrap();
        let (board, mut dealer) = (&arms[0].board, Seed::new(1).trials(0));
        let (mut fight, mut outcomes) = (Fight::new(board, Seed::new(0).trial(0), Silent), vec![0; 100 * board.slots()]);
        fight.play_many(&mut Seed::new(1).trials(0), &mut outcomes);
        for tuned in outcomes.chunks(board.slots()) {
            fight.dice = dealer.deal();
            fight.play();
            prop_assert_eq!(tuned, &fight.outcome, "{}", text);
        }
    }
}

#[test]
fn the_tuned_loop_is_taken_when_it_can_be() {
    let arms = Study::new(Draft::load("cat-vs-mage").unwrap()).unwrap().arms(0).unwrap();
    let fight = Fight::new(&arms[0].board, Seed::new(1).trial(0), Silent);
    assert!(super::drill::Drill::new(&arms[0].board).is_some_and(|drill| drill.admits(&fight)));
}
