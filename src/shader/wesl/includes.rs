//! Reads a file through its directives, with each file that it includes spliced in once.

use std::path::{Path, PathBuf};

use super::directives::Preprocessor;
use crate::base::limits;
use crate::base::problem::Result;
use crate::case::files::Files;
use crate::shader::request::Defines;
use crate::shader::text::{self, Comments, SourceLine};

/// What it defines is added to `defines`.
pub(super) fn read(path: &Path, defines: &mut Defines, files: &Files) -> Result<Vec<SourceLine>> {
    let mut reader = Reader {
        files,
        preprocessor: Preprocessor::new(defines),
        included: Vec::new(),
        lines: Vec::new(),
    };
    reader.add(path, 0)?;
    reader.preprocessor.finish()?;
    Ok(reader.lines)
}

struct Reader<'a> {
    files: &'a Files,
    preprocessor: Preprocessor<'a>,
    included: Vec<PathBuf>,
    lines: Vec<SourceLine>,
}

impl Reader<'_> {
    fn add(&mut self, path: &Path, depth: u64) -> Result<()> {
        if self.included.iter().any(|seen| seen == path) {
            return Ok(());
        }
        limits::check("nested includes", depth, limits::INCLUDE_DEPTH as u64)?;
        self.included.push(path.to_owned());

        for mut line in text::code_of(&self.files.text(path)?, Comments::Nested) {
            self.add_line(&mut line, path, depth)
                .map_err(|problem| line.blame(problem))?;
        }
        Ok(())
    }

    fn add_line(&mut self, line: &mut SourceLine, path: &Path, depth: u64) -> Result<()> {
        if !self.preprocessor.filter(line)? {
            return Ok(());
        }
        let Some(file) = text::included_file(&line.text) else {
            self.lines.push(line.clone());
            return Ok(());
        };
        let found = self
            .files
            .find(file, path, &self.files.suite.shader_folders())?;
        self.add(&found, depth + 1)
    }
}
