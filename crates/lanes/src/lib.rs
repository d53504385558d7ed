//! Searches hundreds of subproblems of one problem at once.
//!
//! Each node of a search gets a *lane*: one bit of a vector. A [`Plane`] is one fact about all the
//! lanes, such as that option 7 is still alive. So one AND draws the same conclusion for 512 nodes,
//! and no branch depends on any of them.
//!
//! [`search()`] is the loop, and knows no problem. [`Rules`] supply its step. [`Tables`] are the
//! rules of any exact cover.
//!
//! ```
//! use dlx_lanes::{Ended, Goal, Level, Narrow, Row, Tables, search};
//!
//! // Two items, and the options {0, 1}, {0} and {1}.
//! let rows = [vec![0, 1], vec![0], vec![1]].map(Row::plain);
//! let tables = Tables::<Narrow>::new(2, &rows).expect("they are small");
//!
//! // Two subproblems: the whole, and the one without the first option.
//! let mut without = tables.whole().to_vec();
//! tables.forbid(&mut without, 0);
//! let roots = [tables.whole(), &without].concat();
//!
//! let found = search(Level::new(), &tables, roots, Goal::new(10, 1000), |_| Ok::<(), ()>(())).unwrap();
//! assert!(found.iter().map(|(ended, _)| ended).eq([Ended::Counted(2), Ended::Counted(1)]));
//! ```
//!
//! To solve a `Problem`, use `Solver::each` of the crate `dlx-solver`, which also checks every
//! solution.

mod lanes;
mod plane;
mod rules;
mod search;
mod stack;
mod tables;
mod transpose;

pub use fearless_simd::Level;
pub use plane::{Counter, Number, Plane};
pub use rules::{Report, Rules, State, clear, facts, get, set};
pub use search::{Ended, Goal, Searched, search};
pub use tables::{Links, Narrow, Row, Step, Tables, Wide};
