//! `replay`.

use super::args::{Global, ReplayArgs};
use super::output::Output;
use crate::base::problem::{Problem, Result, problem};
use crate::base::{limits, paths};
use crate::case::FrameSpec;
use crate::case::adapter::AdapterChoice;
use crate::diagnose::{self, Hints};
use crate::disk::{self, FileKind};
use crate::judge::replay;
use crate::picture::difference::Difference;
use crate::picture::{decode, encode};
use crate::report::terminal::{self, BAD, GOOD, NOTE};
use crate::task::ReplayRequest;
use crate::worker;

pub(super) fn replay(args: &ReplayArgs, global: &Global, output: Output) -> Result<u8> {
    let (bytes, out) = (
        paths::read(&args.bundle, limits::BUNDLE_BYTES)?,
        paths::absolute(&args.out),
    );
    let scratch = std::fs::create_dir_all(&out)
        .and_then(|()| tempfile::Builder::new().prefix("bundle").tempdir_in(&out));
    let scratch = scratch.map_err(|error| Problem::io("write to", &out, &error))?;
    let replay::Unpacked {
        manifest,
        suite,
        case,
    } = replay::unpack(&bytes, scratch.path())
        .map_err(|problem| problem.context(paths::shown(&args.bundle)))?;
    let frame = args.frame.unwrap_or(manifest.spec.frame);
    let recorded = manifest.frames.get(&frame).ok_or_else(|| {
        problem!("the bundle has no frame {frame}").help(format!(
            "it has {}",
            crate::base::words::some_of(manifest.frames.keys(), 8)
        ))
    })?;
    let seen = decode::read(&scratch.path().join(format!("frames/{frame}.png"))).ok();
    let (drawn_file, seen_file) = (
        out.join(format!("frame-{frame}.png")),
        out.join(format!("frame-{frame}.recorded.png")),
    );
    seen.iter().try_for_each(|seen| {
        disk::write(&seen_file, &encode::quick_png(seen), FileKind::Picture)
    })?;

    let recorded_on = match (global.adapter, &manifest.adapter) {
        (None, Some(recorded)) => AdapterChoice::named(&recorded.name),
        _ => None,
    };
    let request = ReplayRequest {
        output: drawn_file.clone(),
        spec: FrameSpec {
            frame,
            ..manifest.spec
        },
        recorded_on,
    };
    let (_, adapter) = worker::ask(request, &suite, &case, &global.setup())?;

    let drawn = decode::read(&drawn_file)?;
    let same = drawn.digest() == *recorded;
    let comparable = seen
        .as_ref()
        .filter(|seen| !same && seen.size() == drawn.size());
    let difference = comparable.map(|seen| Difference::between(&drawn, seen));
    let findings = comparable
        .map(|seen| diagnose::pair(&drawn, seen, &Hints::default()).findings)
        .unwrap_or_default();
    let recorded_on = manifest
        .adapter
        .as_ref()
        .map_or("no adapter".to_owned(), |adapter| {
            format!("{} ({})", adapter.name, adapter.description)
        });
    let what = format!("frame {frame} of {}", manifest.name);
    let verdict = match &difference {
        _ if same => terminal::status(
            GOOD,
            "Same",
            &format!("{what} is identical to the recorded one"),
        ),
        Some(difference) => {
            terminal::status(BAD, "Differs", &format!("{what}: {}", difference.summary()))
        }
        None => terminal::status(
            BAD,
            "Differs",
            &format!("{what} is not the recorded one, of which only a digest was kept"),
        ),
    };
    let wrote = terminal::status(GOOD, "Wrote", &paths::shown(&drawn_file));
    output.text(
        &[
            terminal::status(NOTE, "Recorded on", &recorded_on),
            terminal::adapter(&adapter),
            verdict,
            terminal::findings(&findings),
            wrote,
        ]
        .concat(),
    );
    output.json(&serde_json::json!({
        "version": crate::results::VERSION, "name": manifest.name, "frame": frame, "same": same, "adapter": adapter, "recorded_adapter": manifest.adapter,
        "differing": difference.map(|difference| difference.differing()), "findings": findings, "output": paths::shown(&drawn_file),
    }));
    Ok(u8::from(!same))
}
