use anyhow::{Context, Result, ensure};
use clap::{Args, ValueHint};
use gauss::format::{Value, rounded};
use gauss::{Change, Comparison, Drift, Gaussian};

use crate::arguments::{beside_its_error, probability};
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
  p_value        if either is from `gauss fit`: the chance of a difference this
                 large between samples of one Gaussian

Examples:
  gauss compare <(seq 1 20 | gauss fit) <(seq 3 19 | gauss fit) --alpha 0.01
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
    /// Exit 1 if the p-value is below P, and say what moved
    #[arg(long, value_name = "P", value_parser = probability, allow_negative_numbers = true)]
    alpha: Option<f64>,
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
        let drift = a.drift(&b)?;
        ensure!(
            drift.is_some() || self.alpha.is_none(),
            "--alpha needs a spec from `gauss fit`, but neither has `fitted`; set limits on exact specs with --max"
        );
        let report = Vec::from_iter(fields.into_iter().chain(drift.as_ref().map(|drift| ("p_value", drift.p_value))));
        output.document(&Value::numbers(&report), Stdout { outlasts_pipe: true })?;
        let over =
            self.max.iter().map(|&(field, limit)| (fields[field], limit)).filter(|((_, value), limit)| value > limit);
        let describe = |((name, value), limit)| {
            format!("{name} is {}, over its limit of {}", rounded(value, 17), rounded(limit, 17))
        };
        let moved = drift.zip(self.alpha).filter(|(drift, alpha)| drift.p_value < *alpha);
        let moved = moved.map(|(drift, alpha)| explain(&drift, alpha, &a, &b)).transpose()?;
        let failures: Vec<String> = over.map(describe).chain(moved).collect();
        ensure!(failures.is_empty(), Failure::Check(failures.join("; ")));
        Ok(())
    }
}

fn explain(drift: &Drift, alpha: f64, a: &Gaussian, b: &Gaussian) -> Result<String> {
    let (sides, name) = ([a, &b.aligned_to(a.variables())?], |i| a.variables().label(i));
    let sd = sides.map(|side| side.covariance().sd());
    let describe = |change: Change| {
        let (what, [from, to]) = match change {
            Change::Mean(i) => {
                (format!("mean of {}", name(i)), sides.map(|side| beside_its_error(side.mean()[i], sd[0][i])))
            }
            Change::Spread(i) => (format!("sd of {}", name(i)), sd.each_ref().map(|sd| rounded(sd[i], 3))),
            Change::Correlation(i, j) => {
                let of = |side: usize| {
                    sides[side].covariance().entry(i, j) / (sd[side][i] * sd[side][j]).max(f64::MIN_POSITIVE)
                };
                (format!("correlation of {} and {}", name(i), name(j)), [0, 1].map(|side| rounded(of(side), 3)))
            }
        };
        format!("\n  the {what} went from {from} to {to}")
    };
    let mut lines = String::from_iter(
        drift.changes.iter().filter(|(_, p_value)| *p_value < alpha).map(|&(change, _)| describe(change)),
    );
    if lines.is_empty() {
        let shifts = (sides[1].mean() - a.mean()).abs() / &sd[0];
        lines = match drift.strongest {
            Change::Mean(i) => {
                let furthest = (0..a.dim()).fold(i, |best, next| if shifts[next] > shifts[best] { next } else { best });
                describe(Change::Mean(furthest)) + ", which is unusual given the other variables"
            }
            Change::Spread(i) => format!("\n  the sd of {} has changed, given the other variables", name(i)),
            Change::Correlation(i, j) => {
                format!("\n  the correlation of {} and {} has changed, given the other variables", name(i), name(j))
            }
        };
    }
    Ok(format!("p_value is {}, below {}:{lines}", rounded(drift.p_value, 3), rounded(alpha, 15)))
}
