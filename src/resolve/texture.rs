//! `[texture.NAME]` tables.

use std::collections::BTreeMap;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::base::limits;
use crate::base::problem::{Problem, Result, problem, require};
use crate::case::Case;
use crate::case::values::Literal;
use crate::input::deserialize;
use crate::input::node::Entry;
use crate::input::params::{Params, unit_hash};
use crate::picture::Frame;
use crate::picture::color::{self, Color};
use crate::picture::geometry::{Pixel, Size};
use crate::picture::raw::{PixelFormat, RawLayout};
use crate::scene::{ColorFormat, Content, Texels, Texture};

/// A texture comes from `file`, `rows`, `pattern` or `of`; with only `size` it is a render target.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct TextureKeys {
    /// How it is stored. An sRGB format is decoded when sampled.
    #[serde(default)]
    format: ColorFormat,
    /// Adds a full chain of box-filtered mipmaps.
    #[serde(default)]
    mipmaps: bool,
    /// An image file, or a raw dump.
    file: Option<String>,
    /// The layout of `file`, if it is a raw dump.
    raw: Option<RawLayout>,
    /// Texels as text, one character each.
    rows: Option<Vec<Literal>>,
    /// The colour of each character in `rows`.
    legend: Option<Legend>,
    /// A generated texture.
    pattern: Option<Pattern>,
    /// Width and height in texels.
    size: Option<Size>,
    /// The side of a checker's squares. 1 by default.
    cell: Option<u32>,
    /// A checker's two colours; the first is at the top left.
    colors: Option<[Color; 2]>,
    /// The seed of a noise pattern.
    seed: Option<u64>,
    /// Another texture, whose memory this one is a view of.
    of: Option<String>,
    /// The texel number, in the other texture, of the view's first texel.
    start: Option<i64>,
    /// Texels from one row of the view to the next. The other texture's width by default.
    pitch: Option<i64>,
    /// The colour a render target starts as. Opaque black by default.
    clear: Option<Color>,
    /// A render target's samples a pixel: 1 or 4.
    msaa: Option<u32>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Pattern {
    /// Squares of two colours.
    Checker,
    /// Texel (x, y) is [x % 256, y % 256, 128, 255].
    Coords,
    /// Opaque texels of seeded random colours.
    Noise,
}

/// Colours by character.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct Legend(pub BTreeMap<String, Color>);

impl Legend {
    /// The size of `rows` and their colours, with `None` for the `wildcard`.
    pub(crate) fn read(
        &self,
        rows: &[Literal],
        wildcard: Option<char>,
    ) -> Result<(Size, Vec<Option<Color>>)> {
        for key in self.0.keys() {
            require!(
                key.chars().count() == 1,
                "legend",
                "the legend's key `{key}` is not a single character"
            );
            require!(
                key.chars().next() != wildcard,
                "legend",
                "`{key}` matches anything, so it cannot be in the legend"
            );
        }
        let width = rows.first().map_or(0, |row| row.0.chars().count());
        let size = Size::new(width as u32, rows.len() as u32)
            .checked()
            .map_err(|problem| problem.key("rows"))?;
        let mut colors = Vec::new();
        for (y, Literal(row)) in rows.iter().enumerate() {
            let found = row.chars().count();
            require!(
                found == width,
                "rows",
                "row {y} has {found} characters, but the first has {width}"
            );
            for symbol in row.chars() {
                let color = self.0.get(&*symbol.encode_utf8(&mut [0; 4])).copied();
                require!(
                    color.is_some() || Some(symbol) == wildcard,
                    "rows",
                    "row {y} has `{symbol}`, which is not in the legend"
                );
                colors.push(color);
            }
        }
        Ok((size, colors))
    }
}

pub(crate) fn resolve_all(case: &Case, params: &Params) -> Result<Vec<Texture>> {
    let entries = case.root.table("texture")?;
    let keys = read_keys(case, params, entries)?;
    let mut resolver = Resolver {
        case,
        entries,
        keys: &keys,
        done: vec![None; entries.len()],
        open: Vec::new(),
    };
    let texture = |(index, entry): (usize, &Entry)| {
        Ok(Texture {
            name: entry.key.clone(),
            content: resolver.content(index)?,
        })
    };
    entries.iter().enumerate().map(texture).collect()
}

