//! Whole cases judged in this process, on the reference rasteriser or on a renderer with a fault.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;

use super::bless::{self, Blessing};
use super::evidence::{Explanation, NamedPanels};
use super::*;
use crate::base::problem::{Result, problem};
use crate::case::Case;
use crate::case::adapter::AdapterChoice;
use crate::case::suite::Suite;
use crate::case::suite::discover::CaseFile;
use crate::golden::accept::Terms;
use crate::picture::Frame;
use crate::picture::geometry::{Pixel, Rect, Size};
use crate::render::external::Engines;
use crate::render::gpu::Steering;
use crate::render::reference::ReferenceRenderer;
use crate::render::{Adapters, Capture, Job, Renderer};
use crate::results::{AdapterInfo, CaseResult, Setting, Status};

/// A red square from column `x` to `x + 3`, on black. `TOP` marks the place for top-level keys.
const SQUARE: &str = r#"
TOP
size = [16, 8]
[params]
x = 2
[[draw]]
kind = "rect"
rect = ["x", 2, 4, 4]
color = "red"
"#;

const NO_GOLDEN: &str = "golden = 'off'";
const AT_TWO: &str = "[[expect]]\nkind = 'bounds'\ncolor = 'red'\nequals = [2, 2, 4, 4]\n";
/// It holds for as long as the whole square is in the frame.
const IS_WHOLE: &str = "[[expect]]\nkind = 'count'\ncolor = 'red'\nequals = 16\n";

fn square(top: &str, tables: &str) -> String {
    SQUARE.replace("TOP", top) + tables
}

struct Unheard;

impl Progress for Unheard {
    fn alive(&self) {}
    fn cores(&self) -> usize {
        1
    }
}

/// The rasteriser, with each frame passed through `fault` along with how many came before it.
struct Faulty {
    sound: ReferenceRenderer,
    fault: fn(u32, Frame) -> Result<Frame>,
    drawn: u32,
    /// Batches that were started and not finished.
    open: Rc<Cell<i32>>,
}

