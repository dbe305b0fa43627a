//! Nested timing scopes. While they are off, a scope costs one look at a thread-local flag.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::time::{Instant, SystemTime, UNIX_EPOCH};

use serde::{Deserialize, Serialize};
use serde_json::json;

/// A long sweep's trace stops growing here; its statistics go on.
const MOST_EVENTS: usize = 200_000;

const MICROSECONDS_PER_SECOND: f64 = 1e6;

thread_local! {
    static ON: Cell<bool> = const { Cell::new(false) };
    static COLLECTOR: RefCell<ScopeCollector> = RefCell::new(ScopeCollector::new());
}

/// All the runs of one scope, in seconds.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Statistics {
    pub count: u64,
    pub total: f64,
    pub min: f64,
    pub max: f64,
}

impl Statistics {
    fn of_one_run(seconds: f64) -> Self {
        Self {
            count: 1,
            total: seconds,
            min: seconds,
            max: seconds,
        }
    }

    fn absorb(&mut self, more: Self) {
        self.count += more.count;
        self.total += more.total;
        self.min = self.min.min(more.min);
        self.max = self.max.max(more.max);
    }
}

/// One run of a scope, in microseconds since the epoch.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct TraceEvent {
    pub name: String,
    pub process: u32,
    pub start: f64,
    pub duration: f64,
}

impl TraceEvent {
    /// A "complete" event of the Trace Event format, timed from `origin`.
    fn to_json(&self, origin: f64) -> serde_json::Value {
        json!({
            "name": self.name,
            "ph": "X",
            "pid": self.process,
            "tid": self.process,
            "ts": self.start - origin,
            "dur": self.duration,
        })
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Timings {
    /// Seconds, by the path of nested scopes such as `check/draw`.
    pub scopes: BTreeMap<String, Statistics>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub events: Vec<TraceEvent>,
}

impl Timings {
    pub(crate) fn is_empty(&self) -> bool {
        self.scopes.is_empty()
    }

    fn add(&mut self, path: String, more: Statistics) {
        self.scopes
            .entry(path)
            .and_modify(|sum| sum.absorb(more))
            .or_insert(more);
    }

    pub(crate) fn absorb(&mut self, other: Self) {
        for (path, statistics) in other.scopes {
            self.add(path, statistics);
        }

        let room = MOST_EVENTS.saturating_sub(self.events.len());
        self.events.extend(other.events.into_iter().take(room));
    }

    /// The Trace Event format, which Perfetto and chrome://tracing open.
    pub(crate) fn trace(&self) -> serde_json::Value {
        let starts = self.events.iter().map(|event| event.start);
        let origin = starts.fold(f64::INFINITY, f64::min);

        let events: Vec<_> = self
            .events
            .iter()
            .map(|event| event.to_json(origin))
            .collect();
        json!({ "traceEvents": events })
    }
}

/// One instant on both clocks, so that processes share a time line and scopes nest exactly.
struct ClockOrigin {
    instant: Instant,
    microseconds_since_epoch: f64,
}

impl ClockOrigin {
    fn now() -> Self {
        let instant = Instant::now();
        let since_epoch = SystemTime::now()
            .duration_since(UNIX_EPOCH)
            .unwrap_or_default();
        Self {
            instant,
            microseconds_since_epoch: since_epoch.as_micros() as f64,
        }
    }

    /// In microseconds since the epoch.
    fn time_of(&self, instant: Instant) -> f64 {
        let seconds_later = (instant - self.instant).as_secs_f64();
        self.microseconds_since_epoch + seconds_later * MICROSECONDS_PER_SECOND
    }
}

/// What one thread has measured.
struct ScopeCollector {
    /// The scopes that have not ended, outermost first.
    open: Vec<&'static str>,
    timings: Timings,
    origin: ClockOrigin,
}

impl ScopeCollector {
    fn new() -> Self {
        Self {
            open: Vec::new(),
            timings: Timings::default(),
            origin: ClockOrigin::now(),
        }
    }

    fn close_innermost(&mut self, started: Instant, seconds: f64) {
        let path = self.open.join("/");
        self.timings.add(path, Statistics::of_one_run(seconds));

        let name = self.open.pop().unwrap_or_default();
        if self.timings.events.len() < MOST_EVENTS {
            self.timings.events.push(TraceEvent {
                name: name.to_owned(),
                process: std::process::id(),
                start: self.origin.time_of(started),
                duration: seconds * MICROSECONDS_PER_SECOND,
            });
        }
    }
}

/// Turns timing on or off for this thread.
pub(crate) fn turn(on: bool) {
    ON.set(on);
}

/// What this thread has measured since the last call.
pub(crate) fn take() -> Timings {
    if !ON.get() {
        return Timings::default();
    }
    COLLECTOR.with_borrow_mut(|collector| std::mem::take(&mut collector.timings))
}

#[must_use = "a scope ends when it is dropped"]
pub(crate) struct Scope {
    /// `None` if timing is off.
    started: Option<Instant>,
}

pub(crate) fn scope(name: &'static str) -> Scope {
    if !ON.get() {
        return Scope { started: None };
    }

    COLLECTOR.with_borrow_mut(|collector| collector.open.push(name));
    Scope {
        started: Some(Instant::now()),
    }
}

impl Drop for Scope {
    fn drop(&mut self) {
        let Some(started) = self.started else {
            return;
        };
        let seconds = started.elapsed().as_secs_f64();
        COLLECTOR.with_borrow_mut(|collector| collector.close_innermost(started, seconds));
    }
}
