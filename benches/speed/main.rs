//! Speed, as figures and as ratios measured side by side in one run: `cargo bench`, or `cargo bench -- WORD`
//! for the rows whose label contains the word.
//!
//! The two things compared take turns, so that a busy machine slows both alike, and the middle
//! of the turns' ratios is reported.

mod baseline;
mod memory;

use std::hint::black_box;
use std::process::{Command, ExitCode, Stdio};
use std::time::Instant;

use speedfactor::{Draft, Matchup, Method, Metric, Result, Ruleset, Study};

const TURNS: usize = 9;
const LABEL_WIDTH: usize = 76;

/// Does some work, and gives the number of duels or rounds that it came to.
type Job = Box<dyn Fn() -> Result<f64>>;

fn scenario(name: &str) -> Result<Study> {
    Ok(Study::new(Draft::load(&format!("{}/benches/scenarios/{name}.toml", env!("CARGO_MANIFEST_DIR")))?)?.threads(1))
}

/// A whole run, with every default metric, counted in rounds fought.
fn run(study: Study, trials: u64) -> Job {
    Box::new(move || {
        let results = study.clone().method(Method::Trials(trials)).run()?;
        Ok(results
            .rows()
            .iter()
            .filter(|row| row.metric == Metric::Rounds)
            .map(|row| row.estimate.value * trials as f64)
            .sum())
    })
}

/// A whole matchup at the default trials, counted in those.
fn matchup(study: Study) -> Job {
    Box::new(move || Ok(study.clone().threads(1).run()?.trials_played() as f64))
}

/// The same party against each of some bands, from reading its file to the results.
fn expeditions(bands: Vec<String>) -> Job {
    Box::new(move || {
        let play = |foes: &String| scenario("expedition")?.against(foes)?.method(Method::Trials(5_000)).run().map(drop);
        bands.iter().try_for_each(play).map(|()| 1.0)
    })
}

/// Both ways of solving the long duel, which must agree on who wins.
fn exact_duels() -> Result<[Job; 2]> {
    let study = scenario("long-duel")?.method(Method::Exact);
    let solve = move || Ok(study.run()?.get(Metric::Wins, "A").map_or(f64::NAN, |row| row.estimate.value));
    let (solved, recursed): (f64, f64) = (solve()?, baseline::long_duel(20));
    assert!((solved - recursed).abs() < 1e-12, "{solved} and {recursed}");
    Ok([
        Box::new(move || solve().map(|_| 1.0)),
        Box::new(|| Ok(black_box(baseline::long_duel(black_box(20))).signum())),
    ])
}

fn plain_duels(trials: u64) -> Job {
    Box::new(move || {
        black_box(baseline::duel(&mut black_box(baseline::Dice::FRESH), black_box(trials)));
        Ok(trials as f64)
    })
}

fn plain_melees(trials: u64) -> Job {
    Box::new(move || Ok(baseline::melee(&mut black_box(baseline::Dice::FRESH), black_box(trials))[2].1 as f64))
}

/// What one unit of a job costs.
fn nanoseconds(job: &Job) -> Result<f64> {
    let started = Instant::now();
    let units = job()?;
    Ok(started.elapsed().as_secs_f64() * 1e9 / units)
}

