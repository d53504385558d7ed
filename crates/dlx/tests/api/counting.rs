//! Counts beyond listing, and samples.

use std::collections::HashMap;

use dlx_solver::{Builder, Count, Limits, Method, Solver};

use crate::{dominoes, engines, exact, langford};

#[test]
fn counts_are_exact_at_any_size() {
    let mut choose = Builder::new();
    let item = choose.primary_between(30..=30).unwrap();
    for _ in 0..70 {
        choose.option([item]).unwrap();
    }
    let pairs = |items: usize| exact(items, (0..2 * items).map(|option| [option / 2]));
    let cases = [
        (pairs(64), "18446744073709551616"),
        (pairs(130), "1361129467683753853853498429727072845824"),
        (choose.build(), "55347740058143507128"),
        (dominoes(12, 12), "53060477521960000"),
    ];
    for (problem, expected) in cases {
        for mut solver in engines() {
            for method in [Method::Auto, Method::Memo] {
                assert_eq!(
                    solver
                        .set_method(method)
                        .count(&problem)
                        .unwrap()
                        .to_string(),
                    expected
                );
                assert!(solver.take_stats().remembered);
            }
        }
    }
}

/// The frontier is wide here, so the turns of that technique end in the middle of a layer.
#[test]
fn a_count_takes_the_same_work_in_each_run() {
    let problem = langford(16);
    let work = || {
        let mut solver = Solver::new();
        solver.set_limits(Limits::new().work(60_000_000));
        assert!(solver.count(&problem).is_err());
        solver.stats().work
    };
    let first = work();
    assert_eq!([work(), work()], [first, first]);
}

#[test]
fn a_full_table_evicts_and_goes_on() {
    let nodes = |memory| {
        let mut solver = Solver::new();
        assert_eq!(
            solver
                .set_method(Method::Memo)
                .set_memory(memory)
                .count(&dominoes(8, 8))
                .unwrap(),
            12_988_816
        );
        solver.stats().nodes
    };
    assert!(nodes(8 << 10) > nodes(1 << 20));
}

#[test]
fn counts_parse_add_and_compare_across_sizes() {
    let mut count: Count = u128::MAX.to_string().parse().unwrap();
    let small = count.clone();
    count += &1.into();
    assert_eq!(count.to_string(), "340282366920938463463374607431768211456");
    assert!(count > small && count.to_u64().is_none());
    count *= &Count::ZERO;
    assert_eq!(count, Count::ZERO);
    assert!(
        ["", "-1", "+1", "1_0", "1e3"]
            .iter()
            .all(|text| text.parse::<Count>().is_err())
    );
}

/// One branch at the root has 1 solution and the other 27, so a random descent would give the lone
/// one half of the time.
#[test]
fn samples_are_uniform_and_independent_on_a_lopsided_tree() {
    let singles = (1..4).flat_map(|item| [vec![item], vec![item], vec![item]]);
    let problem = exact(4, [vec![0, 1, 2, 3], vec![0]].into_iter().chain(singles));
    for mut solver in engines() {
        let drawn: Vec<_> = solver
            .sample(&problem, 9)
            .unwrap()
            .take(28_000)
            .map(Result::unwrap)
            .collect();
        let chi_square = |cells: HashMap<_, f64>, kinds: usize| {
            let expected = cells.values().sum::<f64>() / kinds as f64;
            assert_eq!(cells.len(), kinds);
            cells
                .values()
                .map(|seen| (seen - expected).powi(2) / expected)
                .sum::<f64>()
        };
        let tally = |length| {
            let mut cells = HashMap::new();
            for run in drawn.chunks(length) {
                *cells.entry(run).or_default() += 1.0;
            }
            cells
        };
        // The 99.9th percentiles for 27 and 783 degrees of freedom.
        assert!(chi_square(tally(1), 28) < 55.5);
        assert!(chi_square(tally(2), 28 * 28) < 911.0);
        let with_little_memory: Vec<_> = solver
            .set_memory(0)
            .sample(&problem, 9)
            .unwrap()
            .take(50)
            .map(Result::unwrap)
            .collect();
        assert_eq!(with_little_memory, drawn[..50]);
    }
}
