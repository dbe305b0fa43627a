//! `review` in the terminal.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use super::args::{Format, Review};
use super::output::Output;
use super::{review_server, select};
use crate::frame::decode;
use crate::golden::accept::{self, Terms};
use crate::golden::store::Golden;
use crate::outcome::{Blessed, Outcome, Results};
use crate::paths;
use crate::problem::{Result, problem};
use crate::report::folder::ReportFolder;
use crate::report::inline_picture;
use crate::report::terminal::{self, GOOD, NOTE, WARN};
use crate::suite::Suite;
use crate::words::plural;

/// A run whose changes are being decided.
pub(super) struct Sitting {
    pub suite: Suite,
    pub reports: PathBuf,
    pub results: Results,
    terms: Terms,
}

impl Sitting {
    pub(super) fn accept(&self, case: &Outcome) -> Result<Vec<Blessed>> {
        let _lock = select::lock(&self.suite);
        accept::accept(&self.suite, &self.reports, case, &self.terms)
    }

    fn is_open(&self, case: &Outcome) -> bool {
        let golden = |name: &str| Golden::named(&self.suite, name).and_then(|golden| golden.read()).ok().flatten();
        case.pending
            .iter()
            .any(|pending| golden(&pending.golden).is_none_or(|picture| picture.digest() != pending.sidecar.pixels))
    }

    fn picture(&self, case: &Outcome) -> Option<()> {
        let file = |name: &str| {
            paths::below(&self.reports, &format!("{}/{name}", case.name)).filter(|_| std::io::stdout().is_terminal())
        };
        if let Some(sequence) = inline_picture::graphics(&std::fs::read(file("triptych.png")?).ok()?) {
            Output::raw(sequence.as_bytes());
        } else if std::env::var("COLORTERM").is_ok_and(|depth| depth == "truecolor" || depth == "24bit")
            && console::colors_enabled()
        {
            let golden = Golden::named(&self.suite, &case.pending[0].golden).ok()?.read().ok().flatten();
            let frames = [
                ("Before", golden),
                ("After", decode::read(&file("after.png")?).ok()),
                ("Difference", decode::read(&file("diff.png")?).ok()),
            ];
            let frames: Vec<_> = frames.into_iter().filter_map(|(label, frame)| Some((label, frame?))).collect();
            Output::raw(inline_picture::blocks(&frames, console::Term::stdout().size().1.into()).as_bytes());
        }
        Some(())
    }
}

/// The first letter of the answer; `q` at the end of the input.
fn ask(prompt: &str, allowed: &str, output: Output) -> char {
    loop {
        output.text(prompt);
        let mut line = String::new();
        if !std::io::stdin().read_line(&mut line).is_ok_and(|count| count > 0) {
            return 'q';
        }
        if let Some(answer) = line.trim().chars().next().filter(|answer| allowed.contains(*answer)) {
            return answer;
        }
    }
}

pub(super) fn review(args: &Review, output: Output) -> Result<u8> {
    if output.0 == Format::Json {
        return Err(problem!("`review` asks questions, so it has no JSON form")
            .help("`bless --from REPORTS` accepts without asking"));
    }
    let suite = Suite::open(&Suite::root_of(&paths::absolute(args.suite.as_deref().unwrap_or(Path::new(".")))))?;
    let reports = args.from.as_deref().map_or_else(|| suite.reports.clone(), paths::absolute);
    let sitting = Sitting {
        results: ReportFolder::new(&reports).read_results()?,
        suite,
        reports,
        terms: Terms { reason: args.reason.clone(), ..Terms::default() },
    };
    if args.serve {
        return review_server::serve(&sitting, args.port.unwrap_or(0), output);
    }
    let mut groups = sitting.results.groups();
    groups.iter_mut().for_each(|(_, cases)| cases.retain(|case| sitting.is_open(case)));
    let (total, mut accepted, mut rejected, mut refused) = (groups.iter().map(|(_, cases)| cases.len()).sum(), 0, 0, 0);
    'groups: for (cause, cases) in groups.iter().filter(|(_, cases)| !cases.is_empty()) {
        output.text(&format!("\n{}", terminal::status(NOTE, &plural(cases.len(), "case"), cause)));
        let mut for_all = None;
        for (place, case) in cases.iter().enumerate() {
            let answer = for_all.unwrap_or_else(|| {
                output.text(&terminal::details(case));
                sitting.picture(case);
                let rest = cases.len() - place;
                let group =
                    if rest > 1 { format!("[A]ccept or [R]eject all {rest} with this cause, ") } else { String::new() };
                ask(&format!("[a]ccept, [r]eject, {group}[q]uit? "), "arARq", output)
            });
            for_all = answer.is_uppercase().then_some(answer);
            match answer.to_ascii_lowercase() {
                'a' => match sitting.accept(case) {
                    Ok(blessed) => {
                        accepted += 1;
                        blessed
                            .iter()
                            .for_each(|blessed| output.text(&terminal::status(GOOD, "Blessed", &blessed.file)));
                    }
                    Err(problem) => {
                        refused += 1;
                        output.text(&terminal::problem("refused", &problem.context(&case.name)));
                    }
                },
                'r' => {
                    rejected += 1;
                    output.text(&terminal::status(WARN, "Rejected", &case.name));
                }
                _ => break 'groups,
            }
        }
    }
    output.text(&terminal::status(
        GOOD,
        "Reviewed",
        &format!("{}: {accepted} accepted, {rejected} rejected, {refused} refused", plural(total, "change")),
    ));
    Ok(if refused > 0 { 2 } else { u8::from(accepted < total) })
}
