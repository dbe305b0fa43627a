//! Replay bundles: a ZIP file with everything needed to draw a failure again.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::{Cursor, Read, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use super::Playback;
use crate::base::problem::{Problem, Result, problem};
use crate::base::{limits, paths};
use crate::case::suite::discover::{CaseFile, CaseForm};
use crate::case::suite::{ShaderFolders, Suite};
use crate::case::{Case, FrameSpec};
use crate::disk::{self, FileKind};
use crate::picture::encode;
use crate::results::AdapterInfo;

const VERSION: u32 = 1;
const MANIFEST: &str = "bundle.json";

/// Earlier frames are left out, so that half of the files a bundle may hold remain for the inputs.
const MOST_FRAMES: usize = limits::BUNDLE_FILES as usize / 2;

type BundleReader<'a> = ZipArchive<Cursor<&'a [u8]>>;
type BundleWriter = ZipWriter<Cursor<Vec<u8>>>;

/// Where in a bundle a recorded frame is.
pub(crate) fn frame_file(number: u32) -> String {
    format!("frames/{number}.png")
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Manifest {
    pub version: u32,
    pub name: String,
    /// The label of the case's permutation.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub permutation: Option<String>,
    /// These three hold paths in the bundle.
    pub case: String,
    pub root: String,
    #[serde(flatten)]
    pub shaders: ShaderFolders,
    /// The frame that failed, with the parameters it had. The seed and inputs are in the case.
    #[serde(rename = "moment")]
    pub spec: FrameSpec,
    pub adapter: Option<AdapterInfo>,
    /// The digest of every frame. Those up to the failure are also there as `frames/N.png`.
    pub frames: BTreeMap<u32, String>,
}

pub(crate) fn pack(
    case: &Case,
    spec: &FrameSpec,
    adapter: Option<&AdapterInfo>,
    playback: &Playback<'_>,
) -> Result<Vec<u8>> {
    let suite = case.suite();
    let inputs = input_files(case);
    let top = folder_holding_all(suite, &inputs);
    let manifest = Manifest {
        version: VERSION,
        name: case.name.clone(),
        permutation: case.file().label().map(str::to_owned),
        case: bundled_name(&case.source.path, top),
        root: bundled_name(&suite.root, top),
        shaders: bundled_shader_folders(suite, top),
        spec: spec.clone(),
        adapter: adapter.cloned(),
        frames: digests_by_frame(case, playback),
    };

    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let json = serde_json::to_vec_pretty(&manifest).map_err(cannot_pack)?;
    add_file(&mut zip, MANIFEST, &json)?;
    for input in &inputs {
        let bytes = paths::read(input, limits::FILE_BYTES)?;
        add_file(&mut zip, &bundled_name(input, top), &bytes)?;
    }
    for kept in playback.kept.leading.iter().rev().take(MOST_FRAMES) {
        let name = frame_file(kept.spec.frame);
        add_file(&mut zip, &name, &encode::quick_png(&kept.frame))?;
    }

    let bundle = zip.finish().map_err(cannot_pack)?;
    Ok(bundle.into_inner())
}

/// The case's own file and each that it could read, in order.
fn input_files(case: &Case) -> Vec<PathBuf> {
    let mut files = vec![case.source.path.clone()];
    for (path, digest) in case.files.inputs() {
        if digest.is_some() {
            files.push(path);
        }
    }
    files.sort();
    files.dedup();
    files
}

/// The folder that the bundle mirrors, so that the paths between its files stay the same.
fn folder_holding_all<'a>(suite: &'a Suite, inputs: &[PathBuf]) -> &'a Path {
    for folder in suite.root.ancestors() {
        if inputs.iter().all(|input| input.starts_with(folder)) {
            return folder;
        }
    }
    &suite.root
}

fn bundled_name(path: &Path, top: &Path) -> String {
    let name = format!("files/{}", paths::relative(path, top));
    // For `top` itself, nothing follows the slash.
    name.trim_end_matches('/').to_owned()
}

/// A folder outside `top` holds nothing that the case read.
fn bundled_shader_folders(suite: &Suite, top: &Path) -> ShaderFolders {
    let mut bundled = ShaderFolders::default();
    for folder in suite.shader_folders() {
        if folder.starts_with(top) {
            bundled.shader_paths.push(bundled_name(&folder, top));
        }
    }
    for (name, folder) in suite.shader_packages() {
        if folder.starts_with(top) {
            bundled
                .shader_packages
                .insert(name, bundled_name(&folder, top));
        }
    }
    bundled
}

