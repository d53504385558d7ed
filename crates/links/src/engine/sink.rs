//! Where a search puts the solutions that it finds.

use std::fmt;
use std::ops::ControlFlow;

use crate::problem::OptionId;

/// The work of showing a solution to a visitor, and the further work for each of its options.
const VISIT_WORK: u64 = 200;
const VISIT_WORK_PER_OPTION: u64 = 50;

/// The most words in a bit set that is used to sort a solution.
const SORT_WORDS: usize = 32;
/// A bit set beats an ordinary sort if it has at least so many options to a word.
const OPTIONS_PER_WORD: usize = 4;

/// A caller's function that is shown each solution.
pub type Visit<'a> = dyn FnMut(&[OptionId]) -> ControlFlow<()> + 'a;

/// Counts solutions, and shows them to a visitor if there is one.
pub struct Sink<'a> {
    /// How many it has been given.
    pub found: u64,
    /// The sink is full once `found` reaches this. A leaf kernel hands over all that it has found,
    /// so only a visitor that breaks can keep `found` from passing it.
    pub quota: u64,
    visit: Option<&'a mut Visit<'a>>,
    /// The solution that is being shown.
    sorted: Vec<OptionId>,
}

impl<'a> Sink<'a> {
    /// A sink that only counts.
    #[inline]
    pub fn counting() -> Self {
        Self {
            found: 0,
            quota: u64::MAX,
            visit: None,
            sorted: Vec::new(),
        }
    }

    /// A sink that shows each solution, with its options ascending.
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
        *work += VISIT_WORK + VISIT_WORK_PER_OPTION * chosen.len() as u64;
        self.show(chosen)
    }

    /// Puts the options into `sorted`, ascending.
    fn sort(&mut self, chosen: &[u32]) {
        let highest = chosen.iter().copied().fold(0, u32::max);
        let words = highest as usize / 64 + 1;
        self.sorted.clear();
        if words > SORT_WORDS.min(chosen.len() / OPTIONS_PER_WORD) {
            self.sorted.extend(chosen.iter().copied().map(OptionId));
            self.sorted.sort_unstable();
            return;
        }

        // The options are many for their range, so it is faster to go by way of a bit set.
        let mut set = [0_u64; SORT_WORDS];
        for &option in chosen {
            // The `%` changes nothing, but it spares a bounds check.
            set[option as usize / 64 % SORT_WORDS] |= 1 << (option % 64);
        }
        for (mut word, at) in set.into_iter().take(words).zip(0..) {
            // A range of known length lets `extend` check the capacity once for the whole word.
            self.sorted.extend((0..word.count_ones()).map(|_| {
                let lowest = OptionId(64 * at + word.trailing_zeros());
                word &= word - 1;
                lowest
            }));
        }
    }

    /// Shows a solution to the visitor. If that breaks, the sink is full.
    #[inline(never)]
    fn show(&mut self, chosen: &[u32]) -> ControlFlow<()> {
        self.sort(chosen);
        let Some(visit) = &mut self.visit else {
            return ControlFlow::Continue(());
        };
        let flow = visit(&self.sorted);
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
