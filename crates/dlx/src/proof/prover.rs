//! The rules of inference, the bounds on the cost, and the conclusion.

use std::fmt;
use std::sync::mpsc::SyncSender;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::claim::{Claim, Name};
use super::formula::Formula;
use super::hints::{self, Facts};
use super::log::{Id, Ids, Lemma, Shared, Status};
use crate::problem::{ItemId, OptionId, Problem, Subproblem};
use crate::tuning::Tuning;

/// An inequality, and the positive number that it is multiplied by in a sum.
pub(crate) type Term = (Id, i128);

/// A way to one proof, for a problem or for one of its independent parts. All its copies are used on one thread.
#[derive(Clone, Debug)]
pub(crate) struct Prover {
    log: Shared,
    formula: Arc<Formula>,
    /// What divides every cost.
    pub unit: i128,
    /// Whether clauses are to come with [`hints`]. Those know nothing of colours.
    pub gives_hints: bool,
    known: Arc<Mutex<Known>>,
    /// For a part, its items and its options as those of the whole.
    part: Option<Arc<(Vec<ItemId>, Vec<OptionId>)>>,
}

#[derive(Debug, Default)]
struct Known {
    /// The cost of the best solution, and its true variables.
    best: Option<(i128, Vec<usize>)>,
    /// That the cost, in units, is below that of the best; once a sum has needed it.
    cutoff: Option<Id>,
    /// What the cost, in units, has been shown to reach.
    floor: Option<(i128, Id)>,
    /// How many variables have been defined.
    defined: usize,
    facts: Facts,
}

impl Prover {
    pub fn new(
        problem: &Problem,
        part: &Subproblem,
        unit: i128,
        tuning: &Tuning,
        pages: SyncSender<String>,
    ) -> Self {
        let formula = Arc::new(Formula::new(problem, part));
        let log = Shared::new(formula.inequalities, pages);
        // The formula lets a colour be on with none of its options. We take it to be off then, which loses no solution.
        let mut users = Vec::from_iter(
            formula
                .colours
                .values()
                .map(|&colour| vec![!Name::of(colour)]),
        );
        for option in problem
            .options()
            .take_while(|_| !formula.colours.is_empty())
        {
            let colours = problem
                .entries(option)
                .filter_map(|it| formula.colours.get_index_of(&(it.item, it.colour?)));
            colours.for_each(|colour| users[colour].push(Name::of(option.index())));
        }
        for clause in users {
            log.step(format_args!(
                "red {} : {} -> 0;",
                Claim::any(clause.clone()),
                !clause[0]
            ))
            .keep();
        }
        let gives_hints =
            formula.colours.is_empty() && (tuning.hints_always || hints::pay(problem));
        let prover = Self {
            log,
            formula,
            unit,
            gives_hints,
            known: Arc::default(),
            part: None,
        };
        let unchoosable = problem
            .options()
            .filter(|option| !problem.is_choosable(option.0));
        let out = unchoosable
            .chain(part.forbidden().iter().copied())
            .map(|option| !prover.option(option));
        prover.fix(out.chain(part.forced().iter().map(|&option| prover.option(option))));
        prover
    }

    /// For a part with these items and options.
    pub fn within(&self, items: &[ItemId], options: &[OptionId]) -> Self {
        let items = items.iter().map(|&item| self.item(item)).collect();
        let options = options
            .iter()
            .map(|&option| OptionId::new(self.option(option).variable))
            .collect();
        Self {
            part: Some(Arc::new((items, options))),
            ..self.clone()
        }
    }

    fn known(&self) -> MutexGuard<'_, Known> {
        self.known.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn item(&self, item: ItemId) -> ItemId {
        self.part.as_ref().map_or(item, |part| part.0[item.index()])
    }

    pub fn option(&self, option: OptionId) -> Name {
        Name::of(
            self.part
                .as_ref()
                .map_or(option, |part| part.1[option.index()])
                .index(),
        )
    }

    pub fn colour(&self, item: ItemId, colour: u32) -> Name {
        Name::of(self.formula.colours[&(self.item(item), colour)])
    }

