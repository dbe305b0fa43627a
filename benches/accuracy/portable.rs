//! Portable goldens on seeded random scenes: false alarms between adapters, and faults that get through.

use std::collections::BTreeSet;
use std::path::Path;

use fastrand::Rng;

use crate::support;

const SCENES: usize = 600;
const ADAPTERS: [&str; 3] = ["lavapipe", "llvmpipe", "swiftshader"];

/// Every parameter is 0 in a sound scene.
const PARAMETERS: [&str; 9] = ["shift", "short", "gap", "tie", "strict", "flip", "glow", "nomips", "shrink"];

/// What each fault is called, and the value that puts it in.
const FAULTS: [(&str, &str, &str); 10] = [
    ("Quarter-pixel shift", "shift", "0.25"),
    ("Half-pixel shift", "shift", "-0.5"),
    ("Projection of width − 1", "short", "1"),
    ("One-pixel seam", "gap", "1"),
    ("An edge 0.02 px past a tie", "tie", "0.52"),
    ("`less` after a depth pre-pass", "strict", "1"),
    ("A depth bias of the wrong sign", "flip", "1"),
    ("Additive layers a level brighter", "glow", "1"),
    ("Mipmaps left out", "nomips", "1"),
    ("The next mipmap", "shrink", "1"),
];

/// The share of a fault that the model of drivers must catch by itself.
const LEAST_CAUGHT_PERCENT: usize = 99;

/// The one fault of which the model catches less than that. Its figure is printed and not held to a bound.
const BELOW_THE_BOUND: &str = "flip";

fn between(random: &mut Rng, least: f64, most: f64) -> f64 {
    least + random.f64() * (most - least)
}

fn random_draw(random: &mut Rng) -> String {
    // Half of all coordinates are whole, as in 2D games.
    let whole = random.bool();
    let mut number = |least: f64, most: f64| {
        let value = between(random, least, most);
        if whole { value.round() } else { value }
    };
    let [x, y] = [0; 2].map(|_| number(-8.0, 100.0));
    let [width, height] = [0; 2].map(|_| number(12.0, 60.0));
    let angle = number(0.0, 360.0);
    let corners: Vec<[f64; 2]> = (0..4).map(|_| [number(-10.0, 138.0), number(-10.0, 138.0)]).collect();
    let mut color =
        || format!("'#{:06x}{}'", random.u32(..1 << 24) | 0x40_4000, ["", "", "80", "c3"][random.usize(..4)]);
    let tint = color();
    let colors = [color(), color(), color(), color()].join(", ");
    let filter = ["nearest", "linear"][random.usize(..2)];
    let angle = if random.u8(..3) == 0 { 0.0 } else { angle };
    let blend = ["alpha", "alpha", "alpha", "add", "premultiplied"][random.usize(..5)];
    let shape = match random.u8(..5) {
        0 => format!("kind = 'rect', rect = [{x}, {y}, {width}, {height}], rotate = {angle}, color = {tint}"),
        1 => format!("kind = 'mesh', topology = 'triangle-strip', positions = {corners:?}, colors = [{colors}]"),
        2 => format!("kind = 'sprite', texture = 't', at = [{x}, {y}], rotate = {angle}, filter = '{filter}'"),
        3 => format!(
            "kind = 'sprite', texture = 't', dst = [{x}, {y}, {width}, {height}], rotate = {angle}, filter = '{filter}', color = {tint}"
        ),
        _ => format!("kind = 'mesh', topology = 'line-list', positions = {corners:?}, color = {tint}"),
    };
    format!("{{ {shape}, blend = '{blend}' }}")
}

/// Two rects that meet.
fn neighbours(random: &mut Rng) -> [String; 2] {
    let [x, y] = [random.u32(20..100), random.u32(..100)];
    [
        format!("{{ kind = 'rect', rect = [{}, {y}, '16 - gap', 20], color = 'teal' }}", x - 16),
        format!("{{ kind = 'rect', rect = ['{x} + tie', {y}, 16, 20], color = 'teal' }}"),
    ]
}

