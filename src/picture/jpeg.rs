//! Tells a whole JPEG file from one that was cut short, whose missing rows the decoder makes up.

const MARKER: u8 = 0xff;
const END_OF_IMAGE: u8 = 0xd9;

/// Whether the picture's own end marker is there. A thumbnail has one too, inside a segment.
pub(super) fn is_complete(mut rest: &[u8]) -> bool {
    loop {
        rest = match rest {
            [MARKER, END_OF_IMAGE, ..] => return true,
            [MARKER, code, high, low, ..] if starts_a_segment(*code) => {
                let length = usize::from(u16::from_be_bytes([*high, *low]));
                rest.get(2 + length..).unwrap_or_default()
            }
            [_, later @ ..] => later,
            [] => return false,
        }
    }
}

/// The others stand alone: an escaped 0xff, padding, the restart markers and the start of the image.
fn starts_a_segment(code: u8) -> bool {
    !matches!(code, 0x00 | 0x01 | 0xd0..=0xd8 | MARKER)
}
