//! No case is left out, excused or misread in silence.

use crate::support::{Project, RECT, case};

#[test]
fn an_xfail_expires_unless_its_golden_is_known_to_be_right() {
    let expect_blue = "
        [[expect]]
        kind = 'pixel'
        at = [3, 3]
        color = 'blue'";
    let failing = format!("{RECT}{expect_blue}");
    let known_fault = format!("xfail = 'red'\n{failing}");

    // The golden shows the fault: it is older than the assertion, or it was forced.
    let blessings = [
        (RECT, "bless"),
        (&failing, "bless --force"),
        (&known_fault, "bless --force"),
    ];
    for (blessed, bless) in blessings {
        let project = Project::with_case(blessed);
        project.run(bless).exits(0);

        project.write("cases/a.toml", &known_fault);
        project.run("run").exits(0).says("XFAIL");

        project.edit("cases/a.toml", "color = 'red'", "color = 'blue'");
        project.run("run").exits(1).says("remove `xfail`");
    }

    let sound = failing.replace("'red'", "'blue'");
    let project = Project::with_case(&sound);
    project.run("bless").exits(0);

    let moved = sound.replace("x = 2", "x = 3");
    project.write("cases/a.toml", format!("xfail = 'moved'\n{moved}"));
    project.run("run").exits(0).says("XFAIL");
}

#[test]
fn whatever_selects_nothing_is_named() {
    let project = Project::with_case(&format!("tags = ['ui']\n{RECT}"));
    project.write("empty/notes.txt", "");
    project.run("bless").exits(0);

    project
        .run("run --filter a --filter typo")
        .exits(2)
        .says("PASS a")
        .says("no case matched `--filter typo`");
    project
        .run("run --tag ui --tag typo")
        .exits(2)
        .says("PASS a")
        .says("no case matched `--tag typo`");

    // One of the shards is empty, which is no mistake.
    project.run("run --tag ui --filter a --shard 1/2").exits(0);
    project.run("run --tag ui --filter a --shard 2/2").exits(0);

    project
        .run("run cases empty")
        .exits(0)
        .says("no case was found in empty");

    project.write("cases/c.toml.off", RECT);
    project
        .run("run")
        .exits(0)
        .says("cases/c.toml.off is not read");

    project.write("cases/.wip/d.toml", RECT);
    project
        .run("run")
        .exits(0)
        .says("cases/.wip/d.toml is not read");

    project.write("cases/other.toml", format!("tags = ['world']\n{RECT}"));
    project.run("run --tag ui --tag world --filter a").exits(0);

    project.write("cases/b.toml.txt", RECT);
    project
        .run("run")
        .exits(2)
        .says("rename it to cases/b.toml");
}

#[test]
fn a_suite_of_skipped_cases_says_that_it_checked_nothing() {
    let project = Project::with_case(&format!("skip = 'later'\n{RECT}"));

    project
        .run("run --summary s.md")
        .exits(0)
        .says("nothing was checked: every case is skipped");
    for file in ["s.md", "reports/index.html"] {
        assert!(project.text(file).contains("nothing was checked"), "{file}");
    }
}

#[test]
fn users_text_is_no_workflow_command() {
    let description = r#"description = "::stop-commands::x\n  ::error::y\nz ##[error]z""#;
    let project = Project::new();
    project.write("cases/##[warning]a.toml", format!("{description}\n{RECT}"));

    for arguments in ["run", "run --format json"] {
        let said = project
            .run(arguments)
            .exits(1)
            .says("stop-commands")
            .never_says("##[");
        for line in said.text.lines() {
            assert!(!line.trim_start().starts_with("::"), "{}", said.text);
        }
    }

    let results = project.run_json("run").exits(1).json();
    assert_eq!(results["cases"][0]["name"], "##[warning]a");
}

#[test]
fn the_limit_on_all_texels_comes_before_any_texture_is_built() {
    // Building the first would fail in another way.
    let project = Project::with_case(
        "size = [8, 8]
        texture.a = { pattern = 'checker', size = [8192, 8192], cell = 0 }
        texture.b = { pattern = 'noise', size = [8192, 8192] }
        texture.c.file = 'c.png'",
    );
    project.paint("cases/c.png", [0; 3]);

    // 2 × 8192² + 16 × 8.
    project
        .run("run")
        .exits(2)
        .says("134217856 texels in all is over the limit");
}

#[test]
fn text_is_utf8_unless_a_mark_says_otherwise() {
    let rest = "
        draw = [{ kind = 'fullscreen', shader = 's.wgsl' }]
        expect = [{ kind = 'fill', color = 'white' }]";
    let text = case([4, 4], rest);
    let project = Project::new();

    // Latin-1 does no harm in a comment.
    let shader = b"// \xa9 Ren\xe9\n@fragment fn f() -> @location(0) vec4f { return vec4f(1.0); }";
    project.write("cases/s.wgsl", shader);
    project.write("cases/a.toml", [b"# caf\xe9\n", text.as_bytes()].concat());
    project.run("run").exits(0);

    let latin1_value = b"\ndescription = 'caf\xe9'\n";
    project.write("cases/a.toml", [latin1_value, text.as_bytes()].concat());
    project
        .run("run")
        .exits(2)
        .says("not UTF-8")
        .says("a.toml:2");

    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    project.write("cases/a.toml", &utf16);
    project
        .run("run")
        .exits(2)
        .says("UTF-16 without a byte order mark");

    let mark = [0xff, 0xfe];
    project.write("cases/a.toml", [&mark, utf16.as_slice()].concat());
    project.run("run").exits(0);
}
