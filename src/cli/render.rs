//! `render`.

use super::args::{Global, Render};
use super::output::Output;
use super::select;
use crate::paths;
use crate::problem::{Result, problem};
use crate::report::terminal::{self, GOOD};
use crate::runner::protocol::Task;

pub(super) fn render(args: &Render, global: &Global, output: Output) -> Result<u8> {
    let file = paths::absolute(&args.output);
    if !paths::has_extension(&file, "png") {
        return Err(problem!("frames are written as PNG, but {} is not named .png", paths::shown(&file)));
    }
    let (outcome, adapter) = select::run_one(&args.case, &args.overrides, global, |_, _| Task::Render {
        output: file.clone(),
        triptych: args.triptych,
        frame: args.frame,
    })?;
    output.text(
        &(terminal::adapter(&adapter)
            + &terminal::remarks_of(&outcome)
            + &terminal::status(GOOD, "Wrote", &paths::shown(&file))),
    );
    output.json(
        &serde_json::json!({ "version": crate::outcome::VERSION, "adapter": adapter, "output": paths::shown(&file) }),
    );
    Ok(0)
}
