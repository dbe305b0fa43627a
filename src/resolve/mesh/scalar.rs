//! The little-endian numbers that vertex buffers are made of.

#[derive(Clone, Copy)]
pub(super) struct Scalar {
    pub bytes: usize,
    read: fn(&[u8]) -> f64,
}

impl Scalar {
    /// By WebGPU's name. An f64 holds every one of them exactly.
    pub(super) fn named(name: &str) -> Option<Self> {
        let (bytes, read): (usize, fn(&[u8]) -> f64) = match name {
            "float64" => (8, |b| bytemuck::pod_read_unaligned::<f64>(b)),
            "float32" => (4, |b| f32::from_le_bytes([b[0], b[1], b[2], b[3]]).into()),
            "float16" => (2, |b| half::f16::from_le_bytes([b[0], b[1]]).into()),
            "uint32" => (4, |b| u32::from_le_bytes([b[0], b[1], b[2], b[3]]).into()),
            "sint32" => (4, |b| i32::from_le_bytes([b[0], b[1], b[2], b[3]]).into()),
            "uint16" => (2, |b| u16::from_le_bytes([b[0], b[1]]).into()),
            "sint16" => (2, |b| i16::from_le_bytes([b[0], b[1]]).into()),
            "unorm16" => (2, |b| {
                f64::from(u16::from_le_bytes([b[0], b[1]])) / 65_535.0
            }),
            "snorm16" => (2, |b| {
                (f64::from(i16::from_le_bytes([b[0], b[1]])) / 32_767.0).max(-1.0)
            }),
            "uint8" => (1, |b| b[0].into()),
            "sint8" => (1, |b| (b[0] as i8).into()),
            "unorm8" => (1, |b| f64::from(b[0]) / 255.0),
            "snorm8" => (1, |b| (f64::from(b[0] as i8) / 127.0).max(-1.0)),
            _ => return None,
        };
        Some(Self { bytes, read })
    }

    /// `count` of them from the start of `bytes`, filled up to four.
    pub(super) fn vector(self, bytes: &[u8], count: usize) -> [f64; 4] {
        let mut vector = super::data::FILL;
        for (number, bytes) in vector
            .iter_mut()
            .zip(bytes.chunks_exact(self.bytes))
            .take(count)
        {
            *number = (self.read)(bytes);
        }
        vector
    }
}
