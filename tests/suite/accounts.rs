//! `explain` gives the reason that decided, with its sum, and says what the order means for a spell.

use speedfactor::{Format, Layout, Replay, Study};

use crate::support::{Desk, assert_mentions, rulesets, study};

const SWORD: &str = "level = 1, weapon = 'long sword'";

fn against_a_fireball(top: &str, fighter: &str) -> Study {
    study(&format!(
        "{top}\ncombatant = [
          {{ name = 'Fighter', side = 'A', class = 'fighter', ac = 4, hp = 50, {fighter} }},
          {{ name = 'Mage', side = 'B', class = 'magic-user', level = 5, ac = 10, hp = 50, cast = 'fireball' }},
        ]"
    ))
}

fn on(study: Study, dice: [i64; 2]) -> Replay {
    study.explain_dice(&[dice.into()], None).unwrap()
}

fn told(top: &str, fighter: &str, dice: [i64; 2]) -> String {
    on(against_a_fireball(top, fighter), dice).render(Format::Table)
}

#[test]
fn the_first_of_two_shots_goes_first_for_that_reason() {
    let said = told("distance = 100", "level = 1, missile = 'long bow'", [2, 5]);
    assert_mentions(&said, &["Why: the first of two shots goes before", "Why: the second of two shots comes after"]);
    assert!(!said.contains("caster's die"), "{said}");
}

#[test]
fn under_every_ruleset_a_sum_is_the_act_s_own_and_the_slowed_are_told_so() {
    let (mut sums, mut slowed) = (0, 0);
    for rules in rulesets() {
        for dice in [[2, 5], [5, 2], [3, 3], [1, 6]] {
            let replay = |fighter: &str| on(against_a_fireball("", fighter).rules(&rules).unwrap(), dice);
            let [usual, swift, slow] =
                [SWORD, "level = 13, weapon = 'dagger'", &format!("{SWORD}, traits = 'slowed'")].map(replay);
            for act in usual.events().chain(swift.events()) {
                if let Some(((_, total), segment)) =
                    act.sum.as_ref().and_then(|sum| sum.split_once(" = ")).zip(act.segment)
                {
                    assert_eq!(total.parse(), Ok(segment), "{rules} {dice:?}: {act:?}");
                    sums += 1;
                }
            }
            let [was_first, is_last] =
                [usual.events().next(), slow.events().last()].map(|act| act.filter(|act| act.action == "blow"));
            // Where slowness only adds to a count, the sum shows it.
            if let Some(act) = was_first.and(is_last).filter(|act| act.sum.is_none() && slow.events().count() == 2) {
                assert!(act.why.contains("slowed"), "{rules} {dice:?}: {act:?}");
                slowed += 1;
            }
        }
    }
    assert!(sums > 20 && slowed > 5, "{sums} sums, {slowed} slowed");
}

#[test]
fn a_round_shows_its_sum_under_a_house_rule_too() {
    assert_mentions(&told("", SWORD, [2, 5]), &["Segment 3: Fighter strikes", "(5 - 2 = 3)"]);
    let desk = Desk::new();
    desk.write("mine.toml", "[[timing]]\nname = 'mine'\nturn = 'own + 2 * speed + time + d(1)'");
    assert_mentions(
        &desk.run("explain duel --rules mine.toml --dice 2,5"),
        &["(2 + 2 x 5 + 1 = 13)", "(5 + 3 + 1 = 9)"],
    );
}

#[test]
fn a_round_says_what_it_means_for_the_spell() {
    assert_mentions(&told("", SWORD, [5, 2]), &["still casting fireball: a hit spoils it", "goes off only if"]);
    assert_mentions(&told("", SWORD, [1, 6]), &["The spell is safe"]);
    assert_mentions(&told("", SWORD, [2, 5]), &["Only a hit that lands first spoils a spell", "The spell is safe"]);
    let strict = told("rules = 'simultaneous-hit-spoils'", SWORD, [2, 5]);
    assert!(strict.contains("a hit still spoils it") && !strict.contains("safe"), "{strict}");
    assert_mentions(&told("rules = 'segments'", SWORD, [5, 2]), &["has not yet begun fireball", "The spell is safe"]);
}

#[test]
fn a_duel_opens_with_the_dice_and_has_no_tags() {
    let said = told("", SWORD, [2, 5]);
    assert_eq!(said.lines().skip(1).take(3).collect::<Vec<_>>(), ["", "Round 1", "  Initiative: A 2, B 5; won by B."]);
    assert!(!said.contains('['), "{said}");
}

#[test]
fn a_speed_factor_is_not_called_a_segment() {
    let replay = on(against_a_fireball("", SWORD), [4, 4]);
    let said = replay.render(Format::Table);
    assert!(said.contains("(speed factor 5)") && !said.contains("Segment 5"), "{said}");
    assert_mentions(&replay.timeline_of(1, &Layout::default()).unwrap().picture.svg, &["(speed factor)", "(5)"]);
}

#[test]
fn a_charge_is_told_before_what_it_meets_and_a_trait_by_its_own_name() {
    let fight = study(
        "distance = 25\nrounds = 2\ncombatant = [
          { name = 'Fighter', side = 'A', class = 'fighter', level = 5, hp = 90, weapon = 'long sword' },
          { name = 'Cleric', side = 'A', class = 'cleric', level = 5, hp = 90, cast = 'spiritual hammer' },
          { name = 'Mage', side = 'A', class = 'magic-user', level = 5, cast = 'mirror image', rank = 2 },
          { monster = 'ghast', side = 'B', hp = 90, action = 'wait' },
        ]",
    );
    let said = fight.explain_trial(1).unwrap().render(Format::Table);
    let places = ["Fighter charges", "stench", "Fighter strikes"].map(|part| said.find(part).expect(part));
    assert!(places.is_sorted(), "{said}");
    assert_mentions(&said, &["images left", ". Cleric is guiding a spiritual hammer"]);
    assert!(["tally", "faces its foes", "unable to act"].iter().all(|words| !said.contains(words)), "{said}");
}

#[test]
fn a_timeline_draws_a_lost_spell_and_says_what_was_left_out() {
    let fight = against_a_fireball("leave_out = 'all'", "thac0 = 1, weapon = 'dagger', traits = 'hideous wail'");
    let replay = fight.set("Mage.casting_time", "9").unwrap().explain_trial(1).unwrap();
    let svg = replay.timeline_of(1, &Layout::default()).unwrap().picture.svg;
    assert_mentions(&svg, &["Spell lost", "Casting", "left out: hideous wail"]);
    assert!(!svg.contains("Condition"), "{svg}");
}
