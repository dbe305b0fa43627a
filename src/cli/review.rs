//! `review` in the terminal.

use std::io::IsTerminal;
use std::path::Path;

use super::args::{Global, OutputFormat, ReviewArgs};
use super::output::Output;
use super::review_server;
use super::review_state::{Decision, ReviewState};
use crate::base::paths;
use crate::base::problem::{Result, problem};
use crate::base::words::plural;
use crate::case::suite::Suite;
use crate::golden::accept::Terms;
use crate::golden::saved;
use crate::golden::store::Golden;
use crate::picture::decode;
use crate::report::folder::ReportFolder;
use crate::report::inline_picture;
use crate::report::terminal::{self, GOOD, NOTE, WARN};
use crate::results::{CaseResult, PendingFrame};

#[derive(Clone, Copy, PartialEq)]
enum Answer {
    Accept,
    Reject,
    AcceptAll,
    RejectAll,
    Quit,
}

impl Answer {
    /// Only a whole answer counts, so that no other word is taken for its first letter.
    fn parse(line: &str) -> Option<Self> {
        match (line.trim(), line.trim().to_lowercase().as_str()) {
            ("A", _) | (_, "accept all") => Some(Self::AcceptAll),
            ("R", _) | (_, "reject all") => Some(Self::RejectAll),
            (_, "a" | "accept") => Some(Self::Accept),
            (_, "r" | "reject") => Some(Self::Reject),
            (_, "q" | "quit" | "abort" | "exit") => Some(Self::Quit),
            _ => None,
        }
    }
}

pub(super) fn review(args: &ReviewArgs, global: &Global, output: Output) -> Result<u8> {
    if output.0 == OutputFormat::Json {
        return Err(problem!("`review` asks questions, so it has no JSON form")
            .help("`bless --from REPORTS` accepts without asking"));
    }
    let suite = Suite::open(&Suite::root_of(&paths::absolute(
        args.suite.as_deref().unwrap_or(Path::new(".")),
    )))?;
    let reports = args
        .from
        .as_deref()
        .map_or_else(|| suite.reports.clone(), paths::absolute);
    let results = ReportFolder::new(&reports).read_checked()?;
    let terms = Terms {
        reason: args.reason.clone(),
        adapter: global.adapter,
        ..Terms::default()
    };
    saved::check_suite(&suite, &results, &terms)?;
    for warning in &results.warnings {
        Output::error(&terminal::status(WARN, "Note", warning));
    }
    let guests: String = results
        .cases
        .iter()
        .filter(|case| case.guest)
        .map(terminal::case_line)
        .collect();
    Output::error(&guests);
    let mut state = ReviewState::new(suite, reports, results, terms);
    if args.serve {
        return review_server::serve(state, args.port.unwrap_or(0), output);
    }
    let groups = open_changes(&state);
    for (cause, names) in &groups {
        output.text(&format!(
            "\n{}",
            terminal::status(NOTE, &plural(names.len(), "case"), cause)
        ));
        if !review_group(&mut state, names, output)? {
            break;
        }
    }
    let decisions: Vec<Option<&Decision>> = groups
        .iter()
        .flat_map(|(_, names)| names)
        .map(|name| state.decisions().get(name))
        .collect();
    let count = |wanted: fn(&Decision) -> bool| {
        decisions
            .iter()
            .flatten()
            .filter(|decision| wanted(decision))
            .count()
    };
    let accepted = count(|decision| *decision == Decision::Accepted);
    let rejected = count(|decision| *decision == Decision::Rejected);
    let refused = count(|decision| matches!(decision, Decision::Refused(_)));
    let tally = format!(
        "{}: {accepted} accepted, {rejected} rejected, {refused} refused",
        plural(decisions.len(), "change")
    );
    output.text(&terminal::status(GOOD, "Reviewed", &tally));
    Ok(if refused > 0 {
        2
    } else {
        u8::from(accepted < decisions.len() || !guests.is_empty())
    })
}

