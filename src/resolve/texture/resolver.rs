//! Builds a case's textures, each one before the views of it.

use std::sync::Arc;

use super::kept::Recipe;
use super::keys::{TexelSource, TextureKeys};
use super::layers::{self, Part};
use super::{general, ktx, mipmaps, pattern, target, view};
use crate::base::limits;
use crate::base::paths;
use crate::base::problem::{Problem, Result, problem, require};
use crate::case::Case;
use crate::case::values::Literal;
use crate::input::deserialize;
use crate::input::node::{Entry, Node};
use crate::input::params::Params;
use crate::picture::Frame;
use crate::picture::color::Color;
use crate::picture::raw::PixelFormat;
use crate::resolve::surface::ClearContext;
use crate::scene::{Content, Dimension, Texels, Texture, TextureId};

/// Without the camera, which only decides what a depth texture is cleared to.
pub(crate) fn resolve_alone(case: &Case, params: &Params) -> Result<Vec<Texture>> {
    let clearing = ClearContext {
        params,
        farthest_depth: 1.0,
    };
    resolve_all(case, clearing)
}

pub(in crate::resolve) fn resolve_all(
    case: &Case,
    clearing: ClearContext<'_>,
) -> Result<Vec<Texture>> {
    let entries = case.root.table("texture")?;
    let keys = read_all_keys(case, clearing.params, entries)?;
    let mut resolver = TextureResolver {
        case,
        clearing,
        texel_count: 0,
        entries,
        keys: &keys,
        built: vec![None; entries.len()],
        recipes: vec![None; entries.len()],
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

/// `entries`, `keys`, `built` and `recipes` have one item for each texture.
struct TextureResolver<'a> {
    case: &'a Case,
    clearing: ClearContext<'a>,
    /// Of all layers that are built so far.
    texel_count: u64,
    entries: &'a [Entry],
    keys: &'a [TextureKeys],
    built: Vec<Option<Content>>,
    /// Of those that are built, unless draws fill them.
    recipes: Vec<Option<Recipe>>,
    /// The texture being built, after the views that wait for it.
    under_way: Vec<usize>,
}

impl TextureResolver<'_> {
    fn content(&mut self, index: usize) -> Result<Content> {
        if let Some(content) = &self.built[index] {
            return Ok(content.clone());
        }

        let entry = &self.entries[index];
        self.under_way.push(index);
        let content = self
            .kept_or_built(index)
            .and_then(|content| self.counted(content))
            .map_err(|problem| blame(entry, problem))?;
        self.under_way.pop();

        self.built[index] = Some(content.clone());
        Ok(content)
    }

    fn counted(&mut self, content: Content) -> Result<Content> {
        self.texel_count +=
            content.surface().size.area() as u64 * u64::from(content.extent().layers);
        limits::check("texels in all", self.texel_count, limits::TEXELS)?;
        Ok(content)
    }

    fn kept_or_built(&mut self, index: usize) -> Result<Content> {
        let table = &self.entries[index].node;
        let keys = &self.keys[index];
        keys.source().check_keys(table)?;

        let Some(ingredients) = self.ingredients(keys.source())? else {
            return self.build(table, keys);
        };
        let recipe = self.recipes[index].insert(Recipe::new(keys, &ingredients));
        recipe.clone().kept_or(|| self.build(table, keys))
    }

    /// What it depends on besides its keys. `None` if that is the draws of a scene.
    fn ingredients(&mut self, source: TexelSource<'_>) -> Result<Option<Vec<Recipe>>> {
        let others = match source {
            TexelSource::Draws => return Ok(None),
            TexelSource::File(file) => {
                let case = self.case;
                let read = case
                    .find(file)
                    .and_then(|path| case.files.read_shared(&path));
                let digest = read.map_err(|problem| problem.key("file"))?;
                return Ok(Some(vec![Recipe::of_file(digest)]));
            }
            TexelSource::View(name) => {
                vec![self.other(name).map_err(|problem| problem.key("of"))?.0]
            }
            TexelSource::Layers(names) => self.parts(names)?.iter().map(|part| part.id).collect(),
            TexelSource::Rows(_) | TexelSource::Pattern(_) | TexelSource::Values(_) => Vec::new(),
        };
        Ok(others.iter().map(|id| self.recipes[id.0].clone()).collect())
    }

    fn build(&mut self, table: &Node, keys: &TextureKeys) -> Result<Content> {
        let base = match keys.source() {
            TexelSource::File(file) => match from_ktx(file, keys, self.case)? {
                Some(content) => return Ok(content),
                None => from_file(file, keys, self.case)?,
            },
            TexelSource::Rows(rows) => from_rows(rows, keys)?,
            TexelSource::Pattern(pattern) => BaseLevel {
                image: Arc::new(pattern::generate(pattern, keys)?),
                indexed: false,
            },
            TexelSource::View(name) => self.view_of(name, keys)?,
            TexelSource::Values(values) => {
                let plane = general::plane_of_values(
                    values,
                    keys.stated_size()?,
                    keys.format.unwrap_or_default(),
                )?;
                return general::of_layers(
                    vec![plane],
                    keys.dimension.unwrap_or_default(),
                    keys.mipmaps,
                );
            }
            TexelSource::Layers(names) => return layers::joined(&self.parts(names)?, keys),
            TexelSource::Draws => return target::resolve(table, keys, self.clearing),
        };
        of_picture(base, keys)
    }

    fn parts<'n>(&mut self, names: &'n [String]) -> Result<Vec<Part<'n>>> {
        let mut parts = Vec::new();
        for name in names {
            let (id, content) = self.other(name).map_err(|problem| problem.key("layers"))?;
            parts.push(Part { name, id, content });
        }
        Ok(parts)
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
        let problem = match self.other(name).map_err(|problem| problem.key("of"))?.1 {
            Content::Texels(texels) => return Ok(texels),
            other if other.is_render_target() => {
                problem!("`{name}` is a render target, whose memory cannot be viewed")
            }
            _ => problem!("`{name}` is not flat 8-bit RGBA, so its memory cannot be viewed"),
        };
        Err(problem.key("of"))
    }

    /// One that the texture under way is made from.
    fn other(&mut self, name: &str) -> Result<(TextureId, Content)> {
        let Some(index) = self.entries.iter().position(|entry| entry.key == name) else {
            let known = self.entries.iter().map(|entry| &entry.key);
            return Err(Problem::unknown("texture", name, known));
        };
        if self.under_way.contains(&index) {
            return Err(problem!(
                "the texture `{name}` is a view of itself, or one of its own layers"
            ));
        }
        let depth = self.under_way.len() as u64;
        limits::check("views of views", depth, limits::INCLUDE_DEPTH as u64)?;
        Ok((TextureId(index), self.content(index)?))
    }
}

