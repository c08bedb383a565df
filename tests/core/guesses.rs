//! A guess that could change the answer is noted, and a slip is given the right mend.

use speedfactor::{Draft, Method, Study};

use crate::support::{cases, take};

#[test]
fn each_guess_and_slip_is_told_as_it_should_be() {
    let mut wrong = Vec::new();
    for mut case in cases("guesses.toml") {
        let [says, never] = ["says", "never"].map(|key| take::<Vec<String>>(&mut case, key).unwrap_or_default());
        let study = Draft::parse("test", &case.to_string()).and_then(Study::new);
        let told: String = match study.and_then(|study| study.method(Method::Trials(10)).run()) {
            Ok(results) => results.notes().iter().map(|note| format!("{note}\n")).collect(),
            Err(error) if says.is_empty() => panic!("{error}"),
            // The lines that quote the file are not part of what is said.
            Err(error) => error.to_string().lines().filter(|line| !line.contains('|')).collect(),
        };
        if !says.iter().all(|words| told.contains(words)) || never.iter().any(|words| told.contains(words)) {
            wrong.push(format!("{}: {told}", case["title"]));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
