//! The subcommands. Each reads, calls one operation, and writes.

mod cdf;
mod compare;
mod condition;
mod describe;
mod fit;
mod manual;
mod marginal;
mod new;
mod pdf;
mod plot;
mod product;
mod regress;
mod sample;
mod solve;
mod transform;

use anyhow::Result;
use clap::Subcommand;

use crate::output::{Output, Stdout};

#[derive(Subcommand)]
pub enum Command {
    New(new::New),
    Fit(fit::Fit),
    Marginal(marginal::Marginal),
    Condition(condition::Condition),
    Product(product::Product),
    Transform(transform::Transform),
    Solve(solve::Solve),
    Regress(regress::Regress),
    Pdf(pdf::Pdf),
    Cdf(cdf::Cdf),
    Sample(sample::Sample),
    Describe(describe::Describe),
    Compare(compare::Compare),
    Plot(plot::Plot),
    Completions(manual::Completions),
    Man(manual::Man),
    /// Print the JSON Schema of a spec
    #[command(after_help = "Example:\n  gauss schema > spec.schema.json")]
    Schema,
}

impl Command {
    pub fn run(self, output: &Output) -> Result<()> {
        match self {
            Self::New(command) => command.run(output),
            Self::Fit(command) => command.run(output),
            Self::Marginal(command) => command.run(output),
            Self::Condition(command) => command.run(output),
            Self::Product(command) => command.run(output),
            Self::Transform(command) => command.run(output),
            Self::Solve(command) => command.run(output),
            Self::Regress(command) => command.run(output),
            Self::Pdf(command) => command.run(),
            Self::Cdf(command) => command.run(output),
            Self::Sample(command) => command.run(),
            Self::Describe(command) => command.run(output),
            Self::Compare(command) => command.run(output),
            Self::Plot(command) => command.run(),
            Self::Completions(command) => command.run(),
            Self::Man(command) => command.run(),
            Self::Schema => Stdout::print(gauss::format::SCHEMA),
        }
    }
}