/// How long the program takes, from start to end.
fn seconds(arguments: &[&str]) -> f64 {
    let started = Instant::now();
    let mut program = Command::new(env!("CARGO_BIN_EXE_speedfactor"));
    let status = program.args(arguments).stdout(Stdio::null()).stderr(Stdio::null()).status();
    assert!(status.is_ok_and(|status| status.success()));
    started.elapsed().as_secs_f64()
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// Prints the rows that were asked for.
struct Bench {
    words: Vec<String>,
    rows: usize,
    failed: bool,
}

impl Bench {
    /// A row is built only if it is wanted, and one that fails does not stop the rest.
    fn row(&mut self, label: &str, measure: impl FnOnce() -> Result<String>) {
        if !self.words.is_empty() && !self.words.iter().any(|word| label.contains(word)) {
            return;
        }
        self.rows += 1;
        match measure() {
            Ok(figures) => println!("{label:<LABEL_WIDTH$} {figures:>33}"),
            Err(error) => {
                println!("{label:<LABEL_WIDTH$} {:>33}", "not run");
                eprintln!("{error}");
                self.failed = true;
            }
        }
    }

    fn compare(&mut self, label: &str, jobs: impl FnOnce() -> Result<[Job; 2]>) {
        self.row(label, || {
            let [first, second] = jobs()?;
            let turn = |_| Ok([nanoseconds(&first)?, nanoseconds(&second)?]);
            let turns: Vec<[f64; 2]> = (0..TURNS).map(turn).collect::<Result<_>>()?;
            let [first, second] = [0, 1].map(|job| median(turns.iter().map(|turn| turn[job])));
            let ratio = median(turns.iter().map(|[first, second]| first / second));
            Ok(format!("{first:>9.1} ns {second:>9.1} ns {ratio:>7.2}"))
        });
    }

    fn time_command(&mut self, arguments: &[&str]) {
        self.row(&arguments.join(" "), || Ok(format!("{:.3} s", median((0..3).map(|_| seconds(arguments))))));
    }
}

fn main() -> Result<ExitCode> {
    // Cargo passes `--bench` as well.
    let words = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    let mut bench = Bench { words, rows: 0, failed: false };
    let (duel, melee, party) = (scenario("duel")?, scenario("melee")?, scenario("party")?);
    let crowd = |count: u32| {
        melee.clone().set("Red gnoll.count", &count.to_string())?.set("Blue gnoll.count", &count.to_string())
    };
    println!("{:<LABEL_WIDTH$} {:>12} {:>12} {:>7}", "a round costs", "first", "second", "ratio");
    bench.compare("duel, and its plain loop", || Ok([run(duel.clone(), 10_000_000), plain_duels(10_000_000)]));
    bench.compare("melee, and its plain loop", || Ok([run(melee.clone(), 500_000), plain_melees(500_000)]));
    bench.compare("matchup of a dagger and every spell, and the duel's loop", || {
        let dagger = Matchup { weapon: Some("dagger".into()), spell: Some("all".into()), ..Matchup::default() };
        Ok([matchup(Study::matchup(&dagger)?), plain_duels(10_000_000)])
    });
    bench.compare("matchup of a troll and a cone of cold under all rules, and the duel's loop", || {
        let troll = Matchup { monster: Some("troll".into()), spell: Some("cone of cold".into()), ..Matchup::default() };
        Ok([matchup(Study::matchup(&troll)?.set("Mage.level", "9")?.rules("all")?), plain_duels(10_000_000)])
    });
    bench.compare("exact odds of the whole long duel, and a plain recursion for who wins", exact_duels);
    for (what, file, trials) in [
        ("mixed party", "party", 50_000),
        ("party with morale", "morale", 50_000),
        ("party against wights and a troll", "abilities", 50_000),
        ("trolls and ghouls", "trolls", 50_000),
        ("horde of 40 a side", "horde", 5_000),
        ("lord against 100", "lord", 5_000),
    ] {
        bench.row(&format!("a round on one thread: {what}"), || {
            let job = run(scenario(file)?, trials);
            let turns: Vec<f64> = (0..TURNS).map(|_| nanoseconds(&job)).collect::<Result<_>>()?;
            Ok(format!("{:.1} ns", median(turns.into_iter())))
        });
    }
    bench.compare("mixed party with its archer and mage in rank 2, and without ranks", || {
        let ranked = party.clone().set("Archer.rank", "2")?.set("Mage.rank", "2")?;
        Ok([run(ranked, 50_000), run(party.clone(), 50_000)])
    });
    bench.compare("mixed party under a copy of segments, and under segments", || {
        let copy = Ruleset::parse("copy", &Ruleset::load("segments")?.to_toml())?;
        Ok([run(party.clone().rulesets(vec![copy]), 50_000), run(party.clone(), 50_000)])
    });
    bench.compare("a day of eight fights, and the eight by themselves", || {
        let bands = ["10 orcs", "6 gnolls", "2 ogres", "8 zombies", "4 bugbears", "6 wolves", "an owlbear", "a troll"];
        Ok([vec![bands.join(" then ")], bands.map(str::to_owned).into()].map(expeditions))
    });
    bench.compare("a day of 80 fights, and one of 8", || {
        Ok([80, 8].map(|fights| expeditions(vec![vec!["4 kobolds"; fights].join(" then ")])))
    });
    let sweep = duel.clone().vary("Fighter.speed", "1..20")?.vary("Mage.casting_time", "1..10")?;
    for (what, study, trials) in
        [("duels", &duel, 50_000_000), ("melees", &melee, 1_000_000), ("200 cells of 100,000 duels", &sweep, 100_000)]
    {
        bench.compare(&format!("one thread, and two: {what}"), || {
            Ok([1, 2].map(|threads| run(study.clone().threads(threads), trials)))
        });
    }
    bench
        .compare("3,000,000 melees, and 300,000", || Ok([3_000_000, 300_000].map(|trials| run(melee.clone(), trials))));
    for (small, trials) in [(4, 200_000), (10, 40_000), (100, 2_000)] {
        bench.compare(&format!("{} a side, and {small}", 10 * small), || {
            Ok([run(crowd(10 * small)?, trials / 20), run(crowd(small)?, trials)])
        });
    }
    bench.compare("armies of 4,000 with casters, and of 400", || {
        let tenfold = [("Red foot", 3200), ("Red paladins", 200), ("Red clerics", 200), ("Red mages", 400)]
            .into_iter()
            .chain([("Blue foot", 3400), ("Blue clerics", 200), ("Blue mages", 400)])
            .try_fold(scenario("army")?, |army, (name, count)| {
                army.set(&format!("{name}.count"), &count.to_string())
            })?;
        Ok([run(tenfold, 10), run(scenario("army")?, 10)])
    });
    for asked in [
        &["run", "party-vs-ghouls"][..],
        &["worth", "party-vs-ghouls", "--for", "Cleric"],
        &["worth", "party-vs-trolls", "--for", "Mage"],
    ] {
        bench.row(&format!("{}, and a million trials of that fight", asked.join(" ")), || {
            let turns = [(); 3].map(|()| [asked, &["run", asked[1], "--trials", "1M"]].map(seconds));
            let [usual, million] = [0, 1].map(|nth| median(turns.iter().map(|turn| turn[nth])));
            let ratio = median(turns.iter().map(|[usual, million]| usual / million));
            Ok(format!("{usual:>10.3} s {million:>10.3} s {ratio:>7.3}"))
        });
    }
    bench.time_command(&["matchup", "--weapon", "long sword", "--spell", "fireball"]);
    bench.time_command(&["matchup", "--weapon", "all", "--casting-time", "1..10"]);
    bench.time_command(&["run", "weapon-vs-spell", "--exact"]);
    bench.time_command(&["run", "benches/scenarios/long-duel.toml", "--exact"]);
    bench.row("refusing a duel of 1,000 hit points each under --exact", || {
        let study = scenario("long-duel")?.set("A.hp", "1000")?.set("B.hp", "1000")?.method(Method::Exact);
        let started = Instant::now();
        assert!(study.run().is_err());
        Ok(format!("{:.3} s", started.elapsed().as_secs_f64()))
    });
    memory::rows(&mut bench);
    if bench.rows == 0 {
        eprintln!("no row's label contains {}", bench.words.join(" or "));
    }
    Ok(if bench.failed || bench.rows == 0 { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}
