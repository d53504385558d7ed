//! No reader of a puzzle panics on a damaged file.

use std::sync::Arc;

use dlx_polyomino::{Piece, Turning};
use dlx_sudoku::{Reading, Rules};

const MARKS: [&str; 28] = [
    "",
    "\n",
    " ",
    "-",
    "|",
    "=",
    "#",
    ".",
    ",",
    "\t",
    "A ",
    "0",
    "1",
    "25",
    "99",
    "Q",
    "r",
    "c",
    "é",
    "┃",
    "━",
    "♠",
    "\n|\n",
    "\n=\n",
    ",,,,,,,,\n",
    "(",
    ":",
    "\u{FE0F}",
];

fn read_in_every_way(text: &[u8]) {
    let _ = (
        sudominoku::parse(text).count(),
        sudominoku::parse_progress(text),
        dlx_queens::parse(text),
    );
    let _ = (
        dlx_polyomino::parse_pieces(text),
        dlx_polyomino::parse_puzzle(text, Piece::soma(), Turning::Freely),
    );
    let mut reading = Reading::default();
    let rules = dlx_sudoku::parse_regions(text)
        .into_iter()
        .fold(Rules::new(), Rules::with_regions);
    reading.rules = Some(Arc::new(
        rules.with_cages(dlx_sudoku::parse_cages(text).unwrap_or_default()),
    ));
    for symbols in ["", "♠AB1", "123456789"] {
        reading.symbols = symbols.parse().ok();
        assert!(reading.parse(text).count() <= text.len() + 1);
        reading
            .parse(&b""[..])
            .flatten()
            .for_each(|entry| drop(dlx_sudoku::Encoding::new(&entry.puzzle).item_names()));
    }
}

#[test]
fn damaged_files_never_panic() {
    let sandbox = crate::Sandbox::new();
    let mut samples = Vec::from_iter(
        ["grid", "cages", "regions", "jigsaw", "queens", "pieces"]
            .map(|name| sandbox.read(&format!("examples/{name}.txt"))),
    );
    samples.extend([
        sandbox.run("sudominoku render examples/grid.txt").ok(),
        "1.3.5.7.9".repeat(81),
        "1 23 4 56 7 8 9 12 3\n".repeat(9),
    ]);
    samples.extend(
        [
            "3 A1 A2\nr2c1+r2c2=7\n",
            "VV#\nV##\n=\n###\n",
            "♠.A.\n..B1\n....\n....\n",
        ]
        .map(str::to_owned),
    );
    let mut state = 1_u64;
    let mut below = |bound: usize| {
        state = state
            .wrapping_mul(6364136223846793005)
            .wrapping_add(1442695040888963407);
        (state >> 33) as usize % bound
    };
    for sample in samples.iter().cycle().take(3000) {
        let mut parts = Vec::from_iter(sample.split_inclusive(|_| true));
        for _ in 0..=below(5) {
            let at = below(parts.len());
            parts.splice(at..at + below(2), [MARKS[below(MARKS.len())]]);
        }
        read_in_every_way(parts.concat().as_bytes());
    }
}
