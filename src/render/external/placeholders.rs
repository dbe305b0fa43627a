//! What a program is told of a frame: by the `{names}` in its arguments, or in a request.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use serde_json::json;

use crate::base::problem::{Problem, Result, problem};
use crate::disk::{self, FileKind};
use crate::input::params::{Params, is_identifier};
use crate::input::{expression, spelling};
use crate::picture::geometry::Size;
use crate::render::Job;
use crate::scene::export;

/// `{name:text}` and `{name:number}` settle a value that could be read either way.
const AS_TEXT: &str = ":text";
const AS_NUMBER: &str = ":number";

const REQUEST_VERSION: u32 = 1;

const BUILT_IN: [&str; 7] = [
    "output", "scene", "width", "height", "case", "frame", "time",
];

pub(super) struct Placeholders<'a> {
    job: Job<'a>,
    params: Cow<'a, Params>,
    output: &'a Path,
    scene_file: PathBuf,
}

/// What is inside a placeholder that `text` starts with, after its opening brace, and the rest of the text.
fn split_placeholder(text: &str) -> Option<(&str, &str)> {
    let (inside, rest) = text.split_once('}')?;
    let name = inside
        .strip_suffix(AS_TEXT)
        .or(inside.strip_suffix(AS_NUMBER))
        .unwrap_or(inside);
    if is_identifier(name) {
        Some((inside, rest))
    } else {
        None
    }
}

/// `value_of` is given what is inside each placeholder. Braces around anything but a name stay as
/// they are, and `{{` gives one brace.
pub(super) fn fill(template: &str, value_of: &dyn Fn(&str) -> Result<String>) -> Result<String> {
    let mut filled = String::new();
    let mut rest = template;
    while let Some((before, after)) = rest.split_once('{') {
        filled += before;
        if let Some((inside, after)) = split_placeholder(after) {
            filled += &value_of(inside)?;
            rest = after;
        } else {
            filled.push('{');
            rest = after.strip_prefix('{').unwrap_or(after);
        }
    }
    Ok(filled + rest)
}

impl<'a> Placeholders<'a> {
    pub(super) fn new(job: Job<'a>, output: &'a Path, scratch: &Path) -> Self {
        let params = job.invocation.params.map(Cow::Borrowed).unwrap_or_default();
        Self {
            job,
            params,
            output,
            scene_file: scratch.join("scene.json"),
        }
    }

    pub(super) fn placeholder(&self, inside: &str) -> Result<String> {
        if let Some(name) = inside.strip_suffix(AS_TEXT) {
            return Ok(self.params.lookup(name)?.to_string());
        }
        if let Some(name) = inside.strip_suffix(AS_NUMBER) {
            let number = expression::number(self.params.lookup(name)?, &self.params)?;
            return Ok(number.to_string());
        }
        self.value(inside)
    }

    fn value(&self, name: &str) -> Result<String> {
        // A case with no `size` may have parameters called `width` and `height`.
        let means_size = self.job.invocation.size.is_some() || self.params.get(name).is_none();
        Ok(match name {
            "output" => self.output.display().to_string(),
            "scene" => self.written_scene()?.display().to_string(),
            "width" if means_size => self.size(name)?.width.to_string(),
            "height" if means_size => self.size(name)?.height.to_string(),
            "case" => self.job.case.to_owned(),
            "frame" => self.params.frame.to_string(),
            "time" => self.params.time.to_string(),
            _ => self.parameter(name)?,
        })
    }

    fn size(&self, needed_by: &str) -> Result<Size> {
        let size = self.job.invocation.size;
        size.ok_or_else(|| problem!("its command uses {{{needed_by}}}, but the case has no `size`"))
    }

    /// All of them at once, for a renderer that stays alive. It has yet to get its `id`.
    pub(super) fn request(&self, with_scene: bool) -> Result<serde_json::Value> {
        let params: serde_json::Map<_, _> = self
            .params
            .iter()
            .map(|(name, node)| (name.to_owned(), spelling::for_json(node, &self.params)))
            .collect();
        let size = self.job.invocation.size;
        let mut request = json!({
            "version": REQUEST_VERSION,
            "id": null,
            "case": self.job.case,
            "output": self.output.display().to_string(),
            "width": size.map(|size| size.width),
            "height": size.map(|size| size.height),
            "frame": self.params.frame,
            "time": self.params.time,
            "params": params,
        });
        // A string that was evaluated may have been meant as text, such as "time".
        for (name, node) in self.params.iter() {
            if let Some(text) = node.text()
                && !request["params"][name].is_string()
            {
                request["written"][name] = text.into();
            }
        }
        if with_scene {
            request["scene"] = self.written_scene()?.display().to_string().into();
        }
        Ok(request)
    }

    /// The file is written only for a command that names it.
    fn written_scene(&self) -> Result<&Path> {
        self.size("scene")?;
        if !self.scene_file.exists() {
            let json = export::to_json(self.job.scene).to_string();
            disk::write(&self.scene_file, json.as_bytes(), FileKind::Gift)?;
        }
        Ok(&self.scene_file)
    }

    fn parameter(&self, name: &str) -> Result<String> {
        let Some(node) = self.params.get(name) else {
            let parameters = self.params.iter().map(|(name, _)| name);
            return Err(Problem::unknown(
                "placeholder",
                name,
                BUILT_IN.into_iter().chain(parameters),
            ));
        };
        Ok(spelling::for_program(node, &self.params))
    }
}
