//! Pictures of Gaussians: density curves, ellipses that hold a stated probability, corner plots and bands.
//!
//! ```
//! use gauss::plot::{Figure, Series, Shown, View};
//! use gauss::{Covariance, Gaussian};
//!
//! let gaussian = Gaussian::new(ndarray::array![0.0, 1.0], Covariance::spherical(1.0, 2)?)?;
//! let series = [Series { label: "prior".to_owned(), gaussian }];
//! let shown = Shown::new(Shown::choices(&series)?, vec![0, 1])?;
//! let view = View { levels: vec![0.95], ..View::default() };
//! assert!(Figure::corner(&series, &shown, &view, None)?.to_svg().contains("prior"));
//! # Ok::<(), gauss::Error>(())
//! ```

mod axis;
mod band;
mod corner;
mod marks;
mod points;
mod svg;
mod terminal;

use indexmap::IndexSet;
use unicode_width::UnicodeWidthStr;

use crate::error::require;
use crate::wording::{plural, rounded};
use crate::{Error, Gaussian, Result, Variables};
use axis::Axis;
pub use band::Band;
use marks::Mark;
pub use points::Points;

const MOST_LEVELS: usize = 20;
const MOST_SERIES: usize = 1_000;
/// More specs than this are told apart by nothing but their colours, which repeat.
const MOST_IN_LEGEND: usize = 12;

/// A Gaussian, and what the legend calls it.
pub struct Series {
    /// Its entry in the legend.
    pub label: String,
    /// What is drawn.
    pub gaussian: Gaussian,
}

/// What a picture shows of its Gaussians, and on what scales.
#[derive(Clone, Default)]
pub struct View {
    /// The probabilities that the regions hold.
    pub levels: Vec<f64>,
    /// Whether a unit is as long on every axis.
    pub is_equal: bool,
    /// The ends of some axes, by their index: that of a shown variable, or for a band 0 across and 1 up.
    pub ranges: Vec<(usize, [f64; 2])>,
}

/// The variables to draw.
pub struct Shown {
    all: Variables,
    positions: Vec<usize>,
    variables: Variables,
}

/// A picture as geometry, ready for either renderer.
pub struct Figure {
    /// The panels form the lower triangle of a square with this side.
    side: usize,
    panels: Vec<Panel>,
    /// The height of a panel over its width, if that is fixed.
    aspect: Option<f64>,
    legend: Vec<String>,
    captions: Vec<String>,
}

struct Panel {
    row: usize,
    column: usize,
    x: Axis,
    y: Axis,
    subject: Subject,
    marks: Vec<Mark>,
}

#[derive(PartialEq)]
enum Subject {
    Density,
    Ellipses,
    Band,
}

impl Panel {
    /// A few points are drawn more boldly than a cloud of them.
    fn has_few_points(&self) -> bool {
        self.marks.iter().filter(|mark| matches!(mark, Mark::Point(_))).count() <= 50
    }
}

impl Shown {
    /// All the variables of these series. Named specs align by name, and may each cover a part.
    pub fn choices(series: &[Series]) -> Result<Variables> {
        require!((1..=MOST_SERIES).contains(&series.len()), "a picture holds from 1 to 1,000 specs");
        let specs = || series.iter().map(|series| series.gaussian.variables());
        let names: IndexSet<&str> = specs().flat_map(Variables::names).collect();
        let all =
            if names.is_empty() { Variables::unnamed(series[0].gaussian.dim()) } else { Variables::named(names)? };
        if let Some(other) = specs().find(|own| !own.is_named() && own.count() != all.count()) {
            let (own, count) = (plural(other.count(), "variable"), all.count());
            let advice = "name the variables of every spec";
            return Err(Error::Invalid(format!(
                "a spec without names has {own}, but the others have {count}; {advice}"
            )));
        }
        Ok(all)
    }

    /// Those at these positions among the [`choices`](Self::choices).
    pub fn new(all: Variables, positions: Vec<usize>) -> Result<Self> {
        Ok(Self { variables: all.subset(&positions)?, positions, all })
    }

    /// The variables, in the order drawn.
    pub fn variables(&self) -> &Variables {
        &self.variables
    }

    /// All the variables that the specs have.
    pub fn among(&self) -> &Variables {
        &self.all
    }

    /// Where the drawn variables are among those.
    pub fn positions(&self) -> &[usize] {
        &self.positions
    }

