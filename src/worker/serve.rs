//! A worker process: reads assignments, and keeps its device and pipelines between them.

use std::cell::{Cell, RefCell};
use std::io::{BufRead, BufWriter, Stdout, Write};
use std::panic::AssertUnwindSafe;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use serde::Serialize;

use super::protocol::{Assignment, Instruction, MARK, Message, PIPE_BYTES, Request};
use crate::base::process::{self, WORKER_VARIABLE};
use crate::base::programs::{self, ProgramEvent};
use crate::base::{logging, panics};
use crate::render::gpu::Steering;
use crate::results::AdapterInfo;
use crate::task::{self, CaseTask, Listener, Order, Session, SuiteTask};

/// Replies wait at most this long to be sent together.
const PATIENCE: Duration = Duration::from_millis(50);

/// How many cores are this worker's own.
static CORES: AtomicUsize = AtomicUsize::new(1);

/// Never returns if this process was started as a worker.
pub(crate) fn serve_if_asked() {
    if std::env::var_os(WORKER_VARIABLE).is_none() {
        return;
    }
    panics::report_plainly();
    keep_freed_memory();
    programs::report_to(report_program);
    let instructions = read_in_background();
    let pipe = Pipe::new();
    let mut session = Session::new(&pipe, Steering::Allowed);
    for instruction in instructions {
        let Instruction::Work(assignment) = instruction else {
            pipe.send_now(&Notice::Dismissed(session.dismiss_engines()));
            continue;
        };
        // Nothing that the panic may have left half done is used again.
        let fulfilled = std::panic::catch_unwind(AssertUnwindSafe(|| {
            fulfil(&mut session, &assignment, &pipe)
        }));
        if fulfilled.is_err() {
            pipe.send_now(&Notice::Panicked(panics::latest()));
            break;
        }
        pipe.flush();
    }
    leave()
}

/// However the main process ends, the pipe closes. A thread of its own notices that even if a driver hangs.
///
/// A grant of cores takes effect at once, and is not passed on.
fn read_in_background() -> Receiver<Instruction> {
    let (sender, instructions) = mpsc::channel();
    std::thread::spawn(move || {
        for line in std::io::stdin().lock().lines().map_while(Result::ok) {
            match serde_json::from_str(&line) {
                Ok(Instruction::Cores(count)) => CORES.store(count, Ordering::Relaxed),
                Ok(instruction) => drop(sender.send(instruction)),
                Err(_) => break,
            }
        }
        leave()
    });
    instructions
}

fn leave() -> ! {
    programs::kill_all();
    process::exit_now(0)
}

fn line_of(message: &impl Serialize) -> String {
    format!(
        "{MARK}{}\n",
        serde_json::to_string(message).unwrap_or_default()
    )
}

/// At once, ahead of any replies that wait.
fn report_program(event: ProgramEvent) {
    let line = line_of(&Notice::Program(event));
    drop(std::io::stdout().write_all(line.as_bytes()));
}

/// glibc would hand each batch's frames back to the kernel and fault them in again for the next.
fn keep_freed_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: `mallopt` only sets numbers, and no other thread is at work yet.
    unsafe {
        libc::mallopt(libc::M_TRIM_THRESHOLD, 64 << 20);
        libc::mallopt(libc::M_MMAP_THRESHOLD, 16 << 20);
    }
}

fn fulfil(session: &mut Session<'_>, Assignment { request, order }: &Assignment, pipe: &Pipe) {
    logging::collect(order.setup.verbosity);
    match request {
        Request::Run(task) => check(session, task, order, pipe),
        Request::Bless(task) => check(session, task, order, pipe),
        Request::Audit(task) => check(session, task, order, pipe),
        Request::Triage(task) => check(session, task, order, pipe),
        Request::Render(task) => answer(session, task, order, pipe),
        Request::Inspect(task) => answer(session, task, order, pipe),
        Request::Replay(task) => answer(session, task, order, pipe),
        Request::Suggest(task) => answer(session, task, order, pipe),
        Request::Fill => pipe.done(0, session.fill_folder(&order.suite, &order.setup)),
        Request::Probe(choice) => pipe.done(0, session.probe(*choice)),
    }
}

fn check(session: &mut Session<'_>, task: &impl SuiteTask, order: &Order, pipe: &Pipe) {
    task::check_cases(session, task, order, &mut |place, checked| {
        pipe.done(place, checked)
    });
}

/// Such an order has one case.
fn answer(session: &mut Session<'_>, task: &impl CaseTask, order: &Order, pipe: &Pipe) {
    pipe.done(
        0,
        session.answer(task, &order.suite, &order.setup, &order.cases[0]),
    );
}

/// A message that holds no reply.
type Notice = Message<()>;

/// The way back to the main process. A write for each case would cost more than drawing it, so most wait.
struct Pipe {
    out: RefCell<BufWriter<Stdout>>,
    flushed: Cell<Instant>,
    /// The case that the main process would blame for a crash.
    blamed: Cell<Option<usize>>,
}

impl Pipe {
    fn new() -> Self {
        Self {
            out: RefCell::new(BufWriter::with_capacity(PIPE_BYTES, std::io::stdout())),
            flushed: Cell::new(Instant::now()),
            blamed: Cell::new(None),
        }
    }

    fn done(&self, place: usize, reply: impl Serialize) {
        self.send(&Message::Done(place, reply));
        // It must not be blamed for what the next case does.
        if self.blamed.take().is_some() {
            self.flush();
        }
    }

    fn send(&self, message: &impl Serialize) {
        // In one piece, so that the buffer never passes on half a line.
        if self
            .out
            .borrow_mut()
            .write_all(line_of(message).as_bytes())
            .is_err()
        {
            leave();
        }
        if self.is_flush_due() {
            self.flush();
        }
    }

    fn send_now(&self, notice: &Notice) {
        self.send(notice);
        self.flush();
    }

    fn is_flush_due(&self) -> bool {
        self.flushed.get().elapsed() > PATIENCE
    }

    fn flush(&self) {
        if self.out.borrow_mut().flush().is_err() {
            leave();
        }
        self.flushed.set(Instant::now());
    }
}

impl Listener for Pipe {
    fn adapter(&self, info: AdapterInfo) {
        self.send(&Notice::Adapter(info));
    }

    fn alive(&self, place: usize) {
        let is_news = self.blamed.replace(Some(place)) != Some(place);
        if is_news || self.is_flush_due() {
            self.send_now(&Notice::Alive(place));
        }
    }

    fn failed(&self, place: usize, verdict: &str) {
        self.send_now(&Notice::Failed(place, verdict.to_owned()));
    }

    fn cores(&self) -> usize {
        CORES.load(Ordering::Relaxed)
    }
}
