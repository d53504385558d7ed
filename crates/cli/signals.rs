//! Ctrl-C, SIGTERM and SIGHUP. They cancel the searches, which then report what they know; but while the
//! program waits for input, where a flag would go unseen, they end it at once.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock, Once};
use std::time::Duration;

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

/// Its number on every Unix. Windows has no such signal.
const SIGHUP: i32 = 1;

static CANCELLED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static WAITING: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static EXIT_CODE: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

pub fn install() {
    let ignored = ignored();
    let is_ignored = |signal: i32| ignored.map(|mask| mask >> (signal - 1) & 1 == 1);
    let interrupt = Some((SIGINT, 130)).filter(|_| is_ignored(SIGINT) != Some(true));
    // Where there is no telling, a hang-up keeps its effect, so that `nohup` works.
    let hang_up = Some((SIGHUP, 143)).filter(|_| is_ignored(SIGHUP) == Some(false));
    for (signal, code) in [interrupt, hang_up, Some((SIGTERM, 143))].into_iter().flatten() {
        // If a handler cannot be set, the signal ends the program in the ordinary way.
        let _ = flag::register_conditional_shutdown(signal, code, WAITING.clone())
            .and_then(|_| flag::register_usize(signal, EXIT_CODE.clone(), code as usize))
            .and_then(|_| flag::register(signal, CANCELLED.clone()));
    }
}

/// A bit for each signal that was inherited as ignored, as under `nohup` or in a script's background job. Only Linux tells that to safe code.
fn ignored() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"))?.trim();
    u64::from_str_radix(&mask[mask.len().saturating_sub(16)..], 16).ok()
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
    exit_code().inspect(|&code| std::process::exit(code.into()));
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
    if WRITTEN.fetch_add(bytes, Ordering::Relaxed).saturating_add(bytes) > PIPE {
        let watch = || loop {
            let before = exit_code().filter(|_| WRITING.load(Ordering::SeqCst));
            std::thread::sleep(Duration::from_millis(500));
            if let Some(code) = before.filter(|_| WRITING.load(Ordering::SeqCst)) {
                std::process::exit(code.into());
            }
        };
        WATCHER.call_once(|| drop(std::thread::Builder::new().spawn(watch)));
    }
    WRITING.store(true, Ordering::SeqCst);
    let result = write();
    WRITING.store(false, Ordering::SeqCst);
    result
}
