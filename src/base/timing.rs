//! Nested timing scopes. While they are off, a scope costs one look at a thread-local flag.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::time::{Instant, SystemTime, UNIX_EPOCH};

use serde::{Deserialize, Serialize};

/// A long sweep's trace stops growing here; its statistics go on.
const MOST_EVENTS: usize = 200_000;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Statistics {
    pub count: u64,
    pub total: f64,
    pub min: f64,
    pub max: f64,
}

/// One run of a scope, in microseconds since the epoch.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Event {
    pub name: String,
    pub process: u32,
    pub start: f64,
    pub duration: f64,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Timings {
    /// Seconds, by the path of nested scopes such as `check/draw`.
    pub scopes: BTreeMap<String, Statistics>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub events: Vec<Event>,
}

impl Timings {
    pub(crate) fn is_empty(&self) -> bool {
        self.scopes.is_empty()
    }

    fn add(&mut self, path: &str, more: Statistics) {
        let sum = self.scopes.entry(path.to_owned()).or_insert(Statistics {
            count: 0,
            total: 0.0,
            ..more
        });
        *sum = Statistics {
            count: sum.count + more.count,
            total: sum.total + more.total,
            min: sum.min.min(more.min),
            max: sum.max.max(more.max),
        };
    }

    pub(crate) fn absorb(&mut self, other: Self) {
        other
            .scopes
            .iter()
            .for_each(|(path, statistics)| self.add(path, *statistics));
        self.events.extend(
            other
                .events
                .into_iter()
                .take(MOST_EVENTS.saturating_sub(self.events.len())),
        );
    }

    /// The Trace Event format, which Perfetto and chrome://tracing open.
    pub(crate) fn trace(&self) -> serde_json::Value {
        let origin = self
            .events
            .iter()
            .map(|event| event.start)
            .fold(f64::INFINITY, f64::min);
        let event = |event: &Event| serde_json::json!({ "name": event.name, "ph": "X", "pid": event.process, "tid": event.process, "ts": event.start - origin, "dur": event.duration });
        serde_json::json!({ "traceEvents": self.events.iter().map(event).collect::<Vec<_>>() })
    }
}

struct Collector {
    open: Vec<&'static str>,
    timings: Timings,
    /// One instant on both clocks, so that processes share a time line and scopes nest exactly.
    origin: (Instant, f64),
}

thread_local! {
    static ON: Cell<bool> = const { Cell::new(false) };
    static COLLECTOR: RefCell<Collector> = RefCell::new(Collector {
        open: Vec::new(),
        timings: Timings::default(),
        origin: (Instant::now(), SystemTime::now().duration_since(UNIX_EPOCH).map_or(0.0, |since| since.as_micros() as f64)),
    });
}

pub(crate) fn turn(on: bool) {
    ON.set(on);
}

/// What this thread has measured since the last call.
pub(crate) fn take() -> Timings {
    if ON.get() {
        COLLECTOR.with_borrow_mut(|collector| std::mem::take(&mut collector.timings))
    } else {
        Timings::default()
    }
}

#[must_use = "a scope ends when it is dropped"]
pub(crate) struct Scope(Option<Instant>);

pub(crate) fn scope(name: &'static str) -> Scope {
    Scope(ON.get().then(|| {
        COLLECTOR.with_borrow_mut(|collector| collector.open.push(name));
        Instant::now()
    }))
}

impl Drop for Scope {
    fn drop(&mut self) {
        let Some(started) = self.0 else { return };
        let seconds = started.elapsed().as_secs_f64();
        COLLECTOR.with_borrow_mut(
            |Collector {
                 open,
                 timings,
                 origin,
             }| {
                timings.add(
                    &open.join("/"),
                    Statistics {
                        count: 1,
                        total: seconds,
                        min: seconds,
                        max: seconds,
                    },
                );
                let name = open.pop().unwrap_or_default().to_owned();
                if timings.events.len() < MOST_EVENTS {
                    let start = origin.1 + (started - origin.0).as_secs_f64() * 1e6;
                    timings.events.push(Event {
                        name,
                        process: std::process::id(),
                        start,
                        duration: seconds * 1e6,
                    });
                }
            },
        );
    }
}
