//! Langford pairs, with the index API: arrange 1, 1, 2, 2, ..., n, n so that k numbers lie between the two k's.

use dlx_solver::{Builder, Solver};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let n: usize = match std::env::args().nth(1) {
        Some(argument) => argument.parse()?,
        None => 8,
    };
    let mut builder = Builder::new();
    let slots: Vec<_> = (0..2 * n).map(|_| builder.primary()).collect();
    // Options are numbered in the order of adding, so a list is all it takes to decode them.
    let mut meanings = Vec::new();
    for k in 1..=n {
        let number = builder.primary();
        for left in 0..2 * n - k - 1 {
            builder.option([number, slots[left], slots[left + k + 1]])?;
            meanings.push((k, left));
        }
    }
    let problem = builder.build();

    let mut solver = Solver::new();
    solver.set_threads(0);
    let count = solver.count(&problem)?;
    println!("{count} arrangements, mirror images included");
    if let Some(solution) = solver.first(&problem)? {
        let mut row = vec![0; 2 * n];
        for option in solution {
            let (k, left) = meanings[option.index()];
            row[left] = k;
            row[left + k + 1] = k;
        }
        println!("{row:?}");
    }
    Ok(())
}
