//! The ways in which a shader may have been meant, tried in turn.
//!
//! A file does not say whether it is for OpenGL or for Vulkan, and engines often add its `#version`.

use naga::ShaderStage;

use super::glslang::{self, Rules};
use super::log::LoggedError;
use super::preprocessed::{INCLUDE_EXTENSION, Preprocessed};
use super::sources::{self, Repeats, Sources, Version};
use crate::base::paths;
use crate::base::problem::{Problem, Result, problem};
use crate::case::files::Files;
use crate::shader::request::{Conventions, StageFile};

/// For a shader that states none: OpenGL's default, WebGL's, and the first that converts integers.
const UNSTATED_VERSIONS: [&str; 3] = ["110", "100", "120"];

/// It has all that older versions have.
const LATEST_FOR_OPENGL: &str = "460 compatibility";
const LATEST_FOR_VULKAN: &str = "460";

/// SPIR-V has nothing for these.
const NOISE_FUNCTIONS: [&str; 4] = ["noise1", "noise2", "noise3", "noise4"];

/// Nor for this, which is easily written out.
const FTRANSFORM: &str = "#define ftransform() (gl_ModelViewProjectionMatrix * gl_Vertex)";

#[derive(Clone, Copy)]
struct Reading<'a> {
    rules: Rules,
    version: &'a str,
    repeats: Repeats,
}

/// A shader that compiled.
pub(super) struct Translation {
    pub words: Vec<u32>,
    pub text: Preprocessed,
    pub rules: Rules,
}

struct Failure {
    problem: Problem,
    progress: Progress,
}

/// How far a reading came before its error, from least to most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Progress {
    Nowhere,
    /// In the preprocessed text.
    At {
        line: usize,
        column: usize,
    },
    Linking,
}

pub(super) fn translate(
    file: &StageFile,
    stage: ShaderStage,
    conventions: Conventions,
    files: &Files,
) -> Result<Translation> {
    let version = sources::version_of(&file.path, files)?;
    let stated = version.as_ref().map(|version| version.words.as_str());
    let translator = Translator {
        file,
        stage,
        version: version.as_ref(),
        files,
    };

    // A wrong reading fails early, so the user's mistake is what stops the one that gets furthest.
    let mut furthest: Option<Failure> = None;
    for reading in readings(stated, conventions) {
        match translator.attempt(reading) {
            Ok(translation) => {
                translator.note_doubt(reading, furthest.as_ref());
                return Ok(translation);
            }
            Err(failure)
                if furthest
                    .as_ref()
                    .is_none_or(|best| failure.progress > best.progress) =>
            {
                furthest = Some(failure);
            }
            Err(_) => {}
        }
    }
    Err(furthest.expect("there is always a reading").problem)
}

/// Those that take the shader at its word come first.
fn readings(stated: Option<&str>, conventions: Conventions) -> Vec<Reading<'_>> {
    let all_rules = match conventions {
        Conventions::Vulkan => [Rules::Vulkan, Rules::OpenGl],
        _ => [Rules::OpenGl, Rules::Vulkan],
    };

    let mut meant = Vec::new();
    match stated {
        Some(version) => meant.extend(all_rules.map(|rules| (rules, version))),
        None => meant.extend(UNSTATED_VERSIONS.map(|version| (Rules::OpenGl, version))),
    }
    for rules in all_rules {
        match rules {
            Rules::OpenGl => meant.push((rules, LATEST_FOR_OPENGL)),
            Rules::Vulkan => meant.push((rules, LATEST_FOR_VULKAN)),
        }
    }

    let mut readings = Vec::new();
    for (rules, version) in meant {
        for repeats in [Repeats::Included, Repeats::Skipped] {
            readings.push(Reading {
                rules,
                version,
                repeats,
            });
        }
    }
    readings
}

struct Translator<'a> {
    file: &'a StageFile,
    stage: ShaderStage,
    version: Option<&'a Version>,
    files: &'a Files,
}

