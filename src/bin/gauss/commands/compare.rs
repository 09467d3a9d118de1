use anyhow::{Context, Result, ensure};
use clap::{Args, ValueHint};
use gauss::Comparison;
use gauss::format::{Value, rounded};

use crate::failure::Failure;
use crate::output::{Output, Stdout};
use crate::source::Source;

const HELP: &str = r#"Formula:
  kl             KL(A‖B) = ∫ a log(a/b), in nats
  kl_reverse     KL(B‖A)
  bhattacharyya  −log ∫ √(ab)
  hellinger      √(1 − exp(−bhattacharyya))
  wasserstein    W₂, in the variables' units
  max_diff       the largest change of a mean or covariance, in A's sds

Example:
  gauss compare '{"mean":0,"sd":1}' '{"mean":0.1,"sd":1.1}' --max kl=0.05"#;

#[derive(Args)]
#[command(after_help = HELP)]
pub struct Compare {
    /// The baseline: a path, inline JSON, or - for standard input
    #[arg(value_hint = ValueHint::FilePath)]
    a: Source,
    /// The spec to hold against it. Both align by name
    #[arg(value_hint = ValueHint::FilePath)]
    b: Source,
    /// Exit 1 if a field is over its limit, such as kl=0.1. May repeat
    #[arg(long, value_name = "FIELD=LIMIT", value_delimiter = ',', value_parser = limit)]
    max: Vec<(usize, f64)>,
}

fn fields(comparison: Comparison) -> [(&'static str, f64); 6] {
    [
        ("kl", comparison.kl),
        ("kl_reverse", comparison.kl_reverse),
        ("bhattacharyya", comparison.bhattacharyya),
        ("hellinger", comparison.hellinger),
        ("wasserstein", comparison.wasserstein),
        ("max_diff", comparison.max_diff),
    ]
}

/// The index of a field, and its limit.
fn limit(text: &str) -> Result<(usize, f64), String> {
    let names = fields(Comparison::default()).map(|(name, _)| name);
    let (name, limit) = text.split_once('=').ok_or("expected FIELD=LIMIT, such as kl=0.1")?;
    let field = names
        .iter()
        .position(|own| *own == name.trim())
        .ok_or_else(|| format!("the fields are {}", names.join(", ")))?;
    let limit = limit.trim().parse().ok().filter(|&limit: &f64| limit >= 0.0);
    Ok((field, limit.ok_or("the limit must be a number that is not negative")?))
}

impl Compare {
    pub fn run(self, output: &Output) -> Result<()> {
        let (a, b) = (self.a.specs_at(0)?.only()?.gaussian, self.b.specs_at(1)?.only()?.gaussian);
        let fields = fields(a.compare(&b).context("the second spec does not match the first")?);
        output.document(&Value::numbers(&fields), Stdout { outlasts_pipe: true })?;
        let over =
            self.max.iter().map(|&(field, limit)| (fields[field], limit)).filter(|((_, value), limit)| value > limit);
        let describe = |((name, value), limit)| {
            format!("{name} is {}, over its limit of {}", rounded(value, 17), rounded(limit, 17))
        };
        let failures: Vec<String> = over.map(describe).collect();
        ensure!(failures.is_empty(), Failure::Check(failures.join("; ")));
        Ok(())
    }
}