fn of_picture(base: BaseLevel, keys: &TextureKeys) -> Result<Content> {
    let format = keys
        .format
        .unwrap_or_else(|| general::format_for(&base.image));
    let dimension = keys.dimension.unwrap_or_default();
    if !format.is_plain() || dimension != Dimension::Flat || base.image.has_high_range() {
        let plane = general::plane_of_picture(&base.image, format)?;
        return general::of_layers(vec![plane], dimension, keys.mipmaps);
    }

    let mut levels = vec![base.image];
    if keys.mipmaps {
        mipmaps::complete(&mut levels, format);
    }
    Ok(Content::Texels(Texels::new(levels, format, base.indexed)))
}

/// `None` if the file is of another kind.
fn from_ktx(file: &str, keys: &TextureKeys, case: &Case) -> Result<Option<Content>> {
    let path = case.find(file).map_err(|problem| problem.key("file"))?;
    let bytes = case
        .files
        .bytes(&path)
        .map_err(|problem| problem.key("file"))?;
    if keys.raw.is_some() || !ktx::is_ktx(&bytes) {
        return Ok(None);
    }

    let read = ktx::read(&bytes, keys.mipmaps);
    let content = read.map_err(|problem| problem.context(paths::shown(&path)).key("file"))?;

    let format = content.surface().format;
    let dimension = content.extent().dimension;
    require!(
        keys.format.is_none_or(|stated| stated == format),
        "format",
        "{file} is {format}"
    );
    require!(
        keys.dimension.is_none_or(|stated| stated == dimension),
        "dimension",
        "{file} is {}",
        dimension.name()
    );
    Ok(Some(content))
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
