//! Pictures of Gaussians: density curves, ellipses that hold a stated probability, and corner plots.
//!
//! ```
//! use gauss::plot::{Figure, Series};
//! use gauss::{Covariance, Gaussian};
//!
//! let gaussian = Gaussian::new(ndarray::array![0.0, 1.0], Covariance::spherical(1.0, 2)?)?;
//! let series = [Series { label: "prior".to_owned(), gaussian }];
//! let shown = Figure::choose_variables(&series, None)?;
//! assert!(Figure::new(&series, &shown, &[0.95], None)?.to_svg().contains("prior"));
//! # Ok::<(), gauss::Error>(())
//! ```

mod axis;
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
use marks::Mark;
pub use points::Points;

const MOST_VARIABLES: usize = 8;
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

/// The variables to draw, from [`Figure::choose_variables`].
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
    legend: Vec<String>,
    captions: Vec<String>,
}

struct Panel {
    row: usize,
    column: usize,
    x: Axis,
    y: Axis,
    is_density: bool,
    marks: Vec<Mark>,
}

impl Shown {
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

    /// Where a spec has the variable that is drawn at `index`.
    fn position_in(&self, gaussian: &Gaussian, index: usize) -> Option<usize> {
        match self.variables.name(index).filter(|_| gaussian.variables().is_named()) {
            Some(name) => gaussian.variables().position(name),
            None => Some(self.positions[index]),
        }
    }

    fn label(&self, index: usize) -> String {
        self.variables.name(index).map_or_else(|| format!("x{}", self.positions[index]), printable)
    }
}

impl Figure {
    /// The variables that `keep` lists, or all. Named specs align by name, and may each cover a part.
    pub fn choose_variables(series: &[Series], keep: Option<&str>) -> Result<Shown> {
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
        let positions = keep.map_or_else(|| Ok((0..all.count()).collect()), |keep| all.select(keep))?;
        let count = positions.len();
        require!(
            count <= MOST_VARIABLES,
            "{count} variables are over the limit of 8 for a picture; pick some with --keep"
        );
        Ok(Shown { variables: all.subset(&positions)?, positions, all })
    }

    /// Lays out the regions that hold each of `levels`, over any `points` of the shown variables.
    pub fn new(series: &[Series], shown: &Shown, levels: &[f64], points: Option<&Points>) -> Result<Self> {
        let count = shown.variables.count();
        let mut levels = levels.to_vec();
        levels.sort_by(|a, b| b.total_cmp(a));
        levels.dedup();
        require!(levels.len() <= MOST_LEVELS, "{} levels are over the limit of 20 for a picture", levels.len());
        let scene = marks::Scene::new(series, shown, &levels, points)?;
        let panels = if count == 2 {
            vec![Panel { row: 0, column: 0, ..scene.pair(0, 1)? }]
        } else {
            let places = (0..count).flat_map(|row| (0..=row).map(move |column| (row, column)));
            places
                .map(|(row, column)| if row == column { scene.single(row) } else { scene.pair(column, row) })
                .collect::<Result<_>>()?
        };

        let mut legend: Vec<String> =
            series.iter().take(MOST_IN_LEGEND).map(|series| printable(&series.label)).collect();
        legend.retain(|label| !label.is_empty() || series.len() > 1);
        let percents: Vec<String> =
            levels.iter().rev().map(|level| format!("{}%", rounded(100.0 * level, 10))).collect();
        let regions = if count == 1 { "Marked intervals" } else { "Ellipses" };
        let mut captions = vec![format!("{regions} hold {} of the probability.", percents.join(", "))];
        captions.extend(points.map(Points::caption));
        captions.extend(
            (series.len() > MOST_IN_LEGEND)
                .then(|| format!("The legend has the first {MOST_IN_LEGEND} of {} specs.", series.len())),
        );
        Ok(Self { side: if count == 2 { 1 } else { count }, panels, legend, captions })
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
