//! From arguments to an exit code.

use std::process::ExitCode;

use anyhow::Context;
use clap::{CommandFactory, Parser};
use clap_complete::Shell;
use serde_json::{Value, json};

use super::commands::{Cli, Command};
use super::exit::Exit;
use super::printer::Printer;
use super::{
    adapters, audit, bless, compare, history, init, inspect, merge, misuse, render, replay, review,
    run, schema, suggest, triage,
};
use crate::base::panics;
use crate::base::problem::Problem;
use crate::report::terminal;
use crate::results::VERSION;
use crate::worker;

/// The whole `rendercheck` command. It is public only so that the binary can call it.
pub fn command_line() -> ExitCode {
    worker::serve_if_asked();

    let cli = parse_or_exit();
    let printer = Printer::new(cli.global.format);

    panics::report_plainly();
    let problem = match std::panic::catch_unwind(|| execute(&cli, printer)) {
        Ok(Ok(exit)) => return exit.into(),
        Ok(Err(error)) => as_problem(error),
        Err(_) => panics::latest(),
    };

    Printer::error(&terminal::problem("error", &problem));
    printer.json(&json!({
        "version": VERSION,
        "errors": [problem],
    }));
    match &cli.command {
        Command::Run(args) if args.bisect => Exit::BISECT_SKIP.into(),
        _ => Exit::ERROR.into(),
    }
}

fn parse_or_exit() -> Cli {
    let error = match Cli::try_parse() {
        Ok(cli) => return cli,
        Err(error) => error,
    };
    // `--help` and `--version` come as errors too, but go to standard output.
    if error.use_stderr() {
        misuse::withdraw_results();
        if std::env::args_os().any(|word| word == "--bisect") {
            drop(error.print());
            std::process::exit(Exit::BISECT_SKIP.code().into());
        }
    }
    error.exit()
}

fn as_problem(error: anyhow::Error) -> Problem {
    match error.downcast::<Problem>() {
        Ok(problem) => problem,
        Err(other) => Problem::new(format!("{other:#}")),
    }
}

fn execute(cli: &Cli, printer: Printer) -> anyhow::Result<Exit> {
    ctrlc::set_handler(|| worker::interrupt()).context("cannot listen for Ctrl-C")?;

    let global = &cli.global;
    let exit = match &cli.command {
        Command::Run(args) => run::run(args, global, printer)?,
        Command::Audit(selection) => audit::audit(selection, global, printer),
        Command::Bless(args) => bless::bless(args, global, printer)?,
        Command::Render(args) => render::render(args, global, printer)?,
        Command::Compare(args) => compare::compare(args, printer)?,
        Command::Triage(args) => triage::triage(args, global, printer)?,
        Command::Inspect(args) => inspect::inspect(args, global, printer)?,
        Command::Suggest(args) => suggest::suggest(args, global, printer)?,
        Command::History(args) => history::history(args, global, printer)?,
        Command::Replay(args) => replay::replay(args, global, printer)?,
        Command::Review(args) => review::review(args, global, printer)?,
        Command::Merge(args) => merge::merge(args, printer)?,
        Command::Init(args) => init::init(args, printer)?,
        Command::Adapters => adapters::adapters(global, printer),
        Command::Schema { config: true } => print_schema(&schema::for_config())?,
        Command::Schema { config: false } => print_schema(&schema::for_cases())?,
        Command::Completions { shell } => print_completions(*shell),
    };
    Ok(exit)
}

fn print_schema(schema: &Value) -> anyhow::Result<Exit> {
    let text = serde_json::to_string_pretty(schema).context("cannot write the schema")? + "\n";
    Printer::raw(text.as_bytes());
    Ok(Exit::SUCCESS)
}

fn print_completions(shell: Shell) -> Exit {
    // Through a buffer, since `generate` panics if its reader goes away.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "rendercheck", &mut script);
    Printer::raw(&script);
    Exit::SUCCESS
}
