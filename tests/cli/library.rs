//! The Rust API, on frames that need no adapter.

use rendercheck::{Case, PixelFormat};

use crate::project::Project;

#[test]
fn images_and_padded_bytes_are_held_against_the_case_and_its_golden() {
    let project = Project::with(&[
        ("cases/a.toml", "params.x = 0\nexpect = [{ kind = 'pixel', at = ['x', 1], color = 'red' }]"),
        ("golden/a.png", ""),
    ]);
    let frame = image::RgbaImage::from_fn(2, 2, |x, _| [255, 0, x as u8 * 99, 255].into());
    frame.save(project.path("golden/a.png")).unwrap();
    let case = Case::open(project.path("cases/a.toml")).unwrap();
    case.check_image(&frame).unwrap();
    case.check_bytes(&[0, 0, 255, 99, 0, 255, 7, 7, 0, 0, 255, 99, 0, 255], 2, 2, 8, PixelFormat::Bgr).unwrap();

    let wrong = case.check_image(&image::RgbaImage::from_pixel(2, 2, [255, 0, 0, 255].into())).unwrap_err();
    assert!(wrong.is_failure() && wrong.to_string().contains("2 pixels in column 1"), "{wrong}");
    assert!(case.clone().set("x", 1).check_image(&frame).unwrap_err().is_failure());
    assert!(!case.clone().set("y", 1).check_image(&frame).unwrap_err().is_failure());
    assert!(!case.check_bytes(&[0; 4], 2, 2, 8, PixelFormat::Rgba).unwrap_err().is_failure());
}

/// The library reads the environment, so the test starts itself again to be the user's test.
#[test]
fn only_a_clear_yes_blesses_and_only_the_case_as_written() {
    if let Some(path) = std::env::var_os("USERS_CASE") {
        let case = Case::open(path).unwrap();
        let case = if std::env::var_os("USERS_SETTING").is_some() { case.set("x", 1) } else { case };
        case.check_image(&image::RgbaImage::from_pixel(16, 8, [0, 0, 255, 255].into())).unwrap();
        return;
    }
    let project = Project::with(&[("cases/a.toml", "params.x = 0\nsweep.x = [0, 1]")]);
    project.paint("golden/a.png", [255, 0, 0]);
    let users_test = |bless: &str, variables: &[&str]| {
        let mut command = std::process::Command::new(std::env::current_exe().unwrap());
        command.args(["--exact", "library::only_a_clear_yes_blesses_and_only_the_case_as_written"]);
        command.env("RENDERCHECK_BLESS", bless).env("USERS_CASE", project.path("cases/a.toml"));
        let output = command.envs(variables.iter().map(|name| (name, "1"))).output().unwrap();
        (output.status.success(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
    };
    let refusals = [
        ("false", &[][..], "differs from the golden"),
        ("No", &[], "differs"),
        ("maybe", &[], "neither yes nor no"),
        ("1", &["USERS_SETTING"], "`Case::set`"),
    ];
    for (bless, variables, words) in refusals {
        let (passed, text) = users_test(bless, variables);
        assert!(!passed && text.contains(words), "{text}");
        assert_eq!(project.image("golden/a.png")[(0, 0)].0, [255, 0, 0, 255]);
    }
    assert!(users_test("true", &[]).0);
    let (passed, text) = users_test("0", &[]);
    assert!(passed && text.contains("[sweep] was not checked"), "{text}");
}