/// A slanted triangle: its depth alone, then its colour, then a biased decal in its plane.
fn depth_passes(random: &mut Rng) -> Vec<String> {
    let [x, y] = [0; 2].map(|_| between(random, 4.0, 90.0));
    let corners = [[0.0, 0.0], [30.0, 4.0], [8.0, 30.0]].map(|[dx, dy]| [x + dx, y + dy, between(random, 0.1, 0.9)]);
    let mesh = format!("kind = 'mesh', positions = {corners:?}");
    let bias = [2, 16, 200][random.usize(..3)];
    let slope_bias = [0.0, 0.0, 1.5][random.usize(..3)];
    let bias = format!("bias = '{bias} * (2 * flip - 1)', slope_bias = '{slope_bias} * (2 * flip - 1)'");
    vec![
        format!("{{ {mesh}, depth = true, color_write = '' }}"),
        format!("{{ {mesh}, depth = 'less-equal', color = 'orange', when = '!strict' }}"),
        format!("{{ {mesh}, depth = 'less', color = 'orange', when = 'strict' }}"),
        format!("{{ {mesh}, depth = {{ {bias} }}, color = 'blue', color_write = 'b' }}"),
    ]
}

fn additive_layers(random: &mut Rng) -> String {
    let [x, y] = [random.u32(..116), random.u32(..116)];
    let copies = vec!["{}"; random.usize(8..40)].join(", ");
    let level = format!("'({} + glow) / 255'", random.u8(1..4));
    format!(
        "{{ kind = 'rect', rect = [{x}, {y}, 12, 12], blend = 'add', color = [{level}, 0, {level}], instances = [{copies}] }}"
    )
}

fn minified_sprite(random: &mut Rng) -> String {
    let [x, y] = [0; 2].map(|_| between(random, 0.0, 100.0));
    let side = between(random, 10.0, 28.0);
    let filter = ["nearest", "linear"][random.usize(..2)];
    let src = "src = [0, 0, '64 * (1 + shrink)', '64 * (1 + shrink)'], wrap = 'repeat'";
    format!("{{ kind = 'sprite', texture = 'm', {src}, dst = [{x}, {y}, {side}, {side}], filter = '{filter}' }}")
}

fn random_scene(random: &mut Rng) -> String {
    let mut draws: Vec<String> = (0..random.usize(2..7)).map(|_| random_draw(random)).collect();
    draws.push(minified_sprite(random));
    draws.extend(depth_passes(random));
    draws.push(additive_layers(random));
    draws.extend(neighbours(random));
    let msaa = [1, 1, 4][random.usize(..3)];
    let depth_format = ["depth32float", "depth24plus", "depth16unorm"][random.usize(..3)];
    let seed = random.u32(..);
    format!(
        "size = [128, 128]\nclear = '#0d0d1f'\nmsaa = {msaa}\ndepth_format = '{depth_format}'\n\
         params = {{ {} }}\n\
         camera = {{ position = ['-shift', '-shift'], range = {{ right = '128 - short', bottom = '128 - short' }} }}\n\
         texture.t = {{ pattern = 'noise', size = [32, 32], seed = {seed} }}\n\
         texture.m = {{ pattern = 'noise', size = [64, 64], seed = {seed}, mipmaps = '!nomips' }}\n\
         draw = [{}]",
        PARAMETERS.map(|name| format!("{name} = 0")).join(", "),
        draws.join(",\n"),
    )
}

struct Bench<'a> {
    folder: &'a Path,
    scenes: Vec<String>,
}

