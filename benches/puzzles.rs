//! Each puzzle's engines beside its textbook solver, with every answer checked by the rules first.
//!
//! The inputs are made from seeds. If `DLX_DATA` names the directory of the test data, its
//! `ten.in`, `top1465.txt` and letter boards are used instead.

#![allow(missing_docs)]

use std::hint::black_box;
use std::ops::ControlFlow;
use std::time::Duration;

use criterion::{
    BenchmarkId, Criterion, SamplingMode, Throughput, criterion_group, criterion_main,
};
use dlx_solver::{Engine, Solve, Solver, Subproblem, Watch};
use sudominoku::{By, Request};

const ENGINES: [Engine; 2] = [Engine::Links, Engine::Bits];

/// A file of the test data, if `DLX_DATA` is set.
fn data(path: &str) -> Option<Vec<u8>> {
    let directory = std::path::PathBuf::from(std::env::var_os("DLX_DATA")?);
    Some(std::fs::read(directory.join(path)).expect("DLX_DATA has the file"))
}

/// The first solution that a textbook solver shows to its visitor.
fn first<S: Clone, T>(
    search: impl FnOnce(&mut dyn FnMut(&S) -> ControlFlow<()>) -> T,
) -> Option<S> {
    let mut found = None;
    search(&mut |solution| {
        found = Some(solution.clone());
        ControlFlow::Break(())
    });
    found
}

/// Checks the answer to each puzzle, and then times them all.
fn bench<P, S>(
    criterion: &mut Criterion,
    [group, name]: [&str; 2],
    puzzles: &[P],
    is_right: impl Fn(&P, S) -> bool,
    mut solve: impl FnMut(&P) -> S,
) {
    let mut group = criterion.benchmark_group(group);
    let mut checked = false;
    group
        .sampling_mode(SamplingMode::Flat)
        .throughput(Throughput::Elements(puzzles.len() as u64));
    group.bench_function(name, |bencher| {
        // Criterion calls this many times, or never if the benchmark is filtered out.
        if !checked {
            for puzzle in puzzles {
                let answer = solve(puzzle);
                assert!(is_right(puzzle, answer), "{name} gives a wrong answer");
            }
            checked = true;
        }
        bencher.iter(|| {
            for puzzle in puzzles {
                black_box(solve(puzzle));
            }
        });
    });
}

fn sudominoku(criterion: &mut Criterion) {
    use sudominoku::{Encoding, Puzzle};
    let mut solver = Solver::new();
    let mut generate =
        |&index: &u64| sudominoku::generate(&Request::new(), 1, index, &mut solver).unwrap();
    let indices: Vec<u64> = (0..100).collect();
    let puzzles: Vec<Puzzle> = match data("sudominoku/ten.in") {
        Some(text) => sudominoku::parse(&text[..]).map(Result::unwrap).collect(),
        None => indices.iter().map(&mut generate).collect(),
    };

    let is_unique = |_: &u64, puzzle: Puzzle| {
        let count = Encoding::new(&puzzle).count(&mut Solver::new(), By::Grids);
        count.unwrap() == 1
    };
    bench(
        criterion,
        ["sudominoku", "generate"],
        &indices[..20],
        is_unique,
        generate,
    );

    solve_sudominokus(criterion, &puzzles, solver);
}

/// Times the encoding, the search alone, and both together.
fn solve_sudominokus(
    criterion: &mut Criterion,
    puzzles: &[sudominoku::Puzzle],
    mut solver: Solver,
) {
    use sudominoku::{Board, Encoding, Puzzle};
    let is_right = |puzzle: &Puzzle, board: Option<Board>| {
        board.is_some_and(|board| puzzle.verify(&board).is_ok())
    };
    let mut encoding = Encoding::new(&puzzles[0]);
    bench(
        criterion,
        ["sudominoku", "encode"],
        puzzles,
        |_, options| options > 0,
        |puzzle| {
            encoding.load(puzzle);
            encoding.problem().option_count()
        },
    );

    let encoded: Vec<_> = puzzles
        .iter()
        .map(|puzzle| (puzzle, Encoding::new(puzzle)))
        .collect();
    for engine in ENGINES {
        solver.set_engine(engine);
        let search = |(_, encoding): &(&Puzzle, Encoding)| encoding.solve(&mut solver).unwrap();
        bench(
            criterion,
            ["sudominoku", &format!("search/{engine}")],
            &encoded,
            |(puzzle, _), board| is_right(puzzle, board),
            search,
        );
        bench(
            criterion,
            ["sudominoku", &format!("solve/{engine}")],
            puzzles,
            is_right,
            |puzzle| {
                encoding.load(puzzle);
                encoding.solve(&mut solver).unwrap()
            },
        );
    }
    bench(
        criterion,
        ["sudominoku", "solve/backtrack"],
        puzzles,
        is_right,
        |puzzle| {
            first(|visit| {
                sudominoku::backtrack::for_each(puzzle, By::Tilings, &mut Watch::default(), visit)
            })
        },
    );
}

