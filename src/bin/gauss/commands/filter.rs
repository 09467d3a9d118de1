use anyhow::{Context, Result};
use clap::{Args, ValueHint};
use gauss::Tracking;
use gauss::format::Rows;

use crate::arguments::Noise;
use crate::observing::{EstimateFlags, Readings};
use crate::output::Output;
use crate::rows::{RowFlags, report_skipped};
use crate::source::{Source, optional_map};

const HELP: &str = r#"Formula:
  x ← A x + b + noise      for each row: the step, as in `gauss transform`
  y = H x + c + noise      then the row's cells, as in `gauss condition`

A MAP is JSON such as {"matrix":[[1,1],[0,1]],"cov":0.1}: a path or inline. Blank cells are not observed, so blank rows forecast.

Example, a position and its speed:
  printf 't,p\n1,3\n2,\n3,7\n' |
    gauss filter <(gauss new --names p,v --cov 1e20) --points - \
      --step '{"matrix":[[1,1],[0,1]]}' --noise-var 1 --sd"#;

#[derive(Args)]
#[command(after_help = HELP)]
pub struct Filter {
    /// The state before the first step: a path, inline JSON, or - for standard input
    #[arg(value_name = "PRIOR", default_value = "-", value_hint = ValueHint::FilePath)]
    prior: Source,
    /// A table with the readings of one step in each row. - is standard input
    #[arg(long, value_name = "TABLE", value_hint = ValueHint::FilePath)]
    points: Source,
    /// How the state moves before each row [default: it stays]
    #[arg(long, value_name = "MAP", value_hint = ValueHint::FilePath)]
    step: Option<Source>,
    /// What the columns measure [default: the variables themselves]
    #[arg(long, value_name = "MAP", value_hint = ValueHint::FilePath)]
    observe: Option<Source>,
    #[command(flatten)]
    noise: Noise,
    /// Condition each row on all rows, the later ones too
    #[arg(long)]
    smooth: bool,
    /// Write only the final spec, with the log-likelihood as its evidence
    #[arg(long, conflicts_with_all = ["smooth", "sd", "append", "keep"])]
    last: bool,
    #[command(flatten, next_help_heading = "Writing rows")]
    estimates: EstimateFlags,
    #[command(flatten)]
    rows: RowFlags,
}

impl Filter {
    pub fn run(self, output: &Output) -> Result<()> {
        self.rows.check(true, !self.last)?;
        let prior = self.prior.specs()?.only()?;
        let (variables, with_sd) = (prior.gaussian.variables(), self.estimates.sd);
        let step = optional_map("--step", &self.step, Some(variables))?;
        let observe = optional_map("--observe", &self.observe, None)?;
        let (readings, opened, selection) =
            Readings::open(&self.points, &self.rows, variables, observe.as_ref(), &self.noise)?;
        let mut filter = gauss::Filter::new(
            &prior.gaussian,
            step.as_ref(),
            &readings.sensor,
            Tracking { with_sd, smooth: self.smooth },
        )
        .context("--step")?;
        let advance = |filter: &mut gauss::Filter, rows: &Rows| readings.answer(rows, |values| filter.push(&values));
        if self.last {
            let selection = selection.row_by_row(variables.count());
            report_skipped(
                opened.pool(&selection, |rows| advance(&mut filter, rows).status(selection.columns(), rows))?,
            );
            return output.spec(&prior.with(filter.last()?));
        }
        let layout = self.estimates.layout(variables, &Vec::from_iter(0..variables.count()), &readings, &self.rows)?;
        let job = self.rows.job(opened, selection, layout)?;
        if self.smooth {
            job.run_at_end(filter, advance, gauss::Filter::smoothed)
        } else {
            job.run_in_order(|rows| advance(&mut filter, rows))
        }
    }
}
