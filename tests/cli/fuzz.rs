//! Seeded mutation of real inputs. `RENDERCHECK_FUZZ=N` runs N rounds instead of one.

use crate::project::{Project, RECT, shipped};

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

fn rounds() -> std::ops::Range<u64> {
    0..std::env::var("RENDERCHECK_FUZZ").map_or(1, |rounds| rounds.parse().unwrap())
}

fn mutated(text: &str, random: &mut fastrand::Rng) -> String {
    let mut text = text.to_owned();
    for _ in 0..random.usize(1..3) {
        let starts: Vec<usize> = text
            .match_indices([' ', '['])
            .map(|(at, _)| at + 1)
            .filter(|&at| text[at..].starts_with(|c: char| c.is_ascii_digit()))
            .collect();
        let line = text.lines().nth(random.usize(..text.lines().count())).unwrap().to_owned();
        match random.choice(starts).filter(|_| random.u8(..5) > 0) {
            Some(at) => text.replace_range(
                at..at + text[at..].find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(1),
                random.choice(NUMBERS).unwrap(),
            ),
            None => text = text.replacen(&line, "", 1),
        }
    }
    text
}

#[test]
fn mutated_cases_never_crash_a_worker() {
    let cases =
        walkdir::WalkDir::new(shipped("cases")).sort_by_file_name().into_iter().map(|entry| entry.unwrap().into_path());
    let texts: Vec<String> = cases
        .filter(|path| path.extension().is_some_and(|extension| extension == "toml"))
        .map(|path| std::fs::read_to_string(path).unwrap())
        .collect();
    for round in rounds() {
        let (project, mut random) = (Project::new(), fastrand::Rng::with_seed(round));
        for (number, text) in texts.iter().cycle().take(texts.len() * 4).enumerate() {
            let text = text.replace("reference = \"half-pixel-seam.png\"", "").replace("samples = 200", "samples = 2");
            project.write(&format!("cases/{number}.toml"), mutated(&text, &mut random));
        }
        let output = project.command("run --format json --adapter reference").output().unwrap();
        let results: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!(results["cases"].as_array().unwrap().len(), texts.len() * 4);
        for case in results["cases"].as_array().unwrap() {
            let crashed = case["error"].to_string().contains("crashed");
            assert!(!crashed, "{}\n{}", case["error"], project.text(case["file"].as_str().unwrap()));
        }
    }
}

#[test]
fn mutated_bundles_are_replayed_or_refused() {
    let project = Project::with(&[("cases/a.toml", RECT)]);
    project.run("run --bundle --adapter reference").exits(1);
    let whole = project.read("reports/a/replay.rcbundle");
    for seed in 0..rounds().end * 40 {
        let (mut bytes, mut random) = (whole.clone(), fastrand::Rng::with_seed(seed));
        (0..random.usize(1..4)).for_each(|_| bytes[random.usize(..whole.len())] = random.u8(..));
        project.write("broken.rcbundle", bytes);
        assert!([0, 2].contains(&project.run("replay broken.rcbundle").code), "seed {seed}");
    }
}
