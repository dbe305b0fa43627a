//! WGSL modules, imported as naga_oil (`#import`) and WESL (`import …;`) write it.
//!
//! naga_oil is tied to an older naga, and wesl maps errors to declarations, not lines. So modules
//! are joined here as text, line for line, with a suffix on every name that a module declares.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::conditions::{self, Defines, Preprocessor};
use super::text::{self, Includer, SourceLine, Token};
use crate::base::problem::{Problem, Result, problem};
use crate::base::{limits, paths};
use crate::case::files::Files;
use crate::input::source::Source;

const SUFFIX: &str = "_rcmod";

/// Text with the suffixes of imported names taken off again.
pub(crate) fn plain(text: &str) -> String {
    let mut parts = text.split(SUFFIX);
    let first = parts.next().unwrap_or_default();
    std::iter::once(first)
        .chain(parts.map(|part| part.trim_start_matches(|c: char| c.is_ascii_digit())))
        .collect()
}

pub(super) fn link(path: &Path, defines: &Defines, files: &Files) -> Result<Vec<SourceLine>> {
    let mut linker = Linker {
        files,
        defines: defines.clone(),
        modules: Vec::new(),
        by_import_path: None,
    };
    linker.load(path, 0)?;
    let (mut lines, mut next) = (Vec::new(), 0);
    while next < linker.modules.len() {
        lines.extend(linker.renamed(next)?);
        next += 1;
    }
    // `enable` and `requires` must come before any declaration.
    lines.sort_by_key(|line| {
        !["enable ", "requires "]
            .iter()
            .any(|word| line.text.trim_start().starts_with(word))
    });
    Ok(lines)
}

#[derive(Clone)]
struct Import {
    path: Vec<String>,
    line: SourceLine,
}

struct LinkedFile {
    path: PathBuf,
    depth: usize,
    lines: Vec<SourceLine>,
    declared: BTreeSet<String>,
    /// By the name they go by here.
    imports: BTreeMap<String, Import>,
}

struct Linker<'a> {
    files: &'a Files,
    defines: Defines,
    modules: Vec<LinkedFile>,
    by_import_path: Option<BTreeMap<String, PathBuf>>,
}

