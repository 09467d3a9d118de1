//! Keeps OpenBLAS from starting threads as it loads.
//!
//! It starts one for each processor that the process may use. That doubles the time of a small
//! call, and hangs if the system refuses a thread or its memory. A shared library loads before any
//! setting can reach it, so until `main` the process may use only one processor.

use std::sync::OnceLock;

use libc::cpu_set_t;

static PROCESSORS: OnceLock<cpu_set_t> = OnceLock::new();

#[used]
#[unsafe(link_section = ".preinit_array")]
static BEFORE_LIBRARIES: extern "C" fn() = confine;

extern "C" fn confine() {
    gauss::check_room_to_load();
    // SAFETY: all zeros are an empty set, and each call gets a whole set with its size.
    unsafe {
        let [mut all, mut one]: [cpu_set_t; 2] = std::mem::zeroed();
        let mut current = 0_u32;
        let is_known = libc::syscall(libc::SYS_getcpu, &mut current, 0, 0) == 0 && current < libc::CPU_SETSIZE as u32;
        if is_known && libc::sched_getaffinity(0, size_of::<cpu_set_t>(), &mut all) == 0 {
            PROCESSORS.get_or_init(|| all);
            libc::CPU_SET(current as usize, &mut one);
            libc::sched_setaffinity(0, size_of::<cpu_set_t>(), &one);
        }
    }
}

pub fn release_processors() {
    if let Some(all) = PROCESSORS.get() {
        // SAFETY: the call gets a whole set with its size.
        unsafe { libc::sched_setaffinity(0, size_of::<cpu_set_t>(), all) };
    }
}
