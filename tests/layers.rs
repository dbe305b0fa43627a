//! The crate's top-level modules are layers: each imports only those that `src/lib.rs` declares before it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use proc_macro2::{TokenStream, TokenTree};

fn source_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src")
}

/// In the order of their declarations.
fn layers() -> Vec<String> {
    let text = std::fs::read_to_string(source_folder().join("lib.rs")).unwrap();
    let declared = text
        .lines()
        .filter_map(|line| line.strip_prefix("mod ")?.strip_suffix(';'));
    declared.map(str::to_owned).collect()
}

fn is_word(token: &TokenTree, word: &str) -> bool {
    matches!(token, TokenTree::Ident(ident) if ident == word)
}

/// The first name of each path that starts at the crate's root, in a module this far below the root.
fn names_at_root(source: TokenStream, depth: usize, names: &mut BTreeSet<String>) {
    let tokens: Vec<TokenTree> = source.into_iter().collect();
    for (place, token) in tokens.iter().enumerate() {
        if let TokenTree::Group(group) = token {
            let is_inner_module = place >= 2 && is_word(&tokens[place - 2], "mod");
            names_at_root(group.stream(), depth + usize::from(is_inner_module), names);
        } else if let Some(next) = after_root(&tokens[place..], depth) {
            add_first_names(next, names);
        }
    }
}

/// What follows `crate::`, or enough of `super::` to reach the root.
fn after_root(tokens: &[TokenTree], depth: usize) -> Option<&TokenTree> {
    // A segment is a word and two colons.
    let segments = tokens.as_chunks::<3>().0.iter();
    let segments = segments
        .take_while(|[_, first, second]| first.to_string() == ":" && second.to_string() == ":");
    let words: Vec<&TokenTree> = segments.map(|[word, ..]| word).collect();
    if is_word(words.first()?, "crate") {
        return tokens.get(3);
    }
    let ups = words
        .iter()
        .take_while(|word| is_word(word, "super"))
        .count();
    if ups == depth {
        tokens.get(3 * ups)
    } else {
        None
    }
}

/// One name, or the first of each path in braces.
fn add_first_names(token: &TokenTree, names: &mut BTreeSet<String>) {
    let TokenTree::Group(group) = token else {
        names.insert(token.to_string());
        return;
    };
    let tokens: Vec<TokenTree> = group.stream().into_iter().collect();
    for path in tokens.split(|token| token.to_string() == ",") {
        if let Some(first) = path.first() {
            add_first_names(first, names);
        }
    }
}

fn imports_of(source: &str, depth: usize) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    names_at_root(source.parse().unwrap(), depth, &mut names);
    names
}

/// What each file of a layer imports.
fn imports_by_file(layer: &str) -> Vec<(PathBuf, BTreeSet<String>)> {
    let mut files = Vec::new();
    for entry in walkdir::WalkDir::new(source_folder().join(layer)) {
        let entry = entry.unwrap();
        if entry
            .path()
            .extension()
            .is_some_and(|extension| extension == "rs")
        {
            let depth = entry.depth() + usize::from(entry.file_name() != "mod.rs");
            let source = std::fs::read_to_string(entry.path()).unwrap();
            files.push((entry.into_path(), imports_of(&source, depth)));
        }
    }
    assert!(!files.is_empty(), "the layer {layer} has no files");
    files
}

/// A line for each import of another layer that is not among `allowed`.
fn wrong_imports(layer: &str, allowed: &[String]) -> Vec<String> {
    let mut lines = Vec::new();
    for (file, imports) in imports_by_file(layer) {
        for name in imports {
            if name != layer && !allowed.contains(&name) {
                let file = file.display();
                lines.push(format!(
                    "{file} uses crate::{name}, but `{layer}` may use only {allowed:?}"
                ));
            }
        }
    }
    lines
}

#[test]
fn no_layer_imports_a_later_one() {
    let layers = layers();
    let mut wrong = Vec::new();
    for (place, layer) in layers.iter().enumerate() {
        wrong.extend(wrong_imports(layer, &layers[..place]));
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn diagnosis_depends_on_pictures_alone() {
    let wrong = wrong_imports("diagnose", &["base", "picture"].map(str::to_owned));
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn all_source_is_in_a_layer() {
    let mut expected: BTreeSet<String> = layers().into_iter().collect();
    expected.extend(["lib.rs".to_owned(), "main.rs".to_owned()]);
    let entries = source_folder().read_dir().unwrap();
    let names = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let found: BTreeSet<String> = names.filter(|name| !name.starts_with('.')).collect();
    assert_eq!(found, expected);
}

#[test]
fn an_import_is_seen_however_it_is_written() {
    let source = r#"
        use crate::a::Item;
        use crate::{b, c::{x, y}};
        use super::super::d;
        use super::sibling;
        // crate::comment
        pub(crate) fn f() -> &'static str {
            call!(crate::e::g());
            "crate::text"
        }
        mod tests {
            use super::super::sibling;
            use super::super::super::f;
        }
    "#;
    let expected = ["a", "b", "c", "d", "e", "f"].map(str::to_owned);
    assert_eq!(imports_of(source, 2), BTreeSet::from(expected));
}
