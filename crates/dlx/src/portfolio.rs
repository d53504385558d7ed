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
    Aim, Entrant, Intake, Lifespan, Method, Portfolio, Query, Role, Standing, Strategy, Technique,
    Turn,
};
use crate::techniques::branch_and_bound::BranchAndBound;
use crate::techniques::cdcl::{Cdcl, Sweep};
use crate::techniques::decomposition::{Decomposition, PortfolioOf};
use crate::techniques::depth_first::DepthFirst;
use crate::techniques::diving::Diving;
use crate::techniques::frontier::FrontierCount;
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
use crate::tuning::schedule::{MOST_RELAXATION_WORK, RELAXATION_PASSES, SIDELINE};
use crate::tuning::symmetry::LOOKING;

/// One technique, and the queries that get it.
struct TableRow {
    /// What it is called in the statistics.
    technique: Technique,
    /// Whether a query gets it.
    is_wanted: fn(&Situation<'_>) -> bool,
    purpose: Purpose,
    /// The work of its first turn.
    building: fn(&Situation<'_>) -> u64,
    /// Makes the strategy. That is cheap, since a strategy builds what it needs in its first turn.
    make: fn(&Situation<'_>) -> Box<dyn Strategy>,
}

impl TableRow {
    fn first_outlook(&self) -> Outlook {
        match (self.technique, self.purpose) {
            // Most problems have no symmetry that pays.
            (Technique::Symmetry, Purpose::Count) => Outlook::Hopeless,
            (Technique::Symmetry, _) => Outlook::Poor,
            _ => Outlook::Fair,
        }
    }
}

/// What a technique is there to do. That settles when it comes, how long it stays, and whether it is a sideline.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    /// To visit the solutions. It has a head start.
    List,
    /// To tell the number of solutions.
    Count,
    /// To find out whether there is a solution.
    Decide,
    /// To make the problem smaller. Where costs matter, that goes on after the first solution.
    Reduce,
    /// To find a cheaper solution or a higher bound; where costs do not matter, to decide.
    Optimise,
}

/// A tie in the schedule goes to the earlier row.
const TABLE: [TableRow; 17] = [
    TableRow {
        technique: Technique::Search,
        // Listing the solutions proves nothing of their costs.
        is_wanted: |it| !(it.is_counted_by_name() || it.is_priced() && it.is_proved()),
        purpose: Purpose::List,
        building: |it| it.building_of_listing(),
        make: |it| {
            let prover = it.portfolio.prover.clone();
            Box::new(DepthFirst::new(it.query, it.head_start(), prover))
        },
    },
    TableRow {
        technique: Technique::Memo,
        is_wanted: |it| it.is_count() && (it.method() != Method::Symmetry || it.portfolio.is_case),
        purpose: Purpose::Count,
        building: |it| it.query.settings.tuning.slice / 2,
        make: fresh::<Memo>,
    },
    TableRow {
        technique: Technique::Frontier,
        is_wanted: |it| {
            it.is_count() && it.is_automatic() && !it.is_counted_by_name() && !it.portfolio.is_case
        },
        purpose: Purpose::Count,
        building: |it| it.building_of_frontier(),
        make: fresh::<FrontierCount>,
    },
    TableRow {
        technique: Technique::Symmetry,
        is_wanted: |it| it.is_count() && it.may_use_symmetry(),
        purpose: Purpose::Count,
        building: |it| it.building_of_symmetry(),
        make: |it| it.orbital_branching(),
    },
    TableRow {
        technique: Technique::Presolve,
        is_wanted: |it| it.may_reduce(),
        purpose: Purpose::Reduce,
        building: |it| it.pass() / 4,
        make: |it| Box::new(Presolving::new(it.portfolio.rules, it.handover())),
    },
    TableRow {
        technique: Technique::Relaxation,
        is_wanted: |it| it.is_priced(),
        purpose: Purpose::Optimise,
        building: |it| it.pass() / 2,
        make: |it| {
            let may_list = !it.is_proved();
            let may_divide = it.handover() != Handover::Never;
            Box::new(BranchAndBound::new(may_list, may_divide))
        },
    },
    TableRow {
        technique: Technique::Neighbourhoods,
        is_wanted: |it| it.is_priced() && !it.is_priced_case(),
        purpose: Purpose::Optimise,
        building: |it| it.pass(),
        make: |it| Box::new(Rins::new(it.query.settings.seed.unwrap_or(0))),
    },
    TableRow {
        technique: Technique::LocalSearch,
        is_wanted: |it| it.is_automatic() && !it.is_priced_case(),
        purpose: Purpose::Optimise,
        building: |it| it.pass() / 2,
        make: fresh::<RowWeighting>,
    },
    TableRow {
        technique: Technique::Neighbourhoods,
        is_wanted: |it| it.is_automatic() && it.is_priced() && !it.is_priced_case(),
        purpose: Purpose::Optimise,
        building: |it| it.pass() + it.relaxation_head_start(),
        make: fresh::<Lns>,
    },
    TableRow {
        technique: Technique::Lagrangian,
        is_wanted: |it| {
            it.may_reduce() && it.is_priced() && !it.is_priced_case() && it.has_soft_bounds()
        },
        purpose: Purpose::Optimise,
        building: |it| it.pass(),
        make: |it| Box::new(Lagrangian::new(it.portfolio.for_block())),
    },
    TableRow {
        technique: Technique::Remainders,
        is_wanted: |it| it.is_automatic(),
        purpose: Purpose::Decide,
        building: |it| it.pass() / 4,
        make: fresh::<ModularElimination>,
    },
    TableRow {
        technique: Technique::LocalSearch,
        is_wanted: |it| it.is_automatic(),
        purpose: Purpose::Decide,
        building: |it| it.pass() / 2,
        make: fresh::<MinConflicts>,
    },
    TableRow {
        technique: Technique::Learning,
        is_wanted: |it| it.is_automatic(),
        purpose: Purpose::Decide,
        building: |it| it.pass(),
        make: fresh::<Cdcl>,
    },
    TableRow {
        technique: Technique::Sweep,
        is_wanted: |it| it.is_automatic(),
        purpose: Purpose::Decide,
        building: |it| it.pass(),
        make: fresh::<Sweep>,
    },
    TableRow {
        technique: Technique::Relaxation,
        is_wanted: |it| it.is_automatic() && !it.is_priced(),
        purpose: Purpose::Decide,
        building: |it| it.pass(),
        make: fresh::<Diving>,
    },
    TableRow {
        technique: Technique::Restarts,
        is_wanted: |it| !it.query.aim.is_exhaustive(),
        purpose: Purpose::Decide,
        building: |it| it.query.settings.tuning.restart.max(it.pass() / 2),
        // A probe writes no proof, so it may not settle a query that needs one.
        make: |it| Box::new(Restarts::new(!it.is_proved())),
    },
    TableRow {
        technique: Technique::Symmetry,
        is_wanted: |it| it.is_one_enough() && it.may_use_symmetry(),
        purpose: Purpose::Optimise,
        building: |it| it.building_of_symmetry(),
        make: |it| it.orbital_branching(),
    },
];

/// Makes a strategy that needs to be told nothing.
fn fresh<S: Strategy + Default + 'static>(_: &Situation<'_>) -> Box<dyn Strategy> {
    Box::<S>::default()
}

/// The portfolio of the [`TABLE`], with what it must know beyond the query.
#[derive(Clone)]
pub(crate) struct StandardPortfolio {
    /// Whom the techniques justify themselves to, if there is to be a proof.
    pub prover: Option<Prover>,
    /// A technique that is to have all the time until it retires.
    pub focus: Option<Technique>,
    /// The rules of presolve.
    pub rules: &'static [Rule],
    /// The cases to count, in place of the scope.
    pub cases: Option<Arc<Cases>>,
    /// How many more times the problem may be divided into parts.
    pub divisions_left: u32,
    /// Whether the search is that of a case, whose symmetries have been seen to.
    pub is_case: bool,
}

impl Default for StandardPortfolio {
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

impl StandardPortfolio {
    /// The portfolio for the search of each case under the symmetries.
    pub fn for_cases(&self) -> Arc<dyn Portfolio> {
        Arc::new(Self {
            focus: None,
            cases: None,
            is_case: true,
            ..self.clone()
        })
    }

