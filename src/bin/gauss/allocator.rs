//! Asks Linux for huge pages under large matrices, as numpy does. Faulting in small ones takes a
//! fifth of the time of a large job.

use std::alloc::{GlobalAlloc, Layout, System};

const LARGE: usize = 4 << 20;
const PAGE: usize = 4096;

struct HugePages;

#[global_allocator]
static ALLOCATOR: HugePages = HugePages;

fn advised(block: *mut u8, size: usize) -> *mut u8 {
    if size >= LARGE && !block.is_null() {
        let offset = block.addr() % PAGE;
        // SAFETY: the advice changes no content, and it does not matter if it is refused.
        unsafe { libc::madvise(block.wrapping_sub(offset).cast(), size + offset, libc::MADV_HUGEPAGE) };
    }
    block
}

// SAFETY: every call goes to the system's allocator unchanged.
unsafe impl GlobalAlloc for HugePages {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        advised(unsafe { System.alloc(layout) }, layout.size())
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        advised(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        advised(unsafe { System.realloc(block, layout, size) }, size)
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }
}
