//! Suites whose golden is made to look like a driver's doing.

use crate::support::Project;

pub(super) fn portable(case: &str) -> Project {
    let project = Project::with_case(case);
    project.write("rendercheck.toml", "golden = 'portable'");
    project
}

pub(super) fn sidecar_line(project: &Project, key: &str) -> String {
    let start = format!("{key} = ");
    let sidecar = project.text("golden/a.toml");
    let line = sidecar.lines().find(|line| line.starts_with(&start));
    line.unwrap().to_owned()
}

/// Both are blessed. The sidecar of `project` then vouches for the picture of `other`.
pub(super) fn take_picture(project: &Project, other: &Project) {
    let own_digest = sidecar_line(project, "pixels");
    let other_digest = sidecar_line(other, "pixels");
    project.write("golden/a.png", other.read("golden/a.png"));
    project.edit("golden/a.toml", &own_digest, &other_digest);
}
