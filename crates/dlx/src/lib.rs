//! A fast solver for exact-cover problems.
//!
//! A problem has *items* and *options*; each option is a set of items. A *solution* is a set of
//! options that covers every item exactly once. Tilings, Sudoku, rotas and timetables all fit.
//!
//! # Ten lines
//!
//! A [`Model`] takes any values as items, and gives solutions back as the payloads of their options.
//!
//! ```
//! use dlx_solver::Model;
//!
//! let mut model = Model::new();
//! for course in ["starter", "main", "pudding"] {
//!     model.primary(course)?;
//! }
//! model.option("set lunch", ["starter", "main"])?;
//! model.option("pie and custard", ["main", "pudding"])?;
//! model.option("trifle", ["pudding"])?;
//! assert_eq!(model.first(), Some(vec![&"set lunch", &"trifle"]));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Three kinds of item
//!
//! | item | is covered | for example |
//! | --- | --- | --- |
//! | [primary](dlx_links::Model::primary) | exactly once | a cell of a board |
//! | [primary with a multiplicity](dlx_links::Model::primary_between) | between `lo` and `hi` times | a worker who takes 2 or 3 shifts |
//! | [secondary](dlx_links::Model::secondary) | at most once, or any number of times in one *colour* | a diagonal of queens; a square where two words cross |
//!
//! ```
//! # use dlx_solver::Model;
//! // Pick two or three words, all with the same first letter.
//! let mut model = Model::new();
//! model.primary_between("word", 2..=3)?;
//! model.secondary("initial")?;
//! for word in ["ant", "ape", "asp", "bat", "bee", "cow"] {
//!     model.coloured_option(word, ["word"], [("initial", word.as_bytes()[0])])?;
//! }
//! assert_eq!(model.count(), 5);
//! assert!(model.solutions().any(|words| words == [&"bat", &"bee"]));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! An option can cover a primary item [several times](ItemId::times), and [`Bounds`] can be open, or soft with a penalty.
//!
//! Two equal options are still two options. An option with no primary item is never chosen. With
//! no primary items there is one solution, the empty one.
//!
//! # Every query
//!
//! Beneath a model is a [`Problem`], in which items and options are numbers. A [`Builder`] makes one
//! directly, which is faster, and the `format` module reads one from text. A [`Solver`] holds the
//! settings (threads, [`Limits`], [`Engine`]) and answers the queries:
//!
//! | query | answer |
//! | --- | --- |
//! | [`first`](Solver::first) | one solution |
//! | [`solutions`](Solver::solutions), [`for_each`](Solver::for_each), [`par_for_each`](Solver::par_for_each) | every solution |
//! | [`count`](Solver::count), [`count_up_to`](Solver::count_up_to) | how many there are |
//! | [`each`](Solver::each) | one solution, or how many there are, for each of many subproblems |
//! | [`distinct`](Solver::distinct) | one of each set of solutions that symmetries map to each other |
//! | [`sample`](Solver::sample) | uniformly random solutions |
//! | [`cheapest`](Solver::cheapest), [`optimise`](Solver::optimise) | the solutions that cost least, or gain most |
//! | [`prove_first`](Solver::prove_first), [`prove_optimum`](Solver::prove_optimum) | one solution or the best, with a proof for an outside checker |
//! | [`explain`](Solver::explain), [`diagnose`](Solver::diagnose) | why there is none |
//! | [`estimate`](Solver::estimate), [`split`](Solver::split) | how long a search would take; that search as separate jobs |
//! | [`trace`](Solver::trace) | each step of Dancing Links |
//!
//! ```
//! # use dlx_solver::{Model, Solver, Subproblem};
//! let mut model = Model::new();
//! model.primary("trip")?;
//! let bus = model.option("bus", ["trip"])?;
//! for (name, cost) in [("train", 9), ("taxi", 30)] {
//!     let option = model.option(name, ["trip"])?;
//!     model.set_cost(option, cost)?;
//! }
//! let strike = Subproblem::new().forbid([bus]);
//! let best = Solver::new().cheapest(model.problem().assuming(&strike), 1)?;
//! assert_eq!(model.payloads(&best.solutions[0].options), [&"train"]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Writing a puzzle crate
//!
//! [`text`] has the line reader and the located errors that the puzzle crates share, and a [`Watch`]
//! holds a search of your own to the same [`Limits`].
//!
//! # Features
//!
//! `format`, on by default, adds the module of that name, and `text::Decoded`.

#[macro_use(reached, reading)]
extern crate dlx_links;

// Each module imports only from those above it. The blank lines keep rustfmt from sorting them.
mod tuning;

mod problem;

mod proof;

mod engine;

mod propagate;

mod diagram;

mod learn;

mod lp;

mod cuts;

mod tree;

mod argument;

mod local;

mod reduce;

mod symmetry;

mod schedule;

mod search;

mod techniques;

mod portfolio;

mod query;

#[cfg(test)]
mod tests;

pub use argument::Argument;
#[cfg(feature = "format")]
#[doc(inline)]
pub use dlx_format::files as format;
#[doc(inline)]
pub use dlx_format::text;
#[doc(inline)]
pub use dlx_links::{
    AssumptionError, Bounds, BuildError, Builder, Entry, Event, ItemId, Limits, ModelError,
    OptionId, Priority, Problem, Reason, Scope, Stop, Subproblem, Violation, Watch,
};
pub use engine::Engine;
pub use problem::{Count, Name, Names, Numbers, ParseCountError, Subject};
pub use query::{
    Cheapest, Class, Diagnosis, Distinct, Each, Estimate, Explanation, Found, Interval, Lanes,
    Model, ModelScope, Objective, Optimum, Priced, Samples, Solutions, Solve, Solver,
};
pub use search::{Error, Method, Progress, Stats, Technique, Valued};
pub use symmetry::{Case, Order};
pub use techniques::orbital::Cases;
