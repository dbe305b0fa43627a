//! The rule for making a frame a golden.

use super::fixture::{
    ScratchSuite, changed, expect_accepted, expect_error, forced, plain, sound_result,
};
use crate::base::paths;
use crate::case::adapter::AdapterChoice;
use crate::disk::SIDECAR_HEADER;
use crate::golden::accept::{self, GoldenChange, Offer, Refusal, SidecarReason, Terms};
use crate::picture::decode;
use crate::results::{AdapterInfo, CaseResult, Check, CheckKind, Sidecar, Verdict};

const OLD: u8 = 10;
const NEW: u8 = 20;

/// The offers are drawn on lavapipe.
const PINNED_ELSEWHERE: &str = "adapter = \"warp\"";

fn dry_run() -> Terms {
    Terms {
        dry_run: true,
        ..Terms::default()
    }
}

fn failing(kind: CheckKind) -> CaseResult {
    let mut result = sound_result();
    let verdict = Verdict::fail_overall("wrong".to_owned());
    result.checks.push(Check::new(kind, verdict));
    result
}

/// Offers a new golden for this result. It must be written if, and only if, it is not refused.
fn refusal_of(result: &CaseResult, terms: &Terms) -> Option<Refusal> {
    let scratch = ScratchSuite::new();
    let before = scratch.snapshot();
    let offers = [scratch.offer("a", plain(NEW), GoldenChange::New)];

    let refusal = accept::accept(&scratch.suite, result, &offers, terms).err();
    match refusal {
        Some(_) => assert_eq!(scratch.snapshot(), before),
        None => assert_eq!(scratch.picture("a"), Some(plain(NEW))),
    }
    refusal
}

