//! The items and options of one puzzle.
//!
//! A diagonal is one more unit. A cage has an item for each digit, which either one of its cells covers, or else
//! the set of digits that the cage takes: each set is an option that covers the digits which it leaves out.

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

/// The item of each digit that a diagonal or a cage lacks.
type Lacking = [Option<ItemId>; LARGEST];

impl Cover {
    pub fn new(puzzle: &Puzzle) -> Self {
        Self::with(puzzle, |_| Totals::default())
    }

    /// With the sums that a killer implies. Their items are not among the constraints.
    pub fn with_sums(puzzle: &Puzzle) -> Self {
        Self::with(puzzle, |builder| Totals::declare(builder, puzzle))
    }

    fn with(puzzle: &Puzzle, totals: impl FnOnce(&mut Builder) -> Totals) -> Self {
        let givens = puzzle.givens();
        let shape = puzzle.givens().shape();
        let rules = puzzle.rules();
        let mut builder = Builder::new();
        let mut items = Items::default();
        items.declare(&mut builder, puzzle);
        let mut constraints = Vec::from_iter(items.constraints());
        let mut declare = |constraint| {
            constraints.push(constraint);
            builder.primary()
        };

        let mut groups: Vec<(Vec<Cell>, Lacking)> = Vec::new();
        for number in 0..if rules.has_diagonals() { 2 } else { 0 } {
            let cells = Vec::from_iter(
                shape
                    .cells()
                    .filter(|&cell| rules.diagonals(shape, cell).any(|it| it == number)),
            );
            let lacking = lacking(givens, &cells, |digit| {
                declare(Constraint::Digit(Unit::Diagonal(number), digit))
            });
            groups.push((cells, lacking));
        }
        let mut cages = Vec::new();
        for (number, cage) in rules.cages().iter().enumerate() {
            let lacking = lacking(givens, cage.cells(), |digit| {
                declare(Constraint::Caged(number, digit))
            });
            cages.push((cage, declare(Constraint::Sum(number)), lacking));
            groups.push((cage.cells().to_vec(), lacking));
        }

        let totals = totals(&mut builder);
        let mut moves = Vec::new();
        for cell in shape.cells() {
            let own = Vec::from_iter(
                groups
                    .iter()
                    .filter(|group| group.0.contains(&cell))
                    .map(|group| &group.1),
            );
            for digit in
                Digits::from_bits(items.candidates(cell).bits() & puzzle.marks(cell).bits())
            {
                if let Some(more) = own
                    .iter()
                    .map(|lacking| lacking[digit.index()])
                    .collect::<Option<Vec<_>>>()
                {
                    let plain = items
                        .covered_by(cell, digit)
                        .into_iter()
                        .chain(more)
                        .map(Entry::from);
                    builder
                        .option(plain.chain(totals.covered_by(cell, digit)))
                        .expect("the items differ");
                    moves.push((cell, digit));
                }
            }
            if givens[cell].is_some_and(|digit| puzzle.marks(cell).bits() >> digit.index() & 1 == 0)
            {
                // No option can mend a given that its own marks leave out.
                builder.primary();
                constraints.push(Constraint::Cell(cell));
            }
        }
        cages
            .into_iter()
            .for_each(|(cage, item, lacking)| add_sets(&mut builder, givens, cage, item, &lacking));
        totals.add_options(&mut builder);
        Self {
            problem: builder.build(),
            constraints,
            moves,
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

fn lacking(givens: &Grid, cells: &[Cell], mut declare: impl FnMut(Digit) -> ItemId) -> Lacking {
    let mut items = [None; LARGEST];
    let digits = givens
        .shape()
        .digits()
        .filter(|&digit| cells.iter().all(|&cell| givens[cell] != Some(digit)));
    digits.for_each(|digit| items[digit.index()] = Some(declare(digit)));
    items
}

/// Adds an option for each set of digits that can fill the empty cells of a cage.
fn add_sets(builder: &mut Builder, givens: &Grid, cage: &Cage, item: ItemId, lacking: &Lacking) {
    /// Takes `count` of the digits, which ascend, to make `sum`; `option` has the items of those left out so far.
    fn extend(
        builder: &mut Builder,
        digits: &[(usize, ItemId)],
        count: usize,
        sum: usize,
        option: &mut Vec<ItemId>,
    ) {
        let total = |digits: &[(usize, ItemId)]| digits.iter().map(|digit| digit.0).sum::<usize>();
        if count > digits.len()
            || !(total(&digits[..count])..=total(&digits[digits.len() - count..])).contains(&sum)
        {
            return;
        }
        let Some((&(digit, item), rest)) = digits.split_first() else {
            builder
                .option(option.iter().copied())
                .expect("the items differ, and the sets are bounded");
            return;
        };
        if count > 0 {
            extend(builder, rest, count - 1, sum - digit, option);
        }
        option.push(item);
        extend(builder, rest, count, sum, option);
        option.pop();
    }
    let digits = Vec::from_iter(
        (1..)
            .zip(lacking)
            .filter_map(|(digit, item)| Some((digit, (*item)?))),
    );
    let given = Vec::from_iter(
        cage.cells()
            .iter()
            .filter_map(|&cell| givens[cell].map(Digit::get)),
    );
    extend(
        builder,
        &digits,
        cage.cells().len() - given.len(),
        cage.sum() - given.iter().sum::<usize>(),
        &mut vec![item],
    );
}