impl Translator<'_> {
    fn attempt(&self, reading: Reading<'_>) -> Result<Translation, Failure> {
        let rules = reading.rules;
        let text = self.preprocess(reading).map_err(|problem| Failure {
            problem,
            progress: Progress::Nowhere,
        })?;

        // By Vulkan's rules glslang would drop the value without a word.
        if rules == Rules::Vulkan
            && let Some(name) = text.initialised_uniform()
        {
            return Err(Failure {
                problem: text.blame_name(
                    &name,
                    problem!("in a shader for Vulkan, `{name}` cannot have an initialiser"),
                ),
                progress: Progress::At {
                    line: text.first_line_with(&name).unwrap_or(0),
                    column: 0,
                },
            });
        }

        match glslang::compile(&text.text(), self.stage, rules) {
            Ok(words) => Ok(Translation { words, text, rules }),
            Err(log) => Err(self.failure(&LoggedError::first_in(&log), &text)),
        }
    }

    fn preprocess(&self, reading: Reading<'_>) -> Result<Preprocessed> {
        let mut sources = Sources::new(&self.file.path, self.stage, reading.repeats, self.files);
        let mut include = |asked: &str, asker: &str| sources.include(asked, asker);
        let prelude = self.prelude(reading);

        let log = match glslang::preprocess(&prelude, self.stage, reading.rules, &mut include) {
            Ok(output) => return Ok(Preprocessed::new(&output, &sources)),
            Err(log) => log,
        };

        let error = LoggedError::first_in(&log);
        let problem = match sources.failure.take() {
            Some(failure) if error.token == "#include" => failure,
            _ => error.problem(),
        };
        let line = error
            .place
            .as_ref()
            .and_then(|place| sources.line(place.file, place.line));
        Err(match (line, self.version) {
            (Some(line), _) => line.blame_word(problem, &error.token),
            (None, Some(version)) if problem.message.contains("version") => {
                version.line.blame(problem)
            }
            (None, _) => self.in_file(problem),
        })
    }

    /// It includes the shader.
    fn prelude(&self, reading: Reading<'_>) -> String {
        let version = reading.version;
        let mut text =
            format!("#version {version}\n#extension {INCLUDE_EXTENSION} : enable\n{FTRANSFORM}\n");
        for (name, value) in &self.file.defines {
            text += &format!("#define {name} {}\n", value.replace('\n', " "));
        }
        text + "#include \"shader\"\n"
    }

    fn failure(&self, error: &LoggedError, text: &Preprocessed) -> Failure {
        if let Some(place) = &error.place {
            return Failure {
                problem: text.blame_line(place.line, &error.token, error.problem()),
                progress: Progress::At {
                    line: place.line,
                    column: place.column,
                },
            };
        }

        let mut noise_functions = NOISE_FUNCTIONS.into_iter();
        let problem = match noise_functions.find(|name| text.first_line_with(name).is_some()) {
            Some(name) => text.blame_name(name, problem!("`{name}` does not exist in WebGPU")),
            None if error.problem().message.contains("Missing entry point") => self.in_file(error.problem()).help(
                "a file that holds both stages behind `#if` needs `vertex_defines` and `fragment_defines`",
            ),
            None => self.in_file(error.problem()),
        };
        let progress = if problem.message.contains("#version") {
            Progress::Nowhere
        } else {
            Progress::Linking
        };
        Failure { problem, progress }
    }

    fn in_file(&self, problem: Problem) -> Problem {
        problem.context(paths::shown(&self.file.path))
    }

    /// Some drivers would refuse a shader that needs a later version than it states.
    fn note_doubt(&self, reading: Reading<'_>, earlier: Option<&Failure>) {
        if let Some(stated) = self.version
            && let Some(Failure { problem, .. }) = earlier
            && stated.words != reading.version
        {
            let place = match &problem.location {
                Some(location) => location.to_string(),
                None => paths::shown(&self.file.path),
            };
            self.files.note_doubt(format!(
                "{place}: under `#version {}` {}; it was read as `#version {}`",
                stated.words, problem.message, reading.version
            ));
        }
    }
}