    /// The lower or the upper bound of an item, which must have that.
    pub fn side(&self, item: ItemId, is_lower: bool) -> Id {
        self.formula.sides[self.item(item).index()][usize::from(!is_lower)]
            .expect("the side is not open")
    }

    /// Those that it has, the lower first.
    pub fn sides(&self, item: ItemId) -> impl Iterator<Item = Id> + use<> {
        self.formula.sides[self.item(item).index()]
            .into_iter()
            .flatten()
    }

    pub fn has_failed(&self) -> bool {
        self.log.lock().status == Status::Failed
    }

    /// Derives a claim whose negation leads to a conflict by propagation (reverse unit propagation).
    pub fn propagate(&self, claim: &Claim) -> Lemma {
        self.log.tidy();
        self.derived(claim, self.log.step(format_args!("rup {claim};")))
    }

    /// The same, given the inequalities that propagate on the way, best in their order.
    pub fn propagate_by(&self, claim: &Claim, steps: impl IntoIterator<Item = Id>) -> Lemma {
        if !self.gives_hints {
            return self.propagate(claim);
        }
        let lower_bounds = self.formula.sides.iter().filter_map(|sides| sides[0]);
        let hints = Ids(self
            .known()
            .facts
            .lemmas()
            .chain(steps)
            .chain(lower_bounds)
            .collect());
        self.log.tidy();
        self.log.step(format_args!("rup {claim} : ~{hints};"))
    }

    /// Has the checker keep literals that follow by propagation, whatever becomes of their reasons.
    pub fn fix(&self, names: impl IntoIterator<Item = Name>) {
        self.known()
            .facts
            .extend(names, |claim| self.propagate(claim).keep());
    }

    /// Derives the contradiction that propagation finds.
    pub fn refute(&self) {
        self.propagate(&Claim::CONTRADICTION).keep();
    }

    /// Derives a sum of at least one term.
    pub fn add(&self, sum: &[Term]) -> Lemma {
        self.log.step(format_args!("pol{};", Postfix(sum)))
    }

    /// Derives a sum, divided and rounded up.
    pub fn divide(&self, sum: &[Term], divisor: i128) -> Lemma {
        self.log
            .step(format_args!("pol{} {divisor} d;", Postfix(sum)))
    }

    /// Derives a claim by contradiction. `refute` is given its negation, and derives enough for propagation to find a conflict.
    pub fn suppose(&self, claim: &Claim, refute: impl FnOnce(Id)) -> Lemma {
        self.log.tidy();
        self.log.lock().depth += 1;
        refute(self.log.step(format_args!("pbc {claim} : subproof")).keep());
        self.refute();
        self.log.lock().depth -= 1;
        self.derived(claim, self.log.step(format_args!("qed;")))
    }

    /// Derives a claim that follows by propagation once there is this sum.
    pub fn imply(&self, claim: &Claim, sum: &[Term]) -> Lemma {
        if sum.is_empty() {
            self.propagate(claim)
        } else {
            self.suppose(claim, |_| drop(self.add(sum)))
        }
    }

    /// The same where the sum says `scale` times the claim, but for literals that are fixed: the negation is added to it.
    pub fn restate(&self, claim: &Claim, scale: i128, sum: &[Term]) -> Lemma {
        self.suppose(claim, |negation| {
            drop(self.add(&[sum, &[(negation, scale)]].concat()))
        })
    }

    fn derived(&self, claim: &Claim, lemma: Lemma) -> Lemma {
        let mut log = self.log.lock();
        if claim.is_contradiction() && log.depth == 0 && log.status == Status::Open {
            log.status = Status::Refuted;
        }
        lemma
    }

