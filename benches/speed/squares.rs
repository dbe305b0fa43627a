//! The timed scene, as a case and as a piglit script: eight squares, and a check of the last.

use std::array;

use fastrand::Rng;

const SQUARES: usize = 8;

const PIGLIT_HEAD: &str = "\
[require]
GLSL >= 1.10
SIZE 128 128
[vertex shader]
void main() { gl_Position = ftransform(); }
[fragment shader]
uniform vec4 tint; void main() { gl_FragColor = tint; }
[test]
ortho 0 128 0 128
clear
";

#[derive(Clone, Copy)]
pub(crate) enum GoldenMode {
    Off,
    Exact,
}

impl GoldenMode {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Off => "off",
            Self::Exact => "exact",
        }
    }
}

struct Square {
    x: u32,
    y: u32,
    red: u8,
}

impl Square {
    fn random(random: &mut Rng) -> Self {
        Self {
            x: random.u32(..96),
            y: random.u32(..96),
            red: random.u8(..),
        }
    }

    /// The keys that draw this square in a case, and that check it.
    fn case_keys(&self) -> String {
        let Self { x, y, red } = self;
        format!("rect = [{x}, {y}, 32, 32]\ncolor = [{red}, 102, 51]\n")
    }

    fn piglit_draw(&self) -> String {
        let Self { x, y, .. } = self;
        let red = self.red_share();
        format!("uniform vec4 tint {red} 0.4 0.2 1\ndraw rect {x} {y} 32 32\n")
    }

    fn piglit_probe(&self) -> String {
        let Self { x, y, .. } = self;
        let red = self.red_share();
        format!("probe rect rgba ({x}, {y}, 32, 32) ({red}, 0.4, 0.2, 1)\n")
    }

    fn red_share(&self) -> f32 {
        f32::from(self.red) / 255.0
    }
}

fn squares_of_scene(number: usize) -> [Square; SQUARES] {
    let mut random = Rng::with_seed(number as u64);
    array::from_fn(|_| Square::random(&mut random))
}

/// The case's parameter `x` moves the camera, for sweeping it and for making it fail.
pub(crate) fn case_text(number: usize, size: [u32; 2], golden: GoldenMode) -> String {
    let golden = golden.name();
    let mut text = format!(
        "size = {size:?}\n\
         golden = '{golden}'\n\
         params.x = 0\n\
         camera.position = ['x', 0]\n"
    );

    let squares = squares_of_scene(number);
    for square in &squares {
        text += "[[draw]]\nkind = 'rect'\n";
        text += &square.case_keys();
    }

    // Only the last square is sure to be uncovered.
    let [.., last] = &squares;
    text += "[[expect]]\nkind = 'fill'\n";
    text += &last.case_keys();
    text
}

pub(crate) fn piglit_script(number: usize) -> String {
    let mut text = PIGLIT_HEAD.to_owned();

    let squares = squares_of_scene(number);
    for square in &squares {
        text += &square.piglit_draw();
    }

    let [.., last] = &squares;
    text += &last.piglit_probe();
    text
}
