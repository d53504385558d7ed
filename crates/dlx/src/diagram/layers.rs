//! The options in layers, and what a choice in a layer does to the frontier.
//!
//! The options of a layer share a row that takes only one of them. So a layer is one decision: one of its options, or none.

use super::order::Neighbours;
use crate::propagate::{Constraints, Lists, Row};
use crate::tuning::diagram::{GROWTH_PER_BIT, SMOOTHING_ROUNDS};

/// How the rows of the frontier are covered so far. Each has a field of bits from its first layer to its last.
pub(crate) type State = u128;

pub(crate) struct Layers {
    pub layers: Vec<Layer>,
    /// The most bits that a state uses.
    pub width: u32,
    /// A guess at the number of states in all the layers. It only compares orders.
    bulk: f64,
}

#[derive(Default)]
pub(crate) struct Layer {
    pub choices: Vec<Choice>,
    counters: Vec<Counter>,
    /// The fields of the rows that end here; and the bits among those that must be set.
    ending: State,
    needed: State,
}

/// An option, as a change to the state.
pub(crate) struct Choice {
    pub variable: u32,
    /// The fields that must be empty, and what it adds to all its fields.
    clashes: State,
    adds: State,
    /// The field and the code of each colour.
    colours: Vec<[State; 2]>,
}

/// A row that takes more than one use, after a layer that has some of its options.
struct Counter {
    field: Field,
    /// A sum outside this range cannot end within the bounds.
    least: u64,
    most: u64,
    /// Every sum within this range has the same completions, and is kept as the first.
    alike: [u64; 2],
}

#[derive(Clone, Copy, Default)]
struct Field {
    shift: u32,
    bits: u32,
}

impl Field {
    fn mask(self) -> State {
        ((1 << self.bits) - 1) << self.shift
    }

    fn holding(self, value: u64) -> State {
        State::from(value) << self.shift
    }
}

impl Layer {
    /// Shows each state that can follow this one, with the variable that it takes, if any.
    #[inline]
    pub fn follow(&self, state: State, mut visit: impl FnMut(Option<u32>, State)) {
        if let Some(next) = self.settle(state) {
            visit(None, next);
        }
        for choice in &self.choices {
            if let Some(next) = choice.apply(state).and_then(|next| self.settle(next)) {
                visit(Some(choice.variable), next);
            }
        }
    }

    /// The work of following one state, apart from what is done with the results.
    pub fn work(&self) -> u64 {
        (10 + 2 * self.choices.len() + 10 * self.counters.len()) as u64
    }

    #[inline]
    fn settle(&self, mut state: State) -> Option<State> {
        if state & self.needed != self.needed {
            return None;
        }
        for Counter {
            field,
            least,
            most,
            alike: [first, last],
        } in &self.counters
        {
            let sum = (state >> field.shift) as u64 & ((1 << field.bits) - 1);
            if sum < *least || sum > *most {
                return None;
            }
            if sum > *first && sum <= *last {
                state -= field.holding(sum - first);
            }
        }
        Some(state & !self.ending)
    }
}

impl Choice {
    #[inline]
    fn apply(&self, mut state: State) -> Option<State> {
        if state & self.clashes != 0 {
            return None;
        }
        for &[field, code] in &self.colours {
            if state & field != 0 && state & field != code {
                return None;
            }
            state |= code;
        }
        Some(state + self.adds)
    }
}

impl Layers {
    /// In the best of a few orders; or `None` if the frontier is too wide in all of them. Soft bounds play no part. It adds to `work`.
    pub fn new(constraints: &Constraints, work: &mut u64) -> Option<Self> {
        let neighbours = Neighbours::new(constraints);
        let as_given = Vec::from_iter((0..constraints.rows.len()).map(|row| row as f64));
        let breadth_first = neighbours.breadth_first();
        let smoothed = neighbours.smoothed(breadth_first.clone());
        *work += (4 + SMOOTHING_ROUNDS / 4) * constraints.work();
        let layered = |places: Vec<f64>| {
            Self::of_groups(constraints, &groups(constraints, &neighbours, &places))
        };
        [as_given, breadth_first, smoothed]
            .into_iter()
            .filter_map(layered)
            .min_by(|a, b| a.bulk.total_cmp(&b.bulk))
    }

    /// With a layer for each list of variables. Those of one list must exclude each other, and each option's must be in one.
    pub fn of_groups(constraints: &Constraints, groups: &Lists) -> Option<Self> {
        let mut builder = Builder::new(constraints, groups);
        let mut this = Self {
            layers: Vec::new(),
            width: 0,
            bulk: 0.0,
        };
        if constraints
            .rows
            .iter()
            .zip(&builder.rows)
            .any(|(row, plan)| plan.reach < row.lo.into())
        {
            // No state gets past this layer.
            this.layers.push(Layer {
                needed: 1,
                ..Layer::default()
            });
            return Some(this);
        }
        for group in 0..groups.len() as u32 {
            this.layers.push(builder.layer(groups.get(group))?);
            this.width = this.width.max(builder.in_use.count_ones());
            this.bulk +=
                (0..builder.in_use.count_ones()).fold(1.0, |bulk, _| bulk * GROWTH_PER_BIT);
        }
        Some(this)
    }
}

