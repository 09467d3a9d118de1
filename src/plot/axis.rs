//! An axis: its range, and round numbers along it.

use unicode_width::UnicodeWidthStr;

use crate::Variables;
use crate::wording::{excerpt, rounded, to_digits};

#[derive(Clone)]
pub struct Axis {
    pub label: String,
    /// What is taken from each value, so that a narrow range far from 0 keeps its digits.
    origin: f64,
    middle: f64,
    /// Half the range, which cannot overflow.
    reach: f64,
    /// If there are ticks only at whole numbers, the variables that those stand for.
    variables: Option<Variables>,
}

/// A place along an axis from 0 to 1, and the number there.
pub type Tick = (f64, String);

impl Axis {
    /// Covers each (centre, reach), with a margin.
    pub fn covering(label: String, spans: &[(f64, f64)]) -> Self {
        let extent = |origin: f64| {
            let lowest = spans.iter().map(|(centre, reach)| centre - origin - reach).fold(f64::MAX, f64::min);
            let highest = spans.iter().map(|(centre, reach)| centre - origin + reach).fold(f64::MIN, f64::max);
            (lowest.midpoint(highest), highest / 2.0 - lowest / 2.0)
        };
        let (middle, reach) = extent(0.0);
        let is_point = reach == 0.0 && spans.iter().all(|&(_, reach)| reach == 0.0);
        if is_point {
            return Self { label, origin: 0.0, middle, reach: (0.1 * middle.abs()).max(1.0), variables: None };
        }
        let origin = if reach < 1e-6 * middle.abs() { round_origin(middle, reach) } else { 0.0 };
        let (middle, reach) = extent(origin);
        let sign = if origin < 0.0 { '+' } else { '−' };
        let label = if origin == 0.0 { label } else { format!("{label} {sign} {}", rounded(origin.abs(), 17)) };
        Self { label, origin, middle, reach: (1.06 * reach).clamp(1e-300, f64::MAX), variables: None }
    }

    pub fn from_zero(label: &str, top: f64) -> Self {
        Self { label: label.to_owned(), origin: 0.0, middle: top / 2.0, reach: top / 2.0, variables: None }
    }

    pub fn fix(&mut self, [low, high]: [f64; 2]) {
        (self.middle, self.reach) =
            ((low - self.origin).midpoint(high - self.origin), (high / 2.0 - low / 2.0).max(1e-300));
    }

    pub fn widen(&mut self, reach: f64) {
        self.reach = reach;
    }

    pub fn name_whole_numbers(&mut self, variables: Variables) {
        self.variables = Some(variables);
    }

    fn has_tick(&self, value: f64) -> bool {
        let is_variable =
            |all: &Variables| value.fract() == 0.0 && value >= 0.0 && (!all.is_named() || value < all.count() as f64);
        value.is_finite() && self.variables.as_ref().is_none_or(is_variable)
    }

    fn tick(&self, value: f64) -> Tick {
        let name = self.variables.as_ref().and_then(|all| all.name(value as usize));
        let text = name.map_or_else(|| rounded(value, 9), |name| super::printable(&excerpt(name)));
        (self.place(self.origin, value), text)
    }

    /// Where `centre + offset` lies, from 0 to 1.
    pub fn place(&self, centre: f64, offset: f64) -> f64 {
        0.5 + (centre - self.origin - self.middle + offset) / self.reach / 2.0
    }

    /// The length of this share of the axis.
    pub fn length(&self, share: f64) -> f64 {
        2.0 * share * self.reach
    }

    /// As many round numbers as possible, but at most `most`.
    pub fn ticks(&self, most: usize) -> Vec<Tick> {
        self.choices(most).next().unwrap_or_default()
    }

    /// The most ticks whose numbers have `room` characters to share.
    pub fn ticks_within(&self, room: usize) -> Vec<Tick> {
        // A label near an end moves inwards.
        let middle = |(share, text): &Tick| {
            let half = text.width() as f64 / 2.0;
            (share * room as f64).min(room as f64 - half).max(half)
        };
        let has_room = |pair: &[Tick]| {
            middle(&pair[1]) - middle(&pair[0]) >= (pair[0].1.width().max(pair[1].1.width()) + 2) as f64
        };
        self.choices(8).find(|ticks| ticks.windows(2).all(has_room)).unwrap_or_default()
    }

    /// Up to `most` multiples of 1, 2 or 5 times a power of ten, from fine to coarse. One number alone gives no
    /// scale, so the outer two of the coarsest set come before that.
    fn choices(&self, most: usize) -> impl Iterator<Item = Vec<Tick>> {
        let power = self.length(0.1).log10().floor() as i32;
        let at_step = move |multiple: i64| {
            let value = |count: i64| format!("{}e{power}", count.saturating_mul(multiple)).parse().unwrap_or(f64::NAN);
            let [first, last] = [-1.0, 1.0].map(|side| self.middle / value(1) + side * (self.reach / value(1)));
            let counts = (first - 1e-9).ceil() as i64..=(last + 1e-9).floor() as i64;
            Vec::from_iter(counts.take(100).map(value).filter(|&value| self.has_tick(value)))
        };
        let sets = [1, 2, 5, 10, 20, 50].into_iter().map(at_step).filter(|set| set.len() > 1);
        let last_resorts = |set: Vec<f64>| [vec![set[0], set[set.len() - 1]], vec![set[set.len() / 2]]];
        let all = sets.clone().chain(sets.rev().take(1).flat_map(last_resorts));
        all.filter(move |set| set.len() <= most).map(|set| set.into_iter().map(|value| self.tick(value)).collect())
    }
}

/// The number with the fewest digits near the middle of the range.
fn round_origin(middle: f64, reach: f64) -> f64 {
    (1..17)
        .map(|digits| to_digits(middle, digits))
        .find(|origin| (origin - middle).abs() <= 100.0 * reach)
        .unwrap_or(middle)
}

#[cfg(test)]
mod tests {
    use super::Axis;

    fn numbers(axis: &Axis) -> Vec<String> {
        axis.ticks(6).into_iter().map(|(_, text)| text).collect()
    }

    #[test]
    fn ticks_are_round() {
        assert_eq!(numbers(&Axis::covering(String::new(), &[(0.33, 0.2)])), ["0.2", "0.3", "0.4", "0.5"]);
    }

    #[test]
    fn a_narrow_range_far_from_zero_is_shifted() {
        let axis = Axis::covering("t".to_owned(), &[(1e9, 2.0)]);
        assert_eq!(axis.label, "t − 1000000000");
        assert_eq!(numbers(&axis), ["-2", "-1", "0", "1", "2"]);
    }
}