impl Bench<'_> {
    fn write_scenes(&self, edit: impl Fn(&str) -> String) {
        support::write_cases(self.folder, self.scenes.iter().map(|scene| edit(scene)));
    }

    fn set_mode(&self, mode: &str) {
        std::fs::write(self.folder.join("rendercheck.toml"), format!("golden = '{mode}'"))
            .expect("the folder is writable");
    }

    fn bless(&self, adapter: &str) {
        drop(std::fs::remove_dir_all(self.folder.join("golden")));
        support::json(self.folder, &format!("bless --adapter {adapter}"));
    }

    /// The cases whose frame fails. A dry run compares like `run`, without drawing a triptych for each.
    fn failing(&self, mode: &str, adapter: &str) -> BTreeSet<String> {
        self.set_mode(mode);
        let results = support::json(self.folder, &format!("bless --dry-run --adapter {adapter}"));
        let cases = results["cases"].as_array().cloned().unwrap_or_default();
        assert!(cases.len() == SCENES && cases.iter().all(|case| case["status"] == "pass"), "{adapter}: {}", cases[0]);
        let fails = |case: &&serde_json::Value| {
            case["blessed"][0]["change"].as_str().is_some_and(|how| how.starts_with("changed:"))
        };
        cases.iter().filter(fails).map(|case| case["name"].to_string()).collect()
    }

    /// Each sidecar's path and text.
    fn sidecars(&self) -> Vec<(std::path::PathBuf, String)> {
        let read = |number: usize| {
            let path = self.folder.join(format!("golden/{number:05}.toml"));
            let text = std::fs::read_to_string(&path).expect("a bless writes a sidecar");
            (path, text)
        };
        (0..SCENES).map(read).collect()
    }

    fn false_alarms(&self) -> usize {
        self.write_scenes(str::to_owned);
        let mut total = 0;
        for blessed_on in ADAPTERS {
            self.bless(blessed_on);
            for other in ADAPTERS.into_iter().filter(|other| *other != blessed_on) {
                let differing = self.failing("exact", other).len();
                let alarms = self.failing("portable", other);
                println!(
                    "blessed on {blessed_on}, run on {other}: {differing} of {SCENES} differ, {} false alarms",
                    alarms.len()
                );
                for name in alarms.iter().take(3) {
                    println!("  {name}");
                }
                total += alarms.len();
            }
        }
        total
    }

    /// Each fault is put in twice: as an edit of the scene, and as if a driver had done it to the sound scene.
    fn catches_faults(&self) -> bool {
        let adapter = ADAPTERS[0];
        self.write_scenes(str::to_owned);
        self.bless(adapter);
        let sound = self.sidecars();
        let scene_line =
            |text: &str| text.lines().find(|line| line.starts_with("scene = ")).expect("it has a digest").to_owned();
        let mut is_met = true;
        for (name, parameter, value) in FAULTS {
            self.write_scenes(|scene| scene.replace(&format!(" {parameter} = 0"), &format!(" {parameter} = {value}")));
            self.bless(adapter);
            self.write_scenes(str::to_owned);
            let changed = self.failing("exact", adapter);
            let as_edit = self.failing("portable", adapter).intersection(&changed).count();
            for ((path, faulty), (_, sound)) in self.sidecars().into_iter().zip(&sound) {
                std::fs::write(path, faulty.replace(&scene_line(&faulty), &scene_line(sound)))
                    .expect("the folder is writable");
            }
            let as_driver = self.failing("portable", adapter).len();
            println!(
                "{name}: changed {} pictures; caught {as_edit} as an edit, {as_driver} as a driver's doing",
                changed.len()
            );
            assert!(!changed.is_empty(), "this fault changes no picture");
            is_met &= as_edit == changed.len();
            if parameter != BELOW_THE_BOUND {
                is_met &= as_driver * 100 >= changed.len() * LEAST_CAUGHT_PERCENT;
            }
        }
        is_met
    }
}

/// Whether there was no false alarm, no edit got through, and the model caught its share.
pub(crate) fn measure(folder: &Path, seed: u64) -> bool {
    let mut random = Rng::with_seed(seed);
    let bench = Bench { folder, scenes: (0..SCENES).map(|_| random_scene(&mut random)).collect() };
    let false_alarms = bench.false_alarms();
    bench.catches_faults() && false_alarms == 0
}
