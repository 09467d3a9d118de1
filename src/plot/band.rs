//! The mean and its band along the variables, as for a Gaussian process or a forecast.

use ndarray::{Array1, ArrayView1};

use super::marks::{Mark, Place};
use super::{Axis, Figure, Panel, Points, Series, Shown, Subject, View};
use crate::error::require;
use crate::{Gaussian, Result};

/// A longer curve keeps only its highest and lowest point in each of this many stretches.
const MOST_STRETCHES: usize = 1_000;
const MOST_DRAWS: u64 = 100;

/// How the variables are laid out side by side.
pub struct Band {
    places: Array1<f64>,
    /// Whether the places are just the variables' indices.
    are_indices: bool,
    draws: u64,
}

/// One series, from left to right.
struct Curves {
    series: usize,
    x: Vec<f64>,
    mean: Vec<f64>,
    /// The lower and upper edge for each level.
    edges: Vec<[Vec<f64>; 2]>,
    draws: Vec<Vec<f64>>,
}

impl Band {
    /// Puts the variables at `places`, or at their names if those are numbers, or else evenly.
    /// So many random `draws` are shown too.
    pub fn new(shown: &Shown, places: Option<Array1<f64>>, draws: u64) -> Result<Self> {
        let count = shown.positions.len();
        require!(draws <= MOST_DRAWS, "{draws} draws are over the limit of 100 for a picture");
        let number = |index| shown.variables.name(index)?.trim().parse().ok().filter(|place: &f64| place.is_finite());
        let places = places.or_else(|| (0..count).map(number).collect());
        let are_indices = places.is_none();
        let own = |index: usize| (if shown.variables.is_named() { index } else { shown.positions[index] }) as f64;
        let places = places.unwrap_or_else(|| (0..count).map(own).collect());
        require!(
            places.len() == count && places.iter().all(|place| place.is_finite()),
            "each variable needs a finite place"
        );
        Ok(Self { places, are_indices, draws })
    }

    /// Where each shown variable stands.
    pub fn places(&self) -> &Array1<f64> {
        &self.places
    }

    /// For points of two columns, across and up. Thinning spares those that lie farthest from all the bands.
    pub fn points(&self, series: &[Series], shown: &Shown) -> Result<Points> {
        let all = self.all_curves(series, shown, &[0.5], 0)?;
        let distance = move |point: ArrayView1<f64>| {
            all.iter().map(|own| own.distance([point[0], point[1]])).fold(f64::INFINITY, f64::min)
        };
        Ok(Points::sparing(move |rows| rows.rows().into_iter().map(&distance).collect()))
    }

    fn all_curves(&self, series: &[Series], shown: &Shown, levels: &[f64], draws: u64) -> Result<Vec<Curves>> {
        let mut all = Vec::new();
        for (index, series) in series.iter().enumerate() {
            if let Some((own, indices)) = shown.marginal(&series.gaussian)? {
                all.push(self.curves(index, &own, &indices, levels, draws)?);
            }
        }
        Ok(all)
    }

    fn curves(
        &self,
        series: usize,
        gaussian: &Gaussian,
        indices: &[usize],
        levels: &[f64],
        draws: u64,
    ) -> Result<Curves> {
        let mut order = Vec::from_iter(0..indices.len());
        order.sort_by(|&a, &b| self.places[indices[a]].total_cmp(&self.places[indices[b]]));
        let sorted = |values: ArrayView1<f64>| Vec::from_iter(order.iter().map(|&k| values[k]));
        let edges = levels
            .iter()
            .map(|&level| Ok(gaussian.interval(level)?.map(|edge| sorted(edge.view()))))
            .collect::<Result<_>>()?;
        let draws = (draws > 0).then(|| gaussian.sampler(0)).transpose()?.map(|sampler| sampler.rows(0..draws));
        let draws = draws.iter().flat_map(|draws| draws.rows()).map(sorted).collect();
        let x = order.iter().map(|&k| self.places[indices[k]]).collect();
        Ok(Curves { series, x, mean: sorted(gaussian.mean().view()), edges, draws })
    }
}

