//! A stream of blocks that threads work on side by side, and deliver in order.

use std::sync::{Condvar, Mutex, PoisonError};
use std::thread;

use super::{IS_WORKER, as_worker, lock, processor, threads};

/// Calls `fetch` until it says that nothing is left, `work` on each block, and `deliver` on the
/// results in order. The first error in that order ends the job.
///
/// Each thread fetches a block, works on it, and waits for its turn to deliver. So memory is one
/// block for each thread, and a block stays in one processor's cache from reading to writing.
pub fn in_order<Block: Default, Output, E: Send>(
    mut fetch: impl FnMut(&mut Block) -> Result<bool, E> + Send,
    work: impl Fn(&mut Block) -> Result<Output, E> + Sync,
    mut deliver: impl FnMut(&mut Block, Output) -> Result<(), E> + Send,
) -> Result<(), E> {
    // A job of one block starts no thread.
    let mut block = Block::default();
    if !fetch(&mut block)? {
        return Ok(());
    }
    let output = work(&mut block)?;
    deliver(&mut block, output)?;
    if !fetch(&mut block)? {
        return Ok(());
    }

    let source = Mutex::new(Source { fetch, next: Some(1) });
    let sink = Mutex::new(Sink { deliver, turn: 0, failure: None });
    let (turn_changed, is_nested) = (Condvar::new(), IS_WORKER.get());
    let run = |mut block: Block, mut fetched: Option<(u64, Result<(), E>)>| {
        while let Some((number, status)) = fetched.take().or_else(|| lock(&source).take(&mut block)) {
            let output = status.and_then(|()| work(&mut block));
            let waiting = |sink: &mut Sink<_, E>| sink.turn != number && sink.failure.is_none();
            let mut sink = turn_changed.wait_while(lock(&sink), waiting).unwrap_or_else(PoisonError::into_inner);
            if sink.failure.is_none() {
                // The others soon wait for their turn, so a long delivery may use their processors.
                IS_WORKER.set(is_nested);
                sink.failure = output.and_then(|output| (sink.deliver)(&mut block, output)).err();
                IS_WORKER.set(true);
                sink.turn += 1;
            }
            turn_changed.notify_all();
            if sink.failure.is_some() {
                return;
            }
        }
    };
    // These wait for each other, which the threads of the pool must not.
    let (helpers, taken) = (if is_nested { 0 } else { threads() - 1 }, processor::current());
    thread::scope(|scope| {
        for _ in 0..helpers {
            // If the system refuses a thread, the others do its share.
            let _ = thread::Builder::new().spawn_scoped(scope, || {
                processor::leave(taken);
                as_worker(|| run(Block::default(), None));
            });
        }
        thread::yield_now();
        as_worker(|| run(block, Some((0, Ok(())))));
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

/// Calls `work` on the items on several threads, and `deliver` on the results in order. The first error ends it.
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
