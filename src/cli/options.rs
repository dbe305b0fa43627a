//! The options that several commands take.
//!
//! Clap shows doc comments as help, and one on a struct here would replace its command's summary.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{ArgAction, Args, ValueEnum};

use super::folder_args::FolderArgs;
use super::tolerance_args::ToleranceArgs;
use crate::base::problem::Problem;
use crate::case::adapter::AdapterChoice;
use crate::case::suite::{SuiteFlags, Variant};
use crate::results::{Setting, Shard};
use crate::task::Setup;

/// The most seconds that `--timeout` takes.
const LONGEST_TIMEOUT: f64 = 1e6;

#[derive(Args)]
#[command(next_help_heading = "Options of every command")]
pub(crate) struct Global {
    /// What draws the cases
    #[arg(long, global = true, env = "RENDERCHECK_ADAPTER", ignore_case = true)]
    pub adapter: Option<AdapterChoice>,
    /// Use NAME@VARIANT.png where there is one; a bless writes it only where the plain golden fails [env: RENDERCHECK_VARIANT]
    #[arg(long, global = true)]
    pub variant: Option<Variant>,
    /// With json, one document goes to standard output and nothing else does
    #[arg(long, global = true, default_value = "text")]
    pub format: OutputFormat,
    /// Seconds a case may go without finishing a frame [default: 60]
    #[arg(long, global = true, value_name = "SECONDS", value_parser = parse_seconds)]
    pub timeout: Option<f64>,
    /// Worker processes [default: one for each core]
    #[arg(short, long, global = true)]
    pub jobs: Option<NonZeroUsize>,
    /// Log more: -v info, -vv debug with wgpu's, -vvv everything
    #[arg(short, long, global = true, action = ArgAction::Count)]
    pub verbose: u8,
}

impl Global {
    pub(crate) fn suite_flags(&self) -> Result<SuiteFlags, Problem> {
        let variant = match &self.variant {
            Some(variant) => Some(variant.clone()),
            None => Variant::from_environment()?,
        };
        Ok(SuiteFlags {
            variant,
            ..SuiteFlags::default()
        })
    }

    pub(crate) fn setup(&self) -> Setup {
        Setup {
            adapter: self.adapter,
            timeout: self.timeout,
            verbosity: self.verbose,
            ..Setup::default()
        }
    }

    pub(crate) fn setup_with(&self, overrides: &Overrides) -> Setup {
        Setup {
            settings: overrides.set.clone(),
            bug: overrides.bug,
            ..self.setup()
        }
    }
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(crate) enum OutputFormat {
    Text,
    Json,
}

#[derive(Args)]
pub(crate) struct Selection {
    /// Case files, frames, or folders of either [default: the suite around the working folder]
    pub paths: Vec<PathBuf>,
    /// Only cases whose name holds this text, in which * matches anything; may be repeated
    #[arg(long, value_name = "TEXT")]
    pub filter: Vec<String>,
    /// Only cases with one of these tags
    #[arg(long)]
    pub tag: Vec<String>,
    /// Only the I-th of N parts of the suite
    #[arg(long, value_name = "I/N")]
    pub shard: Option<Shard>,
    #[command(flatten)]
    pub folder: FolderArgs,
    #[command(flatten)]
    pub tolerance: ToleranceArgs,
}

#[derive(Args)]
pub(crate) struct Overrides {
    /// Override a parameter
    #[arg(long, value_name = "NAME=VALUE")]
    pub set: Vec<Setting>,
    /// Draw with the case's [bug] put back
    #[arg(long)]
    pub bug: bool,
}

#[derive(Args)]
pub(crate) struct ForCi {
    /// Write JUnit XML
    #[arg(long, value_name = "FILE")]
    pub junit: Option<PathBuf>,
    /// Append a summary in Markdown
    #[arg(long, value_name = "FILE")]
    pub summary: Option<PathBuf>,
    /// Print GitHub annotations and write the job summary; on by itself in GitHub Actions
    #[arg(long)]
    pub github: bool,
}

fn parse_seconds(text: &str) -> Result<f64, String> {
    match text.parse() {
        Ok(seconds) if seconds > 0.0 && seconds <= LONGEST_TIMEOUT => Ok(seconds),
        _ => Err(format!(
            "give a number of seconds, more than 0 and at most {LONGEST_TIMEOUT}"
        )),
    }
}

/// Such as `3,4`. It may be pasted from a message or from JSON, brackets and all.
pub(crate) fn whole_numbers<const COUNT: usize>(text: &str) -> Option<[u32; COUNT]> {
    let bare = text.trim().trim_matches(['(', ')', '[', ']']);
    let numbers: Option<Vec<u32>> = bare
        .split(',')
        .map(|word| word.trim().parse().ok())
        .collect();
    numbers?.try_into().ok()
}
