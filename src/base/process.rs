//! How a process of ours ends, and what is kept of a child's output.

use std::io::Read;
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex};
use std::time::Duration;

/// Set in the environment of a process that is to be a worker.
pub(crate) const WORKER_VARIABLE: &str = "RENDERCHECK_WORKER";

/// How much of the end of a child's output is kept.
const TAIL_BYTES: usize = 4096;

/// How many of the lines kept go into a message.
const QUOTED_LINES: usize = 12;

/// How long to wait for the rest of an ended child's output. A process that it started may hold the pipe open.
const LAST_OUTPUT_WAIT: Duration = Duration::from_millis(200);

/// Starts a line of our own among the child's.
const MARK: &str = "[rendercheck] ";

/// Marks a complaint that graphics libraries print wherever there is no desktop session.
const HARMLESS_COMPLAINT: &str = "XDG_RUNTIME_DIR";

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
    /// Nothing is sent on it: it disconnects when the stream has ended.
    closed: Receiver<()>,
}

impl Tail {
    /// Reads `stream` on a thread of its own, so that the child never blocks on a full pipe.
    pub(crate) fn follow(stream: impl Read + Send + 'static) -> Self {
        let bytes = Arc::new(Mutex::new(Vec::new()));
        let (open, closed) = mpsc::channel();

        let shared = Arc::clone(&bytes);
        std::thread::spawn(move || {
            keep_end(stream, &shared);
            drop(open);
        });
        Self { bytes, closed }
    }

    /// Adds a line of our own, to part what the child has printed so far from what follows.
    pub(crate) fn mark(&self, line: &str) {
        if let Ok(mut bytes) = self.bytes.lock()
            && !bytes.is_empty()
        {
            bytes.extend(format!("\n{MARK}{line}\n").as_bytes());
            keep_last(&mut bytes);
        }
    }

    /// Its last lines, as the end of an error message. Call it once the child has ended.
    pub(crate) fn quoted(&self) -> String {
        let _ = self.closed.recv_timeout(LAST_OUTPUT_WAIT);

        let text = self.text();
        let mut lines: Vec<&str> = text.lines().filter(|line| is_worth_quoting(line)).collect();
        // The marks of cases in which it printed nothing would crowd out what it did print.
        lines.reverse();
        lines.dedup_by(|earlier, later| earlier.starts_with(MARK) && later.starts_with(MARK));
        lines.reverse();
        if lines.is_empty() {
            return String::new();
        }

        let first_quoted = lines.len().saturating_sub(QUOTED_LINES);
        let mut quoted = String::from("; its last output:");
        for line in &lines[first_quoted..] {
            quoted.push_str("\n  | ");
            quoted.push_str(line);
        }
        quoted
    }

    fn text(&self) -> String {
        match self.bytes.lock() {
            Ok(bytes) => String::from_utf8_lossy(&bytes).into_owned(),
            Err(_) => String::new(),
        }
    }
}

/// Reads all of `stream`, and keeps the latest bytes in `kept`.
fn keep_end(mut stream: impl Read, kept: &Mutex<Vec<u8>>) {
    let mut chunk = [0; TAIL_BYTES];
    while let Ok(count @ 1..) = stream.read(&mut chunk) {
        let Ok(mut kept) = kept.lock() else {
            return;
        };
        kept.extend_from_slice(&chunk[..count]);
        keep_last(&mut kept);
    }
}

fn keep_last(bytes: &mut Vec<u8>) {
    let excess = bytes.len().saturating_sub(TAIL_BYTES);
    bytes.drain(..excess);
}

fn is_worth_quoting(line: &str) -> bool {
    !line.trim().is_empty() && !line.contains(HARMLESS_COMPLAINT)
}