    /// A new variable that is true exactly if one of these is. The lemmas say that they imply it, and that it implies one of them.
    pub fn define(&self, names: &[Name]) -> (Name, [Lemma; 2]) {
        let known = &mut *self.known();
        let new = Name::of(self.formula.variables + known.defined);
        let names = names.iter().copied();
        known.defined += 1;
        let claims = [
            (Claim::all(names.clone().map(|it| !it)).given([!new]), 1),
            (Claim::any(names).given([new]), 0),
        ];
        (
            new,
            claims.map(|(claim, value)| {
                self.log
                    .step(format_args!("red {claim} : {new} -> {value};"))
            }),
        )
    }

    /// Takes note of a solution of the whole problem, if it is the best so far.
    pub fn note_solution(&self, problem: &Problem, options: &[OptionId]) {
        let known = &mut *self.known();
        let cost = problem.total_cost(options);
        if known.best.as_ref().is_none_or(|best| cost < best.0) {
            known.best = Some((cost, self.formula.solution(problem, options)));
            known.cutoff = None;
        }
        let log = &mut *self.log.lock();
        if self.formula.objective.is_empty() && log.status == Status::Open {
            log.status = Status::Satisfied;
        }
    }

    /// That only solutions better than the best are wanted, in units. The best is only written when this is asked for, outside any subproof.
    pub fn cutoff(&self) -> Option<Id> {
        let Known { best, cutoff, .. } = &mut *self.known();
        let ones = &best.as_ref()?.1;
        Some(*cutoff.get_or_insert_with(|| {
            let better = self
                .log
                .step(format_args!("soli{};", self.formula.assignment(ones)))
                .keep();
            if self.unit == 1 {
                better
            } else {
                self.divide(&[(better, 1)], self.unit).keep()
            }
        }))
    }

    /// Derives that a wanted solution costs at least so many units. `refute` is given the cutoff that says otherwise.
    pub fn raise_floor(&self, floor: i128, refute: impl FnOnce(Id)) -> Id {
        if let Some((_, id)) = self.known().floor.filter(|known| known.0 >= floor) {
            return id;
        }
        let costs = self
            .formula
            .objective
            .iter()
            .map(|&(cost, name)| (cost / self.unit, name));
        let id = self.suppose(&Claim::new(costs, floor), refute).keep();
        self.known().floor = Some((floor, id));
        id
    }

    /// Ends the proof. If there is a solution, none costs less than `bound`: by a contradiction, by the floor, or by the signs of the costs.
    pub fn conclude(&self, bound: i128) {
        let Known { best, floor, .. } = std::mem::take(&mut *self.known());
        let objective = &self.formula.objective;
        let is_refuted = self.log.lock().status == Status::Refuted;
        let lower = |bound: i128| match floor {
            _ if is_refuted => bound.to_string(),
            Some((_, id)) => format!("{bound} : {}", self.add(&[(id, self.unit)]).keep()),
            None => format!(
                "{bound} : {}",
                self.propagate(&Claim::new(objective.clone(), bound)).keep()
            ),
        };
        let conclusion = match (best, floor, objective.is_empty()) {
            (Some((_, ones)), _, true) => format!("SAT :{}", self.formula.assignment(&ones)),
            (Some((cost, ones)), ..) => {
                format!(
                    "BOUNDS {} {cost} :{}",
                    lower(bound),
                    self.formula.assignment(&ones)
                )
            }
            (None, _, true) if is_refuted => "UNSAT".to_owned(),
            (None, ..) if is_refuted => "BOUNDS INF INF".to_owned(),
            (None, Some((floor, _)), false) => format!("BOUNDS {} INF", lower(floor * self.unit)),
            (None, ..) => "NONE".to_owned(),
        };
        self.log.lock().end(&conclusion);
    }
}

/// A sum in reverse Polish notation. It is added up by halves, since each addition takes the checker as long as both its sides are.
struct Postfix<'a>(&'a [Term]);

impl fmt::Display for Postfix<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            [] => Ok(()),
            [(id, 1)] => write!(f, " {id}"),
            [(id, factor)] => write!(f, " {id} {factor} *"),
            terms => {
                let (left, right) = terms.split_at(terms.len() / 2);
                write!(f, "{}{} +", Postfix(left), Postfix(right))
            }
        }
    }
}
