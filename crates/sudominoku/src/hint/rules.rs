//! The rules. Each looks for what is new; the simpler ones put their reason into words at once.

use std::collections::BTreeSet;

use dlx_solver::{Error, OptionId, Solver, Subproblem};
use dlx_sudoku::{Constraint, Unit};

use super::notes::Notes;
use super::{Conclusion, Grade, Hint, Rule};
use crate::domino::{cell_bit, later_neighbours};
use crate::encode::Need;
use crate::{Cell, Digit, Domino, Pair, SHAPE};

type Found = Option<(Conclusion, String)>;
type Look = fn(&Notes) -> Found;

const AT_SIGHT: [(Rule, Look); 4] = [
    (Rule::WholeDomino, Notes::whole_domino),
    (Rule::LastNeighbour, Notes::last_neighbour),
    (Rule::LastDigit, Notes::last_digit),
    (Rule::LastCell, Notes::last_cell),
];

fn by(rule: Rule, found: Found) -> Option<Hint> {
    found.map(|(conclusion, text)| Hint {
        rule,
        conclusion,
        text,
    })
}

impl Notes {
    /// Something new, by the lowest rule of at most this grade, without trial.
    pub fn deduce(&self, most: Grade) -> Option<(Rule, Conclusion)> {
        let mut hint = self.at_sight();
        if hint.is_none() && most >= Grade::Medium {
            hint = self.agreements().next().map(|(_, hint)| hint);
        }
        if hint.is_none() && most >= Grade::Hard {
            let options = BTreeSet::from_iter(self.crowding().map(|(_, option)| option));
            let dominoes = Vec::from_iter(options.into_iter().map(|option| self.placement(option)));
            return (!dominoes.is_empty())
                .then_some((Rule::Crowding, Conclusion::RuledOut(dominoes)));
        }
        hint.map(|hint| (hint.rule, hint.conclusion))
    }

    /// The next step by the lowest of the rules that look at digits and joins alone.
    pub fn at_sight(&self) -> Option<Hint> {
        AT_SIGHT
            .iter()
            .find_map(|&(rule, look)| by(rule, look(self)))
    }

    fn whole_domino(&self) -> Found {
        self.joined
            .iter()
            .filter(|cells| self.laid & cell_bit(cells[0]) == 0)
            .find_map(|&[a, b]| {
                let domino = Domino::new((a, self.grid[a]?), (b, self.grid[b]?)).ok()?;
                Some((
                    Conclusion::Laid(domino),
                    format!(
                        "{a}-{b} has both its digits, so that is the {} domino",
                        domino.pair()
                    ),
                ))
            })
    }

    fn last_neighbour(&self) -> Found {
        let is_free = |cell: &Cell| self.paired & cell_bit(*cell) == 0;
        SHAPE.cells().filter(is_free).find_map(|cell| {
            let earlier = [
                cell.row()
                    .checked_sub(1)
                    .map(|row| Cell::new(row, cell.column())),
                cell.column()
                    .checked_sub(1)
                    .map(|column| Cell::new(cell.row(), column)),
            ];
            let other = only(
                earlier
                    .into_iter()
                    .flatten()
                    .chain(later_neighbours(cell))
                    .filter(is_free),
            )?;
            let text =
                format!("{cell} has one free neighbour left, so it shares a domino with {other}");
            Some((Conclusion::Joined([cell.min(other), cell.max(other)]), text))
        })
    }

    fn last_digit(&self) -> Found {
        SHAPE.cells().find_map(|cell| {
            let digit = only(self.candidates(cell))?;
            Some((
                Conclusion::Digit(cell, digit),
                format!(
                    "{cell} can only be {digit}: its row, column and box have every other digit"
                ),
            ))
        })
    }

    fn last_cell(&self) -> Found {
        self.needs.iter().find_map(|need| {
            let Need::Sudoku(Constraint::Digit(unit, digit)) = *need else {
                return None;
            };
            let fits = |&cell: &Cell| {
                self.candidates(cell).bits() >> digit.index() & 1 == 1
                    && SHAPE.units(cell).contains(&unit)
            };
            let cell = only(SHAPE.cells().filter(fits))?;
            Some((
                Conclusion::Digit(cell, digit),
                format!("{digit} has one place left in {unit}: {cell}"),
            ))
        })
    }

    /// Each item whose placements agree on something new, with that step. Those of the dominoes come first.
    pub fn agreements(&self) -> impl Iterator<Item = (usize, Hint)> {
        let dominoes = self
            .needs
            .partition_point(|need| matches!(need, Need::Sudoku(_)));
        (dominoes..self.needs.len())
            .chain(0..dominoes)
            .filter_map(|item| {
                let ways = self.ways[item].iter().map(|&option| self.placement(option));
                let hint = match self.needs[item] {
                    Need::Domino(pair) => by(Rule::OnlyPlace, self.only_place(pair, ways)),
                    Need::Sudoku(Constraint::Cell(cell)) if self.laid & cell_bit(cell) == 0 => {
                        by(Rule::Agreement, self.agreement_on_cell(cell, ways))
                    }
                    Need::Sudoku(Constraint::Digit(unit, digit)) => {
                        by(Rule::Agreement, self.agreement_on_digit(unit, digit, ways))
                    }
                    Need::Sudoku(_) => None,
                };
                Some((item, hint?))
            })
    }

    fn rules_out_any(&self, conclusion: &Conclusion) -> bool {
        self.open
            .iter()
            .any(|&option| !conclusion.allows(self.placement(option)))
    }

