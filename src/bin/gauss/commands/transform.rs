use anyhow::{Context, Result};
use clap::builder::ArgPredicate::IsPresent;
use clap::{Args, ValueHint};
use gauss::format::{Blanks, Field};
use gauss::{Formula, Gaussian, Map, RowFormulas, Variables};

use crate::arguments::{Noise, for_each_spec, positive};
use crate::function::{Function, FunctionFlags};
use crate::output::Output;
use crate::rows::{Layout, RowFlags};
use crate::source::Source;

const HELP: &str = r#"Formula:
  y = Ax + b + noise has the mean Aμ + b and the covariance A Σ Aᵀ + noise.

Formulas have + - * / ^, pi and e, and functions such as sqrt, exp, ln, sin and atan2. Variables without names are x0, x1, …; put `backticks` around a name with spaces.

With --points it maps each row instead: exactly, and with no noise. Only --axes then needs a spec.

Examples:
  gauss transform '{"mean":[0,1],"cov":1}' --matrix '1,1;0,1' --noise-var 0.1
  gauss new --mean w=2,h=3 --sd 0.1 | gauss transform --linearize -e 'a = w*h'
  printf 'a,b\n3,4\n' | gauss transform --points - -e 'r=hypot(a,b)' --append"#;

#[derive(Args)]
#[command(after_help = HELP)]
pub struct Transform {
    /// A path, inline JSON, or - for standard input
    #[arg(value_name = "SPEC", default_value = "-", value_hint = ValueHint::FilePath)]
    #[arg(default_value_ifs = [("axes", IsPresent, Some("-")), ("points", IsPresent, None)])]
    spec: Option<Source>,
    #[command(flatten)]
    function: FunctionFlags,
    /// Project onto the first K principal axes, from the mean
    #[arg(long, value_name = "K", value_parser = positive, conflicts_with_all = ["matrix", "map", "formulas"])]
    axes: Option<usize>,
    /// Divide each axis by its standard deviation
    #[arg(long, requires = "axes", conflicts_with_all = ["matrix", "map", "formulas"])]
    whiten: bool,
    /// Keep the inputs too: the joint of x and y, or every column of the table
    #[arg(long)]
    append: bool,
    #[command(flatten)]
    noise: Noise,
    /// A table to apply the function to, row by row. - is standard input
    #[arg(long, value_name = "TABLE", conflicts_with = "Noise", value_hint = ValueHint::FilePath)]
    points: Option<Source>,
    #[command(flatten)]
    rows: RowFlags,
}

impl Transform {
    pub fn run(self, output: &Output) -> Result<()> {
        self.rows.check(self.points.is_some(), self.points.is_some())?;
        let function = self.function.read()?;
        let Some(table) = &self.points else {
            let source = self.spec.as_ref().unwrap_or(&Source::StandardInput);
            return for_each_spec(source, |spec| {
                let mut result = spec.with(self.transform(&spec.gaussian, &function)?);
                result.has_residual &= self.axes.is_none() || self.append;
                output.spec(&result)
            });
        };
        let gaussian = self.spec.as_ref().map(|source| source.specs()?.only()).transpose()?.map(|spec| spec.gaussian);
        if function.formulas.is_empty() {
            self.map_rows(table, &function, gaussian.as_ref())
        } else {
            self.evaluate_rows(table, &function.formulas, gaussian.as_ref().map(Gaussian::variables))
        }
    }

    fn map(&self, gaussian: &Gaussian, function: &Function) -> Result<Map> {
        let Some(count) = self.axes else { return function.of(gaussian) };
        function.completed(gaussian.axes_map(count, self.whiten).context("--axes")?)
    }

    fn transform(&self, gaussian: &Gaussian, function: &Function) -> Result<Gaussian> {
        let projected = self
            .axes
            .filter(|_| !self.append)
            .map(|count| gaussian.along_axes(count, self.whiten))
            .transpose()
            .context("--axes")?;
        let map =
            projected.as_ref().map_or_else(|| self.map(gaussian, function), |projected| function.of(projected))?;
        let map = self.noise.covariance(map.outputs())?.into_iter().try_fold(map, Map::with_noise)?;
        let gaussian = projected.as_ref().unwrap_or(gaussian);
        Ok(if self.append { gaussian.append(&map)? } else { gaussian.transform(&map)? })
    }

    fn map_rows(&self, table: &Source, function: &Function, gaussian: Option<&Gaussian>) -> Result<()> {
        let known =
            gaussian.map_or_else(|| function.standing_alone(), |gaussian| self.map(gaussian, function).map(Some))?;
        // A map that does not name its inputs has those of the spec.
        let inputs = known
            .as_ref()
            .map(|map| gaussian.filter(|_| !map.inputs().is_named()).map_or(map.inputs(), Gaussian::variables).clone());
        let opened = self.rows.reading.open(table, inputs.as_ref(), Blanks::Refuse)?;
        let (columns, reserved) = (opened.columns(), Vec::from_iter(self.rows.id_column(opened.columns())?));
        let (selection, inputs) = match inputs {
            Some(inputs) => (columns.select_for(&inputs, &reserved)?, inputs),
            None => columns.select(&columns.positions_without(&reserved), true)?,
        };
        let map = known.map_or_else(|| function.affine(&inputs), Ok)?;
        map.input_positions(&inputs)?;
        let (apply, layout) = (map.on_rows(), Layout::new(Field::of_variables(map.outputs(), 0), &inputs, self.append));
        self.rows.job(opened, selection, layout)?.run(|rows| (apply(&rows.values()).into(), ()), |_, ()| ())
    }

    fn evaluate_rows(&self, table: &Source, formulas: &[Formula], variables: Option<&Variables>) -> Result<()> {
        let mentioned = Formula::inputs(formulas, variables)?;
        let opened = self.rows.reading.open(table, Some(variables.unwrap_or(&mentioned)), Blanks::Refuse)?;
        let (columns, reserved) = (opened.columns(), Vec::from_iter(self.rows.id_column(opened.columns())?));
        // Without a header, the columns are the spec's variables, or else x0, x1, …
        let (all, scope) = match variables.filter(|variables| !columns.are_named() || !variables.is_named()) {
            Some(variables) => (columns.select_for(variables, &reserved)?, variables.clone()),
            None if columns.are_named() => {
                (columns.select_all(), columns.spelt_as(&Vec::from_iter(mentioned.names()))?)
            }
            None => columns.select(&columns.positions_without(&reserved), false)?,
        };
        let formulas = RowFormulas::new(formulas, &scope).context("-e")?;
        if variables.is_some_and(Variables::is_named) {
            // Without its column, a variable such as `tau` would pass for the constant.
            mentioned.names().try_for_each(|name| scope.find_name(name).map(drop)).context("-e")?;
        }
        let layout =
            Layout::new(Field::of_variables(formulas.outputs(), 0), &scope.subset(formulas.inputs())?, self.append);
        let job = self.rows.job(opened, all.narrowed(formulas.inputs()), layout)?;
        job.run(|rows| (formulas.apply(&rows.values()).into(), ()), |_, ()| ())
    }
}
