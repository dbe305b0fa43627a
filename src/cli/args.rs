//! The command line.

use std::num::{NonZeroU32, NonZeroUsize};
use std::path::PathBuf;

use clap::{ArgAction, Args, Parser, Subcommand, ValueEnum};

use crate::case::adapter::AdapterChoice;
use crate::picture::geometry::Pixel;
use crate::results::{Setting, Shard};
use crate::task::Setup;

/// Render-regression tests that name the cause of a failure
#[derive(Parser)]
#[command(
    name = "rendercheck",
    version,
    after_help = "\
Examples:
  rendercheck init                 make a first suite here
  rendercheck run cases/           check it
  rendercheck bless cases/         accept its frames as goldens
  rendercheck triage bug.png --reference good.png

Exit codes: 0 all held, 1 a check failed, 2 something could not be checked."
)]
pub(super) struct Cli {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub global: Global,
}

#[derive(Args)]
#[command(next_help_heading = "Options of every command")]
pub(super) struct Global {
    /// What draws the cases
    #[arg(long, global = true, env = "RENDERCHECK_ADAPTER", ignore_case = true)]
    pub adapter: Option<AdapterChoice>,
    /// With json, one document goes to standard output and nothing else does
    #[arg(long, global = true, default_value = "text")]
    pub format: OutputFormat,
    /// Seconds a case may go without finishing a frame [default: 60]
    #[arg(long, global = true, value_name = "SECONDS", value_parser = seconds)]
    pub timeout: Option<f64>,
    /// Worker processes [default: one for each core]
    #[arg(short, long, global = true)]
    pub jobs: Option<NonZeroUsize>,
    /// Log more: -v info, -vv debug with wgpu's, -vvv everything
    #[arg(short, long, global = true, action = ArgAction::Count)]
    pub verbose: u8,
}

impl Global {
    pub(super) fn setup(&self) -> Setup {
        Setup {
            adapter: self.adapter,
            timeout: self.timeout,
            verbosity: self.verbose,
            ..Setup::default()
        }
    }

    pub(super) fn setup_with(&self, overrides: &Overrides) -> Setup {
        Setup {
            settings: overrides.set.clone(),
            bug: overrides.bug,
            ..self.setup()
        }
    }
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(super) enum OutputFormat {
    Text,
    Json,
}

#[derive(Subcommand)]
pub(super) enum Command {
    /// Check cases; never writes a golden
    #[command(
        after_help = "Examples:\n  rendercheck run cases/\n  rendercheck run cases/ --filter seam --set shift=-0.5\n  rendercheck run cases/menu.toml --image screenshot.png\n  rendercheck run cases/tiles.toml --sweep pan=0..1 --search"
    )]
    Run(RunArgs),
    /// Accept new and changed frames as goldens
    #[command(
        after_help = "Examples:\n  rendercheck bless cases/ --reason \"new atlas padding\"\n  rendercheck bless --prune --dry-run\n  rendercheck bless --from downloaded/reports"
    )]
    Bless(BlessArgs),
    /// Write a case's frame, and check nothing
    #[command(
        after_help = "Example:\n  rendercheck render cases/seam.toml --set shift=-0.5 -o seam.png"
    )]
    Render(RenderArgs),
    /// Compare two images or two folders, and say why they differ
    #[command(after_help = "Example:\n  rendercheck compare good.png bad.png --out why/")]
    Compare(CompareArgs),
    /// Name the cause of a fault in an image or a case
    #[command(
        after_help = "Examples:\n  rendercheck triage screenshot.png\n  rendercheck triage fixed.png --before bug.png --reference original.png\n  rendercheck triage cases/seam.toml --before HEAD~3"
    )]
    Triage(TriageArgs),
    /// Show a case's draws, or one pixel's history
    #[command(after_help = "Example:\n  rendercheck inspect cases/seam.toml --pixel 47,20")]
    Inspect(InspectArgs),
    /// Put classic faults into every case, and list those that go unnoticed
    #[command(after_help = "Example:\n  rendercheck audit cases/")]
    Audit(Selection),
    /// Draw a frame of a bundle again, and say whether it is the same
    #[command(
        after_help = "Example:\n  rendercheck run cases/ --bundle\n  rendercheck replay reports/flicker/replay.rcbundle --frame 39"
    )]
    Replay(ReplayArgs),
    /// Step through the last run's changes, and accept or reject each
    #[command(after_help = "Examples:\n  rendercheck review\n  rendercheck review --serve")]
    Review(ReviewArgs),
    /// Join the reports of a run's shards into one
    #[command(after_help = "Example:\n  rendercheck merge shard-1/ shard-2/ --out reports/")]
    Merge(MergeArgs),
    /// Make a working suite
    #[command(
        after_help = "Examples:\n  rendercheck init\n  rendercheck init --template atlas-bleed-linear"
    )]
    Init(InitArgs),
    /// List the adapters found, and how to install the others
    Adapters,
    /// Print the JSON Schema of a case
    Schema {
        /// That of rendercheck.toml instead
        #[arg(long)]
        config: bool,
    },
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub(super) struct Selection {
    /// Case files or folders [default: the suite around the working folder]
    pub paths: Vec<PathBuf>,
    /// Only cases whose name holds this text, in which * matches anything; may be repeated
    #[arg(long, value_name = "TEXT")]
    pub filter: Vec<String>,
    /// Only cases with one of these tags
    #[arg(long)]
    pub tag: Vec<String>,
    /// Only the I-th of N parts of the suite
    #[arg(long, value_name = "I/N")]
    pub shard: Option<Shard>,
}

