//! Hangs, kills, full disks and races.

#[cfg(unix)]
use std::process::Command;
use std::process::{Child, Stdio};
use std::time::Duration;

use image::RgbaImage;

#[cfg(unix)]
use crate::support::Said;
use crate::support::{Project, RECT, rect_at, statuses};

/// A suite of `count` copies of [`RECT`], named from `00` on.
fn blessed(count: usize) -> Project {
    let project = Project::new();
    for number in 0..count {
        project.write(&format!("cases/{number:02}.toml"), RECT);
    }
    project.run("bless").exits(0);
    project
}

#[test]
#[ignore = "needs SwiftShader, the one adapter that really hangs; .ci/run includes it"]
fn a_shader_that_never_ends_costs_one_case() {
    let shader = "
        @fragment fn f(@builtin(position) p: vec4f) -> @location(0) vec4f {
            var x = p.x;
            while x > 0.0 { x = abs(sin(x)) + 1.0; }
            return vec4f(x);
        }";
    let hanging = "
        size = [8, 8]
        draw = [{ kind = 'fullscreen', shader = 'a.wgsl' }]";
    let project = Project::with(&[
        ("cases/a.toml", RECT),
        ("cases/b.toml", hanging),
        ("cases/c.toml", RECT),
        ("shaders/a.wgsl", shader),
    ]);

    let said = project
        .run_json("bless -j1 --adapter swiftshader --timeout 3")
        .exits(2)
        .says("timed out");
    assert_eq!(statuses(&said.json()), ["pass", "error", "pass"]);
}

/// Runs a bless that the kernel kills as soon as it has written `bytes` to a file and writes on.
#[cfg(unix)]
fn bless_until_killed(project: &Project, bytes: libc::rlim_t) -> Said {
    use std::os::unix::process::CommandExt;

    let mut command = project.command("bless --adapter reference");
    // SAFETY: between fork and exec this only makes system calls, and neither allocates nor locks.
    unsafe {
        command.pre_exec(move || {
            // Whatever started the tests may ignore the signal, and that is inherited.
            libc::signal(libc::SIGXFSZ, libc::SIG_DFL);
            set_limit(libc::RLIMIT_CORE as _, 0)?;
            set_limit(libc::RLIMIT_FSIZE as _, bytes)
        });
    }
    Said::by(&mut command)
}

/// The type of `resource` differs between C libraries, hence the casts.
#[cfg(unix)]
fn set_limit(resource: i64, most: libc::rlim_t) -> std::io::Result<()> {
    let limit = libc::rlimit {
        rlim_cur: most,
        rlim_max: most,
    };
    // SAFETY: `limit` outlives the call.
    if unsafe { libc::setrlimit(resource as _, &limit) } != 0 {
        return Err(std::io::Error::last_os_error());
    }
    Ok(())
}

/// The contents of each file in the golden folder.
#[cfg(unix)]
fn files_among_goldens(project: &Project) -> Vec<Vec<u8>> {
    let mut files = Vec::new();
    for entry in std::fs::read_dir(project.path("golden")).unwrap() {
        files.push(std::fs::read(entry.unwrap().path()).unwrap());
    }
    files
}

/// Kills a bless that has written the first `bytes` of the new `file`, and no more.
#[cfg(unix)]
fn assert_a_kill_does_no_harm(file: &str, bytes: usize) {
    let project = blessed(1);
    let old_picture = project.read("golden/00.png");
    let old_sidecar = project.read("golden/00.toml");

    project.write("cases/00.toml", rect_at(3));
    let killed = bless_until_killed(&project, bytes as libc::rlim_t);
    let left_by_the_kill = files_among_goldens(&project);
    killed.exits(2).says("SIGXFSZ");
    assert_eq!(project.read("golden/00.png"), old_picture);
    assert_eq!(project.read("golden/00.toml"), old_sidecar);

    // The next bless finishes the job, and clears away what the kill left.
    project.run("bless --adapter reference").exits(0);
    assert_eq!(left_edge(&project.image("golden/00.png")), 3);
    assert_eq!(project.count_entries("golden"), 2);

    let whole = project.read(file);
    assert!(whole.len() > bytes, "{file} is too short to be cut");
    let first_part = whole[..bytes].to_vec();
    assert!(
        left_by_the_kill.contains(&first_part),
        "the kill did not come while {file} was being written"
    );
}

/// A kill from outside would seldom land within a write. A limit on a file's size always does.
#[cfg(unix)]
#[test]
fn a_bless_killed_in_the_middle_of_a_write_keeps_the_old_golden() {
    assert_a_kill_does_no_harm("golden/00.png", 40);

    // The picture is written first, and is shorter than this.
    assert_a_kill_does_no_harm("golden/00.toml", 256);
}

fn count_red(picture: &RgbaImage) -> usize {
    picture.pixels().filter(|pixel| pixel[0] == 255).count()
}