impl Renderer for Faulty {
    fn start(&mut self, _: &[Job<'_>]) {
        self.open.set(self.open.get() + 1);
    }

    fn finish(&mut self, jobs: &[Job<'_>]) -> Vec<Result<Capture>> {
        self.open.set(self.open.get() - 1);
        let mut captures = Vec::new();
        for capture in self.sound.finish(jobs) {
            captures.push((self.fault)(self.drawn, capture.unwrap().frame).map(Capture::from));
            self.drawn += 1;
        }
        captures
    }

    fn adapter(&self) -> &AdapterInfo {
        self.sound.adapter()
    }
}

/// A suite in a temporary folder, and all that its one case is judged with.
struct Court {
    folder: tempfile::TempDir,
    adapters: Adapters,
    options: JudgeOptions,
    settings: Vec<Setting>,
    given: Option<GivenFrame>,
}

impl Court {
    fn new() -> Self {
        Self {
            folder: tempfile::tempdir().unwrap(),
            adapters: Adapters::new(Steering::Forbidden),
            options: JudgeOptions::new(Purpose::Check),
            settings: Vec::new(),
            given: None,
        }
    }

    /// Returns the count of open batches.
    fn use_faulty(&mut self, fault: fn(u32, Frame) -> Result<Frame>) -> Rc<Cell<i32>> {
        let open = Rc::new(Cell::new(0));
        let renderer = Faulty {
            sound: ReferenceRenderer::new(false),
            fault,
            drawn: 0,
            open: open.clone(),
        };
        self.adapters.insert(AdapterChoice::Reference, renderer);
        open
    }

    fn judge_then<T>(
        &mut self,
        text: &str,
        then: impl FnOnce(&mut Judge<'_>, &Judgement<'_>, &mut CaseResult) -> T,
    ) -> Result<(CaseResult, T)> {
        let suite = Suite::open(self.folder.path()).unwrap();
        let path = suite.cases.join("a.toml");
        std::fs::create_dir_all(&suite.cases).unwrap();
        std::fs::write(&path, text).unwrap();
        let file = CaseFile::written("a".to_owned(), path.clone());
        let case = Case::load(Rc::new(suite), &file, &self.settings).unwrap();
        let sources = Sources {
            adapters: &mut self.adapters,
            engines: &mut Engines::default(),
            adapter: AdapterChoice::Reference,
            given: self.given.as_ref(),
            timeout: None,
            progress: &Unheard,
        };
        let mut judge = Judge::new(FrameSource::new(&case, sources), &self.options);
        let mut result = CaseResult::unjudged(&case.name, &path);
        let judgement = judge.judge(&mut result)?;
        let more = then(&mut judge, &judgement, &mut result);
        Ok((result, more))
    }

    fn try_judge(&mut self, text: &str) -> Result<CaseResult> {
        self.judge_then(text, |_, _, _| ())
            .map(|(result, ())| result)
    }

    fn judge(&mut self, text: &str) -> CaseResult {
        self.try_judge(text).unwrap()
    }

    fn bless(&mut self, text: &str) -> (CaseResult, Blessing) {
        let blessed = self.judge_then(text, |judge, judgement, result| {
            bless::bless(judge, judgement, &Terms::default(), result).unwrap()
        });
        blessed.unwrap()
    }
}

fn kinds(result: &CaseResult) -> Vec<(&str, bool)> {
    result
        .checks
        .iter()
        .map(|check| (check.kind.name(), check.verdict.pass))
        .collect()
}

fn first_failure(result: &CaseResult) -> &str {
    &result
        .failed_checks()
        .next()
        .expect("a check fails")
        .verdict
        .message
}

#[test]
fn a_case_passes_only_if_every_assertion_holds() {
    let text = square(NO_GOLDEN, &[IS_WHOLE, AT_TWO].concat());
    let mut court = Court::new();
    let result = court.judge(&text);
    assert_eq!(result.status, Status::Pass);
    assert_eq!(kinds(&result), [("count", true), ("bounds", true)]);

    court.settings = vec!["x=3".parse().unwrap()];
    let result = court.judge(&text);
    assert_eq!(result.status, Status::Fail);
    assert_eq!(kinds(&result), [("count", true), ("bounds", false)]);
    // Columns 2 to 5 were expected and 3 to 6 found.
    assert_eq!(result.checks[1].verdict.rect, Some(Rect::new(2, 2, 5, 4)));
}

#[test]
fn a_bug_must_break_an_assertion() {
    let mut court = Court::new();
    let noticed = court.judge(&square(NO_GOLDEN, &format!("{AT_TWO}[bug]\nx = 3")));
    assert_eq!(kinds(&noticed), [("bounds", true), ("bug", true)]);

    let unnoticed = court.judge(&square(NO_GOLDEN, &format!("{IS_WHOLE}[bug]\nx = 3")));
    assert_eq!(kinds(&unnoticed), [("count", true), ("bug", false)]);
    assert_eq!(unnoticed.status, Status::Fail);
}

#[test]
fn xfail_is_green_only_while_the_case_fails() {
    let text = square("golden = 'off'\nxfail = 'known'", AT_TWO);
    let mut court = Court::new();
    let fixed = court.judge(&text);
    assert_eq!(kinds(&fixed), [("bounds", true), ("xfail", false)]);
    assert_eq!(fixed.status, Status::Fail);

    assert_eq!(
        court.judge(&text.replace("x = 2", "x = 3")).status,
        Status::Xfail
    );
}

#[test]
fn xfail_does_not_excuse_a_missing_golden() {
    let result = Court::new().judge(&square("xfail = 'known'", ""));
    assert_eq!(kinds(&result), [("golden", false)]);
    assert_eq!(result.status, Status::Fail);
}

#[test]
fn a_sweep_counts_its_failures_and_shows_the_simplest() {
    // The square leaves the frame once x + 4 > 16. 100 points are more than one batch.
    let text = square(
        NO_GOLDEN,
        &format!("{IS_WHOLE}[sweep]\nx = {{ from = 0, to = 99, step = 1 }}"),
    );
    let result = Court::new().judge(&text);
    let sweep = result.sweep.as_ref().unwrap();
    assert_eq!((sweep.points, sweep.failed), (100, 87));
    assert_eq!(sweep.ranges[0].failing, [["13", "99"]]);
    assert_eq!(sweep.reproduce, "--set x=13");
    assert!(
        first_failure(&result).starts_with("at x=13: "),
        "{result:#?}"
    );
}

#[test]
fn the_first_frame_that_fails_is_named_and_shown() {
    // x is 10 + frame, so frame 3 is the first with x + 4 > 16.
    let text = square("golden = 'off'\nframes = { count = 6 }", IS_WHOLE)
        .replace("[\"x\",", "[\"10 + frame\",");
    let judged = Court::new().judge_then(&text, |_, judgement, _| {
        let kept = judgement.shown().kept.all();
        kept.map(|kept| kept.passes()).collect::<Vec<_>>()
    });
    let (result, kept) = judged.unwrap();
    assert!(
        first_failure(&result).starts_with("at frame 3: "),
        "{result:#?}"
    );
    assert_eq!(kept, [true, true, true, false, false, false]);
}

fn spoil(mut frame: Frame) -> Frame {
    frame[Pixel::new(0, 0)] = [255, 0, 0, 255];
    frame
}

#[test]
fn a_renderer_that_varies_is_flaky() {
    let mut court = Court::new();
    court.use_faulty(|before, frame| Ok(if before == 2 { spoil(frame) } else { frame }));
    court.options.repeats = 3;
    let result = court.judge(&square(NO_GOLDEN, IS_WHOLE));
    assert_eq!(kinds(&result), [("count", true), ("repeat", false)]);
    assert!(
        first_failure(&result).starts_with("flaky: 1 of 4 "),
        "{result:#?}"
    );
}

#[test]
fn a_sweep_failure_that_does_not_come_back_is_an_error() {
    let mut court = Court::new();
    court.use_faulty(|before, frame| Ok(if before == 2 { spoil(frame) } else { frame }));
    let text = square(NO_GOLDEN, &format!("{IS_WHOLE}[sweep]\nx = [3, 4, 5]"));
    let problem = court.try_judge(&text).unwrap_err();
    assert!(
        problem.message.contains("passed when drawn again"),
        "{problem}"
    );
}

#[test]
fn a_renderers_error_names_its_point_and_leaves_no_batch_open() {
    let mut court = Court::new();
    // The case as written comes first, so the sixth frame is of x = 4.
    let open = court.use_faulty(|before, frame| {
        if before == 5 {
            Err(problem!("broken"))
        } else {
            Ok(frame)
        }
    });
    let text = square(
        NO_GOLDEN,
        &format!("{IS_WHOLE}[sweep]\nx = {{ from = 0, to = 99, step = 1 }}"),
    );
    assert_eq!(
        court.try_judge(&text).unwrap_err().message,
        "at x=4: broken"
    );
    assert_eq!(open.get(), 0);
}

#[test]
fn a_given_frame_is_judged_instead_and_what_it_leaves_out_is_said() {
    let mut court = Court::new();
    court.use_faulty(|_, _| panic!("nothing is to be drawn"));
    let black = Frame::filled(Size::new(16, 8), [0, 0, 0, 255]);
    court.given = Some(GivenFrame::Pixels(Arc::new(black)));
    let result = court.judge(&square(
        NO_GOLDEN,
        &format!("{IS_WHOLE}[bug]\nx = 14\n[sweep]\nx = [3, 4]"),
    ));
    assert_eq!(kinds(&result), [("count", false)]);
    assert_eq!(result.warnings.len(), 2, "{:?}", result.warnings);
    assert!(result.warnings[0].starts_with("[bug] was not checked"));
    assert!(result.warnings[1].starts_with("[sweep] was not checked"));
}

#[test]
fn a_frame_fails_until_it_is_blessed_and_again_once_it_changes() {
    let text = square("", IS_WHOLE);
    let mut court = Court::new();
    assert_eq!(
        kinds(&court.judge(&text)),
        [("count", true), ("golden", false)]
    );

    let (result, blessing) = court.bless(&text);
    assert!(matches!(blessing, Blessing::Accepted(newcomers) if newcomers.len() == 1));
    assert_eq!(result.status, Status::Pass);
    assert_eq!(
        kinds(&court.judge(&text)),
        [("count", true), ("golden", true)]
    );

    let judged = court.judge_then(
        &text.replace("x = 2", "x = 3"),
        |judge, judgement, result| {
            let explained = Explanation::of_judgement(
                &mut judge.frames,
                judgement,
                &NamedPanels::default(),
                result,
            );
            explained.unwrap().against.unwrap().origin
        },
    );
    let (result, against) = judged.unwrap();
    assert_eq!(kinds(&result), [("count", true), ("golden", false)]);
    assert_eq!(against, "golden/a.png");
    assert!(!result.findings.is_empty());
}

#[test]
fn a_frame_whose_assertion_fails_is_not_blessed() {
    let mut court = Court::new();
    let (result, blessing) = court.bless(&square("", AT_TWO).replace("x = 2", "x = 3"));
    assert!(matches!(blessing, Blessing::Refused));
    assert_eq!(result.status, Status::Fail);
    assert!(!court.folder.path().join("golden/a.png").exists());
}
