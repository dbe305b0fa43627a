//! Pictures inside the terminal, where it can show them.

use base64::Engine;

use super::canvas::over_checkerboard;
use crate::picture::Frame;
use crate::picture::geometry::Pixel;

/// The escape sequence that shows a PNG, if the terminal speaks kitty's or iTerm2's protocol.
pub(crate) fn graphics(png: &[u8]) -> Option<String> {
    let variable = |name: &str| std::env::var(name).unwrap_or_default();
    let (data, program) = (
        base64::engine::general_purpose::STANDARD.encode(png),
        variable("TERM_PROGRAM"),
    );
    if variable("TERM").contains("kitty") || program == "ghostty" {
        let chunks = data.as_bytes().chunks(4096);
        let last = chunks.len() - 1;
        let command = |(index, chunk): (usize, &[u8])| {
            format!(
                "\x1b_G{}m={};{}\x1b\\",
                if index == 0 { "a=T,f=100," } else { "" },
                u8::from(index < last),
                String::from_utf8_lossy(chunk)
            )
        };
        return Some(chunks.enumerate().map(command).collect::<String>() + "\n");
    }
    matches!(program.as_str(), "iTerm.app" | "WezTerm" | "mintty")
        .then(|| format!("\x1b]1337;File=inline=1;size={}:{data}\x07\n", png.len()))
}

/// Frames side by side in coloured half blocks, two pixels to a character.
pub(crate) fn blocks(frames: &[(&str, Frame)], columns: u32) -> String {
    let room = (columns / frames.len().max(1) as u32)
        .saturating_sub(2)
        .clamp(8, 64);
    let step = frames
        .iter()
        .map(|(_, frame)| {
            frame
                .size()
                .width
                .div_ceil(room)
                .max(frame.size().height.div_ceil(48))
        })
        .max()
        .unwrap_or(1);
    let mut text: String = frames
        .iter()
        .map(|(label, _)| format!("{label:<0$}", room as usize + 2))
        .collect();
    for row in 0..frames
        .iter()
        .map(|(_, frame)| frame.size().height.div_ceil(2 * step))
        .max()
        .unwrap_or(0)
    {
        text.push('\n');
        for ((_, frame), column) in frames
            .iter()
            .flat_map(|frame| (0..room + 2).map(move |column| (frame, column)))
        {
            let at = |half: u32| {
                Some(Pixel::new(column * step, (row * 2 + half) * step))
                    .filter(|&pixel| frame.rect().contains(pixel))
            };
            let color = |pixel: Pixel| {
                let [r, g, b, _] = over_checkerboard(frame[pixel], pixel);
                anstyle::Color::from((r, g, b))
            };
            let style = anstyle::Style::new()
                .fg_color(at(0).map(color))
                .bg_color(at(1).map(color));
            text += &format!(
                "{style}{}{style:#}",
                if at(0).is_some() { '▀' } else { ' ' }
            );
        }
    }
    text + "\n"
}
