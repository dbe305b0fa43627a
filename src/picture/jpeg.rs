//! Tells a whole JPEG file from one that was cut short, whose missing rows the decoder makes up.

/// Comes before each code.
const MARKER: u8 = 0xff;

const ESCAPED_MARKER: u8 = 0x00;
const TEMPORARY: u8 = 0x01;
const FIRST_RESTART: u8 = 0xd0;
const LAST_RESTART: u8 = 0xd7;
const START_OF_IMAGE: u8 = 0xd8;
const END_OF_IMAGE: u8 = 0xd9;

/// A segment's length counts itself, but not the marker and the code before it.
const BYTES_BEFORE_LENGTH: usize = 2;

/// Whether the picture's own end marker is there. A thumbnail has one too, inside a segment.
pub(super) fn is_complete(mut rest: &[u8]) -> bool {
    loop {
        rest = match rest {
            [MARKER, END_OF_IMAGE, ..] => return true,
            [MARKER, code, high, low, ..] if starts_a_segment(*code) => {
                let length = usize::from(u16::from_be_bytes([*high, *low]));
                rest.get(BYTES_BEFORE_LENGTH + length..).unwrap_or_default()
            }
            [_, later @ ..] => later,
            [] => return false,
        }
    }
}

/// The other codes stand alone, with no length after them. A repeated marker is padding.
fn starts_a_segment(code: u8) -> bool {
    !matches!(
        code,
        ESCAPED_MARKER | TEMPORARY | FIRST_RESTART..=LAST_RESTART | START_OF_IMAGE | MARKER
    )
}
