//! Seeded mutation of real inputs. `RENDERCHECK_FUZZ=N` runs N rounds instead of one.

use fastrand::Rng;
use serde_json::Value;
use walkdir::WalkDir;

use crate::support::{Project, RECT, shipped, statuses};

/// What is put in the place of a number.
const NUMBERS: [&str; 14] = [
    "0",
    "-1",
    "1",
    "3",
    "0.5",
    "1e-30",
    "1e30",
    "-3e38",
    "255",
    "2147483647",
    "-2147483648",
    "4294967295",
    "[]",
    "\"1/0\"",
];

const MUTANTS_OF_A_CASE: usize = 4;
const BUNDLES_IN_A_ROUND: u64 = 40;

fn rounds() -> u64 {
    match std::env::var("RENDERCHECK_FUZZ") {
        Ok(rounds) => rounds.parse().unwrap(),
        Err(_) => 1,
    }
}

/// Where each number starts that follows a space or a bracket.
fn number_starts(text: &str) -> Vec<usize> {
    let mut starts = Vec::new();
    for (before, _) in text.match_indices([' ', '[']) {
        let start = before + 1;
        if text[start..].starts_with(|first: char| first.is_ascii_digit()) {
            starts.push(start);
        }
    }
    starts
}

fn is_past_number(character: char) -> bool {
    !character.is_ascii_digit() && character != '.'
}

/// Replaces a number, or one time in five empties a line.
fn mutate_once(text: &str, random: &mut Rng) -> String {
    let lines: Vec<&str> = text.lines().collect();
    let line = lines[random.usize(..lines.len())];

    let Some(start) = random.choice(number_starts(text)) else {
        return text.replacen(line, "", 1);
    };
    if random.u8(..5) == 0 {
        return text.replacen(line, "", 1);
    }

    let length = text[start..].find(is_past_number).unwrap_or(1);
    let number = random.choice(NUMBERS).unwrap();
    let mut mutated = text.to_owned();
    mutated.replace_range(start..start + length, number);
    mutated
}

fn mutated(text: &str, random: &mut Rng) -> String {
    let mut text = text.to_owned();
    for _ in 0..random.usize(1..3) {
        text = mutate_once(&text, random);
    }
    text
}

/// The text of each shipped case, less a picture that is not copied and most of a long sweep.
fn shipped_cases() -> Vec<String> {
    let mut texts = Vec::new();
    for entry in WalkDir::new(shipped("cases")).sort_by_file_name() {
        let path = entry.unwrap().into_path();
        if path.extension().is_some_and(|found| found == "toml") {
            let text = std::fs::read_to_string(path).unwrap();
            let text = text.replace(r#"reference = "half-pixel-seam.png""#, "");
            texts.push(text.replace("samples = 200", "samples = 2"));
        }
    }
    texts
}

#[test]
fn mutated_cases_never_crash_a_worker() {
    let texts = shipped_cases();
    let count = texts.len() * MUTANTS_OF_A_CASE;

    for round in 0..rounds() {
        let project = Project::new();
        let mut random = Rng::with_seed(round);
        for (number, text) in texts.iter().cycle().take(count).enumerate() {
            project.write(&format!("cases/{number}.toml"), mutated(text, &mut random));
        }

        // `Project::run` would stop at a panic without showing the mutant that caused it.
        let mut command = project.command("run --format json --adapter reference");
        let output = command.output().unwrap();
        let results: Value = serde_json::from_slice(&output.stdout).unwrap();
        let cases = results["cases"].as_array().unwrap();
        assert_eq!(cases.len(), count);

        for case in cases {
            let error = case["error"].to_string();
            let mutant = project.text(case["file"].as_str().unwrap());
            assert!(!error.contains("crashed"), "{error}\n{mutant}");
            assert!(!error.contains("internal error"), "{error}\n{mutant}");
        }

        // With no golden, a mutant that is drawn and judged fails.
        let were_drawn = statuses(&results).contains(&"fail");
        assert!(were_drawn, "every mutant was refused before it was drawn");
    }
}

#[test]
fn mutated_bundles_are_replayed_or_refused() {
    let project = Project::with_case(RECT);
    project.run("run --bundle --adapter reference").exits(1);
    let whole = project.read("reports/a/replay.rcbundle");

    // Otherwise every mutant could be refused for a reason that is not its mutation.
    project.write("copy.rcbundle", &whole);
    project.run("replay copy.rcbundle").exits(0);

    for seed in 0..rounds() * BUNDLES_IN_A_ROUND {
        let mut random = Rng::with_seed(seed);
        let mut bytes = whole.clone();
        for _ in 0..random.usize(1..4) {
            let byte = random.u8(..);
            let place = random.usize(..bytes.len());
            bytes[place] = byte;
        }
        project.write("copy.rcbundle", bytes);

        let code = project.run("replay copy.rcbundle").code;
        assert!([0, 2].contains(&code), "seed {seed}");
    }
}
