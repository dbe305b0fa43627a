//! Runs the real binary in temporary suites.

mod accepting;
#[cfg(target_os = "linux")]
mod action;
mod adapters;
mod assertions;
mod bad_input;
mod blind_spots;
mod ci;
mod drawing;
#[cfg(unix)]
mod external;
mod faults;
mod folders;
mod fuzz;
mod goldens;
mod history;
mod inspecting;
mod library;
mod ownership;
mod parameters;
mod passes;
mod portable;
#[cfg(target_os = "linux")]
mod served;
mod shaders;
mod shared_textures;
mod sharing;
mod stale_results;
mod structural;
mod suggesting;
mod support;
mod sweeps;
mod triage;
mod verdicts;
mod vertex_data;
