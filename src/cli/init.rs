//! `init`.

use include_dir::{Dir, include_dir};

use super::args::InitArgs;
use super::output::Output;
use crate::base::problem::{Problem, Result};
use crate::base::{paths, words};
use crate::case::suite::{CONFIG_FILE, Suite};
use crate::disk::{self, FileKind};
use crate::report::terminal::{self, GOOD, NOTE, WARN};

static GALLERY: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/cases/gallery");

const CONFIG: &str = "\
# Forgive what the graphics specifications leave to the driver, and nothing more.
golden = \"portable\"

# A case with `renderer = \"engine\"` is drawn by this command:
# [renderer.engine]
# command = [\"./build/engine\", \"--size\", \"{width}x{height}\", \"--out\", \"{output}\"]
";

/// Each template's name and text.
fn templates() -> Vec<(String, &'static str)> {
    let cases = GALLERY
        .files()
        .filter(|file| paths::has_extension(file.path(), "toml"));
    let mut templates: Vec<_> = cases
        .filter_map(|file| {
            Some((
                file.path().file_stem()?.to_string_lossy().into_owned(),
                file.contents_utf8()?,
            ))
        })
        .collect();
    templates.sort();
    templates
}

pub(super) fn init(args: &InitArgs, output: Output) -> Result<u8> {
    let templates = templates();
    if args.list {
        let description = |text: &'static str| {
            text.lines()
                .find_map(|line| line.strip_prefix("description = "))
                .unwrap_or_default()
                .trim_matches('"')
        };
        output.text(
            &templates
                .iter()
                .map(|(name, text)| format!("{name:<26}{}\n", description(text)))
                .collect::<String>(),
        );
        output.json(&serde_json::json!({ "version": crate::results::VERSION, "templates": templates.iter().map(|(name, _)| name).collect::<Vec<_>>() }));
        return Ok(0);
    }
    let found = templates.iter().find(|(name, _)| *name == args.template);
    let (name, case) = found.ok_or_else(|| {
        Problem::unknown(
            "template",
            &args.template,
            templates.iter().map(|(name, _)| name),
        )
    })?;
    let suite = Suite::open(&paths::absolute(&args.folder))?;
    let own = [
        (suite.root.join(CONFIG_FILE), CONFIG),
        (suite.cases.join(format!("{name}.toml")), case),
        (suite.reports.join(".gitignore"), "*\n"),
    ];
    let named = GALLERY
        .files()
        .filter(|file| case.contains(&format!("\"{}\"", file.path().display())));
    let mut created = Vec::new();
    for (path, bytes) in own
        .into_iter()
        .map(|(path, text)| (path, text.as_bytes()))
        .chain(named.map(|file| (suite.cases.join(file.path()), file.contents())))
    {
        if path.symlink_metadata().is_ok() {
            output.text(&terminal::status(
                WARN,
                "Kept",
                &format!("{}, which exists already", paths::shown(&path)),
            ));
        } else {
            disk::write(&path, bytes, FileKind::Gift)?;
            output.text(&terminal::status(GOOD, "Created", &paths::shown(&path)));
            created.push(paths::shown(&path));
        }
    }
    let cases = words::shell_path(&paths::shown(&suite.cases));
    output.text(&terminal::status(
        NOTE,
        "Next",
        &format!("rendercheck bless {cases} && rendercheck run {cases}"),
    ));
    output.json(&serde_json::json!({ "version": crate::results::VERSION, "created": created }));
    Ok(0)
}
