//! The scripts of the GitHub Action, as a runner calls them.

use std::env;
use std::path::Path;
use std::process::Command;

use crate::support::{Project, RECT, Said, shipped};

/// With the binary on the PATH, and a runner's own variables.
fn script(project: &Project, name: &str) -> Command {
    let binaries = Path::new(env!("CARGO_BIN_EXE_rendercheck"))
        .parent()
        .unwrap();
    let path = format!(
        "{}:{}:{}",
        project.path("bin").display(),
        binaries.display(),
        env::var("PATH").unwrap()
    );

    let mut command = Command::new("bash");
    command
        .arg(shipped("action").join(name))
        .current_dir(project.path(""))
        .env_remove("GITHUB_ACTIONS")
        .env_remove("RENDERCHECK_ADAPTER")
        .env("PATH", path)
        .env("RUNNER_OS", "Linux")
        .env("RUNNER_ARCH", "X64")
        .env("RUNNER_TEMP", project.path("temp"))
        .env("GITHUB_ACTION_PATH", project.path("source"))
        .env("GITHUB_OUTPUT", project.path("output"))
        .env("GITHUB_PATH", project.path("path"));
    command
}

/// Puts a shell script on the PATH in the place of a program.
fn stand_in(project: &Project, name: &str, body: &str) {
    use std::os::unix::fs::PermissionsExt;

    let name = format!("bin/{name}");
    project.write(&name, format!("#!/bin/sh\n{body}\n"));
    std::fs::set_permissions(project.path(&name), PermissionsExt::from_mode(0o755)).unwrap();
}

#[test]
fn the_suites_pin_holds_unless_an_adapter_is_given() {
    let project = Project::with(&[
        ("rendercheck.toml", "adapter = 'reference'"),
        ("cases/a.toml", RECT),
    ]);
    project.run("bless").exits(0);
    Said::by(&mut script(&project, "run.sh"))
        .exits(0)
        .says("Adapter reference");

    let mut given = script(&project, "run.sh");
    Said::by(given.env("INPUT_ADAPTER", "warp"))
        .exits(2)
        .says("warp");
}

#[test]
fn a_folder_of_frames_is_checked_with_further_flags() {
    let project = Project::new();
    project.paint("my frames/a.png", [10, 0, 0]);
    project.paint("$(my goldens)/a.png", [12, 0, 0]);

    let mut command = script(&project, "run.sh");
    command
        .env("INPUT_IMAGES", "my frames")
        .env("INPUT_GOLDENS", "$(my goldens)");
    Said::by(&mut command).exits(1).says("FAIL a");
    Said::by(command.env("INPUT_ARGS", "--channel\n2")).exits(0);
}

#[test]
fn the_cache_key_follows_the_source_alone() {
    let project = Project::new();
    for name in ["Cargo.toml", "Cargo.lock", "src/main.rs", "cases/a.toml"] {
        project.write(&format!("source/{name}"), "");
    }
    let key_after_writing = |name: &str| {
        project.write(name, "changed");
        Said::by(&mut script(&project, "locate.sh")).exits(0);
        project.text("output").lines().last().unwrap().to_owned()
    };

    let first = key_after_writing("source/README.md");
    assert!(first.starts_with("key=rendercheck-Linux-X64-"), "{first}");
    assert_eq!(key_after_writing("Cargo.lock"), first);
    assert_ne!(key_after_writing("source/src/main.rs"), first);
}

#[test]
fn a_build_ignores_the_callers_toolchain_and_flags() {
    let project = Project::with(&[("source/Cargo.toml", ""), ("rust-toolchain.toml", "")]);
    stand_in(&project, "rustup", "");
    stand_in(
        &project,
        "cargo",
        r#"echo "$RUSTUP_TOOLCHAIN [$RUSTFLAGS] in ${PWD##*/}: $1""#,
    );

    let mut command = script(&project, "install-binary.sh");
    command.env("FOLDER", project.path("temp/rendercheck"));
    command.envs([
        ("REF", "main"),
        ("REPOSITORY", ""),
        ("GITHUB_SERVER_URL", ""),
    ]);
    command.envs([("RUSTUP_TOOLCHAIN", "1.60"), ("RUSTFLAGS", "-D warnings")]);
    Said::by(&mut command)
        .exits(0)
        .says("stable [] in source: install");
}
