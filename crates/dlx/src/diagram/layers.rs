//! The options in layers, and what a choice in a layer does to the frontier.
//!
//! The options of a layer share a row that takes only one of them. So a layer is one decision: one of its options, or none.

use super::order::Neighbours;
use crate::propagate::{Constraints, Lists, Row};
use crate::tuning::diagram::{GROWTH_PER_BIT, SMOOTHING_ROUNDS};

/// The work of following a state through a layer: in any case, for each of its options, and for each of its sums.
const WORK_PER_STATE: usize = 10;
const WORK_PER_CHOICE: usize = 2;
const WORK_PER_SUM: usize = 10;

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
    pub choices: Vec<Transition>,
    sum_checks: Vec<SumCheck>,
    /// The fields of the rows that end here.
    ending: State,
    /// The bits among those that must be set.
    needed: State,
}

/// An option, as a change to the state.
pub(crate) struct Transition {
    pub variable: u32,
    /// The fields that must be empty.
    clashes: State,
    /// What it adds to all its fields.
    adds: State,
    colours: Vec<ColourCode>,
}

/// A colour, as the `code` that it puts in the `field` of its row.
struct ColourCode {
    field: State,
    code: State,
}

/// The test of a row that takes more than one use, after a layer that has some of its options.
struct SumCheck {
    field: Field,
    /// A sum outside this range cannot end within the bounds.
    least: u64,
    most: u64,
    /// A sum within this range ends within the bounds whatever follows. So all those are kept as the first.
    first_safe: u64,
    last_safe: u64,
}

/// The bits of a state that one row has.
#[derive(Clone, Copy, Default)]
struct Field {
    shift: u32,
    bits: u32,
}

impl Field {
    fn mask(self) -> State {
        ((1 << self.bits) - 1) << self.shift
    }

    #[inline]
    fn value_in(self, state: State) -> u64 {
        (state >> self.shift) as u64 & ((1 << self.bits) - 1)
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
        let choices = WORK_PER_CHOICE * self.choices.len();
        let sums = WORK_PER_SUM * self.sum_checks.len();
        (WORK_PER_STATE + choices + sums) as u64
    }

    /// Checks the rows after this layer's decision, and clears those that end here. `None` if one can no longer be met.
    #[inline]
    fn settle(&self, mut state: State) -> Option<State> {
        if state & self.needed != self.needed {
            return None;
        }
        for check in &self.sum_checks {
            let sum = check.field.value_in(state);
            if sum < check.least || sum > check.most {
                return None;
            }
            if sum > check.first_safe && sum <= check.last_safe {
                state -= check.field.holding(sum - check.first_safe);
            }
        }
        Some(state & !self.ending)
    }
}

impl Transition {
    #[inline]
    fn apply(&self, mut state: State) -> Option<State> {
        if state & self.clashes != 0 {
            return None;
        }
        for &ColourCode { field, code } in &self.colours {
            if state & field != 0 && state & field != code {
                return None;
            }
            state |= code;
        }
        Some(state + self.adds)
    }
}

impl Layers {
    /// The layers in the best of a few orders. `None` if the frontier is too wide in all of them. Soft bounds play no part. It adds to `work`.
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

    /// Makes a layer of each group of variables. The variables of a group must exclude each other, and every option must be in a group.
    pub fn of_groups(constraints: &Constraints, groups: &Lists) -> Option<Self> {
        let mut builder = LayerBuilder::new(constraints, groups);
        let mut this = Self {
            layers: Vec::new(),
            width: 0,
            bulk: 0.0,
        };
        let mut rows = constraints.rows.iter().zip(&builder.rows);
        if rows.any(|(row, plan)| plan.reach < row.lo.into()) {
            // No state gets past this layer.
            this.layers.push(Layer {
                needed: 1,
                ..Layer::default()
            });
            return Some(this);
        }
        for group in 0..groups.len() as u32 {
            this.layers.push(builder.layer(groups.get(group))?);
            let width = builder.in_use.count_ones();
            this.width = this.width.max(width);
            // Unlike `powi`, a plain product rounds alike on every machine.
            this.bulk += (0..width).fold(1.0, |states, _| states * GROWTH_PER_BIT);
        }
        Some(this)
    }
}

/// Where an option stands among the layers.
struct Position {
    /// The place of the row that it goes with.
    place: f64,
    /// That row, if it takes only one of its options. Those can then share a layer.
    exclusive_row: Option<u32>,
    option: u32,
}

