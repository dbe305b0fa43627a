//! Times rendercheck beside bare wgpu, piglit and odiff: `cargo bench --bench speed`.
//!
//! It needs Linux and lavapipe. A peer that is not installed is named and left out.

#[path = "speed/bare.rs"]
mod bare;
mod support;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::Result;
use support::{rendercheck, write_cases};

const PIGLIT_HEAD: &str = "[require]\nGLSL >= 1.10\nSIZE 128 128\n[vertex shader]\nvoid main() { gl_Position = ftransform(); }\n\
    [fragment shader]\nuniform vec4 tint; void main() { gl_FragColor = tint; }\n[test]\northo 0 128 0 128\nclear\n";

/// Eight squares, and a check of the last: as a case, and as a piglit script.
fn squares(number: usize, size: [u32; 2], golden: &str) -> (String, String) {
    let mut random = fastrand::Rng::with_seed(number as u64);
    let (mut case, mut script) = (
        format!("size = {size:?}\ngolden = '{golden}'\nparams.x = 0\ncamera.position = ['x', 0]\n"),
        PIGLIT_HEAD.to_owned(),
    );
    for square in 0..8 {
        let (x, y, red) = (random.u32(..96), random.u32(..96), random.u8(..));
        let (keys, tint) = (format!("rect = [{x}, {y}, 32, 32]\ncolor = [{red}, 102, 51]\n"), f32::from(red) / 255.0);
        case += &format!("[[draw]]\nkind = 'rect'\n{keys}");
        script += &format!("uniform vec4 tint {tint} 0.4 0.2 1\ndraw rect {x} {y} 32 32\n");
        if square == 7 {
            case += &format!("[[expect]]\nkind = 'fill'\n{keys}");
            script += &format!("probe rect rgba ({x}, {y}, 32, 32) ({tint}, 0.4, 0.2, 1)\n");
        }
    }
    (case, script)
}

/// The resident memory of a process and its children, in MB.
fn megabytes(process: u32) -> f64 {
    let read = |file: String| std::fs::read_to_string(format!("/proc/{process}/{file}")).unwrap_or_default();
    let own = read("status".into())
        .lines()
        .find_map(|line| line.strip_prefix("VmRSS:")?.trim().trim_end_matches(" kB").parse::<f64>().ok());
    own.unwrap_or(0.0) * 1024.0 / 1e6
        + read(format!("task/{process}/children"))
            .split_whitespace()
            .filter_map(|child| child.parse().ok())
            .map(megabytes)
            .sum::<f64>()
}

fn start(command: &mut Command) -> std::process::Child {
    command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().expect("the program starts")
}

/// The commands run at once, and each must exit with `code`.
fn seconds(commands: &mut [Command], code: i32) -> f64 {
    let started = Instant::now();
    let running: Vec<_> = commands.iter_mut().map(start).collect();
    running
        .into_iter()
        .for_each(|mut child| assert_eq!(child.wait().ok().and_then(|status| status.code()), Some(code)));
    started.elapsed().as_secs_f64()
}

/// Medians of seven alternating runs, after one to warm up.
fn race(what: &str, ours: (Command, i32), mut theirs: (Vec<Command>, i32)) {
    let mut own = [ours.0];
    let (mut a, mut b): (Vec<f64>, Vec<f64>) = (0..8)
        .map(|_| (seconds(&mut own, ours.1), seconds(&mut theirs.0, theirs.1)))
        .collect::<Vec<_>>()
        .into_iter()
        .skip(1)
        .unzip();
    let [a, b] = [&mut a, &mut b].map(|times| *times.select_nth_unstable_by(3, f64::total_cmp).1);
    println!("{what}: {a:.3} s against {b:.3} s, {:.2}× the time", a / b);
}

fn memory(what: &str, mut command: Command, code: i32) -> Result<()> {
    let (started, mut child, mut peak) = (Instant::now(), start(&mut command), 0.0f64);
    while child.try_wait()?.is_none() {
        peak = peak.max(megabytes(child.id()));
        std::thread::sleep(Duration::from_millis(10));
    }
    anyhow::ensure!(child.wait()?.code() == Some(code), "{what} ended otherwise than expected");
    println!("{what}: peak {peak:.0} MB in all processes, {:.1} s", started.elapsed().as_secs_f64());
    Ok(())
}

