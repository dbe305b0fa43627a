//! Builds a case's textures, each one before the views of it.

use std::sync::Arc;

use super::keys::{TexelSource, TextureKeys};
use super::{mipmaps, pattern, view};
use crate::base::limits;
use crate::base::problem::{Problem, Result, problem, require};
use crate::case::Case;
use crate::case::values::Literal;
use crate::input::deserialize;
use crate::input::node::{Entry, Node};
use crate::input::params::Params;
use crate::picture::Frame;
use crate::picture::color::Color;
use crate::picture::raw::PixelFormat;
use crate::resolve::surface;
use crate::scene::{Content, Texels, Texture};

pub(crate) fn resolve_all(case: &Case, params: &Params) -> Result<Vec<Texture>> {
    let entries = case.root.table("texture")?;
    let keys = read_all_keys(case, params, entries)?;
    let mut resolver = TextureResolver {
        case,
        entries,
        keys: &keys,
        built: vec![None; entries.len()],
        under_way: Vec::new(),
    };

    let mut textures = Vec::with_capacity(entries.len());
    for (index, entry) in entries.iter().enumerate() {
        textures.push(Texture {
            name: entry.key.clone(),
            content: resolver.content(index)?,
        });
    }
    Ok(textures)
}

/// Every texture's keys, once it is known that their texels together are within the limit.
fn read_all_keys(case: &Case, params: &Params, entries: &[Entry]) -> Result<Vec<TextureKeys>> {
    let mut all_keys = Vec::with_capacity(entries.len());
    let mut texel_count = 0;
    for entry in entries {
        let keys = read_and_count(case, params, &entry.node, &mut texel_count)
            .map_err(|problem| blame(entry, problem))?;
        all_keys.push(keys);
    }
    Ok(all_keys)
}

fn read_and_count(
    case: &Case,
    params: &Params,
    table: &Node,
    texel_count: &mut u64,
) -> Result<TextureKeys> {
    let keys: TextureKeys = deserialize::read(table, params)?;
    *texel_count += keys.texel_count(case)?;
    limits::check("texels in all", *texel_count, limits::TEXELS)?;
    Ok(keys)
}

fn blame(entry: &Entry, problem: Problem) -> Problem {
    entry.node.blame(problem).at(entry.key_span)
}

/// A texture at its full size.
struct BaseLevel {
    image: Arc<Frame>,
    /// Written with a palette.
    indexed: bool,
}

/// `entries`, `keys` and `built` have one item for each texture.
struct TextureResolver<'a> {
    case: &'a Case,
    entries: &'a [Entry],
    keys: &'a [TextureKeys],
    built: Vec<Option<Content>>,
    /// The texture being built, after the views that wait for it.
    under_way: Vec<usize>,
}

impl TextureResolver<'_> {
    fn content(&mut self, index: usize) -> Result<Content> {
        if let Some(content) = &self.built[index] {
            return Ok(content.clone());
        }

        let entry = &self.entries[index];
        let keys = &self.keys[index];
        self.under_way.push(index);
        let content = self
            .build(&entry.node, keys)
            .map_err(|problem| blame(entry, problem))?;
        self.under_way.pop();

        self.built[index] = Some(content.clone());
        Ok(content)
    }

    fn build(&mut self, table: &Node, keys: &TextureKeys) -> Result<Content> {
        let source = keys.source();
        source.check_keys(table)?;

        let base = match source {
            TexelSource::File(file) => from_file(file, keys, self.case)?,
            TexelSource::Rows(rows) => from_rows(rows, keys)?,
            TexelSource::Pattern(pattern) => BaseLevel {
                image: Arc::new(pattern::generate(pattern, keys)?),
                indexed: false,
            },
            TexelSource::View(name) => self.view_of(name, keys)?,
            TexelSource::Draws => return render_target(keys),
        };

        let mut levels = vec![base.image];
        if keys.mipmaps {
            mipmaps::complete(&mut levels, keys.format);
        }
        Ok(Content::Texels(Texels {
            levels,
            format: keys.format,
            indexed: base.indexed,
        }))
    }

    fn view_of(&mut self, name: &str, keys: &TextureKeys) -> Result<BaseLevel> {
        let size = keys.stated_size()?;
        let memory = self.viewed_texels(name)?;
        let image = view::read(&memory.levels[0], size, keys)?;
        Ok(BaseLevel {
            image: Arc::new(image),
            indexed: memory.indexed,
        })
    }

    fn viewed_texels(&mut self, name: &str) -> Result<Texels> {
        let Some(index) = self.entries.iter().position(|entry| entry.key == name) else {
            let known = self.entries.iter().map(|entry| &entry.key);
            return Err(Problem::unknown("texture", name, known).key("of"));
        };
        require!(
            !self.under_way.contains(&index),
            "of",
            "the texture `{name}` is a view of itself"
        );
        let depth = self.under_way.len() as u64;
        limits::check("views of views", depth, limits::INCLUDE_DEPTH as u64)?;

        let Content::Texels(texels) = self.content(index)? else {
            let problem = problem!("`{name}` is a render target, whose memory cannot be viewed");
            return Err(problem.key("of"));
        };
        Ok(texels)
    }
}

fn from_file(file: &str, keys: &TextureKeys, case: &Case) -> Result<BaseLevel> {
    let raw = keys.raw.as_ref();
    let image = case
        .find(file)
        .and_then(|path| case.files.image(&path, raw, None))
        .map_err(|problem| problem.key("file"))?;

    let indexed = raw.is_some_and(|raw| raw.format == PixelFormat::Indexed);
    Ok(BaseLevel { image, indexed })
}

fn from_rows(rows: &[Literal], keys: &TextureKeys) -> Result<BaseLevel> {
    let Some(legend) = &keys.legend else {
        return Err(problem!("`rows` needs a `legend`"));
    };

    // Without a wildcard, every texel has a colour.
    let (size, colors) = legend.read(rows, None)?;
    let pixels = colors.into_iter().flatten().map(Color::to_rgba).collect();
    Ok(BaseLevel {
        image: Arc::new(Frame::new(size, pixels)),
        indexed: true,
    })
}

fn render_target(keys: &TextureKeys) -> Result<Content> {
    require!(
        !keys.mipmaps,
        "mipmaps",
        "a render target cannot have mipmaps"
    );
    let size = keys.stated_size()?;
    let surface = surface::resolve(size, keys.format, keys.clear, keys.msaa)?;
    Ok(Content::Target(surface))
}
