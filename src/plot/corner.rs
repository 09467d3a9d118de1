//! Density curves, ellipses, and the corner plot that is made of both.

use std::f64::consts::TAU;

use ndarray::Array2;

use super::marks::{Mark, Place};
use super::{Axis, Figure, Panel, Points, Series, Shown, Subject, View};
use crate::{Error, Gaussian, Result};

const MOST_VARIABLES: usize = 8;
const STEPS: usize = 120;
/// A density curve is drawn at least this many standard deviations out.
const CURVE_REACH: f64 = 3.5;

impl Shown {
    /// Whether a corner plot has room for these variables.
    pub fn check_fits_corner(&self) -> Result<()> {
        if self.positions.len() > MOST_VARIABLES { Err(Error::TooManyToDraw(self.positions.len())) } else { Ok(()) }
    }
}

impl Figure {
    /// Lays out the regions that hold each level, over any `points` of the shown variables.
    pub fn corner(series: &[Series], shown: &Shown, view: &View, points: Option<&Points>) -> Result<Self> {
        shown.check_fits_corner()?;
        let (count, levels) = (shown.variables.count(), &view.sorted_levels()?);
        let marginals = series.iter().map(|series| shown.marginal(&series.gaussian)).collect::<Result<_>>()?;
        let (even, all) = points.map(|points| (points.even().collect(), points.all().collect())).unwrap_or_default();
        let mut scene = Scene { shown, levels, even, points: all, marginals, axes: Vec::new() };
        scene.axes = (0..count).map(|index| scene.axis(index)).collect::<Result<_>>()?;
        let aspect = view.adjust(&mut scene.axes)?;
        let panels = if count == 2 {
            vec![Panel { row: 0, column: 0, ..scene.pair(0, 1)? }]
        } else {
            let places = (0..count).flat_map(|row| (0..=row).map(move |column| (row, column)));
            places
                .map(|(row, column)| if row == column { scene.single(row) } else { scene.pair(column, row) })
                .collect::<Result<_>>()?
        };
        Ok(Self::new(
            panels,
            aspect,
            series,
            (if count == 1 { "Marked intervals" } else { "Ellipses" }, levels),
            points,
        ))
    }
}

struct Scene<'a> {
    shown: &'a Shown,
    /// Falling.
    levels: &'a [f64],
    points: Vec<&'a Vec<f64>>,
    /// Those of the points that are a fair sample of the table.
    even: Vec<&'a Vec<f64>>,
    /// Each series over just the shown variables that it has, with their indices.
    marginals: Vec<Option<(Gaussian, Vec<usize>)>>,
    axes: Vec<Axis>,
}

