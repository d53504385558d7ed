//! What a kind of problem has to supply.

use crate::plane::{NUMBER_BITS, Number, Plane};

/// All that is known at one node of a search: a bit for each fact, 64 to a word.
pub type State = [u64];

/// Whether a fact holds.
#[inline(always)]
pub fn get(state: &State, fact: usize) -> bool {
    (state[fact / 64] >> (fact % 64)) & 1 == 1
}

/// Makes a fact hold.
#[inline(always)]
pub fn set(state: &mut State, fact: usize) {
    state[fact / 64] |= 1 << (fact % 64);
}

/// Makes a fact not hold.
#[inline(always)]
pub fn clear(state: &mut State, fact: usize) {
    state[fact / 64] &= !(1 << (fact % 64));
}

/// The facts that hold, ascending. Any past those of the rules mean nothing.
#[inline(always)]
pub fn facts(state: &State) -> impl Iterator<Item = usize> {
    let mut words = state.iter();
    // The facts of the present word that have not been given yet, and the first fact past that
    // word.
    let mut word: u64 = 0;
    let mut end = 0;
    std::iter::from_fn(move || {
        while word == 0 {
            word = *words.next()?;
            end += 64;
        }
        let fact = end - 64 + word.trailing_zeros() as usize;
        word &= word - 1;
        Some(fact)
    })
}

/// How to draw conclusions from a state, and how to branch where there are none to draw.
///
/// What a step does in one lane must depend on that lane's state alone.
pub trait Rules {
    /// How many facts a state has.
    fn facts(&self) -> usize;

    /// How many more planes a step needs for its own use.
    fn spare_planes(&self) -> usize;

    /// Draws some conclusions in every lane. The spare planes, of which there is at least one, hold
    /// nothing of use.
    fn step<P: Plane>(&self, facts: &mut [P], spare: &mut [P]) -> Report<P>;

    /// Appends the children of a state to a stack, the one to search first on top. `choice` is from
    /// the state's report.
    fn branch(&self, state: &State, choice: usize, stack: &mut Vec<u64>);

    /// How many words a state has. The search uses the last few bits for itself.
    fn words(&self) -> usize {
        (self.facts() + REPORT_BITS).div_ceil(64)
    }
}

/// The flags of a [`Report`]: dead, busy and stuck.
pub(crate) const FLAG_BITS: usize = 3;

/// A lane's part of a [`Report`]: its flags, and then its choice.
pub(crate) const REPORT_BITS: usize = FLAG_BITS + NUMBER_BITS;

/// How a step has left the lanes. The first of these that holds for a lane counts, and a lane in
/// none of them is solved.
#[derive(Clone, Copy, Debug)]
#[expect(clippy::exhaustive_structs, reason = "rules have to make one")]
pub struct Report<P> {
    /// The lanes that have no solution.
    pub dead: P,
    /// The lanes that need another step.
    pub busy: P,
    /// The lanes that must branch.
    pub stuck: P,
    /// What each stuck lane should branch on.
    pub choice: Number<P>,
}
