//! Pictures inside the terminal, where it can show them.

use std::env;

use anstyle::{Color, Style};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::canvas::over_checkerboard;
use super::marks::Marks;
use super::scaled;
use crate::picture::Frame;
use crate::picture::geometry::Pixel;

/// The most Base64 that kitty's protocol allows in one command.
const KITTY_CHUNK: usize = 4096;

/// The columns that a frame in half blocks may have, however narrow or wide the terminal is.
const FEWEST_COLUMNS: u32 = 8;
const MOST_COLUMNS: u32 = 64;
/// The half blocks from a frame's top to its bottom, at most.
const MOST_HALF_ROWS: u32 = 48;
/// The blank columns after each frame.
const GAP: u32 = 2;

enum GraphicsProtocol {
    Kitty,
    Iterm2,
}

impl GraphicsProtocol {
    fn of_terminal() -> Option<Self> {
        let terminal = env::var("TERM").unwrap_or_default();
        if terminal.contains("kitty") {
            return Some(Self::Kitty);
        }
        match env::var("TERM_PROGRAM").ok()?.as_str() {
            "ghostty" => Some(Self::Kitty),
            "iTerm.app" | "WezTerm" | "mintty" => Some(Self::Iterm2),
            _ => None,
        }
    }
}

/// The escape sequence that shows a PNG, if the terminal speaks kitty's or iTerm2's protocol.
pub(crate) fn graphics(png: &[u8]) -> Option<String> {
    match GraphicsProtocol::of_terminal()? {
        GraphicsProtocol::Kitty => Some(kitty_sequence(png)),
        GraphicsProtocol::Iterm2 => Some(iterm2_sequence(png)),
    }
}

fn kitty_sequence(png: &[u8]) -> String {
    let data = STANDARD.encode(png);
    let chunks = data.as_bytes().chunks(KITTY_CHUNK);
    let count = chunks.len();

    let mut text = String::new();
    for (index, chunk) in chunks.enumerate() {
        // The first command says what to do, which is to show a PNG. Each says whether more follow.
        let action = if index == 0 { "a=T,f=100," } else { "" };
        let more = u8::from(index + 1 < count);
        let chunk = String::from_utf8_lossy(chunk);
        text += &format!("\x1b_G{action}m={more};{chunk}\x1b\\");
    }
    text + "\n"
}

fn iterm2_sequence(png: &[u8]) -> String {
    let data = STANDARD.encode(png);
    format!("\x1b]1337;File=inline=1;size={}:{data}\x07\n", png.len())
}

/// Before, After and their difference side by side in coloured half blocks, two pixels to a character.
pub(crate) fn blocks(before: Option<&Frame>, after: &Frame, columns: u32) -> String {
    let share = if before.is_some() {
        columns / 3
    } else {
        columns
    };
    let room = share
        .saturating_sub(GAP)
        .clamp(FEWEST_COLUMNS, MOST_COLUMNS);
    let pitch = room + GAP;

    // All are shrunk alike, so that they can be compared.
    let mut step = 1;
    let mut tallest = 0;
    for frame in before.into_iter().chain([after]) {
        let size = frame.size();
        step = step.max(size.width.div_ceil(room));
        step = step.max(size.height.div_ceil(MOST_HALF_ROWS));
        tallest = tallest.max(size.height);
    }

    let mut frames = vec![("After", scaled::shrunk(after, step))];
    if let Some(before) = before {
        frames.insert(0, ("Before", scaled::shrunk(before, step)));
        frames.push((
            "Difference",
            Marks::of(after, Some(before), None).shrunk(step),
        ));
    }

    let mut text = String::new();
    for (label, _) in &frames {
        text += &format!("{label:<width$}", width = pitch as usize);
    }
    for row in 0..tallest.div_ceil(2 * step) {
        text.push('\n');
        for (_, frame) in &frames {
            for column in 0..pitch {
                let upper = Pixel::new(column, row * 2);
                let lower = Pixel::new(upper.x, upper.y + 1);
                text += &half_block(color_at(frame, upper), color_at(frame, lower));
            }
        }
    }
    text + "\n"
}

/// `None` beyond the frame's edges.
fn color_at(frame: &Frame, pixel: Pixel) -> Option<Color> {
    if !frame.rect().contains(pixel) {
        return None;
    }
    let [red, green, blue, _] = over_checkerboard(frame[pixel], pixel);
    Some(Color::from((red, green, blue)))
}

fn half_block(upper: Option<Color>, lower: Option<Color>) -> String {
    let style = Style::new().fg_color(upper).bg_color(lower);
    let character = if upper.is_some() { '▀' } else { ' ' };
    format!("{style}{character}{style:#}")
}
