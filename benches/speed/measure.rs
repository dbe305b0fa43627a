//! Measures the time and the memory that whole commands take.

use std::fs;
use std::ops::Range;
use std::process::{self, Child, Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

/// A time is the median of this many runs.
const TIMED_RUNS: usize = 7;

/// How long to wait between two readings of memory.
const SAMPLING_INTERVAL: Duration = Duration::from_millis(10);

/// One side of a race: commands that run at once, and the code that each must exit with.
pub(crate) struct Runner {
    commands: Vec<Command>,
    exit_code: i32,
}

impl Runner {
    pub(crate) fn single(command: Command, exit_code: i32) -> Self {
        Self::parallel(vec![command], exit_code)
    }

    pub(crate) fn parallel(commands: Vec<Command>, exit_code: i32) -> Self {
        Self {
            commands,
            exit_code,
        }
    }

    /// Runs the commands, and gives the seconds that they took by this clock.
    fn time(&mut self, clock: Clock) -> f64 {
        let started = Instant::now();
        let processor_before = processor_seconds_of_children();
        let children: Vec<Child> = self.commands.iter_mut().map(start).collect();

        for mut child in children {
            let status = child.wait().expect("the program was started");
            assert_eq!(status.code(), Some(self.exit_code));
        }
        match clock {
            Clock::Wall => started.elapsed().as_secs_f64(),
            Clock::Processor => processor_seconds_of_children() - processor_before,
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Clock {
    /// Until the last command has ended.
    Wall,
    /// On all cores together.
    Processor,
}

/// Of those that have ended, and of their children.
fn processor_seconds_of_children() -> f64 {
    /// `cutime` and `cstime`, among the fields of `stat` that follow the program's name.
    const FIELDS: Range<usize> = 13..15;
    const TICKS_A_SECOND: f64 = 100.0;

    let stat = read_process_file(process::id(), "stat");
    let (_, fields) = stat.rsplit_once(')').expect("this is Linux");
    let fields: Vec<&str> = fields.split_whitespace().collect();
    let ticks = fields[FIELDS]
        .iter()
        .filter_map(|field| field.parse::<f64>().ok());
    ticks.sum::<f64>() / TICKS_A_SECOND
}

fn start(command: &mut Command) -> Child {
    command.stdout(Stdio::null());
    command.stderr(Stdio::null());
    command.spawn().expect("the program starts")
}

fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

/// Prints the median times of alternating runs.
pub(crate) fn race(what: &str, ours: Runner, theirs: Runner) {
    race_by(Clock::Wall, what, ours, theirs);
}

pub(crate) fn race_by(clock: Clock, what: &str, mut ours: Runner, mut theirs: Runner) {
    // One run of each warms up, and is not counted.
    ours.time(clock);
    theirs.time(clock);

    let mut our_times = Vec::new();
    let mut their_times = Vec::new();
    for _ in 0..TIMED_RUNS {
        our_times.push(ours.time(clock));
        their_times.push(theirs.time(clock));
    }

    let our_time = median(our_times);
    let their_time = median(their_times);
    let ratio = our_time / their_time;
    println!("{what}: {our_time:.3} s against {their_time:.3} s, {ratio:.2}× the time");
}

/// Prints the peak memory of a command and its children.
pub(crate) fn peak_memory(what: &str, mut command: Command, exit_code: i32) -> Result<()> {
    let started = Instant::now();
    let processor_before = processor_seconds_of_children();
    let mut child = start(&mut command);

    let mut peak: f64 = 0.0;
    while child.try_wait()?.is_none() {
        peak = peak.max(megabytes_with_children(child.id()));
        thread::sleep(SAMPLING_INTERVAL);
    }

    let status = child.wait()?;
    ensure!(
        status.code() == Some(exit_code),
        "{what} ended otherwise than expected"
    );

    let seconds = started.elapsed().as_secs_f64();
    let processor = processor_seconds_of_children() - processor_before;
    println!("{what}: peak {peak:.0} MB in all processes, {seconds:.1} s, {processor:.1} s of CPU");
    Ok(())
}

/// The resident memory of a process and its children.
fn megabytes_with_children(process: u32) -> f64 {
    let kibibytes = resident_kibibytes(process).unwrap_or(0.0);
    let mut megabytes = kibibytes * 1024.0 / 1e6;

    let children = read_process_file(process, &format!("task/{process}/children"));
    for child in children.split_whitespace() {
        if let Ok(child) = child.parse() {
            megabytes += megabytes_with_children(child);
        }
    }
    megabytes
}

fn resident_kibibytes(process: u32) -> Option<f64> {
    let status = read_process_file(process, "status");
    let amount = status
        .lines()
        .find_map(|line| line.strip_prefix("VmRSS:"))?;
    amount.trim().trim_end_matches(" kB").parse().ok()
}

/// Empty if the process has ended meanwhile.
fn read_process_file(process: u32, name: &str) -> String {
    fs::read_to_string(format!("/proc/{process}/{name}")).unwrap_or_default()
}
