//! Sharing work among threads, so that no result depends on how many there are.

mod backlog;
mod stream;

use std::cell::Cell;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};
use std::thread;

use rayon_core::{ThreadPool, ThreadPoolBuilder};

pub use backlog::Backlog;
pub use stream::{in_order, map_in_order};

/// Fetching and delivering take turns, so more threads than this only add memory.
const MOST_THREADS: usize = 16;
/// Fewer multiplications than this cost less than starting a thread.
const LEAST_SHARED_WORK: usize = 4_000_000;

/// 0 stands for no cap.
static THREAD_CAP: AtomicUsize = AtomicUsize::new(0);

thread_local! {
    /// Whether this thread already has a share of some work, so that it starts no more.
    static IS_WORKER: Cell<bool> = const { Cell::new(false) };
}

/// Caps the threads that large jobs use in this process. Small jobs never start any.
pub fn set_threads(cap: usize) {
    THREAD_CAP.store(cap, Ordering::Relaxed);
}

/// The bytes that this process may map, if `ulimit` caps them.
#[allow(unsafe_code, reason = "asks the system")]
pub fn memory_cap() -> Option<u64> {
    let limit = |resource| {
        let mut limit = libc::rlimit { rlim_cur: libc::RLIM_INFINITY, rlim_max: 0 };
        // SAFETY: the call only writes to `limit`.
        unsafe { libc::getrlimit(resource, &mut limit) };
        limit.rlim_cur
    };
    Some(limit(libc::RLIMIT_AS).min(limit(libc::RLIMIT_DATA))).filter(|&bytes| bytes != libc::RLIM_INFINITY)
}

/// The threads that a large job may use. Each maps about 200 MiB, so a cap on memory caps them too.
pub fn threads() -> usize {
    static AVAILABLE: LazyLock<usize> = LazyLock::new(|| {
        let affordable = memory_cap().map_or(usize::MAX, |bytes| (bytes >> 30).max(1) as usize);
        thread::available_parallelism().map_or(1, usize::from).min(affordable).min(MOST_THREADS)
    });
    match THREAD_CAP.load(Ordering::Relaxed) {
        0 => *AVAILABLE,
        cap => cap.min(*AVAILABLE),
    }
}

/// A scheduler may start a thread on the processor of its parent, and take 10 ms to move it. The
/// parent yields, so that such a thread can move itself.
#[cfg(target_os = "linux")]
#[allow(unsafe_code, reason = "asks the system")]
mod processor {
    pub fn current() -> i32 {
        // SAFETY: the call only asks.
        unsafe { libc::sched_getcpu() }
    }

    pub fn leave(taken: i32) {
        // SAFETY: all zeros are an empty set, and each call gets a whole set with its size.
        unsafe {
            let (mut allowed, size) = (std::mem::zeroed(), size_of::<libc::cpu_set_t>());
            if (0..libc::CPU_SETSIZE).contains(&taken) && libc::sched_getaffinity(0, size, &mut allowed) == 0 {
                let mut others = allowed;
                libc::CPU_CLR(taken as usize, &mut others);
                libc::sched_setaffinity(0, size, &others);
                libc::sched_setaffinity(0, size, &allowed);
            }
        }
    }
}

#[cfg(not(target_os = "linux"))]
mod processor {
    pub fn current() -> i32 {
        0
    }

    pub fn leave(_: i32) {}
}

/// Runs a share of some work. What it calls does not share its own work again.
fn as_worker(share: impl FnOnce()) {
    let was_worker = IS_WORKER.replace(true);
    share();
    IS_WORKER.set(was_worker);
}

/// The helpers for short steps, which outlast them. There are none if the system refuses a thread.
fn pool() -> Option<&'static ThreadPool> {
    static POOL: LazyLock<Option<ThreadPool>> = LazyLock::new(|| {
        let taken = processor::current();
        let builder =
            ThreadPoolBuilder::new().num_threads(threads() - 1).start_handler(move |_| processor::leave(taken));
        builder.build().ok().inspect(|_| thread::yield_now())
    });
    (!IS_WORKER.get() && threads() > 1).then(|| POOL.as_ref())?
}

/// Calls `task` on each item, in any order. `work` is about the number of multiplications in all.
#[inline]
pub fn for_each<Item>(work: usize, items: impl Iterator<Item = Item> + Send, task: impl Fn(Item) + Sync) {
    let most = || items.size_hint().1.unwrap_or(usize::MAX);
    let Some((pool, most)) = (work >= LEAST_SHARED_WORK && most() > 1).then(pool).flatten().map(|pool| (pool, most()))
    else {
        return items.for_each(task);
    };
    let items = Mutex::new(items);
    share(pool, most, &|| std::iter::from_fn(|| lock(&items).next()).for_each(&task));
}

fn share(pool: &ThreadPool, most: usize, run: &(dyn Fn() + Sync)) {
    pool.in_place_scope(|scope| {
        (1..threads().min(most)).for_each(|_| scope.spawn(|_| as_worker(run)));
        as_worker(run);
    });
}

/// The same, with the results in the order of the items.
pub fn map<Item: Send, Output: Send>(
    work: usize,
    items: Vec<Item>,
    task: impl Fn(Item) -> Output + Sync,
) -> Vec<Output> {
    let mut outputs = Vec::from_iter(items.iter().map(|_| None));
    for_each(work, items.into_iter().zip(&mut outputs), |(item, output)| *output = Some(task(item)));
    outputs.into_iter().flatten().collect()
}

/// Runs both, side by side if their `work` is worth a thread.
pub fn join<A: Send, B: Send>(work: usize, a: impl FnOnce() -> A + Send, b: impl FnOnce() -> B + Send) -> (A, B) {
    if work < LEAST_SHARED_WORK {
        return (a(), b());
    }
    let (mut first, mut second) = (None, None);
    let tasks: [Box<dyn FnOnce() + Send>; 2] = [Box::new(|| first = Some(a())), Box::new(|| second = Some(b()))];
    for_each(work, tasks.into_iter(), |task| task());
    first.zip(second).expect("both have run")
}

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
