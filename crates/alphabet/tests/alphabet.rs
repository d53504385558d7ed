//! The pruned search against the textbook one, and the reader.

use dlx_alphabet::{Fault, Puzzle, backtrack, parse};
use dlx_solver::Watch;
use dlx_solver::text::ReadError;

#[test]
fn pruning_never_changes_the_length() {
    let mut state = 1_u64;
    let mut below = |bound: u64| {
        state = state
            .wrapping_mul(6364136223846793005)
            .wrapping_add(1442695040888963407);
        (state >> 33) % bound
    };
    let mut pruned_more = 0;
    for round in 0..400 {
        let rows = 1 + below(9);
        let columns = 1 + below(30);
        let letters = 2 + below(18);
        // Half of the boards are noisy diagonals, on which many paths reach the same state.
        let mut letter = |row, column| {
            if round % 2 == 0 || below(8) == 0 {
                below(letters)
            } else {
                (row + column) % letters
            }
        };
        let rows: Vec<String> = (0..rows)
            .map(|row| {
                (0..columns)
                    .map(|column| char::from(b'A' + letter(row, column) as u8))
                    .collect()
            })
            .collect();
        let puzzle = Puzzle::new(&rows).unwrap();
        let mut fast = Watch::default();
        let mut slow = Watch::default();
        let path = puzzle.solve(&mut fast).unwrap();
        let textbook = backtrack::solve(&puzzle, &mut slow).unwrap();
        assert_eq!(
            (puzzle.verify(&path), path.cells().len()),
            (Ok(()), textbook.cells().len()),
            "{rows:?}"
        );
        if fast.nodes() > 300 && fast.nodes() < slow.nodes() {
            pruned_more += 1;
        }
    }
    assert!(pruned_more > 10, "the bound and the table were hardly used");
}

#[test]
fn a_path_can_use_the_whole_alphabet_along_an_edge() {
    let puzzle = Puzzle::new(["ABCDEFGHIJKLMNOPQRSTUVWXYZABC"]).unwrap();
    assert_eq!(
        puzzle.solve(&mut Watch::default()).unwrap().cells().len(),
        26
    );
}

#[test]
fn a_bad_board_costs_no_other_its_answer() {
    let text = "Boards\n1 2\na, b\n2 2\nAB\nA\n2 1\nA\n0 3\n1 2\nA?\n2x2\nAB\nCD\n1 1\nQ\n---\nBoard 8\n1 1 # last\nZ";
    let outcome = |board| match board {
        Ok(board) => Ok(board),
        Err(ReadError::Fault(span, fault)) => Err((span.line, fault)),
        Err(other) => panic!("{other}"),
    };
    let board = |row| Ok(Puzzle::new([row]).unwrap());
    let expected = [
        board("AB"),
        Err((6, Fault::RowLength(1, 2))),
        Err((7, Fault::RowCount(2, 1))),
        Err((9, Fault::Size)),
        Err((11, Fault::Letter)),
        Err((12, Fault::Size)),
        board("Q"),
        board("Z"),
    ];
    assert_eq!(
        parse(text.as_bytes()).map(outcome).collect::<Vec<_>>(),
        expected
    );
}
