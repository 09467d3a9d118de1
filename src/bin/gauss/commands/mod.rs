//! The subcommands. Each reads, calls one operation, and writes.

mod add;
mod cdf;
mod compare;
mod condition;
mod describe;
mod filter;
mod fit;
mod manual;
mod marginal;
mod new;
mod pdf;
mod plot;
mod product;
mod quantile;
mod regress;
mod sample;
mod solve;
mod transform;

use anyhow::Result;
use clap::Subcommand;

use crate::output::{Output, Stdout};

// Deferred, so that a call builds the arguments of only its own command.
#[derive(Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Build a spec from flags and files
    New(new::New),
    /// Estimate the mean and covariance of a table's rows
    Fit(fit::Fit),
    /// Keep or drop variables
    Marginal(marginal::Marginal),
    /// Condition on observed values, exact or noisy
    Condition(condition::Condition),
    /// Multiply densities: fuse independent estimates
    Product(product::Product),
    /// Add independent Gaussians
    Add(add::Add),
    /// Apply a matrix, a map or formulas, and add noise
    Transform(transform::Transform),
    /// Track a state through a table of readings: a Kalman filter or smoother
    Filter(filter::Filter),
    /// Change variables: generalised least squares
    Solve(solve::Solve),
    /// Write the other variables as a linear function of some
    Regress(regress::Regress),
    /// Score points: density, distance and p-value
    Pdf(pdf::Pdf),
    /// Give the probability of a box
    Cdf(cdf::Cdf),
    /// Give the values that have a probability below them
    Quantile(quantile::Quantile),
    /// Draw random rows
    Sample(sample::Sample),
    /// Report standard deviations, correlations, axes and more
    Describe(describe::Describe),
    /// Measure how far apart two specs are
    Compare(compare::Compare),
    /// Draw specs in the terminal, or as SVG
    Plot(plot::Plot),
    /// Print completions for a shell
    Completions(manual::Completions),
    /// Print a man page, or write them all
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
            Self::Add(command) => command.run(output),
            Self::Filter(command) => command.run(output),
            Self::Quantile(command) => command.run(output),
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