/// Every texture's keys, once it is known that their texels together are within the limit.
fn read_keys(case: &Case, params: &Params, entries: &[Entry]) -> Result<Vec<TextureKeys>> {
    let mut texels = 0;
    let mut read = |entry: &Entry| {
        let keys: TextureKeys = deserialize::read(&entry.node, params)?;
        texels += keys.texels(case)?;
        limits::check("texels in all", texels, limits::TEXELS)?;
        Ok(keys)
    };
    entries
        .iter()
        .map(|entry| read(entry).map_err(|problem| blame(entry, problem)))
        .collect()
}

fn blame(entry: &Entry, problem: Problem) -> Problem {
    entry.node.blame(problem).at(entry.key_span)
}

impl TextureKeys {
    /// Found without building the texture. Keys that do not fit together are reported when it is built.
    fn texels(&self, case: &Case) -> Result<u64> {
        let size = match (&self.file, &self.raw, &self.rows) {
            (Some(file), None, _) => {
                let size = case
                    .find(file)
                    .and_then(|path| case.files.image_size(&path));
                size.map_err(|problem| problem.key("file"))?
            }
            (Some(_), Some(raw), _) => raw.size.unwrap_or_default(),
            (None, _, Some(rows)) => {
                return Ok(rows.iter().map(|row| row.0.chars().count() as u64).sum());
            }
            (None, ..) if self.size.is_some() => self.stated_size()?,
            (None, ..) => Size::default(),
        };
        Ok(size.area() as u64)
    }

    fn stated_size(&self) -> Result<Size> {
        let missing = || {
            problem!("the key `size` is missing").help("a texture needs `file`, `rows` or a `size`")
        };
        self.size
            .ok_or_else(missing)?
            .checked()
            .map_err(|problem| problem.key("size"))
    }
}

struct Resolver<'a> {
    case: &'a Case,
    keys: &'a [TextureKeys],
    entries: &'a [Entry],
    done: Vec<Option<Content>>,
    /// Views that wait for the texture they look into.
    open: Vec<usize>,
}

impl Resolver<'_> {
    fn content(&mut self, index: usize) -> Result<Content> {
        if let Some(content) = &self.done[index] {
            return Ok(content.clone());
        }
        let entry = &self.entries[index];
        self.open.push(index);
        let content = self
            .read(entry, &self.keys[index])
            .map_err(|problem| blame(entry, problem))?;
        self.open.pop();
        Ok(self.done[index].insert(content).clone())
    }

    fn read(&mut self, entry: &Entry, keys: &TextureKeys) -> Result<Content> {
        let only = |own: deserialize::Keys| {
            deserialize::check_keys(&entry.node, &[own, &["format", "mipmaps"]])
        };
        let (image, indexed) = if let Some(file) = &keys.file {
            only(&["file", "raw"])?;
            let load = self
                .case
                .find(file)
                .and_then(|path| self.case.files.image(&path, keys.raw.as_ref(), None));
            let image = load.map_err(|problem| problem.key("file"))?;
            (
                image,
                keys.raw
                    .as_ref()
                    .is_some_and(|raw| raw.format == PixelFormat::Indexed),
            )
        } else if let Some(rows) = &keys.rows {
            only(&["rows", "legend"])?;
            let (size, colors) = keys
                .legend
                .as_ref()
                .ok_or_else(|| problem!("`rows` needs a `legend`"))?
                .read(rows, None)?;
            (
                Arc::new(Frame::new(
                    size,
                    colors.into_iter().flatten().map(Color::to_rgba).collect(),
                )),
                true,
            )
        } else if let Some(pattern) = keys.pattern {
            only(match pattern {
                Pattern::Checker => &["pattern", "size", "cell", "colors"],
                Pattern::Coords => &["pattern", "size"],
                Pattern::Noise => &["pattern", "size", "seed"],
            })?;
            (
                Arc::new(generate(pattern, keys.stated_size()?, keys)?),
                false,
            )
        } else if let Some(of) = &keys.of {
            only(&["of", "size", "start", "pitch"])?;
            let size = keys.stated_size()?;
            let memory = self.viewed(of)?;
            (
                Arc::new(view(&memory.levels[0], size, keys)?),
                memory.indexed,
            )
        } else {
            only(&["size", "clear", "msaa"])?;
            require!(
                !keys.mipmaps,
                "mipmaps",
                "a render target cannot have mipmaps"
            );
            return Ok(Content::Target(super::plan::surface(
                keys.stated_size()?,
                keys.format,
                keys.clear,
                keys.msaa,
            )?));
        };
        let mut levels = vec![image];
        while let Some(last) = levels
            .last()
            .filter(|last| keys.mipmaps && last.size().area() > 1)
        {
            levels.push(Arc::new(halved(last, keys.format)));
        }
        Ok(Content::Texels(Texels {
            levels,
            format: keys.format,
            indexed,
        }))
    }

    fn viewed(&mut self, name: &str) -> Result<Texels> {
        let index = self.entries.iter().position(|entry| entry.key == name);
        let index = index.ok_or_else(|| {
            Problem::unknown("texture", name, self.entries.iter().map(|entry| &entry.key)).key("of")
        })?;
        require!(
            !self.open.contains(&index),
            "of",
            "the texture `{name}` is a view of itself"
        );
        limits::check(
            "views of views",
            self.open.len() as u64,
            limits::INCLUDE_DEPTH as u64,
        )?;
        match self.content(index)? {
            Content::Texels(texels) => Ok(texels),
            Content::Target(_) => Err(problem!(
                "`{name}` is a render target, whose memory cannot be viewed"
            )
            .key("of")),
        }
    }
}

