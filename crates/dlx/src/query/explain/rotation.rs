//! Model rotation: from one near solution to many, without a search.
//!
//! Options that leave just one item short show that this item cannot be spared from the explanation.
//! Adding an option for it pushes others out, and if that again leaves just one item short, nor can that one.

use foldhash::HashMap;

use crate::problem::{Entry, ItemId, OptionId, Problem};
use crate::propagate::Constraints;
use crate::search::{Limits, Stop};
use crate::tuning::argument::CHOICES;

/// The one item that these options leave short, if there is just one.
fn only_short(problem: &Problem, options: &[OptionId]) -> Option<ItemId> {
    let uses = problem.uses_by(options).ok()?;
    let mut short = problem
        .items()
        .filter(|item| uses[item.index()].times < problem.items[item.index()].lo.into());
    short.next().filter(|_| short.next().is_none())
}

fn sum(entries: impl Iterator<Item = Entry>) -> u64 {
    entries.map(|entry| u64::from(entry.amount)).sum()
}

/// Marks the items that `options`, and their rotations, show to be needed. `constraints` are those of the
/// part that is searched, before any item was let off.
pub(super) fn rotate(
    problem: &Problem,
    constraints: &Constraints,
    options: Vec<OptionId>,
    needed: &mut [bool],
    limits: &Limits,
) -> Result<(), Stop> {
    let mut pending = Vec::from_iter(only_short(problem, &options).map(|item| (item, options)));
    while let Some((short, options)) = pending.pop() {
        limits.check(0)?;
        needed[short.index()] = true;
        let mut users: HashMap<ItemId, Vec<(OptionId, Entry)>> = HashMap::default();
        for &option in &options {
            problem
                .entries(option)
                .for_each(|entry| users.entry(entry.item).or_default().push((option, entry)));
        }
        let Ok(row) = constraints
            .rows
            .binary_search_by_key(&short.0, |row| row.item)
        else {
            continue;
        };
        let unused = constraints
            .members
            .get(row as u32)
            .iter()
            .map(|&it| constraints.options[it as usize]);
        for (added, choice) in unused
            .filter(|it| !options.contains(it))
            .flat_map(|it| (0..CHOICES).map(move |choice| (it, choice)))
        {
            let mut pushed = Vec::new();
            let mut has_choice = choice == 0;
            for entry in problem.entries(added) {
                let users = users.get(&entry.item).map_or(&[][..], |it| it);
                let hi = problem.items[entry.item.index()].hi;
                if hi == 1 {
                    pushed.extend(
                        users
                            .iter()
                            .filter(|it| it.1.colour.is_none() || it.1.colour != entry.colour)
                            .map(|it| it.0),
                    );
                } else if sum(users.iter().map(|it| it.1).chain([entry])) > hi {
                    pushed.push(users[choice % users.len()].0);
                    has_choice |= choice < users.len();
                }
            }
            // The exact check takes a pass over the problem, so it is made only where it may find a new item.
            let times = |item: ItemId| {
                let kept = users[&item]
                    .iter()
                    .filter(|it| !pushed.contains(&it.0))
                    .map(|it| it.1);
                sum(kept.chain(problem.entries(added).filter(|entry| entry.item == item)))
            };
            let touched = pushed
                .iter()
                .flat_map(|&option| problem.entries(option))
                .map(|entry| entry.item);
            let mut shorts =
                touched.filter(|&item| times(item) < problem.items[item.index()].lo.into());
            let is_new = shorts
                .next()
                .is_some_and(|first| !needed[first.index()] && shorts.all(|it| it == first));
            if has_choice
                && is_new
                && !pushed
                    .iter()
                    .any(|it| constraints.forced.binary_search(it).is_ok())
            {
                let next: Vec<OptionId> = options
                    .iter()
                    .copied()
                    .filter(|it| !pushed.contains(it))
                    .chain([added])
                    .collect();
                if let Some(item) = only_short(problem, &next).filter(|item| !needed[item.index()])
                {
                    reached!("model rotation");
                    needed[item.index()] = true;
                    pending.push((item, next));
                }
            }
        }
    }
    Ok(())
}
