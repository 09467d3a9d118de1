use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::{Args, ValueHint};
use gauss::format::Table;
use gauss::plot::{Figure, Points, Series, Shown};

use crate::arguments::{TableFlags, probability};
use crate::output::Stdout;
use crate::rows::pool_rows;
use crate::source::Source;

const HELP: &str = r#"Formula:
  (x − μ)ᵀ Σ⁻¹ (x − μ) = −2 log(1 − level), a radius of 2.448 for 95%

One variable gives its density curve, two give these ellipses, and up to eight a corner plot.

Examples:
  gauss new --names x,y --sd 1,2 --corr 0.7 | gauss plot --level 0.5,0.95
  gauss plot '{"mean":0,"sd":2}' '{"mean":1,"sd":1}' --labels old,new -o a.svg"#;

#[derive(Args)]
#[command(after_help = HELP)]
pub struct Plot {
    /// Paths, inline JSON, or - for standard input. All are overlaid
    #[arg(value_name = "SPEC", default_value = "-", value_hint = ValueHint::FilePath)]
    specs: Vec<Source>,
    /// The variables to draw: names, positions from 0, ranges (2:5) or globs ('px*')
    #[arg(long, value_name = "VARS")]
    keep: Option<String>,
    /// A table of points to draw too. A large one is thinned evenly
    #[arg(long, value_name = "TABLE", value_hint = ValueHint::FilePath)]
    points: Option<Source>,
    /// The probabilities that the ellipses hold
    #[arg(long, value_name = "P", default_value = "0.95", value_delimiter = ',', value_parser = probability)]
    level: Vec<f64>,
    /// What the legend calls each spec [default: the files' names]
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

impl Plot {
    pub fn run(self) -> Result<()> {
        let series = self.series()?;
        let shown = Figure::choose_variables(&series, self.keep.as_deref())?;
        let read = |source| self.read_points(source, &shown);
        let points = self.points.as_ref().map(read).transpose()?;
        let figure = Figure::new(&series, &shown, &self.level, points.as_ref())?;
        match &self.output {
            None => Stdout::print(
                figure.to_terminal(terminal_size::terminal_size().map_or(80, |(width, _)| width.0.into())),
            ),
            Some(path) if path == "-" => Stdout::print(figure.to_svg()),
            Some(path) => fs::write(path, figure.to_svg()).with_context(|| format!("cannot write {}", path.display())),
        }
    }

    fn series(&self) -> Result<Vec<Series>> {
        let mut series = Vec::new();
        for (index, source) in self.specs.iter().enumerate() {
            let gaussians = source.specs_at(index)?.map(|spec| spec?.proper()).collect::<Result<Vec<_>>>()?;
            let (count, is_alone) = (gaussians.len(), self.specs.len() == 1 && gaussians.len() == 1);
            let stem = match source {
                Source::Path(path) if !path.starts_with("/dev") && !path.starts_with("/proc") => path.file_stem(),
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

    fn read_points(&self, source: &Source, shown: &Shown) -> Result<Points> {
        let input = source.open()?;
        let size = input.size();
        let table = Table::open(input, self.reading.options(), Some(shown.variables()))?;
        let columns = table.columns();
        // Columns that go by position are those of the whole spec, or else just the shown ones.
        let of_all = columns.select_for(shown.among(), None).map(|all| all.narrowed(shown.positions()));
        let selection = of_all.or_else(|_| columns.select_for(shown.variables(), None))?;
        let mut points = Points::default();
        pool_rows(table, &selection, size, |rows| {
 points.push(rows);
 Ok(())
 })?;
        Ok(points)
    }
}