    /// A spec over just the shown variables that it has, if any, with their indices.
    fn marginal(&self, gaussian: &Gaussian) -> Result<Option<(Gaussian, Vec<usize>)>> {
        let position = |index| match self.variables.name(index).filter(|_| gaussian.variables().is_named()) {
            Some(name) => Some((index, gaussian.variables().position(name)?)),
            None => Some((index, self.positions[index])),
        };
        let (indices, positions): (Vec<_>, Vec<_>) = (0..self.positions.len()).filter_map(position).unzip();
        (!indices.is_empty()).then(|| Ok((gaussian.marginal(&positions)?, indices))).transpose()
    }

    fn label(&self, index: usize) -> String {
        self.variables.name(index).map_or_else(|| format!("x{}", self.positions[index]), printable)
    }
}

impl View {
    /// Falling.
    fn sorted_levels(&self) -> Result<Vec<f64>> {
        let mut levels = self.levels.clone();
        levels.sort_by(|a, b| b.total_cmp(a));
        levels.dedup();
        require!(levels.len() <= MOST_LEVELS, "{} levels are over the limit of 20 for a picture", levels.len());
        Ok(levels)
    }

    /// Fixes the axes that have a range, and widens the others to one scale. Gives the aspect of a panel.
    fn adjust(&self, axes: &mut [Axis]) -> Result<Option<f64>> {
        self.ranges.iter().for_each(|&(index, ends)| axes[index].fix(ends));
        if !self.is_equal || axes.len() < 2 {
            return Ok(None);
        }
        let longest = axes.iter().map(|axis| axis.length(0.5)).fold(0.0, f64::max);
        let is_free = |index: usize| self.ranges.iter().all(|&(fixed, _)| fixed != index);
        (0..axes.len()).filter(|&index| is_free(index)).for_each(|index| axes[index].widen(longest));
        let allowed = if axes.len() == 2 { 0.1 } else { 0.99 };
        require!(
            axes.iter().all(|axis| axis.length(0.5) >= allowed * longest),
            "the axes differ too much in length to share one scale; fix ranges of like lengths for all of them"
        );
        Ok(Some(axes[1].length(0.5) / axes[0].length(0.5)))
    }
}

impl Figure {
    /// `regions` is what the caption calls the areas that hold the levels.
    fn new(
        mut panels: Vec<Panel>,
        aspect: Option<f64>,
        series: &[Series],
        (regions, levels): (&str, &[f64]),
        points: Option<&Points>,
    ) -> Self {
        for panel in &mut panels {
            panel.marks = std::mem::take(&mut panel.marks).into_iter().flat_map(Mark::clipped).collect();
        }
        let mut legend: Vec<String> =
            series.iter().take(MOST_IN_LEGEND).map(|series| printable(&series.label)).collect();
        legend.retain(|label| !label.is_empty() || series.len() > 1);
        let percents: Vec<String> =
            levels.iter().rev().map(|level| format!("{}%", rounded(100.0 * level, 10))).collect();
        let mut captions = vec![format!("{regions} hold {} of the probability.", percents.join(", "))];
        captions.extend(points.map(Points::caption));
        captions.extend(
            (series.len() > MOST_IN_LEGEND)
                .then(|| format!("The legend has the first {MOST_IN_LEGEND} of {} specs.", series.len())),
        );
        Self { side: panels.last().map_or(1, |panel| panel.row + 1), panels, aspect, legend, captions }
    }

    /// The labels of axes that are wider than `room`. Each gets a number, and a caption in full.
    fn long_labels(&self, room: usize) -> IndexSet<&str> {
        let axes = self.panels.iter().flat_map(|panel| [&panel.x, &panel.y]);
        axes.map(|axis| axis.label.as_str()).filter(|label| label.width() > room).collect()
    }

    fn label_within(&self, axis: &Axis, room: usize) -> String {
        let Some(index) = self.long_labels(room).get_index_of(axis.label.as_str()) else { return axis.label.clone() };
        let mut short: String = format!("({}) {}", index + 1, axis.label).chars().take(room).collect();
        while short.width() >= room {
            short.pop();
        }
        short + "…"
    }

    fn captions_for(&self, room: usize) -> Vec<String> {
        let labels = self.long_labels(room).into_iter().zip(1..).map(|(label, number)| format!("({number}) {label}"));
        labels.chain(self.captions.iter().cloned()).collect()
    }

    /// Whether a panel's vertical axis is labelled. In a corner plot the densities have no scale.
    fn shows_y(&self, panel: &Panel) -> bool {
        panel.column == 0 && (panel.row > 0 || self.side == 1)
    }

    fn shows_x(&self, panel: &Panel) -> bool {
        panel.row + 1 == self.side
    }
}

/// Neither XML nor a terminal takes control characters as text.
fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), " ")
}
