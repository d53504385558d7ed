//! The one table that says which techniques a query gets.
//!
//! No technique is best everywhere, and each can lose by orders of magnitude. So a query gets all that could answer it, and they take turns.

use std::sync::Arc;

use crate::engine::Engines;
use crate::problem::{Problem, Subproblem};
use crate::proof::Prover;
use crate::propagate::{Constraints, Part};
use crate::reduce::{Keep, Rule};
use crate::schedule::Outlook;
use crate::search::{
    Aim, Entrant, Method, Portfolio, Query, Role, Stage, Standing, Strategy, Technique, Term, Turn,
};
use crate::techniques::branch_and_bound::BranchAndBound;
use crate::techniques::cdcl::{Cdcl, Sweep};
use crate::techniques::decomposition::Decomposition;
use crate::techniques::depth_first::DepthFirst;
use crate::techniques::diving::Diving;
use crate::techniques::frontier::Frontier;
use crate::techniques::lagrangian::Lagrangian;
use crate::techniques::lns::Lns;
use crate::techniques::memo::Memo;
use crate::techniques::min_conflicts::MinConflicts;
use crate::techniques::modular_elimination::ModularElimination;
use crate::techniques::orbital::{Cases, OrbitalBranching};
use crate::techniques::presolving::{Handover, Presolving};
use crate::techniques::restarts::Restarts;
use crate::techniques::rins::Rins;
use crate::techniques::row_weighting::RowWeighting;
use crate::tuning::reduce::MOST_DIVISIONS;
use crate::tuning::symmetry::LOOKING;