/// The rows of `dlx sudominoku compare --by-size`, on 20 puzzles of each size.
fn sweep(criterion: &mut Criterion) {
    use dlx_puzzles::compare::{Answer, engines};
    let family = sudominoku::family::Sudominoku::default();
    let mut group = criterion.benchmark_group("sweep");
    for size in [10, 12, 15, 20, 25, 30, 35] {
        let request = Request::new().dominoes(size);
        let generate =
            |index| sudominoku::generate(&request, size as u64, index, &mut Solver::new()).unwrap();
        let puzzles = Vec::from_iter((0..20).map(generate));
        let puzzles = Vec::from_iter(&puzzles);
        group.throughput(Throughput::Elements(puzzles.len() as u64));
        for mut contender in engines(&family, &|| dlx_puzzles::Setup::default().worker()) {
            let id = BenchmarkId::new(contender.name(), size);
            let mut run = || {
                let attempt = contender.attempt(&puzzles).unwrap();
                for answer in attempt.answers() {
                    assert!(*answer == Answer::Checked(1));
                }
                attempt.time()
            };
            group.bench_function(id, |bencher| {
                bencher.iter_custom(|runs| (0..runs).map(|_| run()).sum())
            });
        }
    }
}

fn sudoku(criterion: &mut Criterion) {
    use dlx_sudoku::{Encoding, Grid, Puzzle};
    let text = data("sudoku/top1465.txt")
        .unwrap_or_else(|| include_bytes!("../examples/sudoku.txt").into());
    let puzzles: Vec<Puzzle> = dlx_sudoku::parse(&text[..], None)
        .map(|entry| entry.unwrap().puzzle)
        .collect();
    let is_right =
        |puzzle: &Puzzle, grid: Option<Grid>| grid.is_some_and(|grid| puzzle.verify(&grid).is_ok());
    let mut encoding = Encoding::new(&puzzles[0]);
    let mut solver = Solver::new();
    for engine in ENGINES {
        bench(
            criterion,
            ["sudoku", &engine.to_string()],
            &puzzles,
            is_right,
            |puzzle| {
                encoding.load(puzzle);
                encoding.solve(solver.set_engine(engine)).unwrap()
            },
        );
    }
    bench(
        criterion,
        ["sudoku", "backtrack"],
        &puzzles,
        is_right,
        |puzzle| {
            first(|visit| dlx_sudoku::backtrack::for_each(puzzle, &mut Watch::default(), visit))
        },
    );
}

fn queens(criterion: &mut Criterion) {
    use dlx_queens::{Encoding, Puzzle, backtrack};
    let puzzles = [Puzzle::new(14).unwrap()];
    let is_right = |_: &Puzzle, count| count == Some(365_596);
    for engine in ENGINES {
        let count = |puzzle: &Puzzle| {
            Encoding::new(puzzle)
                .count(Solver::new().set_engine(engine))
                .unwrap()
                .to_u64()
        };
        bench(
            criterion,
            ["queens", &engine.to_string()],
            &puzzles,
            is_right,
            count,
        );
    }
    bench(
        criterion,
        ["queens", "backtrack"],
        &puzzles,
        is_right,
        |puzzle| backtrack::count(puzzle, &mut Watch::default()).ok(),
    );
}

