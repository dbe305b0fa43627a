//! Compares two PNGs as they are decoded, on two threads, without holding either whole.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;
use std::sync::mpsc::{self, Receiver, Sender, SyncSender};

use png::{BitDepth, ColorType, Transformations};

use super::Frame;
use super::color::Rgba;
use super::difference::Difference;
use super::geometry::{Pixel, Rect, Size};

/// Rows handed over at a time.
const BAND_ROWS: u32 = 16;

/// How many bands the reference's thread may decode before they are compared.
const MOST_BANDS_AHEAD: usize = 8;

/// The pixels that an excerpt has around the differences. Only one earlier band is at hand to supply them.
const MARGIN: i64 = BAND_ROWS as i64 / 2;

/// The columns kept on each side of the first difference, in which later ones may fall.
const SPARE_COLUMNS: i64 = BAND_ROWS as i64 * 2;

/// Smaller images are as quick to decode whole.
const LEAST_PIXELS: usize = 1 << 20;

const READ_BUFFER_BYTES: usize = 1 << 16;

/// The part of two images that holds every difference, with a margin.
pub(crate) struct Excerpt {
    pub reference: Frame,
    pub image: Frame,
    /// Where its top left lies in the whole images.
    pub corner: Pixel,
}

pub(crate) struct Streamed {
    pub size: Size,
    pub difference: Difference,
    /// `None` if nothing differs.
    pub excerpt: Option<Excerpt>,
}

/// `None` if the files must be decoded whole: another layout, an error, or widespread differences.
pub(crate) fn compare(reference: &Path, image: &Path) -> Option<Streamed> {
    let reference = BandReader::open(reference)?;
    let image = BandReader::open(image)?;
    if reference.size != image.size {
        return None;
    }

    std::thread::scope(|scope| {
        let (decoded, incoming) = mpsc::sync_channel(MOST_BANDS_AHEAD);
        let (spent, reusable) = mpsc::channel();
        scope.spawn(move || send_bands(reference, &decoded, &reusable));

        // `incoming` is dropped before the scope waits, which stops the thread if this gives up early.
        compare_bands(image, &incoming, &spent)
    })
}

/// Decodes the reference. It stops at an error, or when its bands are no longer wanted.
fn send_bands(
    mut reference: BandReader,
    decoded: &SyncSender<Vec<Rgba>>,
    reusable: &Receiver<Vec<Rgba>>,
) {
    for band in bands(reference.size) {
        let buffer = reusable.try_recv().unwrap_or_default();
        let Some(pixels) = reference.read(band, buffer) else {
            return;
        };
        if decoded.send(pixels).is_err() {
            return;
        }
    }
}

/// Decodes the image, and compares each band with the reference's from `incoming`.
fn compare_bands(
    mut image: BandReader,
    incoming: &Receiver<Vec<Rgba>>,
    spent: &Sender<Vec<Rgba>>,
) -> Option<Streamed> {
    let mut difference = Difference::default();
    let mut keeper = ExcerptKeeper::new(image.size);
    let mut previous: Option<BandPair> = None;
    let mut spare_buffer = Vec::new();

    for band in bands(image.size) {
        let image_pixels = image.read(band, std::mem::take(&mut spare_buffer))?;
        let current = BandPair {
            rect: band,
            reference: incoming.recv().ok()?,
            image: image_pixels,
        };
        current.add_to(&mut difference);

        if let Some(tally) = difference.tally {
            keeper.keep(tally.bounds, previous.as_ref(), &current)?;
        }

        if let Some(finished) = previous.replace(current) {
            // The other thread may have ended, and then needs no buffer.
            let _ = spent.send(finished.reference);
            spare_buffer = finished.image;
        }
    }

    Some(Streamed {
        size: image.size,
        difference,
        excerpt: keeper.finish(),
    })
}

/// From the top. The last may have fewer rows.
fn bands(size: Size) -> impl Iterator<Item = Rect> {
    let tops = (0..size.height).step_by(BAND_ROWS as usize);
    tops.map(move |top| Rect::new(0, top, size.width, BAND_ROWS.min(size.height - top)))
}

/// A PNG that is read from the top, some rows at a time.
struct BandReader {
    png: png::Reader<BufReader<File>>,
    size: Size,
}

