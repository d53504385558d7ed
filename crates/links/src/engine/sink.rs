//! Where a search puts the solutions that it finds.

use std::fmt;
use std::ops::ControlFlow;

use crate::problem::OptionId;

/// A caller's function that is shown each solution.
pub type Visit<'a> = dyn FnMut(&[OptionId]) -> ControlFlow<()> + 'a;

/// Counts solutions, and shows them to a visitor if there is one.
pub struct Sink<'a> {
    /// How many it has been given.
    pub found: u64,
    /// The sink is full once `found` reaches this. A leaf kernel hands over all that it has found, so
    /// only a visitor that breaks can keep `found` from passing it.
    pub quota: u64,
    visit: Option<&'a mut Visit<'a>>,
    sorted: Vec<OptionId>,
}

impl<'a> Sink<'a> {
    /// One that only counts.
    #[inline]
    pub fn counting() -> Self {
        Self {
            found: 0,
            quota: u64::MAX,
            visit: None,
            sorted: Vec::new(),
        }
    }

    /// One that shows each solution, with its options ascending.
    #[inline]
    pub fn visiting(visit: &'a mut Visit<'a>) -> Self {
        Self {
            visit: Some(visit),
            ..Self::counting()
        }
    }

    /// Whether no more are wanted.
    #[inline]
    pub fn is_full(&self) -> bool {
        self.found >= self.quota
    }

    /// Whether solutions are wanted one by one, not only tallied.
    #[inline]
    pub fn is_visiting(&self) -> bool {
        self.visit.is_some()
    }

    /// Takes a solution, and charges the visit to a work clock. It breaks if the visitor does.
    #[inline]
    pub fn take(&mut self, chosen: &[u32], work: &mut u64) -> ControlFlow<()> {
        self.found += 1;
        if !self.is_visiting() {
            return ControlFlow::Continue(());
        }
        *work += 200 + 50 * chosen.len() as u64;
        self.show(chosen)
    }

    /// Options that are many for their range are sorted by way of a bit set.
    fn sort(&mut self, chosen: &[u32]) {
        const WORDS: usize = 32;
        let words = chosen
            .iter()
            .fold(0, |highest, &option| highest.max(option)) as usize
            / 64
            + 1;
        self.sorted.clear();
        if words > WORDS.min(chosen.len() / 4) {
            self.sorted.extend(chosen.iter().copied().map(OptionId));
            return self.sorted.sort_unstable();
        }
        let mut set = [0_u64; WORDS];
        chosen
            .iter()
            .for_each(|&option| set[option as usize / 64 % WORDS] |= 1 << (option % 64));
        for (mut word, at) in set.into_iter().take(words).zip(0..) {
            self.sorted.extend((0..word.count_ones()).map(|_| {
                let option = OptionId(64 * at + word.trailing_zeros());
                word &= word - 1;
                option
            }));
        }
    }

    #[inline(never)]
    fn show(&mut self, chosen: &[u32]) -> ControlFlow<()> {
        self.sort(chosen);
        let flow = self
            .visit
            .as_mut()
            .map_or(ControlFlow::Continue(()), |visit| visit(&self.sorted));
        if flow.is_break() {
            self.quota = self.found;
        }
        flow
    }
}

impl fmt::Debug for Sink<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sink")
            .field("found", &self.found)
            .finish_non_exhaustive()
    }
}
