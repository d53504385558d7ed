//! The items and options of one puzzle.
//!
//! An option is a digit in a cell. It covers the four [`Items`] of plain Sudoku, and one more for each diagonal or cage that the cell is in.
//!
//! A diagonal is one more unit. A cage also has an item for each digit, but it does not hold them all. So each set of digits that
//! makes its sum is an option too, which covers the digits that the set leaves out. The cage's cells must then cover the rest.

use dlx_solver::{Builder, Entry, ItemId, OptionId, Problem};

use crate::grid::LARGEST;
use crate::totals::Totals;
use crate::{Cage, Cell, Constraint, Digit, Digits, Grid, Items, Puzzle, Unit};

#[derive(Debug)]
pub(crate) struct Cover {
    pub problem: Problem,
    /// What each item asks for.
    pub constraints: Vec<Constraint>,
    /// What the first options do, in the order of their cells, then of their digits. The others are the cages' sets.
    pub moves: Vec<(Cell, Digit)>,
}

/// A diagonal or a cage: some cells whose digits differ.
struct Group {
    cells: Vec<Cell>,
    /// The item of each digit that the givens in those cells lack.
    lacking: [Option<ItemId>; LARGEST],
}

impl Cover {
    pub fn new(puzzle: &Puzzle) -> Self {
        Self::with(puzzle, |_| Totals::default())
    }

    /// With the sums that a killer implies. Their items are not among the constraints.
    pub fn with_sums(puzzle: &Puzzle) -> Self {
        Self::with(puzzle, |builder| Totals::declare(builder, puzzle))
    }

    fn with(puzzle: &Puzzle, declare_totals: impl FnOnce(&mut Builder) -> Totals) -> Self {
        let mut encoder = Encoder::new(puzzle);
        let diagonals = encoder.declare_diagonals();
        let cages = encoder.declare_cages();
        let totals = declare_totals(&mut encoder.builder);

        let groups = diagonals.iter().chain(cages.iter().map(|cage| &cage.group));
        for cell in puzzle.givens().shape().cells() {
            let own = Vec::from_iter(groups.clone().filter(|group| group.cells.contains(&cell)));
            encoder.add_moves(cell, &own, &totals);
        }
        for (cage, items) in puzzle.rules().cages().iter().zip(&cages) {
            add_sets(&mut encoder.builder, puzzle.givens(), cage, items);
        }
        totals.add_options(&mut encoder.builder);

        Self {
            problem: encoder.builder.build(),
            constraints: encoder.constraints,
            moves: encoder.moves,
        }
    }

    /// Writes the digits of these options in a grid.
    pub fn fill(&self, mut grid: Grid, options: &[OptionId]) -> Grid {
        let shape = grid.shape();
        for option in options {
            assert!(
                option.index() < self.problem.option_count(),
                "the option is not of this problem"
            );
            if let Some(&(cell, digit)) = self.moves.get(option.index()) {
                grid.cells[shape.position(cell)] = Some(digit);
            }
        }
        grid
    }
}

/// The items of a cage.
struct CageItems {
    group: Group,
    /// The item that makes it take exactly one set of digits.
    sum: ItemId,
}

/// A [`Cover`] while it is being built.
struct Encoder<'a> {
    puzzle: &'a Puzzle,
    builder: Builder,
    items: Items,
    constraints: Vec<Constraint>,
    moves: Vec<(Cell, Digit)>,
}

impl<'a> Encoder<'a> {
    /// Starts with the items of plain Sudoku.
    fn new(puzzle: &'a Puzzle) -> Self {
        let mut builder = Builder::new();
        let mut items = Items::default();
        items.declare(&mut builder, puzzle);
        let constraints = Vec::from_iter(items.constraints());
        Self {
            puzzle,
            builder,
            items,
            constraints,
            moves: Vec::new(),
        }
    }

    fn declare(&mut self, constraint: Constraint) -> ItemId {
        self.constraints.push(constraint);
        self.builder.primary()
    }

    /// Declares an item for each digit that is not given in these cells.
    fn declare_group(
        &mut self,
        cells: Vec<Cell>,
        constraint: impl Fn(Digit) -> Constraint,
    ) -> Group {
        let givens = self.puzzle.givens();
        let mut lacking = [None; LARGEST];
        for digit in givens.shape().digits() {
            if cells.iter().all(|&cell| givens[cell] != Some(digit)) {
                lacking[digit.index()] = Some(self.declare(constraint(digit)));
            }
        }
        Group { cells, lacking }
    }

