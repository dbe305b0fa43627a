//! Asks about each change in the terminal.

use std::ops::ControlFlow;

use super::preview;
use super::state::{Decision, ReviewState};
use crate::base::problem::{Problem, Result};
use crate::base::words::plural;
use crate::cli::exit::Exit;
use crate::cli::printer::Printer;
use crate::report::terminal::{self, GOOD, NOTE, WARN};

#[derive(Clone, Copy, PartialEq)]
enum TypedAnswer {
    Accept,
    Reject,
    /// For this case and the rest of its group.
    AcceptAll,
    RejectAll,
    Quit,
}

impl TypedAnswer {
    /// Only a whole answer counts, so that no other word is taken for its first letter.
    fn parse(line: &str) -> Option<Self> {
        let typed = line.trim();

        // Case matters in these two alone.
        match typed {
            "A" => return Some(Self::AcceptAll),
            "R" => return Some(Self::RejectAll),
            _ => {}
        }
        match typed.to_lowercase().as_str() {
            "a" | "accept" => Some(Self::Accept),
            "r" | "reject" => Some(Self::Reject),
            "accept all" => Some(Self::AcceptAll),
            "reject all" => Some(Self::RejectAll),
            "q" | "quit" | "abort" | "exit" => Some(Self::Quit),
            _ => None,
        }
    }
}

/// The cases with one cause that wait for a decision.
struct ChangeGroup {
    cause: String,
    names: Vec<String>,
    /// No one answer accepts them all.
    is_unexplained: bool,
}

#[derive(Default)]
struct DecisionCounts {
    /// Those that were left undecided count too.
    changes: usize,
    accepted: usize,
    rejected: usize,
    refused: usize,
}

pub(super) fn review(mut state: ReviewState, printer: Printer) -> Result<Exit> {
    let groups = open_changes(&state);
    for group in &groups {
        printer.text("\n");
        printer.status(NOTE, &plural(group.names.len(), "case"), &group.cause);
        if review_group(&mut state, group, printer)?.is_break() {
            break;
        }
    }

    let counts = DecisionCounts::of(&groups, &state);
    printer.status(GOOD, "Reviewed", &counts.summary());

    // The failure of another suite's case stays, whatever is accepted here.
    let has_guests = state.results.cases.iter().any(|case| case.guest);
    if counts.refused > 0 {
        Ok(Exit::ERROR)
    } else if counts.accepted < counts.changes || has_guests {
        Ok(Exit::FAILED)
    } else {
        Ok(Exit::SUCCESS)
    }
}

fn open_changes(state: &ReviewState) -> Vec<ChangeGroup> {
    let mut groups = Vec::new();
    for group in state.results.groups() {
        let mut names = Vec::new();
        for case in group.cases {
            if !case.pending.is_empty() && !state.decisions().contains_key(&case.name) {
                names.push(case.name.clone());
            }
        }
        if !names.is_empty() {
            groups.push(ChangeGroup {
                cause: group.title,
                names,
                is_unexplained: group.is_unexplained,
            });
        }
    }
    groups
}

/// It breaks if the user quits.
fn review_group(
    state: &mut ReviewState,
    group: &ChangeGroup,
    printer: Printer,
) -> Result<ControlFlow<()>> {
    let mut answer_for_all = None;
    for (place, name) in group.names.iter().enumerate() {
        let answer = match answer_for_all {
            Some(answer) => answer,
            None => {
                preview::show(state, state.change(name)?, printer);
                ask(group, group.names.len() - place, printer)
            }
        };
        if matches!(answer, TypedAnswer::AcceptAll | TypedAnswer::RejectAll) {
            answer_for_all = Some(answer);
        }

        match answer {
            TypedAnswer::Accept | TypedAnswer::AcceptAll => accept(state, name, printer),
            TypedAnswer::Reject | TypedAnswer::RejectAll => reject(state, name, printer),
            TypedAnswer::Quit => return Ok(ControlFlow::Break(())),
        }
    }
    Ok(ControlFlow::Continue(()))
}

fn accept(state: &mut ReviewState, name: &str, printer: Printer) {
    match state.accept(name) {
        Ok(goldens) => {
            for blessed in goldens {
                printer.status(GOOD, blessed.verb(), &blessed.file);
            }
        }
        Err(problem) => print_refusal(problem, name, printer),
    }
}

fn reject(state: &mut ReviewState, name: &str, printer: Printer) {
    match state.reject(name) {
        Ok(()) => printer.status(WARN, "Rejected", name),
        Err(problem) => print_refusal(problem, name, printer),
    }
}

fn print_refusal(problem: Problem, name: &str, printer: Printer) {
    printer.text(&terminal::problem("refused", &problem.context(name)));
}

/// The end of the input quits.
fn ask(group: &ChangeGroup, left_in_group: usize, printer: Printer) -> TypedAnswer {
    let mut question = "[a]ccept, [r]eject, ".to_owned();
    let bars_accepting_all = group.is_unexplained && left_in_group > 1;
    if bars_accepting_all {
        question += &format!("[R]eject all {left_in_group}, ");
    } else if left_in_group > 1 {
        question += &format!("[A]ccept or [R]eject all {left_in_group} with this cause, ");
    }
    question += "[q]uit? ";

    loop {
        printer.text(&question);
        let Some(line) = read_line() else {
            return TypedAnswer::Quit;
        };
        let why_not = match TypedAnswer::parse(&line) {
            Some(TypedAnswer::AcceptAll) if bars_accepting_all => {
                "changes that are not explained are accepted one at a time"
            }
            Some(answer) => return answer,
            None => "type one of the letters in brackets",
        };
        printer.labelled(WARN, "not an answer", why_not);
    }
}

fn read_line() -> Option<String> {
    let mut line = String::new();
    match std::io::stdin().read_line(&mut line) {
        Ok(0) | Err(_) => None,
        Ok(_) => Some(line),
    }
}

impl DecisionCounts {
    fn of(groups: &[ChangeGroup], state: &ReviewState) -> Self {
        let mut counts = Self::default();
        for name in groups.iter().flat_map(|group| &group.names) {
            counts.changes += 1;
            match state.decisions().get(name) {
                Some(Decision::Accepted) => counts.accepted += 1,
                Some(Decision::Rejected) => counts.rejected += 1,
                Some(Decision::Refused(_)) => counts.refused += 1,
                None => {}
            }
        }
        counts
    }

    fn summary(&self) -> String {
        format!(
            "{}: {} accepted, {} rejected, {} refused",
            plural(self.changes, "change"),
            self.accepted,
            self.rejected,
            self.refused
        )
    }
}
