//! Frames from a program that `rendercheck.toml` declares.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use super::gpu::ORIGINAL_ENVIRONMENT;
use crate::case::Case;
use crate::disk::{self, FileKind};
use crate::frame::{Frame, decode};
use crate::input::params::{Params, is_identifier};
use crate::input::{expression, spelling};
use crate::problem::{Problem, Result, problem};
use crate::process::{self, Tail};
use crate::resolve::Plan;
use crate::suite::config::Renderer;
use crate::{limits, paths, scene, timing};

/// Told the program's process and time limit as it starts, and `None` when it has ended.
pub(crate) type Watcher<'a> = &'a dyn Fn(Option<(u32, Duration)>);

pub(crate) fn render(
    name: &str,
    case: &Case,
    plan: &Plan,
    params: &Params,
    limit: Duration,
    watcher: Watcher<'_>,
) -> Result<Frame> {
    let _scope = timing::scope("external");
    let suite = case.suite();
    if suite.sealed.is_some() {
        return Err(problem!("a replay runs no command, so the renderer `{name}` cannot draw again"));
    }
    let renderer = suite.config.renderer.get(name).ok_or_else(|| match suite.config.renderer.is_empty() {
        true => problem!("unknown renderer `{name}`")
            .help(format!("declare its `command` under [renderer.{name}] in rendercheck.toml")),
        false => Problem::unknown("renderer", name, suite.config.renderer.keys()),
    })?;
    let limit = renderer.timeout.map_or(limit, Duration::from_secs_f64);
    run(renderer, case, plan, params, limit, watcher).map_err(|problem| problem.context(format!("renderer `{name}`")))
}

fn run(
    renderer: &Renderer,
    case: &Case,
    plan: &Plan,
    params: &Params,
    limit: Duration,
    watcher: Watcher<'_>,
) -> Result<Frame> {
    let root = &case.suite().root;
    let scratch =
        tempfile::tempdir().map_err(|error| Problem::io("create a folder in", &std::env::temp_dir(), &error))?;
    let extension = renderer.extension.as_deref().unwrap_or(if renderer.raw.is_some() { "raw" } else { "png" });
    let fresh = scratch.path().join(format!("frame.{}", extension.trim_start_matches('.')));
    let output = renderer.output.as_ref().map_or(fresh, |fixed| root.join(fixed));
    let placeholders = Placeholders { case, plan, params, output: &output, scene: scratch.path().join("scene.json") };

    // The program is taken as written, so that no parameter of a case can choose it.
    let program = &renderer.command[0].0;
    let mut command = Command::new(if program.contains(['/', '\\']) {
        root.join(program.replace('\\', "/"))
    } else {
        program.into()
    });
    command
        .current_dir(root)
        .env_clear()
        .envs(ORIGINAL_ENVIRONMENT.iter().cloned())
        .env_remove(crate::runner::worker::VARIABLE);
    for argument in &renderer.command[1..] {
        command.arg(placeholders.fill(&argument.0)?);
    }
    for (name, value) in &renderer.env {
        command.env(name, placeholders.fill(&value.0)?);
    }
    // Workers take turns at a program that always writes the same file.
    let _turn = renderer.output.as_ref().map(|_| take_turn(root, watcher));
    let modified = || output.metadata().and_then(|found| found.modified()).ok();
    let before = modified();
    let printed = wait_for(command, program, limit, watcher)?;
    match modified() {
        None => return Err(problem!("it wrote no frame{printed}").help("it must write the file that `{output}` names")),
        after if after == before => {
            return Err(problem!("{} is stale: the program did not write it again{printed}", paths::shown(&output)));
        }
        Some(_) => {}
    }
    let bytes = paths::read(&output, limits::FILE_BYTES)?;
    let frame =
        renderer.raw.as_ref().map_or_else(|| decode::decode(&bytes, &output), |raw| raw.decode(&bytes, plan.size));
    match (frame, plan.size) {
        (Err(problem), _) => Err(Problem { message: format!("{}{printed}", problem.message), ..problem }),
        (Ok(frame), Some(size)) if frame.size() != size => {
            Err(problem!("it drew {}, but the case's size is {size}{printed}", frame.size()))
        }
        (frame, _) => frame,
    }
}

fn take_turn(root: &Path, watcher: Watcher<'_>) -> Option<std::fs::File> {
    let lock = std::fs::File::open(root.join(crate::suite::CONFIG_FILE)).ok()?;
    while matches!(lock.try_lock(), Err(std::fs::TryLockError::WouldBlock)) {
        watcher(None);
        std::thread::sleep(Duration::from_millis(20));
    }
    Some(lock)
}

