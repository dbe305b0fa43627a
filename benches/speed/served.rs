//! A sweep that the pygame example serves, beside that engine drawing the same frames by itself.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::Result;
use serde_json::json;

use crate::PASSED;
use crate::measure::{Runner, race};
use crate::support::suite::rendercheck;

const POINTS: u32 = 200;

/// The example's case without its `[bug]` and its golden, so that both sides draw the sweep and little else.
const CASE: &str = "
size = [320, 240]
renderer = 'pygame'
golden = 'off'
params = { zoom = 1.0, rounds_size = false }
sweep.zoom = { from = 1.0, to = 2.99, step = 0.01 }
expect = [{ kind = 'palette', never = ['#ff00ff'] }]
";

pub(crate) fn race_engine(root: &Path) -> Result<()> {
    let has_pygame = Command::new("python3")
        .args(["-c", "import pygame"])
        .output();
    if !has_pygame.is_ok_and(|output| output.status.success()) {
        println!("a served sweep: not measured; install pygame");
        return Ok(());
    }

    let suite = root.join("served");
    write_suite(&suite)?;

    let mut alone = Command::new("sh");
    alone.current_dir(&suite);
    alone.args(["-c", "exec python3 engine.py < requests"]);
    race(
        "a served sweep of 200 points, the engine alone",
        Runner::single(rendercheck(&suite, "run"), PASSED),
        Runner::single(alone, PASSED),
    );
    Ok(())
}

fn write_suite(suite: &Path) -> Result<()> {
    let example = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/pygame");
    fs::create_dir_all(suite.join("cases"))?;
    for file in ["engine.py", "rendercheck.toml"] {
        fs::copy(example.join(file), suite.join(file))?;
    }
    fs::write(suite.join("cases/tiles.toml"), CASE)?;

    let mut requests = String::new();
    for point in 0..POINTS {
        let request = json!({
            "id": point,
            "output": format!("{point}.png"),
            "width": 320,
            "height": 240,
            "params": { "zoom": 1.0 + f64::from(point) / 100.0, "rounds_size": false },
        });
        requests += &format!("{request}\n");
    }
    Ok(fs::write(suite.join("requests"), requests)?)
}
