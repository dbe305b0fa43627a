//! Render-regression tests that name the cause of a failure.
//!
//! Most users want the `rendercheck` command. This library is for Rust tests: [`Case`] holds a
//! frame from your own renderer against a case and its golden, and [`harness`] makes each case of
//! a suite a test of its own.
//!
//! ```no_run
//! # fn draw_menu() -> image::RgbaImage { image::RgbaImage::new(1, 1) }
//! let frame = draw_menu();
//! rendercheck::Case::open("tests/cases/menu.toml")?.check_image(&frame)?;
//! # Ok::<(), rendercheck::Error>(())
//! ```
//!
//! With `RENDERCHECK_BLESS=1` in the environment, both accept new and changed frames as goldens.

// Much of the earlier layers serves only the command. The default build still finds what is truly dead.
#![cfg_attr(
    not(feature = "cli"),
    allow(dead_code, unused_imports, reason = "only the command uses it")
)]

// The layers. Each imports only those before it, which `tests/layers.rs` checks. The blank lines keep
// rustfmt from sorting them.
mod base;

mod picture;

mod disk;

mod diagnose;

mod scene;

mod results;

mod input;

mod case;

mod shader;

mod resolve;

mod render;

mod golden;

mod judge;

mod report;

mod task;

mod worker;

#[cfg(feature = "cli")]
mod cli;

mod api;

pub use api::{Case, Error, harness};
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::command_line;
pub use picture::raw::PixelFormat;
