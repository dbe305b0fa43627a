//! Reads a raw index buffer.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::base::limits;
use crate::base::problem::{Result, problem};
use crate::resolve::mesh::strips::RESTART;

/// The limit on indices, at the wider of their two sizes.
const MOST_BYTES: u64 = limits::INDICES * size_of::<u32>() as u64;

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum IndexFormat {
    Uint16,
    Uint32,
}

impl IndexFormat {
    pub(crate) fn read(self, bytes: &[u8]) -> Result<Vec<u32>> {
        limits::check("bytes of indices", bytes.len() as u64, MOST_BYTES)?;
        match self {
            Self::Uint16 => read_each(bytes, from_uint16),
            Self::Uint32 => read_each(bytes, u32::from_le_bytes),
        }
    }
}

fn read_each<const N: usize>(bytes: &[u8], read: impl Fn([u8; N]) -> u32) -> Result<Vec<u32>> {
    let (words, spare) = bytes.as_chunks::<N>();
    if !spare.is_empty() {
        let length = bytes.len();
        return Err(problem!("{length} bytes are not a whole number of indices")
            .help("check `index_format`"));
    }
    Ok(words.iter().map(|&word| read(word)).collect())
}

/// In either size, the largest index restarts a strip.
fn from_uint16(word: [u8; 2]) -> u32 {
    match u16::from_le_bytes(word) {
        u16::MAX => RESTART,
        index => index.into(),
    }
}
