//! Gives wesl the files that it asks for.
//!
//! wesl would take two paths to one file for two modules. So each path is looked up here, and rewritten to
//! `package::` and the number of its file. A file that is missing is an error only once something needs it.

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use wesl::syntax::{
    Attribute, Ident, ImportContent, ImportItem, ImportStatement, PathOrigin, TranslationUnit,
};
use wesl::{CompileOptions, Diagnostic, ImportError, Mangler, ModulePath, ResolveError, Resolver};

use super::imports::Import;
use super::module_file::{self, ModuleFile};
use super::search::Search;
use crate::base::paths;
use crate::base::problem::{Problem, Result, problem};
use crate::case::files::Files;
use crate::input::source::Source;
use crate::shader::names;
use crate::shader::request::Defines;
use crate::shader::text::{self, Comments, SourceLine};

/// The number of the file that the draw names.
pub(super) const ROOT: usize = 0;

/// The module that a draw's definitions are.
const CONSTANTS: &str = "constants";

enum Origin {
    File(PathBuf),
    Constants,
    Missing(Problem),
}

/// A file that wesl can read.
pub(super) struct Loaded {
    pub lines: Vec<SourceLine>,
    pub unit: TranslationUnit,
}

impl Loaded {
    pub(super) fn declared(&self) -> BTreeSet<String> {
        let declarations = self.unit.global_declarations.iter();
        declarations
            .filter_map(|each| module_file::name_of(each))
            .map(|name| names::plain(&name))
            .collect()
    }
}

/// Where a file names an item of another.
struct Mention {
    from: usize,
    module: usize,
    item: String,
    line: SourceLine,
}

pub(super) struct Linker<'a> {
    files: &'a Files,
    search: Search<'a>,
    defines: Defines,
    /// By number.
    origins: Vec<Origin>,
    /// To be raised if the file with that number is used.
    doubts: BTreeMap<usize, String>,
    pub loaded: BTreeMap<usize, Rc<Loaded>>,
    mentions: Vec<Mention>,
    /// wesl carries no error of ours.
    failure: Option<Problem>,
}

impl<'a> Linker<'a> {
    /// `root` was read from `path`, and left `defines`.
    pub(super) fn new(
        path: &'a Path,
        root: ModuleFile,
        defines: Defines,
        files: &'a Files,
    ) -> Result<Self> {
        let mut linker = Self {
            files,
            search: Search::new(path, files),
            defines,
            origins: vec![Origin::File(path.to_owned())],
            doubts: BTreeMap::new(),
            loaded: BTreeMap::new(),
            mentions: Vec::new(),
            failure: None,
        };
        linker.prepare(ROOT, path, root)?;
        Ok(linker)
    }

    /// The root's entry points and all that they need. `further` are entry points of other files.
    pub(super) fn link(&mut self, further: &[(usize, String)]) -> Result<TranslationUnit> {
        self.restore_names();
        let root = &self.loaded[&ROOT];
        let mut keep: Vec<String> = wesl::SyntaxUtil::entry_points(&root.unit)
            .map(Ident::to_string)
            .collect();

        // wesl keeps only what the root refers to.
        let mut anchors = String::new();
        for (file, entry) in further {
            let anchor = names::imported(entry, ROOT);
            anchors += &format!("alias {anchor} = {}::{entry};", module_path(*file));
            keep.push(anchor);
        }

        let options = CompileOptions {
            keep: Some(keep.clone()),
            // naga does it, and knows more built-in names.
            validate: false,
            ..CompileOptions::default()
        };
        let resolver = LinkerResolver {
            anchors: anchors.parse().unwrap_or_default(),
            linker: RefCell::new(self),
        };
        let compiled = wesl::compile(&module_path(ROOT), &resolver, &NumberMangler, &options);

        let mut unit = compiled.map_err(|error| self.problem(error.into()))?.syntax;
        unit.global_declarations.retain(|each| {
            module_file::name_of(each).is_none_or(|name| names::file_of(&name) != Some(ROOT))
        });
        Ok(unit)
    }

    /// wesl renames a declaration in every copy of its file.
    fn restore_names(&self) {
        for file in self.loaded.values() {
            for mut name in file
                .unit
                .global_declarations
                .iter()
                .filter_map(|each| module_file::ident_of(each).cloned())
            {
                let plain = names::plain(&name.name());
                name.rename(plain);
            }
        }
    }

    /// The file that declares a function, among those that are loaded or that the root imports from.
    pub(super) fn file_with(&mut self, name: &str) -> Option<usize> {
        let imported = self.mentions.iter().filter(|mention| mention.from == ROOT);
        let mut candidates: BTreeSet<usize> = imported.map(|mention| mention.module).collect();
        candidates.extend(self.loaded.keys());
        candidates.into_iter().find(|&number| {
            self.load(number)
                .is_ok_and(|file| file.declared().contains(name))
        })
    }

