//! The list of commands. The doc comments here are the text of `--help`.

use clap::{Parser, Subcommand};

use super::bless::BlessArgs;
use super::compare::CompareArgs;
use super::history::HistoryArgs;
use super::init::InitArgs;
use super::inspect::InspectArgs;
use super::merge::MergeArgs;
use super::options::{Global, Selection};
use super::render::RenderArgs;
use super::replay::ReplayArgs;
use super::review::ReviewArgs;
use super::run::RunArgs;
use super::suggest::SuggestArgs;
use super::triage::TriageArgs;

/// Render-regression tests that name the cause of a failure
#[derive(Parser)]
#[command(
    name = "rendercheck",
    version,
    after_help = "\
Examples:
  rendercheck run --images out --goldens tests/snapshots
                                   check a folder of your own frames
  rendercheck init                 make a first suite here
  rendercheck run cases/           check it
  rendercheck bless cases/         accept its frames as goldens
  rendercheck triage bug.png --reference good.png

Exit codes: 0 all held, 1 a check failed, 2 something could not be checked."
)]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub global: Global,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Check cases; never writes a golden
    #[command(after_help = "\
Examples:
  rendercheck run --images out --goldens tests/snapshots
  rendercheck run cases/
  rendercheck run cases/ --filter seam --set shift=-0.5
  rendercheck run cases/menu.toml --image screenshot.png
  rendercheck run cases/tiles.toml --sweep pan=0..1 --search")]
    Run(RunArgs),
    /// Accept new and changed frames as goldens
    #[command(after_help = "\
Examples:
  rendercheck bless cases/ --reason \"new atlas padding\"
  rendercheck bless --prune --dry-run
  rendercheck bless --images out --goldens tests/snapshots --variant webgpu
  rendercheck bless --from downloaded/reports")]
    Bless(BlessArgs),
    /// Write a case's frame, and check nothing
    #[command(after_help = "\
Example:
  rendercheck render cases/seam.toml --set shift=-0.5 -o seam.png")]
    Render(RenderArgs),
    /// Compare two images or two folders, and say why they differ
    #[command(after_help = "\
Examples:
  rendercheck compare good.png bad.png --out why/
  rendercheck compare good/ new/ --channel 2 --pixels 0.1%")]
    Compare(CompareArgs),
    /// Name the cause of a fault in an image or a case
    #[command(after_help = "\
Examples:
  rendercheck triage screenshot.png
  rendercheck triage fixed.png --before bug.png --reference original.png
  rendercheck triage cases/seam.toml --before HEAD~3")]
    Triage(TriageArgs),
    /// Show a case's draws, one pixel's history, or the colours of any picture
    #[command(after_help = "\
Examples:
  rendercheck inspect cases/seam.toml --pixel 47,20
  rendercheck inspect out/menu.png --row 20")]
    Inspect(InspectArgs),
    /// Print assertions that hold on a frame, as TOML to paste
    #[command(after_help = "\
Examples:
  rendercheck suggest cases/menu.toml
  rendercheck suggest out/menu.png")]
    Suggest(SuggestArgs),
    /// List the commits that changed a golden, and what each did to it
    #[command(after_help = "\
Examples:
  rendercheck history cases/menu.toml
  rendercheck history tests/snapshots/menu.png")]
    History(HistoryArgs),
    /// Put classic faults into every case, and list those that go unnoticed
    #[command(after_help = "\
Example:
  rendercheck audit cases/")]
    Audit(Selection),
    /// Draw a frame of a bundle again, and say whether it is the same
    #[command(after_help = "\
Example:
  rendercheck run cases/ --bundle
  rendercheck replay reports/flicker/replay.rcbundle --frame 39")]
    Replay(ReplayArgs),
    /// Step through the last run's changes, and accept or reject each
    #[command(after_help = "\
Examples:
  rendercheck review
  rendercheck review --serve")]
    Review(ReviewArgs),
    /// Join the reports of a run's shards into one
    #[command(after_help = "\
Example:
  rendercheck merge shard-1/ shard-2/ --out reports/")]
    Merge(MergeArgs),
    /// Make a working suite
    #[command(after_help = "\
Examples:
  rendercheck init
  rendercheck init --images out --goldens tests/snapshots
  rendercheck init --template atlas-bleed-linear")]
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
