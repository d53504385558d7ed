//! Ctrl-C and SIGTERM. They cancel the searches, which then report what they know; but while the
//! program waits for input, where a flag would go unseen, they end it at once.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};

use dlx_solver::Stop;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

static CANCELLED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static WAITING: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static EXIT_CODE: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

pub fn install() {
    for (signal, code) in [(SIGINT, 130), (SIGTERM, 143)] {
        // If a handler cannot be set, the signal ends the program in the ordinary way.
        let _ = flag::register_conditional_shutdown(signal, code, WAITING.clone())
            .and_then(|_| flag::register_usize(signal, EXIT_CODE.clone(), code as usize))
            .and_then(|_| flag::register(signal, CANCELLED.clone()));
    }
}

/// The flag that stops every search.
pub fn cancel_flag() -> Arc<AtomicBool> {
    CANCELLED.clone()
}

/// The exit code that a signal has called for, if one has come.
pub fn exit_code() -> Option<u8> {
    Some(EXIT_CODE.load(Ordering::SeqCst) as u8).filter(|&code| code != 0)
}

/// Runs something that may wait for ever.
pub fn while_waiting<T>(wait: impl FnOnce() -> T) -> T {
    WAITING.store(true, Ordering::SeqCst);
    let result = wait();
    WAITING.store(false, Ordering::SeqCst);
    result
}

/// Why a search stopped, in words.
pub fn reason(stop: Stop) -> &'static str {
    if stop == Stop::Cancelled { "interrupted" } else { "timed out" }
}