impl Curves {
    /// How far a point is from the mean, where the widest band ends at 1. Beyond the ends, the nearest one counts.
    fn distance(&self, [x, y]: Place) -> f64 {
        let right = self.x.partition_point(|&own| own < x).min(self.x.len() - 1);
        let left = if self.x[right] <= x { right } else { right.saturating_sub(1) };
        let share = if left == right { 0.0 } else { (x - self.x[left]) / (self.x[right] - self.x[left]) };
        let at = |line: &[f64]| line[left] + share * (line[right] - line[left]);
        let (mean, upper) = (at(&self.mean), self.edges.first().map_or(f64::INFINITY, |[_, upper]| at(upper)));
        if y == mean { 0.0 } else { (y - mean).abs() / (upper - mean) }
    }

    /// Whether the widest band passes above or below this point.
    fn misses(&self, point: Place) -> Option<bool> {
        (self.x[0]..=self.x[self.x.len() - 1]).contains(&point[0]).then(|| self.distance(point) > 1.0)
    }
}

impl Figure {
    /// Lays out a band for each level. The `points` have two columns, across and up.
    pub fn band(series: &[Series], shown: &Shown, band: &Band, view: &View, points: Option<&Points>) -> Result<Self> {
        let levels = &view.sorted_levels()?;
        let all = band.all_curves(series, shown, levels, band.draws)?;
        let dots = Vec::from_iter(points.into_iter().flat_map(Points::all).map(|point| [point[0], point[1]]));
        let heights = all
            .iter()
            .flat_map(|own| own.edges.iter().take(1).flatten().chain(&own.draws).chain([&own.mean]).flatten());
        let covering = |axis: usize, label: &str, values: &mut dyn Iterator<Item = f64>| {
            let values = values.chain(dots.iter().map(|dot| dot[axis]));
            let (lowest, highest) =
                values.fold((f64::MAX, f64::MIN), |(lowest, highest), value| (value.min(lowest), value.max(highest)));
            Axis::covering(label.to_owned(), &[(lowest.max(f64::MIN), 0.0), (highest.min(f64::MAX), 0.0)])
        };
        let mut axes = [
            covering(0, if band.are_indices { "variable" } else { "x" }, &mut band.places.iter().copied()),
            covering(1, "value", &mut heights.copied()),
        ];
        let aspect = view.adjust(&mut axes)?;
        let [mut x, y] = axes;
        if band.are_indices {
            x.name_whole_numbers(shown.variables.clone());
        }
        let at = |[across, up]: Place| [x.place(across, 0.0), y.place(up, 0.0)];
        let is_outside =
            |dot: Place| all.iter().filter_map(|own| own.misses(dot)).reduce(|a, b| a && b).unwrap_or(false);
        let mut marks = Vec::new();
        for own in &all {
            let line = |heights: &[f64]| thinned(own.x.iter().zip(heights).map(|(&x, &y)| at([x, y])).collect());
            for [lower, upper] in own.edges.iter().map(|edges| edges.each_ref().map(|edge| line(edge))) {
                let outline = Vec::from_iter(lower.iter().chain(upper.iter().rev()).copied());
                marks.push(if lower.len() == 1 {
                    Mark::Line(own.series, outline)
                } else {
                    Mark::Region(own.series, outline)
                });
            }
            marks.extend(own.draws.iter().map(|draw| Mark::Trace(own.series, line(draw))));
            let mean = line(&own.mean);
            marks.extend((mean.len() == 1 || series.len() > 1).then(|| Mark::Mean(own.series, mean[mean.len() - 1])));
            marks.push(Mark::Line(own.series, mean));
        }
        marks.extend(dots.iter().map(|&dot| Mark::point((at(dot), is_outside(dot)))));
        let panel = Panel { row: 0, column: 0, x, y, subject: Subject::Band, marks };
        Ok(Self::new(vec![panel], aspect, series, ("At each variable, the bands", levels), points))
    }
}

/// Only what lies within the panel counts, with one point more on each side.
fn thinned(line: Vec<Place>) -> Vec<Place> {
    let [start, end] = [0.0, 1.0].map(|limit| line.partition_point(|place| place[0] < limit));
    let line = &line[start.saturating_sub(1)..line.len().min(end + 1)];
    let extremes = |stretch: &[Place]| {
        let by_height = |a: &usize, b: &usize| stretch[*a][1].total_cmp(&stretch[*b][1]);
        let mut ends = Vec::from_iter(
            [(0..stretch.len()).min_by(by_height), (0..stretch.len()).max_by(by_height)].into_iter().flatten(),
        );
        ends.sort_unstable();
        ends.dedup();
        Vec::from_iter(ends.into_iter().map(|index| stretch[index]))
    };
    line.chunks(line.len().div_ceil(MOST_STRETCHES).max(1)).flat_map(extremes).collect()
}
