//! Surviving the interpreter's exit.
//!
//! Before 3.14, Python ends a daemon thread that wakes up during the exit by unwinding its stack. Rust aborts the
//! process if that reaches a frame which catches panics, and so the thread must stop short of one.

/// If it is dropped by an unwinding that is no panic, it stops its thread for good.
struct Park;

impl Drop for Park {
    fn drop(&mut self) {
        while !std::thread::panicking() {
            std::thread::park();
        }
    }
}

/// Runs something that may run the user's Python code. If Python ends the thread meanwhile, it waits for the process to end instead.
///
/// The innermost `call` must own nothing that needs dropping. The unwinder aborts in a frame that has a clean-up, but no note of a call to C.
pub fn guarded<T>(mut call: impl FnMut() -> T) -> T {
    let park = Park;
    // The compiler would leave out the guard if it could see that nothing in the call unwinds.
    let result = std::hint::black_box::<&mut dyn FnMut() -> T>(&mut call)();
    std::mem::forget(park);
    result
}