    fn declare_diagonals(&mut self) -> Vec<Group> {
        let shape = self.puzzle.givens().shape();
        let rules = self.puzzle.rules();
        if !rules.has_diagonals() {
            return Vec::new();
        }

        let mut diagonals = Vec::new();
        for number in 0..2 {
            let is_on_it = |&cell: &Cell| rules.diagonals(shape, cell).any(|on| on == number);
            let cells = Vec::from_iter(shape.cells().filter(is_on_it));
            let unit = Unit::Diagonal(number);
            diagonals.push(self.declare_group(cells, |digit| Constraint::Digit(unit, digit)));
        }
        diagonals
    }

    fn declare_cages(&mut self) -> Vec<CageItems> {
        let mut cages = Vec::new();
        for (number, cage) in self.puzzle.rules().cages().iter().enumerate() {
            let cells = cage.cells().to_vec();
            let group = self.declare_group(cells, |digit| Constraint::Caged(number, digit));
            let sum = self.declare(Constraint::Sum(number));
            cages.push(CageItems { group, sum });
        }
        cages
    }

    /// Adds an option for each digit that a cell can hold. The cell is in these `groups`.
    fn add_moves(&mut self, cell: Cell, groups: &[&Group], totals: &Totals) {
        if let Some(given) = self.puzzle.givens()[cell] {
            if !self.puzzle.is_marked(cell, given) {
                // A given that its own marks leave out is at fault, so it gets an item that no option covers.
                self.declare(Constraint::Cell(cell));
            }
            return;
        }

        let allowed = self.items.candidates(cell).bits() & self.puzzle.marks(cell).bits();
        for digit in Digits::from_bits(allowed) {
            let in_groups = groups.iter().map(|group| group.lacking[digit.index()]);
            let Some(in_groups) = in_groups.collect::<Option<Vec<_>>>() else {
                // One of the groups has this digit as a given.
                continue;
            };
            let items = self
                .items
                .covered_by(cell, digit)
                .into_iter()
                .chain(in_groups);
            let option = items.map(Entry::from).chain(totals.covered_by(cell, digit));
            self.builder.option(option).expect("the items differ");
            self.moves.push((cell, digit));
        }
    }
}

/// A digit that a cage lacks, and its item there.
#[derive(Clone, Copy)]
struct LackingDigit {
    value: usize,
    item: ItemId,
}

/// Adds an option for each set of digits that can fill the empty cells of a cage.
fn add_sets(builder: &mut Builder, givens: &Grid, cage: &Cage, items: &CageItems) {
    let mut digits = Vec::new();
    for (value, item) in (1..).zip(items.group.lacking) {
        if let Some(item) = item {
            digits.push(LackingDigit { value, item });
        }
    }

    let given = cage.cells().iter().filter_map(|&cell| givens[cell]);
    let empty_cells = cage.cells().len() - given.clone().count();
    let sum_left = cage.sum() - given.map(Digit::get).sum::<usize>();
    extend_set(
        builder,
        &digits,
        empty_cells,
        sum_left,
        &mut vec![items.sum],
    );
}

/// Takes `count` of the digits, which ascend, to make `sum`. `option` has the items of those left out so far.
fn extend_set(
    builder: &mut Builder,
    digits: &[LackingDigit],
    count: usize,
    sum: usize,
    option: &mut Vec<ItemId>,
) {
    if count > digits.len() {
        return;
    }
    let total = |digits: &[LackingDigit]| digits.iter().map(|digit| digit.value).sum::<usize>();
    let least = total(&digits[..count]);
    let most = total(&digits[digits.len() - count..]);
    if sum < least || sum > most {
        return;
    }

    let Some((smallest, rest)) = digits.split_first() else {
        builder
            .option(option.iter().copied())
            .expect("the items differ, and the sets are bounded");
        return;
    };

    // The smallest digit is either taken or left out.
    if count > 0 {
        extend_set(builder, rest, count - 1, sum - smallest.value, option);
    }
    option.push(smallest.item);
    extend_set(builder, rest, count, sum, option);
    option.pop();
}
