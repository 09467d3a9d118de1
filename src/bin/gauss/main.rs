//! `gauss`: a command-line calculator for multivariate Gaussians.

#[cfg(target_os = "linux")]
mod allocator;
mod arguments;
mod commands;
mod failure;
#[cfg(target_os = "linux")]
mod openblas;
mod output;
mod progress;
mod rows;
mod source;

use std::num::NonZero;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser};

use commands::Command;
use output::Output;

const AFTER_HELP: &str = r#"A SPEC is JSON such as {"names":["x","y"],"mean":[1,2],"cov":[[2,1],[1,2]]}: a path, inline, or standard input. `cov` holds variances; `sd` with `corr`, `precision` or `factor` may stand in its place.

Example:
  gauss new --mean x=1,y=2 --cov '2,1;1,2' | gauss condition --given y=3

Exit status: 0 done, 1 a check failed, 2 bad command line, 3 bad input, 4 no answer exists."#;

/// A calculator for multivariate Gaussians: jq for the normal distribution
#[derive(Parser)]
#[command(name = "gauss", version, after_help = AFTER_HELP, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    output: Output,
    /// Use at most N threads [default: one for each processor]
    #[arg(long, global = true, value_name = "N", help_heading = "Common options")]
    threads: Option<NonZero<usize>>,
}

fn main() -> ExitCode {
    let matches = Cli::command().get_matches();
    let Cli { command, output, threads } = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    gauss::set_threads(threads.map_or(0, NonZero::get));
    match source::check_standard_input(&matches).and_then(|()| command.run(&output)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => failure::report(&error),
    }
}
