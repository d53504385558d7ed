//! Sparse matrices of whole numbers, in compressed rows. Most have no amounts but 1, and then store none.

use std::cmp::Reverse;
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

    /// Adds a list, where no list has amounts.
    pub fn push(&mut self, list: impl IntoIterator<Item = u32>) {
        self.values.extend(list);
        self.end_list();
    }

    /// Adds a number to the list that [`end_list`](Self::end_list) will close, where no list has amounts.
    #[inline]
    pub fn push_value(&mut self, value: u32) {
        self.values.push(value);
    }

    #[inline]
    pub fn end_list(&mut self) {
        self.starts.push(self.values.len() as u32);
    }

    #[inline]
    pub fn get(&self, at: u32) -> &[u32] {
        reading!(self.span(at).len());
        &self.values[self.span(at)]
    }

    /// Adds a list of numbers, each with its amount.
    pub fn push_with_amounts(&mut self, list: impl IntoIterator<Item = (u32, u32)>) {
        for (value, amount) in list {
            if amount != 1 || self.has_amounts() {
                // At the first amount that is not 1, this fills in all the earlier ones.
                self.amounts.resize(self.values.len(), 1);
                self.amounts.push(amount);
            }
            self.values.push(value);
        }
        self.end_list();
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
        if !self.has_amounts() {
            return;
        }
        for list in 0..self.len() as u32 {
            let mut entries: Vec<(u32, u32)> = self.entries(list).collect();
            entries.sort_by_key(|&(_, amount)| Reverse(amount));
            for (at, (value, amount)) in self.span(list).zip(entries) {
                self.values[at] = value;
                self.amounts[at] = amount;
            }
        }
    }

    /// Where a list stands among all the values.
    #[inline]
    pub fn span(&self, at: u32) -> Range<usize> {
        self.starts[at as usize] as usize..self.starts[at as usize + 1] as usize
    }

    /// For each number below `count`, which of the lists `among` hold it.
    pub fn transposed(&self, count: usize, among: impl Iterator<Item = u32> + Clone) -> Self {
        // This is a counting sort. The counts are kept two places up, so their running sums leave each start one place up.
        let mut starts = vec![0; count + 2];
        for list in among.clone() {
            for &value in self.get(list) {
                starts[value as usize + 2] += 1;
            }
        }
        for at in 2..count + 2 {
            starts[at] += starts[at - 1];
        }

        // Filling a list moves its start on to its end, which is the start of the next list in the right place.
        let mut values = vec![0; starts[count + 1] as usize];
        let mut amounts = if self.has_amounts() {
            vec![0; values.len()]
        } else {
            Vec::new()
        };
        for list in among {
            for (value, amount) in self.entries(list) {
                let place = &mut starts[value as usize + 1];
                values[*place as usize] = list;
                if let Some(slot) = amounts.get_mut(*place as usize) {
                    *slot = amount;
                }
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