/// One technique, and the queries that get it.
struct Row {
    /// What it is called in the statistics.
    technique: Technique,
    is_wanted: fn(&Situation<'_>) -> bool,
    job: Job,
    /// The work of its first turn.
    building: fn(&Situation<'_>) -> u64,
    make: fn(&Situation<'_>) -> Box<dyn Strategy>,
}

/// What a technique is there to do. That settles when it comes, how long it stays, and whether it is a sideline.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Job {
    /// To visit the solutions. It has a head start.
    List,
    /// To tell their number.
    Count,
    /// To find out whether there is one.
    Decide,
    /// To make the problem smaller. Where costs matter, that goes on after the first solution.
    Reduce,
    /// To find a cheaper solution or a higher bound; where costs do not matter, to decide.
    Optimise,
}

/// A tie in the schedule goes to the earlier row.
const TABLE: [Row; 17] = [
    Row {
        technique: Technique::Search,
        // Listing the solutions proves nothing of their costs.
        is_wanted: |it| !(it.is_counted_by_name() || it.is_priced() && it.is_proved()),
        job: Job::List,
        building: |it| it.building_of_listing(),
        make: |it| {
            Box::new(DepthFirst::new(
                it.query,
                it.head_start(),
                it.portfolio.prover.clone(),
            ))
        },
    },
    Row {
        technique: Technique::Memo,
        is_wanted: |it| it.is_count() && (it.method() != Method::Symmetry || it.portfolio.is_case),
        job: Job::Count,
        building: |it| it.query.settings.tuning.slice / 2,
        make: fresh::<Memo>,
    },
    Row {
        technique: Technique::Frontier,
        is_wanted: |it| {
            it.is_count() && it.is_free() && !it.is_counted_by_name() && !it.portfolio.is_case
        },
        job: Job::Count,
        building: |it| it.building_of_frontier(),
        make: fresh::<Frontier>,
    },
    Row {
        technique: Technique::Symmetry,
        is_wanted: |it| it.is_count() && it.may_use_symmetry(),
        job: Job::Count,
        building: |it| it.building_of_symmetry(),
        make: |it| it.orbital_branching(),
    },
    Row {
        technique: Technique::Presolve,
        is_wanted: |it| it.may_reduce(),
        job: Job::Reduce,
        building: |it| it.pass() / 4,
        make: |it| Box::new(Presolving::new(it.portfolio.rules, it.handover())),
    },
    Row {
        technique: Technique::Relaxation,
        is_wanted: |it| it.is_priced(),
        job: Job::Optimise,
        building: |it| it.pass() / 2,
        make: |it| {
            Box::new(BranchAndBound::new(
                !it.is_proved(),
                it.handover() != Handover::Never,
            ))
        },
    },
    Row {
        technique: Technique::Neighbourhoods,
        is_wanted: |it| it.is_priced() && !it.is_priced_case(),
        job: Job::Optimise,
        building: |it| it.pass(),
        make: |it| Box::new(Rins::new(it.query.settings.seed.unwrap_or(0))),
    },
    Row {
        technique: Technique::LocalSearch,
        is_wanted: |it| it.is_free() && !it.is_priced_case(),
        job: Job::Optimise,
        building: |it| it.pass() / 2,
        make: fresh::<RowWeighting>,
    },
    Row {
        technique: Technique::Neighbourhoods,
        is_wanted: |it| it.is_free() && it.is_priced() && !it.is_priced_case(),
        job: Job::Optimise,
        building: |it| it.pass(),
        make: fresh::<Lns>,
    },
    Row {
        technique: Technique::Lagrangian,
        is_wanted: |it| {
            it.may_reduce() && it.is_priced() && !it.is_priced_case() && it.has_soft_bounds()
        },
        job: Job::Optimise,
        building: |it| it.pass(),
        make: |it| Box::new(Lagrangian::new(it.portfolio.for_block())),
    },
    Row {
        technique: Technique::Remainders,
        is_wanted: |it| it.is_free(),
        job: Job::Decide,
        building: |it| it.pass() / 4,
        make: fresh::<ModularElimination>,
    },
    Row {
        technique: Technique::LocalSearch,
        is_wanted: |it| it.is_free(),
        job: Job::Decide,
        building: |it| it.pass() / 2,
        make: fresh::<MinConflicts>,
    },
    Row {
        technique: Technique::Learning,
        is_wanted: |it| it.is_free(),
        job: Job::Decide,
        building: |it| it.pass(),
        make: fresh::<Cdcl>,
    },
    Row {
        technique: Technique::Sweep,
        is_wanted: |it| it.is_free(),
        job: Job::Decide,
        building: |it| it.pass(),
        make: fresh::<Sweep>,
    },
    Row {
        technique: Technique::Relaxation,
        is_wanted: |it| it.is_free() && !it.is_priced(),
        job: Job::Decide,
        building: |it| it.pass(),
        make: fresh::<Diving>,
    },
    Row {
        technique: Technique::Restarts,
        is_wanted: |it| !it.query.aim.is_exhaustive(),
        job: Job::Decide,
        building: |it| it.query.settings.tuning.restart.max(it.pass() / 2),
        // A probe writes no proof.
        make: |it| Box::new(Restarts::new(!it.is_proved())),
    },
    Row {
        technique: Technique::Symmetry,
        is_wanted: |it| it.is_one_enough() && it.may_use_symmetry(),
        job: Job::Optimise,
        building: |it| it.building_of_symmetry(),
        make: |it| it.orbital_branching(),
    },
];

fn fresh<S: Strategy + Default + 'static>(_: &Situation<'_>) -> Box<dyn Strategy> {
    Box::<S>::default()
}

/// The portfolio of the [`TABLE`], with what it must know beyond the query.
#[derive(Clone)]
pub(crate) struct Standard {
    /// Whom the techniques justify themselves to, if there is to be a proof.
    pub prover: Option<Prover>,
    /// A technique that is to have all the time until it retires.
    pub focus: Option<Technique>,
    /// Those of presolve.
    pub rules: &'static [Rule],
    /// The cases to count, in place of the scope.
    pub cases: Option<Arc<Cases>>,
    /// How many more times the problem may be divided into parts.
    pub divisions_left: u32,
    /// Whether the search is that of a case, whose symmetries have been seen to.
    pub is_case: bool,
}

impl Default for Standard {
    fn default() -> Self {
        Self {
            prover: None,
            focus: None,
            rules: Rule::ALL,
            cases: None,
            divisions_left: MOST_DIVISIONS,
            is_case: false,
        }
    }
}

impl Standard {
    /// That for the search of each case under the symmetries.
    pub fn for_cases(&self) -> Arc<dyn Portfolio> {
        Arc::new(Self {
            focus: None,
            cases: None,
            is_case: true,
            ..self.clone()
        })
    }

