//! Frontier-based search (Kawahara, Inoue, Iwashita and Minato, 2017), and the decision diagrams that it builds.
//!
//! The options are decided in one fixed order, a *layer* at a time. The *frontier* is the rows that have options both behind and ahead.
//! Two partial solutions that agree on the frontier have the same completions, so they can be merged. Where the problem is long and narrow,
//! as a strip or one person's month is, few are left.
//!
//! | file | holds |
//! | --- | --- |
//! | `order` | orders of the rows that keep the frontier narrow |
//! | `layers` | the state of a frontier, and the step from one layer to the next |
//! | `paths` | all the solutions as paths, of which the cheapest can be found again and again |

mod layers;
mod order;
mod paths;

pub(crate) use self::layers::{Layers, State};
pub(crate) use self::paths::Diagram;
