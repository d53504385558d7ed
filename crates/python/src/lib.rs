//! `dlx_solver._native`: the engine in terms of numbers. The package around it, in `python`, has the
//! documented surface, and turns numbers into the user's own items and labels.

#![cfg(feature = "extension")]

mod build;
mod core;
mod costs;
mod exit;
mod matrices;
mod numbering;
mod puzzles;
mod query;
mod read;
mod sheets;
mod solutions;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::{
        build::build,
        core::{Core, colour_name},
        costs::scale,
        matrices::{compare_engines, decode_puzzle, export_puzzle},
        puzzles::{check_sudominoku, generate_sudominoku, solve_sudoku, solve_sudominoku},
        read::{read, read_bounds},
        sheets::{is_blank, place_in, suspect_columns, suspect_row},
        solutions::Solutions,
    };
}
