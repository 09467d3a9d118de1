//! Working through a stream of blocks on several threads, with the results in order.
//!
//! Each thread fetches a block, works on it, and waits for its turn to deliver. So memory is one
//! block per thread, and a block stays in one processor's cache from reading to writing.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;

/// Fetching and delivering take turns, so more threads than this only add memory.
const MOST_THREADS: usize = 16;

/// 0 stands for no cap.
static THREAD_CAP: AtomicUsize = AtomicUsize::new(0);

pub fn cap_threads(cap: usize) {
    THREAD_CAP.store(cap, Ordering::Relaxed);
}

/// The threads that a large job may use.
pub fn threads() -> usize {
    let processors = thread::available_parallelism().map_or(1, usize::from);
    match THREAD_CAP.load(Ordering::Relaxed) {
        0 => processors,
        cap => cap.min(processors),
    }
}

/// Calls `fetch` until it says that nothing is left, `work` on each block, and `deliver` on the
/// results in order. Each thread reuses one block. The first error in that order ends the job.
pub fn in_order<Block: Default, Output, E: Send>(
    mut fetch: impl FnMut(&mut Block) -> Result<bool, E> + Send,
    work: impl Fn(&mut Block) -> Result<Output, E> + Sync,
    mut deliver: impl FnMut(&Block, Output) -> Result<(), E> + Send,
) -> Result<(), E> {
    // A job of one block starts no thread.
    let mut block = Block::default();
    if !fetch(&mut block)? {
        return Ok(());
    }
    let output = work(&mut block)?;
    deliver(&block, output)?;
    if !fetch(&mut block)? {
        return Ok(());
    }

    let source = Mutex::new(Source { fetch, next: Some(1) });
    let sink = Mutex::new(Sink { deliver, turn: 0, failure: None });
    let turn_changed = Condvar::new();
    let run = |mut block: Block, mut fetched: Option<(u64, Result<(), E>)>| {
        while let Some((number, status)) = fetched.take().or_else(|| lock(&source).take(&mut block)) {
            let output = status.and_then(|()| work(&mut block));
            let waiting = |sink: &mut Sink<_, E>| sink.turn != number && sink.failure.is_none();
            let mut sink = turn_changed.wait_while(lock(&sink), waiting).unwrap_or_else(PoisonError::into_inner);
            if sink.failure.is_none() {
                sink.failure = output.and_then(|output| (sink.deliver)(&block, output)).err();
                sink.turn += 1;
            }
            turn_changed.notify_all();
            if sink.failure.is_some() {
                return;
            }
        }
    };
    thread::scope(|scope| {
        for _ in 1..threads().min(MOST_THREADS) {
            // If the system refuses a thread, the others do its share.
            let _ = thread::Builder::new().spawn_scoped(scope, || run(Block::default(), None));
        }
        run(block, Some((0, Ok(()))));
    });
    lock(&sink).failure.take().map_or(Ok(()), Err)
}

struct Source<F> {
    fetch: F,
    /// The number of the next block; `None` after the end or an error.
    next: Option<u64>,
}

impl<F> Source<F> {
    fn take<Block, E>(&mut self, block: &mut Block) -> Option<(u64, Result<(), E>)>
    where
        F: FnMut(&mut Block) -> Result<bool, E>,
    {
        let number = self.next.take()?;
        match (self.fetch)(block) {
            Ok(true) => {
                self.next = Some(number + 1);
                Some((number, Ok(())))
            }
            Ok(false) => None,
            Err(error) => Some((number, Err(error))),
        }
    }
}

struct Sink<F, E> {
    deliver: F,
    turn: u64,
    failure: Option<E>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The same for work on the items of an iterator.
pub fn map_in_order<Item, Output, E: Send>(
    mut items: impl Iterator<Item = Item> + Send,
    work: impl Fn(Item) -> Result<Output, E> + Sync,
    mut deliver: impl FnMut(Output) -> Result<(), E> + Send,
) -> Result<(), E> {
    in_order(
        |item: &mut Option<Item>| {
            *item = items.next();
            Ok(item.is_some())
        },
        |item| work(item.take().expect("an item was fetched")),
        |_, output| deliver(output),
    )
}