/// The options by layer, when the rows have these places. An option goes with the first of its exact rows, or failing that with
/// its first row. It is alone in its layer unless that row excludes the others.
fn groups(constraints: &Constraints, neighbours: &Neighbours<'_>, places: &[f64]) -> Lists {
    let by_place = |a: &u32, b: &u32| {
        let order = places[*a as usize].total_cmp(&places[*b as usize]);
        order.then(a.cmp(b))
    };
    let position = |option: u32| {
        let exact_rows = neighbours
            .rows_of(option)
            .filter(|&row| constraints.is_exactly_once(row));
        let first_exact = exact_rows.min_by(by_place);
        let first = first_exact.or_else(|| neighbours.rows_of(option).min_by(by_place));
        // A row that the option only colours is not in its column.
        let is_exclusive = |row: &u32| {
            constraints.rows[*row as usize].hi == 1 && constraints.columns.get(option).contains(row)
        };
        Position {
            place: first.map_or(f64::INFINITY, |row| places[row as usize]),
            exclusive_row: first.filter(is_exclusive),
            option,
        }
    };

    let mut positions = Vec::from_iter((0..constraints.options.len() as u32).map(position));
    positions.sort_unstable_by(|a, b| {
        a.place
            .total_cmp(&b.place)
            .then(a.exclusive_row.cmp(&b.exclusive_row))
            .then(a.option.cmp(&b.option))
    });

    let share_layer = |a: &Position, b: &Position| {
        a.exclusive_row.is_some() && a.exclusive_row == b.exclusive_row
    };
    let mut groups = Lists::default();
    for group in positions.chunk_by(share_layer) {
        groups.push(group.iter().map(|position| position.option));
    }
    groups
}

/// What is known of a row while the layers are made.
#[derive(Clone, Copy, Default)]
struct RowPlan {
    /// The most that the layers still to be made can add to it.
    reach: u64,
    /// The most that any one layer can add.
    largest: u64,
    /// Whether its upper bound can be passed.
    is_capped: bool,
    /// How many colours it has.
    colours: u64,
    /// It has a field from its first layer on.
    field: Option<Field>,
}

/// Makes the layers in order, and hands out the bits of the state as rows join and leave the frontier.
struct LayerBuilder<'a> {
    constraints: &'a Constraints,
    rows: Vec<RowPlan>,
    /// For the variable of each colour, what its row's field holds. There, 1 is a use without a colour.
    codes: Vec<u64>,
    /// The fields of the rows that are on the frontier.
    in_use: State,
}

impl<'a> LayerBuilder<'a> {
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

    /// Whether a row's bounds can be broken at all.
    fn binds(&self, row: u32) -> bool {
        self.rows[row as usize].is_capped || self.constraints.rows[row as usize].lo > 0
    }

    /// Whether a row takes one use or one colour, and so needs no sum.
    fn is_single(&self, row: u32) -> bool {
        self.constraints.rows[row as usize].hi == 1 && self.rows[row as usize].largest == 1
    }

    /// `None` if the state has no room for the layer's rows.
    fn layer(&mut self, options: &[u32]) -> Option<Layer> {
        let mut touched = largest_amounts(self.constraints, options);
        touched.retain(|&(row, _)| self.binds(row));
        let mut layer = Layer::default();
        for (row, amount) in touched {
            let field = self.field(row)?;
            let Row { lo, hi, .. } = self.constraints.rows[row as usize];
            self.rows[row as usize].reach -= amount;
            let reach = self.rows[row as usize].reach;
            if !self.is_single(row) {
                let least = u64::from(lo).saturating_sub(reach);
                layer.sum_checks.push(SumCheck {
                    field,
                    least,
                    most: hi,
                    first_safe: lo.into(),
                    last_safe: hi.saturating_sub(reach),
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

    /// The field of a row. If it has none yet, it gets the lowest that is free.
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
            let greatest_kept = if plan.is_capped { hi } else { lo.into() };
            greatest_kept + plan.largest
        };
        let bits = greatest.ilog2() + 1;
        let mut fields = (0..=State::BITS - bits).map(|shift| Field { shift, bits });
        let field = fields.find(|field| field.mask() & self.in_use == 0)?;
        self.in_use |= field.mask();
        self.rows[row as usize].field = Some(field);
        Some(field)
    }

    fn choice(&self, variable: u32) -> Transition {
        let mut choice = Transition {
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
                choice.colours.push(ColourCode {
                    field: field.mask(),
                    code: field.holding(self.codes[colour as usize]),
                });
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
