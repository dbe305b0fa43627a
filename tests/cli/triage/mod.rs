//! Causes, on faults that were really drawn and on edited pictures.

mod causes;
mod commands;
mod false_alarms;
mod files;
mod findings;
mod gallery;
mod pictures;
mod scenes;
mod telling;
