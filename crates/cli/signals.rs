//! Ctrl-C, SIGTERM and SIGHUP. They cancel the searches, which then report what they know; but while the
//! program waits for input, where a flag would go unseen, they end it at once.
//!
//! After Ctrl-C the program dies by that signal, and does not just exit. Only then does a shell stop the loop that it is in.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock, Once};
use std::time::Duration;

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

/// Its number on every Unix. Windows has no such signal.
const SIGHUP: i32 = 1;

static CANCELLED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static WAITING: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
/// The signal that has come, or 0.
static SIGNAL: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

pub fn install() {
    let ignored = ignored();
    let is_ignored = |signal: i32| ignored.map(|mask| mask >> (signal - 1) & 1 == 1);
    let interrupt = Some(SIGINT).filter(|_| is_ignored(SIGINT) != Some(true));
    // Where there is no telling, a hang-up keeps its effect, so that `nohup` works.
    let hang_up = Some(SIGHUP).filter(|_| is_ignored(SIGHUP) == Some(false));
    for signal in [interrupt, hang_up, Some(SIGTERM)].into_iter().flatten() {
        let when_waiting = if is_died_by(signal) {
            flag::register_conditional_default(signal, WAITING.clone())
        } else {
            flag::register_conditional_shutdown(signal, exit_code(signal), WAITING.clone())
        };
        // If a handler cannot be set, the signal ends the program in the ordinary way.
        let _ = when_waiting
            .and_then(|_| flag::register_usize(signal, SIGNAL.clone(), signal as usize))
            .and_then(|_| flag::register(signal, CANCELLED.clone()));
    }
}

fn is_died_by(signal: i32) -> bool {
    signal == SIGINT && cfg!(unix)
}

fn exit_code(signal: i32) -> i32 {
    if signal == SIGINT { 130 } else { 143 }
}

/// A bit for each signal that was inherited as ignored, as under `nohup` or in a script's background job. Only Linux tells that to safe code.
fn ignored() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let mask = status
        .lines()
        .find_map(|line| line.strip_prefix("SigIgn:"))?
        .trim();
    u64::from_str_radix(&mask[mask.len().saturating_sub(16)..], 16).ok()
}

/// The flag that stops every search.
pub fn cancel_flag() -> Arc<AtomicBool> {
    CANCELLED.clone()
}

/// Whether a signal has come.
pub fn has_come() -> bool {
    SIGNAL.load(Ordering::SeqCst) != 0
}

/// Ends the program, if a signal has called for that.
pub fn obey() {
    if !has_come() {
        return;
    }
    let signal = SIGNAL.load(Ordering::SeqCst) as i32;
    if is_died_by(signal) {
        let _ = low_level::emulate_default_handler(signal);
    }
    std::process::exit(exit_code(signal));
}

/// Runs something that may wait for ever.
pub fn while_waiting<T>(wait: impl FnOnce() -> T) -> T {
    WAITING.store(true, Ordering::SeqCst);
    obey();
    let result = wait();
    WAITING.store(false, Ordering::SeqCst);
    result
}

/// Runs a write to a stream, which waits for ever if its reader has stalled. A signal gives
/// it half a second, in case it is only slow, and then ends the program.
pub fn while_writing<T>(bytes: usize, write: impl FnOnce() -> T) -> T {
    /// A pipe takes this much without waiting, so most runs never need the watching thread.
    const PIPE: usize = 4096;
    static WRITTEN: AtomicUsize = AtomicUsize::new(0);
    static WRITING: AtomicBool = AtomicBool::new(false);
    static WATCHER: Once = Once::new();
    if WRITTEN
        .fetch_add(bytes, Ordering::Relaxed)
        .saturating_add(bytes)
        > PIPE
    {
        let watch = || loop {
            let was_stalled = has_come() && WRITING.load(Ordering::SeqCst);
            std::thread::sleep(Duration::from_millis(500));
            if was_stalled && WRITING.load(Ordering::SeqCst) {
                obey();
            }
        };
        WATCHER.call_once(|| drop(std::thread::Builder::new().spawn(watch)));
    }
    WRITING.store(true, Ordering::SeqCst);
    let result = write();
    WRITING.store(false, Ordering::SeqCst);
    result
}
