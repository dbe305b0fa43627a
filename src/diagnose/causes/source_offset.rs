//! A sprite shows texels from the wrong place in its atlas.

use super::Explanation;
use crate::diagnose::Finding;
use crate::diagnose::align::block_grid;
use crate::diagnose::cause::Cause;
use crate::diagnose::finding::Advice;
use crate::diagnose::measure::{FramePair, Region, spread};
use crate::picture::Frame;
use crate::picture::color::Rgba;
use crate::picture::geometry::{Pixel, Size};

/// A narrower patch is found in many places.
const NARROWEST: u32 = 3;

/// Texels at a sprite's edge that may look the same in both pictures.
const MOST_INSET: i64 = 8;

/// A patch is looked for by this many of its texels, of which one in so many must be opaque in the atlas.
const PROBES: usize = 256;
const ONE_OPAQUE_IN: usize = 3;

/// So many probes are looked at first, to pass quickly over the empty parts of an atlas.
const QUICK_PROBES: usize = 8;

/// One of the eight quarter turns and mirrorings.
#[derive(Clone, Copy)]
struct Pose {
    mirrored: bool,
    upside_down: bool,
    transposed: bool,
}

impl Pose {
    /// Upright first, then turned, then mirrored.
    fn all() -> [Self; 8] {
        [0b000, 0b101, 0b110, 0b011, 0b001, 0b010, 0b100, 0b111].map(|bits| Self {
            mirrored: bits & 0b001 != 0,
            upside_down: bits & 0b010 != 0,
            transposed: bits & 0b100 != 0,
        })
    }

    /// The texels of a patch that was drawn in this pose, `zoom` pixels to a texel.
    fn texels_of(self, patch: &Frame, zoom: u32) -> Frame {
        let size = Size::new(patch.size().width / zoom, patch.size().height / zoom);
        let small = Frame::from_fn(size, |at| patch[Pixel::new(at.x * zoom, at.y * zoom)]);
        let flipped = small.flipped(self.mirrored, self.upside_down);
        if !self.transposed {
            return flipped;
        }
        Frame::from_fn(Size::new(size.height, size.width), |at| {
            flipped[Pixel::new(at.y, at.x)]
        })
    }
}

/// Where two patches start in an atlas's memory, in texels.
struct Reading<'a> {
    texture: &'a str,
    pitch: i64,
    width: i64,
    meant: i64,
    read: i64,
}

/// The image's patch is found in the atlas texel for texel, so nothing of it is left to explain.
pub(super) fn explain(pair: &FramePair<'_>, region: &Region) -> Option<Explanation> {
    // What is sampled there may have been copied out of any of them.
    let atlases = &pair.hints.atlases;
    let is_textured = !pair.hints.atlases_in(region.bounds).is_empty();
    if region.narrowest() < NARROWEST || !is_textured || pair.is_noisy() {
        return None;
    }

    let seen = pair.image.crop(region.bounds);
    let meant = pair.reference.crop(region.bounds);
    if meant.is_blank() {
        return None;
    }
    let mut zooms = vec![1];
    zooms.extend(block_grid(&meant).map(|grid| grid.block));
    for zoom in zooms {
        for pose in Pose::all() {
            let patches = [&meant, &seen].map(|patch| pose.texels_of(patch, zoom));
            let mut atlases = atlases.iter();
            if let Some(reading) =
                atlases.find_map(|(name, atlas)| Reading::find(name, atlas, &patches))
            {
                let finding = reading.finding().at(region.bounds);
                return Some(Explanation::new(1.0, finding));
            }
        }
    }
    None
}

/// The texel number at which the patch starts in the atlas's memory. Transparent texels match anything.
fn locate(patch: &Frame, atlas: &Frame) -> Option<i64> {
    let memory = atlas.pixels();
    let pitch = atlas.size().width as usize;
    let all: Vec<Pixel> = patch.rect().pixels().collect();
    let probes: Vec<(usize, Rgba)> = spread(&all, PROBES)
        .iter()
        .map(|&at| (at.y as usize * pitch + at.x as usize, patch[at]))
        .collect();

    let Size { width, height } = patch.size();
    let extent = (height as usize).checked_sub(1)? * pitch + width as usize;
    let mut best = None;
    let mut most_matching = probes.len().div_ceil(ONE_OPAQUE_IN) - 1;
    for start in 0..=memory.len().checked_sub(extent)? {
        let matching = matching_texels(&memory[start..], &probes);
        if matching > most_matching {
            most_matching = matching;
            best = Some(start as i64);
        }
    }
    best
}

/// 0 if any opaque texel differs.
fn matching_texels(memory: &[Rgba], probes: &[(usize, Rgba)]) -> usize {
    let is_opaque = |offset: usize| memory[offset][3] == u8::MAX;
    let mut quick = probes.iter().step_by(probes.len().div_ceil(QUICK_PROBES));
    if !quick.any(|&(offset, _)| is_opaque(offset)) {
        return 0;
    }

    let mut matching = 0;
    for &(offset, seen) in probes {
        if !is_opaque(offset) {
            continue;
        }
        if memory[offset] != seen {
            return 0;
        }
        matching += 1;
    }
    matching
}

impl<'a> Reading<'a> {
    fn find(texture: &'a str, atlas: &Frame, [meant, seen]: &[Frame; 2]) -> Option<Self> {
        // One colour is found wherever the atlas has it.
        if meant.is_blank() || seen.is_blank() {
            return None;
        }
        let reading = Self {
            texture,
            pitch: atlas.size().width.into(),
            width: meant.size().width.into(),
            meant: locate(meant, atlas)?,
            read: locate(seen, atlas)?,
        };
        if reading.read == reading.meant {
            return None;
        }
        Some(reading)
    }

    fn texel(&self, start: i64) -> [i64; 2] {
        [start % self.pitch, start / self.pitch]
    }

    /// The rect's y and width for which the error is y × (image width − rect width).
    fn as_own_stride(&self, error: i64) -> Option<(i64, i64)> {
        for top in 0..=MOST_INSET {
            for sides in 0..=MOST_INSET {
                let y = self.meant / self.pitch - top;
                let width = self.width + sides;
                if y > 0 && error == y * (self.pitch - width) {
                    return Some((y, width));
                }
            }
        }
        None
    }

    fn finding(&self) -> Finding {
        const FORMULA: &str = "y × (image width − rect width)";

        let error = self.meant - self.read;
        let own_stride = self.as_own_stride(error);
        let cause = Cause::SourceOffset {
            texture: self.texture.to_owned(),
            read: self.texel(self.read),
            expected: self.texel(self.meant),
            error_texels: error,
            rect_width_as_stride: own_stride.is_some(),
        };
        let [x, y] = self.texel(self.meant);
        let [read_x, read_y] = self.texel(self.read);
        let texture = self.texture;
        let summary =
            format!("reads `{texture}` from texel ({read_x}, {read_y}) instead of ({x}, {y})");
        let finding = Finding::new(cause, summary);

        let Some((y, width)) = own_stride else {
            return finding
                .because("the image shows that part of it, texel for texel")
                .advising(Advice {
                    usually: "the source rectangle: a frame index, a margin or spacing, or an atlas that was packed again",
                    experiment: "log the source rectangle of this draw",
                });
        };
        let pitch = self.pitch;
        finding
            .because(format!("the error of {error} texels equals {FORMULA} = {y} × ({pitch} − {width})"))
            .advising(Advice {
                usually: "the start of a sub-rect computed with its own width as the stride; check the palette path too",
                experiment: "compute the start as x + y × the whole image's width; a rect at y = 0 or of full width hides the fault",
            })
    }
}
