//! Child processes that can be ended together with everything they started.

use std::io::Read;
use std::process::Command;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde::{Deserialize, Serialize};

/// Set in the environment of a process that is to be a worker.
pub(crate) const WORKER_VARIABLE: &str = "RENDERCHECK_WORKER";

/// A user's program that is running, in a process group of its own.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct RunningProgram {
    pub group: u32,
    pub time_limit: Duration,
}

/// Gives the child a process group, which also keeps the terminal's Ctrl-C from reaching it first.
pub(crate) fn in_own_group(command: &mut Command) -> &mut Command {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    command
}

pub(crate) fn kill_group(leader: u32) {
    #[cfg(unix)]
    // SAFETY: `kill` takes no pointers; a group that is gone already gives an error and no more.
    unsafe {
        libc::kill(-(leader as i32), libc::SIGKILL);
    }
    #[cfg(not(unix))]
    drop(
        Command::new("taskkill")
            .args(["/T", "/F", "/PID", &leader.to_string()])
            .output(),
    );
}

/// Leaves without running the drivers' exit handlers, which are slow and can hang.
pub(crate) fn exit_now(code: i32) -> ! {
    #[cfg(unix)]
    // SAFETY: `_exit` has no preconditions.
    unsafe {
        libc::_exit(code)
    }
    #[cfg(not(unix))]
    std::process::exit(code)
}

/// The end of what a child prints, however much that is.
pub(crate) struct Tail {
    bytes: Arc<Mutex<Vec<u8>>>,
    closed: std::sync::mpsc::Receiver<()>,
}

impl Tail {
    pub(crate) fn follow(mut stream: impl Read + Send + 'static) -> Self {
        const KEPT: usize = 4096;
        let (bytes, (open, closed)) =
            (Arc::new(Mutex::new(Vec::new())), std::sync::mpsc::channel());
        let shared = bytes.clone();
        std::thread::spawn(move || {
            let (_open, mut chunk) = (open, [0; KEPT]);
            while let Ok(count @ 1..) = stream.read(&mut chunk) {
                let Ok(mut bytes) = shared.lock() else { return };
                bytes.extend_from_slice(&chunk[..count]);
                let excess = bytes.len().saturating_sub(KEPT);
                bytes.drain(..excess);
            }
        });
        Self { bytes, closed }
    }

    /// Its last lines, as the end of an error message. Call it once the child has ended.
    pub(crate) fn quoted(&self) -> String {
        let _ = self.closed.recv_timeout(Duration::from_millis(200));
        let text = self
            .bytes
            .lock()
            .map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
            .unwrap_or_default();
        let lines: Vec<&str> = text
            .lines()
            .filter(|line| !line.trim().is_empty() && !line.contains("XDG_RUNTIME_DIR"))
            .collect();
        let last: String = lines[lines.len().saturating_sub(12)..]
            .iter()
            .map(|line| format!("\n  | {line}"))
            .collect();
        if last.is_empty() {
            last
        } else {
            format!("; its last output:{last}")
        }
    }
}
