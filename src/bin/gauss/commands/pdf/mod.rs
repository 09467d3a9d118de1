mod models;
mod outliers;

use anyhow::{Context, Result, ensure};
use clap::{ArgGroup, Args, ValueHint};
use gauss::format::{Blanks, Content, RowEncoder, RowFormat, Rows};
use ndarray::{Array2, ArrayRef2, Axis};

use crate::arguments::{check_distinct, choice, probability};
use crate::failure::usage;
use crate::output::Stdout;
use crate::rows::{Answer, Layout, RowFlags};
use crate::source::{Numbers, Source};
use models::{Models, Score};
use outliers::{Allowance, Low, Outliers};

const HELP: &str = r#"Formula:
  mahalanobis_sq = (x − μ)ᵀ Σ⁻¹ (x − μ)
  logpdf = −(mahalanobis_sq + log det Σ + rank · log 2π) / 2
  z = (x − μ) / σ, for each variable

p_value is the chance of a point at least this far out. For a spec from `gauss fit`, it allows for the error of the fit. A singular Gaussian has its density on its support, and 0 off it.

Given the groups of `gauss fit --by`, each point is scored under the likeliest.

Examples:
  gauss pdf '{"mean":[0,0],"cov":[4,9]}' --at -1,1
  printf 'run,x\na,0.3\nb,-1.2\n' |
    gauss pdf '{"names":"x","mean":0,"sd":1}' --points - --id run --alpha 0.01"#;

const FIELDS: &[(&str, Field)] = &[
    ("pdf", Field::Pdf),
    ("logpdf", Field::Log),
    ("mahalanobis_sq", Field::Distance),
    ("p_value", Field::Tail),
    ("group", Field::Group),
    ("posterior", Field::Posterior),
    ("z", Field::Z),
];

#[derive(Clone, Copy, PartialEq)]
enum Field {
    Pdf,
    Log,
    Distance,
    Tail,
    Group,
    Posterior,
    Z,
}

#[derive(Args)]
#[command(after_help = HELP, group = ArgGroup::new("input").required(true))]
pub struct Pdf {
    /// A path, inline JSON, or - for standard input. It holds one spec, or one for each group
    #[arg(value_name = "SPEC", default_value = "-", value_hint = ValueHint::FilePath)]
    spec: Source,
    /// One point: 1,2 or x=1,y=2. May repeat
    #[arg(long, value_name = "POINT", group = "input", allow_hyphen_values = true, value_hint = ValueHint::FilePath)]
    at: Vec<Numbers>,
    /// A table with a point in each row: CSV or the like, JSON or npy. - is standard input
    #[arg(long, value_name = "TABLE", group = "input", value_hint = ValueHint::FilePath)]
    points: Option<Source>,
    /// Score each row under the group that this column names
    #[arg(long, value_name = "COLUMN", conflicts_with = "at")]
    by: Option<String>,
    /// The fields to write, in this order [default: all but z]
    #[arg(long, value_delimiter = ',', value_parser = choice(FIELDS))]
    fields: Vec<Field>,
    /// Take a fitted spec as exactly known, for a χ² p-value
    #[arg(long)]
    exact: bool,
    /// Exit 1 if a point has a p-value below P
    #[arg(long, value_name = "P", value_parser = probability, allow_negative_numbers = true, help_heading = "Checking")]
    alpha: Option<f64>,
    /// Make P the chance that a table of good rows fails at all
    #[arg(long, requires = "alpha", help_heading = "Checking")]
    familywise: bool,
    /// Pass with up to K such points, or a share such as 1% [default: 0]
    #[arg(long, value_name = "K", requires = "alpha", help_heading = "Checking")]
    allow: Option<Allowance>,
    /// Write only the rows with a p-value below P
    #[arg(long, requires = "alpha", help_heading = "Checking")]
    only_failing: bool,
    /// Keep every column of the table, and add the new ones after them
    #[arg(long, conflicts_with = "at", help_heading = "Writing rows")]
    append: bool,
    #[command(flatten)]
    rows: RowFlags,
}

impl Pdf {
    pub fn run(mut self) -> Result<()> {
        self.rows.check(self.points.is_some(), true)?;
        check_distinct("--fields", &self.fields)?;
        let models = Models::read(&self.spec, self.exact, self.alpha.is_some())?;
        let has_groups = models.groups().len() > 1 || self.by.is_some();
        if self.fields.is_empty() {
            // The table's own column already says the group.
            let is_known = |field: &Field| *field == Field::Group && self.by.is_some() && self.append;
            self.fields = FIELDS[..if has_groups { 6 } else { 4 }]
                .iter()
                .map(|&(_, field)| field)
                .filter(|field| !is_known(field))
                .collect();
        }
        let names_group = self.fields.contains(&Field::Group);
        ensure!(
            !(names_group || self.by.is_some()) || !models.groups().is_empty(),
            "the spec has no `group`; `gauss fit --by` writes groups"
        );
        ensure!(
            !names_group || self.rows.format() != RowFormat::Npy,
            usage("npy holds only numbers; leave `group` out of --fields, or use --format csv")
        );
        let out = Stdout { outlasts_pipe: self.alpha.is_some() };
        let outliers = match &self.points {
            Some(table) => self.score_table(table, &models, out)?,
            None => self.score_points(&models, out)?,
        };
        outliers.check(&models, self.allow.unwrap_or(Allowance::Count(0)), self.familywise)
    }

