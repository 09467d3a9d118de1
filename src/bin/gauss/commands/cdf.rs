use anyhow::{Result, ensure};
use clap::Args;
use gauss::format::{Value, rounded};

use crate::arguments::{Bounds, SpecSource};
use crate::failure::Failure;
use crate::output::{Output, Stdout};
use crate::progress::Progress;

const HELP: &str = r#"Formula:
  p = P(lower ≤ x ≤ upper)

Bounds that are left out are infinite. The same call gives the same answer. Accuracy is relative, also far out in a tail, and `error` bounds the absolute error at 99% confidence.

Examples:
  gauss new --names x,y --sd 1 --corr 0.5 | gauss cdf --lower x=-1 --upper y=0
  gauss cdf '{"mean":[0,0,0],"sd":1,"corr":0.5}' --lower 9,9,9"#;

#[derive(Args)]
#[command(after_help = HELP)]
pub struct Cdf {
    #[command(flatten)]
    spec: SpecSource,
    #[command(flatten)]
    bounds: Bounds,
    /// The relative error to reach, or else exit 4
    #[arg(long, value_name = "R", default_value = "1e-4", value_parser = tolerance, allow_hyphen_values = true)]
    rtol: f64,
}

fn tolerance(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|&value: &f64| 0.0 < value && value <= 1.0)
        .ok_or("expected a number above 0 and up to 1, such as 1e-4")
}

impl Cdf {
    pub fn run(self, output: &Output) -> Result<()> {
        self.spec.for_each(|spec| {
            let gaussian = &spec.gaussian;
            let [lower, upper] = self.bounds.of(gaussian.variables())?;
            let progress = Progress::of_time();
            let found = gaussian.probability(&lower, &upper, self.rtol)?;
            drop(progress);
            let is_accurate = found.relative_error <= self.rtol;
            let fields = [("p", found.p), ("log_p", found.log_p), ("error", found.error)]
                .map(|(key, value)| (key, Value::Number(value)));
            output.document(&spec.report(fields.into()), Stdout { outlasts_pipe: !is_accurate })?;
            let (asked, reached) = (rounded(self.rtol, 15), rounded(found.relative_error, 2));
            let verdict = if found.relative_error.is_finite() {
                format!("the estimate has a relative error of {reached}; raise --rtol to accept it")
            } else {
                "the box holds too thin a part of the distribution to sample, so `p` is an approximation of unknown error".to_owned()
            };
            let message = format!("--rtol {asked} was not reached within the work limit; {verdict}");
            ensure!(is_accurate, Failure::Inaccurate(message));
            Ok(())
        })
    }
}
