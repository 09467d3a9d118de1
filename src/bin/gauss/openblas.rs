//! Settings that OpenBLAS reads only from the environment, and only as it loads.

#[used]
#[unsafe(link_section = ".init_array.00099")]
static BEFORE_OPENBLAS: extern "C" fn() = configure;

extern "C" fn configure() {
    // SAFETY: this runs before `main`, so there is no other thread.
    let set = |name, value| unsafe { std::env::set_var(name, value) };
    // A thread for each processor would double the time of a small call.
    set("OPENBLAS_NUM_THREADS", "1");
    // Idle threads would spin while ours have work.
    set("OPENBLAS_THREAD_TIMEOUT", "20");
}
