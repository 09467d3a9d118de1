//! The outputs of a map at points, without its noise.

use std::sync::Arc;

use ndarray::{Array1, Array2, ArrayRef2};

use super::Map;
use super::map::Linear;
use super::points::{Answers, FEW_MULTIPLICATIONS, in_groups, until_overflow};
use crate::covariance::finite;
use crate::linalg::{self, DoubleDouble, Real, in_precision, tolerance};
use crate::{Result, parallel};

impl Map {
    /// The outputs at one point. Those that are constants drop the rounding of terms that cancel.
    pub(crate) fn at(&self, point: &Array1<f64>, is_constant: impl Fn(usize) -> bool + Sync) -> Vec<DoubleDouble> {
        let inputs = Array1::from_shape_fn(point.len(), |j| {
            DoubleDouble::from(point[j]) - self.origin.as_ref().map_or(0.0, |origin| origin[j])
        });
        let output = |i: usize| {
            let (row, inputs) = match &self.linear {
                Linear::Scale(factor) => (vec![(*factor).into()], &linalg::slice(&inputs)[i..=i]),
                Linear::Matrix(matrix) => (matrix.row(i), linalg::slice(&inputs)),
            };
            let (value, offset) = (linalg::sum_of_products(&row, inputs) + self.offset[i], self.offset[i].to_f64());
            let terms = || row.iter().zip(inputs).map(|(slope, input)| (slope.abs(), input.abs()));
            if !is_constant(i) || self.origin.is_some() {
                return tolerance::without_residue(
                    value,
                    offset.abs() + terms().map(|(slope, input)| slope * input).sum::<f64>(),
                );
            }
            let error = |(slope, input): (f64, f64)| {
                slope * tolerance::input_error(input) + tolerance::input_error(slope) * input
            };
            tolerance::constant(value, tolerance::input_error(offset) + terms().map(error).sum::<f64>())
        };
        let width = if matches!(self.linear, Linear::Scale(_)) { 1 } else { point.len() };
        parallel::map(linalg::ENTRY_WORK * width * self.outputs.count(), (0..self.outputs.count()).collect(), output)
    }

    /// Prepares to apply the map to rows of its inputs, without noise.
    pub fn on_rows(&self) -> impl Fn(&ArrayRef2<f64>) -> Answers + Sync + use<'_> {
        let matrix = match &self.linear {
            Linear::Scale(_) => Arc::default(),
            Linear::Matrix(matrix) => matrix.to::<f64>(),
        };
        move |rows| {
            let mut outputs = Array2::zeros((rows.nrows(), self.outputs.count()));
            in_precision!(matrix.len() <= FEW_MULTIPLICATIONS, T => {
                let own = linalg::shared::<f64, T>(&matrix);
                in_groups::<T>(rows, matrix.len(), |taken, mut points| {
                    for (mut row, &origin) in points.rows_mut().into_iter().zip(self.origin.iter().flatten()) {
                        row.mapv_inplace(|value| value - origin);
                    }
                    let images = match self.linear {
                        Linear::Scale(factor) => points.mapv_into(|value| value * factor),
                        Linear::Matrix(_) => linalg::multiply(&own, &points),
                    };
                    for (i, offset) in self.offset.iter().map(|&offset| T::from_extended(offset)).enumerate() {
                        taken.clone().zip(linalg::row(&images, i)).for_each(|(row, &image)| outputs[[row, i]] = (image + offset).to_f64());
                    }
                });
            });
            until_overflow(outputs, None, |column| self.outputs.label(column))
        }
    }

    /// The same map with its own outputs at this point as the offset.
    pub(super) fn with_offset_at(self, point: &Array1<f64>) -> Result<Self> {
        let offset = Array1::from(self.at(point, |i| self.noise().is_none_or(|noise| noise.entry(i, i) == 0.0)));
        finite(offset.view(), "offset").map_err(|error| error.named(&self.outputs))?;
        Ok(Self { offset, ..self })
    }
}
