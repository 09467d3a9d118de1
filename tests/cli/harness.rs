//! Running `gauss`, and comparing what it writes.

use std::fmt;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

pub const BINARY: &str = env!("CARGO_BIN_EXE_gauss");

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// The lines of a file in `fixtures/references`.
pub fn reference_cases(name: &str) -> Vec<Value> {
    let lines = std::fs::read_to_string(root().join(format!("fixtures/references/{name}.jsonl"))).unwrap();
    assert!(!lines.is_empty());
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// A finished command. Each check panics with all that it wrote.
pub struct Run {
    command: String,
    pub code: Option<i32>,
    pub out: String,
    pub err: String,
}

/// Runs a script in bash, in a folder of its own that holds `fixtures`. Any failure in a pipe counts.
#[track_caller]
pub fn shell(script: &str) -> Run {
    shell_in(scratch().path(), script)
}

pub fn scratch() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    std::os::unix::fs::symlink(root().join("fixtures"), folder.path().join("fixtures")).unwrap();
    folder
}

pub fn shell_in(folder: &Path, script: &str) -> Run {
    let binaries = [PathBuf::from(BINARY).parent().unwrap().to_owned()];
    let path =
        std::env::join_paths(binaries.into_iter().chain(std::env::split_paths(&std::env::var_os("PATH").unwrap())));
    let mut command = Command::new("bash");
    command.args(["-e", "-o", "pipefail", "-c", script]).current_dir(folder).env("PATH", path.unwrap());
    finish(command, script.to_owned(), b"")
}

/// Runs `gauss` with these arguments and this standard input.
pub fn gauss(arguments: &[&str], input: impl AsRef<[u8]>) -> Run {
    let mut command = Command::new(BINARY);
    command.args(arguments).current_dir(root());
    let shown = format!("gauss {} <<< {:?}", arguments.join(" "), String::from_utf8_lossy(input.as_ref()));
    finish(command, shown.chars().take(2000).collect(), input.as_ref())
}

fn finish(mut command: Command, shown: String, input: &[u8]) -> Run {
    command.env("RUST_BACKTRACE", "1").stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let output = std::thread::scope(|scope| {
        // A command that refuses its input need not read it all.
        scope.spawn(move || stdin.write_all(input).ok());
        child.wait_with_output().unwrap()
    });
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    Run { command: shown, code: output.status.code(), out: text(&output.stdout), err: text(&output.stderr) }
}

impl fmt::Display for Run {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "\n$ {}\n{:.2000}{}(exit {:?})", self.command, self.out, self.err, self.code)
    }
}

impl Run {
    #[track_caller]
    pub fn text(&self) -> &str {
        assert_eq!(self.code, Some(0), "{self}");
        &self.out
    }

    /// Every JSON document on standard output, whatever the exit status.
    #[track_caller]
    pub fn documents(&self) -> Vec<Value> {
        let documents = serde_json::Deserializer::from_str(&self.out).into_iter().collect::<Result<_, _>>();
        documents.unwrap_or_else(|error| panic!("{error}: {self}"))
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(self.text()).unwrap_or_else(|error| panic!("{error}: {self}"))
    }

    /// The output has exactly these numbers. Keys that `wanted` leaves out may have any value.
    #[track_caller]
    pub fn is(&self, wanted: &str) {
        self.is_near(wanted, 0.0);
    }

    /// The same, within a relative tolerance.
    #[track_caller]
    pub fn is_near(&self, wanted: &str, tolerance: f64) {
        let error = relative_error(&self.json(), &serde_json::from_str(wanted).unwrap());
        assert!(error <= tolerance, "off by {error:e} from {wanted}: {self}");
    }

    /// It ends with this status, and its message has all these pieces.
    #[track_caller]
    pub fn exits(&self, code: i32, pieces: &[&str]) -> &Self {
        assert_eq!(self.code, Some(code), "{self}");
        assert!(!self.err.contains("panicked"), "{self}");
        for piece in pieces {
            assert!(self.err.contains(piece), "the message lacks {piece:?}: {self}");
        }
        self
    }

    /// The same, with nothing on standard output.
    #[track_caller]
    pub fn refuses(&self, code: i32, pieces: &[&str]) {
        assert_eq!(self.exits(code, pieces).out, "", "{self}");
    }
}

/// The largest relative error of a number. It is infinite if anything else differs.
pub fn relative_error(found: &Value, wanted: &Value) -> f64 {
    match (found, wanted) {
        (Value::Number(found), Value::Number(wanted)) => {
            let (found, wanted) = (found.as_f64().unwrap(), wanted.as_f64().unwrap());
            if found == wanted { 0.0 } else { ((found - wanted) / wanted).abs() }
        }
        (Value::Array(found), Value::Array(wanted)) if found.len() == wanted.len() => {
            worst(found.iter().zip(wanted).map(|(found, wanted)| relative_error(found, wanted)))
        }
        (Value::Object(found), Value::Object(wanted)) => {
            worst(wanted.iter().map(|(key, wanted)| relative_error(found.get(key).unwrap_or(&Value::Null), wanted)))
        }
        _ if found == wanted => 0.0,
        _ => f64::INFINITY,
    }
}

/// The largest error. NaN counts as infinite, so that it cannot pass.
pub fn worst(errors: impl IntoIterator<Item = f64>) -> f64 {
    errors.into_iter().map(|error| if error.is_nan() { f64::INFINITY } else { error }).fold(0.0, f64::max)
}

#[track_caller]
pub fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is no number"))
}

#[track_caller]
pub fn vector(value: &Value) -> Vec<f64> {
    serde_json::from_value(value.clone()).unwrap()
}

#[track_caller]
pub fn matrix(value: &Value) -> Vec<Vec<f64>> {
    serde_json::from_value(value.clone()).unwrap()
}

/// The largest error of a spec or map: of each covariance in units of √(Σii Σjj), and of each mean
/// in units of max(|μ|, σ).
pub fn scaled_error(found: &Value, wanted: &Value) -> f64 {
    let centre = if wanted.get("mean").is_some() { "mean" } else { "offset" };
    let (cov, wanted_cov) = (matrix(&found["cov"]), matrix(&wanted["cov"]));
    let (mean, wanted_mean) = (vector(&found[centre]), vector(&wanted[centre]));
    assert_eq!(mean.len(), wanted_mean.len());
    let sd = |i: usize| wanted_cov[i][i].sqrt();
    let scaled =
        |found: f64, wanted: f64, scale: f64| if found == wanted { 0.0 } else { (found - wanted).abs() / scale };
    let means = (0..mean.len()).map(|i| scaled(mean[i], wanted_mean[i], wanted_mean[i].abs().max(sd(i))));
    let pairs = (0..mean.len()).flat_map(|i| (0..mean.len()).map(move |j| (i, j)));
    worst(means.chain(pairs.map(|(i, j)| scaled(cov[i][j], wanted_cov[i][j], sd(i) * sd(j)))))
}
