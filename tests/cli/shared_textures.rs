//! A texture is built and uploaded once a worker, and is never stale or another case's.

use serde_json::Value;

use crate::support::{Project, case, verdicts};

/// It shows the first texel of `art.png`, and expects this colour. `keys` are the texture's further ones.
fn showing(color: &str, keys: &str) -> String {
    let rest = format!(
        "texture.art = {{ file = 'art.png'{keys} }}
        params.x = 0
        draw = [{{ kind = 'sprite', texture = 'art', at = ['-x', 0] }}]
        expect = [{{ kind = 'fill', color = '{color}' }}]"
    );
    case([2, 2], &rest)
}

/// How often the scopes that end in this name were entered.
fn times(results: &Value, scope: &str) -> u64 {
    let scopes = results["timings"]["scopes"].as_object().unwrap();
    let named = scopes.iter().filter(|(path, _)| path.ends_with(scope));
    named
        .map(|(_, timed)| timed["count"].as_u64().unwrap())
        .sum()
}

#[test]
fn cases_and_sweep_points_share_one_build_and_one_upload() {
    let project = Project::new();
    project.paint("art.png", [255, 0, 0]);
    project.write("rendercheck.toml", "");
    // More than one batch of them.
    for number in 0..70 {
        project.write(
            &format!("cases/{number}.toml"),
            showing("red", ", mipmaps = true"),
        );
    }

    let results = project
        .run_json("run -j 1 --timings --sweep x=0,1,2")
        .exits(0)
        .json();
    assert_eq!(times(&results, "/texture"), 1);
    let is_on_a_device = results["adapter"]["name"] != "reference";
    assert_eq!(times(&results, "/upload"), u64::from(is_on_a_device));
}

#[test]
fn a_file_of_the_same_name_or_with_other_keys_is_another_texture() {
    let project = Project::with(&[
        ("cases/a/plain.toml", &showing("#808080", "")),
        // Level 128 is 55 in linear light.
        (
            "cases/a/srgb.toml",
            &showing("#373737", ", format = 'rgba8unorm-srgb'")
                .replace("'fill',", "'fill', tolerance = 1,"),
        ),
        ("cases/b/plain.toml", &showing("blue", "")),
    ]);
    project.paint("cases/a/art.png", [128; 3]);
    project.paint("cases/b/art.png", [0, 0, 255]);

    let results = project.run_json("run -j 1").exits(0).json();
    assert_eq!(
        verdicts(&results),
        ["a/plain pass", "a/srgb pass", "b/plain pass"]
    );
}

#[test]
fn a_worker_that_lives_on_sees_the_file_change() {
    let project = Project::with_case(&showing("red", ""));
    project.paint("cases/art.png", [255, 0, 0]);

    let watch = project.watch("-j 1");
    watch.comes_to(0);
    project.paint("cases/art.png", [0, 255, 0]);
    watch.comes_to(1);
}
