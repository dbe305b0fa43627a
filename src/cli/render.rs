//! `render`.

use super::args::{Global, RenderArgs};
use super::output::Output;
use super::select;
use crate::base::paths;
use crate::base::problem::{Result, problem};
use crate::report::terminal::{self, GOOD};
use crate::task::RenderRequest;
use crate::worker;

pub(super) fn render(args: &RenderArgs, global: &Global, output: Output) -> Result<u8> {
    let file = paths::absolute(&args.output);
    if !paths::has_extension(&file, "png") {
        return Err(problem!(
            "frames are written as PNG, but {} is not named .png",
            paths::shown(&file)
        ));
    }
    let case = select::one_case(&args.case, &args.overrides, global)?;
    let request = RenderRequest {
        output: file.clone(),
        triptych: args.triptych,
        frame: args.frame,
    };
    let (answer, adapter) = worker::ask(request, &case.suite, &case.file, &case.setup)?;
    output.text(
        &(terminal::adapter(&adapter)
            + &terminal::remarks(&case.file.name, &answer.warnings, &answer.log)
            + &terminal::status(GOOD, "Wrote", &paths::shown(&file))),
    );
    output.json(
        &serde_json::json!({ "version": crate::results::VERSION, "adapter": adapter, "output": paths::shown(&file) }),
    );
    Ok(0)
}
