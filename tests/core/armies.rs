//! Hundreds a side, who decide by squads and share their searches.

use speedfactor::Metric;

use crate::support::{sampled, study};

fn damage(text: &str, by: &str) -> f64 {
    sampled(study(text), 4).get(Metric::Damage, by).unwrap().estimate.value
}

/// A burst of 20 feet covers 1,256 square feet, and so 50 men at 25 each.
#[test]
fn every_caster_of_an_army_casts_and_each_burst_takes_its_fill() {
    let text = "distance = 100
combatant = [
  { name = 'Mages', side = 'A', count = 90, class = 'magic-user', level = 5, spells = 'sparks' },
  { name = 'Posts', side = 'B', count = 300, hp = 500, move = 0 },
]
spell = [{ name = 'sparks', casting_time = 1, range = 20, radius = 20, damage = '1' }]";
    assert_eq!(damage(text, "Mages"), 90.0 * 50.0);
}

/// The hero's blow does 1, and the post that he hits answers with 1 to each of his side. They do not answer that.
#[test]
fn crowds_do_not_answer_each_others_answers() {
    let text = "combatant = [
  { name = 'Hero', side = 'A', hp = 500, thac0 = 1, damage = '1', traits = 'spite' },
  { name = 'Friends', side = 'A', count = 199, hp = 500, traits = 'spite' },
  { name = 'Posts', side = 'B', count = 200, hp = 500, ac = 10, traits = 'spite' },
]
trait = [{ name = 'spite', trigger = 'taking damage', on = 'foes', damage = '1' }]";
    assert_eq!(["Hero", "Posts", "Friends"].map(|by| damage(text, by)), [1.0, 200.0, 0.0]);
}
