//! Crashes, lost devices, full disks and races.

use crate::project::{Project, RECT, Said, statuses};

fn blessed(count: usize) -> Project {
    let project = Project::new();
    (0..count).for_each(|number| project.write(&format!("cases/{number:02}.toml"), RECT));
    project.run("bless").exits(0);
    project
}

#[test]
fn a_crash_a_lost_device_or_a_leak_costs_one_case_of_a_batch() {
    let project = blessed(12);
    for (fault, status, words) in [
        ("crash", "error", "crashed"),
        ("lost-device", "error", "was lost"),
        ("leak", "fail", "64 B outlived the case: planted leak"),
    ] {
        let said = Said::by(
            project.command("run -j1 --adapter auto --format json").env("RENDERCHECK_PLANT", format!("{fault}:02")),
        )
        .says(words);
        let expected: Vec<&str> = (0..12).map(|number| if number == 2 { status } else { "pass" }).collect();
        assert_eq!(statuses(&said.json()), expected, "{fault}");
        assert!(project.text("reports/index.html").contains(words));
    }
}

#[test]
#[ignore = "needs SwiftShader, the one adapter that really hangs; .ci/run includes it"]
fn a_shader_that_never_ends_costs_one_case() {
    let project = Project::with(&[
        ("cases/a.toml", RECT),
        ("cases/c.toml", RECT),
        ("cases/b.toml", "size = [8, 8]\ndraw = [{ kind = 'fullscreen', shader = 'a.wgsl' }]"),
    ]);
    project.write("shaders/a.wgsl", "@fragment fn f(@builtin(position) p: vec4f) -> @location(0) vec4f { var x = p.x; while x > 0.0 { x = abs(sin(x)) + 1.0; } return vec4f(x); }");
    let said = project.run("bless -j1 --adapter swiftshader --timeout 3 --format json").exits(2).says("timed out");
    assert_eq!(statuses(&said.json()), ["pass", "error", "pass"]);
}

#[test]
fn killed_or_racing_blesses_leave_whole_goldens() {
    let project = blessed(24);
    let lit = |number: usize| {
        project.image(&format!("golden/{number:02}.png")).pixels().filter(|pixel| pixel.0[0] == 255).count()
    };
    for round in 0..6 {
        (0..24).for_each(|number| {
            project.write(&format!("cases/{number:02}.toml"), RECT.replace("x = 2", &format!("x = {}", round + 3)))
        });
        let mut both = [0, 1].map(|_| {
            project
                .command("bless --adapter reference")
                .stdout(std::process::Stdio::null())
                .stderr(std::process::Stdio::null())
                .spawn()
                .unwrap()
        });
        std::thread::sleep(std::time::Duration::from_millis(5 + round * 8));
        both[0].kill().unwrap();
        assert!((0..24).all(|number| lit(number) == 12));
        assert!(both.map(|mut bless| bless.wait().unwrap())[1].success());
    }
    project.run("bless").exits(0);
    assert_eq!(std::fs::read_dir(project.path("golden")).unwrap().count(), 48);
}

#[cfg(unix)]
fn limited(project: &Project, limits: &str, arguments: &str) -> Said {
    let script = format!("trap '' XFSZ; {limits}; exec \"$0\" {arguments}");
    Said::by(
        std::process::Command::new("sh")
            .args(["-c", &script, env!("CARGO_BIN_EXE_rendercheck")])
            .current_dir(project.path("")),
    )
}

#[cfg(unix)]
#[test]
fn a_failed_write_keeps_the_old_golden() {
    let project = blessed(1);
    let old = project.read("golden/00.png");
    project.write("cases/00.toml", RECT.replace("x = 2", "x = 3"));
    limited(&project, "ulimit -f 0", "bless --adapter reference").exits(2).says("cannot write golden/00.png");
    assert_eq!((project.read("golden/00.png"), std::fs::read_dir(project.path("golden")).unwrap().count()), (old, 2));
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "mounts a small disk, which needs root or user namespaces; .ci/run includes it"]
fn a_full_or_read_only_disk_keeps_the_old_golden() {
    let project = blessed(1);
    project.write("cases/00.toml", RECT.replace("x = 2", "x = 3"));
    std::fs::copy(project.path("golden/00.png"), project.path("old.png")).unwrap();
    for (spoil, words) in
        [("cat /dev/zero > golden/filler", "No space left"), ("mount -o remount,ro golden", "Read-only")]
    {
        let script = format!(
            "mount -t tmpfs -o size=16k small golden; cp old.png golden/00.png; {spoil} 2> /dev/null; \"$0\" bless; echo exit $?; cmp old.png golden/00.png"
        );
        let arguments = ["-rm", "sh", "-c", &script, env!("CARGO_BIN_EXE_rendercheck")];
        Said::by(std::process::Command::new("unshare").args(arguments).current_dir(project.path("")))
            .exits(0)
            .says(words)
            .says("exit 2");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn oversized_input_is_refused_under_a_memory_cap() {
    let project = Project::with(&[
        ("cases/a.toml", "size = [16384, 16384]"),
        ("cases/b.toml", "image = 'huge.ppm'"),
        ("cases/huge.ppm", "P6 60000 60000 255\n"),
    ]);
    assert_eq!(
        limited(&project, "ulimit -d 200000", "run --adapter reference -j1")
            .exits(2)
            .text
            .matches("is over the limit")
            .count(),
        6
    );
}

#[test]
fn cleaning_the_reports_removes_only_what_was_written() {
    let project =
        Project::with(&[("cases/a.toml", RECT), ("reports/a/notes.txt", "mine"), ("reports/b/after.png", "mine")]);
    project.run("run").exits(1);
    project.run("bless").exits(0);
    project.run("run").exits(0);
    assert_eq!(
        ["a/notes.txt", "b/after.png", "a/after.png"].map(|name| project.path(&format!("reports/{name}")).exists()),
        [true, true, false]
    );
}
