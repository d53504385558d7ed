//! Model rotation (Marques-Silva and Lynce, 2011): from one near solution to many, without a search.
//!
//! Options that leave just one item short show that this item cannot be spared from the explanation.
//! Adding an option for it pushes others out. If that again leaves just one item short, then that
//! item cannot be spared either.

use foldhash::HashMap;

use crate::problem::{Entry, ItemId, OptionId, Problem};
use crate::propagate::Constraints;
use crate::search::{Limits, Stop};
use crate::tuning::argument::CHOICES;

/// Marks the items that `options`, and their rotations, show to be needed. `constraints` are those of the
/// part that is searched, before any item was let off.
pub(super) fn rotate(
    problem: &Problem,
    constraints: &Constraints,
    options: Vec<OptionId>,
    needed: &mut [bool],
    limits: &Limits,
) -> Result<(), Stop> {
    let Some(short) = only_short(problem, &options) else {
        return Ok(());
    };
    let mut pending = vec![(short, options)];
    while let Some((short, options)) = pending.pop() {
        limits.check(0)?;
        needed[short.index()] = true;
        let Ok(row) = constraints
            .rows
            .binary_search_by_key(&short.0, |row| row.item)
        else {
            continue;
        };

        let near = NearSolution::new(problem, &options);
        for &variable in constraints.members.get(row as u32) {
            let added = constraints.options[variable as usize];
            if options.contains(&added) {
                continue;
            }
            for choice in 0..CHOICES {
                if let Some(next) = near.rotated(added, choice, &constraints.forced, needed)
                    && let Some(item) = only_short(problem, &next)
                    && !needed[item.index()]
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

/// The one item that these options leave short, if there is just one and they overuse none.
fn only_short(problem: &Problem, options: &[OptionId]) -> Option<ItemId> {
    let uses = problem.uses_by(options).ok()?;
    let is_short = |item: &ItemId| uses[item.index()].times < problem.items[item.index()].lo.into();
    let mut short = problem.items().filter(is_short);
    let first = short.next()?;
    let second = short.next();
    second.is_none().then_some(first)
}

/// Options that leave one item short.
struct NearSolution<'a> {
    problem: &'a Problem,
    options: &'a [OptionId],
    /// For each item, those of the options that use it.
    users: HashMap<ItemId, Vec<User>>,
}

/// An option, with its entry for some item.
struct User {
    option: OptionId,
    entry: Entry,
}

impl<'a> NearSolution<'a> {
    fn new(problem: &'a Problem, options: &'a [OptionId]) -> Self {
        let mut users: HashMap<ItemId, Vec<User>> = HashMap::default();
        for &option in options {
            for entry in problem.entries(option) {
                users
                    .entry(entry.item)
                    .or_default()
                    .push(User { option, entry });
            }
        }
        Self {
            problem,
            options,
            users,
        }
    }

    fn users_of(&self, item: ItemId) -> &[User] {
        self.users.get(&item).map_or(&[], Vec::as_slice)
    }

    /// The options once one is `added`, if they seem to leave just one item short, and that is not
    /// yet known to be `needed`. The exact check takes a pass over the problem, so it is only made on these.
    fn rotated(
        &self,
        added: OptionId,
        choice: usize,
        forced: &[OptionId],
        needed: &[bool],
    ) -> Option<Vec<OptionId>> {
        let pushed = self.pushed_out(added, choice)?;
        let short = self.only_newly_short(added, &pushed)?;
        let is_forced = |option: &OptionId| forced.binary_search(option).is_ok();
        if needed[short.index()] || pushed.iter().any(is_forced) {
            return None;
        }

        let kept = self
            .options
            .iter()
            .filter(|option| !pushed.contains(option));
        Some(kept.copied().chain([added]).collect())
    }

    /// The options that must go to make room for one that is `added`.
    ///
    /// Where an item that takes several options is full, `choice` says which of them goes. The
    /// result is `None` if that would only repeat an earlier choice.
    fn pushed_out(&self, added: OptionId, choice: usize) -> Option<Vec<OptionId>> {
        let mut pushed = Vec::new();
        let mut is_new_choice = choice == 0;
        for entry in self.problem.entries(added) {
            let users = self.users_of(entry.item);
            let hi = self.problem.items[entry.item.index()].hi;
            if hi == 1 {
                for user in users {
                    let has_same_colour =
                        entry.colour.is_some() && user.entry.colour == entry.colour;
                    if !has_same_colour {
                        pushed.push(user.option);
                    }
                }
            } else if total(users.iter().map(|user| user.entry)) + u64::from(entry.amount) > hi {
                pushed.push(users[choice % users.len()].option);
                is_new_choice |= choice < users.len();
            }
        }
        is_new_choice.then_some(pushed)
    }

    /// Of the items of the options that are `pushed` out, the one that is then short, if there is just one.
    fn only_newly_short(&self, added: OptionId, pushed: &[OptionId]) -> Option<ItemId> {
        let is_short = |&item: &ItemId| {
            let kept = self
                .users_of(item)
                .iter()
                .filter(|user| !pushed.contains(&user.option));
            let new = self
                .problem
                .entries(added)
                .filter(|entry| entry.item == item);
            let times = total(kept.map(|user| user.entry)) + total(new);
            times < self.problem.items[item.index()].lo.into()
        };
        let entries = pushed
            .iter()
            .flat_map(|&option| self.problem.entries(option));
        let mut short = entries.map(|entry| entry.item).filter(is_short);
        let first = short.next()?;
        short.all(|item| item == first).then_some(first)
    }
}

/// The sum of the amounts of some entries.
fn total(entries: impl Iterator<Item = Entry>) -> u64 {
    entries.map(|entry| u64::from(entry.amount)).sum()
}
