//! `init`: makes a working suite from a case of the gallery.

use std::path::PathBuf;

use clap::Args;
use include_dir::{Dir, File, include_dir};
use serde_json::json;

use super::exit::Exit;
use super::printer::Printer;
use crate::base::paths;
use crate::base::problem::{Problem, Result};
use crate::base::words::shell_path;
use crate::case::suite::{CONFIG_FILE, Suite};
use crate::disk::{self, FileKind};
use crate::report::terminal::{GOOD, NOTE, WARN};
use crate::results::VERSION;

static GALLERY: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/cases/gallery");

const CONFIG: &str = "\
# Forgive what the graphics specifications leave to the driver, and nothing more.
golden = \"portable\"

# A case with `renderer = \"engine\"` is drawn by this command:
# [renderer.engine]
# command = [\"./build/engine\", \"--size\", \"{width}x{height}\", \"--out\", \"{output}\"]
";

/// The width of the column of names in `--list`.
const NAME_WIDTH: usize = 26;

#[derive(Args)]
pub(crate) struct InitArgs {
    /// The suite's root
    #[arg(default_value = ".")]
    pub folder: PathBuf,
    /// The gallery case to start from
    #[arg(long, default_value = "half-pixel-seam")]
    pub template: String,
    /// List the templates
    #[arg(long)]
    pub list: bool,
}

/// A case of the gallery.
struct GalleryTemplate {
    name: String,
    text: &'static str,
}

/// A file of the new suite.
struct StarterFile {
    path: PathBuf,
    bytes: &'static [u8],
}

pub(super) fn init(args: &InitArgs, printer: Printer) -> Result<Exit> {
    let templates = templates();
    if args.list {
        list(&templates, printer);
        return Ok(Exit::SUCCESS);
    }

    let template = find(&templates, &args.template)?;
    let suite = Suite::open(&paths::absolute(&args.folder))?;

    let mut created = Vec::new();
    for file in starter_files(&suite, template) {
        let shown = paths::shown(&file.path);
        // Unlike `exists`, this sees a link that leads nowhere.
        if file.path.symlink_metadata().is_ok() {
            printer.status(WARN, "Kept", &format!("{shown}, which exists already"));
            continue;
        }
        disk::write(&file.path, file.bytes, FileKind::Gift)?;
        printer.status(GOOD, "Created", &shown);
        created.push(shown);
    }

    let cases = shell_path(&paths::shown(&suite.cases));
    let next = format!("rendercheck bless {cases} && rendercheck run {cases}");
    printer.status(NOTE, "Next", &next);

    printer.json(&json!({
        "version": VERSION,
        "created": created,
    }));
    Ok(Exit::SUCCESS)
}

/// In the order of their names.
fn templates() -> Vec<GalleryTemplate> {
    let mut templates: Vec<_> = GALLERY.files().filter_map(GalleryTemplate::of).collect();
    templates.sort_by(|a, b| a.name.cmp(&b.name));
    templates
}

fn names(templates: &[GalleryTemplate]) -> Vec<&String> {
    templates.iter().map(|template| &template.name).collect()
}

fn find<'a>(templates: &'a [GalleryTemplate], name: &str) -> Result<&'a GalleryTemplate> {
    let found = templates.iter().find(|template| template.name == name);
    found.ok_or_else(|| Problem::unknown("template", name, names(templates)))
}

fn list(templates: &[GalleryTemplate], printer: Printer) {
    for template in templates {
        let description = template.description();
        printer.text(&format!("{:<NAME_WIDTH$}{description}\n", template.name));
    }
    printer.json(&json!({
        "version": VERSION,
        "templates": names(templates),
    }));
}

fn starter_files(suite: &Suite, template: &GalleryTemplate) -> Vec<StarterFile> {
    let mut files = vec![
        StarterFile {
            path: suite.root.join(CONFIG_FILE),
            bytes: CONFIG.as_bytes(),
        },
        StarterFile {
            path: suite.cases.join(format!("{}.toml", template.name)),
            bytes: template.text.as_bytes(),
        },
        StarterFile {
            path: suite.reports.join(".gitignore"),
            bytes: b"*\n",
        },
    ];
    for file in GALLERY.files() {
        if template.names_file(file) {
            files.push(StarterFile {
                path: suite.cases.join(file.path()),
                bytes: file.contents(),
            });
        }
    }
    files
}

impl GalleryTemplate {
    /// `None` for a file that is no case.
    fn of(file: &'static File<'static>) -> Option<Self> {
        if !paths::has_extension(file.path(), "toml") {
            return None;
        }
        Some(Self {
            name: file.path().file_stem()?.to_string_lossy().into_owned(),
            text: file.contents_utf8()?,
        })
    }

    fn description(&self) -> &str {
        for line in self.text.lines() {
            if let Some(quoted) = line.strip_prefix("description = ") {
                return quoted.trim_matches('"');
            }
        }
        ""
    }

    /// Whether the case needs this file beside it, as it may a shader.
    fn names_file(&self, file: &File<'_>) -> bool {
        let quoted = format!("\"{}\"", file.path().display());
        self.text.contains(&quoted)
    }
}
