//! A shader's files, as glslang's preprocessor is given them. It knows each by its number.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use naga::ShaderStage;

use crate::base::limits;
use crate::base::problem::{Problem, Result};
use crate::case::files::Files;
use crate::shader::text::{self, Comments, SourceLine};

/// Files that include each other more than once can multiply without end.
const MOST_INCLUSIONS: u64 = 4096;

/// What becomes of a file that is included again.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Repeats {
    /// As in C, unless it says `#pragma once`.
    Included,
    Skipped,
}

/// The words after `#version`, and their line.
pub(super) struct Version {
    pub words: String,
    pub line: SourceLine,
}

struct SourceFile {
    path: PathBuf,
    lines: Rc<[SourceLine]>,
    is_once_only: bool,
}

pub(super) struct Sources<'a> {
    files: &'a Files,
    /// The first stands for the text that is put before the shader, and the second is the shader.
    read: Vec<SourceFile>,
    stage: ShaderStage,
    repeats: Repeats,
    inclusions: u64,
    /// Why a file could not be included. glslang says only that it could not.
    pub failure: Option<Problem>,
}

impl<'a> Sources<'a> {
    pub(super) fn new(
        shader: &Path,
        stage: ShaderStage,
        repeats: Repeats,
        files: &'a Files,
    ) -> Self {
        let prelude = SourceFile {
            path: shader.to_owned(),
            lines: Rc::new([]),
            is_once_only: false,
        };
        Self {
            files,
            read: vec![prelude],
            stage,
            repeats,
            inclusions: 0,
            failure: None,
        }
    }

    /// `line` is from 1.
    pub(super) fn line(&self, file: usize, line: usize) -> Option<&SourceLine> {
        let lines = &self.read.get(file)?.lines;
        lines.get(line.saturating_sub(1)).or(lines.last())
    }

    /// The name and the text of the file `asked`, included by the one named `asker`.
    pub(super) fn include(&mut self, asked: &str, asker: &str) -> Option<(String, String)> {
        match self.try_to_include(asked, asker.parse().unwrap_or(0)) {
            Ok((number, text)) => Some((number.to_string(), text)),
            Err(problem) => {
                self.failure.get_or_insert(problem);
                None
            }
        }
    }

    fn try_to_include(&mut self, asked: &str, asker: usize) -> Result<(usize, String)> {
        self.inclusions += 1;
        limits::check("inclusions", self.inclusions, MOST_INCLUSIONS)?;

        let path = match self.read.get(asker) {
            Some(file) if asker > 0 => {
                self.files
                    .find(asked, &file.path, &self.files.suite.shader_folders())?
            }
            _ => self.read[0].path.clone(),
        };

        let earlier = (1..self.read.len()).find(|&number| self.read[number].path == path);
        let Some(number) = earlier else {
            self.read.push(SourceFile::read(path, self.files)?);
            let number = self.read.len() - 1;
            return Ok((number, self.read[number].text(self.stage)));
        };

        let file = &self.read[number];
        if file.is_once_only || self.repeats == Repeats::Skipped {
            return Ok((number, String::new()));
        }
        Ok((number, file.text(self.stage)))
    }
}

impl SourceFile {
    fn read(path: PathBuf, files: &Files) -> Result<Self> {
        let lines = text::code_of(&files.text(&path)?, Comments::Flat);
        let is_once_only = lines
            .iter()
            .any(|line| directive(line) == ("pragma", "once"));
        Ok(Self {
            path,
            lines: lines.into(),
            is_once_only,
        })
    }

    /// Line for line, without the directives that are dealt with here.
    fn text(&self, stage: ShaderStage) -> String {
        let reads_line_number = self.lines.iter().any(|line| line.text.contains("__LINE__"));

        let mut text = String::new();
        let mut is_left_out = false;
        let mut is_of_other_stage = false;
        for line in self.lines.iter() {
            if let Some(stated) = stage_begun_by(line) {
                is_of_other_stage = stated != stage;
            }
            if is_of_other_stage {
                text.push('\n');
                continue;
            }
            is_left_out |= match directive(line).0 {
                // A driver skips a pragma that it does not know, whatever is in it.
                "version" | "pragma" => true,
                // It would send errors to a line that is not theirs.
                "line" => !reads_line_number,
                _ => false,
            };
            if let Some(file) = text::included_file(&line.text) {
                text += &format!("#include \"{}\"", file.replace('\\', "/"));
            } else if !is_left_out {
                text += &line.text;
            }
            text.push('\n');
            is_left_out &= line.text.ends_with('\\');
        }
        text
    }
}

/// libretro's `.slang` files mark where each stage begins.
fn stage_begun_by(line: &SourceLine) -> Option<ShaderStage> {
    let ("pragma", rest) = directive(line) else {
        return None;
    };
    match rest.split_whitespace().collect::<Vec<_>>()[..] {
        ["stage", "vertex"] => Some(ShaderStage::Vertex),
        ["stage", "fragment"] => Some(ShaderStage::Fragment),
        _ => None,
    }
}

/// The first `#version` in the shader's own file.
pub(super) fn version_of(shader: &Path, files: &Files) -> Result<Option<Version>> {
    for line in text::code_of(&files.text(shader)?, Comments::Flat) {
        if let ("version", words) = directive(&line) {
            let words = words.to_owned();
            return Ok(Some(Version { words, line }));
        }
    }
    Ok(None)
}

/// Its name and the rest. Both are empty for a line of code.
fn directive(line: &SourceLine) -> (&str, &str) {
    text::directive(&line.text)
}
