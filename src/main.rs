//! The `rendercheck` command.

use std::process::ExitCode;

#[cfg(not(windows))]
fn main() -> ExitCode {
    rendercheck::command_line()
}

/// Windows gives the main thread an eighth of the stack that the limits on nesting were chosen for.
#[cfg(windows)]
fn main() -> ExitCode {
    const STACK_BYTES: usize = 8 << 20;
    const ERROR: u8 = 2;

    let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
    match thread.spawn(rendercheck::command_line) {
        Ok(running) => running.join().unwrap_or(ERROR.into()),
        Err(_) => rendercheck::command_line(),
    }
}