/// Returns the end of what the program printed.
fn wait_for(mut command: Command, program: &str, limit: Duration, watcher: Watcher<'_>) -> Result<String> {
    let failed = |error: std::io::Error| {
        problem!("cannot run {program}: {error}").help("build it first, or correct `command` in rendercheck.toml")
    };
    let (reader, writer) = std::io::pipe().map_err(failed)?;
    command.stdin(Stdio::null()).stdout(writer.try_clone().map_err(failed)?).stderr(writer);
    let mut child = process::in_own_group(&mut command).spawn().map_err(failed)?;
    drop(command);
    watcher(Some((child.id(), limit)));
    let (tail, started) = (Tail::follow(reader), Instant::now());
    let status = loop {
        match child.try_wait() {
            Ok(None) if started.elapsed() < limit => std::thread::sleep(
                (started.elapsed() / 16).clamp(Duration::from_micros(200), Duration::from_millis(20)),
            ),
            ended => break ended.ok().flatten(),
        }
    };
    process::kill_group(child.id());
    drop(child.wait());
    watcher(None);
    match status {
        Some(status) if status.success() => Ok(tail.quoted()),
        Some(status) => Err(problem!("it ended with {status}{}", tail.quoted())),
        None => Err(problem!("it timed out after {} s{}", limit.as_secs_f64(), tail.quoted())
            .help("raise `timeout` if it needs longer")),
    }
}

const AS_TEXT: &str = ":text";
const AS_NUMBER: &str = ":number";

fn is_placeholder(inside: &str) -> bool {
    is_identifier(inside.strip_suffix(AS_TEXT).or(inside.strip_suffix(AS_NUMBER)).unwrap_or(inside))
}

struct Placeholders<'a> {
    case: &'a Case,
    plan: &'a Plan,
    params: &'a Params,
    output: &'a Path,
    scene: PathBuf,
}

impl Placeholders<'_> {
    /// Braces around anything but a name stay as they are, and `{{` gives one brace.
    fn fill(&self, template: &str) -> Result<String> {
        let (mut filled, mut rest) = (String::new(), template);
        while let Some((before, after)) = rest.split_once('{') {
            filled += before;
            rest = match (after.strip_prefix('{'), after.split_once('}').filter(|(inside, _)| is_placeholder(inside))) {
                (None, Some((inside, after))) => {
                    filled += &self.placeholder(inside)?;
                    after
                }
                (escaped, _) => {
                    filled.push('{');
                    escaped.unwrap_or(after)
                }
            };
        }
        Ok(filled + rest)
    }

    /// `{name:text}` and `{name:number}` settle a value that could be read either way.
    fn placeholder(&self, inside: &str) -> Result<String> {
        if let Some(name) = inside.strip_suffix(AS_TEXT) {
            return Ok(self.params.lookup(name)?.to_string());
        }
        if let Some(name) = inside.strip_suffix(AS_NUMBER) {
            return Ok(expression::number(self.params.lookup(name)?, self.params)?.to_string());
        }
        self.value(inside)
    }

    fn value(&self, name: &str) -> Result<String> {
        let size = || self.plan.size.ok_or_else(|| problem!("its command uses {{{name}}}, but the case has no `size`"));
        Ok(match (name, self.params.get(name)) {
            ("output", _) => self.output.display().to_string(),
            ("scene", _) => {
                size()?;
                if !self.scene.exists() {
                    let json = scene::export::to_json(&self.plan.scene).to_string();
                    disk::write(&self.scene, json.as_bytes(), FileKind::Gift)?;
                }
                self.scene.display().to_string()
            }
            ("width", _) if self.plan.size.is_some() || self.params.get(name).is_none() => size()?.width.to_string(),
            ("height", _) if self.plan.size.is_some() || self.params.get(name).is_none() => size()?.height.to_string(),
            ("case", _) => self.case.name.clone(),
            ("frame", _) => self.params.frame.to_string(),
            ("time", _) => self.params.time.to_string(),
            (_, Some(node)) => spelling::for_program(node, self.params),
            (_, None) => {
                let built_in = ["output", "scene", "width", "height", "case", "frame", "time"];
                return Err(Problem::unknown(
                    "placeholder",
                    name,
                    built_in.into_iter().chain(self.params.iter().map(|(name, _)| name)),
                ));
            }
        })
    }
}
