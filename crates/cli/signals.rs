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

/// The flag that the searches watch.
static CANCELLED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
/// Whether the program is waiting, so that a signal must end it at once.
static WAITING: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
/// The signal that has come, or 0.
static SIGNAL: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);
/// Whether a write to a stream is under way.
static WRITING: AtomicBool = AtomicBool::new(false);

/// Sets the handlers. A signal that was inherited as ignored stays so.
pub fn install() {
    let mask = ignored_mask();
    let is_ignored = |signal: i32| mask.map(|mask| (mask >> (signal - 1)) & 1 == 1);

    let mut signals = Vec::new();
    if is_ignored(SIGINT) != Some(true) {
        signals.push(SIGINT);
    }
    // Where there is no telling, a hang-up keeps its effect, so that `nohup` works.
    if is_ignored(SIGHUP) == Some(false) {
        signals.push(SIGHUP);
    }
    signals.push(SIGTERM);

    for signal in signals {
        // If a handler cannot be set, the signal ends the program in the ordinary way.
        let _ = handle(signal);
    }
}

fn handle(signal: i32) -> std::io::Result<()> {
    if dies_by(signal) {
        flag::register_conditional_default(signal, WAITING.clone())?;
    } else {
        flag::register_conditional_shutdown(signal, exit_code(signal), WAITING.clone())?;
    }
    flag::register_usize(signal, SIGNAL.clone(), signal as usize)?;
    flag::register(signal, CANCELLED.clone())?;
    Ok(())
}

/// Whether the program ends by this signal itself, and not with an exit code.
fn dies_by(signal: i32) -> bool {
    signal == SIGINT && cfg!(unix)
}

fn exit_code(signal: i32) -> i32 {
    // As in a shell, each is 128 plus the number of the signal. A hang-up counts as SIGTERM.
    const INTERRUPTED: i32 = 130;
    const TERMINATED: i32 = 143;

    if signal == SIGINT {
        INTERRUPTED
    } else {
        TERMINATED
    }
}

/// A bit for each signal that was inherited as ignored, as under `nohup` or in a script's background job.
/// Only Linux tells that to safe code.
fn ignored_mask() -> Option<u64> {
    const HEX_DIGITS: usize = 16;

    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let mask = status
        .lines()
        .find_map(|line| line.strip_prefix("SigIgn:"))?
        .trim();
    let low_digits = &mask[mask.len().saturating_sub(HEX_DIGITS)..];
    u64::from_str_radix(low_digits, 16).ok()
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
    if dies_by(signal) {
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
    const PIPE_BYTES: usize = 4096;
    static WRITTEN: AtomicUsize = AtomicUsize::new(0);
    static WATCHER: Once = Once::new();

    let earlier = WRITTEN.fetch_add(bytes, Ordering::Relaxed);
    if earlier.saturating_add(bytes) > PIPE_BYTES {
        WATCHER.call_once(|| {
            let _ = std::thread::Builder::new().spawn(watch_writes);
        });
    }

    WRITING.store(true, Ordering::SeqCst);
    let result = write();
    WRITING.store(false, Ordering::SeqCst);
    result
}

/// Ends the program once a signal has come and a write has not finished in time.
fn watch_writes() {
    const GRACE: Duration = Duration::from_millis(500);

    loop {
        let was_stalled = has_come() && WRITING.load(Ordering::SeqCst);
        std::thread::sleep(GRACE);
        if was_stalled && WRITING.load(Ordering::SeqCst) {
            obey();
        }
    }
}
