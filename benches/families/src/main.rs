//! `make-cover FAMILY NUMBER...` writes a problem as DLX text. Without arguments it lists the families.

use std::io::Write;
use std::process::ExitCode;

fn main() -> ExitCode {
    let name = Vec::from_iter(std::env::args().skip(1)).join(" ");
    let Some(text) = dlx_families::make(&name) else {
        eprintln!("Usage: make-cover [priced|repeated] FAMILY NUMBER...\n");
        for line in dlx_families::usage() {
            eprintln!("  {line}");
        }
        return ExitCode::FAILURE;
    };

    match std::io::stdout().write_all(text.as_bytes()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(_) => ExitCode::FAILURE,
    }
}
