use anyhow::Result;
use clap::{ArgGroup, Args, ValueHint};
use gauss::format::{Parts, Spread};

use crate::arguments;
use crate::output::Output;
use crate::source::Numbers;

const HELP: &str = r#"Formula:
  Σ = cov = diag(sd) · corr · diag(sd) = precision⁻¹ = factor · factorᵀ

The size and the names come from whichever flag has them. V is a vector (1,2,3 or x=1,y=2) and M a matrix ('1,0;0,1'). Either may be JSON, or the path of a JSON, npy or table file.

Examples:
  gauss new --names x,y --sd 1,2 --corr 0.5
  gauss new --dim 3"#;

#[derive(Args)]
#[command(after_help = HELP, group = ArgGroup::new("spread"))]
pub struct New {
    /// The mean. A number fills it [default: 0]
    #[arg(long, value_name = "V", allow_hyphen_values = true, value_hint = ValueHint::FilePath)]
    mean: Option<Numbers>,
    /// The number of variables
    #[arg(long, value_name = "N", value_parser = dim)]
    dim: Option<usize>,
    /// Variances: a number, a list or a matrix [default: 1]
    #[arg(long, value_name = "M", group = "spread", allow_hyphen_values = true, value_hint = ValueHint::FilePath)]
    cov: Option<Numbers>,
    /// Standard deviations: a number or a list
    #[arg(long, value_name = "V", group = "spread", allow_hyphen_values = true, value_hint = ValueHint::FilePath)]
    sd: Option<Numbers>,
    /// Beside --sd: a correlation matrix, or one number for every pair
    #[arg(long, value_name = "M", requires = "sd", conflicts_with_all = ["cov", "precision", "factor"])]
    #[arg(allow_hyphen_values = true, value_hint = ValueHint::FilePath)]
    corr: Option<Numbers>,
    /// The inverse covariance: a number, a list or a matrix
    #[arg(long, value_name = "M", group = "spread", allow_hyphen_values = true, value_hint = ValueHint::FilePath)]
    precision: Option<Numbers>,
    /// A matrix F with a row for each variable, and Σ = F Fᵀ
    #[arg(long, value_name = "M", group = "spread", allow_hyphen_values = true, value_hint = ValueHint::FilePath)]
    factor: Option<Numbers>,
    /// Names for the variables
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    names: Vec<String>,
}

fn dim(text: &str) -> Result<usize, &'static str> {
    let count =
        Some(arguments::count(text)?).filter(|&count| count > 0).ok_or("a Gaussian has at least one variable")?;
    Ok(usize::try_from(count).unwrap_or(usize::MAX))
}

impl New {
    pub fn run(self, output: &Output) -> Result<()> {
        let names = arguments::names(&self.names)?;
        let part = |flag, numbers: &Option<Numbers>| {
            numbers.as_ref().map(|numbers| numbers.part(flag, names.as_ref())).transpose()
        };
        let (mean, corr) = (part("--mean", &self.mean)?, part("--corr", &self.corr)?);
        let spread = (part("--cov", &self.cov)?.map(|cov| Spread::Cov(cov, None)))
            .or(part("--sd", &self.sd)?.map(|sd| Spread::Sd(sd, corr)))
            .or(part("--precision", &self.precision)?.map(Spread::Precision))
            .or(part("--factor", &self.factor)?.map(Spread::Factor));
        output.spec(&Parts { names, dim: self.dim, mean, spread }.build()?)
    }
}
