//! The Rust API.

use std::cell::RefCell;
use std::fmt;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::rc::Rc;
use std::sync::Arc;

use libtest_mimic::{Arguments, Completion, Trial};

use crate::frame::Frame;
use crate::frame::raw::{PixelFormat, RawLayout};
use crate::geometry::Size;
use crate::golden::accept::Terms;
use crate::input::params::Setting;
use crate::outcome::{Outcome, Status};
use crate::problem::{Problem, problem};
use crate::render::adapter::AdapterChoice;
use crate::render::gpu::read_back::{self, Slot};
use crate::report::terminal;
use crate::runner::pool::Pool;
use crate::runner::protocol::{Message, Options, Order, Task};
use crate::runner::session::{Session, Uplink};
use crate::suite::Suite;
use crate::suite::discover::{self, CaseFile};
use crate::words;

/// A check that failed, or that could not be made. It prints as the command's report would.
pub struct Error {
    report: String,
    failure: bool,
}

impl Error {
    /// True if the frame was checked and is wrong; false if it could not be checked.
    pub fn is_failure(&self) -> bool {
        self.failure
    }

    fn unchecked(problem: Problem) -> Self {
        Self { report: terminal::problem("error", &problem), failure: false }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        anstream::adapter::strip_str(&self.report).fmt(f)
    }
}

/// The same as `Display`, so that `unwrap` and `?` in a test show the report.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{self}")
    }
}

impl std::error::Error for Error {}

/// A case file, whose assertions and golden judge frames that you draw.
#[derive(Clone, Debug)]
pub struct Case {
    root: PathBuf,
    file: CaseFile,
    settings: Vec<Setting>,
}

impl Case {
    /// Finds the case and its suite. Under `cargo test`, a relative path starts at the package.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let (suite, file) = discover::one_case(path.as_ref()).map_err(Error::unchecked)?;
        Ok(Self { root: suite.root, file, settings: Vec::new() })
    }

    /// Overrides one of the case's `[params]`, as `--set` does.
    ///
    /// A golden is of the case as written, so the frame is then checked and never blessed.
    #[must_use]
    pub fn set(mut self, name: &str, value: impl fmt::Display) -> Self {
        self.settings.push(Setting { name: name.to_owned(), value: value.to_string() });
        self
    }

    /// Checks an image.
    pub fn check_image(&self, image: &image::RgbaImage) -> Result<(), Error> {
        self.check_bytes(image.as_raw(), image.width(), image.height(), image.width() as usize * 4, PixelFormat::Rgba)
    }

    /// Checks rows of pixels that run from the top and start `stride` bytes apart.
    pub fn check_bytes(
        &self,
        bytes: &[u8],
        width: u32,
        height: u32,
        stride: usize,
        format: PixelFormat,
    ) -> Result<(), Error> {
        let layout = RawLayout { format, pitch: Some(stride.try_into().unwrap_or(u32::MAX)), ..RawLayout::default() };
        self.check(layout.decode(bytes, Some(Size::new(width, height))).map_err(Error::unchecked)?)
    }

    /// Reads a texture back and checks it. It must be single-sampled 8-bit RGBA or BGRA, with `COPY_SRC`.
    pub fn check_texture(
        &self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        texture: &wgpu::Texture,
    ) -> Result<(), Error> {
        self.check(read_texture(device, queue, texture).map_err(Error::unchecked)?)
    }

    fn check(&self, frame: Frame) -> Result<(), Error> {
        #[derive(Default)]
        struct Mailbox(RefCell<Option<Box<Outcome>>>);

        impl Uplink for Mailbox {
            fn send(&self, message: Message) {
                if let Message::Done(_, outcome) = message {
                    self.0.replace(outcome);
                }
            }
        }
        let mailbox = Rc::new(Mailbox::default());
        let mut session = Session::new(mailbox.clone(), false);
        session.supplied = Some(Arc::new(frame));
        let options = Options { settings: self.settings.clone(), ..options_from_environment()? };
        session.fulfil(&Order { root: self.root.clone(), options, cases: vec![self.file.clone()] });
        let outcome = mailbox.0.take().ok_or_else(|| Error::unchecked(problem!("the case was not run")))?;
        match self.settings.iter().find(|setting| !outcome.parameters.contains(&setting.name)) {
            Some(unknown) if outcome.error.is_none() => {
                Err(Error::unchecked(Problem::unknown("parameter", &unknown.name, &outcome.parameters)))
            }
            _ if outcome.status == Status::Skip => Err(Error::unchecked(
                problem!("the case has `skip`, so the frame was not checked").help("mark the test #[ignore]"),
            )),
            _ => judged(&outcome),
        }
    }
}

