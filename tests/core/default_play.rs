//! Default play, against orders that a player might give instead and as a referee would read it, from `tests/data/tactics.toml`.

use speedfactor::{Format, Metric};
use toml::Table;

use crate::support::{cases, sampled, study_of, take};

/// The scenario after changes such as `Mage.target=Wizard`.
fn changed(mut case: Table, changes: &[String]) -> Table {
    for change in changes {
        let (name, setting) = change.split_once('.').unwrap();
        let (field, text) = setting.split_once('=').unwrap();
        let mut everyone = case["combatant"].as_array_mut().unwrap().iter_mut();
        let one = everyone.find(|one| one["name"].as_str() == Some(name)).unwrap();
        one.as_table_mut().unwrap().insert(field.to_owned(), text.parse().unwrap_or(text.into()));
    }
    case
}

#[test]
fn no_order_does_much_better_and_no_gift_does_harm() {
    let (mut wrong, mut tried) = (Vec::new(), 0);
    for mut case in cases("tactics.toml") {
        let [orders, gifts]: [Vec<Vec<String>>; 2] =
            ["orders", "gifts"].map(|key| take(&mut case, key).unwrap_or_default());
        case.retain(|key, _| !["why", "expect", "told", "in_order"].contains(&key));
        let side = case["combatant"][0]["side"].as_str().unwrap();
        let play = |changes: &[String]| {
            let results = sampled(study_of(changed(case.clone(), changes)), 8_000);
            [Metric::Wins, Metric::AnyCasualty].map(|metric| results.get(metric, side).unwrap().estimate.value)
        };
        let usual = std::cell::LazyCell::new(|| play(&[]));
        for (changes, is_a_gift) in orders.iter().map(|own| (own, false)).chain(gifts.iter().map(|own| (own, true))) {
            let [wins, casualty] = play(changes);
            let is_wrong =
                if is_a_gift { wins < usual[0] - 0.02 } else { wins > usual[0] + 0.05 || casualty < usual[1] - 0.15 };
            if is_wrong {
                wrong.push(format!("{}: {changes:?} takes {:?} to {:?}", case["title"], *usual, [wins, casualty]));
            }
            tried += 1;
        }
    }
    assert!(wrong.is_empty() && tried >= 9, "{}", wrong.join("\n"));
}

#[test]
fn nothing_foolish_is_told() {
    let (mut wrong, mut read) = (Vec::new(), 0);
    for mut case in cases("tactics.toml") {
        let Some(told) = take::<Vec<(String, usize, usize)>>(&mut case, "told") else { continue };
        let in_order: Vec<String> = take(&mut case, "in_order").unwrap_or_default();
        case.retain(|key, _| !["why", "expect", "orders", "gifts"].contains(&key));
        let (title, study) = (case["title"].clone(), study_of(case));
        let is_right = |text: &String| {
            let places: Option<Vec<usize>> = in_order.iter().map(|words| text.find(words)).collect();
            told.iter().all(|(words, least, most)| (*least..=*most).contains(&text.matches(words).count()))
                && places.is_some_and(|places| places.is_sorted())
        };
        let mut accounts = (1..=10).map(|trial| study.explain_trial(trial).unwrap().render(Format::Text));
        wrong.extend(accounts.find(|text| !is_right(text)).map(|text| format!("{title}: {told:?}, but\n{text}")));
        read += 1;
    }
    assert!(wrong.is_empty() && read >= 9, "{}", wrong.join("\n"));
}
