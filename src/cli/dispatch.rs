//! From arguments to an exit code.

use std::process::ExitCode;

use anyhow::Context;
use clap::{CommandFactory, Parser};

use super::args::{Cli, Command};
use super::output::Output;
use super::{
    adapters, bless, compare, init, inspect, merge, render, replay, review, run, schema, triage,
};
use crate::base::panics;
use crate::base::problem::Problem;
use crate::report::terminal;
use crate::worker;

/// The whole `rendercheck` command. It is public only so that the binary can call it.
pub fn command_line() -> ExitCode {
    worker::serve_if_asked();
    let cli = Cli::try_parse().unwrap_or_else(|error| {
        if error.use_stderr() {
            super::misuse::withdraw_results();
        }
        error.exit()
    });
    let output = Output(cli.global.format);
    panics::report_plainly();
    let ended = std::panic::catch_unwind(|| execute(&cli, output))
        .unwrap_or_else(|_| Err(panics::latest().into()));
    ExitCode::from(ended.unwrap_or_else(|error| {
        let problem = error
            .downcast::<Problem>()
            .unwrap_or_else(|other| Problem::new(format!("{other:#}")));
        Output::error(&terminal::problem("error", &problem));
        output
            .json(&serde_json::json!({ "version": crate::results::VERSION, "errors": [problem] }));
        2
    }))
}

fn execute(Cli { command, global }: &Cli, output: Output) -> anyhow::Result<u8> {
    ctrlc::set_handler(|| worker::interrupt()).context("cannot listen for Ctrl-C")?;
    Ok(match command {
        Command::Run(args) => run::run(args, global, output)?,
        Command::Audit(selection) => run::audit(selection, global, output),
        Command::Bless(args) => bless::bless(args, global, output)?,
        Command::Render(args) => render::render(args, global, output)?,
        Command::Compare(args) => compare::compare(args, output)?,
        Command::Triage(args) => triage::triage(args, global, output)?,
        Command::Inspect(args) => inspect::inspect(args, global, output)?,
        Command::Replay(args) => replay::replay(args, global, output)?,
        Command::Review(args) => review::review(args, global, output)?,
        Command::Merge(args) => merge::merge(args, output)?,
        Command::Init(args) => init::init(args, output)?,
        Command::Adapters => adapters::adapters(global, output)?,
        Command::Schema { config } => {
            let schema = if *config {
                schema::for_config()
            } else {
                schema::for_cases()
            };
            Output::raw(
                (serde_json::to_string_pretty(&schema).context("cannot write the schema")? + "\n")
                    .as_bytes(),
            );
            0
        }
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut Cli::command(), "rendercheck", &mut script);
            Output::raw(&script);
            0
        }
    })
}