    fn only_place(&self, pair: Pair, ways: impl Iterator<Item = Domino> + Clone) -> Found {
        let [a, b] = common(ways.clone().map(Domino::cells))
            .filter(|cells| self.laid & cell_bit(cells[0]) == 0)?;
        let text = format!("the {pair} domino fits only at {a}-{b}");
        match only(ways) {
            Some(domino) => Some((
                Conclusion::Laid(domino),
                format!("{text}, with {} at {a}", domino.digits[0]),
            )),
            None => Some((
                Conclusion::Place(pair, [a, b]),
                format!("{text}, one way round or the other"),
            ))
            .filter(|(place, _)| self.rules_out_any(place)),
        }
    }

    fn agreement_on_digit(
        &self,
        unit: Unit,
        digit: Digit,
        ways: impl Iterator<Item = Domino>,
    ) -> Found {
        let cells = ways.map(|domino| domino.cells[usize::from(domino.digits[1] == digit)]);
        let cell = common(cells).filter(|&cell| self.grid[cell].is_none())?;
        Some((
            Conclusion::Digit(cell, digit),
            format!("every domino that can bring the {digit} to {unit} puts it at {cell}"),
        ))
    }

    fn agreement_on_cell(&self, cell: Cell, ways: impl Iterator<Item = Domino> + Clone) -> Found {
        if let Some(domino) = only(ways.clone()) {
            return Some((
                Conclusion::Laid(domino),
                format!("only one domino can cover {cell}: {domino}"),
            ));
        }
        if let Some(digit) = common(ways.clone().filter_map(|domino| domino.digit_at(cell)))
            .filter(|_| self.grid[cell].is_none())
        {
            return Some((
                Conclusion::Digit(cell, digit),
                format!("every domino that can cover {cell} puts {digit} there"),
            ));
        }
        if let Some([a, b]) =
            common(ways.clone().map(Domino::cells)).filter(|_| self.paired & cell_bit(cell) == 0)
        {
            return Some((
                Conclusion::Joined([a, b]),
                format!("every domino that can cover {cell} lies at {a}-{b}"),
            ));
        }
        let pair = common(ways.map(Domino::pair))?;
        let covers =
            Some(Conclusion::Covers(pair, cell)).filter(|covers| self.rules_out_any(covers))?;
        Some((
            covers,
            format!("only the {pair} domino can cover {cell}, so it can go nowhere else"),
        ))
    }

    /// Each item with each placement that would leave no way for it.
    pub fn crowding(&self) -> impl Iterator<Item = (usize, OptionId)> {
        let problem = self.encoding.problem();
        let words = problem.option_count().div_ceil(64);
        let set_of = |options: &[OptionId]| {
            let mut set = vec![0_u64; words];
            options
                .iter()
                .for_each(|option| set[option.index() / 64] |= 1 << (option.index() % 64));
            set
        };
        let open = set_of(&self.open);
        let columns = self
            .ways
            .iter()
            .map(|ways| set_of(ways))
            .collect::<Vec<_>>();
        let crowded_out = move |item: usize| {
            let mut doomed: Vec<u64> = open
                .iter()
                .zip(&columns[item])
                .map(|(open, own)| open & !own)
                .collect();
            for &way in &self.ways[item] {
                for (at, word) in doomed
                    .iter_mut()
                    .enumerate()
                    .filter(|(_, word)| **word != 0)
                {
                    *word &= problem.entries(way).fold(0, |clashing, entry| {
                        clashing | columns[entry.item.index()][at]
                    });
                }
            }
            let is_doomed = move |option: &&OptionId| {
                doomed[option.index() / 64] >> (option.index() % 64) & 1 == 1
            };
            self.open
                .iter()
                .filter(is_doomed)
                .map(move |&option| (item, option))
        };
        (0..self.ways.len())
            .filter(|&item| !self.ways[item].is_empty())
            .flat_map(crowded_out)
    }

    /// The placements that lead nowhere, of the first of these items that has any.
    pub fn trial(&self, items: &[usize], solver: &mut Solver) -> Result<Vec<Domino>, Error> {
        // The narrowed encoding has the same solutions, and refutes some placements that would stall the plain one.
        let narrowed = crate::Encoding::new(&self.encoding.puzzle);
        let problem = narrowed.problem();
        let number = |domino: Domino| {
            narrowed
                .cover
                .placements
                .binary_search(&domino)
                .ok()
                .map(OptionId::new)
        };
        let closed = self
            .encoding
            .problem()
            .options()
            .filter(|option| self.open.binary_search(option).is_err());
        let known =
            Subproblem::new().forbid(closed.filter_map(|option| number(self.placement(option))));
        let mut possible = vec![false; problem.option_count()];
        let mut failed = Vec::new();
        for &item in items {
            for domino in self.ways[item].iter().map(|&option| self.placement(option)) {
                let solution = match number(domino) {
                    Some(option) if possible[option.index()] => continue,
                    Some(option) => {
                        solver.first(problem.assuming(&known.clone().force([option])))?
                    }
                    None => None,
                };
                match solution {
                    Some(options) => options
                        .iter()
                        .for_each(|option| possible[option.index()] = true),
                    None => failed.push(domino),
                }
            }
            if !failed.is_empty() {
                break;
            }
        }
        Ok(failed)
    }
}

/// The one element, if there is just one.
fn only<T>(mut elements: impl Iterator<Item = T>) -> Option<T> {
    elements.next().filter(|_| elements.next().is_none())
}

/// The value that all the elements have, if there are any.
fn common<T: PartialEq>(mut elements: impl Iterator<Item = T>) -> Option<T> {
    elements
        .next()
        .filter(|first| elements.all(|other| other == *first))
}
