//! Compares two PNGs as they are decoded, on a thread each, without holding either whole.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::Scope;

use png::{BitDepth, ColorType, Transformations};

use super::color::Rgba;
use super::difference::Difference;
use super::geometry::{Pixel, Rect, Size};

/// Rows handed over at a time.
const BAND_ROWS: u32 = 8;

/// How many bands the reference's thread may decode before they are compared.
const MOST_BANDS_AHEAD: usize = 16;

/// Smaller images are as quick to decode whole.
const LEAST_PIXELS: usize = 1 << 20;

const READ_BUFFER_BYTES: usize = 1 << 16;

pub(crate) struct Streamed {
    pub size: Size,
    pub difference: Difference,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum OnDifference {
    Count,
    /// For a caller that then needs both pictures whole.
    GiveUp,
}

/// `None` if the files must be decoded whole: another layout, or an error.
pub(crate) fn compare(
    reference: &Path,
    image: &Path,
    on_difference: OnDifference,
) -> Option<Streamed> {
    let reference = BandReader::open(reference)?;
    let mut image = BandReader::open(image)?;
    let size = image.size;
    if reference.size != size {
        return None;
    }

    std::thread::scope(|scope| {
        // It is dropped before the scope waits, which stops its thread if this gives up.
        let decoder = Decoder::start(reference, scope);
        let mut difference = Difference::default();
        let mut own = Vec::new();
        for band in bands(size) {
            own = image.read(band, own)?;
            let other = decoder.next_band()?;
            add_band(&mut difference, band, &other, &own);
            if difference.tally.is_some() && on_difference == OnDifference::GiveUp {
                return None;
            }
            decoder.give_back(other);
        }
        Some(Streamed { size, difference })
    })
}

fn add_band(difference: &mut Difference, band: Rect, reference: &[Rgba], image: &[Rgba]) {
    let width = band.width as usize;
    let rows = reference.chunks(width).zip(image.chunks(width));
    for (y, (reference, image)) in (band.y..).zip(rows) {
        difference.add_row(Pixel::new(0, y), reference, image, &mut |_| true);
    }
}

/// A thread that decodes one picture. It stops at an error, or when its bands are no longer wanted.
struct Decoder {
    decoded: Receiver<Vec<Rgba>>,
    spent: Sender<Vec<Rgba>>,
}

impl Decoder {
    fn start<'scope>(mut reader: BandReader, scope: &'scope Scope<'scope, '_>) -> Self {
        let (sender, decoded) = mpsc::sync_channel(MOST_BANDS_AHEAD);
        let (spent, reusable) = mpsc::channel();
        scope.spawn(move || {
            for band in bands(reader.size) {
                let buffer = reusable.try_recv().unwrap_or_default();
                sender.send(reader.read(band, buffer)?).ok()?;
            }
            Some(())
        });
        Self { decoded, spent }
    }

    fn next_band(&self) -> Option<Vec<Rgba>> {
        self.decoded.recv().ok()
    }

    fn give_back(&self, band: Vec<Rgba>) {
        // The thread may have ended, and then needs no buffer.
        drop(self.spent.send(band));
    }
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