/// The `x` of a frame of [`RECT`].
fn left_edge(picture: &RgbaImage) -> u32 {
    (0..16).find(|&x| picture[(x, 2)][0] == 255).unwrap()
}

fn start_bless(project: &Project) -> Child {
    let mut command = project.command("bless --adapter reference");
    command.stdout(Stdio::null()).stderr(Stdio::null());
    command.spawn().unwrap()
}

#[test]
fn a_bless_finishes_whenever_its_rival_is_killed() {
    const CASES: usize = 24;
    let project = blessed(CASES);

    for round in 0..6 {
        let x = round + 3;
        for number in 0..CASES {
            project.write(&format!("cases/{number:02}.toml"), rect_at(x));
        }

        let mut doomed = start_bless(&project);
        let mut survivor = start_bless(&project);
        std::thread::sleep(Duration::from_millis(u64::from(5 + round * 8)));
        doomed.kill().unwrap();

        // Each golden is the old one or the new, and whole.
        for number in 0..CASES {
            let golden = project.image(&format!("golden/{number:02}.png"));
            assert_eq!(count_red(&golden), 12);
        }

        doomed.wait().unwrap();
        assert!(survivor.wait().unwrap().success());
        for number in 0..CASES {
            let golden = project.image(&format!("golden/{number:02}.png"));
            assert_eq!(left_edge(&golden), x);
        }
    }

    project.run("bless").exits(0);
    assert_eq!(project.count_entries("golden"), 2 * CASES);
}

/// Runs the binary after the shell command `limits`. A write past a limit fails, and kills nothing.
#[cfg(unix)]
fn run_limited(project: &Project, limits: &str, arguments: &str) -> Said {
    let script = format!(
        r#"trap '' XFSZ
        {limits}
        exec "$0" {arguments}"#
    );
    let mut shell = Command::new("sh");
    shell.args(["-c", &script, env!("CARGO_BIN_EXE_rendercheck")]);
    Said::by(shell.current_dir(project.path("")))
}

#[cfg(unix)]
#[test]
fn a_failed_write_keeps_the_old_golden() {
    let project = blessed(1);
    let old_picture = project.read("golden/00.png");
    project.write("cases/00.toml", rect_at(3));

    run_limited(&project, "ulimit -f 0", "bless --adapter reference")
        .exits(2)
        .says("cannot write golden/00.png");
    assert_eq!(project.read("golden/00.png"), old_picture);
    assert_eq!(project.count_entries("golden"), 2);
}

/// Blesses onto a small disk that holds `old.png` as the golden, after the shell command `spoil`.
/// The exit code is 0 if the golden is still the same.
#[cfg(target_os = "linux")]
fn bless_on_small_disk(project: &Project, spoil: &str) -> Said {
    // Without the mount, `spoil` could fill the real disk.
    let script = format!(
        r#"mount -t tmpfs -o size=16k small golden || exit
        cp old.png golden/00.png
        {spoil} 2> /dev/null
        "$0" bless
        echo exit $?
        cmp old.png golden/00.png"#
    );
    let mut unshare = Command::new("unshare");
    unshare.args([
        "-rm",
        "sh",
        "-c",
        &script,
        env!("CARGO_BIN_EXE_rendercheck"),
    ]);
    Said::by(unshare.current_dir(project.path("")))
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "mounts a small disk, which needs root or user namespaces; .ci/run includes it"]
fn a_full_or_read_only_disk_keeps_the_old_golden() {
    let project = blessed(1);
    project.write("old.png", project.read("golden/00.png"));
    project.write("cases/00.toml", rect_at(3));

    bless_on_small_disk(&project, "cat /dev/zero > golden/filler")
        .exits(0)
        .says("No space left")
        .says("exit 2");
    bless_on_small_disk(&project, "mount -o remount,ro golden")
        .exits(0)
        .says("Read-only")
        .says("exit 2");
}

#[cfg(target_os = "linux")]
#[test]
fn oversized_input_is_refused_under_a_memory_cap() {
    let project = Project::with(&[
        ("cases/a.toml", "size = [16384, 16384]"),
        ("cases/b.toml", "image = 'huge.ppm'"),
        ("cases/huge.ppm", "P6 60000 60000 255\n"),
    ]);

    run_limited(&project, "ulimit -d 200000", "run --adapter reference -j1")
        .exits(2)
        .says_times("is over the limit", 6);
}

#[test]
fn cleaning_the_reports_removes_only_what_was_written() {
    let project = Project::with(&[
        ("cases/a.toml", RECT),
        ("reports/a/notes.txt", "mine"),
        ("reports/b/after.png", "mine"),
    ]);
    project.run("run").exits(1);
    assert!(project.has("reports/a/after.png"));

    project.run("bless").exits(0);
    project.run("run").exits(0);
    assert!(!project.has("reports/a/after.png"));
    assert!(project.has("reports/a/notes.txt"));
    assert!(project.has("reports/b/after.png"));
}
