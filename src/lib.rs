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

mod api;
mod audit;
mod case;
mod cli;
mod color;
mod diagnose;
mod disk;
mod expect;
mod fault;
mod frame;
mod geometry;
mod git;
mod golden;
mod input;
mod inspect;
mod limits;
mod logging;
mod outcome;
mod paths;
mod problem;
mod process;
mod render;
mod replay;
mod report;
mod resolve;
mod runner;
mod scene;
mod shader;
mod suite;
mod sweep;
#[cfg(test)]
mod testing;
mod timing;
mod words;

pub use api::{Case, Error, harness};
#[doc(hidden)]
pub use cli::command_line;
pub use frame::raw::PixelFormat;
