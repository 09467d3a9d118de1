use std::fs::{self, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::{Args, ValueHint};
use gauss::Variables;
use gauss::format::Blanks;
use gauss::plot::{Band, Figure, Points, Series, Shown, View};
use ndarray::{Axis, stack};

use crate::arguments::{count, probability, select};
use crate::failure::usage;
use crate::output::Stdout;
use crate::rows::{TableFlags, report_skipped};
use crate::source::{Numbers, Source};

const HELP: &str = r#"Formula:
  (x − μ)ᵀ Σ⁻¹ (x − μ) = −2 log(1 − level), a radius of 2.448 for 95%

One variable gives its density curve, two give these ellipses, and up to eight a corner plot. --band draws any number side by side; its --points may also be two columns, across and up.

Examples:
  gauss new --names x,y --sd 1,2 --corr 0.7 | gauss plot --level 0.5,0.95
  gauss plot '{"mean":0,"sd":2}' '{"mean":1,"sd":1}' --labels old,new -o a.svg
  gauss new --mean 0,1,3,4 --sd 1,1,2,3 | gauss plot --band --x 0,1,2,5"#;

#[derive(Args)]
#[command(after_help = HELP)]
pub struct Plot {
    /// Paths, inline JSON, or - for standard input. All are overlaid
    #[arg(value_name = "SPEC", default_value = "-", value_hint = ValueHint::FilePath)]
    specs: Vec<Source>,
    /// The variables to draw: names, positions from 0, ranges (2:5) or globs ('px*'). May repeat
    #[arg(long, value_name = "VARS")]
    keep: Vec<String>,
    /// A table of points to draw too. A large one is thinned evenly
    #[arg(long, value_name = "TABLE", value_hint = ValueHint::FilePath)]
    points: Option<Source>,
    /// The probabilities that the ellipses or bands hold
    #[arg(long, value_name = "P", default_value = "0.95", value_delimiter = ',', value_parser = probability)]
    level: Vec<f64>,
    /// Draw the mean and its band along the variables
    #[arg(long)]
    band: bool,
    /// Where the variables stand along the band [default: their names if those are numbers, or evenly]
    #[arg(long, value_name = "V", requires = "band", allow_hyphen_values = true, value_hint = ValueHint::FilePath)]
    x: Option<Numbers>,
    /// Add N random draws to the band, from the seed 0
    #[arg(long, value_name = "N", requires = "band", value_parser = count)]
    draws: Option<u64>,
    /// Give the axes one scale
    #[arg(long)]
    equal: bool,
    /// Fix an axis, such as x=-3:3. A band has the axes x and y. May repeat
    #[arg(long, value_name = "VAR=FROM:TO", value_delimiter = ',', value_parser = range)]
    range: Vec<(String, [f64; 2])>,
    /// What the legend calls each spec [default: their groups, or the files' names]
    #[arg(long, value_name = "LABELS", value_delimiter = ',')]
    labels: Vec<String>,
    /// Write SVG to this file, or with - to standard output
    #[arg(short, long, value_name = "FILE.svg", value_parser = svg_path, value_hint = ValueHint::FilePath)]
    output: Option<PathBuf>,
    #[command(flatten)]
    reading: TableFlags,
}

fn svg_path(text: &str) -> Result<PathBuf, &'static str> {
    let is_svg = Path::new(text).extension().is_none_or(|extension| extension.eq_ignore_ascii_case("svg"));
    is_svg.then(|| text.into()).ok_or("gauss writes only SVG; name a .svg file, and convert that with rsvg-convert")
}

fn range(text: &str) -> Result<(String, [f64; 2]), &'static str> {
    let parts = || {
        let (name, ends) = text.rsplit_once('=')?;
        let (from, to) = ends.split_once(':')?;
        let [from, to] = [from, to].map(|end| end.trim().parse().ok().filter(|end: &f64| end.is_finite()));
        Some((name.trim().to_owned(), [from?, to?])).filter(|(_, [from, to])| from < to)
    };
    parts().ok_or("expected a variable and two rising numbers, such as x=-3:3")
}

/// Replaces a file only when the new one is whole.
fn replace_file(path: &Path, text: &str) -> io::Result<()> {
    let (path, old) = (fs::canonicalize(path).unwrap_or_else(|_| path.into()), fs::metadata(path).ok());
    if old.as_ref().is_some_and(|old| !old.is_file() || old.permissions().readonly()) {
        return fs::write(path, text);
    }
    let folder = path.parent().unwrap_or(Path::new("."));
    let mut file = tempfile::Builder::new()
        .permissions(Permissions::from_mode(0o666))
        .tempfile_in(folder)
        .map_err(|error| fs::metadata(folder.join(".")).err().unwrap_or(error.kind().into()))?;
    old.map(|old| file.as_file().set_permissions(old.permissions())).transpose()?;
    file.as_file_mut().write_all(text.as_bytes())?;
    Ok(file.persist(path).map(drop)?)
}