impl Scene<'_> {
    /// Each series that has all these variables, over just them.
    fn over(&self, indices: &[usize]) -> Result<Vec<(usize, Gaussian)>> {
        let own = |series: usize| {
            let (gaussian, has) = self.marginals[series].as_ref()?;
            let positions: Option<Vec<usize>> = indices.iter().map(|index| has.binary_search(index).ok()).collect();
            Some(gaussian.marginal(&positions?).map(|marginal| (series, marginal)))
        };
        (0..self.marginals.len()).filter_map(own).collect()
    }

    fn axis(&self, index: usize) -> Result<Axis> {
        // The radius of an ellipse, in closed form. That of an interval is smaller.
        let radius = self.levels.first().map_or(0.0, |level| (-2.0 * (-level).ln_1p()).sqrt());
        let reach = if self.shown.variables.count() == 2 { radius.max(1.0) } else { radius.max(CURVE_REACH) };
        let specs = self.over(&[index])?.into_iter().map(|(_, own)| (own.mean()[0], reach * own.covariance().sd()[0]));
        let spans: Vec<(f64, f64)> = specs.chain(self.points.iter().map(|point| (point[index], 0.0))).collect();
        Ok(Axis::covering(self.shown.label(index), &spans))
    }

    /// The densities of one variable.
    fn single(&self, index: usize) -> Result<Panel> {
        let (x, specs) = (self.axes[index].clone(), self.over(&[index])?);
        let peak = |gaussian: &Gaussian| 1.0 / (TAU.sqrt() * gaussian.covariance().sd()[0]);
        let bars = self.histogram(index);
        let peaks = specs.iter().map(|(_, gaussian)| peak(gaussian)).chain(bars.iter().map(|&(_, height)| height));
        let highest = peaks.filter(|peak| peak.is_finite()).reduce(f64::max).unwrap_or(1.0);
        let top = (1.06 * highest).clamp(1e-300, f64::MAX);
        let bar = |([left, right], height): ([f64; 2], f64)| Mark::Bar([left, height / top], [right, height / top]);
        let mut marks = Vec::from_iter(bars.into_iter().map(bar));
        for (series, gaussian) in specs {
            let (mean, sd) = (gaussian.mean()[0], gaussian.covariance().sd()[0]);
            if sd == 0.0 {
                let tip = [x.place(mean, 0.0), 0.95];
                marks.extend([Mark::Line(series, vec![[tip[0], 0.0], tip]), Mark::Mean(series, tip)]);
                continue;
            }
            let height = |z: f64| peak(&gaussian) / top * (-z * z / 2.0).exp();
            let curve = |reach: f64| {
                let steps = (0..=STEPS).map(move |step| reach * (2.0 * step as f64 / STEPS as f64 - 1.0));
                steps.map(|z| [x.place(mean, z * sd), height(z)])
            };
            for &level in self.levels {
                let radius = gaussian.radius(level)?;
                let [left, right] = [-radius, radius].map(|z| [x.place(mean, z * sd), 0.0]);
                marks.push(Mark::Region(series, [left].into_iter().chain(curve(radius)).chain([right]).collect()));
            }
            marks.push(Mark::Line(series, curve(4.5).collect()));
        }
        Ok(Panel { row: index, column: index, x, y: Axis::from_zero("density", top), subject: Subject::Density, marks })
    }

    /// The edges and the density of each bar that holds a point.
    fn histogram(&self, index: usize) -> Vec<([f64; 2], f64)> {
        let (axis, count) = (&self.axes[index], self.even.len());
        let places = self.even.iter().map(|point| axis.place(point[index], 0.0));
        let mut places = Vec::from_iter(places.filter(|place| (0.0..=1.0).contains(place)));
        places.sort_by(f64::total_cmp);
        // Whole or rounded numbers would fill some bars twice and others never, so all bars span the same number of their steps.
        let least_width = 1.0 / count.isqrt().clamp(8, 40) as f64;
        let gaps = places.windows(2).map(|pair| pair[1] - pair[0]).filter(|&gap| gap > 1e-9);
        let step = gaps.reduce(f64::min).filter(|&step| step <= 1.0 / 8.0).unwrap_or(least_width);
        let (start, width) = (places.first().unwrap_or(&0.0) - step / 2.0, step * (least_width / step).ceil());
        let number = |place: f64| ((place - start) / width).floor();
        let bar = |own: &[f64]| {
            let edges = [0.0, 1.0].map(|side| (start + (number(own[0]) + side) * width).clamp(0.0, 1.0));
            (edges, own.len() as f64 / count as f64 / axis.length(width))
        };
        places.chunk_by(|&a, &b| number(a) == number(b)).map(bar).collect()
    }

    /// The ellipses of two variables.
    fn pair(&self, across: usize, up: usize) -> Result<Panel> {
        let (x, y) = (self.axes[across].clone(), self.axes[up].clone());
        let specs = self.over(&[across, up])?;
        let points = Array2::from_shape_fn((self.points.len(), 2), |(row, axis)| self.points[row][[across, up][axis]]);
        let mut is_outside = vec![!specs.is_empty(); points.nrows()];
        for ((_, gaussian), &level) in specs.iter().zip(self.levels.first().into_iter().cycle()) {
            let (distances, radius) = (gaussian.density().mahalanobis_sq(&points), gaussian.radius(level)?);
            is_outside
                .iter_mut()
                .zip(distances)
                .for_each(|(is_outside, distance)| *is_outside &= distance > radius * radius);
        }
        let places = points.rows().into_iter().map(|point| [x.place(point[0], 0.0), y.place(point[1], 0.0)]);
        let mut marks = Vec::from_iter(places.zip(is_outside).map(Mark::point));
        for (series, gaussian) in &specs {
            let (mean, factor) = (gaussian.mean(), gaussian.covariance().factor()?);
            let at = |z: &[f64]| {
                let offset = |row: usize| factor.row(row).iter().zip(z).map(|(entry, z)| entry * z).sum();
                [x.place(mean[0], offset(0)), y.place(mean[1], offset(1))]
            };
            for &level in self.levels {
                let radius = gaussian.radius(level)?;
                let angles = (0..=STEPS).map(|step| TAU * step as f64 / STEPS as f64);
                let outline: Vec<Place> = match factor.ncols() {
                    0 => continue,
                    1 => vec![at(&[-radius]), at(&[radius])],
                    _ => angles.map(|angle| at(&[radius * angle.cos(), radius * angle.sin()])).collect(),
                };
                marks.extend([Mark::Region(*series, outline.clone()), Mark::Line(*series, outline)]);
            }
            marks.push(Mark::Mean(*series, at(&[])));
        }
        // A spec that has only one of the two says nothing about the other: its ellipse is a band.
        for (index, axis, is_across) in [(across, &x, true), (up, &y, false)] {
            let alone =
                self.over(&[index])?.into_iter().filter(|(series, _)| specs.iter().all(|(other, _)| other != series));
            for (series, gaussian) in alone {
                for &level in self.levels {
                    let reach = gaussian.radius(level)? * gaussian.covariance().sd()[0];
                    let [low, high] = [-reach, reach].map(|offset| axis.place(gaussian.mean()[0], offset));
                    let corners = [[low, 0.0], [low, 1.0], [high, 1.0], [high, 0.0]]
                        .map(|[a, b]| if is_across { [a, b] } else { [b, a] });
                    marks.push(Mark::Region(series, corners.to_vec()));
                    marks.extend(corners.chunks(2).map(|edge| Mark::Line(series, edge.to_vec())));
                }
            }
        }
        Ok(Panel { row: up, column: across, x, y, subject: Subject::Ellipses, marks })
    }
}
