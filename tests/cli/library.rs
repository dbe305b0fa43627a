//! The Rust API, on frames that need no adapter.

use std::env;
use std::ffi::OsStr;
use std::process::Command;

use image::{Rgba, RgbaImage};
use rendercheck::{Case, PixelFormat};

use crate::support::Project;

const RED: Rgba<u8> = Rgba([255, 0, 0, 255]);
const BLUE: Rgba<u8> = Rgba([0, 0, 255, 255]);

#[test]
fn images_and_padded_bytes_are_held_against_the_case_and_its_golden() {
    let project = Project::with_case(
        "params.x = 0
        expect = [{ kind = 'pixel', at = ['x', 1], color = 'red' }]",
    );
    let frame = RgbaImage::from_fn(2, 2, |x, _| Rgba([255, 0, x as u8 * 99, 255]));
    project.save("golden/a.png", frame.clone());

    let case = Case::open(project.path("cases/a.toml")).unwrap();
    case.check_image(&frame).unwrap();

    // Two bytes of padding follow the first row, and none the last.
    let bytes = [0, 0, 255, 99, 0, 255, 7, 7, 0, 0, 255, 99, 0, 255];
    case.check_bytes(&bytes, 2, 2, 8, PixelFormat::Bgr).unwrap();

    let all_red = RgbaImage::from_pixel(2, 2, RED);
    let wrong = case.check_image(&all_red).unwrap_err();
    assert!(wrong.is_failure(), "{wrong}");
    assert!(
        wrong.to_string().contains("2 pixels in column 1"),
        "{wrong}"
    );

    let other_pixel = case.clone().set("x", 1).check_image(&frame);
    assert!(other_pixel.unwrap_err().is_failure());

    let unknown_parameter = case.clone().set("y", 1).check_image(&frame);
    assert!(!unknown_parameter.unwrap_err().is_failure());

    let too_few_bytes = case.check_bytes(&[0; 4], 2, 2, 8, PixelFormat::Rgba);
    assert!(!too_few_bytes.unwrap_err().is_failure());
}

/// What a user's test does: it holds a blue frame against a case.
fn be_the_users_test(path: &OsStr) {
    let mut case = Case::open(path).unwrap();
    if env::var_os("USERS_SETTING").is_some() {
        case = case.set("x", 1);
    }

    let frame = RgbaImage::from_pixel(16, 8, BLUE);
    case.check_image(&frame).unwrap();
}

struct TestRun {
    passed: bool,
    text: String,
}

/// Starts the user's test with `RENDERCHECK_BLESS` set to `bless`, and each of `variables` to 1.
fn run_users_test(project: &Project, bless: &str, variables: &[&str]) -> TestRun {
    let name = "library::only_a_clear_yes_blesses_and_only_the_case_as_written";
    let mut command = Command::new(env::current_exe().unwrap());
    command.args(["--exact", name]);
    command.env("RENDERCHECK_BLESS", bless);
    command.env("USERS_CASE", project.path("cases/a.toml"));
    for variable in variables {
        command.env(variable, "1");
    }

    let output = command.output().unwrap();
    TestRun {
        passed: output.status.success(),
        text: String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
    }
}

#[track_caller]
fn assert_not_blessed(project: &Project, bless: &str, variables: &[&str], words: &str) {
    let run = run_users_test(project, bless, variables);
    assert!(!run.passed, "{}", run.text);
    assert!(run.text.contains(words), "{}", run.text);
    assert_eq!(project.image("golden/a.png")[(0, 0)], RED);
}

/// The library reads the environment, so the test starts itself again to be the user's test.
#[test]
fn only_a_clear_yes_blesses_and_only_the_case_as_written() {
    if let Some(path) = env::var_os("USERS_CASE") {
        be_the_users_test(&path);
        return;
    }

    let project = Project::with_case("params.x = 0\nsweep.x = [0, 1]");
    project.paint("golden/a.png", [255, 0, 0]);

    assert_not_blessed(&project, "false", &[], "differs from the golden");
    assert_not_blessed(&project, "No", &[], "differs");
    assert_not_blessed(&project, "maybe", &[], "neither yes nor no");
    assert_not_blessed(&project, "1", &["USERS_SETTING"], "`Case::set`");

    let blessing = run_users_test(&project, "true", &[]);
    assert!(blessing.passed, "{}", blessing.text);

    let TestRun { passed, text } = run_users_test(&project, "0", &[]);
    assert!(passed, "{text}");
    assert!(text.contains("[sweep] was not checked"), "{text}");
}
