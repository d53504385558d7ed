//! Clique cuts: of some options that conflict in pairs, at most one is taken.
//!
//! Two options conflict if their amounts do not fit a row together, or their colours disagree. So these are also the rows that link
//! colours ("served from a depot" or "depot closed"), and the implied bounds of a large amount ("in a class" or "class cancelled").

use super::Point;
use crate::propagate::{Constraints, Cut, Use};
use crate::tuning::cuts::{LEAST_VIOLATION, MOST_WORK};

/// Tells which options conflict with one that is marked.
struct Conflicts<'a> {
    constraints: &'a Constraints,
    /// For each row: the option that was last marked in it, the room that this leaves, and its colour.
    marks: Vec<(u32, u64, Option<u32>)>,
    work: u64,
}

impl Conflicts<'_> {
    /// Keeps those of the candidates that conflict with an option.
    fn keep(&mut self, option: u32, candidates: &mut Vec<u32>) {
        let Self {
            constraints,
            marks,
            work,
        } = self;
        for Use {
            row,
            amount,
            colour,
        } in constraints.uses(option)
        {
            marks[row as usize] = (
                option,
                constraints.rows[row as usize].hi - u64::from(amount),
                colour,
            );
        }
        let mut clashes = |it: Use| {
            let (owner, room, colour) = marks[it.row as usize];
            *work += 6;
            owner == option && room < it.amount.into() && (colour.is_none() || colour != it.colour)
        };
        candidates.retain(|&other| other != option && constraints.uses(other).any(&mut clashes));
    }

    /// The options that conflict with one, of those that `members` gives for each row, by falling amount.
    fn of<I: Iterator<Item = (u32, u32)>>(
        &mut self,
        option: u32,
        members: impl Fn(u32) -> I,
    ) -> Vec<u32> {
        let mut found = Vec::new();
        for Use {
            row,
            amount,
            colour,
        } in self.constraints.uses(option)
        {
            let room = self.constraints.rows[row as usize].hi - u64::from(amount);
            for (other, _) in members(row)
                .take_while(|it| room < it.1.into())
                .filter(|it| Some(it.0) != colour)
            {
                found.extend(
                    self.constraints
                        .options_of(&other)
                        .iter()
                        .filter(|&&it| it != option),
                );
            }
        }
        self.work += 100 + 25 * found.len() as u64;
        found.sort_unstable();
        found.dedup();
        found
    }
}

/// From each option that is not 0 it grows a clique, greedily: first by value, and then, if that is broken, by reduced cost.
pub(super) fn separate(point: &Point<'_>, work: &mut u64) -> Vec<Cut> {
    let constraints = point.constraints();
    let value = |variable: u32| point.values.get(variable as usize).copied().unwrap_or(1.0);
    let mut conflicts = Conflicts {
        constraints,
        marks: vec![(u32::MAX, 0, None); constraints.rows.len()],
        work: 0,
    };
    let in_use = (0..constraints.columns.len() as u32).filter(|&it| value(it) > 0.0);
    let mut support = constraints
        .columns
        .transposed(constraints.rows.len(), in_use);
    support.sort_by_amount();
    let mut seeds = Vec::from_iter((0..point.values.len() as u32).filter(|&it| value(it) > 0.0));
    seeds.sort_by(|&a, &b| (value(a) - 0.5).abs().total_cmp(&(value(b) - 0.5).abs()));
    let mut cuts = Vec::new();
    let mut seen = foldhash::HashSet::default();
    for seed in seeds {
        if conflicts.work > MOST_WORK {
            break;
        }
        let mut clique = vec![seed];
        let mut candidates = conflicts.of(seed, |row| support.entries(row));
        candidates.retain(|&it| value(it) > 0.0);
        candidates.sort_by(|&a, &b| value(b).total_cmp(&value(a)));
        let grow =
            |clique: &mut Vec<u32>, mut candidates: Vec<u32>, conflicts: &mut Conflicts<'_>| {
                while let Some(&next) = candidates
                    .first()
                    .filter(|_| conflicts.work < 2 * MOST_WORK)
                {
                    clique.push(next);
                    conflicts.keep(next, &mut candidates);
                }
            };
        grow(&mut clique, candidates, &mut conflicts);
        clique.sort_unstable();
        if clique.iter().map(|&it| value(it)).sum::<f64>() > 1.0 + 2.0 * LEAST_VIOLATION
            && seen.insert(clique.clone())
        {
            reached!("clique cut");
            let mut others = conflicts.of(seed, |row| constraints.members.entries(row));
            others.retain(|&it| point.state.value(it).is_none());
            clique
                .iter()
                .for_each(|&member| conflicts.keep(member, &mut others));
            others.sort_by_key(|&it| point.reduced[it as usize]);
            grow(&mut clique, others, &mut conflicts);
            cuts.push(Cut::new(
                clique.into_iter().map(|it| (it, 1)).collect(),
                0,
                1,
            ));
        }
    }
    *work += conflicts.work + constraints.work() / 8;
    cuts
}
