use anyhow::{Result, ensure};
use clap::{ArgGroup, Args, ValueHint};
use gauss::{Gaussian, Map, Sensor};

use crate::arguments::{Noise, SpecSource};
use crate::failure::usage;
use crate::function::{Function, FunctionFlags};
use crate::observing::{EstimateFlags, Readings};
use crate::output::Output;
use crate::rows::RowFlags;
use crate::source::{Numbers, Source, assignments};

const HELP: &str = r#"Formula:
  mean = μx + Σxy Σyy⁻¹ (y − μy),  cov = Σxx − Σxy Σyy⁻¹ Σyx

The observed variables y leave the result. With noise R this is a Kalman update: Σyy + R stands for Σyy, and every variable stays. So it does when y is a function of the variables, from --matrix, --map or -e. `evidence` gains the log density of what was observed.

With --points, each row observes the cells that it has, and gets the mean of every variable.

Examples:
  gauss new --mean x=1,y=2 --cov '2,1;1,2' | gauss condition --given y=3
  gauss new --names x,y | gauss condition -e 's = x + y' --given s=3
  printf 'x,y\n,3\n0,\n' |
    gauss condition <(gauss new --names x,y --cov '2,1;1,2') --points - --sd"#;

#[derive(Args)]
#[command(after_help = HELP, group = ArgGroup::new("observed").required(true))]
pub struct Condition {
    #[command(flatten)]
    spec: SpecSource,
    /// What was observed: x=1,y=-2, a JSON object or a file. May repeat
    #[arg(long, value_name = "VALUES", group = "observed", allow_hyphen_values = true, value_hint = ValueHint::FilePath)]
    given: Vec<Numbers>,
    /// A table of observations, in which blanks and absent columns are unknown
    #[arg(long, value_name = "TABLE", group = "observed", value_hint = ValueHint::FilePath)]
    points: Option<Source>,
    #[command(flatten)]
    noise: Noise,
    #[command(flatten, next_help_heading = "Observing y = Ax + b")]
    function: FunctionFlags,
    #[command(flatten, next_help_heading = "Writing rows")]
    estimates: EstimateFlags,
    #[command(flatten)]
    rows: RowFlags,
}

impl Condition {
    pub fn run(self, output: &Output) -> Result<()> {
        self.rows.check(self.points.is_some(), self.points.is_some())?;
        let function = self.function.is_given().then(|| self.function.read()).transpose()?;
        if let Some(table) = &self.points {
            return self.predict(table, function);
        }
        ensure!(
            self.estimates == EstimateFlags::default(),
            usage("--keep, --sd and --append need --points; `gauss marginal` picks variables")
        );
        ensure!(
            function.is_some() || self.given.iter().all(Numbers::may_have_names),
            usage("--given: expected name=value or position=value, such as x=1,y=-2, or a file")
        );
        self.spec.for_each(|spec| output.spec(&spec.with(self.condition(&spec.gaussian, function.as_ref())?)))
    }

    fn condition(&self, gaussian: &Gaussian, function: Option<&Function>) -> Result<Gaussian> {
        let map = function.map(|function| function.of(gaussian)).transpose()?;
        let all = map.as_ref().map_or(gaussian.variables(), Map::outputs);
        let given = assignments("--given", &self.given, all)?;
        let (observed, values): (Vec<usize>, Vec<f64>) = given.iter().copied().unzip();
        Ok(match (self.noise.of_some(all, &observed)?, &map) {
            (noise, Some(map)) => {
                let map = noise.into_iter().try_fold(map.picked(&observed)?, Map::with_noise)?;
                gaussian.measure(
                    &Sensor::of_map(gaussian.variables(), &map)?,
                    &Vec::from_iter(values.into_iter().enumerate()),
                )?
            }
            (Some(noise), None) => gaussian.observe(&given, &noise)?,
            (None, None) => gaussian.condition(&given)?,
        })
    }

    fn predict(&self, table: &Source, function: Option<Function>) -> Result<()> {
        let prior = self.spec.only()?.gaussian;
        let (variables, map) = (prior.variables(), function.map(|function| function.of(&prior)).transpose()?);
        let (readings, opened, selection) = Readings::open(table, &self.rows, variables, map.as_ref(), &self.noise)?;
        let keep = self.estimates.keep(variables)?;
        let mut layout = self.estimates.layout(variables, &keep, &readings, &self.rows)?;
        let mut places = vec![None; variables.count()];
        keep.iter().enumerate().for_each(|(place, &i)| places[i] = Some(place));
        layout.fills = readings.positions.iter().filter(|_| map.is_none()).map(|&i| places[i]).collect();
        let predictor = prior.predictor(&readings.sensor, &keep, self.estimates.sd);
        let job = self.rows.job(opened, selection, layout)?;
        job.run(|rows| (readings.answer(rows, |values| predictor.predict(&values)), ()), |_, ()| ())
    }
}
