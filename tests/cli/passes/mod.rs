//! Targets of every format and shape, compute, and what is said of a pass that went wrong.

mod blame;
mod compute;
mod files;
mod formats;
mod layers;
mod not_finite;
mod tracing;
mod views;

use crate::support::Project;

/// A case of 4 × 4 pixels with no golden, whose draws may name `s.wgsl`.
fn with_shader(shader: &str, rest: &str) -> Project {
    let project = Project::with_case(&crate::support::case([4, 4], rest));
    project.write("cases/s.wgsl", shader);
    project
}

#[track_caller]
fn passes_on_every_adapter(project: &Project) {
    for adapter in project.adapters() {
        project.run(&format!("run --adapter {adapter}")).exits(0);
    }
}

#[track_caller]
fn passes_or_opengl_lacks(project: &Project, what: &str) {
    for adapter in project.adapters() {
        let said = project.run(&format!("run --adapter {adapter}"));
        if adapter == "llvmpipe" {
            said.exits(2).says("llvmpipe lacks").says(what);
        } else {
            said.exits(0);
        }
    }
}
