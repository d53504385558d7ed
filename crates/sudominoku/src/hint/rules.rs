//! The rules of easy and medium puzzles. Each looks for something new, and puts its reason into words.

use std::collections::BTreeSet;

use dlx_sudoku::{Constraint, Unit};

use super::deduction::{Deduction, Grounds};
use super::notes::Notes;
use super::{Conclusion, Grade, Rule};
use crate::domino::later_neighbours;
use crate::encode::Need;
use crate::{Cell, Digit, Domino, Pair, SHAPE};

impl Notes {
    /// Something new, by the lowest rule of at most this grade, without trial.
    pub fn deduce(&self, most: Grade) -> Option<(Rule, Conclusion)> {
        if let Some(deduction) = self.at_sight() {
            return Some((deduction.rule, deduction.conclusion));
        }

        if most < Grade::Medium {
            return None;
        }
        if let Some((_, deduction)) = self.agreements().next() {
            return Some((deduction.rule, deduction.conclusion));
        }

        if most < Grade::Hard {
            return None;
        }
        let options = BTreeSet::from_iter(self.crowding().map(|(_, option)| option));
        if options.is_empty() {
            return None;
        }
        let dominoes = options.into_iter().map(|option| self.placement(option));
        Some((Rule::Crowding, Conclusion::RuledOut(dominoes.collect())))
    }

    /// The next step by the lowest of the rules that look at digits and joins alone.
    pub fn at_sight(&self) -> Option<Deduction> {
        self.whole_domino()
            .or_else(|| self.last_neighbour())
            .or_else(|| self.last_digit())
            .or_else(|| self.last_cell())
    }

    fn whole_domino(&self) -> Option<Deduction> {
        let unlaid = self.joined.iter().filter(|join| !self.is_laid(join[0]));
        let domino = unlaid.copied().find_map(|join| self.domino_on(join))?;
        let [a, b] = domino.cells;
        let pair = domino.pair();
        Some(Deduction {
            rule: Rule::WholeDomino,
            conclusion: Conclusion::Laid(domino),
            text: format!("{a}-{b} has both its digits, so that is the {pair} domino"),
            grounds: Grounds::Nowhere,
        })
    }

    fn last_neighbour(&self) -> Option<Deduction> {
        let is_free = |cell: &Cell| !self.is_paired(*cell);
        SHAPE.cells().filter(is_free).find_map(|cell| {
            let other = only(neighbours(cell).filter(is_free))?;
            Some(Deduction {
                rule: Rule::LastNeighbour,
                conclusion: Conclusion::Joined([cell.min(other), cell.max(other)]),
                text: format!(
                    "{cell} has one free neighbour left, so it shares a domino with {other}"
                ),
                grounds: Grounds::Cell(cell),
            })
        })
    }

    fn last_digit(&self) -> Option<Deduction> {
        SHAPE.cells().find_map(|cell| {
            let digit = only(self.candidates(cell))?;
            Some(Deduction {
                rule: Rule::LastDigit,
                conclusion: Conclusion::Digit(cell, digit),
                text: format!(
                    "{cell} can only be {digit}: its row, column and box have every other digit"
                ),
                grounds: Grounds::UnitsOf(cell),
            })
        })
    }

    fn last_cell(&self) -> Option<Deduction> {
        self.needs.iter().find_map(|need| {
            let Need::Sudoku(Constraint::Digit(unit, digit)) = *need else {
                return None;
            };
            let digit_bit = 1 << digit.index();
            let fits = |&cell: &Cell| {
                self.candidates(cell).bits() & digit_bit != 0 && SHAPE.units(cell).contains(&unit)
            };
            let cell = only(SHAPE.cells().filter(fits))?;
            Some(Deduction {
                rule: Rule::LastCell,
                conclusion: Conclusion::Digit(cell, digit),
                text: format!("{digit} has one place left in {unit}: {cell}"),
                grounds: Grounds::Unit(unit),
            })
        })
    }

    /// Each item whose placements agree on something new, with that step. The items of the dominoes come first.
    pub fn agreements(&self) -> impl Iterator<Item = (usize, Deduction)> {
        let first_domino = self
            .needs
            .partition_point(|need| matches!(need, Need::Sudoku(_)));
        let items = (first_domino..self.needs.len()).chain(0..first_domino);
        items.filter_map(|item| Some((item, self.agreement(item)?)))
    }

