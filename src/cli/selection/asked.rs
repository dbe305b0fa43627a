//! Finds the suites that a command line means, and gives each its flags.

use crate::base::problem::{Result, problem};
use crate::case::suite::SuiteFlags;
use crate::case::suite::discover::{self, AskedFolder, Discovered};
use crate::cli::options::{Global, Selection};

pub(super) fn discover_asked(selection: &Selection, global: &Global) -> Discovered {
    let mut found = match selection.folder.frames().transpose() {
        None => discover::discover(&selection.paths),
        Some(frames) => of_named_folder(
            frames.and_then(|frames| discover::named_folder(frames, &selection.paths)),
        ),
    };

    let flagged =
        suite_flags(selection, global, &found).and_then(|flags| give_flags(&mut found, &flags));
    if let Err(problem) = flagged {
        // Nothing runs, and none of the suites keeps its last results.
        found.problems.push(problem);
        found
            .idle_roots
            .extend(found.suites.drain(..).map(|(suite, _)| suite.root));
        found
            .idle_roots
            .extend(found.folders.drain(..).map(|asked| asked.suite.root));
    }
    found
}

fn of_named_folder(asked: Result<AskedFolder>) -> Discovered {
    let mut found = Discovered::default();
    match asked {
        Ok(asked) => found.folders.push(asked),
        Err(problem) => {
            found.problems.push(problem);
            found.idle_roots.push(discover::root_of_named_folder());
        }
    }
    found
}

fn suite_flags(selection: &Selection, global: &Global, found: &Discovered) -> Result<SuiteFlags> {
    let tolerance = &selection.tolerance;
    if tolerance.is_given() && !found.suites.is_empty() {
        let problem = problem!(
            "`{}` is for folders of frames, and this run has TOML cases",
            tolerance.spelt().trim_start()
        );
        return Err(problem.help("name only a folder of frames, or set a tolerance with an [[override]] in rendercheck.toml"));
    }
    Ok(SuiteFlags {
        mode: tolerance.mode,
        tolerance: tolerance.keys()?,
        ..global.suite_flags()?
    })
}

fn give_flags(found: &mut Discovered, flags: &SuiteFlags) -> Result<()> {
    let of_folders = found.folders.iter_mut().map(|asked| &mut asked.suite);
    for suite in found
        .suites
        .iter_mut()
        .map(|(suite, _)| suite)
        .chain(of_folders)
    {
        *suite = suite.clone().with_flags(flags.clone())?;
    }
    Ok(())
}