impl Linker<'_> {
    fn load(&mut self, path: &Path, depth: usize) -> Result<usize> {
        if let Some(index) = self.modules.iter().position(|module| module.path == path) {
            return Ok(index);
        }
        limits::check("nested imports", depth as u64, limits::INCLUDE_DEPTH as u64)?;
        let mut preprocessor = Preprocessor::new(&mut self.defines);
        let mut lines =
            Includer::new(self.files, true).read(path, 0, &mut |line| preprocessor.filter(line))?;
        preprocessor.finish()?;
        lines.retain(|line| !line.text.trim_start().starts_with("#define_import_path"));
        conditions::apply_attributes(&mut lines, &self.defines)?;
        let imports = take_imports(&mut lines)?;
        let declared = declarations(&text::tokens(&lines));
        self.modules.push(LinkedFile {
            path: path.to_owned(),
            depth,
            lines,
            declared,
            imports: imports.clone(),
        });
        let index = self.modules.len() - 1;
        // A quoted file with no items named brings in all that it declares.
        for (_, import) in imports.iter().filter(|(alias, _)| alias.starts_with('"')) {
            let other = self
                .module(&import.path, index)
                .map_err(|problem| import.line.blame(problem))?;
            for name in self.modules[other].declared.clone() {
                let item = Import {
                    path: vec![import.path[0].clone(), name.clone()],
                    line: import.line.clone(),
                };
                self.modules[index].imports.entry(name).or_insert(item);
            }
        }
        Ok(index)
    }

    /// The folders in which modules are looked for.
    fn roots(&self, from: usize) -> Vec<PathBuf> {
        let beside = [from, 0].map(|index| self.modules[index].path.parent().map(Path::to_owned));
        let assets = self.modules[0]
            .path
            .ancestors()
            .find(|folder| folder.ends_with("assets"))
            .map(Path::to_owned);
        beside
            .into_iter()
            .flatten()
            .chain(self.files.suite.shader_folders())
            .chain(assets)
            .collect()
    }

    fn module(&mut self, path: &[String], from: usize) -> Result<usize> {
        let (roots, importer) = (self.roots(from), self.modules[from].path.clone());
        let by_file = |parts: &[String]| {
            // The first `super` leaves the file for its folder, where the search starts anyway.
            let parts = parts
                .iter()
                .skip(usize::from(matches!(&*parts[0], "package" | "super")));
            let file = parts
                .map(|part| if part == "super" { ".." } else { part })
                .collect::<Vec<_>>()
                .join("/");
            ["wgsl", "wesl"].iter().find_map(|extension| {
                self.files
                    .find(&format!("{file}.{extension}"), &importer, &roots)
                    .ok()
            })
        };
        let name = path.join("::");
        let found = match path {
            [quoted] if quoted.starts_with('"') => Some(self.files.find(
                quoted.trim_matches('"'),
                &importer,
                &roots,
            )?),
            [] => None,
            _ => {
                let declared = self
                    .by_import_path
                    .get_or_insert_with(|| import_paths(&roots, self.files));
                declared.get(&name).cloned().or_else(|| by_file(path))
            }
        };
        let found = found.ok_or_else(|| {
            problem!("cannot find the module `{name}`")
                .help("add the folder that holds it to `shader_paths` in rendercheck.toml")
        })?;
        self.load(&found, self.modules[from].depth + 1)
    }

    /// The joined text's name for what `written` means in module `from`, if it is a declaration.
    fn resolve(&mut self, written: &[String], from: usize) -> Result<Option<String>> {
        let name_in = |module: usize, name: &str| {
            if module == 0 {
                name.to_owned()
            } else {
                format!("{name}{SUFFIX}{module}")
            }
        };
        if written.len() == 1 && self.modules[from].declared.contains(&written[0]) {
            return Ok(Some(name_in(from, &written[0])));
        }
        let import = self.modules[from].imports.get(&written[0]).cloned();
        let full = match &import {
            Some(import) => [&import.path[..], &written[1..]].concat(),
            None if written.len() > 1 => written.to_vec(),
            None => return Ok(None),
        };
        let (item, module) = (&full[full.len() - 1], &full[..full.len() - 1]);
        let found = self.module(module, from).and_then(|index| {
            let file = &self.modules[index];
            if file.declared.contains(item) {
                return Ok(Some(name_in(index, item)));
            }
            Err(Problem::unknown("item", item, &file.declared).context(paths::shown(&file.path)))
        });
        match (found, import) {
            // A local variable that shares its name with an imported module.
            (Err(_), _) if written.len() == 1 && self.module(&full, from).is_ok() => Ok(None),
            (Err(problem), Some(import)) if written.len() == 1 => Err(import.line.blame(problem)),
            (found, _) => found,
        }
    }

    fn renamed(&mut self, index: usize) -> Result<Vec<SourceLine>> {
        let mut lines = std::mem::take(&mut self.modules[index].lines);
        let tokens = text::tokens(&lines);
        let text = |at: usize| tokens.get(at).map_or("", |token| token.text.as_str());
        let (mut edits, mut at, mut in_struct) = (Vec::new(), 0, false);
        let locals = local_names(&tokens);
        while at < tokens.len() {
            in_struct = text(at) == "struct" || (in_struct && text(at) != "}");
            let mut last = at;
            while text(last + 1) == "::" && tokens.get(last + 2).is_some_and(Token::is_word) {
                last += 2;
            }
            let before = |back: usize| text(at.wrapping_sub(back));
            let is_keyword_argument = before(1) == "("
                && before(3) == "@"
                && matches!(before(2), "builtin" | "interpolate");
            let is_member = before(1) == "." || (in_struct && text(at + 1) == ":");
            if (tokens[at].is_word() || last > at)
                && before(1) != "@"
                && !is_keyword_argument
                && !is_member
                && (last > at || !locals[at])
            {
                let written: Vec<String> = tokens[at..=last]
                    .iter()
                    .step_by(2)
                    .map(|token| token.text.clone())
                    .collect();
                let name = self
                    .resolve(&written, index)
                    .map_err(|problem| lines[tokens[at].line].blame(problem))?;
                edits.extend(name.map(|name| (&tokens[at..=last], name)));
            }
            at = last + 1;
        }
        for (written, name) in edits.into_iter().rev() {
            text::blank(&mut lines, written);
            lines[written[0].line].text.replace_range(
                written[0].start..written[0].start + written[0].text.len(),
                &name,
            );
        }
        Ok(lines)
    }
}

/// For each token, whether it names a parameter or a local variable that is in scope.
fn local_names(tokens: &[Token]) -> Vec<bool> {
    let text = |at: usize| tokens.get(at).map_or("", |token| token.text.as_str());
    // Each with the depth of braces that it lives at. A `let` is in scope only after its own statement.
    let (mut scope, mut pending, mut depth, mut in_header) =
        (Vec::<(&str, usize)>::new(), None, 0, false);
    let is_local = |at: usize| {
        let declares = depth > 0
            && matches!(text(at.wrapping_sub(1)), "let" | "var" | "const")
            && tokens[at].is_word();
        match text(at) {
            "fn" => in_header = true,
            "{" => (depth, in_header) = (depth + 1, false),
            "}" => {
                scope.retain(|(_, lives_at)| *lives_at < depth);
                depth = depth.saturating_sub(1);
            }
            ";" => scope.extend(pending.take()),
            name if declares => pending = Some((name, depth)),
            name if in_header && text(at + 1) == ":" => scope.push((name, 1)),
            _ => {}
        }
        declares
            || ((!in_header || text(at + 1) == ":")
                && scope.iter().any(|(name, _)| *name == text(at)))
    };
    (0..tokens.len()).map(is_local).collect()
}

