//! Progress on standard error, once work has lasted a moment and only if that is a terminal.

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

const DELAY: Duration = Duration::from_millis(700);
const INTERVAL: Duration = Duration::from_millis(100);

/// Clears itself when it is dropped.
#[derive(Default)]
pub struct Progress(Option<Shown>);

struct Shown {
    bar: ProgressBar,
    /// Dropping this ends the thread.
    running: Sender<()>,
    drawing: JoinHandle<()>,
}

impl Progress {
    /// For reading this many bytes, if that is known.
    pub fn of_bytes(total: Option<u64>) -> Self {
        let template =
            if total.is_some() { "{bar:30} {bytes} of {total_bytes}, {eta} left" } else { "{spinner} {bytes} read" };
        Self::start(total, template)
    }

    pub fn of_rows(total: u64) -> Self {
        Self::start(Some(total), "{bar:30} {human_pos} of {human_len} rows, {eta} left")
    }

    /// For work of unknown length.
    pub fn of_time() -> Self {
        Self::start(None, "{spinner} working for {elapsed}")
    }

    /// Rows that scroll past on the terminal are progress enough, and a bar would garble them.
    pub fn beside_rows(start: impl FnOnce() -> Self) -> Self {
        if io::stdout().is_terminal() { Self::default() } else { start() }
    }

    fn start(total: Option<u64>, template: &str) -> Self {
        if !io::stderr().is_terminal() {
            return Self::default();
        }
        let style = ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
        let bar = ProgressBar::with_draw_target(total, ProgressDrawTarget::hidden()).with_style(style);
        let (running, stop) = mpsc::channel();
        let drawn = bar.clone();
        let drawing = thread::Builder::new().spawn(move || {
            let has_waited = |time| stop.recv_timeout(time) == Err(RecvTimeoutError::Timeout);
            if has_waited(DELAY) {
                drawn.set_draw_target(ProgressDrawTarget::stderr());
                while has_waited(INTERVAL) {
                    drawn.tick();
                }
                drawn.finish_and_clear();
            }
        });
        Self(drawing.ok().map(|drawing| Shown { bar, running, drawing }))
    }

    pub fn advance(&self, amount: usize) {
        if let Some(shown) = &self.0 {
            shown.bar.inc(amount as u64);
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some(Shown { running, drawing, .. }) = self.0.take() {
            drop(running);
            let _ = drawing.join();
        }
    }
}