/// The digests end at the case's last frame, and need not start at its first.
fn digests_by_frame(case: &Case, playback: &Playback<'_>) -> BTreeMap<u32, String> {
    let first_frame = case.frame_count() - playback.digests.len() as u32;
    let digests = playback.digests.iter().cloned();
    (first_frame..).zip(digests).collect()
}

fn add_file(zip: &mut BundleWriter, name: &str, bytes: &[u8]) -> Result<()> {
    zip.start_file(name, SimpleFileOptions::default())
        .map_err(cannot_pack)?;
    zip.write_all(bytes).map_err(cannot_pack)
}

fn cannot_pack(error: impl Display) -> Problem {
    problem!("cannot make the bundle: {error}")
}

/// A bundle laid out in a folder, with every path in it checked.
pub(crate) struct Unpacked {
    pub manifest: Manifest,
    pub suite: Suite,
    pub case: CaseFile,
}

/// Writes plain files below `folder`, and nothing else anywhere.
pub(crate) fn unpack(bytes: &[u8], folder: &Path) -> Result<Unpacked> {
    let mut zip = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    check_size(&mut zip)?;
    let manifest = read_manifest(&mut zip)?;
    write_files(&mut zip, folder)?;

    let mut shaders = manifest.shaders.clone();
    for name in shaders
        .shader_paths
        .iter_mut()
        .chain(shaders.shader_packages.values_mut())
    {
        *name = unpacked_path(folder, name)?.display().to_string();
    }
    let case = CaseFile {
        name: manifest.name.clone(),
        path: unpacked_path(folder, &manifest.case)?,
        form: manifest
            .permutation
            .clone()
            .map_or(CaseForm::Written, CaseForm::Permutation),
    };
    let root = unpacked_path(folder, &manifest.root)?;
    let suite = Suite::in_bundle(folder, &root, shaders)?;

    Ok(Unpacked {
        manifest,
        suite,
        case,
    })
}

/// Goes by the sizes that the entries declare, before anything is unpacked.
fn check_size(zip: &mut BundleReader<'_>) -> Result<()> {
    limits::check("files", zip.len() as u64, limits::BUNDLE_FILES)?;

    let mut declared_bytes: u64 = 0;
    for index in 0..zip.len() {
        if let Ok(entry) = zip.by_index_raw(index) {
            declared_bytes = declared_bytes.saturating_add(entry.size());
        }
    }
    limits::check("bytes when unpacked", declared_bytes, limits::BUNDLE_BYTES)
}

fn read_manifest(zip: &mut BundleReader<'_>) -> Result<Manifest> {
    let entry = zip.by_name(MANIFEST).map_err(damaged)?;
    let mut text = String::new();
    entry
        .take(limits::TEXT_BYTES)
        .read_to_string(&mut text)
        .map_err(damaged)?;

    // The version comes first, since a newer manifest may have other fields.
    let document: serde_json::Value = serde_json::from_str(&text).map_err(damaged)?;
    if let Some(version) = document["version"].as_u64()
        && version > u64::from(VERSION)
    {
        let problem = problem!(
            "it has format version {version}, which is newer than this rendercheck reads ({VERSION})"
        );
        return Err(problem.help("upgrade rendercheck"));
    }
    serde_json::from_value(document).map_err(damaged)
}

fn write_files(zip: &mut BundleReader<'_>, folder: &Path) -> Result<()> {
    for index in 0..zip.len() {
        let entry = zip.by_index(index).map_err(damaged)?;
        if entry.is_dir() {
            continue;
        }
        let path = unpacked_path(folder, &String::from_utf8_lossy(entry.name_raw()))?;

        // An entry may hold more than it declares, and only that much was held to the limit.
        let declared_bytes = entry.size();
        let mut contents = Vec::new();
        entry
            .take(declared_bytes)
            .read_to_end(&mut contents)
            .map_err(|error| Problem::io("unpack", &path, &error))?;
        disk::write(&path, &contents, FileKind::Gift)?;
    }
    Ok(())
}

fn unpacked_path(folder: &Path, name: &str) -> Result<PathBuf> {
    paths::below(folder, name)
        .ok_or_else(|| problem!("it names {name:?}, which would lie outside the bundle"))
}

fn damaged(error: impl Display) -> Problem {
    problem!("it is damaged, or not a replay bundle: {error}")
}