    fn load(&mut self, number: usize) -> Result<Rc<Loaded>> {
        if let Some(loaded) = self.loaded.get(&number) {
            return Ok(loaded.clone());
        }
        if let Some(doubt) = self.doubts.remove(&number) {
            self.files.note_doubt(doubt);
        }

        match &self.origins[number] {
            Origin::File(path) => {
                let path = path.clone();
                let file = ModuleFile::read(&path, &mut self.defines, self.files)?;
                self.prepare(number, &path, file)
            }
            Origin::Constants => {
                self.prepare(number, Path::new(CONSTANTS), constants(&self.defines))
            }
            Origin::Missing(problem) => Err(problem.clone()),
        }
    }

    fn prepare(&mut self, number: usize, path: &Path, mut file: ModuleFile) -> Result<Rc<Loaded>> {
        self.rewrite_inline_paths(number, path, &mut file);
        let mut loaded = Loaded {
            unit: file.parse()?,
            lines: file.lines,
        };

        // What a file declares itself wins over what it imports, and a named import over a whole file.
        let mut taken = loaded.declared();
        let (whole_files, items): (Vec<_>, Vec<_>) =
            file.imports.into_iter().partition(Import::is_whole_file);
        for import in items.iter().rev() {
            if taken.insert(import.alias.clone()) {
                loaded
                    .unit
                    .imports
                    .extend(self.statement(number, path, import));
            }
        }

        // Two files may import the whole of each other, so this one must be known before the others are loaded.
        let mut unit = loaded.unit.clone();
        let loaded = Rc::new(loaded);
        self.loaded.insert(number, loaded.clone());
        if whole_files.is_empty() {
            return Ok(loaded);
        }

        for import in &whole_files {
            for item in self.items_in(path, import)? {
                if taken.insert(item.alias.clone()) {
                    unit.imports.extend(self.statement(number, path, &item));
                }
            }
        }
        let lines = loaded.lines.clone();
        let loaded = Rc::new(Loaded { lines, unit });
        self.loaded.insert(number, loaded.clone());
        Ok(loaded)
    }

    fn items_in(&mut self, importer: &Path, whole_file: &Import) -> Result<Vec<Import>> {
        let number = self.number_of(&whole_file.path, "", importer);
        let file = self
            .load(number)
            .map_err(|problem| whole_file.line.blame(problem))?;

        let mut items = Vec::new();
        for name in file.declared() {
            items.push(Import {
                path: vec![whole_file.alias.clone(), name.clone()],
                alias: name,
                ..whole_file.clone()
            });
        }
        Ok(items)
    }

    fn rewrite_inline_paths(&mut self, number: usize, path: &Path, file: &mut ModuleFile) {
        let tokens = text::tokens(&file.lines);
        let mut edits = Vec::new();
        for written in module_file::inline_paths(&tokens) {
            let mut parts: Vec<String> = written
                .iter()
                .step_by(2)
                .map(|token| token.text.clone())
                .collect();
            if let Some(import) = file.imports.iter().rfind(|import| import.alias == parts[0]) {
                parts.splice(..1, import.path.clone());
            }

            let (module, item) = self.mention(number, path, &parts, &file.lines[written[0].line]);
            if module == number {
                edits.push((written, item));
            } else {
                edits.push((written, format!("{}::{item}", module_path(module))));
            }
        }
        text::edit(&mut file.lines, edits);
    }

    /// `None` for an import from the file itself. That of a module is harmless, since only paths lead into it.
    fn statement(
        &mut self,
        number: usize,
        path: &Path,
        import: &Import,
    ) -> Option<ImportStatement> {
        let (module, item) = self.mention(number, path, &import.path, &import.line);
        if module == number {
            return None;
        }

        let mut attributes = Vec::new();
        if import.is_published {
            attributes.push(Attribute::Publish.into());
        }
        Some(ImportStatement {
            attributes,
            path: Some(module_path(module)),
            content: ImportContent::Item(ImportItem {
                ident: Ident::new(item),
                rename: Some(Ident::new(import.alias.clone())),
            }),
        })
    }

    /// Gives the number of the module that a path leads into, and the item that it ends in.
    fn mention(
        &mut self,
        from: usize,
        importer: &Path,
        path: &[String],
        line: &SourceLine,
    ) -> (usize, String) {
        let (module, item) = path.split_at(path.len().saturating_sub(1));
        let item = item.concat();
        let module = self.number_of(module, &item, importer);
        self.mentions.push(Mention {
            from,
            module,
            item: item.clone(),
            line: line.clone(),
        });
        (module, item)
    }