impl BandReader {
    /// `None` unless it is a large, still PNG whose rows come in order as 8-bit RGBA.
    fn open(path: &Path) -> Option<Self> {
        // What is read from a pipe would be missing if it had to be decoded whole after all.
        if !path.is_file() {
            return None;
        }

        let file = File::open(path).ok()?;
        let mut decoder = png::Decoder::new(BufReader::with_capacity(READ_BUFFER_BYTES, file));
        decoder.set_transformations(Transformations::ALPHA);
        let png = decoder.read_info().ok()?;

        let info = png.info();
        let size = Size::new(info.width, info.height).checked().ok()?;
        let is_rgba8 = png.output_color_type() == (ColorType::Rgba, BitDepth::Eight);
        let is_animated = info.animation_control.is_some();
        if !is_rgba8 || info.interlaced || is_animated || size.area() < LEAST_PIXELS {
            return None;
        }
        Some(Self { png, size })
    }

    /// The pixels of the next band, in the memory of `buffer`.
    fn read(&mut self, band: Rect, mut buffer: Vec<Rgba>) -> Option<Vec<Rgba>> {
        buffer.resize(band.area(), [0; 4]);
        for row in buffer.chunks_mut(band.width as usize) {
            let Ok(Some(_)) = self.png.read_row(row.as_flattened_mut()) else {
                return None;
            };
        }
        Some(buffer)
    }
}

/// The same rows of both images.
struct BandPair {
    rect: Rect,
    reference: Vec<Rgba>,
    image: Vec<Rgba>,
}

impl BandPair {
    fn add_to(&self, difference: &mut Difference) {
        let width = self.rect.width as usize;
        let rows = self.reference.chunks(width).zip(self.image.chunks(width));
        for (y, (reference, image)) in (self.rect.y..).zip(rows) {
            difference.add_row(Pixel::new(0, y), reference, image, &mut |_| true);
        }
    }
}

/// Keeps the columns around the first difference, for as long as all others fall among them.
struct ExcerptKeeper {
    /// Of the whole images.
    size: Size,
    /// `None` until something differs.
    kept: Option<Rect>,
    reference: Vec<Rgba>,
    image: Vec<Rgba>,
}

impl ExcerptKeeper {
    fn new(size: Size) -> Self {
        Self {
            size,
            kept: None,
            reference: Vec::new(),
            image: Vec::new(),
        }
    }

    /// Extends the excerpt down over `differing` and its margin. `None` if it cannot hold them.
    fn keep(
        &mut self,
        differing: Rect,
        previous: Option<&BandPair>,
        current: &BandPair,
    ) -> Option<()> {
        let needed = differing.grown(MARGIN, self.size);
        let mut kept = self.kept.unwrap_or_else(|| {
            let roomy = differing.grown(SPARE_COLUMNS, self.size);
            Rect::new(roomy.x, needed.y, roomy.width, 0)
        });
        if needed.x < kept.x || needed.right() > kept.right() {
            return None;
        }

        if let Some(previous) = previous {
            kept = self.copy_rows(previous, kept, needed.bottom())?;
        }
        kept = self.copy_rows(current, kept, needed.bottom())?;
        self.kept = Some(kept);
        Some(())
    }

    /// Adds the rows of `band` between `kept` and `bottom`, and returns what is then kept.
    fn copy_rows(&mut self, band: &BandPair, mut kept: Rect, bottom: u32) -> Option<Rect> {
        for y in kept.bottom()..bottom.min(band.rect.bottom()) {
            // A gap of equal rows that has gone by cannot be brought back.
            let row_in_band = y.checked_sub(band.rect.y)?;
            let start = self.size.index(Pixel::new(kept.x, row_in_band));
            let end = start + kept.width as usize;

            self.reference
                .extend_from_slice(&band.reference[start..end]);
            self.image.extend_from_slice(&band.image[start..end]);
            kept.height += 1;
        }
        Some(kept)
    }

    fn finish(self) -> Option<Excerpt> {
        let kept = self.kept?;
        Some(Excerpt {
            reference: Frame::new(kept.size(), self.reference),
            image: Frame::new(kept.size(), self.image),
            corner: kept.corner(),
        })
    }
}
