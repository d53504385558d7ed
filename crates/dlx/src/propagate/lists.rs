//! Sparse matrices of whole numbers.

use std::ops::Range;

/// Lists of numbers, end to end. Each number comes with an amount.
#[derive(Clone, Debug)]
pub(crate) struct Lists {
    /// Where each list starts, and where the last ends.
    starts: Vec<u32>,
    values: Vec<u32>,
    /// Empty if all are 1.
    amounts: Vec<u32>,
}

impl Default for Lists {
    fn default() -> Self {
        Self {
            starts: vec![0],
            values: Vec::new(),
            amounts: Vec::new(),
        }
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

    /// Adds a list to some that have no amounts.
    pub fn push(&mut self, list: impl IntoIterator<Item = u32>) {
        self.values.extend(list);
        self.starts.push(self.values.len() as u32);
    }

    #[inline]
    pub fn get(&self, at: u32) -> &[u32] {
        reading!(self.span(at).len());
        &self.values[self.span(at)]
    }

    pub fn push_with_amounts(&mut self, list: impl IntoIterator<Item = (u32, u32)>) {
        for (value, amount) in list {
            if amount != 1 || !self.amounts.is_empty() {
                self.amounts.resize(self.values.len(), 1);
                self.amounts.push(amount);
            }
            self.values.push(value);
        }
        self.starts.push(self.values.len() as u32);
    }

    pub fn has_amounts(&self) -> bool {
        !self.amounts.is_empty()
    }

    /// The amounts of a list, unless all of every list are 1.
    #[inline]
    pub fn amounts(&self, at: u32) -> &[u32] {
        self.amounts.get(self.span(at)).unwrap_or(&[])
    }

    /// The numbers of a list, with their amounts.
    #[inline]
    pub fn entries(&self, at: u32) -> impl ExactSizeIterator<Item = (u32, u32)> + Clone {
        let amounts = self.amounts(at);
        self.get(at)
            .iter()
            .enumerate()
            .map(|(at, &value)| (value, amounts.get(at).copied().unwrap_or(1)))
    }

    /// Puts the largest amounts first in each list.
    pub fn sort_by_amount(&mut self) {
        for at in 0..if self.has_amounts() {
            self.len() as u32
        } else {
            0
        } {
            let mut entries = Vec::from_iter(self.entries(at));
            entries.sort_by_key(|it| std::cmp::Reverse(it.1));
            self.span(at)
                .zip(entries)
                .for_each(|(at, entry)| (self.values[at], self.amounts[at]) = entry);
        }
    }

    /// Where a list stands among all the values.
    #[inline]
    pub fn span(&self, at: u32) -> Range<usize> {
        self.starts[at as usize] as usize..self.starts[at as usize + 1] as usize
    }

    /// For each number below `count`, which of the lists `among` hold it.
    pub fn transposed(&self, count: usize, among: impl Iterator<Item = u32> + Clone) -> Self {
        let mut starts = vec![0; count + 2];
        among.clone().for_each(|at| {
            self.get(at)
                .iter()
                .for_each(|&value| starts[value as usize + 2] += 1)
        });
        (2..count + 2).for_each(|at| starts[at] += starts[at - 1]);
        let mut values = vec![0; starts[count + 1] as usize];
        let mut amounts = vec![0; if self.has_amounts() { values.len() } else { 0 }];
        for at in among {
            for (value, amount) in self.entries(at) {
                let place = &mut starts[value as usize + 1];
                values[*place as usize] = at;
                amounts
                    .get_mut(*place as usize)
                    .into_iter()
                    .for_each(|it| *it = amount);
                *place += 1;
            }
        }
        starts.pop();
        Self {
            starts,
            values,
            amounts,
        }
    }
}