    fn layout(&self, models: &Models) -> Layout {
        let (variables, mut fields) = (models.variables(), Vec::new());
        for field in &self.fields {
            let (name, column) = (FIELDS.iter().find(|(_, own)| own == field).map(|&(name, _)| name), fields.len());
            match field {
                Field::Z => fields.extend(
                    gauss::format::Field::of_variables(variables, column)
                        .map(|own| gauss::format::Field { nest: name, ..own }),
                ),
                Field::Group => fields.push(gauss::format::Field::new(name, Content::Label(column))),
                _ => fields.push(gauss::format::Field::new(name, Content::Answer(column))),
            }
        }
        Layout { labels: models.groups().iter().cloned().collect(), ..Layout::new(fields, variables, self.append) }
    }

    fn score_points(&self, models: &Models, out: Stdout) -> Result<Outliers> {
        let variables = models.variables();
        let mut points = Array2::zeros((0, variables.count()));
        for point in &self.at {
            let point = point.part("--at", Some(variables))?.read(|grid| grid.into_point(variables))?;
            points.push_row(point.view()).context("--at")?;
        }
        let (Answer { values, only, .. }, low) = self.answer(models, &points, None);
        let mut outliers = Outliers::new(self.alpha, "point");
        outliers.add(&points, low, |index| (index as u64 + 1, None));
        let (Layout { fields, labels, .. }, only) =
            (self.layout(models), only.unwrap_or_else(|| (0..points.nrows()).collect()));
        let (encoder, mut bytes) = (RowEncoder::new(self.rows.format(), fields, labels), Vec::new());
        encoder.encode(&mut bytes, &values, only.iter().copied(), &Rows::default())?;
        let mut writer = encoder.writer(out, Some(only.len() as u64));
        writer.write(&bytes, only.len())?;
        writer.finish()?;
        Ok(outliers)
    }

    fn score_table(&self, source: &Source, models: &Models, out: Stdout) -> Result<Outliers> {
        let opened = self.rows.reading.open(source, Some(models.variables()), Blanks::Refuse)?;
        let columns = opened.columns();
        let (id, by) =
            (self.rows.id_column(columns)?, self.by.as_ref().map(|by| columns.find(by).context("--by")).transpose()?);
        let selection = columns.select_for(models.variables(), &Vec::from_iter(id.into_iter().chain(by)))?;
        // A spec may have a group that is named like a missing value.
        let has_such_group = models.groups().iter().any(|group| selection.is_missing_group(group));
        let selection = if has_such_group { selection.with_text(by) } else { selection.with_group(by) };
        let mut outliers = Outliers::new(self.alpha, columns.unit());
        let mut job = self.rows.job(opened, selection, self.layout(models))?;
        (job.out, job.writes_all) = (out, !self.only_failing);
        let [id, by] = [id, by].map(|column| column.map(|column| job.selection().text_place(column)));
        let answer = |rows: &Rows| {
            let Some(by) = by else { return self.answer(models, &rows.values(), None) };
            let (groups, fault) = models.find_groups((0..rows.places().len()).map(|row| rows.cell(row, by).text));
            let (answer, low) =
                self.answer(models, &rows.values().slice(ndarray::s![..groups.len(), ..]), Some(&groups));
            (Answer { fault, ..answer }, low)
        };
        job.run(answer, |rows, low| {
            outliers.add(&rows.values(), low, |row| (rows.places()[row], id.map(|id| rows.cell(row, id).text)))
        })?;
        Ok(outliers)
    }

    /// The fields of each point, and the points that fail `--alpha`.
    fn answer(&self, models: &Models, points: &ArrayRef2<f64>, groups: Option<&[usize]>) -> (Answer, Vec<Low>) {
        let needs_tail = self.alpha.is_some() || self.fields.contains(&Field::Tail);
        let width = self.fields.iter().map(|&field| if field == Field::Z { points.ncols() } else { 1 }).sum();
        let needs_posterior = self.fields.contains(&Field::Posterior);
        let mut scores = match groups {
            Some(own) if !needs_posterior || self.only_failing => models.score_apart(points, own),
            _ => models.score(points, groups),
        };
        let tail = |score: &Score| if needs_tail { models.density(score.group).p_value(score.distance) } else { 1.0 };
        let tails = Vec::from_iter(scores.iter().map(tail));
        let failing =
            Vec::from_iter((0..tails.len()).filter(|&row| self.alpha.is_some_and(|alpha| tails[row] < alpha)));
        // A posterior takes every group's density, so only the rows that are written get one.
        if let Some(own) = groups.filter(|_| needs_posterior && self.only_failing) {
            let own = Vec::from_iter(failing.iter().map(|&row| own[row]));
            let whole = models.score(&points.select(Axis(0), &failing), Some(&own));
            failing.iter().zip(whole).for_each(|(&row, score)| scores[row].posterior = score.posterior);
        }
        let mut values = Vec::with_capacity(points.nrows() * width);
        for (index, &Score { group, distance, posterior }) in scores.iter().enumerate() {
            let density = models.density(group);
            for field in &self.fields {
                match field {
                    Field::Pdf => values.push(density.logpdf(distance).exp()),
                    Field::Log => values.push(density.logpdf(distance)),
                    Field::Distance => values.push(distance),
                    Field::Tail => values.push(tails[index]),
                    Field::Group => values.push(group as f64),
                    Field::Posterior => values.push(posterior),
                    Field::Z => values.extend(models.z(group, points.row(index))),
                }
            }
        }
        let values = Array2::from_shape_vec((points.nrows(), width), values).expect("whole rows");
        let low = |&index: &usize| Low {
            index,
            group: scores[index].group,
            distance: scores[index].distance,
            p_value: tails[index],
        };
        let low = failing.iter().map(low).collect();
        (Answer { values, only: self.only_failing.then_some(failing), fault: None }, low)
    }
}
