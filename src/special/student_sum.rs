//! The sum of the squares of independent Student's t variables.
//!
//! It has no closed form, and a tail that one large term rules, so matching moments misleads. Its
//! density is convolved numerically instead. All terms are positive, which keeps far tails accurate.

use super::FDistribution;
use super::quadrature::integral;

const DENSITY_NODES: usize = 128;
const TAIL_NODES: usize = 512;

pub struct StudentSum {
    dof: f64,
    log_tail: Curve,
}

/// A smooth function of log x, known at nodes that crowd around the bulk of the distribution.
#[derive(Clone)]
struct Curve {
    centre: f64,
    width: f64,
    /// The range of asinh((log x − centre) / width).
    ends: [f64; 2],
    values: Vec<f64>,
}

/// The log density of the log of a sum, as its difference from that of an F with the same two tails.
#[derive(Clone)]
struct Density {
    count: f64,
    dof: f64,
    similar: FDistribution,
    difference: Curve,
}

impl Curve {
    fn place(&self, node: usize, nodes: usize) -> f64 {
        self.centre
            + self.width * (self.ends[0] + (self.ends[1] - self.ends[0]) * node as f64 / (nodes - 1) as f64).sinh()
    }

    /// Lagrange's polynomial through the six nearest nodes. Past the ends it is constant.
    fn at(&self, log_x: f64) -> f64 {
        const WEIGHTS: [f64; 6] = [-1.0 / 120.0, 1.0 / 24.0, -1.0 / 12.0, 1.0 / 12.0, -1.0 / 24.0, 1.0 / 120.0];
        let share = (((log_x - self.centre) / self.width).asinh() - self.ends[0]) / (self.ends[1] - self.ends[0]);
        let place = share.clamp(0.0, 1.0) * (self.values.len() - 1) as f64;
        let first = (place as usize).saturating_sub(2).min(self.values.len() - 6);
        let basis = |i: usize| (0..6).filter(|&j| j != i).map(|j| place - (first + j) as f64).product::<f64>();
        (0..6).map(|i| WEIGHTS[i] * basis(i) * self.values[first + i]).sum()
    }
}

impl Density {
    /// Exact for one term.
    fn start(count: f64, dof: f64) -> Self {
        let typical = if dof > 2.0 { dof / (dof - 2.0) } else { count.powf(2.0 / dof - 1.0) + count.ln() };
        let (centre, width) = ((count * typical).ln(), (2.0 / count).sqrt().min(1.0));
        let ends =
            [count.ln() - Self::depth(count), centre.max(dof.ln()) + 14.0].map(|end| ((end - centre) / width).asinh());
        Self {
            count,
            dof,
            similar: FDistribution::new(count, dof),
            difference: Curve { centre, width, ends, values: vec![0.0; 6] },
        }
    }

    /// How far below the log of the count the density has all but vanished.
    fn depth(count: f64) -> f64 {
        30.0 / count + 7.0 * (2.0 / count).sqrt().min(1.0)
    }

    fn at(&self, log_x: f64) -> f64 {
        let difference = if self.count == 1.0 { 0.0 } else { self.difference.at(log_x) };
        self.similar.log_density(log_x - self.dof.ln()) + difference
    }

    /// The trapezoid rule, over the log of the ratio of the two parts.
    fn plus(&self, other: &Self) -> Self {
        let mut sum = Self::start(self.count + other.count, self.dof);
        let step = 0.7 * self.difference.width.min(other.difference.width);
        let node = |node: usize| {
            let log_x = sum.difference.place(node, DENSITY_NODES);
            let reach = |part: &Self| {
                (log_x - sum.count.ln()).max(0.0) + (sum.count / part.count).ln() + 2.0 * Self::depth(part.count)
            };
            let even = (self.count / other.count).ln();
            let [from, to] =
                [(-reach(self)).min(even - reach(other).min(1.0)), reach(other)].map(|end| (end / step) as i64);
            let terms = Vec::from_iter((from..=to).map(|index| {
                let ratio = index as f64 * step;
                let log_share = -ratio.exp().ln_1p();
                self.at(log_x + ratio + log_share) + other.at(log_x + log_share)
            }));
            let most = terms.iter().copied().fold(f64::MIN, f64::max);
            most + (step * terms.iter().map(|term| (term - most).exp()).sum::<f64>()).ln()
                - sum.similar.log_density(log_x - self.dof.ln())
        };
        sum.difference.values = (0..DENSITY_NODES).map(node).collect();
        sum
    }
}

impl StudentSum {
    /// For `count` terms, each with `dof` degrees of freedom.
    pub fn new(count: usize, dof: f64) -> Self {
        let one = Density::start(1.0, dof);
        let doubled = |sum: Density, bit: u32| {
            let twice = sum.plus(&sum);
            if count >> bit & 1 == 1 { twice.plus(&one) } else { twice }
        };
        let density = (0..count.ilog2()).rev().fold(one.clone(), doubled);
        let place = |node: usize| density.difference.place(node, TAIL_NODES);
        // Past the last node, the tail is a power of x.
        let mut values = vec![density.at(place(TAIL_NODES - 1)) - (dof / 2.0).ln(); TAIL_NODES];
        for node in (0..TAIL_NODES - 1).rev() {
            let scale = density.at(place(node)).max(values[node + 1]);
            let part = integral(&|log_x| (density.at(log_x) - scale).exp(), place(node), place(node + 1));
            values[node] = scale + (part + (values[node + 1] - scale).exp()).ln();
        }
        let total = values[0];
        values.iter_mut().for_each(|value| *value -= total);
        Self { dof, log_tail: Curve { values, ..density.difference } }
    }

    pub fn upper_tail(&self, x: f64) -> f64 {
        let beyond = (x.ln() - self.log_tail.place(1, 2)).max(0.0);
        (self.log_tail.at(x.ln()) - self.dof / 2.0 * beyond).min(0.0).exp()
    }
}
