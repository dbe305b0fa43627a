//! Each kind of task as a call, which pairs its request with its reply.

use std::path::PathBuf;
use std::time::Instant;

use serde::de::DeserializeOwned;

use super::pool::Work;
use super::{Pool, Request};
use crate::base::problem::{Result, problem};
use crate::case::adapter::AdapterChoice;
use crate::case::suite::Suite;
use crate::case::suite::config::Config;
use crate::case::suite::discover::{CaseFile, FrameStamps};
use crate::results::{AdapterInfo, CaseResult, Results};
use crate::task::{self, Answer, CaseTask, Checked, Setup, SuiteTask};

/// What a [`SuiteTask`] made of a suite's cases.
pub(crate) struct SuiteReply<Detail> {
    pub results: Results,
    /// In the order of the cases.
    pub details: Vec<Detail>,
}

/// Hears of the cases as they go. By default it does nothing about it.
pub(crate) trait Onlooker {
    /// Its diagnosis will take a while.
    fn case_failed(&self, _name: &str, _verdict: &str) {}
    /// With the adapter so far. A case that the tags leave out has no result.
    fn case_ended(&self, _result: Option<&CaseResult>, _adapter: &AdapterInfo) {}
}

impl Onlooker for () {}

impl Pool {
    pub(crate) fn check<T: SuiteTask + Into<Request>>(
        &mut self,
        task: T,
        suite: &Suite,
        cases: &[CaseFile],
        setup: &Setup,
        onlooker: &dyn Onlooker,
    ) -> SuiteReply<T::Detail> {
        let started = Instant::now();
        let mut in_order: Vec<Option<Checked<T::Detail>>> = cases.iter().map(|_| None).collect();
        let work = Work {
            suite,
            cases,
            setup,
            request: task.into(),
            on_failure: &|case, verdict| onlooker.case_failed(&case.name, verdict),
        };
        let adapter = self.run(&work, &mut |place, reply, adapter| {
            let checked: Option<Checked<T::Detail>> = reply.unwrap_or_else(|problem| {
                let mut result = task::unjudged(suite, &cases[place]);
                result.set_error(problem);
                result.adapter.clone_from(&adapter.name);
                Some(result.into())
            });
            onlooker.case_ended(checked.as_ref().map(|checked| &checked.result), adapter);
            in_order[place] = checked;
        });

        let mut results = Results {
            adapter,
            ..Results::default()
        };
        let mut details = Vec::new();
        for Checked { mut result, detail } in in_order.into_iter().flatten() {
            results.timings.absorb(result.timings.clone());
            // The trace is of the run, and would be written twice.
            result.timings.events = Vec::new();
            results.cases.push(result);
            details.push(detail);
        }
        results.filtered_out = cases.len() - results.cases.len();
        results.seconds = started.elapsed().as_secs_f64();
        SuiteReply { results, details }
    }
}

/// A problem with the case becomes the error.
pub(crate) fn check_one<T: SuiteTask + Into<Request>>(
    task: T,
    suite: &Suite,
    case: &CaseFile,
    setup: &Setup,
) -> Result<(CaseResult, AdapterInfo)> {
    let (checked, adapter) = call::<Option<Checked<T::Detail>>>(task.into(), suite, case, setup)?;
    let result = checked.ok_or_else(|| problem!("no case matched"))?.result;
    match result.error {
        Some(problem) => Err(problem),
        None => Ok((result, adapter)),
    }
}

pub(crate) fn ask<T: CaseTask + Into<Request>>(
    task: T,
    suite: &Suite,
    case: &CaseFile,
    setup: &Setup,
) -> Result<(Answer<T::Reply>, AdapterInfo)> {
    let (answer, adapter) = call::<Result<Answer<T::Reply>>>(task.into(), suite, case, setup)?;
    Ok((answer?, adapter))
}

/// Opens an adapter in a worker of its own, since a broken driver may crash as it starts.
pub(crate) fn probe(choice: AdapterChoice, setup: &Setup) -> Result<AdapterInfo> {
    let no_suite = Suite::with_config(&std::env::temp_dir(), Config::default())?;
    let (found, _) = call(Request::Probe(choice), &no_suite, &no_case(), setup)?;
    found
}

/// Runs the renderer of a folder of frames, if it has one. Returns the frames that were there before it.
pub(crate) fn fill_folder(suite: &Suite, setup: &Setup) -> Result<FrameStamps> {
    if suite.filler().is_none() {
        return Ok(FrameStamps::default());
    }
    let before = FrameStamps::take(suite);
    // In a worker, which ends the renderer however this process ends.
    let (filled, _) = call::<Result<()>>(Request::Fill, suite, &no_case(), setup)?;
    filled.map(|()| before)
}

fn no_case() -> CaseFile {
    CaseFile::written(String::new(), PathBuf::new())
}

fn call<Reply: DeserializeOwned>(
    request: Request,
    suite: &Suite,
    case: &CaseFile,
    setup: &Setup,
) -> Result<(Reply, AdapterInfo)> {
    let work = Work {
        suite,
        cases: std::slice::from_ref(case),
        setup,
        request,
        on_failure: &|_, _| {},
    };
    let mut reply = Err(problem!("the case was not run"));
    let adapter = Pool::new(None).run(&work, &mut |_, received, _| reply = received);
    Ok((reply?, adapter))
}