/// The iterator beside the visitor, where solutions come fast and where they are rare.
fn listing(criterion: &mut Criterion) {
    use dlx_polyomino::{Piece, Puzzle, Shape};
    let domino = Piece::new("D", Shape::rectangle(1, 2).unwrap()).with_copies(Piece::ANY);
    let dominoes = Puzzle::new(Shape::rectangle(6, 8).unwrap(), vec![domino]);
    list_tilings(criterion, "listing/dominoes", &dominoes, 167_089);

    let pentominoes = Puzzle::new(Shape::rectangle(4, 15).unwrap(), Piece::pentominoes());
    list_tilings(criterion, "listing/pentominoes", &pentominoes, 1472);
}

fn list_tilings(
    criterion: &mut Criterion,
    group: &str,
    puzzle: &dlx_polyomino::Puzzle,
    tilings: u64,
) {
    let encoding = dlx_polyomino::Encoding::new(puzzle).unwrap();
    let problems = [encoding.problem()];
    let is_right = |_: &_, count| count == tilings;
    bench(
        criterion,
        [group, "solutions"],
        &problems,
        is_right,
        |problem| problem.solutions().map(black_box).count() as u64,
    );
    bench(
        criterion,
        [group, "for_each"],
        &problems,
        is_right,
        |&problem| {
            let look = |solution: &[_]| {
                black_box(solution);
                ControlFlow::Continue(())
            };
            Solver::new().for_each(problem, look).unwrap()
        },
    );
}

/// One problem under many assumptions, by one solver and by a fresh one each time.
fn what_if(criterion: &mut Criterion) {
    let encoding = dlx_queens::Encoding::new(&dlx_queens::Puzzle::new(40).unwrap());
    let problem = encoding.problem();
    let mut solver = Solver::new();
    let known = problem.first().unwrap();
    let assumptions = Vec::from_iter(
        known
            .windows(30)
            .map(|options| Subproblem::new().force(options.iter().copied())),
    );
    let is_right = |_: &Subproblem, found: Option<Vec<_>>| {
        found.is_some_and(|options| problem.verify(&options).is_ok())
    };
    bench(
        criterion,
        ["what-if", "kept"],
        &assumptions,
        is_right,
        |part| solver.first(problem.assuming(part)).unwrap(),
    );
    bench(
        criterion,
        ["what-if", "fresh"],
        &assumptions,
        is_right,
        |part| Solver::new().first(problem.assuming(part)).unwrap(),
    );
}

/// The boards of the test data, by name, if there are any.
fn letter_boards() -> Option<Vec<(&'static str, dlx_alphabet::Puzzle)>> {
    let mut boards = Vec::new();
    for name in ["diagonal", "striped", "walled-off", "walled-off-noisy"] {
        let text = data(&format!("alphabet/{name}.in"))?;
        let puzzle = dlx_alphabet::parse(&text[..]).next()?.unwrap();
        boards.push((name, puzzle));
    }
    Some(boards)
}

/// A board on which each diagonal has one letter.
fn diagonal_board() -> dlx_alphabet::Puzzle {
    const SIDE: u8 = 20;
    const LETTERS: u8 = 24;
    let letter = |diagonal: u8| char::from(b'A' + diagonal % LETTERS);
    let rows = (0..SIDE).map(|row| String::from_iter((row..row + SIDE).map(letter)));
    dlx_alphabet::Puzzle::new(rows).unwrap()
}

fn alphabet(criterion: &mut Criterion) {
    use dlx_alphabet::{Path, Puzzle, backtrack};
    let boards = letter_boards().unwrap_or_else(|| vec![("diagonal", diagonal_board())]);
    for (name, puzzle) in boards {
        let known = backtrack::solve(&puzzle, &mut Watch::default()).unwrap();
        let longest = known.cells().len();
        let is_right = |puzzle: &Puzzle, path: Path| {
            puzzle.verify(&path).is_ok() && path.cells().len() == longest
        };
        let group = format!("alphabet/{name}");
        let puzzles = [puzzle];
        bench(
            criterion,
            [&group, "pruned"],
            &puzzles,
            is_right,
            |puzzle| puzzle.solve(&mut Watch::default()).unwrap(),
        );
        bench(
            criterion,
            [&group, "backtrack"],
            &puzzles,
            is_right,
            |puzzle| backtrack::solve(puzzle, &mut Watch::default()).unwrap(),
        );
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(10).warm_up_time(Duration::from_millis(200)).measurement_time(Duration::from_secs(1));
    targets = sudominoku, sweep, sudoku, queens, listing, what_if, alphabet
}
criterion_main!(benches);
