//! Adds the cases of the folders of frames: those that are there now, or those that a report has.

use std::collections::HashMap;

use super::Selected;
use crate::base::paths;
use crate::base::problem::{Result, problem};
use crate::case::suite::Suite;
use crate::case::suite::discover::{self, AskedFolder, CaseFile, CaseForm, FrameStamps};
use crate::cli::options::Global;
use crate::cli::printer::Printer;
use crate::report::terminal::GOOD;
use crate::results::{FolderRecord, Results};
use crate::task::Setup;
use crate::worker;

/// Runs the folder's renderer, if it has one. Returns the frames that were there before.
pub(crate) fn fill_folder(suite: &Suite, setup: &Setup, printer: Printer) -> Result<FrameStamps> {
    if let Some((frames, name)) = suite.frames.as_ref().zip(suite.filler()) {
        let folder = paths::shown(&frames.folder);
        printer.status(
            GOOD,
            "Drawing",
            &format!("{folder} with the renderer {name}"),
        );
    }
    worker::fill_folder(suite, setup)
}

impl Selected {
    pub(crate) fn fill_and_list_folders(&mut self, global: &Global, printer: Printer) {
        self.list_folders(&mut |suite| fill_folder(suite, &global.setup(), printer));
    }

    /// `fill` stands for [`fill_folder`].
    pub(crate) fn list_folders(&mut self, fill: &mut dyn FnMut(&Suite) -> Result<FrameStamps>) {
        for asked in self.folders.clone() {
            match fill(&asked.suite) {
                Ok(before) => self.list_folder(asked, &before),
                Err(problem) => self.results.errors.push(problem),
            }
        }
    }

    fn list_folder(&mut self, asked: AskedFolder, before: &FrameStamps) {
        let mut listed = discover::list_frames(&asked, before);
        self.results.errors.extend(listed.problems);
        self.results.warnings.extend(listed.warnings);
        self.has_unrelated_goldens |= listed.has_unrelated_goldens;
        self.drop_taken_names(&asked.suite, &mut listed.cases);
        if !listed.cases.is_empty() {
            self.add_suite(asked.suite, listed.cases);
        }
    }

    /// The cases below one root share a report, in which each has a folder of its name.
    fn drop_taken_names(&mut self, suite: &Suite, cases: &mut Vec<CaseFile>) {
        let taken: HashMap<&str, &CaseFile> = self
            .found_in(&suite.root)
            .map(|case| (case.name.as_str(), case))
            .collect();
        let mut clashes = Vec::new();
        cases.retain(|case| {
            let owner = taken.get(case.name.as_str());
            clashes.extend(
                owner.map(|owner| [&owner.path, &case.path].map(|path| paths::shown(path))),
            );
            owner.is_none()
        });

        if let Some([one, other]) = clashes.first() {
            let problem = problem!("{one} and {other} are both cases of one name");
            self.results
                .errors
                .push(problem.help("give their [[images]] a `prefix`, or rename one"));
        }
    }

    /// For `bless --from`, which needs no frame but those in the report.
    pub(crate) fn list_reported_folders(&mut self, report: &Results) {
        let mut records: Vec<&FolderRecord> = Vec::new();
        for record in report
            .cases
            .iter()
            .filter(|case| !case.guest)
            .filter_map(|case| case.folder.as_deref())
        {
            if !records.contains(&record) {
                records.push(record);
            }
        }

        for record in records {
            match self.folder_of(record) {
                Ok(Some(asked)) => self.add_reported(asked, record, report),
                Ok(None) => {}
                Err(problem) => self.results.errors.push(problem),
            }
        }
    }

    /// `None` if the command line leaves that folder out.
    fn folder_of(&self, record: &FolderRecord) -> Result<Option<AskedFolder>> {
        for asked in &self.folders {
            let mut frames = asked.suite.frames.iter();
            if frames.any(|frames| asked.suite.stands_for(frames, record)) {
                return Ok(Some(asked.clone()));
            }
        }
        if self.is_of_named_folder || !self.paths.is_empty() {
            return Ok(None);
        }
        let suite = Suite::open(&discover::root_of_named_folder())?.of_record(record)?;
        Ok(Some(AskedFolder {
            suite,
            parts: Vec::new(),
        }))
    }

    fn add_reported(&mut self, asked: AskedFolder, record: &FolderRecord, report: &Results) {
        let mut cases = Vec::new();
        for case in report
            .cases
            .iter()
            .filter(|case| case.folder.as_deref() == Some(record))
        {
            let file = CaseFile {
                name: case.name.clone(),
                path: case.file.clone().into(),
                form: CaseForm::Frame,
            };
            if discover::is_asked_for(&asked, &file) {
                cases.push(file);
            }
        }
        self.add_suite(asked.suite, cases);
    }
}
