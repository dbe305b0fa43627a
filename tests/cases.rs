//! Each shipped case as a test of its own.

fn main() -> std::process::ExitCode {
    rendercheck::harness(concat!(env!("CARGO_MANIFEST_DIR"), "/cases"))
}
