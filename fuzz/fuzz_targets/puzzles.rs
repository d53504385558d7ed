//! No puzzle reader panics or goes on for ever, and a Su-domino-ku reads back as it prints.

#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    for puzzle in sudominoku::parse(data).flatten() {
        let printed = puzzle.to_string();
        let read_back = sudominoku::parse(printed.as_bytes()).next().unwrap();
        assert_eq!(read_back.unwrap(), puzzle);
    }

    // A reader that makes progress gives at most one result for each byte, and one at the end.
    let most = data.len() + 1;
    assert!(sudominoku::parse_answers(data).count() <= most);
    assert!(dlx_sudoku::parse(data, None).count() <= most);
    assert!(dlx_sudoku::parse(data, dlx_sudoku::Shape::new(2, 2).ok()).count() <= most);
    assert!(dlx_alphabet::parse(data).count() <= most);

    let _ = dlx_polyomino::parse_board(data);
    let _ = dlx_polyomino::parse_pieces(data);
    let _ = dlx_polyomino::parse_puzzle(
        data,
        dlx_polyomino::Piece::soma(),
        dlx_polyomino::Turning::Freely,
    );
    let _ = sudominoku::parse_progress(data);
    let _ = dlx_queens::parse(data);
    let _ = dlx_sudoku::parse_regions(data);
    let _ = dlx_sudoku::parse_cages(data);
});
