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

struct Family {
    name: &'static str,
    /// The numbers that it takes. A number in brackets may be left out, and is then 0.
    parameters: &'static str,
    /// Makes a problem from those numbers.
    write: fn([usize; 4]) -> String,
}

const fn family(
    name: &'static str,
    parameters: &'static str,
    write: fn([usize; 4]) -> String,
) -> Family {
    Family {
        name,
        parameters,
        write,
    }
}

const FAMILIES: [Family; 42] = [
    family(
        "pentominoes",
        "ROWS COLUMNS [LAYERS]",
        |[rows, columns, layers, _]| tilings::pentominoes([rows, columns, layers.max(1)]).end(),
    ),
    family(
        "y-tiling",
        "ROWS COLUMNS [LAYERS]",
        |[rows, columns, layers, _]| {
            tilings::filled(tilings::Y, [rows, columns, layers.max(1)]).end()
        },
    ),
    family("dominoes", "ROWS COLUMNS", |[rows, columns, ..]| {
        tilings::filled("##", [rows, columns, 1]).end()
    }),
    family("y-square", "N", |[n, ..]| {
        tilings::square(tilings::Y, n).end()
    }),
    family("t-square", "N", |[n, ..]| {
        tilings::square("###/.#.", n).end()
    }),
    family("bars", "N LENGTH", |[n, length, ..]| {
        tilings::square(&"#".repeat(length), n).end()
    }),
    family("mutilated", "N", |[n, ..]| tilings::mutilated(n).end()),
    family("dominosa", "N SEED", |[n, seed, ..]| {
        tilings::dominosa(n, seed).end()
    }),
    family("queens", "N", |[n, ..]| classic::queens(n).end()),
    family("langford", "N", |[n, ..]| classic::langford(n).end()),
    family("partitions", "N", |[n, ..]| classic::partitions(n).end()),
    family("transversals", "N", |[n, ..]| {
        classic::transversals(n).end()
    }),
    family("assignment", "N", |[n, ..]| classic::assignment(n).end()),
    family(
        "grid-colourings",
        "ROWS COLUMNS COLOURS",
        |[rows, columns, colours, _]| classic::grid_colourings(rows, columns, colours).end(),
    ),
    family("queen-domination", "N QUEENS", |[n, queens, ..]| {
        classic::queen_domination(n, queens).end()
    }),
    family("three-in-line", "N", |[n, ..]| {
        classic::three_in_line(n).end()
    }),
    family("triples", "N", |[n, ..]| classic::design(n, 3, None).end()),
    family("design", "POINTS SIZE TIMES", |[points, size, times, _]| {
        classic::design(points, size, Some(times)).end()
    }),
    family("rounds", "TEAMS ROUNDS", |[teams, rounds, ..]| {
        classic::rounds(teams, rounds).end()
    }),
    family(
        "colouring",
        "VERTICES EDGES COLOURS SEED",
        |[vertices, edges, colours, seed]| classic::colouring(vertices, edges, colours, seed).end(),
    ),
    family("latin", "N", |[n, ..]| completion::latin(n, &[]).end()),
    family("quasigroup", "N HOLES SEED", |[n, holes, seed, _]| {
        completion::quasigroup(n, holes, seed).end()
    }),
    family("sudoku", "BOX PERCENT SEED", |[side, percent, seed, _]| {
        completion::sudoku(side, percent, seed).end()
    }),
    family(
        "rota",
        "PEOPLE DAYS SEED [SHORT]",
        |[people, days, seed, short]| plans::rota(people, days, seed, short > 0).end(),
    ),
    family(
        "timetable",
        "CLASSES PERCENT SEED",
        |[classes, percent, seed, _]| plans::timetable(classes, percent, seed).end(),
    ),
    family(
        "ward",
        "NURSES PERCENT SEED",
        |[nurses, percent, seed, _]| plans::ward(nurses, percent, seed).end(),
    ),
    family("roster", "NURSES WEEKS SEED", |[nurses, weeks, seed, _]| {
        roster::roster(nurses, weeks, seed).end()
    }),
    family("projects", "STUDENTS SEED", |[n, seed, ..]| {
        plans::projects(n, seed).end()
    }),
    family(
        "depots",
        "CUSTOMERS SITES SEED",
        |[customers, sites, seed, _]| plans::depots(customers, sites, seed).end(),
    ),
    family(
        "machines",
        "JOBS MACHINES SEED",
        |[jobs, machines, seed, _]| plans::machines(jobs, machines, seed).end(),
    ),
    family("auction", "GOODS BIDS SEED", |[goods, bids, seed, _]| {
        plans::auction(goods, bids, seed).end()
    }),
    family("season", "TEAMS SEED", |[n, seed, ..]| {
        plans::season(n, seed).end()
    }),
    family("districts", "COUNT SIZE SEED", |[count, size, seed, _]| {
        plans::districts(count, size, seed).end()
    }),
    family("league", "TEAMS ROUNDS", |[teams, rounds, ..]| {
        awkward::league(teams, rounds).end()
    }),
    family(
        "odd-hours",
        "PEOPLE DAYS SEED",
        |[people, days, seed, _]| awkward::odd_hours(people, days, seed).end(),
    ),
    family(
        "overtime",
        "JOBS MACHINES SEED",
        |[jobs, machines, seed, _]| awkward::overtime(jobs, machines, seed).end(),
    ),
    family("edge-colourings", "N", |[n, ..]| {
        untuned::edge_colourings(n)
    }),
    family("costas", "N", |[n, ..]| untuned::costas(n as u8)),
    family("regular-digraphs", "N DEGREE", |[n, degree, ..]| {
        untuned::regular_digraphs(n, degree)
    }),
    family("knapsack", "THINGS LIMITS", |[things, limits, ..]| {
        untuned::knapsack(things, limits)
    }),
    family("masts", "SIDE PLACES", |[side, places, ..]| {
        untuned::masts(side as i32, places)
    }),
    family(
        "exams",
        "EXAMS CLASSES SLOTS",
        |[exams, classes, slots, _]| untuned::exams(exams, classes, slots),
    ),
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
    let family_name = words.next()?;
    let family = FAMILIES.iter().find(|family| family.name == family_name)?;
    let given = words
        .map(|word| word.parse().ok())
        .collect::<Option<Vec<usize>>>()?;

    let most = family.parameters.split(' ').count();
    let optional = family.parameters.matches('[').count();
    if given.len() > most || given.len() < most - optional {
        return None;
    }

    let mut numbers = [0; 4];
    numbers[..given.len()].copy_from_slice(&given);
    let text = (family.write)(numbers);
    Some(format!("| {name}\n{text}"))
}

/// A line for each family, with the numbers that it takes.
pub fn usage() -> impl Iterator<Item = String> {
    FAMILIES
        .iter()
        .map(|family| format!("{} {}", family.name, family.parameters))
}

/// Gives each option a cost, from the linear congruential generator of Knuth's MMIX.
fn priced(text: &str) -> String {
    const MULTIPLIER: u64 = 6364136223846793005;
    const INCREMENT: u64 = 1442695040888963407;
    /// The comment and the items come before the options.
    const HEADER_LINES: usize = 2;

    let mut state = 1_u64;
    let mut priced = String::new();
    for (at, line) in text.lines().enumerate() {
        state = state.wrapping_mul(MULTIPLIER).wrapping_add(INCREMENT);
        if at < HEADER_LINES {
            priced += &format!("{line}\n");
        } else {
            let cost = 1 + (state >> 33) % 1000;
            priced += &format!("{line} |{cost}\n");
        }
    }
    priced
}
