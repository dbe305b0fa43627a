//! Draws a mesh, to see what became of its data.

use crate::support::{Project, Said, case};

pub(super) fn floats(numbers: &[f32]) -> Vec<u8> {
    numbers
        .iter()
        .flat_map(|number| number.to_le_bytes())
        .collect()
}

/// A mesh over the whole of a 16 × 16 frame, with a shader that looks at what it is given.
pub(super) struct Probe {
    project: Project,
    case_keys: &'static str,
    draw_keys: String,
}

impl Probe {
    pub(super) fn new(draw_keys: &str) -> Self {
        Self {
            project: Project::new(),
            case_keys: "",
            draw_keys: draw_keys.to_owned(),
        }
    }

    /// Adds a file beside the case.
    pub(super) fn with_file(self, name: &str, bytes: impl AsRef<[u8]>) -> Self {
        self.project.write(&format!("cases/{name}"), bytes);
        self
    }

    pub(super) fn on_srgb_target(mut self) -> Self {
        self.case_keys = "format = 'rgba8unorm-srgb'";
        self
    }

    /// The case passes if the condition `holds` of the shader's `input`.
    pub(super) fn run(&self, input: &str, holds: &str) -> Said {
        let Self {
            project,
            case_keys,
            draw_keys,
        } = self;
        let shader = format!(
            "@fragment fn f(@location(0) @interpolate(flat) {input}) -> @location(0) vec4f {{
                return vec4f(0.0, f32({holds}), 0.0, 1.0);
            }}"
        );
        let rest = format!(
            "{case_keys}
            expect = [{{ kind = 'fill', color = 'lime' }}]
            [[draw]]
            kind = 'mesh'
            shader = 's.wgsl'
            {draw_keys}"
        );

        project.write("cases/s.wgsl", shader);
        project.write("cases/a.toml", case([16, 16], &rest));
        project.run("run")
    }
}

/// Draws a mesh file with no shader of the case's own. `case_keys` has the assertions.
pub(super) fn draw_file(name: &str, contents: &str, case_keys: &str) -> Said {
    let rest = format!(
        "{case_keys}
        draw = [{{ kind = 'mesh', file = '{name}' }}]"
    );
    let project = Project::with_case(&case([16, 16], &rest));
    project.write(&format!("cases/{name}"), contents);
    project.run("run")
}