impl Plot {
    pub fn run(self) -> Result<()> {
        let reads_table = self.points.is_some() || self.reading == TableFlags::default();
        ensure!(reads_table, usage("the flags for reading a table need --points"));
        let series = self.series()?;
        let all = Shown::choices(&series)?;
        let keep = select(&all, &self.keep, &[])?;
        let shown = Shown::new(all, keep)?;
        let ranges = self
            .range
            .iter()
            .map(|(name, ends)| Ok((self.axis(name, &shown)?, *ends)))
            .collect::<Result<_>>()
            .context("--range")?;
        let view = View { levels: self.level.clone(), is_equal: self.equal, ranges };
        let band = self.band.then(|| self.lay_out_band(&shown)).transpose()?;
        band.is_none().then(|| shown.check_fits_corner()).transpose()?;
        let points =
            self.points.as_ref().map(|source| self.read_points(source, &series, &shown, band.as_ref())).transpose()?;
        let figure = match &band {
            Some(band) => Figure::band(&series, &shown, band, &view, points.as_ref())?,
            None => Figure::corner(&series, &shown, &view, points.as_ref())?,
        };
        match &self.output {
            None => {
                let (columns, rows) =
                    terminal_size::terminal_size().map_or((80, 32), |(width, height)| (width.0, height.0));
                Stdout::print(figure.to_terminal(columns.into(), rows.into()))
            }
            Some(path) if path == "-" => Stdout::print(figure.to_svg()),
            Some(path) => {
                replace_file(path, &figure.to_svg()).with_context(|| format!("cannot write {}", path.display()))
            }
        }
    }

    /// A variable's own name comes before `x` and `y`, which are across and up.
    fn axis(&self, name: &str, shown: &Shown) -> Result<usize> {
        let (all, count) = (shown.among(), if self.band { 2 } else { shown.positions().len() });
        let by_direction = ["x", "y"].iter().position(|own| *own == name).filter(|&index| count <= 2 && index < count);
        if self.band {
            return by_direction.context("a band has the axes x and y");
        }
        match all.find(name.strip_prefix('x').filter(|_| !all.is_named()).unwrap_or(name)) {
            Ok(position) => shown
                .positions()
                .iter()
                .position(|&own| own == position)
                .with_context(|| format!("'{name}' is not drawn")),
            Err(error) => Ok(by_direction.ok_or(error)?),
        }
    }

    fn lay_out_band(&self, shown: &Shown) -> Result<Band> {
        // The places are those of the shown variables, or else of all.
        let places = |numbers: &Numbers| {
            numbers.part("--x", None)?.read(|grid| {
                let of_all = grid.clone().into_vector(shown.among()).map(|all| all.select(Axis(0), shown.positions()));
                let is_all = shown.positions().len() == shown.among().count();
                if is_all { of_all } else { of_all.or_else(|_| grid.into_vector(shown.variables())) }
            })
        };
        Ok(Band::new(shown, self.x.as_ref().map(places).transpose()?, self.draws.unwrap_or(0))?)
    }

    fn series(&self) -> Result<Vec<Series>> {
        let mut series = Vec::new();
        for (index, source) in self.specs.iter().enumerate() {
            let gaussians = source.specs_at(index)?.map(|spec| spec?.proper()).collect::<Result<Vec<_>>>()?;
            let (count, is_alone) = (gaussians.len(), self.specs.len() == 1 && gaussians.len() == 1);
            let stem = match source {
                Source::Path(path) if !path.starts_with("/dev") && !path.starts_with("/proc") => {
                    let is_namesake = |other: &Source| matches!(other, Source::Path(other) if other != path && other.file_stem() == path.file_stem());
                    if self.specs.iter().any(is_namesake) { Some(path.as_os_str()) } else { path.file_stem() }
                }
                _ => None,
            };
            for (spec, number) in gaussians.into_iter().zip(1..) {
                let label = match stem.map(|stem| stem.display()) {
                    _ if let Some(group) = spec.group => group,
                    Some(stem) if count == 1 => stem.to_string(),
                    Some(stem) => format!("{stem} {number}"),
                    None if is_alone => String::new(),
                    None => format!("spec {}", series.len() + 1),
                };
                series.push(Series { label, gaussian: spec.gaussian });
            }
        }
        let (labels, specs) = (self.labels.len(), series.len());
        ensure!(labels == 0 || labels == specs, "--labels has {labels} entries, but the number of specs is {specs}");
        series.iter_mut().zip(&self.labels).for_each(|(series, label)| label.trim().clone_into(&mut series.label));
        Ok(series)
    }

    fn read_points(&self, source: &Source, series: &[Series], shown: &Shown, band: Option<&Band>) -> Result<Points> {
        let opened = self.reading.open(source, Some(shown.variables()), Blanks::Refuse)?;
        let columns = opened.columns();
        // Columns that go by position are those of the whole spec, or else just the shown ones.
        let of_all = columns.select_for(shown.among(), &[]).map(|all| all.narrowed(shown.positions()));
        let selection = of_all.or_else(|_| columns.select_for(shown.variables(), &[]));
        let mut points = band.map_or_else(|| Points::around(series, shown), |band| band.points(series, shown))?;
        let has_axes = band.is_some() && shown.among().position("x").is_none();
        let (selection, places) = match (selection, columns.positions_without(&[])) {
            (Err(_), _) if has_axes && let Ok(pair) = columns.select_for(&Variables::named(["x", "y"])?, &[]) => {
                (pair, None)
            }
            (Err(_), pair) if band.is_some() && pair.len() == 2 => (columns.select(&pair, false)?.0, None),
            (selection, _) => (selection?, band.map(Band::places)),
        };
        let count = opened.pool(&selection, |rows| {
            match places {
                Some(places) => {
                    rows.values().rows().into_iter().for_each(|row| points.push(&stack![Axis(1), *places, row]))
                }
                None => points.push(&rows.values()),
            }
            Ok(())
        })?;
        report_skipped(count);
        Ok(points)
    }
}