    /// The portfolio for the search of an independent part.
    fn for_part(&self, part: &Part) -> Arc<dyn Portfolio> {
        let prover = self.prover.as_ref().map(|whole| part.prover(whole));
        Arc::new(Self {
            prover,
            focus: None,
            divisions_left: self.divisions_left - 1,
            ..self.clone()
        })
    }

    /// The portfolio for finding any solution of a block. Nothing is proved by it.
    fn for_block(&self) -> Arc<dyn Portfolio> {
        Arc::new(Self {
            prover: None,
            focus: None,
            divisions_left: self.divisions_left - 1,
            ..self.clone()
        })
    }

    /// Lets a strategy end the proof, if there is to be one.
    fn proving(&self, strategy: Box<dyn Strategy>) -> Box<dyn Strategy> {
        match self.prover.clone() {
            Some(prover) => Box::new(ProofEnding { strategy, prover }),
            None => strategy,
        }
    }
}

impl Portfolio for StandardPortfolio {
    fn entrants(&self, intake: Intake, query: &Query<'_>) -> Vec<Entrant> {
        let situation = Situation {
            portfolio: self,
            query,
        };
        let entrant = |row: &TableRow| Entrant {
            strategy: self.proving((row.make)(&situation)),
            role: situation.role(row.technique, row.purpose),
            outlook: row.first_outlook(),
            building: situation.building(row),
        };
        TABLE
            .iter()
            .filter(|row| situation.admits(row, intake))
            .map(entrant)
            .collect()
    }

