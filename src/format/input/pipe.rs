//! A pipe that says when it pauses.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::os::fd::AsRawFd;
use std::time::{Duration, Instant};

use super::BLOCK_BYTES;

/// What has arrived on a pipe waits at most this long for more.
const PATIENCE: Duration = Duration::from_millis(25);

/// Reading fails with `WouldBlock` at a pause.
pub struct Pipe {
    file: File,
    deadline: Instant,
    has_grown: bool,
}

impl Pipe {
    pub fn new(file: File) -> Self {
        Self { file, deadline: Instant::now() + PATIENCE, has_grown: false }
    }
}

impl Read for Pipe {
    #[allow(unsafe_code, reason = "the standard library cannot wait for a pipe with a time limit")]
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut request = libc::pollfd { fd: self.file.as_raw_fd(), events: libc::POLLIN, revents: 0 };
        let left = self.deadline.saturating_duration_since(Instant::now()).as_millis() as i32;
        // SAFETY: the call reads and writes just that one request.
        if unsafe { libc::poll(&mut request, 1, left) } == 0 {
            self.deadline = Instant::now() + PATIENCE;
            return Err(ErrorKind::WouldBlock.into());
        }
        let count = self.file.read(buffer)?;
        // A longer pipe lets its writer run beside us, instead of in turns.
        #[cfg(target_os = "linux")]
        if count >= BLOCK_BYTES / 8 && !std::mem::replace(&mut self.has_grown, true) {
            // SAFETY: the call takes only numbers, and may be refused.
            unsafe { libc::fcntl(request.fd, libc::F_SETPIPE_SZ, 4 * BLOCK_BYTES as i32) };
        }
        Ok(count)
    }
}
