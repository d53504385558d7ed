//! A subproblem as bounds on sums of 0/1 variables, which is how clause learning and the relaxation see it.

use std::ops::Range;
use std::sync::Arc;

use foldhash::HashMap;

use crate::problem::{ItemId, Subproblem};
use crate::problem::{OptionId, Problem};

/// Lists of numbers, end to end.
#[derive(Clone, Debug)]
pub(crate) struct Lists {
    /// Where each list starts, and where the last ends.
    starts: Vec<u32>,
    values: Vec<u32>,
}

impl Default for Lists {
    fn default() -> Self {
        Self { starts: vec![0], values: Vec::new() }
    }
}

impl Lists {
    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    /// The summed length of the lists.
    pub fn size(&self) -> usize {
        self.values.len()
    }

    pub fn push(&mut self, list: impl IntoIterator<Item = u32>) {
        self.values.extend(list);
        self.starts.push(self.values.len() as u32);
    }

    #[inline]
    pub fn get(&self, at: u32) -> &[u32] {
        reading!(self.span(at).len());
        &self.values[self.span(at)]
    }

    /// Where a list stands among all the values.
    #[inline]
    pub fn span(&self, at: u32) -> Range<usize> {
        self.starts[at as usize] as usize..self.starts[at as usize + 1] as usize
    }

    /// For each number below `count`, which of the lists `among` hold it.
    pub fn transposed(&self, count: usize, among: impl Iterator<Item = u32> + Clone) -> Self {
        let mut starts = vec![0; count + 2];
        among.clone().for_each(|at| self.get(at).iter().for_each(|&value| starts[value as usize + 2] += 1));
        (2..count + 2).for_each(|at| starts[at] += starts[at - 1]);
        let mut values = vec![0; starts[count + 1] as usize];
        for at in among {
            for &value in self.get(at) {
                values[starts[value as usize + 1] as usize] = at;
                starts[value as usize + 1] += 1;
            }
        }
        starts.pop();
        Self { starts, values }
    }
}

/// An item, and how often the options that are not forced must cover it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Row {
    pub item: u32,
    pub lo: u32,
    pub hi: u32,
}

/// There is a variable for each option that may still be chosen, and after those one for each colour
/// of each item. An option implies its colours, and a colour uses its item once.
#[derive(Debug)]
pub(crate) struct Constraints {
    pub forced: Vec<OptionId>,
    /// The option of each variable that has one, ascending.
    pub options: Vec<OptionId>,
    /// Items that cannot be covered too seldom or too often have no row.
    pub rows: Vec<Row>,
    /// The rows of each variable, and the variables of each row.
    pub columns: Lists,
    pub members: Lists,
    /// The colour variables of each option's variable, and the options of each colour's.
    pub colours: Lists,
    pub users: Lists,
}

impl Constraints {
    /// The constraints of a subproblem whose forced options can stand together.
    pub fn new(problem: &Problem, part: &Subproblem) -> Self {
        let allowed = problem.options().filter(|option| part.forbidden.binary_search(option).is_err());
        Self::among(problem, part.forced.clone(), allowed, &[])
    }

    /// What is left of them when variables have these values, with no row for the items that are `implied`.
    pub fn narrowed(
        &self,
        problem: &Problem,
        value: impl Fn(u32) -> Option<bool>,
        implied: &[bool],
    ) -> Arc<Self> {
        let free = self.options.iter().zip(0..).filter(|&(_, variable)| value(variable).is_none());
        let forced = self.chosen(|variable| value(variable) == Some(true));
        Arc::new(Self::among(problem, forced, free.map(|it| *it.0), implied))
    }

    /// The subproblem that they stand for.
    pub fn assumptions(&self, problem: &Problem) -> Subproblem {
        let is_out = |option: &OptionId| {
            self.variable(*option).is_none() && self.forced.binary_search(option).is_err()
        };
        Subproblem::new().force(self.forced.iter().copied()).forbid(problem.options().filter(is_out))
    }

    fn among(
        problem: &Problem,
        forced: Vec<OptionId>,
        allowed: impl Iterator<Item = OptionId>,
        implied: &[bool],
    ) -> Self {
        let used = problem.uses_by(&forced).expect("the forced options can stand together");
        let mut rows: Vec<Row> =
            problem.items.iter().zip(0..).map(|(it, item)| Row { item, lo: it.lo, hi: it.hi }).collect();
        for (item, used) in &used {
            let row = &mut rows[item.index()];
            (row.lo, row.hi) = (row.lo.saturating_sub(used.times), row.hi.saturating_sub(used.times));
        }
        let fits = |option: &OptionId| {
            problem.entries(*option).all(|entry| {
                rows[entry.item.index()].hi > 0
                    || entry.colour.is_some() && entry.colour == used[&entry.item].colour
            }) && forced.binary_search(option).is_err()
        };
        let options: Vec<OptionId> = allowed
            .filter(|option| problem.is_choosable(option.0) && (forced.is_empty() || fits(option)))
            .collect();

        let (mut uses, mut colours) = (vec![0; rows.len()], Lists::default());
        let (mut numbers, mut coloured_items) = (HashMap::default(), Vec::new());
        for &option in &options {
            colours.push(problem.entries(option).filter_map(|entry| {
                let Some(colour) = entry.colour else {
                    uses[entry.item.index()] += 1;
                    return None;
                };
                (rows[entry.item.index()].hi > 0).then(|| {
                    *numbers.entry((entry.item, colour)).or_insert_with(|| {
                        uses[entry.item.index()] += 1;
                        coloured_items.push(entry.item);
                        (options.len() + coloured_items.len() - 1) as u32
                    })
                })
            }));
        }
        let mut places = vec![None; rows.len()];
        rows.retain(|row| {
            (row.lo > 0 || uses[row.item as usize] > row.hi) && implied.get(row.item as usize) != Some(&true)
        });
        rows.iter().zip(0..).for_each(|(row, place)| places[row.item as usize] = Some(place));
        let mut columns = Lists::default();
        for &option in &options {
            let plain = problem.entries(option).filter(|entry| entry.colour.is_none());
            columns.push(plain.filter_map(|entry| places[entry.item.index()]));
        }
        coloured_items.iter().for_each(|item| columns.push(places[item.index()]));
        let members = columns.transposed(rows.len(), 0..columns.len() as u32);
        let users = colours
            .transposed(if coloured_items.is_empty() { 0 } else { columns.len() }, 0..options.len() as u32);
        Self { forced, options, rows, columns, members, colours, users }
    }

    /// Of a value for each row, those that are not 0, by item.
    pub fn by_item<T: Default + PartialEq>(&self, by_row: impl IntoIterator<Item = T>) -> Vec<(ItemId, T)> {
        self.rows.iter().map(|row| ItemId(row.item)).zip(by_row).filter(|it| it.1 != T::default()).collect()
    }

    /// The variable of an option.
    pub fn variable(&self, option: OptionId) -> Option<u32> {
        self.options.binary_search(&option).ok().map(|at| at as u32)
    }

    /// The forced options and those whose variables are true, ascending.
    pub fn chosen(&self, is_true: impl Fn(u32) -> bool) -> Vec<OptionId> {
        let picked = self.options.iter().zip(0..).filter(|&(_, variable)| is_true(variable));
        let mut chosen: Vec<OptionId> =
            picked.map(|(&option, _)| option).chain(self.forced.iter().copied()).collect();
        chosen.sort_unstable();
        chosen
    }

    /// The work of building these, or of one careful pass over them.
    pub fn work(&self) -> u64 {
        (40 * self.columns.size() + 100 * (self.columns.len() + self.rows.len())) as u64
    }
}
