//! `gauss`: a command-line calculator for multivariate Gaussians.

#![no_main]

mod allocator;
mod arguments;
mod commands;
mod failure;
mod function;
mod observing;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod openblas;
mod output;
mod progress;
mod rows;
mod source;

use std::ffi::{CStr, OsStr, c_char, c_int};
use std::num::NonZero;
use std::os::unix::ffi::OsStrExt;

use clap::{CommandFactory, FromArgMatches, Parser};
use gauss::format::DecimalMark;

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
    /// The decimal mark, for a file in which 1,234 could mean either
    #[arg(long, global = true, value_name = "MARK", help_heading = "Common options")]
    #[arg(value_parser = arguments::choice(&[("point", DecimalMark::Point), ("comma", DecimalMark::Comma)]))]
    decimal: Option<DecimalMark>,
    /// Use at most N threads [default: OPENBLAS_NUM_THREADS, OMP_NUM_THREADS, or the processors, up to 16]
    #[arg(long, global = true, value_name = "N", help_heading = "Common options")]
    threads: Option<NonZero<usize>>,
}

// libm is linked first: its `fma` is chosen once at load, while the compiler's would ask the processor again.
#[link(name = "m")]
unsafe extern "C" {}

/// Rust's own start and end take a twentieth of a small call, mostly to explain a stack overflow.
#[unsafe(no_mangle)]
extern "C" fn main(count: c_int, arguments: *const *const c_char) -> c_int {
    // SAFETY: the system passes so many strings. A closed pipe or a limit on files is to be an error of the write. No
    // output is buffered, so none is lost at the end.
    unsafe {
        libc::signal(libc::SIGPIPE, libc::SIG_IGN);
        libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
        let arguments = std::slice::from_raw_parts(arguments, count as usize).iter().map(|&text| CStr::from_ptr(text));
        libc::_exit(run(arguments.map(|text| OsStr::from_bytes(text.to_bytes()))).into())
    }
}

fn run(arguments: impl Iterator<Item = &'static OsStr>) -> u8 {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    openblas::release_processors();
    allocator::keep_freed_memory();
    let matches =
        Cli::command().try_get_matches_from(arguments).unwrap_or_else(|error| failure::with_tips(error).exit());
    let Cli { command, output, decimal, threads } =
        Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    decimal.map(|mark| source::DECIMAL_MARK.set(mark));
    gauss::set_threads(threads.or_else(threads_from_environment).map_or(0, NonZero::get));
    let result = source::check_standard_input(&matches).and_then(|()| command.run(&output));
    result.map_or_else(|error| failure::report(&error), |()| 0)
}

/// Clusters set these for each job. OpenMP's may list a count for each level.
fn threads_from_environment() -> Option<NonZero<usize>> {
    let count = |name| std::env::var(name).ok()?.split(',').next()?.trim().parse().ok();
    count("OPENBLAS_NUM_THREADS").or_else(|| count("OMP_NUM_THREADS"))
}
