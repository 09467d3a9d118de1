//! Tasks that helpers work off while their caller goes on.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver};

use rayon_core::ThreadPool;

use super::{LEAST_SHARED_WORK, as_worker, pool};

/// The tasks that helpers have yet to finish, of all backlogs.
static OPEN: AtomicUsize = AtomicUsize::new(0);

/// Results in the order of their tasks.
pub struct Backlog<T>(VecDeque<Receiver<T>>);

impl<T: Send + 'static> Backlog<T> {
    pub fn new() -> Self {
        Self(VecDeque::new())
    }

    /// The caller does the task itself if every helper has one in hand and one to come, or while the `work` of all
    /// tasks so far is not worth a thread.
    pub fn push(&mut self, work: usize, task: impl FnOnce() -> T + Send + 'static) {
        let (sender, receiver) = mpsc::sync_channel(1);
        self.0.push_back(receiver);
        let run = move || as_worker(|| drop(sender.send(task())));
        let has_room = |pool: &&ThreadPool| OPEN.load(Ordering::Relaxed) < 2 * pool.current_num_threads();
        let Some(pool) = (work >= LEAST_SHARED_WORK).then(pool).flatten().filter(has_room) else {
            return run();
        };
        OPEN.fetch_add(1, Ordering::Relaxed);
        pool.spawn(|| {
            run();
            OPEN.fetch_sub(1, Ordering::Relaxed);
        });
    }

    /// The oldest result if it is ready. It is waited for if more than `most` are due.
    pub fn pop(&mut self, most: usize) -> Option<T> {
        let oldest = self.0.front()?;
        let result = if self.0.len() > most { oldest.recv().ok() } else { oldest.try_recv().ok() };
        result.inspect(|_| drop(self.0.pop_front()))
    }
}
