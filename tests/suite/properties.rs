//! What must hold of any roster, on any dice, under any ruleset.

use proptest::prelude::*;
use proptest::sample::select;
use speedfactor::{Draft, Entry, Error, Format, Layout, Method, Metric, Replay, Ruleset, Study};

use crate::support::{agrees, config, count_checks, duel, rulesets, sampled, study, value};

pub const KITS: &[&str] = &[
    "weapon = 'dagger'",
    "weapon = 'awl pike'",
    "weapon = 'two-handed sword', attacks = '3/2'",
    "weapon = 'spear', action = 'wait'",
    "weapon = 'long sword', attacks = 3, action = 'close'",
    "damage = '1d2/1d3'",
    "missile = 'long bow'",
    "missile = 'heavy crossbow', weapon = 'club'",
    "missile = 'short bow', weapon = 'short sword', dex = 17",
    "cast = ['magic missile', 'sleep'], weapon = 'dagger'",
    "cast = ['shield', 'fireball']",
    "cast = ['haste', 'slow'], weapon = 'club'",
    "cast = ['command', 'silence', 'cure light wounds'], class = 'cleric', weapon = 'club'",
    "cast = ['heat metal'], weapon = 'scimitar'",
    "casting_time = 8, weapon = 'dagger', holds_spell = true",
    "casting_time = 14",
    "use = 'wand of magic missiles'",
    "drink = 'invisibility', class = 'thief', weapon = 'dagger'",
    "class = 'fighter', level = 3, weapon = 'long sword'",
    "weapon = 'club', action = 'flee'",
    "weapon = 'scimitar', moves_back = true",
    "hd = '1-1', weapon = 'hand axe', action = ['strike', 'parley', 'parry', 'flee']",
];
const QUIRKS: &[&str] = &[
    "",
    "",
    "",
    ", hasted = true",
    ", slowed = true",
    ", delay = 3",
    ", initiative_bonus = 1",
    ", initiative_bonus = -2",
    ", move = 6",
    ", size = 'large'",
];

#[derive(Clone, Debug)]
struct Fight {
    top: String,
    sides: [Vec<String>; 2],
}

impl Fight {
    /// With `named`, each strikes at the foe opposite, so that nothing is left to chance but the dice.
    fn text(&self, order: [usize; 2], named: bool) -> String {
        let member = |side: usize, nth: usize| {
            let [own, foe] = [side, 1 - side].map(|side| ["A", "B"][side]);
            let target =
                if named { format!(", target = '{foe}{}'", nth % self.sides[1 - side].len()) } else { String::new() };
            format!("{{ name = '{own}{nth}', side = '{own}', {}{target} }},\n", self.sides[side][nth])
        };
        let members: String =
            order.into_iter().flat_map(|side| (0..self.sides[side].len()).map(move |nth| member(side, nth))).collect();
        format!("{}\ncombatant = [\n{members}]", self.top)
    }
}

fn fights(most: usize, extra: &'static [&'static str]) -> impl Strategy<Value = Fight> {
    let side = || {
        prop::collection::vec(
            (select(KITS), select(QUIRKS), select(extra))
                .prop_map(|(kit, quirk, extra)| format!("{kit}{quirk}{extra}")),
            1..=most,
        )
    };
    (select(rulesets()), select(&[10, 10, 25, 60, 140][..]), side(), side()).prop_map(
        |(rules, distance, one, other)| Fight {
            top: format!("rules = '{rules}'\ndistance = {distance}"),
            sides: [one, other],
        },
    )
}

fn dice() -> impl Strategy<Value = Vec<Vec<i64>>> {
    prop::collection::vec(prop::collection::vec(1..=6_i64, 2), 1..=3)
}

/// Nobody strikes before the gap has closed, and each one's routines come in their own order.
fn check_order(replay: &Replay, distance: f64) -> Result<(), TestCaseError> {
    let (mut closed, mut moves) = (0.0, Vec::new());
    for entry in &replay.entries {
        match entry {
            Entry::Round { .. } => closed += moves.drain(..).map(|(_, feet)| feet).sum::<f64>(),
            Entry::Move { segments, feet, .. } => moves.push((segments.map_or(0, |span| span[0]), *feet)),
            Entry::Act(act) if act.action == "blow" => {
                let begun = moves.iter().filter(|(starts, _)| {
                    act.segment.is_none_or(|segment| f64::from(*starts) <= segment)
                        || replay.rules.starts_with("dmg")
                        || replay.rules == "addict"
                });
                prop_assert!(
                    closed + begun.map(|(_, feet)| feet + 1.0).sum::<f64>() + 10.0 >= distance - 3.0,
                    "{act:?} comes before contact"
                );
            }
            _ => {}
        }
    }
    let acts: Vec<_> =
        replay.events().filter(|act| matches!(act.action, "blow" | "shot") && act.routine.is_some()).collect();
    for (nth, act) in acts.iter().enumerate() {
        let is_own = |other: &&&speedfactor::Told| {
            other.actor == act.actor && other.round == act.round && other.round > 0 && other.action == act.action
        };
        prop_assert!(
            acts[..nth].iter().filter(is_own).all(|earlier| earlier.routine <= act.routine),
            "{act:?} is out of turn"
        );
    }
    Ok(())
}

