//! `replay`: draws a frame of a bundle again, and says whether it is the same.

use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::json;
use tempfile::TempDir;

use super::exit::Exit;
use super::options::Global;
use super::printer::Printer;
use crate::base::problem::{Problem, Result, problem};
use crate::base::words::some_of;
use crate::base::{limits, paths};
use crate::case::FrameSpec;
use crate::case::adapter::AdapterChoice;
use crate::diagnose::{self, Finding, Hints};
use crate::disk::{self, FileKind};
use crate::judge::replay::{self, Manifest, Unpacked};
use crate::picture::difference::Difference;
use crate::picture::{Frame, decode, encode};
use crate::report::terminal::{self, BAD, GOOD, NOTE};
use crate::results::{AdapterInfo, VERSION};
use crate::task::ReplayRequest;
use crate::worker;

/// A bundle's frames beyond these are counted, and not named.
const MOST_FRAMES_NAMED: usize = 8;

#[derive(Args)]
pub(crate) struct ReplayArgs {
    pub bundle: PathBuf,
    /// Which frame [default: the one that failed]
    #[arg(long)]
    pub frame: Option<u32>,
    /// Where the frames go
    #[arg(long, value_name = "DIR", default_value = "reports/replay")]
    pub out: PathBuf,
}

/// What a bundle keeps of one frame.
struct RecordedFrame {
    digest: String,
    /// Only the frames up to the failure have one.
    picture: Option<Frame>,
}

/// A frame that has been drawn again.
struct ReplayedFrame {
    number: u32,
    file: PathBuf,
    adapter: AdapterInfo,
    comparison: ReplayComparison,
}

/// How it compares with the recorded one.
#[derive(Default)]
struct ReplayComparison {
    is_same: bool,
    /// Known if they differ, and the bundle has a picture of the same size.
    difference: Option<Difference>,
    findings: Vec<Finding>,
}

pub(super) fn replay(args: &ReplayArgs, global: &Global, printer: Printer) -> Result<Exit> {
    let bytes = paths::read(&args.bundle, limits::BUNDLE_BYTES)?;
    let out = paths::absolute(&args.out);
    let scratch = scratch_folder(&out).map_err(|error| Problem::io("write to", &out, &error))?;
    let bundle = replay::unpack(&bytes, scratch.path())
        .map_err(|problem| problem.context(paths::shown(&args.bundle)))?;
    let manifest = &bundle.manifest;

    let number = args.frame.unwrap_or(manifest.spec.frame);
    let recorded = RecordedFrame::read(manifest, scratch.path(), number)?;
    if let Some(picture) = &recorded.picture {
        let file = out.join(format!("frame-{number}.recorded.png"));
        disk::write(&file, &encode::quick_png(picture), FileKind::Picture)?;
    }

    let file = out.join(format!("frame-{number}.png"));
    let adapter = draw_again(&bundle, number, &file, global)?;
    let comparison = recorded.compare(&decode::read(&file)?);
    let replayed = ReplayedFrame {
        number,
        file,
        adapter,
        comparison,
    };

    print_text(manifest, &replayed, printer);
    print_json(manifest, &replayed, printer);
    if replayed.comparison.is_same {
        Ok(Exit::SUCCESS)
    } else {
        Ok(Exit::FAILED)
    }
}

fn scratch_folder(out: &Path) -> std::io::Result<TempDir> {
    std::fs::create_dir_all(out)?;
    tempfile::Builder::new().prefix("bundle").tempdir_in(out)
}

/// Returns the adapter that drew.
fn draw_again(bundle: &Unpacked, number: u32, file: &Path, global: &Global) -> Result<AdapterInfo> {
    let manifest = &bundle.manifest;
    let recorded_on = match (global.adapter, &manifest.adapter) {
        (None, Some(recorded)) => AdapterChoice::named(&recorded.name),
        _ => None,
    };
    let request = ReplayRequest {
        output: file.to_owned(),
        spec: FrameSpec {
            frame: number,
            ..manifest.spec.clone()
        },
        recorded_on,
    };
    let (_, adapter) = worker::ask(request, &bundle.suite, &bundle.case, &global.setup())?;
    Ok(adapter)
}

impl RecordedFrame {
    /// `folder` is where the bundle is unpacked.
    fn read(manifest: &Manifest, folder: &Path, number: u32) -> Result<Self> {
        let Some(digest) = manifest.frames.get(&number) else {
            let numbers = some_of(manifest.frames.keys(), MOST_FRAMES_NAMED);
            let problem = problem!("the bundle has no frame {number}");
            return Err(problem.help(format!("it has {numbers}")));
        };
        let file = folder.join(replay::frame_file(number));
        Ok(Self {
            digest: digest.clone(),
            picture: decode::read(&file).ok(),
        })
    }

    fn compare(&self, drawn: &Frame) -> ReplayComparison {
        let mut comparison = ReplayComparison {
            is_same: drawn.digest() == self.digest,
            ..ReplayComparison::default()
        };
        if !comparison.is_same
            && let Some(picture) = &self.picture
            && picture.size() == drawn.size()
        {
            comparison.difference = Some(Difference::between(drawn, picture));
            comparison.findings = diagnose::pair(drawn, picture, &Hints::default()).findings;
        }
        comparison
    }
}

fn print_text(manifest: &Manifest, replayed: &ReplayedFrame, printer: Printer) {
    let recorded_on = match &manifest.adapter {
        Some(adapter) => format!("{} ({})", adapter.name, adapter.description),
        None => "no adapter".to_owned(),
    };
    printer.status(NOTE, "Recorded on", &recorded_on);
    printer.text(&terminal::adapter(&replayed.adapter));

    let frame = format!("frame {} of {}", replayed.number, manifest.name);
    let comparison = &replayed.comparison;
    if comparison.is_same {
        let text = format!("{frame} is identical to the recorded one");
        printer.status(GOOD, "Same", &text);
    } else if let Some(difference) = &comparison.difference {
        let text = format!("{frame}: {}", difference.summary());
        printer.status(BAD, "Differs", &text);
    } else {
        let text = format!("{frame} is not the recorded one, of which only a digest was kept");
        printer.status(BAD, "Differs", &text);
    }

    printer.text(&terminal::findings(&comparison.findings));
    printer.status(GOOD, "Wrote", &paths::shown(&replayed.file));
}

fn print_json(manifest: &Manifest, replayed: &ReplayedFrame, printer: Printer) {
    let comparison = &replayed.comparison;
    printer.json(&json!({
        "version": VERSION,
        "name": manifest.name,
        "frame": replayed.number,
        "same": comparison.is_same,
        "adapter": replayed.adapter,
        "recorded_adapter": manifest.adapter,
        "differing": comparison.difference.as_ref().map(Difference::differing),
        "findings": comparison.findings,
        "output": paths::shown(&replayed.file),
    }));
}