fn read_texture(device: &wgpu::Device, queue: &wgpu::Queue, texture: &wgpu::Texture) -> Result<Frame, Problem> {
    let bgra = match texture.format().remove_srgb_suffix() {
        wgpu::TextureFormat::Rgba8Unorm => false,
        wgpu::TextureFormat::Bgra8Unorm => true,
        other => return Err(problem!("the texture is {other:?}; only 8-bit RGBA and BGRA are read")),
    };
    if texture.sample_count() > 1 || !texture.usage().contains(wgpu::TextureUsages::COPY_SRC) {
        return Err(problem!("the texture cannot be copied")
            .help("give it TextureUsages::COPY_SRC; for MSAA, pass the resolve target"));
    }
    let slot = Slot { offset: 0, size: crate::limits::check_size(Size::new(texture.width(), texture.height()))?, bgra };
    let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
    let buffer = device.create_buffer(&wgpu::BufferDescriptor {
        label: Some("rendercheck"),
        size: slot.end(),
        usage,
        mapped_at_creation: false,
    });
    let mut encoder = device.create_command_encoder(&Default::default());
    slot.copy(&mut encoder, texture, &buffer);
    queue.submit([encoder.finish()]);
    Ok(read_back::read(device, &buffer, &[slot])?.remove(0))
}

fn options_from_environment() -> Result<Options, Error> {
    let named = std::env::var("RENDERCHECK_ADAPTER").ok().filter(|name| !name.is_empty() && name != "0");
    let known = crate::input::deserialize::names_of::<AdapterChoice>();
    let parse = |name: String| {
        clap::ValueEnum::from_str(&name, true).map_err(|_| Error::unchecked(Problem::unknown("adapter", &name, known)))
    };
    let adapter = named.map(parse).transpose()?;
    let task = if is_blessing()? { Task::Bless(Terms { adapter, ..Terms::default() }) } else { Task::Run };
    Ok(Options { task, adapter, ..Options::default() })
}

/// Only a clear yes blesses.
fn is_blessing() -> Result<bool, Error> {
    let value = std::env::var_os("RENDERCHECK_BLESS").unwrap_or_default().to_string_lossy().trim().to_lowercase();
    match value.as_str() {
        "1" | "true" | "yes" | "y" | "on" => Ok(true),
        "" | "0" | "false" | "no" | "n" | "off" => Ok(false),
        _ => Err(Error::unchecked(
            problem!("RENDERCHECK_BLESS is `{value}`, which is neither yes nor no").help("set it to 1 or 0"),
        )),
    }
}

/// Past the test runner's capture, which would hide it whenever the test passes.
fn note(text: &str) {
    drop(anstream::stderr().write_all(text.as_bytes()));
}

fn judged(outcome: &Outcome) -> Result<(), Error> {
    let remarks = terminal::remarks_of(outcome);
    if outcome.status == Status::Xfail {
        note(&terminal::case_line(outcome));
        return Ok(());
    }
    if !outcome.status.is_red() {
        note(&remarks);
        return Ok(());
    }
    let blessable = !outcome.pending.is_empty() && !outcome.fails_assertions();
    let next = if blessable { "if the frame is right, run the test again with RENDERCHECK_BLESS=1\n" } else { "" };
    Err(Error { report: terminal::details(outcome) + &remarks + next, failure: outcome.status == Status::Fail })
}

/// Runs each case below `path` as a test of its own, under `cargo test` or cargo-nextest.
///
/// Call it first thing in the `main` of a test target that has `harness = false`: the test binary
/// is started again as the worker that draws.
///
/// ```no_run
/// fn main() -> std::process::ExitCode {
///     rendercheck::harness("cases")
/// }
/// ```
pub fn harness(path: impl AsRef<Path>) -> ExitCode {
    crate::runner::worker::serve_if_asked();
    static FALLBACK_NOTE: std::sync::Once = std::sync::Once::new();
    thread_local! {
        static POOL: RefCell<Pool> = RefCell::new(Pool::new(Some(std::num::NonZeroUsize::MIN)));
    }
    let run = |suite: &Suite, file: CaseFile| {
        let options = options_from_environment()?;
        let mut results = POOL.with_borrow_mut(|pool| pool.run(suite, &[file], &options, &mut |_, _| {}));
        if results.adapter.fallback {
            FALLBACK_NOTE.call_once(|| note(&terminal::fallback(&results.adapter)));
        }
        let outcome = results.cases.remove(0);
        judged(&outcome)?;
        Ok(if outcome.status == Status::Skip {
            Completion::ignored_with(words::one_line(&outcome.reason.unwrap_or_default()))
        } else {
            Completion::Completed
        })
    };
    let mut found = discover::discover(&[path.as_ref().to_owned()]);
    if found.suites.is_empty() && found.problems.is_empty() {
        found.problems.push(problem!("there is no case in {}", path.as_ref().display()));
    }
    for warning in &found.warnings {
        note(&terminal::status(terminal::WARN, "Note", warning));
    }
    let broken = |(number, problem)| {
        Trial::test(format!("finding cases ({number})"), move || Err(Error::unchecked(problem).into()))
    };
    let mut trials: Vec<Trial> = (1..).zip(found.problems).map(broken).collect();
    for (suite, files) in found.suites {
        let suite = Arc::new(suite);
        trials.extend(files.into_iter().map(|file| {
            let suite = suite.clone();
            Trial::ignorable_test(words::one_line(&file.name), move || run(&suite, file))
        }));
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}
