//! `make-cover FAMILY NUMBER...` writes a problem as DLX text. Without arguments it lists the families.

use std::io::Write;
use std::process::ExitCode;

fn main() -> ExitCode {
    let name = Vec::from_iter(std::env::args().skip(1)).join(" ");
    let Some(text) = dlx_families::make(&name) else {
        eprintln!("Usage: make-cover [priced|repeated] FAMILY NUMBER...\n");
        dlx_families::usage().for_each(|line| eprintln!("  {line}"));
        return ExitCode::FAILURE;
    };
    std::io::stdout()
        .write_all(text.as_bytes())
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