/// The names of the cases that wait for a decision, by cause.
fn open_changes(state: &ReviewState) -> Vec<(String, Vec<String>)> {
    let is_open = |case: &&CaseResult| {
        !case.pending.is_empty() && !state.decisions().contains_key(&case.name)
    };
    let names = |cases: Vec<&CaseResult>| {
        cases
            .into_iter()
            .filter(is_open)
            .map(|case| case.name.clone())
            .collect::<Vec<_>>()
    };
    let groups = state
        .results
        .groups()
        .into_iter()
        .map(|(cause, cases)| (cause, names(cases)));
    groups.filter(|(_, names)| !names.is_empty()).collect()
}

/// Returns whether to go on with the next group.
fn review_group(state: &mut ReviewState, names: &[String], output: Output) -> Result<bool> {
    let mut standing = None;
    for (place, name) in names.iter().enumerate() {
        let answer = match standing {
            Some(answer) => answer,
            None => {
                show(state, state.change(name)?, output);
                ask(names.len() - place, output)
            }
        };
        if matches!(answer, Answer::AcceptAll | Answer::RejectAll) {
            standing = Some(answer);
        }
        let said = match answer {
            Answer::Quit => return Ok(false),
            Answer::Accept | Answer::AcceptAll => state.accept(name).map(|blessed| {
                blessed
                    .iter()
                    .map(|blessed| terminal::status(GOOD, "Blessed", &blessed.file))
                    .collect()
            }),
            Answer::Reject | Answer::RejectAll => state
                .reject(name)
                .map(|()| terminal::status(WARN, "Rejected", name)),
        };
        output.text(
            &said.unwrap_or_else(|problem| terminal::problem("refused", &problem.context(name))),
        );
    }
    Ok(true)
}

/// The end of the input quits.
fn ask(left_in_group: usize, output: Output) -> Answer {
    let group = if left_in_group > 1 {
        format!("[A]ccept or [R]eject all {left_in_group} with this cause, ")
    } else {
        String::new()
    };
    loop {
        output.text(&format!("[a]ccept, [r]eject, {group}[q]uit? "));
        let mut line = String::new();
        if !std::io::stdin()
            .read_line(&mut line)
            .is_ok_and(|count| count > 0)
        {
            return Answer::Quit;
        }
        match Answer::parse(&line) {
            Some(answer) => return answer,
            None => output.text(&terminal::labelled(
                WARN,
                "not an answer",
                "type one of the letters in brackets",
            )),
        }
    }
}

/// Shows every frame that accepting the case would make a golden.
fn show(state: &ReviewState, case: &CaseResult, output: Output) {
    output.text(&terminal::details(case));
    for pending in &case.pending {
        let own_triptych = format!("{}/triptych.png", case.name);
        let is_shown_above = pending.file == format!("{}/after.png", case.name);
        let picture = pending.triptych.as_ref().unwrap_or(if is_shown_above {
            &own_triptych
        } else {
            &pending.file
        });
        let Some(picture) = paths::below(&state.reports, picture) else {
            continue;
        };
        if case.pending.len() > 1 || !is_shown_above {
            let text = format!(
                "{}.png, shown in {}",
                pending.golden,
                paths::shown(&picture)
            );
            output.text(&terminal::labelled(NOTE, "to be accepted", &text));
        }
        if std::io::stdout().is_terminal() {
            Output::raw(
                in_terminal(state, case, pending, &picture)
                    .unwrap_or_default()
                    .as_bytes(),
            );
        }
    }
}

fn in_terminal(
    state: &ReviewState,
    case: &CaseResult,
    pending: &PendingFrame,
    triptych: &Path,
) -> Option<String> {
    if let Some(sequence) = inline_picture::graphics(&std::fs::read(triptych).ok()?) {
        return Some(sequence);
    }
    let is_true_color =
        std::env::var("COLORTERM").is_ok_and(|depth| depth == "truecolor" || depth == "24bit");
    if !is_true_color || !console::colors_enabled() {
        return None;
    }
    let after = decode::read(&paths::below(&state.reports, &pending.file)?).ok()?;
    let frames = match Golden::named(&state.suite, &case.name, &pending.golden)
        .and_then(|golden| golden.read())
    {
        Ok(Some(before)) => {
            let difference = crate::report::marks::difference(&after, Some(&before), None);
            vec![
                ("Before", before),
                ("After", after),
                ("Difference", difference),
            ]
        }
        _ => vec![("After", after)],
    };
    Some(inline_picture::blocks(
        &frames,
        console::Term::stdout().size().1.into(),
    ))
}
