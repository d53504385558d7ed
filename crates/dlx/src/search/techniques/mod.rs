//! Each technique as a [`Strategy`], and which of them a query gets.

mod bounding;
mod existence;
mod improving;
mod parts;
mod presolving;
mod restarts;
mod symmetry;

use self::bounding::{Bounding, Improving};
use self::existence::{Dividing, Diving, Learning, Repairing, Sweeping};
use self::improving::{Exchanging, Weighing};
use self::presolving::Presolving;
use self::restarts::Restarts;
pub(crate) use self::symmetry::ByCases;
use super::schedule::{Slot, Term};
use super::settings::Settings;
use super::stats::Technique;
use super::strategy::{Aim, Strategy};
use crate::problem::Problem;

/// The strategies for one part of a scope, beside the depth-first search.
pub(super) fn roster(
    problem: &Problem,
    settings: &Settings,
    aim: &Aim,
    has_solution: bool,
) -> impl Iterator<Item = Slot> {
    use Technique::{Learning as Clauses, LocalSearch, Neighbourhoods, Presolve, Relaxation, Remainders};
    let (is_plain, is_priced) = (settings.is_plain(), aim.ranking().is_some());
    let (building, mut slots) = (settings.tuning.building * problem.size(), Vec::new());
    let mut enrol = |is_wanted: bool, technique, term, building, make: fn() -> Box<dyn Strategy>| {
        let is_allowed =
            settings.only.is_none_or(|only| only == technique || is_priced && technique == Relaxation);
        if is_wanted && is_allowed && !(has_solution && term == Term::Existence) {
            slots.push(Slot::new(technique, term, building, make()));
        }
    };
    let term = if is_priced { Term::Part } else { Term::Existence };
    enrol(settings.may_reduce(), Presolve, term, building / 4, new::<Presolving>);
    enrol(is_priced, Relaxation, Term::Bounding, building / 2, new::<Bounding>);
    enrol(is_priced, Neighbourhoods, Term::Bounding, building, new::<Improving>);
    enrol(
        !is_plain,
        LocalSearch,
        if is_priced { Term::Bounding } else { term },
        building / 2,
        new::<Weighing>,
    );
    enrol(!is_plain && is_priced, Neighbourhoods, Term::Bounding, building, new::<Exchanging>);
    enrol(!is_plain, Remainders, Term::Existence, building / 4, new::<Dividing>);
    enrol(!is_plain, LocalSearch, Term::Existence, building / 2, new::<Repairing>);
    enrol(!is_plain, Clauses, Term::Existence, building, new::<Learning>);
    enrol(!is_plain, Technique::Sweep, Term::Existence, building, new::<Sweeping>);
    enrol(!is_plain && !is_priced, Relaxation, Term::Existence, building, new::<Diving>);
    let loading = restarts::shortest(problem, &settings.tuning);
    enrol(!matches!(aim, Aim::All), Technique::Restarts, Term::Existence, loading, new::<Restarts>);
    let is_one_enough = aim.ranking().map_or(!matches!(aim, Aim::Accepted), |ranking| ranking.limit == 1);
    if is_one_enough
        && settings.may_use_symmetry()
        && settings.only.is_none_or(|it| it == Technique::Symmetry)
    {
        slots.push(ByCases::solving(problem, settings, aim));
    }
    slots.into_iter()
}

fn new<S: Strategy + Default + 'static>() -> Box<dyn Strategy> {
    Box::<S>::default()
}
