//! The one spec that points are scored under, or one for each group.

use anyhow::{Context, Result, anyhow, ensure};
use gauss::format::{Spec, excerpt, listed};
use gauss::{Density, Gaussian, Variables};
use indexmap::IndexSet;
use ndarray::{Array1, ArrayRef2, ArrayView1, Axis};

use crate::source::Source;

pub struct Models {
    models: Vec<Model>,
    /// Empty for one spec without a group.
    groups: IndexSet<String>,
}

struct Model {
    gaussian: Gaussian,
    density: Density,
    mean: Array1<f64>,
    sd: Array1<f64>,
}

pub struct Score {
    pub group: usize,
    pub distance: f64,
    pub posterior: f64,
}

impl Models {
    /// With `exact`, a fit counts as known. Otherwise one that is to `judge` must have enough rows.
    pub fn read(source: &Source, exact: bool, judge: bool) -> Result<Self> {
        let specs = source.specs()?.map(|spec| spec?.proper()).collect::<Result<Vec<Spec>>>()?;
        let mut groups = IndexSet::new();
        for group in specs.iter().filter_map(|spec| spec.group.as_ref()) {
            ensure!(groups.insert(group.clone()), "two specs have the group '{}'; give each its own", excerpt(group));
        }
        ensure!(
            specs.len() == 1 || groups.len() == specs.len(),
            "expected one spec, but there are several; give each its own `group`, or fuse them with `gauss product`"
        );
        let model = |spec: &Spec| {
            let gaussian = spec.gaussian.aligned_to(specs[0].gaussian.variables())?;
            let gaussian = if exact { gaussian.with_fitted(None) } else { gaussian };
            judge.then(|| gaussian.check_can_judge()).transpose()?;
            anyhow::Ok(Model {
                density: gaussian.density(),
                mean: gaussian.mean(),
                sd: gaussian.covariance().sd(),
                gaussian,
            })
        };
        let named = |spec: &Spec| match &spec.group {
            Some(group) => model(spec).with_context(|| format!("group '{}'", excerpt(group))),
            None => model(spec),
        };
        Ok(Self { models: specs.iter().map(named).collect::<Result<_>>()?, groups })
    }

    pub fn groups(&self) -> &IndexSet<String> {
        &self.groups
    }

    pub fn variables(&self) -> &Variables {
        self.gaussian(0).variables()
    }

    pub fn gaussian(&self, group: usize) -> &Gaussian {
        &self.models[group].gaussian
    }

    pub fn density(&self, group: usize) -> &Density {
        &self.models[group].density
    }

    /// The groups with these names, up to one that is unknown.
    pub fn find_groups<'a>(&self, names: impl Iterator<Item = &'a str>) -> (Vec<usize>, Option<anyhow::Error>) {
        let mut found = Vec::new();
        for name in names {
            // One blank makes pandas write a column of whole numbers with decimals.
            let respelt = || name.strip_suffix(".0").map_or_else(|| format!("{name}.0"), str::to_owned);
            let Some(group) = self.groups.get_index_of(name).or_else(|| self.groups.get_index_of(&respelt())) else {
                let known = listed(self.groups.iter().map(String::as_str));
                return (found, Some(anyhow!("there is no group '{}'; the groups are {known}", excerpt(name))));
            };
            found.push(group);
        }
        (found, None)
    }

    /// Each point under its own group alone, which leaves the posterior unknown.
    pub fn score_apart(&self, points: &ArrayRef2<f64>, own: &[usize]) -> Vec<Score> {
        let mut scores = Vec::from_iter(own.iter().map(|&group| Score { group, distance: 0.0, posterior: f64::NAN }));
        let mut order = Vec::from_iter(0..own.len());
        order.sort_by_key(|&row| own[row]);
        for rows in order.chunk_by(|&a, &b| own[a] == own[b]) {
            let distances = self.density(own[rows[0]]).mahalanobis_sq(&points.select(Axis(0), rows));
            rows.iter().zip(distances).for_each(|(&row, distance)| scores[row].distance = distance);
        }
        scores
    }

    /// Each point under its own group if those are given, and else under the likeliest.
    pub fn score(&self, points: &ArrayRef2<f64>, own: Option<&[usize]>) -> Vec<Score> {
        let mut scores = Vec::from_iter(self.density(0).mahalanobis_sq(points).into_iter().map(|distance| Score {
            group: 0,
            distance,
            posterior: 1.0,
        }));
        // The largest log density so far, and the sum of all densities as a multiple of that.
        let mut totals = Vec::from_iter(
            scores.iter().filter(|_| self.models.len() > 1).map(|score| (self.density(0).logpdf(score.distance), 1.0)),
        );
        let relative = |log: f64, most: f64| if log == most { 1.0 } else { (log - most).exp() };
        for (group, Model { density, .. }) in self.models.iter().enumerate().skip(1) {
            for (index, distance) in density.mahalanobis_sq(points).into_iter().enumerate() {
                let (log, (most, sum)) = (density.logpdf(distance), &mut totals[index]);
                if own.map_or(log > *most, |own| own[index] == group) {
                    scores[index] = Score { group, distance, posterior: 1.0 };
                }
                (*most, *sum) = if log > *most {
                    (log, *sum * relative(*most, log) + 1.0)
                } else {
                    (*most, *sum + relative(log, *most))
                };
            }
        }
        for (score, (most, sum)) in scores.iter_mut().zip(totals) {
            score.posterior = relative(self.density(score.group).logpdf(score.distance), most) / sum;
        }
        scores
    }

    pub fn z<'a>(&'a self, group: usize, point: ArrayView1<'a, f64>) -> impl Iterator<Item = f64> {
        let Model { mean, sd, .. } = &self.models[group];
        point
            .into_iter()
            .zip(mean)
            .zip(sd)
            .map(|((value, mean), sd)| if value == mean { 0.0 } else { (value - mean) / sd })
    }
}
