//! Regret: the most that one order adds to a side's wins.
//!
//! Each member's first-round choices are tried, each foe as the mark of its spells, each of its spells forgotten, and the
//! front rank standing still. An order counts unless it costs more casualties, or costs the one who takes it too much.

use std::collections::BTreeMap;
use std::path::Path;

use speedfactor::{Metric, Row};

use crate::Result;
use crate::fight::{Fight, figure, spells, text};

/// The marks: the most for the median, and the share of fights that may be over `LARGE`.
const MEDIAN: f64 = 0.03;
const LARGE: f64 = 0.1;
const LARGE_SHARE: f64 = 0.1;

/// The most of its own chance to survive that anyone will give up.
const SACRIFICE: f64 = 0.1;

struct Order {
    who: String,
    what: String,
    rows: Vec<Row>,
}

pub fn measure(fights: &[Fight], side: &str, trials: u64, keep: Option<&Path>) -> Result<bool> {
    let mut regrets = Vec::new();
    for fight in fights {
        let usual = fight.play(trials)?;
        let (regret, order) = best_order(&usual, &orders(fight, side, trials)?, side)?;
        let wins = figure(&usual, Metric::Wins, side)?;
        let finding = format!("{}: {side} win {:.0}%, {:+.1} {order}", fight.in_brief(), 100.0 * wins, 100.0 * regret);
        println!("{finding}");
        fight.keep(keep, "", &finding)?;
        regrets.push(regret);
    }
    regrets.sort_by(f64::total_cmp);
    let count = regrets.len();
    let median = regrets[(count - 1) / 2].midpoint(regrets[count / 2]);
    let (large, allowed) = (regrets.iter().filter(|&&one| one > LARGE).count(), (LARGE_SHARE * count as f64) as usize);
    println!(
        "median regret {:.1} points (at most {:.0}); {large} of {count} fights over {:.0} (at most {allowed})",
        100.0 * median,
        100.0 * MEDIAN,
        100.0 * LARGE
    );
    Ok(median <= MEDIAN && large <= allowed)
}

fn best_order(usual: &[Row], orders: &[Order], side: &str) -> Result<(f64, String)> {
    let mut best = (0.0, "nothing is better".to_owned());
    for Order { who, what, rows } in orders {
        let change = |metric, subject| Result::Ok(figure(rows, metric, subject)? - figure(usual, metric, subject)?);
        let is_fair = change(Metric::Casualties, side)? <= 0.0 && change(Metric::Survives, who)? >= -SACRIFICE;
        let gain = change(Metric::Wins, side)?;
        if is_fair && gain > best.0 {
            best = (gain, format!("{who}: {what}"));
        }
    }
    Ok(best)
}

fn orders(fight: &Fight, side: &str, trials: u64) -> Result<Vec<Order>> {
    let foes: Vec<&str> =
        fight.combatants.iter().filter(|one| text(one, "side") != side).map(|one| text(one, "name")).collect();
    let (mut orders, mut changed) = (Vec::new(), Vec::new());
    for one in fight.on_side(side) {
        let (who, memorised) = (text(one, "name"), spells(one));
        orders.extend(first_round_choices(fight, who, trials)?);
        for &foe in foes.iter().filter(|_| !memorised.is_empty() && foes.len() > 1) {
            changed.push((who, format!("aims at {foe}"), fight.with(who, "target", foe)));
        }
        let distinct: std::collections::BTreeSet<&str> = memorised.iter().copied().collect();
        for &spell in distinct.iter().filter(|_| distinct.len() > 1) {
            let left: Vec<&str> = memorised.iter().copied().filter(|&other| other != spell).collect();
            changed.push((who, format!("forgets {spell}"), fight.with(who, "spells", left)));
        }
    }
    let is_in_front = |one: &&toml::Table| !one.contains_key("rank") && spells(one).is_empty();
    let front: Vec<&str> = fight.on_side(side).filter(is_in_front).map(|one| text(one, "name")).collect();
    let standing = front.iter().fold(fight.clone(), |fight, who| fight.with(who, "action", "wait"));
    changed.extend(front.first().map(|&who| (who, "stands, with the front rank".to_owned(), standing)));
    for (who, what, fight) in changed {
        orders.push(Order { who: who.to_owned(), what, rows: fight.play(trials)? });
    }
    Ok(orders)
}

/// None, for one that has nothing to choose between, which `best` refuses.
fn first_round_choices(fight: &Fight, who: &str, trials: u64) -> Result<Vec<Order>> {
    let mut by_choice: BTreeMap<String, Vec<Row>> = BTreeMap::new();
    match fight.study(trials)?.best(who).run() {
        Ok(results) => {
            results.rows().iter().for_each(|row| by_choice.entry(row.labels.concat()).or_default().push(row.clone()))
        }
        Err(error) if error.to_string().contains("no choice") => {}
        Err(error) => return Err(format!("{}: {error}", fight.name).into()),
    }
    Ok(by_choice.into_iter().map(|(what, rows)| Order { who: who.to_owned(), what, rows }).collect())
}
