//! Runs the real binary in temporary suites.

mod accepting;
mod adapters;
mod assertions;
mod bad_input;
mod blind_spots;
mod ci;
mod drawing;
#[cfg(unix)]
mod external;
mod faults;
mod fuzz;
mod goldens;
mod inspecting;
mod library;
mod ownership;
mod parameters;
mod portable;
mod shaders;
mod stale_results;
mod support;
mod sweeps;
mod triage;
mod vertex_data;