/// The options by layer. An option goes with the first of its exact rows; failing that, with the first row that it has to itself; and
/// else alone.
fn groups(constraints: &Constraints, neighbours: &Neighbours<'_>, places: &[f64]) -> Lists {
    let earlier = |a: &u32, b: &u32| {
        places[*a as usize]
            .total_cmp(&places[*b as usize])
            .then(a.cmp(b))
    };
    let key = |option: u32| {
        let exact = neighbours
            .rows_of(option)
            .filter(|&row| constraints.is_exactly_once(row))
            .min_by(earlier);
        let first = exact.or_else(|| neighbours.rows_of(option).min_by(earlier));
        let is_shared = |row: &u32| {
            constraints.rows[*row as usize].hi == 1 && constraints.columns.get(option).contains(row)
        };
        let place = first.map_or(f64::INFINITY, |row| places[row as usize]);
        (place, first.filter(is_shared), option)
    };
    let mut keyed = Vec::from_iter((0..constraints.options.len() as u32).map(key));
    keyed.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)).then(a.2.cmp(&b.2)));
    let mut groups = Lists::default();
    for group in keyed.chunk_by(|a, b| a.1.is_some() && a.1 == b.1) {
        groups.push(group.iter().map(|&(_, _, option)| option));
    }
    groups
}

/// What is known of a row while the layers are made.
#[derive(Clone, Copy, Default)]
struct RowPlan {
    /// The most that the layers still to be made can add to it, and that any one can.
    reach: u64,
    largest: u64,
    /// Whether its upper bound can be passed.
    is_capped: bool,
    colours: u64,
    /// It has one from its first layer on.
    field: Option<Field>,
}

struct Builder<'a> {
    constraints: &'a Constraints,
    rows: Vec<RowPlan>,
    /// For the variable of each colour, what its row's field holds. There, 1 is a use without a colour.
    codes: Vec<u64>,
    in_use: State,
}

impl<'a> Builder<'a> {
    fn new(constraints: &'a Constraints, groups: &Lists) -> Self {
        let mut rows = vec![RowPlan::default(); constraints.rows.len()];
        let mut codes = vec![0; constraints.columns.len()];
        for (colour, code) in codes.iter_mut().enumerate().skip(constraints.options.len()) {
            for &row in constraints.columns.get(colour as u32) {
                rows[row as usize].colours += 1;
                *code = 1 + rows[row as usize].colours;
            }
        }
        for group in 0..groups.len() as u32 {
            for (row, amount) in largest_amounts(constraints, groups.get(group)) {
                let plan = &mut rows[row as usize];
                plan.reach += amount;
                plan.largest = plan.largest.max(amount);
            }
        }
        for (plan, row) in rows.iter_mut().zip(&constraints.rows) {
            plan.is_capped = plan.reach > row.hi;
        }
        Self {
            constraints,
            rows,
            codes,
            in_use: 0,
        }
    }

    fn binds(&self, row: u32) -> bool {
        self.rows[row as usize].is_capped || self.constraints.rows[row as usize].lo > 0
    }

    /// Whether a row takes one use or one colour, and so needs no sum.
    fn is_single(&self, row: u32) -> bool {
        self.constraints.rows[row as usize].hi == 1 && self.rows[row as usize].largest == 1
    }

    fn layer(&mut self, options: &[u32]) -> Option<Layer> {
        let mut touched = largest_amounts(self.constraints, options);
        touched.retain(|&(row, _)| self.binds(row));
        let mut layer = Layer::default();
        for (row, amount) in touched {
            let field = self.field(row)?;
            let Row { lo, hi, .. } = self.constraints.rows[row as usize];
            self.rows[row as usize].reach -= amount;
            let RowPlan { reach, .. } = self.rows[row as usize];
            if !self.is_single(row) {
                let least = u64::from(lo).saturating_sub(reach);
                layer.counters.push(Counter {
                    field,
                    least,
                    most: hi,
                    alike: [lo.into(), hi.saturating_sub(reach)],
                });
            } else if reach == 0 && lo == 1 {
                layer.needed |= field.mask();
            }
            if reach == 0 {
                layer.ending |= field.mask();
            }
        }
        layer.choices = options.iter().map(|&option| self.choice(option)).collect();
        self.in_use &= !layer.ending;
        Some(layer)
    }

    /// That of a row. If it has none yet, it gets the lowest that is free.
    fn field(&mut self, row: u32) -> Option<Field> {
        let plan = self.rows[row as usize];
        if plan.field.is_some() {
            return plan.field;
        }
        let Row { lo, hi, .. } = self.constraints.rows[row as usize];
        let greatest = if self.is_single(row) {
            1 + plan.colours
        } else {
            // A choice adds its amount before the sum is looked at.
            plan.largest + if plan.is_capped { hi } else { lo.into() }
        };
        let bits = greatest.ilog2() + 1;
        let mut fields = (0..=State::BITS - bits).map(|shift| Field { shift, bits });
        let field = fields.find(|field| field.mask() & self.in_use == 0)?;
        self.in_use |= field.mask();
        self.rows[row as usize].field = Some(field);
        Some(field)
    }

    fn choice(&self, variable: u32) -> Choice {
        let mut choice = Choice {
            variable,
            clashes: 0,
            adds: 0,
            colours: Vec::new(),
        };
        for used in self.constraints.uses(variable) {
            let Some(field) = self.rows[used.row as usize].field else {
                continue;
            };
            if let Some(colour) = used.colour {
                choice
                    .colours
                    .push([field.mask(), field.holding(self.codes[colour as usize])]);
                continue;
            }
            choice.adds |= field.holding(used.amount.into());
            if self.is_single(used.row) {
                choice.clashes |= field.mask();
            }
        }
        choice
    }
}

/// Each row of some options, with the largest amount that one of them has in it.
fn largest_amounts(constraints: &Constraints, options: &[u32]) -> Vec<(u32, u64)> {
    let uses = options.iter().flat_map(|&option| constraints.uses(option));
    let mut amounts = Vec::from_iter(uses.map(|used| (used.row, u64::from(used.amount))));
    amounts.sort_unstable_by(|a, b| b.cmp(a));
    amounts.dedup_by_key(|&mut (row, _)| row);
    amounts
}
