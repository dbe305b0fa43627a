//! Keeps the textures that were built last, so that cases and sweep points that share one build it once.

use std::cell::RefCell;

use super::keys::TextureKeys;
use crate::base::problem::Result;
use crate::base::recent::Recent;
use crate::base::{paths, timing};
use crate::scene::Content;

/// Three atlases of 4096 × 4096 with their mips. An adapter holds as much again.
const MOST_BYTES: usize = 256 << 20;

thread_local! {
    static KEPT: RefCell<Recent<Recipe, Content>> = RefCell::new(Recent::new(MOST_BYTES));
}

/// Identifies all that a texture's values depend on.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Recipe(String);

impl Recipe {
    /// `ingredients` identify its file's contents, or the textures that it is made from.
    pub(super) fn new(keys: &TextureKeys, ingredients: &[Self]) -> Self {
        Self::of_file(paths::digest(
            format!("{keys:?} {ingredients:?}").as_bytes(),
        ))
    }

    pub(super) fn of_file(digest: String) -> Self {
        Self(digest)
    }

    pub(super) fn kept_or(&self, build: impl FnOnce() -> Result<Content>) -> Result<Content> {
        if let Some(content) = KEPT.with_borrow_mut(|kept| kept.get(self)) {
            return Ok(content);
        }
        let _scope = timing::scope("texture");
        let content = build()?;
        KEPT.with_borrow_mut(|kept| kept.keep(self.clone(), content.clone(), content.bytes()));
        Ok(content)
    }
}
