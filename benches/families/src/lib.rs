//! The families of cover problems that the benchmarks run on, as DLX text. They share no code with the solver.

mod awkward;
mod classic;
mod completion;
mod plans;
mod random;
mod roster;
mod text;
mod tilings;
mod untuned;

/// The name of a family, the numbers that it takes, and what makes a problem of those. A number in brackets may be left out, and is then 0.
type Family = (&'static str, &'static str, fn([usize; 4]) -> String);

const FAMILIES: [Family; 42] = [
    ("pentominoes", "ROWS COLUMNS [LAYERS]", |[a, b, c, _]| {
        tilings::pentominoes([a, b, c.max(1)]).end()
    }),
    ("y-tiling", "ROWS COLUMNS [LAYERS]", |[a, b, c, _]| {
        tilings::filled(tilings::Y, [a, b, c.max(1)]).end()
    }),
    ("dominoes", "ROWS COLUMNS", |[a, b, ..]| {
        tilings::filled("##", [a, b, 1]).end()
    }),
    ("y-square", "N", |[n, ..]| {
        tilings::square(tilings::Y, n).end()
    }),
    ("t-square", "N", |[n, ..]| {
        tilings::square("###/.#.", n).end()
    }),
    ("bars", "N LENGTH", |[n, length, ..]| {
        tilings::square(&"#".repeat(length), n).end()
    }),
    ("mutilated", "N", |[n, ..]| tilings::mutilated(n).end()),
    ("dominosa", "N SEED", |[n, seed, ..]| {
        tilings::dominosa(n, seed).end()
    }),
    ("queens", "N", |[n, ..]| classic::queens(n).end()),
    ("langford", "N", |[n, ..]| classic::langford(n).end()),
    ("partitions", "N", |[n, ..]| classic::partitions(n).end()),
    ("transversals", "N", |[n, ..]| {
        classic::transversals(n).end()
    }),
    ("assignment", "N", |[n, ..]| classic::assignment(n).end()),
    ("grid-colourings", "ROWS COLUMNS COLOURS", |[a, b, c, _]| {
        classic::grid_colourings(a, b, c).end()
    }),
    ("queen-domination", "N QUEENS", |[n, queens, ..]| {
        classic::queen_domination(n, queens).end()
    }),
    ("three-in-line", "N", |[n, ..]| {
        classic::three_in_line(n).end()
    }),
    ("triples", "N", |[n, ..]| classic::design(n, 3, None).end()),
    ("design", "POINTS SIZE TIMES", |[a, b, times, _]| {
        classic::design(a, b, Some(times)).end()
    }),
    ("rounds", "TEAMS ROUNDS", |[a, b, ..]| {
        classic::rounds(a, b).end()
    }),
    (
        "colouring",
        "VERTICES EDGES COLOURS SEED",
        |[a, b, c, seed]| classic::colouring(a, b, c, seed).end(),
    ),
    ("latin", "N", |[n, ..]| completion::latin(n, &[]).end()),
    ("quasigroup", "N HOLES SEED", |[n, holes, seed, _]| {
        completion::quasigroup(n, holes, seed).end()
    }),
    ("sudoku", "BOX PERCENT SEED", |[a, b, seed, _]| {
        completion::sudoku(a, b, seed).end()
    }),
    ("rota", "PEOPLE DAYS SEED [SHORT]", |[a, b, seed, short]| {
        plans::rota(a, b, seed, short > 0).end()
    }),
    ("timetable", "CLASSES PERCENT SEED", |[a, b, seed, _]| {
        plans::timetable(a, b, seed).end()
    }),
    ("ward", "NURSES PERCENT SEED", |[a, b, seed, _]| {
        plans::ward(a, b, seed).end()
    }),
    ("roster", "NURSES WEEKS SEED", |[a, b, seed, _]| {
        roster::roster(a, b, seed).end()
    }),
    ("projects", "STUDENTS SEED", |[n, seed, ..]| {
        plans::projects(n, seed).end()
    }),
    ("depots", "CUSTOMERS SITES SEED", |[a, b, seed, _]| {
        plans::depots(a, b, seed).end()
    }),
    ("machines", "JOBS MACHINES SEED", |[a, b, seed, _]| {
        plans::machines(a, b, seed).end()
    }),
    ("auction", "GOODS BIDS SEED", |[a, b, seed, _]| {
        plans::auction(a, b, seed).end()
    }),
    ("season", "TEAMS SEED", |[n, seed, ..]| {
        plans::season(n, seed).end()
    }),
    ("districts", "COUNT SIZE SEED", |[a, b, seed, _]| {
        plans::districts(a, b, seed).end()
    }),
    ("league", "TEAMS ROUNDS", |[a, b, ..]| {
        awkward::league(a, b).end()
    }),
    ("odd-hours", "PEOPLE DAYS SEED", |[a, b, seed, _]| {
        awkward::odd_hours(a, b, seed).end()
    }),
    ("overtime", "JOBS MACHINES SEED", |[a, b, seed, _]| {
        awkward::overtime(a, b, seed).end()
    }),
    ("edge-colourings", "N", |[n, ..]| {
        untuned::edge_colourings(n)
    }),
    ("costas", "N", |[n, ..]| untuned::costas(n as u8)),
    ("regular-digraphs", "N DEGREE", |[n, degree, ..]| {
        untuned::regular_digraphs(n, degree)
    }),
    ("knapsack", "THINGS LIMITS", |[a, b, ..]| {
        untuned::knapsack(a, b)
    }),
    ("masts", "SIDE PLACES", |[a, b, ..]| {
        untuned::masts(a as i32, b)
    }),
    ("exams", "EXAMS CLASSES SLOTS", |[a, b, c, _]| {
        untuned::exams(a, b, c)
    }),
];

/// The problem with a name such as `queens 8`, if there is such a family and it takes so many numbers. After `priced`, each option gets a
/// cost from 1 to 1000. After `repeated`, the last option comes twice.
///
/// # Panics
/// If the numbers make no sense for the family, such as more holes than cells.
pub fn make(name: &str) -> Option<String> {
    if let Some(plain) = name.strip_prefix("priced ") {
        return make(plain).map(|text| priced(&text));
    }
    if let Some(plain) = name.strip_prefix("repeated ") {
        let text = make(plain)?;
        return Some(format!("{text}{}\n", text.lines().last()?));
    }
    let mut words = name.split_whitespace();
    let family = words.next()?;
    let (_, parameters, write) = FAMILIES.iter().find(|it| it.0 == family)?;
    let given = words
        .map(|word| word.parse().ok())
        .collect::<Option<Vec<usize>>>()?;
    let most = parameters.split(' ').count();
    if given.len() > most || given.len() < most - parameters.matches('[').count() {
        return None;
    }
    let numbers = std::array::from_fn(|at| given.get(at).copied().unwrap_or(0));
    Some(format!("| {name}\n{}", write(numbers)))
}

/// A line for each family, with the numbers that it takes.
pub fn usage() -> impl Iterator<Item = String> {
    FAMILIES
        .iter()
        .map(|(name, parameters, _)| format!("{name} {parameters}"))
}

/// The first two lines are the comment and the items.
fn priced(text: &str) -> String {
    let mut state = 1_u64;
    let line = |(at, line): (usize, &str)| {
        state = state
            .wrapping_mul(6364136223846793005)
            .wrapping_add(1442695040888963407);
        if at < 2 {
            format!("{line}\n")
        } else {
            format!("{line} |{}\n", 1 + (state >> 33) % 1000)
        }
    };
    text.lines().enumerate().map(line).collect()
}
