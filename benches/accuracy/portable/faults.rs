//! The faults that are put into random scenes. Each has a parameter, which is 0 in a sound scene.

/// A fault, and the value of a scene's parameter that puts it in.
pub(super) struct Fault {
    pub name: &'static str,
    pub parameter: &'static str,
    value: &'static str,
}

impl Fault {
    pub(super) const fn new(
        name: &'static str,
        parameter: &'static str,
        value: &'static str,
    ) -> Self {
        Self {
            name,
            parameter,
            value,
        }
    }

    pub(super) fn put_into(&self, scene: &str) -> String {
        let Self {
            parameter, value, ..
        } = self;
        scene.replace(
            &format!(" {parameter} = 0"),
            &format!(" {parameter} = {value}"),
        )
    }
}

/// Every family has these.
pub(super) const COMMON: [Fault; 5] = [
    Fault::new("Quarter-pixel shift", "shift", "0.25"),
    Fault::new("Half-pixel shift", "shift", "-0.5"),
    Fault::new("Projection of width − 1", "short", "1"),
    Fault::new("One-pixel seam", "gap", "1"),
    Fault::new("An edge 0.02 px past a tie", "tie", "0.52"),
];

pub(super) const NO_MIPMAPS: Fault = Fault::new("Mipmaps left out", "nomips", "1");

/// The `params` of a sound scene that can have these faults, and the common ones.
pub(super) fn parameters(faults: &[Fault]) -> String {
    let mut names: Vec<&str> = COMMON
        .iter()
        .chain(faults)
        .map(|fault| fault.parameter)
        .collect();
    names.dedup();

    let zeros: Vec<String> = names.iter().map(|name| format!("{name} = 0")).collect();
    format!("params = {{ {} }}", zeros.join(", "))
}