fn command(program: &Path, folder: &Path, arguments: impl IntoIterator<Item = String>) -> Command {
    let mut command = Command::new(program);
    command.current_dir(folder).args(arguments).env("PIGLIT_PLATFORM", "surfaceless_egl");
    command
}

fn main() -> Result<()> {
    if let Some(frames) = std::env::args().find_map(|argument| argument.strip_prefix("--bare=")?.parse().ok()) {
        return bare::draw(frames);
    }
    let scratch = tempfile::tempdir()?;
    let (root, this) = (scratch.path(), std::env::current_exe()?);
    let suite = |count: usize, size: [u32; 2], golden: &str| {
        let folder = root.join(format!("{count}-{golden}"));
        write_cases(&folder, (0..count).map(|number| squares(number, size, golden).0));
        folder
    };
    let bare = |frames: usize| {
        let mut bare = command(&this, root, [format!("--bare={frames}")]);
        bare.env("LP_NUM_THREADS", "0");
        (vec![bare], 0)
    };
    let (one, plain, blessed, many) = (
        suite(1, [128; 2], "off"),
        suite(1000, [128; 2], "off"),
        suite(1000, [128; 2], "exact"),
        suite(10_000, [128; 2], "off"),
    );
    support::json(&blessed, "bless");

    let piglit = PathBuf::from(format!("/usr/lib/{}-linux-gnu/piglit/bin/shader_runner", std::env::consts::ARCH));
    (0..1000).try_for_each(|number| {
        std::fs::write(root.join(format!("{number}.shader_test")), squares(number, [128; 2], "off").1)
    })?;
    let cores = std::thread::available_parallelism()?.get();
    let share = |core: usize| {
        (core..1000)
            .step_by(cores)
            .map(|number| format!("{number}.shader_test"))
            .chain(["-auto", "-fbo", "-report-subtests"].map(String::from))
    };
    for (what, folder) in [("1,000 cases, piglit", &plain), ("1,000 cases with goldens, piglit", &blessed)] {
        match piglit.exists() {
            true => race(
                what,
                (rendercheck(folder, "run"), 0),
                ((0..cores).map(|core| command(&piglit, root, share(core))).collect(), 0),
            ),
            false => println!("{what}: not measured; install piglit"),
        }
    }
    let mut picture = support::picture(3840, 2160, 1);
    picture.save(root.join("a.png"))?;
    (200..1800).for_each(|y| picture[(1900, y)].0[0] ^= 128);
    picture.save(root.join("b.png"))?;
    match std::env::var_os("ODIFF") {
        Some(odiff) => race(
            "two 4K PNGs, odiff",
            (rendercheck(root, "compare a.png b.png"), 1),
            (vec![command(odiff.as_ref(), root, ["a.png", "b.png", "-t", "0"].map(String::from))], 22),
        ),
        None => println!("two 4K PNGs: not measured; set ODIFF to odiff's native binary"),
    }
    race("one case, bare wgpu", (rendercheck(&one, "run"), 0), bare(1));
    race("10,000 cases, 1,000 cases", (rendercheck(&many, "run"), 0), (vec![rendercheck(&plain, "run")], 0));
    let sweep = |points: usize| rendercheck(&one, &format!("run --sweep x=0..0.25 --samples {points}"));
    race("a sweep of 10,000 points, bare wgpu", (sweep(10_000), 0), bare(10_000));
    memory("a sweep of 10,000 points", sweep(10_000), 0)?;
    memory("a sweep of 50,000 points", sweep(50_000), 0)?;
    memory("10,000 cases", rendercheck(&many, "run"), 0)?;
    memory("200 cases at 1080p", rendercheck(&suite(200, [1920, 1080], "off"), "run"), 0)?;

    let good = support::picture(1920, 1080, 2);
    good.save(root.join("good.png"))?;
    let blurred = |x: u32, y: u32| {
        image::imageops::interpolate_bilinear(&good, (x as f32 + 0.5).min(1919.0), (y as f32 + 0.5).min(1079.0))
    };
    image::RgbaImage::from_fn(1920, 1080, |x, y| blurred(x, y).filter(|_| x != 700).unwrap_or([255; 4].into()))
        .save(root.join("bad.png"))?;
    race(
        "triage of an offset and a seam at 1080p, compare of equal images",
        (rendercheck(root, "triage bad.png --reference good.png"), 1),
        (vec![rendercheck(root, "compare good.png good.png")], 0),
    );
    memory("10,000 failing cases", rendercheck(&many, "run --set x=1"), 1)
}