#[derive(Args)]
pub(super) struct Overrides {
    /// Override a parameter
    #[arg(long, value_name = "NAME=VALUE")]
    pub set: Vec<Setting>,
    /// Draw with the case's [bug] put back
    #[arg(long)]
    pub bug: bool,
}

#[derive(Args)]
pub(super) struct ForCi {
    /// Write JUnit XML
    #[arg(long, value_name = "FILE")]
    pub junit: Option<PathBuf>,
    /// Append a summary in Markdown
    #[arg(long, value_name = "FILE")]
    pub summary: Option<PathBuf>,
    /// Print GitHub annotations and write the job summary; on by itself in GitHub Actions
    #[arg(long)]
    pub github: bool,
}

#[derive(Args)]
pub(super) struct RunArgs {
    #[command(flatten)]
    pub selection: Selection,
    #[command(flatten)]
    pub overrides: Overrides,
    /// Judge this image instead of drawing the one case named
    #[arg(long, value_name = "FILE", conflicts_with_all = ["sweep", "bug", "search", "samples", "repeat"])]
    pub image: Option<PathBuf>,
    /// Sweep a parameter over a range, or over a list as name=a,b,c
    #[arg(long, value_name = "NAME=FROM..TO:STEP")]
    pub sweep: Vec<Setting>,
    /// Cover each swept range with this many random values
    #[arg(long, value_name = "N", conflicts_with = "search")]
    pub samples: Option<u64>,
    /// The seed of those values
    #[arg(long)]
    pub seed: Option<u64>,
    /// Cover each swept range where edges and texel borders cross pixel centres
    #[arg(long)]
    pub search: bool,
    /// Draw each case this many times, and fail those that vary
    #[arg(long, value_name = "N")]
    pub repeat: Option<NonZeroU32>,
    /// Save each failure as a replay bundle
    #[arg(long)]
    pub bundle: bool,
    /// Run again whatever a saved file affects
    #[arg(long)]
    pub watch: bool,
    /// Show where the time and memory went, and write reports/trace.json for Perfetto
    #[arg(long)]
    pub timings: bool,
    #[command(flatten)]
    pub ci: ForCi,
}

#[derive(Args)]
pub(super) struct BlessArgs {
    #[command(flatten)]
    pub selection: Selection,
    /// Say what would change, and change nothing
    #[arg(long)]
    pub dry_run: bool,
    /// Why, for the sidecar
    #[arg(long)]
    pub reason: Option<String>,
    /// Also remove goldens whose case file is gone
    #[arg(long)]
    pub prune: bool,
    /// Accept the frames in this reports folder instead of drawing
    #[arg(long, value_name = "REPORTS", conflicts_with = "image")]
    pub from: Option<PathBuf>,
    /// Accept this image for the one case named
    #[arg(long, value_name = "FILE")]
    pub image: Option<PathBuf>,
    /// Bless even if assertions fail or the old golden is unreadable; prune pictures that no bless wrote
    #[arg(long)]
    pub force: bool,
}

