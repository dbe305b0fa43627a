//! `[buffer.NAME]` tables.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::base::limits;
use crate::base::problem::{Result, problem, require};
use crate::case::Case;
use crate::input::deserialize;
use crate::input::params::Params;
use crate::scene::{Buffers, NamedBuffer, NumberType};

/// Of every type.
pub(crate) const NUMBER_BYTES: usize = 4;

/// A buffer starts as `values`, as `count` zeros, or as the bytes of `file`.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct BufferKeys {
    /// Of its numbers.
    #[serde(rename = "type")]
    number_type: Option<NumberType>,
    /// Its first numbers.
    values: Option<Vec<f64>>,
    /// How many numbers it holds. Those after `values` are 0.
    count: Option<u32>,
    /// Little-endian bytes.
    file: Option<String>,
}

pub(super) fn resolve_all(case: &Case, params: &Params) -> Result<Buffers> {
    let mut buffers = Buffers::default();
    let mut total = 0;
    for entry in case.root.table("buffer")? {
        let blame = |problem| entry.node.blame(problem).at(entry.key_span);
        let keys: BufferKeys = deserialize::read(&entry.node, params).map_err(blame)?;
        let bytes = keys.bytes(case).map_err(blame)?;
        total += bytes.len() as u64;
        limits::check("bytes in all buffers", total, limits::FILE_BYTES).map_err(blame)?;

        let id = buffers.add(bytes);
        buffers.named.push(NamedBuffer {
            name: entry.key.clone(),
            id,
            number_type: keys.number_type,
        });
    }
    Ok(buffers)
}

impl BufferKeys {
    fn bytes(&self, case: &Case) -> Result<Vec<u8>> {
        let Some(file) = &self.file else {
            return self.written_bytes();
        };
        require!(
            self.values.is_none() && self.count.is_none(),
            "file",
            "a buffer from a `file` takes no `values` or `count`"
        );

        let bytes = case
            .find(file)
            .and_then(|path| case.files.bytes(&path))
            .map_err(|problem| problem.key("file"))?;
        let length = bytes.len();
        limits::check("bytes in a buffer", length as u64, limits::BUFFER_BYTES)?;
        require!(
            length > 0 && length.is_multiple_of(NUMBER_BYTES),
            "file",
            "{file} has {length} bytes, and a buffer holds numbers of {NUMBER_BYTES} bytes each"
        );
        Ok(bytes.to_vec())
    }

    fn written_bytes(&self) -> Result<Vec<u8>> {
        let Some(number_type) = self.number_type else {
            return Err(
                problem!("the key `type` is missing").help("it is \"f32\", \"u32\" or \"i32\"")
            );
        };
        let values = self.values.as_deref().unwrap_or_default();
        let count = self.count.map_or(values.len(), |count| count as usize);
        require!(
            count > 0,
            "count",
            "a buffer needs `values`, a `count` or a `file`"
        );
        require!(
            count >= values.len(),
            "count",
            "there are {} values, which is more than `count`",
            values.len()
        );
        limits::check(
            "bytes in a buffer",
            (count * NUMBER_BYTES) as u64,
            limits::BUFFER_BYTES,
        )
        .map_err(|problem| problem.key("count"))?;

        let codec = number_type.format().codec();
        let mut bytes = Vec::with_capacity(count * NUMBER_BYTES);
        for &value in values {
            require!(
                codec.misfit([value; 4]).is_none(),
                "values",
                "the buffer's `type` cannot hold {value}"
            );
            codec.write([value; 4], &mut bytes);
        }
        bytes.resize(count * NUMBER_BYTES, 0);
        Ok(bytes)
    }
}
