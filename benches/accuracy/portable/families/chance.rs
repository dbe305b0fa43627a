//! Random numbers, colours and choices.

use fastrand::Rng;

pub(super) const FILTERS: [&str; 2] = ["nearest", "linear"];

/// These bits are set in every colour, which keeps it clear of the dark background.
const LEAST_COLOR: u32 = 0x40_4000;

/// Which numbers the coordinates of a draw may be.
#[derive(Clone, Copy)]
pub(super) enum Grid {
    Whole,
    Free,
}

impl Grid {
    /// Half of all coordinates are whole, as in 2D games.
    pub(super) fn random(random: &mut Rng) -> Self {
        if random.bool() {
            Self::Whole
        } else {
            Self::Free
        }
    }

    pub(super) fn number(self, random: &mut Rng, least: f64, most: f64) -> f64 {
        let value = between(random, least, most);
        match self {
            Self::Whole => value.round(),
            Self::Free => value,
        }
    }

    pub(super) fn corner(self, random: &mut Rng) -> [f64; 2] {
        let x = self.number(random, -10.0, 138.0);
        let y = self.number(random, -10.0, 138.0);
        [x, y]
    }
}

pub(super) fn between(random: &mut Rng, least: f64, most: f64) -> f64 {
    least + random.f64() * (most - least)
}

/// A choice that is listed twice is twice as likely.
pub(super) fn pick<T: Copy>(random: &mut Rng, choices: &[T]) -> T {
    choices[random.usize(..choices.len())]
}

pub(super) fn random_color(random: &mut Rng) -> String {
    let rgb = random.u32(..1 << 24) | LEAST_COLOR;
    let alpha = pick(random, &["", "", "80", "c3"]);
    format!("'#{rgb:06x}{alpha}'")
}
