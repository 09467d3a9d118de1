//! What `condition --points` and `filter` share: which columns are readings, and what is written for a row.

use anyhow::{Result, anyhow};
use clap::Args;
use gauss::format::{Blanks, Content, Field, Rows, Selection};
use gauss::{Answers, Map, Sensor, Variables};
use ndarray::{ArrayView2, s};

use crate::arguments::{Noise, select};
use crate::rows::{Answer, Layout, Opened, RowFlags};
use crate::source::Source;

#[derive(Args, Default, PartialEq)]
pub struct EstimateFlags {
    /// The variables to write for each row, in this order [default: all]
    #[arg(long, value_name = "VARS")]
    keep: Vec<String>,
    /// Add each variable's standard deviation, as NAME_sd
    #[arg(long)]
    pub sd: bool,
    /// Keep every column of the table, and add the new ones after them
    #[arg(long)]
    append: bool,
}

/// A table of readings.
pub struct Readings {
    pub sensor: Sensor,
    /// For each selected column, which of all possible readings it holds.
    pub positions: Vec<usize>,
    inputs: Variables,
}

impl Readings {
    /// The table holds the outputs of `observed`, or else the variables themselves.
    pub fn open(
        source: &Source,
        flags: &RowFlags,
        variables: &Variables,
        observed: Option<&Map>,
        noise: &Noise,
    ) -> Result<(Self, Opened, Selection)> {
        let all = observed.map_or(variables, Map::outputs);
        let opened = flags.reading.open(source, Some(all), Blanks::Keep)?;
        let (selection, positions) =
            opened.columns().select_any(all, &Vec::from_iter(flags.id_column(opened.columns())?))?;
        // JSON keys that the first rows lack go last, so that they can be cut off if the noise does not cover them.
        let noisy = noise.names(all);
        let has_noise =
            |i: usize| noisy.as_ref().zip(all.name(i)).is_some_and(|(own, name)| own.position(name).is_some());
        let is_seen =
            |&slot: &usize| opened.columns().all().contains(&selection.chosen()[slot]) || has_noise(positions[slot]);
        let (mut order, late): (Vec<usize>, Vec<usize>) = (0..positions.len()).partition(is_seen);
        let seen = all.subset(&Vec::from_iter(order.iter().map(|&slot| positions[slot])))?;
        order.extend(late);
        let (selection, positions) =
            (selection.narrowed(&order), Vec::from_iter(order.iter().map(|&slot| positions[slot])));
        let (sensed, noise) = match noise.covariance(all) {
            Ok(noise) => (&positions[..], noise.map(|noise| noise.select(&positions))),
            Err(_) => (&positions[..seen.count()], noise.covariance(&seen)?),
        };
        let sensor = match observed {
            Some(map) => Sensor::of_map(variables, &noise.into_iter().try_fold(map.picked(sensed)?, Map::with_noise)?)?,
            None => Sensor::of_variables(variables, sensed, noise)?,
        };
        Ok((Self { sensor, inputs: all.subset(&positions)?, positions }, opened, selection))
    }

    /// Answers the rows by the sensor's columns, up to one with a reading that it has no noise for.
    pub fn answer(&self, rows: &Rows, answer: impl FnOnce(ArrayView2<f64>) -> Answers) -> Answer {
        let (values, count) = (rows.values(), self.sensor.readings().count());
        let stray =
            values.slice(s![.., count..]).indexed_iter().find(|(_, value)| !value.is_nan()).map(|(place, _)| place);
        let mut answer =
            Answer::from(answer(values.slice(s![..stray.map_or(values.nrows(), |(row, _)| row), ..count])));
        answer.fault =
            answer.fault.or(stray.map(|(_, k)| anyhow!("the noise has no entry for {}", self.inputs.label(count + k))));
        answer
    }
}

impl EstimateFlags {
    pub fn keep(&self, variables: &Variables) -> Result<Vec<usize>> {
        select(variables, &self.keep, &[])
    }

    /// For answers that have the means of the variables `among`, and then their standard deviations.
    pub fn layout(
        &self,
        variables: &Variables,
        among: &[usize],
        readings: &Readings,
        rows: &RowFlags,
    ) -> Result<Layout> {
        let (keep, mut places) = (self.keep(variables)?, vec![0; variables.count()]);
        among.iter().enumerate().for_each(|(place, &i)| places[i] = place);
        // Unnamed variables are named by their position in the spec, which after `--keep` is not that in the row.
        let needs_names = self.sd || !self.keep.is_empty() && (self.append || rows.id.is_some());
        let name = |i: usize| variables.name(i).map(str::to_owned).or(needs_names.then(|| format!("x{i}")));
        let means = keep.iter().map(|&i| Field::new(name(i).as_deref(), Content::Answer(places[i])));
        let sd = |&i: &usize| {
            Field::new(name(i).map(|name| name + "_sd").as_deref(), Content::Answer(among.len() + places[i]))
        };
        let fields = Vec::from_iter(means.chain(keep.iter().filter(|_| self.sd).map(sd)));
        Ok(Layout::new(fields, &readings.inputs, self.append))
    }
}
