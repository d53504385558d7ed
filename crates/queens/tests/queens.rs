//! The known counts, from every search.

use std::ops::ControlFlow;

use dlx_queens::backtrack::{self, Pruning};
use dlx_queens::{Encoding, Puzzle};
use dlx_solver::{Engine, Solver, Watch};

const COUNTS: [u64; 12] = [1, 0, 0, 2, 10, 4, 40, 92, 352, 724, 2680, 14200];

#[test]
fn counts_by_symmetry_are_the_known_ones() {
    for (size, count) in (1..).zip(COUNTS) {
        for engine in [Engine::Links, Engine::Bits] {
            assert_eq!(
                Encoding::new(&Puzzle::new(size).unwrap()).count(Solver::new().set_engine(engine)).unwrap(),
                count
            );
        }
    }
}

#[test]
fn each_pruning_finds_the_same_boards_in_fewer_nodes() {
    let puzzle = Puzzle::new(6).unwrap();
    let nodes = [Pruning::None, Pruning::Columns, Pruning::Full].map(|pruning| {
        let (mut watch, mut boards) = (Watch::default(), 0);
        let visit = |board: &_| {
            boards += u64::from(puzzle.verify(board).is_ok());
            ControlFlow::Continue(())
        };
        backtrack::for_each(&puzzle, pruning, &mut watch, visit).unwrap();
        assert_eq!(boards, COUNTS[5]);
        watch.nodes()
    });
    assert_eq!(nodes, [55_986, 1956, 152]);
}

#[test]
fn a_large_board_is_solved_and_an_absurd_one_refused() {
    let puzzle = Puzzle::new(100).unwrap();
    assert_eq!(puzzle.verify(&puzzle.solve().unwrap()), Ok(()));
    assert!(Puzzle::new(0).is_err() && Puzzle::new(1001).is_err());
}