    /// That for the search of an independent part.
    fn for_part(&self, part: &Part) -> Arc<dyn Portfolio> {
        let prover = self.prover.as_ref().map(|whole| part.prover(whole));
        Arc::new(Self {
            prover,
            focus: None,
            divisions_left: self.divisions_left - 1,
            ..self.clone()
        })
    }

    /// That for finding any solution of a block. Nothing is proved by it.
    fn for_block(&self) -> Arc<dyn Portfolio> {
        Arc::new(Self {
            prover: None,
            focus: None,
            divisions_left: self.divisions_left - 1,
            ..self.clone()
        })
    }

    fn proving(&self, strategy: Box<dyn Strategy>) -> Box<dyn Strategy> {
        match self.prover.clone() {
            Some(prover) => Box::new(Proving { strategy, prover }),
            None => strategy,
        }
    }
}

impl Portfolio for Standard {
    fn entrants(&self, stage: Stage, query: &Query<'_>) -> Vec<Entrant> {
        let situation = Situation {
            portfolio: self,
            query,
        };
        let entrant = |row: &Row| Entrant {
            strategy: self.proving((row.make)(&situation)),
            role: situation.role(row.technique, row.job),
            outlook: match (row.technique, row.job) {
                // Most problems have no symmetry that pays.
                (Technique::Symmetry, Job::Count) => Outlook::Hopeless,
                (Technique::Symmetry, _) => Outlook::Poor,
                _ => Outlook::Fair,
            },
            building: (row.building)(&situation),
        };
        TABLE
            .iter()
            .filter(|row| situation.admits(row, stage))
            .map(entrant)
            .collect()
    }

    fn successor(&self, constraints: Arc<Constraints>, query: &Query<'_>) -> Entrant {
        let whole = self.clone();
        let parts = Decomposition::new(
            query.scope.problem,
            constraints,
            Arc::new(move |part| whole.for_part(part)),
        );
        let role = Situation {
            portfolio: self,
            query,
        }
        .role(Technique::Presolve, Job::Optimise);
        Entrant {
            strategy: self.proving(Box::new(parts)),
            role,
            outlook: Outlook::Fair,
            building: 0,
        }
    }

    fn constraints(&self, problem: &Problem, part: &Subproblem) -> Constraints {
        Constraints::proved(problem, part, self.prover.as_ref())
    }
}

/// What the rows of the table ask about.
struct Situation<'a> {
    portfolio: &'a Standard,
    query: &'a Query<'a>,
}

