//! Arguments that say where input comes from: a path, inline text or standard input.

use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::os::fd::AsFd;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::OnceLock;

use anyhow::{Context, Result, ensure};
use clap::ArgMatches;
use clap::parser::ValueSource;
use gauss::format::{DecimalMark, Grid, GridOptions, Input, Part, Spec, Specs, read_step};
use gauss::{Map, Variables};

use crate::failure::{InMatrix, usage};

/// What `--decimal` says of every file.
pub static DECIMAL_MARK: OnceLock<DecimalMark> = OnceLock::new();

#[derive(Clone, Debug, PartialEq)]
pub enum Source {
    StandardInput,
    Inline(String),
    Path(PathBuf),
}

impl From<OsString> for Source {
    fn from(argument: OsString) -> Self {
        let is_json = |text: &str| text.starts_with('{') || (text.starts_with('[') && !Path::new(text).exists());
        match argument.to_str() {
            Some("-" | "/dev/stdin") => Self::StandardInput,
            Some(text) if is_json(text.trim_start()) => Self::Inline(text.to_owned()),
            _ => Self::Path(argument.into()),
        }
    }
}

impl Source {
    pub fn open(&self) -> Result<Input> {
        self.open_as("inline JSON")
    }

    fn open_as(&self, inline_name: &str) -> Result<Input> {
        match self {
            Self::StandardInput => Ok(Input::from_file(
                "standard input",
                io::stdin().as_fd().try_clone_to_owned().context("standard input")?.into(),
            )),
            Self::Inline(text) => Ok(Input::from_bytes(inline_name, text.as_str())),
            Self::Path(path) => Input::open(path),
        }
    }

    pub fn specs(&self) -> Result<Specs> {
        self.open().map(Specs::new)
    }

    /// For one of several arguments, counted from 0.
    pub fn specs_at(&self, index: usize) -> Result<Specs> {
        self.open_as(&format!("inline JSON {}", index + 1)).map(Specs::new)
    }
}

/// Every spec in each of these arguments.
pub fn all_specs(sources: &[Source]) -> Result<Vec<Spec>> {
    let each = sources.iter().enumerate().map(|(index, source)| source.specs_at(index)?.collect::<Result<Vec<_>>>());
    Ok(each.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
}

/// A vector, a matrix or values by name.
#[derive(Clone, Debug)]
pub enum Numbers {
    Typed(Box<Grid>),
    /// Read when it is first needed, and kept for the next spec in the stream.
    From {
        source: Source,
        is_symmetric: bool,
        kept: OnceLock<Box<Grid>>,
    },
}

impl FromStr for Numbers {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Self::parse(text, false)
    }
}

/// Decides between a file that is missing and numbers that are mistyped.
fn looks_like_path(text: &str) -> bool {
    let has_extension =
        text.rsplit_once('.').is_some_and(|(_, end)| end.len() > 1 && end.chars().all(char::is_alphabetic));
    has_extension || (text.contains('/') && text.contains(char::is_alphabetic) && !text.contains(['=', ',', ';']))
}

impl Numbers {
    fn parse(text: &str, is_symmetric: bool) -> Result<Self, String> {
        let source = Source::from(OsString::from(text));
        let is_file = !matches!(&source, Source::Path(path) if !path.exists() && !looks_like_path(text));
        match Grid::typed(text, is_symmetric) {
            Ok(grid) => Ok(Self::Typed(grid.into())),
            Err(_) if is_file => Ok(Self::From { source, is_symmetric, kept: OnceLock::new() }),
            Err(error) => Err(format!("{error:#}")),
        }
    }

    /// For a flag whose matrix may be given by one triangle.
    pub fn symmetric(text: &str) -> Result<Self, String> {
        Self::parse(text, true)
    }

    /// Whether these may say which variables they are for.
    pub fn may_have_names(&self) -> bool {
        !matches!(self, Self::Typed(grid) if !grid.is_labelled())
    }

    /// The numbers, as given to `flag`. In a file, a row that holds `expected` names is the header.
    pub fn part(&self, flag: &str, expected: Option<&Variables>) -> Result<Part> {
        let Self::From { kept, .. } = self else { return self.last_part(flag, expected) };
        if kept.get().is_none() {
            let _ = kept.set(self.last_part(flag, expected)?.grid.into());
        }
        self.last_part(flag, expected)
    }

    /// The same for numbers that no later spec needs, which saves a copy.
    pub fn last_part(&self, flag: &str, expected: Option<&Variables>) -> Result<Part> {
        let grid = match self {
            Self::Typed(grid) => Grid::clone(grid),
            Self::From { kept, .. } if let Some(grid) = kept.get() => Grid::clone(grid),
            Self::From { source, is_symmetric, .. } => {
                let options = GridOptions { is_symmetric: *is_symmetric, decimal: DECIMAL_MARK.get().copied() };
                source
                    .open()
                    .and_then(|input| Grid::read(input, options, expected))
                    .context(InMatrix(flag.to_owned()))?
            }
        };
        Ok(Part { grid, source: flag.to_owned() })
    }

    fn source(&self) -> Option<&Source> {
        if let Self::From { source, .. } = self { Some(source) } else { None }
    }
}

/// The values of a flag that may repeat, with their positions in the order given.
pub fn assignments(flag: &str, all: &[Numbers], variables: &Variables) -> Result<Vec<(usize, f64)>> {
    let mut values = Vec::new();
    for numbers in all {
        values.extend(numbers.part(flag, Some(variables))?.read(|grid| grid.into_assignments(variables))?);
    }
    variables.subset(&Vec::from_iter(values.iter().map(|&(position, _)| position))).context(flag.to_owned())?;
    Ok(values)
}

/// Refuses to read standard input twice, or to wait silently for a terminal.
pub fn check_standard_input(matches: &ArgMatches) -> Result<()> {
    let Some((name, matches)) = matches.subcommand() else { return Ok(()) };
    let (mut readers, mut is_implied) = (0, false);
    for id in matches.ids().map(clap::Id::as_str) {
        let files = matches.try_get_many::<Source>(id).ok().flatten().into_iter().flatten();
        let numbers = matches.try_get_many::<Numbers>(id).ok().flatten().into_iter().flatten();
        let sources = files.chain(numbers.filter_map(Numbers::source));
        let count = sources.filter(|&source| *source == Source::StandardInput).count();
        readers += count;
        is_implied |= count > 0 && matches.value_source(id) == Some(ValueSource::DefaultValue);
    }
    let reason = if is_implied { " (an input that is left out is read from it too)" } else { "" };
    ensure!(readers < 2, usage(format!("standard input is named twice{reason}; give one of the inputs as a file")));
    ensure!(
        !is_implied || !io::stdin().is_terminal(),
        usage(format!("no input: give a file or pipe one in; `gauss {name} --help` has an example"))
    );
    Ok(())
}

/// The map that a `flag` names, if it was given. It may be the step of a `state`.
pub fn optional_map(flag: &'static str, source: &Option<Source>, state: Option<&Variables>) -> Result<Option<Map>> {
    source.as_ref().map(|source| read_step(source.open()?, state)).transpose().context(flag)
}
