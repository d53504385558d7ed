//! No puzzle reader panics or goes on for ever, and a Su-domino-ku reads back as it prints.

#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    for puzzle in sudominoku::parse(data).flatten() {
        assert_eq!(
            sudominoku::parse(puzzle.to_string().as_bytes())
                .next()
                .unwrap()
                .unwrap(),
            puzzle
        );
    }
    let most = data.len() + 1;
    assert!(sudominoku::parse_answers(data).count() <= most);
    assert!(dlx_sudoku::parse(data, None).count() <= most);
    assert!(dlx_sudoku::parse(data, dlx_sudoku::Shape::new(2, 2).ok()).count() <= most);
    assert!(dlx_alphabet::parse(data).count() <= most);
    let _ = (
        dlx_polyomino::parse_board(data),
        dlx_polyomino::parse_pieces(data),
    );
    let _ = dlx_polyomino::parse_puzzle(
        data,
        dlx_polyomino::Piece::soma(),
        dlx_polyomino::Turning::Freely,
    );
    let _ = (sudominoku::parse_progress(data), dlx_queens::parse(data));
    let _ = (
        dlx_sudoku::parse_regions(data),
        dlx_sudoku::parse_cages(data),
    );
});