#[derive(Args)]
pub(super) struct RenderArgs {
    pub case: PathBuf,
    /// The PNG file to write
    #[arg(short, long, value_name = "FILE")]
    pub output: PathBuf,
    #[command(flatten)]
    pub overrides: Overrides,
    /// Write the triptych instead
    #[arg(long)]
    pub triptych: bool,
    /// Which frame [default: the last]
    #[arg(long)]
    pub frame: Option<u32>,
}

#[derive(Args)]
pub(super) struct CompareArgs {
    /// The image or folder that is right
    pub a: PathBuf,
    /// The one to hold against it
    pub b: PathBuf,
    /// Write a triptych and a difference picture for each pair that differs
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
}

#[derive(Args)]
pub(super) struct TriageArgs {
    /// An image, or a case
    pub subject: PathBuf,
    /// How it should look
    #[arg(long, value_name = "FILE")]
    pub reference: Option<PathBuf>,
    /// How it looked before: a file, or a git revision of the golden or image
    #[arg(long, value_name = "FILE|REVISION")]
    pub before: Option<String>,
    /// Where the triptych and Markdown go [default: reports/triage/NAME]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// The texture that the image was drawn from, to find wrong source offsets and bleeding
    #[arg(long, value_name = "FILE")]
    pub atlas: Vec<PathBuf>,
    /// Also write a case that fails on this fault
    #[arg(long)]
    pub starter: bool,
    #[command(flatten)]
    pub overrides: Overrides,
}

#[derive(Args)]
pub(super) struct InspectArgs {
    pub case: PathBuf,
    /// The pixel whose history to show
    #[arg(long, value_name = "X,Y", value_parser = pixel)]
    pub pixel: Option<Pixel>,
    /// Which frame [default: the last]
    #[arg(long)]
    pub frame: Option<u32>,
    /// Where the overlay goes [default: reports/inspect/NAME.png]
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    pub overrides: Overrides,
}

#[derive(Args)]
pub(super) struct ReplayArgs {
    pub bundle: PathBuf,
    /// Which frame [default: the one that failed]
    #[arg(long)]
    pub frame: Option<u32>,
    /// Where the frames go
    #[arg(long, value_name = "DIR", default_value = "reports/replay")]
    pub out: PathBuf,
}

#[derive(Args)]
pub(super) struct ReviewArgs {
    /// A folder of the suite [default: the working folder]
    pub suite: Option<PathBuf>,
    /// Review in the report, through a server on this machine only
    #[arg(long)]
    pub serve: bool,
    /// The server's port [default: any free one]
    #[arg(long, requires = "serve")]
    pub port: Option<u16>,
    /// Review this reports folder instead of the suite's
    #[arg(long, value_name = "REPORTS")]
    pub from: Option<PathBuf>,
    /// Why, for the sidecars
    #[arg(long)]
    pub reason: Option<String>,
}

#[derive(Args)]
pub(super) struct MergeArgs {
    /// The shards' reports folders
    #[arg(required = true)]
    pub shards: Vec<PathBuf>,
    /// The folder of the joined report
    #[arg(short, long, value_name = "DIR", default_value = "reports")]
    pub out: PathBuf,
    #[command(flatten)]
    pub ci: ForCi,
}

#[derive(Args)]
pub(super) struct InitArgs {
    /// The suite's root
    #[arg(default_value = ".")]
    pub folder: PathBuf,
    /// The gallery case to start from
    #[arg(long, default_value = "half-pixel-seam")]
    pub template: String,
    /// List the templates
    #[arg(long)]
    pub list: bool,
}

fn seconds(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|seconds| *seconds > 0.0 && *seconds <= 1e6)
        .ok_or("give a number of seconds, more than 0 and at most 1000000")
}

fn pixel(text: &str) -> Result<Pixel, &'static str> {
    let coordinate = |text: &str| text.trim().parse().ok();
    let pair = text
        .trim()
        .trim_matches(['(', ')', '[', ']'])
        .split_once(',');
    pair.and_then(|(x, y)| Some(Pixel::new(coordinate(x)?, coordinate(y)?)))
        .ok_or("write it as X,Y, in whole pixels from 0")
}
