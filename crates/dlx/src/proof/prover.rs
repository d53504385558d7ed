//! The rules of inference, the bounds on the cost, and the conclusion.

use std::fmt;
use std::sync::mpsc::SyncSender;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::claim::{Claim, ProofLiteral};
use super::formula::{Formula, ItemBounds};
use super::hints::{self, Units};
use super::log::{Id, Ids, Lemma, ProofState, SharedLog};
use crate::problem::{ItemId, OptionId, Problem, Subproblem};
use crate::tuning::Tuning;

/// An inequality, and the positive number that it is multiplied by in a sum.
pub(crate) type Summand = (Id, i128);

/// A handle on one proof, for a problem or for one of its independent parts. All its copies are used on one thread.
#[derive(Clone, Debug)]
pub(crate) struct Prover {
    log: SharedLog,
    formula: Arc<Formula>,
    /// What divides every cost.
    pub unit: i128,
    /// Whether clauses are to come with [`hints`]. Those know nothing of colours.
    pub gives_hints: bool,
    known: Arc<Mutex<Known>>,
    part: Option<Arc<Embedding>>,
}

/// The items and the options of a part, as those of the whole problem.
#[derive(Debug)]
struct Embedding {
    items: Vec<ItemId>,
    options: Vec<OptionId>,
}

/// What the proof has established so far.
#[derive(Debug, Default)]
struct Known {
    best: Option<Witness>,
    /// The inequality which says that the cost, in units, is below that of the best. It is written once a sum needs it.
    cutoff: Option<Id>,
    floor: Option<Floor>,
    /// How many variables have been defined.
    defined: usize,
    units: Units,
}

/// A solution, as its true variables.
#[derive(Debug)]
struct Witness {
    cost: i128,
    ones: Vec<usize>,
}

/// What the cost, in units, has been shown to reach.
#[derive(Clone, Copy, Debug)]
struct Floor {
    cost: i128,
    lemma: Id,
}

/// A new variable that is true exactly if one of some literals is.
pub(crate) struct Definition {
    pub name: ProofLiteral,
    /// That each of the literals implies it.
    pub if_any: Lemma,
    /// That it implies one of the literals.
    pub only_if_any: Lemma,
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
        let has_colours = !formula.colours.is_empty();
        let prover = Self {
            log: SharedLog::new(formula.inequalities, pages),
            formula,
            unit,
            gives_hints: !has_colours && (tuning.hints_always || hints::are_worthwhile(problem)),
            known: Arc::default(),
            part: None,
        };
        if has_colours {
            prover.switch_off_unused_colours(problem);
        }

