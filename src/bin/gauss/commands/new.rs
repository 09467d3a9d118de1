use anyhow::Result;
use clap::{ArgGroup, Args, ValueHint};
use gauss::format::{Parts, Spread, rounded};

use crate::arguments;
use crate::failure::note;
use crate::output::Output;
use crate::source::Numbers;

const HELP: &str = r#"Formula:
  Σ = cov = diag(sd) · corr · diag(sd) = precision⁻¹ = factor · factorᵀ + diag(residual)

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
    #[arg(long, value_name = "N", value_parser = arguments::positive)]
    dim: Option<usize>,
    /// Variances: a number, a list or a matrix [default: 1]
    #[arg(long, value_name = "M", group = "spread", allow_hyphen_values = true, value_hint = ValueHint::FilePath)]
    #[arg(value_parser = Numbers::symmetric)]
    cov: Option<Numbers>,
    /// Standard deviations: a number or a list
    #[arg(long, value_name = "V", group = "spread", allow_hyphen_values = true, value_hint = ValueHint::FilePath)]
    sd: Option<Numbers>,
    /// Beside --sd: a correlation matrix, or one number for every pair
    #[arg(long, value_name = "M", requires = "sd", conflicts_with_all = ["cov", "precision", "factor"])]
    #[arg(value_parser = Numbers::symmetric, allow_hyphen_values = true, value_hint = ValueHint::FilePath)]
    corr: Option<Numbers>,
    /// The inverse covariance: a number, a list or a matrix
    #[arg(long, value_name = "M", group = "spread", allow_hyphen_values = true, value_hint = ValueHint::FilePath)]
    #[arg(value_parser = Numbers::symmetric)]
    precision: Option<Numbers>,
    /// A matrix F with a row for each variable, and Σ = F Fᵀ
    #[arg(long, value_name = "M", group = "spread", allow_hyphen_values = true, value_hint = ValueHint::FilePath)]
    factor: Option<Numbers>,
    /// Beside --factor: variances to add, a number or a list
    #[arg(long, value_name = "V", requires = "factor", conflicts_with_all = ["cov", "sd", "precision"])]
    #[arg(allow_hyphen_values = true, value_hint = ValueHint::FilePath)]
    residual: Option<Numbers>,
    /// Take the nearest valid correlations, and keep the variances
    #[arg(long, conflicts_with = "factor")]
    repair: bool,
    /// Names for the variables
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    names: Vec<String>,
}

impl New {
    pub fn run(self, output: &Output) -> Result<()> {
        let names = arguments::names(&self.names)?;
        let mean = self.mean.as_ref().map(|mean| mean.part("--mean", names.as_ref())).transpose()?;
        let expected = names.clone().or_else(|| mean.as_ref()?.grid.list_names());
        let part = |flag, numbers: &Option<Numbers>| {
            numbers.as_ref().map(|numbers| numbers.last_part(flag, expected.as_ref())).transpose()
        };
        let corr = part("--corr", &self.corr)?;
        let residual = part("--residual", &self.residual)?;
        let spread = (part("--cov", &self.cov)?.map(|cov| Spread::Cov(cov, None)))
            .or(part("--sd", &self.sd)?.map(|sd| Spread::Sd(sd, corr)))
            .or(part("--precision", &self.precision)?.map(Spread::Precision))
            .or(part("--factor", &self.factor)?.map(|factor| Spread::Factor(factor, residual)));
        let mut change = 0.0;
        let spec = Parts { names, dim: self.dim, mean, spread }.build_with(&mut |matrix| {
            let mended;
            (mended, change) = if self.repair { gauss::nearest_valid(matrix)? } else { (matrix, 0.0) };
            Ok(mended)
        })?;
        if self.repair {
            note(&format!("the largest change of a correlation is {}", rounded(change, 3)));
        }
        output.spec(&spec)
    }
}