proptest! {
    #![proptest_config(config(400))]

    #[test]
    fn swapping_the_sides_mirrors_the_round(mut fight in fights(3, &[""]), dice in dice(), surprise in prop::collection::vec(1..=6_i64, 2)) {
        fight.sides.iter_mut().flatten().filter(|kit| kit.contains("drink")).for_each(|kit| *kit += ", activation_time = 3");
        let swapped = |dice: &Vec<i64>| vec![dice[1], dice[0]];
        let told = |replay: Replay| {
            let mut acts: Vec<String> = replay.events().map(|act| format!("{:04} {} {:?} {} {}", act.order, act.round, act.segment, act.actor, act.action)).collect();
            acts.sort();
            acts
        };
        // A named foe who has fled, or is safe from surprise, is replaced at random.
        fight.sides.iter_mut().flatten().for_each(|kit| *kit = kit.replace("flee", "wait"));
        let surprise = if fight.text([0, 1], true).contains("dex =") { vec![6, 6] } else { surprise };
        let one = study(&fight.text([0, 1], true)).explain_dice(&dice, Some(&surprise)).unwrap();
        let other = study(&fight.text([1, 0], true)).explain_dice(&dice.iter().map(swapped).collect::<Vec<_>>(), Some(&swapped(&surprise))).unwrap();
        prop_assert_eq!(told(one), told(other));
    }

    #[test]
    fn routines_keep_their_order_and_no_blow_comes_before_contact(fight in fights(3, &["", ", count = 4"]), dice in dice()) {
        let replay = study(&fight.text([0, 1], false)).explain_dice(&dice, None).unwrap();
        check_order(&replay, fight.top.rsplit(' ').next().unwrap().parse().unwrap())?;
    }
}

#[test]
fn sampling_agrees_with_counting() {
    let tops = select(&["", "rounds = 2", "surprise = true", "morale = true", "rounds = 3"][..]);
    let compared = count_checks(120, (fights(2, &[", hp = 2", ", hp = 4"]), tops), |(mut fight, top)| {
        fight.top += &format!("\n{top}");
        fight.sides[1].truncate(1);
        fight.sides[0].truncate(if top.is_empty() { 2 } else { 1 });
        let study = study(&fight.text([0, 1], false)).set("rules.surprise.missile_rate", "0.5").unwrap();
        let Ok(counted) = study.clone().method(Method::Exact).run() else { return Ok(0) };
        let played = sampled(study, 20_000);
        prop_assert_eq!(played.rows().len(), counted.rows().len());
        for (row, truth) in played.rows().iter().zip(counted.rows()) {
            prop_assert!(agrees(row, truth.estimate.value), "{row:?} against {truth:?}");
        }
        Ok(1)
    });
    assert!(compared >= 90, "only {compared} of 120 fights could be counted");
}

#[test]
fn shortcuts_change_no_tally() {
    let tops = select(&["", "rounds = 2", "rounds = 30", "rounds = 30\nmorale = true", "surprise = true"][..]);
    count_checks(150, (fights(2, &["", "", ", count = 3"]), tops), |(mut fight, top)| {
        fight.top += &format!("\n{top}");
        let study = study(&fight.text([0, 1], false));
        let [quick, plain] = [study.clone(), study.without_shortcuts()].map(|study| sampled(study, 3000));
        prop_assert_eq!(quick.rows(), plain.rows());
        Ok(1)
    });
}

