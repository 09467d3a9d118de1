//! The system's allocator, but running out of memory is an error with a message, not an abort.
//!
//! It also asks Linux for huge pages under large matrices, as numpy does. Faulting in small ones
//! takes a fifth of the time of a large job.

use std::alloc::{GlobalAlloc, Layout, System};

/// A job that has one block of this size mostly has many.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
const LEAST_ADVISED: usize = 256 << 10;

struct Checked;

#[global_allocator]
static ALLOCATOR: Checked = Checked;

#[inline]
fn advised(block: *mut u8, size: usize) -> *mut u8 {
    if block.is_null() {
        gauss::out_of_memory();
    }
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    if size >= LEAST_ADVISED {
        // SAFETY: the calls ask where the heap ends, and give advice that changes no content.
        unsafe {
            let (start, end) =
                (block.map_addr(|address| address & !4095), libc::sbrk(0).addr().max(block.addr() + size));
            libc::madvise(start.cast(), end - start.addr(), libc::MADV_HUGEPAGE);
        }
    }
    block
}

/// Keeps all threads on one heap, and lets the next matrix have the pages of the last.
pub fn keep_freed_memory() {
    // SAFETY: these only set thresholds.
    #[cfg(target_env = "gnu")]
    unsafe {
        libc::mallopt(libc::M_ARENA_MAX, 1);
        libc::mallopt(libc::M_MMAP_THRESHOLD, 32 << 20);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 128 << 20);
        // A page is huge only if nothing has touched it, so the heap is advised well ahead.
        libc::mallopt(libc::M_TOP_PAD, if gauss::memory_cap().is_some() { 1 << 17 } else { 16 << 20 });
    }
}

// SAFETY: every block comes from the system's allocator, with the same layout.
unsafe impl GlobalAlloc for Checked {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        advised(unsafe { System.alloc(layout) }, layout.size())
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        if layout.size() > 1024 {
            return advised(unsafe { System.alloc_zeroed(layout) }, layout.size());
        }
        // calloc bypasses glibc's cache of small blocks. The hint stops the optimiser from fusing these into calloc.
        let block = std::hint::black_box(unsafe { self.alloc(layout) });
        unsafe { block.write_bytes(0, layout.size()) };
        block
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        advised(unsafe { System.realloc(block, layout, size) }, size)
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }
}
