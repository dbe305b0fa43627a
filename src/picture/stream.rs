//! Compares two PNGs as they are decoded, on two threads, without holding either whole.

use std::collections::VecDeque;
use std::fs::File;
use std::io::BufReader;
use std::path::Path;
use std::sync::mpsc;

use super::Frame;
use super::color::Rgba;
use super::difference::Difference;
use super::geometry::{Pixel, Rect, Size};

/// Rows handed over at a time, and the margin kept around a difference.
const BAND: usize = 16;

/// Smaller images are as quick to decode whole.
const WORTHWHILE: usize = 1 << 20;

/// The part of two images that holds every difference, with a margin.
pub(crate) struct Excerpt {
    pub reference: Frame,
    pub image: Frame,
    pub corner: Pixel,
}

pub(crate) struct Streamed {
    pub difference: Difference,
    /// `None` if nothing differs.
    pub excerpt: Option<Excerpt>,
}

type Reader = png::Reader<BufReader<File>>;

fn open(path: &Path) -> Option<(Reader, Size)> {
    let file = path.is_file().then(|| File::open(path).ok())??;
    let mut decoder = png::Decoder::new(BufReader::with_capacity(1 << 16, file));
    decoder.set_transformations(png::Transformations::ALPHA);
    let reader = decoder.read_info().ok()?;
    let size = Size::new(reader.info().width, reader.info().height)
        .checked()
        .ok()?;
    let plain = reader.output_color_type() == (png::ColorType::Rgba, png::BitDepth::Eight)
        && !reader.info().interlaced;
    let is_still = reader.info().animation_control.is_none();
    (plain && is_still && size.area() >= WORTHWHILE).then_some((reader, size))
}

fn read_band(
    reader: &mut Reader,
    mut band: Vec<Rgba>,
    width: usize,
    rows: usize,
) -> Option<Vec<Rgba>> {
    band.resize(width * rows, [0; 4]);
    band.chunks_mut(width).try_for_each(|row| {
        reader
            .read_row(row.as_flattened_mut())
            .ok()
            .flatten()
            .map(drop)
    })?;
    Some(band)
}

/// `None` if the files must be decoded whole: another layout, an error, or widespread differences.
pub(crate) fn compare(reference: &Path, image: &Path) -> Option<Streamed> {
    let ((mut reference, size), (mut image, other_size)) = (open(reference)?, open(image)?);
    let (width, height) = (size.width as usize, size.height as usize);
    let bands = (0..height)
        .step_by(BAND)
        .map(move |top| (top, BAND.min(height - top)));
    (size == other_size).then_some(())?;
    std::thread::scope(|scope| {
        let ((decoded, incoming), (spent, reusable)) = (mpsc::sync_channel(8), mpsc::channel());
        let mut for_thread = bands.clone();
        scope.spawn(move || {
            for_thread.try_for_each(|(_, rows)| {
                decoded
                    .send(read_band(
                        &mut reference,
                        reusable.try_recv().unwrap_or_default(),
                        width,
                        rows,
                    )?)
                    .ok()
            })
        });
        let (mut keeper, mut difference) = (
            Keeper {
                size,
                kept: None,
                pixels: Default::default(),
            },
            Difference::default(),
        );
        let (mut recent, mut spare) = (VecDeque::new(), Vec::new());
        for (top, rows) in bands {
            let own = read_band(&mut image, std::mem::take(&mut spare), width, rows)?;
            let pair = [incoming.recv().ok()?, own];
            for (y, (a, b)) in (top as u32..).zip(pair[0].chunks(width).zip(pair[1].chunks(width)))
            {
                difference.add_row(Pixel::new(0, y), a, b, &mut |_| true);
            }
            recent.push_back((top, pair));
            difference
                .tally
                .map_or(Some(()), |tally| keeper.keep(tally.bounds, &recent))?;
            if let Some((_, [theirs, ours])) =
                (recent.len() > 1).then(|| recent.pop_front()).flatten()
            {
                drop(spent.send(theirs));
                spare = ours;
            }
        }
        Some(Streamed {
            difference,
            excerpt: keeper.finish(),
        })
    })
}

/// Keeps the columns around the first difference, for as long as all others fall among them.
struct Keeper {
    size: Size,
    kept: Option<Rect>,
    pixels: [Vec<Rgba>; 2],
}

impl Keeper {
    fn keep(&mut self, differing: Rect, recent: &VecDeque<(usize, [Vec<Rgba>; 2])>) -> Option<()> {
        let (needed, roomy) = (
            differing.grown(BAND as i64 / 2, self.size),
            differing.grown(BAND as i64 * 2, self.size),
        );
        let kept = self
            .kept
            .get_or_insert(Rect::new(roomy.x, needed.y, roomy.width, 0));
        (kept.x <= needed.x && needed.right() <= kept.right()).then_some(())?;
        for (top, pair) in recent {
            let rows = (pair[0].len() / self.size.width as usize + top) as u32;
            for y in kept.bottom()..needed.bottom().min(rows) {
                // A gap of equal rows that has gone by cannot be brought back.
                let start =
                    (y as usize).checked_sub(*top)? * self.size.width as usize + kept.x as usize;
                self.pixels.iter_mut().zip(pair).for_each(|(pixels, band)| {
                    pixels.extend_from_slice(&band[start..][..kept.width as usize])
                });
                kept.height += 1;
            }
        }
        Some(())
    }

    fn finish(self) -> Option<Excerpt> {
        let kept = self.kept?;
        let [reference, image] = self.pixels.map(|pixels| Frame::new(kept.size(), pixels));
        Some(Excerpt {
            reference,
            image,
            corner: kept.corner(),
        })
    }
}
