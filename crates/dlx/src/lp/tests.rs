//! The factors and the simplex method by themselves. Elsewhere a fault in them would only show as slowness.

use std::sync::Arc;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::columns::Columns;
use super::factor::Factor;
use super::simplex::{LpStatus, Simplex};
use super::sparse::Vector;

fn columns(dense: &[Vec<f64>]) -> Columns {
    let mut columns = Columns::default();
    for column in dense {
        let entries = (0..).zip(column.iter().copied());
        columns.push(entries.filter(|&(_, value)| value != 0.0));
    }
    columns
}

/// Columns of ones for one seed in three, and else of small whole numbers of either sign.
fn random_columns(rows: usize, count: usize, seed: u64, random: &mut ChaCha8Rng) -> Vec<Vec<f64>> {
    let mut entry = || match random.random_ratio(3, rows.max(4) as u32) {
        true if seed.is_multiple_of(3) => 1.0,
        true => f64::from(random.random_range(-4..=9)),
        false => 0.0,
    };
    (0..count)
        .map(|_| (0..rows).map(|_| entry()).collect())
        .collect()
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

#[test]
fn solves_leave_no_residual_before_or_after_updates() {
    for seed in 0..150 {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let rows = 1 + seed as usize % 90;
        let mut dense = random_columns(rows, 2 * rows, seed, &mut random);
        let matrix = columns(&dense);
        dense.extend((0..rows).map(|slack| (0..rows).map(|row| f64::from(row == slack)).collect()));
        // Too few or too many, and often dependent.
        let candidates = Vec::from_iter((0..3 * rows as u32).filter(|_| random.random_ratio(1, 3)));
        let mut factor = Factor::default();
        let mut basis = factor.new_basis(&matrix, rows, &candidates, &mut 0);
        for _ in 0..12 {
            let entering = random.random_range(0..dense.len());
            let mut solved = Vector::new(rows);
            solved.add(
                1.0,
                factor
                    .positions
                    .iter()
                    .copied()
                    .zip(dense[entering].iter().copied()),
            );
            factor.forward(&mut solved);
            for (row, wanted) in dense[entering].iter().enumerate() {
                let found: f64 = basis
                    .iter()
                    .zip(&solved.values)
                    .map(|(&it, x)| dense[it as usize][row] * x)
                    .sum();
                assert!((found - wanted).abs() < 1e-7, "B x = a, seed {seed}");
            }
            let position = random.random_range(0..rows);
            let mut inverse = Vector::new(rows);
            inverse.add_at(position as u32, 1.0);
            factor.backward(&mut inverse);
            let by_row = Vec::from_iter(
                factor
                    .positions
                    .iter()
                    .map(|&at| inverse.values[at as usize]),
            );
            for (at, &variable) in basis.iter().enumerate() {
                let found = dot(&by_row, &dense[variable as usize]);
                assert!(
                    (found - f64::from(at == position)).abs() < 1e-7,
                    "y B = e, seed {seed}"
                );
            }
            if let Some(leaving) = (0..rows).find(|&at| solved.values[at].abs() > 0.5) {
                factor.update(leaving, &solved);
                basis[leaving] = entering as u32;
            }
        }
    }
}

fn solved(dense: &[Vec<f64>], sums: &[[f64; 2]], costs: &[f64]) -> (Simplex, LpStatus) {
    let mut simplex = Simplex::new(Arc::new(columns(dense)), sums);
    simplex.costs[..costs.len()].copy_from_slice(costs);
    for variable in 0..costs.len() as u32 {
        simplex.set(variable, None);
    }
    simplex.refresh();
    let status = simplex.run(1 << 32, f64::INFINITY);
    (simplex, status)
}

#[test]
fn known_optima() {
    // A knapsack takes the two best for their weight, and two thirds of the next.
    let (knapsack, _) = solved(
        &[vec![10.0], vec![20.0], vec![30.0]],
        &[[0.0, 50.0]],
        &[-60.0, -100.0, -120.0],
    );
    assert!((knapsack.objective() + 240.0).abs() < 1e-9);
    // The edges of a pentagon cover its corners by halves.
    let edges = Vec::from_iter(
        (0..5).map(|edge| Vec::from_iter((0..5).map(|at| f64::from((at + 5 - edge) % 5 < 2)))),
    );
    let (pentagon, _) = solved(&edges, &[[1.0, 2.0]; 5], &[1.0; 5]);
    assert!((pentagon.objective() - 2.5).abs() < 1e-9 && pentagon.support().len() == 5);
}

/// An optimum is feasible, and its prices give a bound that is equal to it. A ray gives a positive bound with no costs.
#[test]
fn every_outcome_has_its_certificate() {
    let mut outcomes = [0; 2];
    for seed in 0..400 {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let rows = 1 + seed as usize % 40;
        let dense = random_columns(rows, 3 * rows, seed, &mut random);
        let range = |_| [random.random_range(0..3), random.random_range(0..2)].map(f64::from);
        let sums = Vec::from_iter((0..rows).map(range).map(|[lo, more]| [lo, lo + more]));
        let costs = Vec::from_iter(dense.iter().map(|_| random.random_range(-1.0..1.0)));
        let bound = |prices: &[f64], unit: f64| {
            let rows: f64 = prices
                .iter()
                .zip(&sums)
                .map(|(price, [lo, hi])| (price * lo).min(price * hi))
                .sum();
            rows + dense
                .iter()
                .zip(&costs)
                .map(|(it, cost)| (unit * cost - dot(it, prices)).min(0.0))
                .sum::<f64>()
        };
        let (mut simplex, status) = solved(&dense, &sums, &costs);
        outcomes[usize::from(status == LpStatus::Optimal)] += 1;
        if status != LpStatus::Optimal {
            assert!(
                status == LpStatus::Infeasible && bound(&simplex.ray(), 0.0) > 1e-9,
                "seed {seed}"
            );
            continue;
        }
        let support = simplex.support();
        let total = |of: &dyn Fn(usize) -> f64| {
            support
                .iter()
                .map(|&(at, x)| x * of(at as usize))
                .sum::<f64>()
        };
        assert!(support.iter().all(|it| it.1 < 1.0 + 1e-6), "seed {seed}");
        for (row, [lo, hi]) in sums.iter().enumerate() {
            assert!(
                (lo - 1e-4..hi + 1e-4).contains(&total(&|at| dense[at][row])),
                "seed {seed}"
            );
        }
        for value in [total(&|at| costs[at]), bound(&simplex.prices(), 1.0)] {
            assert!((value - simplex.objective()).abs() < 1e-5, "seed {seed}");
        }
    }
    assert!(outcomes.iter().all(|&count| count > 50), "{outcomes:?}");
}
