//! A renderer that stays alive. It is sent one request at a time, so it need not queue any.

use std::cell::{OnceCell, RefCell};
use std::io::{self, BufRead, BufReader, PipeWriter, Read, Write};
use std::path::PathBuf;
use std::process::{ChildStdin, ChildStdout, Command, Stdio};
use std::rc::Rc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use tempfile::TempDir;

use super::SignOfLife;
use super::answer::{self, Said};
use crate::base::problem::{Problem, Result, problem};
use crate::base::process::Tail;
use crate::base::programs::{self, Program};

/// A longer line is passed on to the log in pieces.
const MOST_LINE_BYTES: u64 = 1 << 20;

/// How long an engine gets to end by itself, once its input or its output has closed.
const TIME_TO_END: Duration = Duration::from_secs(2);

pub(super) struct Engine {
    /// `None` once it has been given up.
    program: Option<Program>,
    /// Dropping it closes the engine's input.
    requests: Option<Sender<String>>,
    /// The lines that may be answers.
    lines: Receiver<String>,
    log: Tail,
    last_id: u64,
    last_case: serde_json::Value,
    unanswered: Option<Rc<Question>>,
}

/// Where a frame is to appear.
pub(super) struct OutputFile {
    pub path: PathBuf,
    /// It lasts until the engine has answered, even if nobody wants that frame any more.
    pub scratch: TempDir,
}

struct Question {
    id: u64,
    output: Rc<OutputFile>,
    time_limit: Duration,
    answer: OnceCell<Result<()>>,
}

/// A request that has been sent. Whoever sends the next waits for its answer first, and leaves it here.
pub(super) struct Ticket {
    engine: Rc<RefCell<Engine>>,
    question: Rc<Question>,
}

impl Ticket {
    pub(super) fn answer(&self, alive: SignOfLife<'_>) -> Result<()> {
        loop {
            match self.question.answer.get() {
                Some(answer) => return answer.clone(),
                None => self.engine.borrow_mut().settle(alive),
            }
        }
    }

    /// The end of the engine's log, fit to end a message.
    pub(super) fn printed(&self) -> String {
        self.engine.borrow().log.quoted()
    }
}

impl Engine {
    pub(super) fn start(mut command: Command) -> io::Result<Self> {
        let (log_reader, log_writer) = io::pipe()?;
        command.stdin(Stdio::piped()).stdout(Stdio::piped());
        command.stderr(log_writer.try_clone()?);
        let mut program = Program::spawn_lasting(command)?;

        let input = program
            .child
            .stdin
            .take()
            .ok_or(io::ErrorKind::BrokenPipe)?;
        let output = program
            .child
            .stdout
            .take()
            .ok_or(io::ErrorKind::BrokenPipe)?;
        let (requests, unsent) = mpsc::channel();
        let (heard, lines) = mpsc::channel();
        // On a thread, since writing to an engine that hangs would block.
        std::thread::Builder::new().spawn(move || send_all(&unsent, input))?;
        std::thread::Builder::new().spawn(move || sort_lines(output, &heard, log_writer))?;

        Ok(Self {
            program: Some(program),
            requests: Some(requests),
            lines,
            log: Tail::follow(log_reader),
            last_id: 0,
            last_case: serde_json::Value::Null,
            unanswered: None,
        })
    }

    /// The last request must have been settled.
    pub(super) fn ask(
        engine: &Rc<RefCell<Self>>,
        mut request: serde_json::Value,
        output: Rc<OutputFile>,
        time_limit: Duration,
    ) -> Ticket {
        let mut this = engine.borrow_mut();
        if this.last_case != request["case"] {
            this.last_case = request["case"].clone();
            this.log.mark(&format!("asked for {}", this.last_case));
        }
        this.last_id += 1;
        request["id"] = this.last_id.into();
        if let Some(requests) = &this.requests {
            // If the engine is gone, waiting for the answer says so.
            drop(requests.send(format!("{request}\n")));
        }

        let question = Rc::new(Question {
            id: this.last_id,
            output,
            time_limit,
            answer: OnceCell::new(),
        });
        this.unanswered = Some(question.clone());
        Ticket {
            engine: engine.clone(),
            question,
        }
    }

