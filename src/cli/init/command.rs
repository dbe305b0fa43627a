//! Writes the files of a new suite.

use std::path::PathBuf;

use clap::Args;
use include_dir::{Dir, File, include_dir};
use serde_json::json;

use super::folders::{self, FolderPair};
use crate::base::paths;
use crate::base::problem::{Problem, Result};
use crate::base::words::shell_path;
use crate::case::suite::{CONFIG_FILE, Suite};
use crate::cli::exit::Exit;
use crate::cli::folder_args::FolderArgs;
use crate::cli::printer::Printer;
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
    #[arg(long, default_value = "half-pixel-seam", conflicts_with = "images")]
    pub template: String,
    /// List the templates
    #[arg(long)]
    pub list: bool,
    #[command(flatten)]
    pub frames: FolderArgs,
}

/// A case of the gallery.
struct GalleryTemplate {
    name: String,
    text: &'static str,
}

/// A file of the new suite.
struct StarterFile {
    path: PathBuf,
    bytes: Vec<u8>,
}

pub(crate) fn init(args: &InitArgs, printer: Printer) -> Result<Exit> {
    let templates = templates();
    if args.list {
        list(&templates, printer);
        return Ok(Exit::SUCCESS);
    }

    let suite = Suite::open(&paths::absolute(&args.folder))?;
    let mut offered = Vec::new();
    let created = match args.frames.frames()? {
        Some(frames) => {
            let pair = FolderPair::named(&suite.of_folder(frames)?, &args.frames.exclude);
            start_with_folder(&suite, &pair, printer)?
        }
        None => {
            if suite.config.images.is_empty() {
                offered = folders::find(&suite);
            }
            start_with_case(&suite, find(&templates, &args.template)?, &offered, printer)?
        }
    };

    printer.json(&json!({
        "version": VERSION,
        "created": created,
        "folders": offered,
    }));
    Ok(Exit::SUCCESS)
}

fn start_with_folder(suite: &Suite, pair: &FolderPair, printer: Printer) -> Result<Vec<String>> {
    let config = suite.root.join(CONFIG_FILE);
    let has_config = config.exists();
    let created = create(common_files(suite, pair.as_toml()), printer)?;

    let mut next = format!("rendercheck run {}", shell_path(&paths::shown(&suite.root)));
    if has_config {
        let request = format!(
            "no frame is checked until {} has these lines:\n{}",
            paths::shown(&config),
            pair.as_toml()
        );
        printer.labelled(WARN, "left to do", request.trim_end());
        next.insert_str(0, "once you have added them: ");
    }
    printer.status(NOTE, "Next", &next);
    Ok(created)
}

/// `offered` go into the configuration as comments.
fn start_with_case(
    suite: &Suite,
    template: &GalleryTemplate,
    offered: &[FolderPair],
    printer: Printer,
) -> Result<Vec<String>> {
    let mut config = CONFIG.to_owned();
    for pair in offered {
        config += "\n# With these lines, each picture in the folder is a case:\n";
        for line in pair.as_toml().lines() {
            config += &format!("# {line}\n");
        }
    }
    let mut files = common_files(suite, config);
    files.extend(template_files(suite, template));
    let created = create(files, printer)?;

    let cases = shell_path(&paths::shown(&suite.cases));
    printer.status(
        NOTE,
        "Next",
        &format!("rendercheck bless {cases} && rendercheck run {cases}"),
    );
    for pair in offered {
        printer.status(GOOD, "Found", &pair.in_words());
        printer.status(
            NOTE,
            "Next",
            &format!("to check them with no case: {}", pair.command(&suite.root)),
        );
    }
    Ok(created)
}

/// Returns those that did not exist.
fn create(files: Vec<StarterFile>, printer: Printer) -> Result<Vec<String>> {
    let mut created = Vec::new();
    for file in files {
        let shown = paths::shown(&file.path);
        // Unlike `exists`, this sees a link that leads nowhere.
        if file.path.symlink_metadata().is_ok() {
            printer.status(WARN, "Kept", &format!("{shown}, which exists already"));
            continue;
        }
        disk::write(&file.path, &file.bytes, FileKind::Gift)?;
        printer.status(GOOD, "Created", &shown);
        created.push(shown);
    }
    Ok(created)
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

fn common_files(suite: &Suite, config: String) -> Vec<StarterFile> {
    vec![
        StarterFile {
            path: suite.root.join(CONFIG_FILE),
            bytes: config.into_bytes(),
        },
        StarterFile {
            path: suite.reports.join(".gitignore"),
            bytes: b"*\n".to_vec(),
        },
    ]
}

fn template_files(suite: &Suite, template: &GalleryTemplate) -> Vec<StarterFile> {
    let mut files = vec![StarterFile {
        path: suite.cases.join(format!("{}.toml", template.name)),
        bytes: template.text.into(),
    }];
    for file in GALLERY.files() {
        if template.names_file(file) {
            files.push(StarterFile {
                path: suite.cases.join(file.path()),
                bytes: file.contents().to_vec(),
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
