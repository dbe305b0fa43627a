//! A worker process: reads orders, and keeps its device and pipelines between them.

use std::cell::{Cell, RefCell};
use std::io::{BufRead, BufWriter, Write};
use std::rc::Rc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{Duration, Instant};

use super::protocol::{Message, Order};
use super::session::{Session, Uplink};
use crate::process;

/// Set in the environment of a process that is to be a worker.
pub(crate) const VARIABLE: &str = "RENDERCHECK_WORKER";

/// Starts each message, so that whatever a driver prints is not taken for one.
pub(super) const MARK: &str = "\u{1e}";

/// Outcomes wait at most this long to be sent together.
const PATIENCE: Duration = Duration::from_millis(50);

static CHILD: AtomicU32 = AtomicU32::new(0);

struct Pipe {
    out: RefCell<BufWriter<std::io::Stdout>>,
    flushed: Cell<Instant>,
    /// The case that the main process would blame for a crash.
    announced: Cell<Option<usize>>,
}

impl Pipe {
    fn flush(&self) {
        if self.out.borrow_mut().flush().is_err() {
            leave();
        }
        self.flushed.set(Instant::now());
    }
}

impl Uplink for Pipe {
    fn send(&self, message: Message) {
        let due = self.flushed.get().elapsed() > PATIENCE;
        let urgent = match message {
            Message::Alive(case) if self.announced.replace(Some(case)) == Some(case) && !due => return,
            Message::Alive(_) => true,
            Message::Child(child) => {
                CHILD.store(child.map_or(0, |(process, _)| process), Ordering::Relaxed);
                true
            }
            Message::Done(..) => self.announced.take().is_some(),
            Message::Adapter(_) => false,
        };
        let line = serde_json::to_string(&message).unwrap_or_default();
        if writeln!(self.out.borrow_mut(), "{MARK}{line}").is_err() {
            leave();
        }
        if urgent || due {
            self.flush();
        }
    }
}

fn leave() -> ! {
    if let child @ 1.. = CHILD.load(Ordering::Relaxed) {
        process::kill_group(child);
    }
    process::exit_now(0)
}

/// Never returns if this process was started as a worker.
pub(crate) fn serve_if_asked() {
    if std::env::var_os(VARIABLE).is_none() {
        return;
    }
    process::word_panics_plainly();
    keep_freed_memory();
    let (sender, orders) = std::sync::mpsc::channel();
    // However the main process ends, the pipe closes; this thread notices even if a driver hangs.
    std::thread::spawn(move || {
        drop(std::io::stdin().lock().lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
        leave()
    });
    let out = RefCell::new(BufWriter::with_capacity(1 << 16, std::io::stdout()));
    let pipe = Rc::new(Pipe { out, flushed: Cell::new(Instant::now()), announced: Cell::new(None) });
    let mut session = Session::new(pipe.clone(), true);
    for order in orders.iter().map_while(|line| serde_json::from_str::<Order>(&line).ok()) {
        crate::logging::collect(order.options.verbosity);
        session.fulfil(&order);
        pipe.flush();
    }
    leave()
}

/// glibc would hand each batch's frames back to the kernel and fault them in again for the next.
fn keep_freed_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: `mallopt` only sets numbers, and no other thread exists yet.
    unsafe {
        libc::mallopt(libc::M_TRIM_THRESHOLD, 64 << 20);
        libc::mallopt(libc::M_MMAP_THRESHOLD, 16 << 20);
    }
}