    fn agreement(&self, item: usize) -> Option<Deduction> {
        let ways = self.placements(item);
        match self.needs[item] {
            Need::Domino(pair) => self.only_place(pair, ways),
            Need::Sudoku(Constraint::Cell(cell)) if !self.is_laid(cell) => {
                self.agreement_on_cell(cell, ways)
            }
            Need::Sudoku(Constraint::Digit(unit, digit)) => {
                self.agreement_on_digit(unit, digit, ways)
            }
            Need::Sudoku(_) => None,
        }
    }

    fn rules_out_any(&self, conclusion: &Conclusion) -> bool {
        self.open
            .iter()
            .any(|&option| !conclusion.allows(self.placement(option)))
    }

    fn only_place(
        &self,
        pair: Pair,
        ways: impl Iterator<Item = Domino> + Clone,
    ) -> Option<Deduction> {
        let [a, b] = common(ways.clone().map(Domino::cells))?;
        if self.is_laid(a) {
            return None;
        }
        let found = |conclusion, how: &str| Deduction {
            rule: Rule::OnlyPlace,
            conclusion,
            text: format!("the {pair} domino fits only at {a}-{b}, {how}"),
            grounds: Grounds::Nowhere,
        };

        if let Some(domino) = only(ways) {
            let how = format!("with {} at {a}", domino.digits[0]);
            return Some(found(Conclusion::Laid(domino), &how));
        }
        let place = Conclusion::Place(pair, [a, b]);
        if !self.rules_out_any(&place) {
            return None;
        }
        Some(found(place, "one way round or the other"))
    }

    fn agreement_on_digit(
        &self,
        unit: Unit,
        digit: Digit,
        ways: impl Iterator<Item = Domino>,
    ) -> Option<Deduction> {
        let cell_of_digit = |domino: Domino| {
            if domino.digits[1] == digit {
                domino.cells[1]
            } else {
                domino.cells[0]
            }
        };
        let cell = common(ways.map(cell_of_digit))?;
        if self.grid[cell].is_some() {
            return None;
        }
        Some(Deduction {
            rule: Rule::Agreement,
            conclusion: Conclusion::Digit(cell, digit),
            text: format!("every domino that can bring the {digit} to {unit} puts it at {cell}"),
            grounds: Grounds::Unit(unit),
        })
    }

    fn agreement_on_cell(
        &self,
        cell: Cell,
        ways: impl Iterator<Item = Domino> + Clone,
    ) -> Option<Deduction> {
        let found = |conclusion, text| Deduction {
            rule: Rule::Agreement,
            conclusion,
            text,
            grounds: Grounds::Cell(cell),
        };

        if let Some(domino) = only(ways.clone()) {
            let text = format!("only one domino can cover {cell}: {domino}");
            return Some(found(Conclusion::Laid(domino), text));
        }
        if self.grid[cell].is_none()
            && let Some(digit) = common(ways.clone().filter_map(|domino| domino.digit_at(cell)))
        {
            let text = format!("every domino that can cover {cell} puts {digit} there");
            return Some(found(Conclusion::Digit(cell, digit), text));
        }
        if !self.is_paired(cell)
            && let Some([a, b]) = common(ways.clone().map(Domino::cells))
        {
            let text = format!("every domino that can cover {cell} lies at {a}-{b}");
            return Some(found(Conclusion::Joined([a, b]), text));
        }

        let pair = common(ways.map(Domino::pair))?;
        let covers = Conclusion::Covers(pair, cell);
        if !self.rules_out_any(&covers) {
            return None;
        }
        let text = format!("only the {pair} domino can cover {cell}, so it can go nowhere else");
        Some(found(covers, text))
    }
}

/// The cells that share an edge with a cell.
fn neighbours(cell: Cell) -> impl Iterator<Item = Cell> {
    let row = cell.row();
    let column = cell.column();
    let above = row.checked_sub(1).map(|row| Cell::new(row, column));
    let left = column.checked_sub(1).map(|column| Cell::new(row, column));
    let earlier = [above, left].into_iter().flatten();
    earlier.chain(later_neighbours(cell))
}

/// The one element, if there is just one.
fn only<T>(mut elements: impl Iterator<Item = T>) -> Option<T> {
    let first = elements.next()?;
    let has_more = elements.next().is_some();
    if has_more { None } else { Some(first) }
}

/// The value that all the elements have, if there are any.
fn common<T: PartialEq>(mut elements: impl Iterator<Item = T>) -> Option<T> {
    let first = elements.next()?;
    let all_agree = elements.all(|other| other == first);
    all_agree.then_some(first)
}
