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
    assert_mentions(&told("", SWORD, [2, 5]), &["Segment 3: Fighter strikes", "(speed factor 5, die 2: 5 - 2 = 3)"]);
    let desk = Desk::new();
    desk.write("mine.toml", "[[timing]]\nname = 'mine'\nturn = 'own + 2 * speed + time + d(1)'");
    assert_mentions(
        &desk.run("explain duel --rules mine.toml --dice 2,5"),
        &["(speed factor 5, die 2: 2 + 2 x 5 + 1 = 13)", "(die 5, casting time 3: 5 + 3 + 1 = 9)"],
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

fn monster_against(monster: &str, spell: &str) -> Study {
    study(&format!(
        "combatant = [
          {{ name = 'Brute', side = 'A', monster = '{monster}' }},
          {{ name = 'Mage', side = 'B', class = 'magic-user', level = 5, hp = 50, cast = '{spell}' }},
        ]"
    ))
}

#[test]
fn a_caster_who_has_not_begun_is_not_still_casting() {
    let said = told("rules = 'osric3'", SWORD, [2, 5]);
    assert_mentions(&said, &["has not yet begun fireball, but by these rules a hit that does damage spoils it anyway"]);
    assert!(!said.contains("still casting"), "{said}");
}

#[test]
fn a_changed_clause_does_not_keep_its_old_reason() {
    let said = told("rules = 'never-below-zero'", "level = 1, weapon = 'dagger'", [5, 6]);
    assert_mentions(&said, &["never below zero (speed factor 2, die 5: 2 - 5 = -3, counted as 0)"]);
    let desk = Desk::new();
    desk.write("mine.toml", "extends = 'dmg'\n[[timing]]\nname = 'weapon-at-caster'\nsegment = 'speed + own'");
    let said = desk.run("explain duel --rules mine.toml --dice 2,5");
    assert!(said.contains("by the clause") && !said.contains("difference"), "{said}");
}

#[test]
fn a_house_rule_that_breaks_a_tie_is_the_reason_in_every_round() {
    let explain = |rest: &str| Desk::new().run(&format!("explain party-vs-gnolls --dice 3,3 --dice 3,3 {rest}"));
    let said = explain("--rules ties-to-players");
    assert_eq!(said.matches("These rules break a tie by who is a player character.").count(), 2, "{said}");
    assert!(!said.contains("together") && !explain("--rules dmg").contains("break"), "{said}");
    let deft = |dice| told("rules = 'ties-by-dexterity'", &format!("{SWORD}, dex = 15"), dice);
    assert_mentions(&deft([3, 3]), &["these rules break the tie by Dexterity"]);
    assert!(!deft([4, 3]).contains(" tie "));
}

#[test]
fn the_winner_is_told_nothing_of_ties_and_dexterity_is_named() {
    assert!(!told("", SWORD, [6, 1]).contains("tie"));
    let said = told("distance = 100", "level = 1, dex = 18, missile = 'light crossbow'", [3, 4]);
    assert_mentions(&said, &["(die 3, Dexterity adjustment 3: 3 + 3 = 6)"]);
}

#[test]
fn equal_casting_times_go_by_the_dice() {
    let wizards = "distance = 60\ncombatant = [
      { name = 'Red', side = 'A', class = 'magic-user', level = 5, cast = 'lightning bolt' },
      { name = 'Blue', side = 'B', class = 'magic-user', level = 5, cast = 'fireball' },
    ]";
    let [parted, tied] = [[2, 5], [3, 3]].map(|dice| on(study(wizards), dice).render(Format::Table));
    assert_mentions(&parted, &["the loser of the dice comes second", "Red is still casting lightning bolt"]);
    assert!(!tied.contains("loser") && !tied.contains("only if"), "{tied}");
}

#[test]
fn a_spell_that_sets_off_a_trait_has_affected_somebody() {
    let fight = monster_against("iron golem", "lightning bolt").set("distance", "60").unwrap();
    let said = fight.explain_trial(1).unwrap().render(Format::Table);
    assert_mentions(&said, &["proof against its usual effect", "Brute is slowed"]);
    assert!(!said.contains("nobody"), "{said}");
}

#[test]
fn casting_done_before_the_round_is_counted() {
    let ambush = against_a_fireball("surprise = true\ndistance = 100", SWORD);
    let all: String = (1..60).map(|trial| ambush.explain_trial(trial).unwrap().render(Format::Table)).collect();
    assert_mentions(&all, &["1 of its 3 segments was spent in surprise", "2 of its 3 segments were spent in surprise"]);
    let long = against_a_fireball("rounds = 2", SWORD).set("Mage.casting_time", "12").unwrap();
    let said = long.explain_dice(&[[1, 2].into(), [1, 2].into()], None).unwrap().render(Format::Table);
    assert_mentions(&said, &["it was begun in an earlier round"]);
}

#[test]
fn a_monster_s_own_ways_are_told() {
    let said = |monster, dice| on(monster_against(monster, "fireball"), dice).render(Format::Table);
    let mummy = said("mummy", [1, 6]);
    assert!(mummy.contains("fear is not rolled here") && !mummy.contains("safe"), "{mummy}");
    assert_mentions(&said("ghast", [1, 6]), &["The spell is safe"]);
    let zombie = said("zombie", [6, 2]);
    assert!(zombie.contains("it always strikes last") && !zombie.contains("slowed"), "{zombie}");
    assert_mentions(&said("red dragon", [1, 2]), &["breath at Mage", "Mage is still casting fireball"]);
}