/// Every `#define_import_path` below the roots.
fn import_paths(roots: &[PathBuf], files: &Files) -> BTreeMap<String, PathBuf> {
    let mut declared = BTreeMap::new();
    for root in roots
        .iter()
        .filter(|root| files.check_readable(root).is_ok())
    {
        let searched = |entry: &walkdir::DirEntry| {
            entry.depth() == 0
                || !matches!(
                    entry.file_name().to_str(),
                    Some("target" | "node_modules" | ".git")
                )
        };
        for entry in walkdir::WalkDir::new(root)
            .sort_by_file_name()
            .into_iter()
            .filter_entry(searched)
            .flatten()
        {
            let source = paths::has_extension(entry.path(), "wgsl")
                .then(|| Source::read(entry.path()).ok())
                .flatten();
            let name = source
                .iter()
                .flat_map(|source| source.text.lines())
                .find_map(|line| line.trim().strip_prefix("#define_import_path"));
            if let Some(name) = name.and_then(|name| name.split_whitespace().next()) {
                declared
                    .entry(name.to_owned())
                    .or_insert_with(|| entry.into_path());
            }
        }
    }
    declared
}

fn declarations(tokens: &[Token]) -> BTreeSet<String> {
    let (mut names, mut depth) = (BTreeSet::new(), 0);
    for (at, token) in tokens.iter().enumerate() {
        match token.text.as_str() {
            "{" => depth += 1,
            "}" => depth -= 1,
            "fn" | "struct" | "const" | "override" | "alias" | "var" if depth == 0 => {
                let rest = &tokens[at + 1..];
                let template = rest
                    .first()
                    .filter(|next| next.text == "<")
                    .and_then(|_| rest.iter().position(|next| next.text == ">"));
                names.extend(
                    rest.get(template.map_or(0, |end| end + 1))
                        .map(|name| name.text.clone()),
                );
            }
            _ => {}
        }
    }
    names
}

/// Removes the import statements from `lines`.
fn take_imports(lines: &mut [SourceLine]) -> Result<BTreeMap<String, Import>> {
    let (tokens, mut imports, mut at) = (text::tokens(lines), BTreeMap::new(), 0);
    while at < tokens.len() {
        if tokens[at].text != "import" {
            at += 1;
            continue;
        }
        let hashed = at > 0 && tokens[at - 1].text == "#";
        let (mut end, mut depth) = (at + 1, 0);
        while let Some(token) = tokens.get(end).filter(|token| {
            token.text != ";" && (!hashed || depth > 0 || token.line == tokens[end - 1].line)
        }) {
            depth += i32::from(token.text == "{") - i32::from(token.text == "}");
            end += 1;
        }
        let line = lines[tokens[at].line].clone();
        for (alias, path) in
            import_tree(&tokens[at + 1..end]).map_err(|problem| line.blame(problem))?
        {
            imports.insert(
                alias,
                Import {
                    path,
                    line: line.clone(),
                },
            );
        }
        end += usize::from(tokens.get(end).is_some_and(|token| token.text == ";"));
        text::blank(lines, &tokens[at - usize::from(hashed)..end]);
        at = end;
    }
    Ok(imports)
}

/// Flattens `a::{b, c::d as e}` into names and the paths they stand for.
fn import_tree(tokens: &[Token]) -> Result<Vec<(String, Vec<String>)>> {
    let (mut found, mut path, mut groups, mut alias) =
        (Vec::new(), Vec::<String>::new(), vec![0], None);
    let mut words = tokens.iter().map(|token| token.text.as_str()).chain([","]);
    let mut previous = "::";
    while let Some(word) = words.next() {
        match word {
            "::" => {}
            "{" => groups.push(path.len()),
            "as" => alias = words.next(),
            "," | "}" => {
                let shared = groups.last().copied().unwrap_or(0);
                if let Some(last) = path
                    .last()
                    .filter(|_| path.len() > shared && previous != "}")
                {
                    found.push((alias.take().unwrap_or(last).to_owned(), path.clone()));
                }
                path.truncate(shared);
                if word == "}" {
                    groups.pop();
                }
            }
            _ if word.starts_with(|c: char| c.is_alphabetic() || c == '_' || c == '"') => {
                // The older `#import module a, b` lists items after a space.
                if !matches!(previous, "::" | "{" | ",") {
                    groups.push(path.len());
                }
                path.push(word.to_owned());
            }
            _ => return Err(problem!("`{word}` does not belong in an import")),
        }
        previous = word;
    }
    Ok(found)
}