    fn successor(&self, constraints: Arc<Constraints>, query: &Query<'_>) -> Entrant {
        let whole = self.clone();
        let portfolio_of: PortfolioOf = Arc::new(move |part| whole.for_part(part));
        let parts = Decomposition::new(query.scope.problem, constraints, portfolio_of);
        let situation = Situation {
            portfolio: self,
            query,
        };
        let role = situation.role(Technique::Presolve, Purpose::Optimise);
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
    portfolio: &'a StandardPortfolio,
    query: &'a Query<'a>,
}

impl Situation<'_> {
    /// Whether the technique of a row joins the search at this intake.
    fn admits(&self, row: &TableRow, intake: Intake) -> bool {
        let opens = matches!(row.purpose, Purpose::List | Purpose::Count);
        let is_due = match intake {
            Intake::Opening => opens,
            Intake::Reinforcement => {
                !opens && self.is_in_focus(row.technique) && !self.is_counted_by_name()
            }
        };
        is_due && (row.is_wanted)(self)
    }

    /// Whether the focus, if there is one, lets a technique in.
    fn is_in_focus(&self, technique: Technique) -> bool {
        let Some(focus) = self.portfolio.focus else {
            return true;
        };
        // The cheapest solutions are seldom proved without a bound. The exception is the Lagrangian
        // blocks, which are tried on problems in which nothing need be paid.
        let needs_bound = self.is_priced() && focus != Technique::Lagrangian;
        technique == focus || (needs_bound && technique == Technique::Relaxation)
    }

