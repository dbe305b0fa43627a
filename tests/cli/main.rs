//! Runs the real binary in temporary suites.

mod bad_input;
mod ci;
mod drawing;
#[cfg(unix)]
mod external;
mod faults;
mod fuzz;
mod goldens;
mod library;
mod project;
mod shaders;
mod sweeps;
mod triage;
