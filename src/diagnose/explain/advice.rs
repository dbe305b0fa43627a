//! Advice for the descriptions, which depends on where the pictures came from.

use crate::diagnose::cause::Cause;
use crate::diagnose::{Finding, Hints, Setting};

const ONE_DRIVER: &str =
    "draw both with one driver and one version of the renderer, and the difference should vanish";

/// A mechanism keeps its own advice, unless the scene says what changed.
pub(crate) fn advise(finding: &mut Finding, hints: &Hints) {
    let has_changed = match finding.rect {
        Some(area) => !hints.changes_in(area).is_empty(),
        None => hints.changes.iter().flatten().next().is_some(),
    };
    if has_changed {
        "undo that change, or bless the frame if it was meant".clone_into(&mut finding.experiment);
    }
    // Guesses at where it lives would then only distract.
    if has_changed || !finding.usually.is_empty() {
        return;
    }
    usually(&finding.cause).clone_into(&mut finding.usually);
    finding.experiment = experiment(finding, hints);
}

fn usually(cause: &Cause) -> &'static str {
    match cause {
        Cause::Added {} => "new content, or something that used to be hidden, culled or clipped",
        Cause::Removed {} => {
            "a draw that was skipped, culled or covered, or an asset that did not load"
        }
        Cause::Recolored { .. } => "a colour, tint, opacity, blend mode or light",
        Cause::Resized {} => "a size, stroke width, corner radius, font size or font weight",
        Cause::Clipped { .. } => {
            "a scissor, clip or mask that was rounded down, or a size that is short"
        }
        Cause::Sharpness { .. } => {
            "a texture filter, a mip level, a blur radius, or drawing at another resolution"
        }
        Cause::Order {} => "the order of draws, a sort key, or the depth test",
        Cause::Inserted { .. } => {
            "an item, a line of text or a margin that came or went in the layout"
        }
        Cause::Size { .. } => {
            "the window's size, its scale factor, or a canvas that fits its content"
        }
        Cause::AntiAliasing { .. } => {
            "another driver, rasteriser or sample count, or smoothing turned on or off"
        }
        Cause::Rounding { .. } => "another driver, blend precision or float-to-byte conversion",
        _ => "content that was replaced, or several changes in one place",
    }
}

fn experiment(finding: &Finding, hints: &Hints) -> String {
    match (hints.setting, &finding.cause) {
        (_, Cause::Size { .. }) => "draw both at one size".to_owned(),
        (_, cause) if cause.is_noise() && hints.structural => {
            "none is needed: by itself, this would be forgiven".to_owned()
        }
        (Setting::CouldBePortable, cause) if cause.is_noise() => {
            "draw both on one adapter; `golden = \"portable\"` forgives what drivers may differ in"
                .to_owned()
        }
        (Setting::Drawn, cause) if cause.is_noise() => {
            "run it on the adapter that blessed it; if it differs there too, the scene has changed"
                .to_owned()
        }
        (Setting::Files, cause) if cause.is_noise() => {
            format!("{ONE_DRIVER}; `compare --mode structural` forgives such noise")
        }
        (Setting::ForeignFrame, cause) if cause.is_noise() => {
            format!("{ONE_DRIVER}; `golden = \"structural\"` forgives such noise")
        }
        (Setting::Drawn | Setting::CouldBePortable, _) => match finding.regions().first() {
            Some(rect) => {
                let x = rect.x + rect.width / 2;
                let y = rect.y + rect.height / 2;
                format!("see what draws there with `rendercheck inspect CASE --pixel {x},{y}`")
            }
            None => String::new(),
        },
        (Setting::Files | Setting::ForeignFrame, _) => String::new(),
    }
}
