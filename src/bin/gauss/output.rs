//! Standard output, and the flags that shape documents on it.

use std::fs::File;
use std::io::{self, IsTerminal, Write};
use std::os::fd::AsFd;
use std::sync::OnceLock;

use anyhow::{Result, ensure};
use clap::Args;
use gauss::Map;
use gauss::format::{self, Layout, RowFormat, Spec, Structure, Value};

use crate::failure::usage;

#[derive(Args)]
#[command(next_help_heading = "Common options")]
pub struct Output {
    /// Write one matrix row on each line, as on a terminal
    #[arg(long, global = true)]
    pretty: bool,
    /// Write a diagonal `cov` as a number or a list, and a low rank as `factor` and `residual`
    #[arg(long, global = true)]
    structured: bool,
}

impl Output {
    pub fn spec(&self, spec: &Spec) -> Result<()> {
        self.spec_as(spec, self.structure(spec))
    }

    pub fn spec_as(&self, spec: &Spec, structure: Structure) -> Result<()> {
        self.document(&format::spec_value(spec, structure)?, Stdout::default())
    }

    /// For a map that comes from this spec.
    pub fn map(&self, map: &Map, source: &Spec) -> Result<()> {
        let value = match format::map_value(map, self.structure(source))? {
            Value::Object(entries) => source.report(entries),
            other => other,
        };
        self.document(&value, Stdout::default())
    }

    fn structure(&self, spec: &Spec) -> Structure {
        match (self.structured, spec.has_residual) {
            (true, _) => Structure::Simplest,
            (_, true) => Structure::LowRank,
            _ => Structure::Matrix,
        }
    }

    pub fn document(&self, value: &Value, mut out: Stdout) -> Result<()> {
        let layout = if self.pretty || io::stdout().is_terminal() { Layout::Pretty } else { Layout::Compact };
        Ok(value.write(&mut out, layout)?)
    }
}

/// Standard output, with errors that say so.
#[derive(Default)]
pub struct Stdout {
    /// Whether a check still has to finish, so that a closed pipe must not end the program.
    pub outlasts_pipe: bool,
}

impl Stdout {
    pub fn print(text: impl AsRef<[u8]>) -> Result<()> {
        Ok(Self::default().write_all(text.as_ref())?)
    }

    fn explain(&self, result: io::Result<()>) -> io::Result<()> {
        result.or_else(|error| match error.kind() {
            io::ErrorKind::BrokenPipe if self.outlasts_pipe => Ok(()),
            kind => Err(io::Error::new(kind, format!("cannot write to standard output: {error}"))),
        })
    }
}

impl Write for Stdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.explain(unbuffered().and_then(|mut file| file.write_all(bytes))).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Callers write whole blocks, which the usual handle would cut in two at their last line end.
fn unbuffered() -> io::Result<&'static File> {
    static HANDLE: OnceLock<File> = OnceLock::new();
    if let Some(file) = HANDLE.get() {
        return Ok(file);
    }
    let file = io::stdout().as_fd().try_clone_to_owned()?.into();
    Ok(HANDLE.get_or_init(|| file))
}

pub fn check_destination(format: RowFormat) -> Result<()> {
    let is_garbled = format == RowFormat::Npy && io::stdout().is_terminal();
    ensure!(!is_garbled, usage("npy is binary, so it is not written to a terminal; redirect it with > FILE.npy"));
    Ok(())
}