    fn number_of(&mut self, module: &[String], item: &str, importer: &Path) -> usize {
        let is_constants = module == [CONSTANTS];
        if is_constants && self.defines.contains_key(item) {
            return self.number(Origin::Constants);
        }

        match self.search.find(module, importer) {
            Ok(found) => {
                let number = self.number(Origin::File(found.path));
                self.doubts.extend(found.doubt.map(|doubt| (number, doubt)));
                number
            }
            Err(_) if is_constants => {
                let problem = problem!("`{CONSTANTS}::{item}` is not defined");
                self.number(Origin::Missing(
                    problem.help(format!("add `defines.{item} = …` to the draw")),
                ))
            }
            Err(problem) => self.number(Origin::Missing(problem)),
        }
    }

    fn number(&mut self, origin: Origin) -> usize {
        let known = self
            .origins
            .iter()
            .position(|other| match (other, &origin) {
                (Origin::File(one), Origin::File(other)) => one == other,
                (Origin::Constants, Origin::Constants) => true,
                _ => false,
            });
        known.unwrap_or_else(|| {
            self.origins.push(origin);
            self.origins.len() - 1
        })
    }

    /// Points at the first line that names the module, or that item of it.
    fn blame_mention(&self, module: usize, item: Option<&str>, problem: Problem) -> Problem {
        let mut mentions = self
            .mentions
            .iter()
            .filter(|mention| mention.module == module);
        match mentions.find(|mention| item.is_none_or(|item| mention.item == item)) {
            Some(mention) => mention.line.blame_word(problem, &mention.item),
            None => problem,
        }
    }

    fn problem(&mut self, diagnostic: Diagnostic<wesl::Error>) -> Problem {
        if let Some(failure) = self.failure.take() {
            return failure;
        }
        if let wesl::Error::ImportError(
            ImportError::MissingDecl(module, item) | ImportError::Private(item, module),
        ) = &*diagnostic.error
        {
            return self.missing_item(number_in(module), item);
        }

        let problem = problem!("the shader does not compile: {}", diagnostic.error);
        let number = diagnostic
            .detail
            .module_path
            .as_ref()
            .map_or(ROOT, number_in);
        match (self.loaded.get(&number), diagnostic.detail.span) {
            (Some(file), Some(span)) => text::blame(&file.lines, span.range(), problem),
            _ => problem,
        }
    }

    fn missing_item(&self, module: usize, item: &str) -> Problem {
        let declared = self
            .loaded
            .get(&module)
            .map(|file| file.declared())
            .unwrap_or_default();
        let mut lines = self
            .loaded
            .get(&module)
            .into_iter()
            .flat_map(|file| &file.lines);
        let mut problem = if declared.contains(item) || lines.any(|line| line.has_lost(item)) {
            problem!("`{item}` is declared only under an `@if` that does not hold")
                .help("add what it needs to the draw's `defines`")
        } else {
            Problem::unknown("item", item, declared)
        };
        if let Some(Origin::File(path)) = self.origins.get(module) {
            problem = problem.context(paths::shown(path));
        }
        self.blame_mention(module, Some(item), problem)
    }
}

/// One for each definition that is an expression.
fn constants(defines: &Defines) -> ModuleFile {
    let mut text = String::new();
    for (name, value) in defines {
        let declaration = format!("const {name} = {value};\n");
        if declaration.parse::<TranslationUnit>().is_ok() {
            text += &declaration;
        }
    }

    let source = Source {
        path: PathBuf::from(CONSTANTS),
        text,
        is_lossy: false,
    };
    ModuleFile {
        lines: text::code_of(&Rc::new(source), Comments::Nested),
        imports: Vec::new(),
    }
}

fn module_path(number: usize) -> ModulePath {
    ModulePath::new(PathOrigin::Absolute, vec![format!("m{number}")])
}

fn number_in(path: &ModulePath) -> usize {
    let number = path
        .last()
        .and_then(|name| name.strip_prefix('m')?.parse().ok());
    number.unwrap_or(ROOT)
}

struct LinkerResolver<'l, 'a> {
    linker: RefCell<&'l mut Linker<'a>>,
    /// Added to the root.
    anchors: TranslationUnit,
}

impl Resolver for LinkerResolver<'_, '_> {
    /// wesl wants it only to word an error, and panics without any.
    fn resolve_source<'a>(&'a self, _: &ModulePath) -> Result<Cow<'a, str>, ResolveError> {
        Ok(Cow::Borrowed(""))
    }

    fn resolve_module(&self, path: &ModulePath) -> Result<TranslationUnit, ResolveError> {
        let mut linker = self.linker.borrow_mut();
        let number = number_in(path);
        let mut unit = match linker.load(number) {
            Ok(file) => file.unit.clone(),
            Err(problem) => {
                linker.failure = Some(linker.blame_mention(number, None, problem));
                return Err(ResolveError::ModuleNotFound(path.clone(), String::new()));
            }
        };
        if number == ROOT {
            unit.global_declarations
                .extend(self.anchors.global_declarations.clone());
        }
        Ok(unit)
    }
}

struct NumberMangler;

impl Mangler for NumberMangler {
    fn mangle(&self, path: &ModulePath, item: &str) -> String {
        names::imported(item, number_in(path))
    }
}
