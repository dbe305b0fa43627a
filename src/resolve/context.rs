//! What every draw of a case can refer to.

use crate::base::problem::{Problem, Result};
use crate::case::Case;
use crate::input::params::Params;
use crate::scene::{Texture, TextureId};

pub(crate) struct Context<'a> {
    pub case: &'a Case,
    pub params: &'a Params,
    pub textures: &'a [Texture],
}

impl Context<'_> {
    pub(crate) fn texture(&self, name: &str) -> Result<(TextureId, &Texture)> {
        for (index, texture) in self.textures.iter().enumerate() {
            if texture.name == name {
                return Ok((TextureId(index), texture));
            }
        }

        let known = self.textures.iter().map(|texture| &texture.name);
        Err(Problem::unknown("texture", name, known))
    }
}
