//! The `rendercheck` command.

fn main() -> std::process::ExitCode {
    rendercheck::command_line()
}