        let unchoosable = problem
            .options()
            .filter(|option| !problem.is_choosable(option.0));
        let left_out = unchoosable
            .chain(part.forbidden().iter().copied())
            .map(|option| !prover.option(option));
        let taken = part.forced().iter().map(|&option| prover.option(option));
        prover.fix(left_out.chain(taken));
        prover
    }

    /// The formula lets a colour be on with none of its options. This takes it to be off then, which loses no solution.
    fn switch_off_unused_colours(&self, problem: &Problem) {
        let colours = &self.formula.colours;
        let mut users = vec![Vec::new(); colours.len()];
        for option in problem.options() {
            for entry in problem.entries(option) {
                if let Some(colour) = entry.colour
                    && let Some(at) = colours.get_index_of(&(entry.item, colour))
                {
                    users[at].push(ProofLiteral::of(option.index()));
                }
            }
        }

        for (&variable, users) in colours.values().zip(users) {
            let colour = ProofLiteral::of(variable);
            let clause = Claim::any(std::iter::once(!colour).chain(users));
            self.log
                .step(format_args!("red {clause} : {colour} -> 0;"))
                .keep();
        }
    }

    /// For a part with these items and options.
    pub fn within(&self, items: &[ItemId], options: &[OptionId]) -> Self {
        let embedding = Embedding {
            items: items.iter().map(|&item| self.whole_item(item)).collect(),
            options: options
                .iter()
                .map(|&option| self.whole_option(option))
                .collect(),
        };
        Self {
            part: Some(Arc::new(embedding)),
            ..self.clone()
        }
    }

    fn known(&self) -> MutexGuard<'_, Known> {
        self.known.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn whole_item(&self, item: ItemId) -> ItemId {
        self.part
            .as_ref()
            .map_or(item, |part| part.items[item.index()])
    }

    fn whole_option(&self, option: OptionId) -> OptionId {
        self.part
            .as_ref()
            .map_or(option, |part| part.options[option.index()])
    }

    /// The literal which says that an option is chosen.
    pub fn option(&self, option: OptionId) -> ProofLiteral {
        ProofLiteral::of(self.whole_option(option).index())
    }

    /// The literal which says that an item has a colour.
    pub fn colour(&self, item: ItemId, colour: u32) -> ProofLiteral {
        ProofLiteral::of(self.formula.colours[&(self.whole_item(item), colour)])
    }

    fn bounds(&self, item: ItemId) -> ItemBounds {
        self.formula.bounds[self.whole_item(item).index()]
    }

    /// The lower or the upper bound of an item, which must have that.
    pub fn side(&self, item: ItemId, is_lower: bool) -> Id {
        let ItemBounds { lower, upper } = self.bounds(item);
        let side = if is_lower { lower } else { upper };
        side.expect("the side is not open")
    }

    /// The bounds that an item has, the lower first.
    pub fn sides(&self, item: ItemId) -> impl Iterator<Item = Id> + use<> {
        let ItemBounds { lower, upper } = self.bounds(item);
        [lower, upper].into_iter().flatten()
    }

    pub fn has_failed(&self) -> bool {
        self.log.lock().status == ProofState::Failed
    }

    /// Derives a claim whose negation leads to a conflict by propagation (reverse unit propagation).
    pub fn propagate(&self, claim: &Claim) -> Lemma {
        self.log.tidy();
        let lemma = self.log.step(format_args!("rup {claim};"));
        self.note_derived(claim);
        lemma
    }

    /// The same, given the inequalities that propagate on the way, best in their order.
    pub fn propagate_by(&self, claim: &Claim, steps: impl IntoIterator<Item = Id>) -> Lemma {
        if !self.gives_hints {
            return self.propagate(claim);
        }
        let mut hints: Vec<Id> = self.known().units.lemmas().collect();
        hints.extend(steps);
        hints.extend(self.formula.bounds.iter().filter_map(|bounds| bounds.lower));
        self.log.tidy();
        self.log
            .step(format_args!("rup {claim} : ~{};", Ids(hints)))
    }

    /// Has the checker keep literals that follow by propagation, whatever becomes of their reasons.
    pub fn fix(&self, names: impl IntoIterator<Item = ProofLiteral>) {
        let derive = |claim: &Claim| self.propagate(claim).keep();
        self.known().units.extend(names, derive);
    }

    /// Derives the contradiction that propagation finds.
    pub fn refute(&self) {
        self.propagate(&Claim::CONTRADICTION).keep();
    }

    /// Derives a sum of at least one term.
    pub fn add(&self, sum: &[Summand]) -> Lemma {
        self.log.step(format_args!("pol{};", Postfix(sum)))
    }

    /// Derives a sum, divided and rounded up.
    pub fn divide(&self, sum: &[Summand], divisor: i128) -> Lemma {
        self.log
            .step(format_args!("pol{} {divisor} d;", Postfix(sum)))
    }

    /// Derives a claim by contradiction. `refute` is given its negation, and derives enough for propagation to find a conflict.
    pub fn suppose(&self, claim: &Claim, refute: impl FnOnce(Id)) -> Lemma {
        self.log.tidy();
        self.log.lock().depth += 1;
        let negation = self.log.step(format_args!("pbc {claim} : subproof")).keep();
        refute(negation);
        self.refute();
        self.log.lock().depth -= 1;

        let lemma = self.log.step(format_args!("qed;"));
        self.note_derived(claim);
        lemma
    }

    /// Derives a claim that follows by propagation once there is this sum.
    pub fn imply(&self, claim: &Claim, sum: &[Summand]) -> Lemma {
        if sum.is_empty() {
            return self.propagate(claim);
        }
        self.suppose(claim, |_| {
            self.add(sum).keep();
        })
    }

    /// The same where the sum says `scale` times the claim, but for literals that are fixed. The negation is added to the sum.
    pub fn restate(&self, claim: &Claim, scale: i128, sum: &[Summand]) -> Lemma {
        self.suppose(claim, |negation| {
            let with_negation = [sum, &[(negation, scale)]].concat();
            self.add(&with_negation).keep();
        })
    }

    /// A contradiction outside any subproof refutes the formula.
    fn note_derived(&self, claim: &Claim) {
        let mut log = self.log.lock();
        if claim.is_contradiction() && log.depth == 0 && log.status == ProofState::Open {
            log.status = ProofState::Refuted;
        }
    }

    /// Defines a new variable that is true exactly if one of these is.
    pub fn define(&self, names: &[ProofLiteral]) -> Definition {
        let mut known = self.known();
        let name = ProofLiteral::of(self.formula.variables + known.defined);
        known.defined += 1;

        let none = Claim::all(names.iter().map(|&other| !other)).given([!name]);
        let any = Claim::any(names.iter().copied()).given([name]);
        Definition {
            name,
            if_any: self.log.step(format_args!("red {none} : {name} -> 1;")),
            only_if_any: self.log.step(format_args!("red {any} : {name} -> 0;")),
        }
    }

    /// Takes note of a solution of the whole problem, if it is the best so far.
    pub fn note_solution(&self, problem: &Problem, options: &[OptionId]) {
        let mut known = self.known();
        let cost = problem.total_cost(options);
        if known.best.as_ref().is_none_or(|best| cost < best.cost) {
            let ones = self.formula.solution(problem, options);
            known.best = Some(Witness { cost, ones });
            known.cutoff = None;
        }

        let mut log = self.log.lock();
        if self.formula.objective.is_empty() && log.status == ProofState::Open {
            log.status = ProofState::Satisfied;
        }
    }

    /// The inequality which says that only solutions better than the best are wanted, in units.
    /// The best is only written when this is asked for, which must be outside any subproof.
    pub fn cutoff(&self) -> Option<Id> {
        let mut known = self.known();
        let best = known.best.as_ref()?;
        if known.cutoff.is_none() {
            let assignment = self.formula.assignment(&best.ones);
            let mut cutoff = self.log.step(format_args!("soli{assignment};")).keep();
            if self.unit != 1 {
                cutoff = self.divide(&[(cutoff, 1)], self.unit).keep();
            }
            known.cutoff = Some(cutoff);
        }
        known.cutoff
    }

    /// Derives that a wanted solution costs at least so many units. `refute` is given the cutoff that says otherwise.
    pub fn raise_floor(&self, cost: i128, refute: impl FnOnce(Id)) -> Id {
        let floor = self.known().floor;
        if let Some(floor) = floor
            && floor.cost >= cost
        {
            return floor.lemma;
        }
        let objective = self.formula.objective.iter();
        let in_units = objective.map(|&(cost, name)| (cost / self.unit, name));
        let lemma = self.suppose(&Claim::new(in_units, cost), refute).keep();
        self.known().floor = Some(Floor { cost, lemma });
        lemma
    }

    /// Ends the proof. If there is a solution, none costs less than `bound`.
    pub fn conclude(&self, bound: i128) {
        let Known { best, floor, .. } = std::mem::take(&mut *self.known());
        let has_costs = !self.formula.objective.is_empty();
        let is_refuted = self.log.lock().status == ProofState::Refuted;

        let conclusion = if let Some(Witness { cost, ones }) = best {
            let assignment = self.formula.assignment(&ones);
            if !has_costs {
                format!("SAT :{assignment}")
            } else if is_refuted {
                format!("BOUNDS {bound} {cost} :{assignment}")
            } else {
                let lemma = self.derive_bound(bound, floor);
                format!("BOUNDS {bound} : {lemma} {cost} :{assignment}")
            }
        } else if is_refuted {
            let verdict = if has_costs { "BOUNDS INF INF" } else { "UNSAT" };
            verdict.to_owned()
        } else if has_costs && let Some(Floor { cost, .. }) = floor {
            let bound = cost * self.unit;
            let lemma = self.derive_bound(bound, floor);
            format!("BOUNDS {bound} : {lemma} INF")
        } else {
            "NONE".to_owned()
        };
        self.log.lock().end(&conclusion);
    }

    /// Derives that no solution costs less than `bound`: from the floor, or else from the signs of the costs.
    fn derive_bound(&self, bound: i128, floor: Option<Floor>) -> Id {
        let lemma = match floor {
            Some(floor) => self.add(&[(floor.lemma, self.unit)]),
            None => self.propagate(&Claim::new(self.formula.objective.clone(), bound)),
        };
        lemma.keep()
    }
}

/// A sum in reverse Polish notation. It is added up by halves, since each addition takes the checker as long as both its sides are.
struct Postfix<'a>(&'a [Summand]);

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