#[track_caller]
fn expect_refused(scratch: &ScratchSuite, offers: &[Offer<'_>], terms: &Terms, words: &str) {
    let before = scratch.snapshot();
    expect_error(scratch.accept(offers, terms), words);
    assert_eq!(scratch.snapshot(), before);
}

#[track_caller]
fn expect_written(scratch: &ScratchSuite, offers: &[Offer<'_>], terms: &Terms) {
    let accepted = expect_accepted(scratch.accept(offers, terms));
    assert_eq!(accepted.blessed.len(), offers.len());
    for offer in offers {
        let picture = offer.golden.read().unwrap().unwrap();
        assert_eq!(picture, *offer.frame.get());
        assert_eq!(offer.golden.sidecar_of(&picture).unwrap(), offer.sidecar);
    }
}

#[test]
fn a_new_golden_is_written_with_its_sidecar_and_reason() {
    let scratch = ScratchSuite::new();
    let terms = Terms {
        reason: Some("the first".to_owned()),
        ..Terms::default()
    };
    let offers = [scratch.offer("a", plain(NEW), GoldenChange::New)];
    let accepted = expect_accepted(scratch.accept(&offers, &terms));

    let picture = scratch.path("golden").join("a.png");
    assert_eq!(decode::read(&picture).unwrap(), plain(NEW));
    assert_eq!(accepted.blessed[0].file, paths::shown(&picture));
    assert_eq!(accepted.blessed[0].change, "new");
    assert_eq!(accepted.newcomers[0].picture, picture);

    let sidecar = Sidecar::read(&scratch.path("golden/a.toml")).unwrap();
    let sidecar = sidecar.unwrap();
    assert_eq!(sidecar.pixels, plain(NEW).digest());
    assert_eq!(sidecar.reason, terms.reason);
}

#[test]
fn a_changed_golden_is_replaced_and_is_no_newcomer() {
    let scratch = ScratchSuite::new();
    scratch.bless("a", plain(OLD));

    let offers = [scratch.offer("a", plain(NEW), changed())];
    let accepted = expect_accepted(scratch.accept(&offers, &Terms::default()));
    assert_eq!(scratch.picture("a"), Some(plain(NEW)));
    assert!(accepted.newcomers.is_empty());
}

#[test]
fn writing_a_sidecar_again_leaves_the_picture() {
    let scratch = ScratchSuite::new();
    scratch.write_picture("golden/a.png", &plain(OLD));
    let change = GoldenChange::Sidecar(SidecarReason::Unrecorded);
    let mut offer = scratch.offer("a", plain(NEW), change);
    offer.sidecar = scratch.sidecar(&plain(OLD));

    let accepted = expect_accepted(scratch.accept(&[offer], &Terms::default()));
    assert_eq!(scratch.picture("a"), Some(plain(OLD)));
    assert!(scratch.golden("a").sidecar_of(&plain(OLD)).is_ok());
    assert!(accepted.blessed[0].file.ends_with("a.toml"));
    assert_eq!(accepted.blessed[0].change, "recorded");
}

#[test]
fn a_failing_assertion_takes_force() {
    let result = failing(CheckKind::Assertion("covered".to_owned()));
    let refusal = refusal_of(&result, &Terms::default());
    assert!(matches!(refusal, Some(Refusal::ChecksFail)));
    assert!(refusal_of(&result, &forced()).is_none());
}

#[test]
fn a_failing_golden_takes_no_force() {
    let result = failing(CheckKind::Golden);
    assert!(refusal_of(&result, &Terms::default()).is_none());
}

#[test]
fn a_known_failure_takes_force() {
    let mut result = sound_result();
    result.reason = Some("a known fault".to_owned());
    let refusal = refusal_of(&result, &Terms::default());
    assert!(matches!(refusal, Some(Refusal::KnownFailure)));
    assert!(refusal_of(&result, &forced()).is_none());
}

#[test]
fn an_overridden_case_is_refused_even_with_force() {
    let mut result = sound_result();
    result.overridden = true;
    for terms in [Terms::default(), forced()] {
        let refusal = refusal_of(&result, &terms);
        assert!(matches!(refusal, Some(Refusal::Overridden)));
    }
}

#[test]
fn an_unreadable_golden_takes_force() {
    let scratch = ScratchSuite::new();
    scratch.write("golden/a.png", "not a picture");
    let problem = scratch.golden("a").read().unwrap_err();
    let offers = [scratch.offer("a", plain(NEW), GoldenChange::Unreadable(problem))];

    expect_refused(&scratch, &offers, &Terms::default(), "cannot read");
    expect_written(&scratch, &offers, &forced());
}

#[test]
fn a_dry_run_tells_what_it_would_write_and_writes_nothing() {
    let scratch = ScratchSuite::new();
    scratch.bless("a", plain(OLD));
    scratch.write_picture("golden/a@frame-1.png", &plain(NEW));
    let unrecorded = GoldenChange::Sidecar(SidecarReason::Unrecorded);
    let offers = [
        scratch.offer("a@frame-0", plain(NEW), GoldenChange::New),
        scratch.offer("a@frame-1", plain(NEW), unrecorded),
        scratch.offer("a", plain(NEW), changed()),
    ];

    let before = scratch.snapshot();
    let accepted = expect_accepted(scratch.accept(&offers, &dry_run()));
    assert_eq!(scratch.snapshot(), before);

    let blessed = accepted.blessed.iter();
    let changes: Vec<&str> = blessed.map(|file| file.change.as_str()).collect();
    assert_eq!(changes, ["new", "recorded", "changed"]);
    assert!(accepted.newcomers.is_empty());
}

#[test]
fn a_dry_run_leaves_a_new_frame_only_in_its_preview_folder() {
    let scratch = ScratchSuite::new();
    let preview = tempfile::tempdir().unwrap();
    let terms = Terms {
        preview: Some(preview.path().to_owned()),
        ..dry_run()
    };
    let offers = [scratch.offer("a", plain(NEW), GoldenChange::New)];

    let before = scratch.snapshot();
    let accepted = expect_accepted(scratch.accept(&offers, &terms));
    assert_eq!(scratch.snapshot(), before);

    let picture = &accepted.newcomers[0].picture;
    assert!(picture.starts_with(preview.path()));
    assert_eq!(decode::read(picture).unwrap(), plain(NEW));
}

#[test]
fn a_dry_run_refuses_what_a_bless_would() {
    let scratch = ScratchSuite::with_config(PINNED_ELSEWHERE);
    let offers = [scratch.offer("a", plain(NEW), GoldenChange::New)];
    expect_refused(&scratch, &offers, &dry_run(), "pinned");
}

#[test]
fn one_refused_offer_stops_those_before_and_after_it() {
    let scratch = ScratchSuite::new();
    scratch.bless("a@frame-0", plain(OLD));
    scratch.write("golden/a@frame-1.png", "not a picture");
    let problem = scratch.golden("a@frame-1").read().unwrap_err();
    let offers = [
        scratch.offer("a@frame-0", plain(NEW), changed()),
        scratch.offer("a@frame-1", plain(30), GoldenChange::Unreadable(problem)),
        scratch.offer("a", plain(40), GoldenChange::New),
    ];

    expect_refused(&scratch, &offers, &Terms::default(), "cannot read");
    expect_written(&scratch, &offers, &forced());
}

fn on_adapter(choice: AdapterChoice) -> Terms {
    Terms {
        adapter: Some(choice),
        ..Terms::default()
    }
}

#[test]
fn a_frame_of_another_adapter_than_the_pin_takes_its_name_or_force() {
    let words = "drawn on lavapipe, but the suite is pinned to warp";
    for permission in [on_adapter(AdapterChoice::Lavapipe), forced()] {
        let scratch = ScratchSuite::with_config(PINNED_ELSEWHERE);
        let offers = [scratch.offer("a", plain(NEW), GoldenChange::New)];

        expect_refused(&scratch, &offers, &Terms::default(), words);
        expect_refused(&scratch, &offers, &on_adapter(AdapterChoice::Gpu), words);
        expect_written(&scratch, &offers, &permission);
    }
}

#[test]
fn a_pin_admits_its_own_adapter_and_auto_admits_any() {
    for config in ["adapter = \"lavapipe\"", "adapter = \"auto\""] {
        let scratch = ScratchSuite::with_config(config);
        let offers = [scratch.offer("a", plain(NEW), GoldenChange::New)];
        expect_written(&scratch, &offers, &Terms::default());
    }
}

#[test]
fn a_pin_admits_an_adapter_to_its_own_golden_and_to_no_other() {
    let scratch = ScratchSuite::with_config(PINNED_ELSEWHERE);
    let own = [scratch.offer("a@lavapipe", plain(NEW), GoldenChange::New)];
    expect_written(&scratch, &own, &Terms::default());

    let other = [scratch.offer("a@warp", plain(NEW), GoldenChange::New)];
    expect_refused(&scratch, &other, &Terms::default(), "pinned");
}

#[test]
fn a_pin_admits_a_frame_drawn_elsewhere() {
    let scratch = ScratchSuite::with_config(PINNED_ELSEWHERE);
    let mut offer = scratch.offer("a", plain(NEW), GoldenChange::New);
    offer.sidecar.adapter = AdapterInfo::NONE.to_owned();
    expect_written(&scratch, &[offer], &Terms::default());
}

/// From a case that reads the picture at its golden's path.
fn offer_over_input(scratch: &ScratchSuite) -> Offer<'_> {
    let case = scratch.case();
    let input = case.find("golden/a.png").unwrap();
    case.files.bytes(&input).unwrap();

    let mut offer = scratch.offer("a", plain(NEW), changed());
    offer.sidecar = Sidecar::new(&case, &offer.frame.get(), None, None, &[]);
    offer
}

#[test]
fn a_picture_that_the_case_reads_takes_force() {
    let scratch = ScratchSuite::new();
    scratch.write_picture("golden/a.png", &plain(OLD));
    let offers = [offer_over_input(&scratch)];

    expect_refused(&scratch, &offers, &Terms::default(), "this case reads");
    expect_written(&scratch, &offers, &forced());
}

#[test]
fn a_picture_that_was_blessed_or_is_not_read_takes_no_force() {
    let blessed = ScratchSuite::new();
    blessed.bless("a", plain(OLD));
    expect_written(&blessed, &[offer_over_input(&blessed)], &Terms::default());

    let unread = ScratchSuite::new();
    unread.write_picture("golden/a.png", &plain(OLD));
    let offers = [unread.offer("a", plain(NEW), changed())];
    expect_written(&unread, &offers, &Terms::default());
}

#[test]
fn a_newer_sidecar_is_kept_even_with_force() {
    let scratch = ScratchSuite::new();
    scratch.bless("a", plain(OLD));
    let offers = [scratch.offer("a", plain(NEW), changed())];

    scratch.write("golden/a.toml", format!("{SIDECAR_HEADER}\nversion = 2\n"));
    for terms in [Terms::default(), forced()] {
        expect_refused(&scratch, &offers, &terms, "a newer rendercheck");
    }

    scratch.write("golden/a.toml", format!("{SIDECAR_HEADER}\nversion = 1\n"));
    expect_written(&scratch, &offers, &Terms::default());
}

#[test]
fn a_users_file_at_the_sidecars_path_is_kept_even_with_force() {
    let scratch = ScratchSuite::new();
    scratch.write("golden/a.toml", "notes = \"mine\"\n");
    let offers = [scratch.offer("a", plain(NEW), GoldenChange::New)];
    for terms in [Terms::default(), forced()] {
        expect_refused(&scratch, &offers, &terms, "not written by rendercheck");
    }
}
