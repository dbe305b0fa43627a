//! Catches what goes wrong on a device, and words it as a problem.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use naga::valid::{Capabilities, ValidationFlags, Validator};

use crate::base::problem::{Problem, problem};
use crate::render::Job;
use crate::scene::Draw;

/// The lines of wgpu's errors that say nothing of their own.
const FILLER_LINES: [&str; 3] = ["", "Validation Error", "Caused by:"];

/// What a device's callbacks have reported.
#[derive(Clone, Default)]
pub(super) struct DeviceFaults {
    /// The first error since the last look.
    error: Arc<Mutex<Option<String>>>,
    is_lost: Arc<AtomicBool>,
}

impl DeviceFaults {
    /// Without a handler, wgpu would panic at an error.
    pub(super) fn watch(device: &wgpu::Device) -> Self {
        let faults = Self::default();

        let for_errors = faults.clone();
        device.on_uncaptured_error(Arc::new(move |error| for_errors.note_error(&error)));

        let is_lost = faults.is_lost.clone();
        device.set_device_lost_callback(move |_, _| is_lost.store(true, Ordering::Relaxed));
        faults
    }

    fn note_error(&self, error: &wgpu::Error) {
        if let Ok(mut first) = self.error.lock()
            && first.is_none()
        {
            *first = Some(error.to_string());
        }
    }

    pub(super) fn take_error(&self) -> Option<String> {
        self.error.lock().ok()?.take()
    }

    pub(super) fn is_lost(&self) -> bool {
        self.is_lost.load(Ordering::Relaxed)
    }
}

/// wgpu's error on one line. It points at a draw of `jobs` if it names that draw's shader.
pub(super) fn cannot_draw(adapter: &str, error: &str, jobs: &[Job<'_>]) -> Problem {
    let causes: Vec<&str> = error
        .lines()
        .map(str::trim)
        .filter(|line| !FILLER_LINES.contains(line))
        .collect();
    let mut draws = jobs.iter().flat_map(|job| job.scene.draws());
    let culprit = draws.find(|draw| names_shader_of(error, draw));

    let problem = match missing_features(error).or_else(|| special_needs(error, culprit?)) {
        Some(names) => problem!("{adapter} lacks the feature {names}"),
        None => problem!("{adapter} cannot draw this: {}", causes.join(": ")),
    };
    let span = culprit.map(|draw| draw.span).unwrap_or_default();
    problem.at(span).of_adapter()
}

/// wgpu lists them as the bits of two structs.
fn missing_features(error: &str) -> Option<String> {
    let (listed, _) = error.split_once(" are required but not enabled")?;
    let words = listed.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_');
    let names: Vec<&str> = words
        .filter(|word| wgpu::Features::from_name(word).is_some())
        .collect();
    (!names.is_empty()).then(|| names.join(" and "))
}

/// A shader was valid with every capability, so if wgpu refuses it, one of those that it needs is missing.
fn special_needs(error: &str, draw: &Draw) -> Option<String> {
    if !error.contains("get_compilation_info") {
        return None;
    }
    let is_needed = |capability: Capabilities| {
        let mut without = Validator::new(ValidationFlags::all(), Capabilities::all() - capability);
        draw.stages()
            .any(|stage| without.validate(&stage.module.ir).is_err())
    };
    let special = Capabilities::all() - Capabilities::default();
    let needed = special
        .iter_names()
        .filter(|&(_, capability)| is_needed(capability));
    let names: Vec<&str> = needed.map(|(name, _)| name).collect();
    (!names.is_empty()).then(|| names.join(" or "))
}

/// A pipeline's label is the file of its fragment or compute stage, and wgpu has no other way to tell it.
fn names_shader_of(error: &str, draw: &Draw) -> bool {
    draw.shader_file().is_some_and(|file| error.contains(file))
}