impl Situation<'_> {
    fn admits(&self, row: &Row, stage: Stage) -> bool {
        let opens = matches!(row.job, Job::List | Job::Count);
        // The cheapest solutions are seldom proved without a bound. Blocks are tried on problems in which nothing need be paid.
        let is_in_focus = self.portfolio.focus.is_none_or(|focus| {
            let needs_bound = self.is_priced() && focus != Technique::Lagrangian;
            focus == row.technique || needs_bound && row.technique == Technique::Relaxation
        });
        let is_due = match stage {
            Stage::Opening => opens,
            Stage::Reinforcement => !opens && is_in_focus && !self.is_counted_by_name(),
        };
        is_due && (row.is_wanted)(self)
    }

    fn role(&self, technique: Technique, job: Job) -> Role {
        let Query {
            scope, aim, engine, ..
        } = *self.query;
        let term = match job {
            Job::List if aim.is_exhaustive() || scope.parts.len() > 1 => Term::Query,
            Job::Count => Term::Query,
            Job::List => Term::Part,
            Job::Reduce | Job::Optimise if self.is_priced() => Term::Part,
            Job::Reduce | Job::Optimise | Job::Decide => Term::Existence,
        };
        Role {
            technique,
            term,
            is_sideline: self.is_priced() && job != Job::Optimise,
            leads: job == Job::List && self.head_start() > 0,
            tick: if job == Job::List {
                Engines::tick(scope.problem, engine)
            } else {
                1.0
            },
        }
    }

    fn method(&self) -> Method {
        self.query.settings.method
    }

    fn is_count(&self) -> bool {
        matches!(self.query.aim, Aim::Count)
    }

    /// Whether it is a count by one method, which then has it to itself.
    fn is_counted_by_name(&self) -> bool {
        self.is_count() && self.method() != Method::Auto && !self.portfolio.is_case
    }

    fn is_priced(&self) -> bool {
        self.query.aim.ranking().is_some()
    }

    /// Such a search is there to prove. The search of the whole problem looks for better solutions.
    fn is_priced_case(&self) -> bool {
        self.is_priced() && self.portfolio.is_case
    }

    fn has_soft_bounds(&self) -> bool {
        self.query.scope.problem.soft_items().next().is_some()
    }

    fn is_proved(&self) -> bool {
        self.portfolio.prover.is_some()
    }

    /// Whether neither an engine nor plain search has been asked for.
    fn is_free(&self) -> bool {
        !self.query.settings.is_plain()
    }

    /// Whether one solution of a class tells as much as any other.
    fn is_one_enough(&self) -> bool {
        matches!(self.query.aim, Aim::Any | Aim::All | Aim::Cheapest(_))
    }

    fn may_reduce(&self) -> bool {
        self.is_free() && self.portfolio.divisions_left > 0
    }

    fn may_use_symmetry(&self) -> bool {
        let is_wanted =
            self.method() == Method::Symmetry || self.method() == Method::Auto && self.is_free();
        is_wanted && !self.portfolio.is_case && !self.is_proved()
    }

    /// When independent parts are searched each by itself. A proof cannot add up their bounds.
    fn handover(&self) -> Handover {
        if !self.may_reduce()
            || self.query.aim.keep() == Keep::Every
            || self.is_proved() && self.is_priced()
        {
            Handover::Never
        } else if self.portfolio.focus.is_some() {
            Handover::Always
        } else {
            Handover::IfWorthwhile
        }
    }

    /// The work of building a technique from the whole problem.
    fn pass(&self) -> u64 {
        self.query.settings.tuning.building * self.query.scope.problem.size()
    }

    /// The work that the depth-first search has before any reinforcements come.
    fn head_start(&self) -> u64 {
        let tuning = &self.query.settings.tuning;
        match self.query.aim {
            _ if self.portfolio.focus.is_some() => 0,
            Aim::Any | Aim::Accepted => tuning.head_start,
            Aim::All | Aim::Count => 2 * tuning.head_start,
            // Only in a tiny problem is listing the solutions as quick as a bound.
            Aim::Cheapest(_) if self.pass() < tuning.tiny => tuning.tiny,
            Aim::Cheapest(_) => 0,
        }
    }

    fn building_of_listing(&self) -> u64 {
        if self.portfolio.focus.is_some() {
            u64::MAX
        } else if self.is_priced() && self.head_start() == 0 {
            self.pass()
        } else {
            0
        }
    }

    fn building_of_frontier(&self) -> u64 {
        self.query.settings.tuning.slice + 4 * self.pass()
    }

    fn building_of_symmetry(&self) -> u64 {
        if self.method() == Method::Symmetry {
            0
        } else {
            LOOKING * self.pass()
        }
    }

    fn orbital_branching(&self) -> Box<dyn Strategy> {
        let is_asked = self.method() == Method::Symmetry || self.portfolio.focus.is_some();
        let cases = self.portfolio.cases.as_ref().map(|cases| cases.share());
        Box::new(OrbitalBranching::new(
            self.query.aim,
            is_asked,
            self.portfolio.for_cases(),
            cases,
        ))
    }
}

/// Ends the proof when its strategy is exhausted, while the lemmas that this rests on are still there.
struct Proving {
    strategy: Box<dyn Strategy>,
    prover: Prover,
}

impl Strategy for Proving {
    fn advance(&mut self, turn: &mut Turn<'_, '_>) -> Standing {
        let standing = self.strategy.advance(turn);
        if matches!(standing, Standing::Exhausted) && !turn.is_satisfied() {
            self.prover.refute();
        }
        standing
    }

    fn wind_up(&self) {
        self.strategy.wind_up();
    }
}