fn generate(pattern: Pattern, size: Size, keys: &TextureKeys) -> Result<Frame> {
    let cell = keys.cell.unwrap_or(1);
    require!(cell > 0, "cell", "`cell` must be at least 1");
    let colors = keys
        .colors
        .unwrap_or([Color::BLACK, Color::WHITE])
        .map(Color::to_rgba);
    Ok(Frame::from_fn(size, |Pixel { x, y }| match pattern {
        Pattern::Checker => colors[((x / cell + y / cell) % 2) as usize],
        Pattern::Coords => [x as u8, y as u8, 128, 255],
        Pattern::Noise => {
            let [r, g, b, _] = ((unit_hash([keys.seed.unwrap_or(0), x.into(), y.into()])
                * 16_777_216.0) as u32)
                .to_le_bytes();
            [r, g, b, 255]
        }
    }))
}

fn view(memory: &Frame, size: Size, keys: &TextureKeys) -> Result<Frame> {
    let (start, pitch) = (
        i128::from(keys.start.unwrap_or(0)),
        i128::from(keys.pitch.unwrap_or(memory.size().width.into())),
    );
    let last_row = start + pitch * i128::from(size.height - 1);
    let (first, last, count) = (
        start.min(last_row),
        start.max(last_row) + i128::from(size.width - 1),
        memory.size().area(),
    );
    require!(
        first >= 0 && last < count as i128,
        "start",
        "the view reads texels {first} to {last}, outside the {count} that its texture has"
    );
    Ok(Frame::from_fn(size, |Pixel { x, y }| {
        memory.pixels()[(start + i128::from(y) * pitch) as usize + x as usize]
    }))
}

fn halved(level: &Frame, format: ColorFormat) -> Frame {
    let size = Size::new(
        (level.size().width / 2).max(1),
        (level.size().height / 2).max(1),
    );
    // Along an odd side, each new texel takes in parts of three.
    let shares = |at: u32, old: u32, new: u32| {
        let (from, to) = (at * old, (at + 1) * old);
        (from / new..to.div_ceil(new)).map(move |texel| {
            (
                texel,
                (to.min((texel + 1) * new) - from.max(texel * new)) as f32 / old as f32,
            )
        })
    };
    Frame::from_fn(size, |pixel| {
        let mean = shares(pixel.y, level.size().height, size.height).flat_map(|(y, down)| {
            shares(pixel.x, level.size().width, size.width).map(move |(x, across)| {
                format.decode(color::levels(level[Pixel::new(x, y)]) / 255.0) * (across * down)
            })
        });
        color::from_levels(format.encode(mean.sum()) * 255.0)
    })
}