    fn role(&self, technique: Technique, purpose: Purpose) -> Role {
        let Query {
            scope, aim, engine, ..
        } = *self.query;
        let lifespan = match purpose {
            Purpose::List if aim.is_exhaustive() || scope.parts.len() > 1 => Lifespan::WholeQuery,
            Purpose::Count => Lifespan::WholeQuery,
            Purpose::List => Lifespan::OnePart,
            Purpose::Reduce | Purpose::Optimise if self.is_priced() => Lifespan::OnePart,
            Purpose::Reduce | Purpose::Optimise | Purpose::Decide => Lifespan::UntilDecided,
        };
        let tick = if purpose == Purpose::List {
            Engines::tick(scope.problem, engine)
        } else {
            1.0
        };
        Role {
            technique,
            lifespan,
            is_sideline: self.is_priced() && purpose != Purpose::Optimise,
            leads: purpose == Purpose::List && self.head_start() > 0,
            tick,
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

    /// Whether the cheapest solutions are wanted.
    fn is_priced(&self) -> bool {
        self.query.aim.ranking().is_some()
    }

    /// Whether it is the search of a case for the cheapest solutions. That is there to prove, and
    /// gets no heuristics, since the search of the whole problem looks for better solutions.
    fn is_priced_case(&self) -> bool {
        self.is_priced() && self.portfolio.is_case
    }

    fn has_soft_bounds(&self) -> bool {
        self.query.scope.problem.soft_items().next().is_some()
    }

    /// Whether there is to be a proof.
    fn is_proved(&self) -> bool {
        self.portfolio.prover.is_some()
    }

    /// Whether neither an engine nor plain search has been asked for.
    fn is_automatic(&self) -> bool {
        !self.query.settings.is_plain()
    }

    /// Whether one solution of a class tells as much as any other.
    fn is_one_enough(&self) -> bool {
        matches!(self.query.aim, Aim::Any | Aim::All | Aim::Cheapest(_))
    }

    fn may_reduce(&self) -> bool {
        self.is_automatic() && self.portfolio.divisions_left > 0
    }

    fn may_use_symmetry(&self) -> bool {
        let is_wanted = match self.method() {
            Method::Symmetry => true,
            Method::Auto => self.is_automatic(),
            Method::Search | Method::Memo => false,
        };
        is_wanted && !self.portfolio.is_case && !self.is_proved()
    }

    /// When independent parts are searched each by itself.
    fn handover(&self) -> Handover {
        let needs_every_solution = self.query.aim.keep() == Keep::Every;
        // A proof cannot add up the bounds of the parts.
        let proves_bound = self.is_proved() && self.is_priced();
        if !self.may_reduce() || needs_every_solution || proves_bound {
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

    /// The work that the relaxation has before the techniques that help only if it is weak. Where
    /// it is tight, it has nearly finished by then.
    fn relaxation_head_start(&self) -> u64 {
        let is_shared = self.portfolio.focus.is_none() && self.head_start() == 0;
        if self.is_priced() && is_shared {
            (RELAXATION_PASSES * self.pass()).min(MOST_RELAXATION_WORK)
        } else {
            0
        }
    }

    /// The work that a row's technique must earn before its first turn.
    fn building(&self, row: &TableRow) -> u64 {
        let own = (row.building)(self);
        if row.purpose == Purpose::Decide {
            // A sideline earns slowly, so it needs less to wait as long.
            own + (self.relaxation_head_start() as f64 * SIDELINE) as u64
        } else {
            own
        }
    }

    fn building_of_listing(&self) -> u64 {
        if self.portfolio.focus.is_some() {
            // The listing gets no turn while any other strategy wants one.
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
        let portfolio = self.portfolio.for_cases();
        Box::new(OrbitalBranching::new(
            self.query.aim,
            is_asked,
            portfolio,
            cases,
        ))
    }
}

/// Ends the proof when its strategy is exhausted, while the lemmas that this rests on are still there.
struct ProofEnding {
    strategy: Box<dyn Strategy>,
    prover: Prover,
}

impl Strategy for ProofEnding {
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