    /// Waits for the answer to the last request, if that is still open.
    pub(super) fn settle(&mut self, alive: SignOfLife<'_>) {
        if let Some(question) = self.unanswered.take() {
            let answer = self.wait_for_answer(&question, alive);
            question.answer.get_or_init(|| answer);
        }
    }

    pub(super) fn is_running(&mut self) -> bool {
        self.program
            .as_mut()
            .is_some_and(|program| program.status().is_none())
    }

    fn wait_for_answer(&mut self, question: &Question, alive: SignOfLife<'_>) -> Result<()> {
        let started = Instant::now();
        let mut has_ended = false;
        while started.elapsed() < question.time_limit {
            alive();
            match self.lines.recv_timeout(programs::LONGEST_WAIT) {
                Ok(line) => {
                    if let Some(answer) = self.hear(&line, question) {
                        return answer;
                    }
                }
                // Its children may hold the pipe open. Its answer may be in there still, so it gets one more wait.
                Err(RecvTimeoutError::Timeout) if !has_ended => has_ended = !self.is_running(),
                Err(_) => return Err(self.crash(alive)),
            }
        }

        let seconds = question.time_limit.as_secs_f64();
        let help = "it must print {\"id\": N} on a line of its own, and flush it; raise `timeout` if it needs longer";
        Err(self
            .give_up(&format!("it timed out after {seconds} s"))
            .help(help))
    }

    /// `None` for a line of its log.
    fn hear(&mut self, line: &str, question: &Question) -> Option<Result<()>> {
        let id = question.id;
        match answer::read(line, id, &|| question.output.path.exists()) {
            Said::Log => None,
            Said::Drawn => Some(Ok(())),
            Said::Failed(why) => Some(Err(problem!("{why}{}", self.log.quoted()))),
            Said::Garbled => {
                let problem = self.give_up(&format!(
                    "its answer to request {id} is garbled, or repeats an earlier one: {line}"
                ));
                Some(Err(problem.help(format!(
                    "it must print {{\"id\": {id}}} once, as JSON"
                ))))
            }
        }
    }

    fn crash(&mut self, alive: SignOfLife<'_>) -> Problem {
        let what = match self.wait_for_end(alive) {
            Some(status) => format!("it ended with {status} before it answered"),
            None => "it closed its output before it answered".to_owned(),
        };
        self.give_up(&what)
            .help("with `serve`, it must answer every request until its input closes")
    }

    fn wait_for_end(&mut self, alive: SignOfLife<'_>) -> Option<std::process::ExitStatus> {
        let child = &mut self.program.as_mut()?.child;
        programs::wait(child, Instant::now(), TIME_TO_END, alive)
    }

    fn give_up(&mut self, what: &str) -> Problem {
        self.program = None;
        problem!("{what}{}", self.log.quoted())
    }

    /// Closes its input, and gives it time to tidy up. What is left of it then is ended.
    ///
    /// Returns what went wrong, if it ended badly: that is where a leak checker speaks.
    pub(super) fn dismiss(&mut self) -> Option<Problem> {
        self.requests = None;
        let status = self.wait_for_end(&|| {});
        self.program = None;
        let failure = status.filter(|status| !status.success())?;
        Some(self.give_up(&format!("it ended with {failure} after its last frame")))
    }
}

fn send_all(requests: &Receiver<String>, mut input: ChildStdin) {
    for request in requests {
        if input.write_all(request.as_bytes()).is_err() {
            return;
        }
    }
}

fn sort_lines(output: ChildStdout, possible_answers: &Sender<String>, mut log: PipeWriter) {
    let mut output = BufReader::new(output);
    let mut bytes = Vec::new();
    while let Ok(1..) = output
        .by_ref()
        .take(MOST_LINE_BYTES)
        .read_until(b'\n', &mut bytes)
    {
        let (text, _) = encoding_rs::UTF_8.decode_with_bom_removal(&bytes);
        let line = text.trim();
        if !answer::is_plain_answer(line) {
            drop(log.write_all(&bytes));
        }
        if answer::may_be_answer(line) {
            drop(possible_answers.send(line.to_owned()));
        }
        bytes.clear();
    }
}
