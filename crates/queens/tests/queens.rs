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
                Encoding::new(&Puzzle::new(size).unwrap())
                    .count(Solver::new().set_engine(engine))
                    .unwrap(),
                count
            );
        }
    }
}

#[test]
fn each_pruning_finds_the_same_boards_in_fewer_nodes() {
    let puzzle = Puzzle::new(6).unwrap();
    let nodes = [Pruning::None, Pruning::Columns, Pruning::Full].map(|pruning| {
        let mut watch = Watch::default();
        let mut boards = 0;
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

#[test]
fn the_textbook_count_uses_the_mirror() {
    let counts = (1..=9)
        .map(|size| backtrack::count(&Puzzle::new(size).unwrap(), &mut Watch::default()).unwrap());
    assert_eq!(Vec::from_iter(counts), [1, 0, 0, 2, 10, 4, 40, 92, 352]);
}

#[test]
fn a_completion_has_just_the_boards_with_its_queens() {
    let puzzle = Puzzle::new(8).unwrap();
    let mut boards = Vec::new();
    let keep = |board: &dlx_queens::Board| {
        boards.push(board.clone());
        ControlFlow::Continue(())
    };
    backtrack::for_each(
        &puzzle,
        backtrack::Pruning::Full,
        &mut Watch::default(),
        keep,
    )
    .unwrap();
    for (a, b) in (0..64).flat_map(|a| (a..64).step_by(5).map(move |b| (a, b))) {
        let one = dlx_queens::Completion::from(puzzle)
            .with((a / 8, a % 8))
            .unwrap();
        let completion = one.clone().with((b / 8, b % 8)).unwrap_or(one);
        let expected = boards
            .iter()
            .filter(|board| completion.verify(board).is_ok())
            .count();
        let encoding = Encoding::completing(&completion);
        assert_eq!(encoding.count(&mut Solver::new()).unwrap(), expected as u64);
        let solved = encoding.solve(&mut Solver::new()).unwrap();
        assert_eq!(
            solved.map(|board| completion.verify(&board)),
            (expected > 0).then_some(Ok(()))
        );
    }
}

#[test]
fn pictures_of_boards() {
    let read = |text: &str| {
        dlx_queens::parse(text.as_bytes())
            .map(|it| it.given().to_vec())
            .map_err(|it| it.to_string())
    };
    for text in [
        "....\n.Q..\n....\n....",
        "# 4\n. . . .\n. ♛ . .\n\n. . . .\n. . . .\n",
        ",,,\n,q,,\n,,,\n,,,\n,,,",
        "\t\t\t\n\t1\t\t\n\t\t\t\n\t\t\t",
    ] {
        assert_eq!(read(text), Ok(vec![(1, 1)]), "{text}");
    }
    assert_eq!(
        read("Q..\n...\n..Q").unwrap_err(),
        "line 3, column 3: the queen at row 3, column 3 attacks the one at row 1, column 1"
    );
    assert_eq!(
        read("Q..\n..\n...").unwrap_err(),
        "line 2, column 1: this row has 2 squares, but the first has 3"
    );
    assert!(
        read(".Q..\n#...\n....\n....")
            .unwrap_err()
            .starts_with("line 2, column 1: expected `Q`")
    );
    assert!(
        read("Q..\n...").is_err()
            && read("Q.\n..\n..").is_err()
            && read("K.\n..").is_err()
            && read("").is_err()
    );
}

#[test]
fn a_runner_keeps_to_its_limits() {
    use dlx_puzzles::{Runner, Setup, within_nodes};
    use dlx_queens::family::Queens;
    use dlx_queens::{Completion, Violation};
    use dlx_solver::{Error, Limits, Stop};

    let family = Queens::default();
    let puzzle = Puzzle::new(6).unwrap();
    let mut runner = Runner::new(&family, Setup::default().worker());
    let empty = Completion::from(puzzle);
    for most in 0..6 {
        runner.solve(&empty, most, |_| {}).unwrap();
        assert_eq!(runner.seen, most.min(4));
    }
    let solver = &mut runner.worker.solver;
    assert_eq!(empty.with((6, 0)).unwrap_err(), Violation::OffBoard((6, 0)));

    let large = Encoding::new(&Puzzle::new(30).unwrap());
    assert_eq!(
        within_nodes(solver, 100, |solver| large.count(solver)),
        Ok(None)
    );
    solver.set_limits(Limits::new().nodes(100));
    assert_eq!(
        within_nodes(solver, u64::MAX, |solver| large.count(solver)),
        Err(Error::Stopped(Stop::Nodes))
    );
}
