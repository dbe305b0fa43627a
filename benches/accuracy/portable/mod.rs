//! Portable goldens on random scenes: false alarms between adapters, and faults that get through.

mod families;
mod faults;
mod suite;

use std::fs;
use std::path::Path;

use fastrand::Rng;

use families::{FAMILIES, Family};
use suite::{Catch, SceneSuite};

/// The share of a family's faults that the model of drivers must catch by itself.
const LEAST_CAUGHT_PERCENT: usize = 99;

/// With this word, each family has one in `QUICK_SHARE` of its scenes, and the model is not held to its share.
const QUICK: &str = "quick";
const QUICK_SHARE: usize = 10;

/// Whether there was no false alarm, no edit got through, and the model caught its share.
/// With `words` that name families, only those are measured.
pub(crate) fn measure(seed: u64, words: &[String]) -> bool {
    let is_named = |family: &Family| words.iter().any(|word| word == family.name);
    let takes_all = !FAMILIES.iter().any(is_named);

    let is_quick = words.iter().any(|word| word == QUICK);
    let share = if is_quick { QUICK_SHARE } else { 1 };

    let mut holds = true;
    for family in &FAMILIES {
        if takes_all || is_named(family) {
            holds &= measure_family(family, family.scenes / share, seed);
        }
    }
    holds
}

fn measure_family(family: &Family, count: usize, seed: u64) -> bool {
    // It is kept, so that a false alarm can be looked at.
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(family.name);
    let _ = fs::remove_dir_all(&folder);
    println!("\n{}, in {}", family.name, folder.display());

    let mut random = Rng::with_seed(seed);
    let scenes = (0..count).map(|_| (family.scene)(&mut random));
    let suite = SceneSuite::new(&folder, scenes.collect());
    let false_alarms = suite.count_false_alarms();

    let digests = suite.sound_digests();
    let mut total = Catch::default();
    for fault in faults::COMMON.iter().chain(family.faults) {
        let catch = suite.put_in(fault, &digests);
        println!("{}: {catch}", fault.name);
        assert!(catch.changed > 0, "this fault changes no picture");
        total.add(&catch);
    }
    println!("All faults: {total}");

    let model_has_its_share = total.as_driver * 100 >= total.changed * LEAST_CAUGHT_PERCENT;
    let is_whole_family = count == family.scenes;
    false_alarms == 0 && total.as_edit == total.changed && (model_has_its_share || !is_whole_family)
}
