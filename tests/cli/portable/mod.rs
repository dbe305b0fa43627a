//! A portable golden forgives a driver's freedom, and never a change of the scene.

mod built_in;
mod drivers;
mod forging;
mod own_shaders;
