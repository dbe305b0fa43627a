//! The commands to suggest after a run, each ready to paste into a shell.

use std::collections::HashSet;

use super::RunArgs;
use super::plan::RunPlan;
use crate::base::paths;
use crate::base::words::{plural, shell_path, shell_word};
use crate::case::suite::discover;
use crate::cli::options::Overrides;
use crate::cli::selection::{Selected, SelectedSuite};
use crate::results::{CaseResult, Results, Setting, Shard};

pub(super) fn next_steps(
    results: &Results,
    args: &RunArgs,
    plan: &RunPlan,
    selected: &Selected,
) -> Vec<String> {
    let (blessable, broken): (Vec<&CaseResult>, Vec<&CaseResult>) = results
        .red()
        .partition(|case| case.is_blessable() || case.vanished);
    let has_variant = selected
        .all_suites()
        .any(|suite| suite.flags.variant.is_some());
    let for_a_variant = blessable
        .iter()
        .find(|case| !has_variant && (has_shader_noise(case) || only_adapter_changed(case)));
    let changed: Vec<&CaseResult> = blessable
        .iter()
        .copied()
        .filter(|case| has_variant || !is_beyond_a_plain_bless(case, plan))
        .collect();
    let flags = repeated_flags(results, args, selected);

    let mut steps = Vec::new();
    if let Some(step) = step_to_fix(&broken, args, &flags) {
        steps.push(step);
    }
    if let Some(case) = for_a_variant {
        steps.push(step_to_a_variant(case));
    }
    if let Some(step) = step_to_accept(&changed, args, &flags, selected) {
        steps.push(step);
    }
    if !results.orphans.is_empty() {
        let given = given_paths(args);
        steps.push(format!(
            "to remove the orphans: rendercheck bless{given}{flags} --prune"
        ));
    }
    steps
}

/// Those of this run without which another command would mean other frames or goldens, each after a space.
fn repeated_flags(results: &Results, args: &RunArgs, selected: &Selected) -> String {
    let mut flags = args.selection.folder.spelt() + &args.selection.tolerance.spelt();
    if let Some(variant) = selected
        .all_suites()
        .find_map(|suite| suite.flags.variant.as_ref())
    {
        flags += &format!(" --variant {variant}");
        // A variant stands for the adapter that draws it.
        if let Some(drawn) = results.red().find(|case| case.used_an_adapter()) {
            flags += &format!(" --adapter {}", drawn.adapter);
        }
    }
    if let Some(image) = &args.image {
        flags += &format!(" --image {}", shell_path(&image.to_string_lossy()));
    }
    flags
}

fn step_to_fix(broken: &[&CaseResult], args: &RunArgs, flags: &str) -> Option<String> {
    if let Some(case) = broken.iter().find(|case| can_be_inspected(case)) {
        let file = shell_path(&case.argument());
        let flags = inspect_flags(case, &args.overrides);
        return Some(format!(
            "to see how it was drawn: rendercheck inspect {file}{flags}"
        ));
    }

    let file = shell_path(&broken.first()?.argument());
    let overrides = override_flags(&args.overrides.set, args.overrides.bug);
    Some(format!(
        "once it is fixed: rendercheck run {file}{flags}{overrides}"
    ))
}

/// A frame that was drawn elsewhere has no draws to show.
fn can_be_inspected(case: &CaseResult) -> bool {
    case.evidence.is_some() && case.used_an_adapter()
}

/// The flags that draw the case as it failed, and point at a wrong pixel.
fn inspect_flags(case: &CaseResult, overrides: &Overrides) -> String {
    let mut settings = overrides.set.clone();
    if let Some(sweep) = &case.sweep {
        settings.extend_from_slice(&sweep.simplest);
    }

    let mut flags = override_flags(&settings, overrides.bug);
    if let Some(wrong) = case.failed_on_frame().find_map(|check| check.verdict.rect) {
        flags += &format!(" --pixel {},{}", wrong.x, wrong.y);
    }
    flags
}

