//! From a WGSL or WESL file, and all that it imports, to one module.

use std::collections::BTreeSet;

use wesl::syntax::{DeclarationKind, GlobalDeclaration, TranslationUnit};

use super::linked::Linked;
use super::linker::Linker;
use super::module_file::{self, ModuleFile};
use crate::base::paths;
use crate::base::problem::Result;
use crate::case::files::Files;
use crate::scene::program::Module;
use crate::shader::request::StageFile;
use crate::shader::validate::{self, Blame};
use crate::shader::{names, text};

/// `entry_points` are those that the draw names, which may be in imported files.
pub(in crate::shader) fn compile(
    file: &StageFile,
    entry_points: &[&str],
    files: &Files,
) -> Result<Module> {
    let mut defines = file.defines.clone();
    let root = ModuleFile::read(&file.path, &mut defines, files)?;
    if root.is_plain_wgsl() {
        let blame = |range, problem| text::blame(&root.lines, range, problem);
        return module_of(file, &text::joined(&root.lines), &blame);
    }

    let mut linker = Linker::new(&file.path, root, defines, files)?;
    let mut unit = linker.link(&[])?;

    let mut further = Vec::new();
    for &name in entry_points {
        if !declares(&unit, name) {
            further.extend(
                linker
                    .file_with(name)
                    .map(|number| (number, name.to_owned())),
            );
        }
    }
    if !further.is_empty() {
        unit = linker.link(&further)?;
    }

    let linked = Linked::new(&unit, &linker.loaded);
    let module = module_of(file, &linked.text, &|range, problem| {
        linked.blame(range, problem)
    })?;
    Ok(Module {
        idle_names: settable_names(&linker),
        ..module
    })
}

fn module_of(file: &StageFile, wgsl: &str, blame: Blame<'_>) -> Result<Module> {
    let ir = validate::parse_wgsl(wgsl, blame)?;
    validate::validate(
        ir,
        paths::shown(&file.path),
        paths::digest(wgsl.as_bytes()),
        blame,
    )
}

fn declares(unit: &TranslationUnit, name: &str) -> bool {
    let declarations = unit.global_declarations.iter();
    let mut declared = declarations.filter_map(|each| module_file::name_of(each));
    declared.any(|own| names::plain(&own) == name)
}

/// The variables and override constants of all files, even those that wesl has left out.
fn settable_names(linker: &Linker<'_>) -> BTreeSet<String> {
    let mut settable = BTreeSet::new();
    for file in linker.loaded.values() {
        for declaration in &file.unit.global_declarations {
            if let GlobalDeclaration::Declaration(variable) = declaration.node()
                && variable.kind != DeclarationKind::Const
            {
                settable.insert(names::plain(&variable.ident.name()));
            }
        }
    }
    settable
}