#[test]
fn a_better_armour_class_is_never_hit_more_often() {
    let attacks = select(
        &["weapon = 'long sword'", "missile = 'short bow'", "damage = '1d4', hd = 8", "missile = 'javelin'"][..],
    );
    let defenders = select(
        &[
            "cast = 'shield'",
            "cast = 'shield', dex = 17",
            "cast = 'protection from evil (cleric)'",
            "casting_time = 5, dex = 16",
            "weapon = 'spear', action = 'charge'",
            "weapon = 'club', action = 'parry', str = 18",
        ][..],
    );
    let cases = (select(rulesets()), select(&[15, 30][..]), attacks, defenders, -9..10);
    let better = count_checks(300, cases, |(rules, distance, attack, defender, ac)| {
        let damage_taken = |ac: i32| {
            let top = format!("rules = '{rules}'\ndistance = {distance}\nrounds = 2");
            let study = duel(&top, &format!("hp = 500, {attack}"), &format!("hp = 500, ac = {ac}, {defender}"));
            // The same trials are played at each armour class, so chance cannot upset the order.
            value(&sampled(study, 1000), Metric::Damage, "A")
        };
        let (better, worse) = (damage_taken(ac), damage_taken(ac + 1));
        prop_assert!(better <= worse, "{better} against {worse}");
        Ok(usize::from(better < worse))
    });
    assert!(better > 100, "armour class told in only {better} cases");
}

proptest! {
    #![proptest_config(config(120))]

    #[test]
    fn whole_fights_end_and_can_be_told(mut fight in fights(4, &["", ", count = 9", ", target = 'weakest'", ", target = 'casters', leader = true"])) {
        fight.top += "\nrounds = 40\nsurprise = true\nmorale = true\nreaction = true";
        let results = sampled(study(&fight.text([0, 1], false)), 200);
        let share = |metric| results.rows().iter().filter(|row| row.metric == metric).map(|row| row.estimate.value).sum::<f64>();
        prop_assert!((share(Metric::Wins) + share(Metric::Draws) - 1.0).abs() < 1e-9);
        prop_assert!(results.render(Format::Markdown, &Layout::default()).unwrap().contains("of the time"));
    }
}

/// Text made of the pieces of real files, which gets much further into a parser than noise does.
fn jumble(pieces: &'static [&'static str]) -> impl Strategy<Value = String> {
    prop::collection::vec(prop_oneof![9 => select(pieces).prop_map(str::to_owned), 1 => "\\PC{0,3}"], 0..12)
        .prop_map(|pieces| pieces.concat())
}

/// Input is either played, or refused with faults that can be shown.
fn is_played_or_refused(study: Result<Study, Error>) -> bool {
    match study.and_then(|study| study.method(Method::Trials(3)).threads(1).run()) {
        Ok(results) => !results.rows().is_empty(),
        Err(error) => matches!(error, Error::Input(_)) && error.to_string().contains("help: "),
    }
}

const FORMULA: &[&str] = &[
    "own", "target.", "speed", "d(", "d6", "(", ")", ",", " if ", " else ", " and ", "not ", "-", "/", "*", "%", "0",
    "1e9", "2.5", "max(", "<", "==", "slot", "time", " ",
];
const DICE: &[&str] = &["1", "0", "d", "D", "6", "100", "99999999999", "+", "-", "–", "/", "%", " ", "½", "18/", "."];
const LINES: &[&str] = &[
    "\n",
    "[[combatant]]\n",
    "side = 'A'\n",
    "side = “B”\n",
    "hp = ",
    "[vary]\n",
    "rounds = ",
    "'all'",
    "[",
    "]",
    "{",
    "\"",
    "1",
    "-1",
    "= ",
    "name",
    "count = ",
    "\t",
    "#",
    "[[spell]]\n",
    "é",
];

proptest! {
    #![proptest_config(config(600))]

    #[test]
    fn no_formula_panics(formula in jumble(FORMULA), part in select(&["when", "wave", "segment", "step"][..])) {
        let text = format!("extends = 'timed-actions'\n[[timing]]\n{part} = {}", toml::Value::from(formula));
        let study = Ruleset::parse("house", &text).and_then(|rules| Ok(Study::new(Draft::load("duel")?)?.rulesets(vec![rules])));
        prop_assert!(is_played_or_refused(study));
    }

    #[test]
    fn no_value_panics(value in jumble(DICE), field in select(&["hp", "damage", "hd", "attacks", "str", "weapon", "armour", "ac", "statblock", "use", "count", "thac0", "traits", "class", "level", "con"][..])) {
        prop_assert!(is_played_or_refused(Draft::load("duel").and_then(Study::new).and_then(|study| study.set(&["Fighter.", field].concat(), &value))));
    }

    #[test]
    fn no_scenario_panics(text in jumble(LINES), whole in any::<bool>()) {
        let start = if whole { "[[combatant]]\nside = 'X'\n[[combatant]]\nside = 'Y'\n" } else { "" };
        prop_assert!(is_played_or_refused(Draft::parse("test", &[start, &text].concat()).and_then(Study::new)));
    }
}
