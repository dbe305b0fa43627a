//! A PNG's rows as it stores them: inflated, and not yet unfiltered.

use std::fs::File;
use std::io::{BufReader, Read, Seek, SeekFrom};
use std::path::Path;

use fdeflate::Decompressor;
use png::chunk::{ChunkType, IDAT, IEND};
use png::{BitDepth, ColorType};

use super::unfilter::Filter;
use crate::base::limits;
use crate::picture::geometry::Size;

const SIGNATURE_BYTES: u64 = 8;

/// Deflate repeats nothing from further back.
const HISTORY_BYTES: usize = 32 << 10;

/// Some rows, with four bytes a pixel whether or not the file has alpha.
#[derive(Default)]
pub(super) struct Band {
    filters: Vec<Filter>,
    pixels: Vec<[u8; 4]>,
}

impl Band {
    pub(super) fn rows(&mut self, width: usize) -> impl Iterator<Item = (Filter, &mut [[u8; 4]])> {
        self.filters
            .iter()
            .copied()
            .zip(self.pixels.chunks_mut(width))
    }
}

pub(super) struct FilteredRows {
    pub size: Size,
    pub has_alpha: bool,
    rows_left: u32,
    chunks: Chunks,
    decompressor: Box<Decompressor>,
    /// What was inflated last.
    window: Vec<u8>,
}

impl FilteredRows {
    /// `None` unless it is a still PNG whose rows come in order as 8-bit RGB or RGBA.
    pub(super) fn open(path: &Path) -> Option<Self> {
        // What is read from a pipe would be missing if it had to be decoded whole after all.
        let metadata = path.metadata().ok()?;
        if !metadata.is_file() || metadata.len() > limits::FILE_BYTES {
            return None;
        }

        let mut file = BufReader::new(File::open(path).ok()?);
        let info = png::Decoder::new(&mut file)
            .read_info()
            .ok()?
            .info()
            .clone();
        let is_true_color =
            matches!(info.color_type, ColorType::Rgb | ColorType::Rgba) && info.trns.is_none();
        let is_in_order = !info.interlaced && info.animation_control.is_none();
        if !is_true_color || !is_in_order || info.bit_depth != BitDepth::Eight {
            return None;
        }

        Some(Self {
            size: Size::new(info.width, info.height).checked().ok()?,
            has_alpha: info.color_type == ColorType::Rgba,
            rows_left: info.height,
            chunks: Chunks::at_image_data(file)?,
            decompressor: Box::default(),
            window: Vec::new(),
        })
    }

    /// So many rows, or those that are left. The last are given only if the file ends soundly.
    pub(super) fn read(&mut self, most_rows: u32, band: &mut Band) -> Option<()> {
        let rows = most_rows.min(self.rows_left);
        self.rows_left -= rows;
        let has_alpha = self.has_alpha;
        let row_bytes = 1 + self.size.width as usize * if has_alpha { 4 } else { 3 };

        band.filters.clear();
        band.pixels.clear();
        for row in self.inflate(rows as usize * row_bytes)?.chunks(row_bytes) {
            let (&filter, bytes) = row.split_first()?;
            band.filters.push(Filter::numbered(filter)?);
            if has_alpha {
                band.pixels.extend_from_slice(bytes.as_chunks().0);
            } else {
                let colors = bytes.as_chunks().0.iter();
                band.pixels
                    .extend(colors.map(|&[red, green, blue]| [red, green, blue, 0]));
            }
        }

        if self.rows_left == 0 {
            self.chunks.skip_to(IEND)?;
        }
        Some(())
    }

    fn inflate(&mut self, count: usize) -> Option<&[u8]> {
        let start = self.window.len().min(HISTORY_BYTES);
        let history = self.window.len() - start..;
        self.window.copy_within(history, 0);
        self.window.resize(start + count, 0);

        let mut filled = start;
        while filled < self.window.len() {
            let input = self.chunks.unread();
            let (taken, given) = self
                .decompressor
                .read(input, &mut self.window, filled, false)
                .ok()?;
            self.chunks.taken += taken;
            filled += given;

            let is_stuck = taken == 0 && given == 0;
            if is_stuck && (!self.chunks.unread().is_empty() || self.chunks.advance()? != IDAT) {
                return None;
            }
        }
        Some(&self.window[start..])
    }
}

/// One chunk at a time, each held to its checksum.
struct Chunks {
    file: BufReader<File>,
    data: Vec<u8>,
    /// How much of `data` has been used.
    taken: usize,
}

impl Chunks {
    fn at_image_data(mut file: BufReader<File>) -> Option<Self> {
        file.seek(SeekFrom::Start(SIGNATURE_BYTES)).ok()?;
        let mut chunks = Self {
            file,
            data: Vec::new(),
            taken: 0,
        };
        chunks.skip_to(IDAT)?;
        Some(chunks)
    }

    fn unread(&self) -> &[u8] {
        &self.data[self.taken..]
    }

    fn skip_to(&mut self, kind: ChunkType) -> Option<()> {
        while self.advance()? != kind {}
        Some(())
    }

    fn advance(&mut self) -> Option<ChunkType> {
        let length = u32::from_be_bytes(self.word()?);
        let kind = self.word()?;
        self.data.clear();
        self.taken = 0;
        (&mut self.file)
            .take(length.into())
            .read_to_end(&mut self.data)
            .ok()?;

        let mut checksum = flate2::Crc::new();
        checksum.update(&kind);
        checksum.update(&self.data);
        (checksum.sum() == u32::from_be_bytes(self.word()?)).then_some(ChunkType(kind))
    }

    fn word(&mut self) -> Option<[u8; 4]> {
        let mut word = [0; 4];
        self.file.read_exact(&mut word).ok()?;
        Some(word)
    }
}
