//! Speed, as ratios measured side by side in one run: `cargo bench`.
//!
//! The two things compared take turns, so that a busy machine slows both alike, and the middle
//! of the turns' ratios is reported.

mod baseline;

use std::hint::black_box;
use std::process::{Command, Stdio};
use std::time::Instant;

use speedfactor::{Draft, Method, Metric, Result, Ruleset, Study};

const TURNS: usize = 9;

/// Does some work, and gives the number of duels or rounds that it came to.
type Job = Box<dyn Fn() -> f64>;

fn scenario(name: &str) -> Result<Study> {
    Ok(Study::new(Draft::load(&format!("{}/benches/scenarios/{name}.toml", env!("CARGO_MANIFEST_DIR")))?)?.threads(1))
}

/// A whole run, with every default metric, counted in rounds fought.
fn run(study: Study, trials: u64) -> Job {
    Box::new(move || {
        let results = study.clone().method(Method::Trials(trials)).run().expect("the benchmark's scenarios are sound");
        results
            .rows()
            .iter()
            .filter(|row| row.metric == Metric::Rounds)
            .map(|row| row.estimate.value * trials as f64)
            .sum()
    })
}

fn plain_duels(trials: u64) -> Job {
    Box::new(move || {
        black_box(baseline::duel(&mut black_box(baseline::Dice::FRESH), black_box(trials)));
        trials as f64
    })
}

fn plain_melees(trials: u64) -> Job {
    Box::new(move || baseline::melee(&mut black_box(baseline::Dice::FRESH), black_box(trials))[2].1 as f64)
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn compare(what: &str, target: &str, jobs: [Job; 2]) {
    let nanoseconds = |job: &Job| {
        let started = Instant::now();
        let units = job();
        started.elapsed().as_secs_f64() * 1e9 / units
    };
    let turns: Vec<[f64; 2]> = (0..TURNS).map(|_| jobs.each_ref().map(nanoseconds)).collect();
    let [first, second] = [0, 1].map(|job| median(turns.iter().map(|turn| turn[job])));
    let ratio = median(turns.iter().map(|[first, second]| first / second));
    println!("{what:<58} {first:>9.1} ns {second:>9.1} ns {ratio:>7.2}   {target}");
}

fn time_command(arguments: &[&str], target: &str) {
    let once = |_| {
        let started = Instant::now();
        let status = Command::new(env!("CARGO_BIN_EXE_speedfactor"))
            .args(arguments)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .status();
        assert!(status.is_ok_and(|status| status.success()));
        started.elapsed().as_secs_f64()
    };
    println!("{:<76} {:>7.3} s     {target}", arguments.join(" "), median((0..3).map(once)));
}

fn main() -> Result<()> {
    let (duel, melee, party) = (scenario("duel")?, scenario("melee")?, scenario("party")?);
    let crowd = |count: u32| {
        melee.clone().set("Red gnoll.count", &count.to_string())?.set("Blue gnoll.count", &count.to_string())
    };
    let copy = vec![Ruleset::parse("copy", &Ruleset::load("segments")?.to_toml())?];
    let sweep = duel.clone().vary("Fighter.speed", "1..20")?.vary("Mage.casting_time", "1..10")?;
    println!("{:<58} {:>12} {:>12} {:>7}   target", "a round costs", "first", "second", "ratio");
    compare("duel, and its plain loop", "at most 1", [run(duel.clone(), 30_000_000), plain_duels(30_000_000)]);
    compare("melee, and its plain loop", "at most 1", [run(melee.clone(), 1_000_000), plain_melees(1_000_000)]);
    compare("mixed party, and melee", "at most 3", [run(party.clone(), 100_000), run(melee.clone(), 1_000_000)]);
    compare(
        "mixed party under a copy of segments, and under segments",
        "1",
        [run(party.clone().rulesets(copy), 100_000), run(party, 100_000)],
    );
    compare(
        "one thread, and two: duels",
        "at least 1.8",
        [1, 2].map(|threads| run(duel.clone().threads(threads), 100_000_000)),
    );
    compare(
        "one thread, and two: melees",
        "at least 1.8",
        [1, 2].map(|threads| run(melee.clone().threads(threads), 2_000_000)),
    );
    compare(
        "one thread, and two: 200 cells of 100,000 duels",
        "at least 1.8",
        [1, 2].map(|threads| run(sweep.clone().threads(threads), 100_000)),
    );
    compare("3,000,000 melees, and 300,000", "1", [3_000_000, 300_000].map(|trials| run(melee.clone(), trials)));
    for (small, trials) in [(4, 500_000), (10, 100_000), (100, 5_000)] {
        compare(
            &format!("{} a side, and {small}", 10 * small),
            "at most 13",
            [run(crowd(10 * small)?, trials / 20), run(crowd(small)?, trials)],
        );
    }
    time_command(&["matchup", "--weapon", "long sword", "--spell", "fireball"], "under 0.1 s");
    time_command(&["matchup", "--weapon", "all", "--casting-time", "1..10"], "under 5 s");
    time_command(&["run", "weapon-vs-spell", "--exact"], "under 1 s");
    time_command(&["run", "benches/scenarios/long-duel.toml", "--exact"], "under 1 s");
    Ok(())
}
