//! Calling OpenBLAS so that it can neither hang nor corrupt a result.
//!
//! It never gets threads of its own, because it waits for ever for one that the system refuses. It
//! maps a buffer for each caller and retries for ever if that fails, so under a cap on memory the
//! buffers are claimed first. Its serial build has no locks, so that takes one caller at a time.

use std::cell::Cell;
use std::ffi::c_void;
use std::sync::{LazyLock, Mutex, PoisonError};

use crate::parallel;

unsafe extern "C" {
    safe fn openblas_set_num_threads(count: i32);
    safe fn openblas_get_parallel() -> i32;
    fn blas_memory_alloc(position: i32) -> *mut c_void;
    fn blas_memory_free(buffer: *mut c_void);
}

/// One buffer, with room to spare.
const BUFFER_BYTES: usize = 132 << 20;

static LOCK: LazyLock<Option<Mutex<()>>> = LazyLock::new(|| {
    if parallel::memory_cap().is_some() {
        claim_buffers(parallel::threads());
    }
    (openblas_get_parallel() == 0).then(Mutex::default)
});

thread_local! {
    /// The OpenMP build keeps a thread count for each calling thread.
    static IS_CONFINED: Cell<bool> = const { Cell::new(false) };
}

/// Every call into OpenBLAS goes through here.
pub(super) fn guarded<T>(call: impl FnOnce() -> T) -> T {
    if !IS_CONFINED.replace(true) {
        openblas_set_num_threads(1);
    }
    let _turn = LOCK.as_ref().map(|lock| lock.lock().unwrap_or_else(PoisonError::into_inner));
    call()
}

/// The OpenMP build maps a buffer for each processor as it loads. Called before that, this ends the
/// process if there is no room.
pub fn check_room_to_load() {
    if openblas_get_parallel() == 2 && parallel::memory_cap().is_some() {
        // SAFETY: the call only asks the system.
        check_room(unsafe { libc::sysconf(libc::_SC_NPROCESSORS_CONF) }.max(1) as usize);
    }
}

fn check_room(count: usize) {
    let mut room = Vec::<u8>::new();
    if room.try_reserve_exact(count * BUFFER_BYTES).is_err() {
        out_of_memory();
    }
    drop(std::hint::black_box(room));
}

fn claim_buffers(count: usize) {
    check_room(count);
    // SAFETY: each buffer goes back to the pool that it came from, which keeps it mapped.
    unsafe {
        Vec::from_iter((0..count).map(|_| blas_memory_alloc(0))).into_iter().for_each(|own| blas_memory_free(own))
    }
}

/// Ends the process with status 3 and a message, without allocating.
pub fn out_of_memory() -> ! {
    const MESSAGE: &str = "gauss: out of memory; raise the limit on memory, or use fewer variables\n";
    // SAFETY: the pointer and the length are those of one string.
    unsafe {
        libc::write(libc::STDERR_FILENO, MESSAGE.as_ptr().cast(), MESSAGE.len());
        libc::_exit(3)
    }
}

/// OpenBLAS takes 32-bit sizes. The limits on variables keep every size far below that.
pub(super) fn int(size: impl TryInto<i32>) -> i32 {
    size.try_into().ok().expect("a size within the limits")
}
