//! The little-endian numbers that vertex buffers are made of.

use half::f16;

use super::attribute::FILL;

/// An f64 holds every one of them exactly.
#[derive(Clone, Copy)]
pub(super) enum ScalarType {
    Float64,
    Float32,
    Float16,
    Uint32,
    Sint32,
    Uint16,
    Sint16,
    Unorm16,
    Snorm16,
    Uint8,
    Sint8,
    Unorm8,
    Snorm8,
}

impl ScalarType {
    /// By WebGPU's name.
    pub(super) fn named(name: &str) -> Option<Self> {
        match name {
            "float64" => Some(Self::Float64),
            "float32" => Some(Self::Float32),
            "float16" => Some(Self::Float16),
            "uint32" => Some(Self::Uint32),
            "sint32" => Some(Self::Sint32),
            "uint16" => Some(Self::Uint16),
            "sint16" => Some(Self::Sint16),
            "unorm16" => Some(Self::Unorm16),
            "snorm16" => Some(Self::Snorm16),
            "uint8" => Some(Self::Uint8),
            "sint8" => Some(Self::Sint8),
            "unorm8" => Some(Self::Unorm8),
            "snorm8" => Some(Self::Snorm8),
            _ => None,
        }
    }

    pub(super) fn byte_count(self) -> usize {
        match self {
            Self::Float64 => 8,
            Self::Float32 | Self::Uint32 | Self::Sint32 => 4,
            Self::Float16 | Self::Uint16 | Self::Sint16 | Self::Unorm16 | Self::Snorm16 => 2,
            Self::Uint8 | Self::Sint8 | Self::Unorm8 | Self::Snorm8 => 1,
        }
    }

    /// `count` of them from the start of `bytes`, filled up to four.
    pub(super) fn read_vector(self, bytes: &[u8], count: usize) -> [f64; 4] {
        let numbers = bytes.chunks_exact(self.byte_count()).take(count);

        let mut vector = FILL;
        for (component, number) in vector.iter_mut().zip(numbers) {
            *component = self.read(number);
        }
        vector
    }

    fn read(self, bytes: &[u8]) -> f64 {
        match self {
            Self::Float64 => f64::from_le_bytes(leading(bytes)),
            Self::Float32 => f32::from_le_bytes(leading(bytes)).into(),
            Self::Float16 => f16::from_le_bytes(leading(bytes)).into(),
            Self::Uint32 => u32::from_le_bytes(leading(bytes)).into(),
            Self::Sint32 => i32::from_le_bytes(leading(bytes)).into(),
            Self::Uint16 => u16::from_le_bytes(leading(bytes)).into(),
            Self::Sint16 => i16::from_le_bytes(leading(bytes)).into(),
            Self::Unorm16 => normalized(u16::from_le_bytes(leading(bytes)), u16::MAX),
            Self::Snorm16 => normalized(i16::from_le_bytes(leading(bytes)), i16::MAX),
            Self::Uint8 => bytes[0].into(),
            Self::Sint8 => (bytes[0] as i8).into(),
            Self::Unorm8 => normalized(bytes[0], u8::MAX),
            Self::Snorm8 => normalized(bytes[0] as i8, i8::MAX),
        }
    }
}

/// The first `N` bytes, which must be there.
pub(super) fn leading<const N: usize>(bytes: &[u8]) -> [u8; N] {
    let mut array = [0; N];
    array.copy_from_slice(&bytes[..N]);
    array
}

/// A signed type has one more value below zero than above it, which also stands for -1.
fn normalized<Integer: Into<f64>>(value: Integer, largest: Integer) -> f64 {
    (value.into() / largest.into()).max(-1.0)
}
