//! The system's allocator, but running out of memory is an error with a message, not an abort.
//!
//! It also asks Linux for huge pages under large matrices, as numpy does.

use std::alloc::{GlobalAlloc, Layout, System};

struct Checked;

#[global_allocator]
static ALLOCATOR: Checked = Checked;

#[inline]
fn checked(size: usize, allocate: impl FnOnce() -> *mut u8) -> *mut u8 {
    let block = match size {
        #[cfg(all(target_os = "linux", target_env = "gnu"))]
        huge_pages::LEAST.. => huge_pages::under(size, allocate),
        _ => allocate(),
    };
    if block.is_null() { gauss::out_of_memory() } else { block }
}

/// Faulting in small pages takes a third of the time of a large job.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod huge_pages {
    use std::ffi::c_void;
    use std::sync::Once;

    /// The bytes of a matrix that marks a job as large.
    pub const LEAST: usize = 384 << 10;
    const PAGE: usize = 2 << 20;

    pub fn under(size: usize, allocate: impl FnOnce() -> *mut u8) -> *mut u8 {
        prepare();
        let block = allocate();
        advise(block, size);
        block
    }

    /// Lets the heap grow in long steps.
    fn prepare() {
        static ONCE: Once = Once::new();
        // SAFETY: the setting is only a threshold. The two blocks are never used: they grow the
        // heap, and fill it up to its first whole page.
        ONCE.call_once(|| unsafe {
            libc::mallopt(libc::M_TOP_PAD, 16 << 20);
            let first = libc::malloc(LEAST).cast::<u8>();
            advise(first, LEAST);
            std::hint::black_box(libc::malloc(PAGE - (first.addr() + LEAST) % PAGE));
        });
    }

    /// For a block in the heap, that goes for the rest of the heap too.
    fn advise(block: *mut u8, size: usize) {
        if block.is_null() {
            return;
        }
        let start: *mut c_void = block.map_addr(|address| address & !4095).cast();
        // SAFETY: the first call only asks. The advice changes no content, and may be refused.
        unsafe {
            let end = libc::sbrk(0).addr().max(block.addr() + size);
            libc::madvise(start, end - start.addr(), libc::MADV_HUGEPAGE);
        }
    }
}

/// Keeps all threads on one heap, and lets the next matrix have the pages of the last.
pub fn keep_freed_memory() {
    // SAFETY: these only set thresholds.
    #[cfg(target_env = "gnu")]
    unsafe {
        libc::mallopt(libc::M_ARENA_MAX, 1);
        libc::mallopt(libc::M_MMAP_THRESHOLD, 32 << 20);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 128 << 20);
    }
}

// SAFETY: every block comes from the system's allocator, with the same layout.
unsafe impl GlobalAlloc for Checked {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        checked(layout.size(), || unsafe { System.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        if layout.size() > 1024 {
            return checked(layout.size(), || unsafe { System.alloc_zeroed(layout) });
        }
        // glibc's calloc passes over its cache of small blocks. The hint keeps this from becoming that call again.
        let block = std::hint::black_box(unsafe { self.alloc(layout) });
        unsafe { block.write_bytes(0, layout.size()) };
        block
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        checked(size, || unsafe { System.realloc(block, layout, size) })
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }
}