fn has_shader_noise(case: &CaseResult) -> bool {
    let mut findings = case.findings.iter();
    findings.any(|finding| finding.cause.is_shader_noise())
}

fn only_adapter_changed(case: &CaseResult) -> bool {
    let evidence = case.evidence.as_ref();
    evidence.is_some_and(|evidence| evidence.only_adapter_changed)
}

/// It would only make the other driver fail, or would not even draw on the adapter that this run named.
fn is_beyond_a_plain_bless(case: &CaseResult, plan: &RunPlan) -> bool {
    has_shader_noise(case) || (only_adapter_changed(case) && plan.setup.adapter.is_some())
}

fn step_to_a_variant(case: &CaseResult) -> String {
    let file = shell_path(&case.argument());
    let adapter = &case.adapter;
    format!(
        "to give this driver its own golden: rendercheck bless {file} --adapter {adapter} --variant {adapter}"
    )
}

fn step_to_accept(
    changed: &[&CaseResult],
    args: &RunArgs,
    flags: &str,
    selected: &Selected,
) -> Option<String> {
    match changed {
        [] => None,
        [case] if case.vanished => {
            let file = shell_path(&case.argument());
            Some(format!(
                "if it is meant to be gone: rendercheck bless {file}{flags} --prune"
            ))
        }
        [case] => {
            let file = shell_path(&case.argument());
            Some(format!(
                "if the frame is right: rendercheck bless {file}{flags}"
            ))
        }
        _ => {
            let changes = plural(changed.len(), "change");
            let reviews = review_commands(changed, args, selected);
            let mut all = format!(
                "rendercheck bless{}{}{flags}",
                given_paths(args),
                narrowing_flags(args)
            );
            if changed.iter().any(|case| case.vanished) && !selected.has_unrelated_goldens {
                all += " --prune";
            }
            Some(format!(
                "to accept the {changes} one by one: {reviews}; all at once: {all}"
            ))
        }
    }
}

/// A review is of one root, by default the one around the working folder.
fn review_commands(changed: &[&CaseResult], args: &RunArgs, selected: &Selected) -> String {
    let changed_files: HashSet<&str> = changed.iter().map(|case| case.file.as_str()).collect();
    let default_root = discover::working_root();

    let mut commands = Vec::new();
    for SelectedSuite { suite, cases } in &selected.suites {
        let has_changes = cases
            .iter()
            .any(|case| changed_files.contains(paths::shown(&case.path).as_str()));

        let mut command = "rendercheck review".to_owned();
        if suite.root != default_root {
            command += &format!(" {}", shell_path(&paths::shown(&suite.root)));
        }
        if !suite.holds_in_plain_sight(&suite.golden) {
            command += &args.selection.folder.spelt();
        }
        if has_changes && !commands.contains(&command) {
            commands.push(command);
        }
    }
    commands.join(", then ")
}

/// Without these, a bless would accept changes that this run has not shown.
fn narrowing_flags(args: &RunArgs) -> String {
    let selection = &args.selection;
    let mut words = String::new();
    for (flag, values) in [("--filter", &selection.filter), ("--tag", &selection.tag)] {
        for value in values {
            words += &format!(" {flag}={}", shell_word(value));
        }
    }
    if let Some(Shard { index, count }) = selection.shard {
        words += &format!(" --shard {index}/{count}");
    }
    words
}

fn override_flags(settings: &[Setting], bug: bool) -> String {
    let mut flags = String::new();
    for setting in settings {
        flags += &format!(" --set {}", shell_word(&setting.to_string()));
    }
    if bug {
        flags += " --bug";
    }
    flags
}

/// The paths of this run's command line, each after a space.
fn given_paths(args: &RunArgs) -> String {
    let mut words = String::new();
    for path in &args.selection.paths {
        words += &format!(" {}", shell_path(&path.to_string_lossy()));
    }
    words
}
