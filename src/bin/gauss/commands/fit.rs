use anyhow::{Context, Result, bail, ensure};
use clap::{Args, ValueHint};
use gauss::format::{Blanks, Rows, Spec, Structure, excerpt};
use gauss::{Estimate, Kind};
use indexmap::IndexMap;

use crate::arguments::{self, choice, select};
use crate::output::Output;
use crate::rows::{TableFlags, at_row, report_skipped};
use crate::source::Source;

const HELP: &str = r#"Formula:
  μ = (1/n) Σᵢ xᵢ,  cov = Σᵢ (xᵢ − μ)(xᵢ − μ)ᵀ / (n − ddof), in one pass

TABLE is CSV or the like in any locale, JSON Lines, a JSON array, pandas' JSON or npy. The spec says how it was `fitted`, so that `pdf` and `compare` allow for its error.

Examples:
  printf 'x,y\n1,2\n2,3\n4,7\n' | gauss fit
  printf 'kind,x\nlow,0\nhigh,9\nlow,2\nhigh,11\n' | gauss fit --by kind"#;

/// By group, in order of first appearance.
type Fits = IndexMap<String, gauss::Fit, foldhash::fast::FixedState>;

#[derive(Args)]
#[command(after_help = HELP)]
pub struct Fit {
    /// A path, or - for standard input
    #[arg(value_name = "TABLE", default_value = "-", value_hint = ValueHint::FilePath)]
    table: Source,
    /// The columns to use, in this order: names, positions from 0, ranges (2:5) or globs ('px*'). May repeat
    #[arg(long, value_name = "VARS", conflicts_with = "drop")]
    keep: Vec<String>,
    /// The columns to leave out. May repeat
    #[arg(long, value_name = "VARS")]
    drop: Vec<String>,
    /// Write one spec for each value of this column
    #[arg(long, value_name = "COLUMN")]
    by: Option<String>,
    /// Weigh each row by this column
    #[arg(long, value_name = "COLUMN")]
    weights: Option<String>,
    /// The structure of the covariance
    #[arg(long, default_value = "full")]
    #[arg(value_parser = choice(&[("full", Kind::Full), ("diagonal", Kind::Diagonal), ("spherical", Kind::Spherical)]))]
    kind: Kind,
    /// Keep K principal axes, over one residual variance: probabilistic PCA
    #[arg(long, value_name = "K", value_parser = arguments::positive)]
    rank: Option<usize>,
    /// Divide by the row count less this: 1 is unbiased, 0 is maximum likelihood
    #[arg(long, value_name = "N", default_value = "1", value_parser = arguments::count)]
    ddof: u64,
    /// Give the uncertainty of the mean: divide the covariance by the row count
    #[arg(long)]
    of_mean: bool,
    #[command(flatten)]
    reading: TableFlags,
}

impl Fit {
    pub fn run(self, output: &Output) -> Result<()> {
        ensure!(self.rank.is_none() || self.kind == Kind::Full, crate::failure::usage("--rank is for --kind full"));
        let opened = self.reading.open(&self.table, None, Blanks::Refuse)?;
        let columns = opened.columns().clone();
        let find = |flag, name: &Option<String>| name.as_ref().map(|name| columns.find(name).context(flag)).transpose();
        let (by, weights) = (find("--by", &self.by)?, find("--weights", &self.weights)?);
        let mut positions = columns.positions_without(&Vec::from_iter(by.into_iter().chain(weights)));
        if !self.keep.is_empty() || !self.drop.is_empty() {
            let items = self.keep.iter().chain(&self.drop).flat_map(|list| list.split(',').map(str::trim));
            let names = Vec::from_iter(items.filter(|item| item.contains(char::is_alphabetic)));
            let picked = columns.in_source(select(&columns.spelt_as(&names)?, &self.keep, &self.drop))?;
            positions = picked.into_iter().filter(|position| positions.binary_search(position).is_ok()).collect();
        }
        let (selection, variables) = columns.select(&positions, self.keep.is_empty())?;
        let (selection, dim) = (selection.with_number(weights).with_group(by), variables.count());

        let mut fits = Fits::default();
        let mut push_row = |rows: &Rows, row: usize| {
            let group = by.map_or("", |_| rows.cell(row, 0).text);
            if by.is_some() && selection.is_missing_group(group) {
                let or_name = if group.is_empty() { "" } else { ", and --na '' takes it as a name" };
                bail!("the group is missing; --skip-missing leaves out such rows{or_name}");
            }
            let known = if by.is_some() { fits.get_index_of(group) } else { (!fits.is_empty()).then_some(0) };
            let index = match known {
                Some(index) => index,
                None => fits.insert_full(group.to_owned(), gauss::Fit::new(variables.clone(), self.kind)?).0,
            };
            Ok(fits[index].push_row(&rows.row(row)[..dim], weights.map(|_| rows.row(row)[dim]))?)
        };
        let count = if by.is_some() || weights.is_some() {
            opened.pool(&selection, |rows| {
                (0..rows.places().len())
                    .try_for_each(|row| push_row(rows, row).or_else(|error| at_row(&columns, rows, row, Err(error))))
            })?
        } else {
            let fit = fits.entry(String::new()).or_insert(gauss::Fit::new(variables, self.kind)?);
            opened.pool(&selection, |rows| Ok(fit.push(&rows.values())?))?
        };
        report_skipped(count);
        self.write(fits, output)
    }

    fn write(&self, fits: Fits, output: &Output) -> Result<()> {
        let finish = |(group, fit): (String, gauss::Fit)| {
            let gaussian = fit.finish(Estimate { ddof: self.ddof, of_mean: self.of_mean, rank: self.rank });
            if self.by.is_none() {
                return Ok(gaussian?.into());
            }
            let spec = Spec::from(gaussian.with_context(|| format!("group '{}'", excerpt(&group)))?);
            Ok(Spec { group: Some(group), ..spec })
        };
        let mut specs = Vec::new();
        gauss::map_in_order(fits.into_iter(), finish, |spec| -> Result<()> {
            specs.push(spec);
            Ok(())
        })?;
        specs.iter().try_for_each(|spec| {
            if self.rank.is_some() { output.spec_as(spec, Structure::Factor) } else { output.spec(spec) }
        })
    }
}
