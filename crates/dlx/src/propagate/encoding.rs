//! What a propagator starts from: the rows that it counts, the rows that are clauses, and the literals that hold at once.

use super::clauses::{Clauses, Literal, PERMANENT};
use super::{Constraints, Lists, Row};

/// For each literal, the rows that need a sum to count it. "At most one" and "at least one" need none.
pub(super) fn counted_rows(constraints: &Constraints) -> Lists {
    let Constraints { rows, columns, .. } = constraints;
    let counts_true = |&(row, _): &(u32, u32)| {
        let Row { hi, reach, .. } = rows[row as usize];
        hi > 1 && hi < reach
    };
    let counts_false = |&(row, _): &(u32, u32)| rows[row as usize].lo > 1;

    let mut counted = Lists::default();
    for variable in 0..columns.len() as u32 {
        let column = columns.entries(variable);
        counted.push_with_amounts(column.clone().filter(counts_true));
        counted.push_with_amounts(column.filter(counts_false));
    }
    counted
}

/// The clauses for "at least one", and those that tie colours to their options.
pub(super) fn initial_clauses(constraints: &Constraints) -> Clauses {
    let variables = constraints.columns.len();
    let mut clauses = Clauses::new(variables);
    let mut clause = Vec::new();
    let taken = |&variable: &u32| Literal::new(variable, true);

    for (at, row) in (0..).zip(&constraints.rows) {
        if row.lo == 1 && constraints.members.span(at).len() > 1 {
            clause.clear();
            clause.extend(constraints.members.get(at).iter().map(taken));
            clauses.add(&clause, PERMANENT);
        }
    }

    // A colour is in use exactly if one of its options is.
    for colour in constraints.options.len() as u32..variables as u32 {
        let in_use = Literal::new(colour, true);
        clause.clear();
        clause.push(!in_use);
        clause.extend(constraints.users.get(colour).iter().map(taken));
        clauses.add(&clause, PERMANENT);
        for &option in &clause[1..] {
            clauses.add(&[!option, in_use], PERMANENT);
        }
    }
    clauses
}

/// The variables that a row cannot do without. `None` if some row is short even with all of its variables.
pub(super) fn initial_units(constraints: &Constraints) -> Option<Vec<Literal>> {
    let mut units = Vec::new();
    for (at, row) in (0..).zip(&constraints.rows) {
        if row.lo == 0 {
            continue;
        }
        let spare = row.reach.checked_sub(row.lo.into())?;
        for (variable, amount) in constraints.members.entries(at) {
            if u64::from(amount) <= spare {
                break;
            }
            units.push(Literal::new(variable, true));
        }
    }
    Some(units)
}
