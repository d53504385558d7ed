//! What a table may be, if it is no matrix of zeros and ones.
//!
//! Only the readings that make sense of the whole table are offered. A column with one stray word among its bits has none: to
//! call that a label would drop an item.

use crate::files::doubt::{Doubt, Setting};
use crate::files::reading::{Reading, Syntax};
use crate::files::table::Table;
use crate::files::table::layout::{Layout, Role};
use crate::files::table::score::Score;
use crate::files::table::vocabulary::COSTS;
use crate::text::Cell;

/// What the cells of a column are like.
#[derive(Clone, Copy, Default)]
struct Tally {
    /// Those that no item can have.
    misfits: usize,
    /// Those of them that are no score, tick or dash either.
    words: usize,
    filled: usize,
    has_other_than_figures: bool,
    has_other_than_amounts: bool,
}

impl Tally {
    fn add(&mut self, cell: &Cell<'_>, are_amounts: bool) {
        let fits = if are_amounts {
            cell.whole().is_some()
        } else {
            cell.bit().is_some()
        };
        if !fits {
            self.misfits += 1;
            self.words += usize::from(Score::of(cell) == Score::Words);
        }
        self.filled += usize::from(!cell.is_empty());
        self.has_other_than_figures |= !cell.is_figure();
        self.has_other_than_amounts |= cell.whole().is_none();
    }

    fn is_labels(&self) -> bool {
        2 * self.words > self.filled
    }
}

/// The columns that are taken as items but have a cell that no item can have; and the question that the first of them raises.
pub(in crate::files) fn misread(
    table: &Table,
    layout: &Layout<'_>,
    reading: &Reading,
) -> (Vec<usize>, Option<Doubt>) {
    let mut tallies = vec![Tally::default(); layout.roles.len()];
    for row in table.body(layout.header.is_some()) {
        for (tally, cell) in tallies.iter_mut().zip(table.cutter.cells(&row.text)) {
            tally.add(&cell, reading.amounts);
        }
    }
    let misread = Vec::from_iter(
        layout
            .columns(Role::Item)
            .filter(|&at| tallies[at].misfits > 0),
    );
    let doubt = (!misread.is_empty()).then(|| question(layout, &tallies, &misread, reading));
    (misread, doubt)
}

fn question(layout: &Layout<'_>, tallies: &[Tally], misread: &[usize], reading: &Reading) -> Doubt {
    let first = misread[0];
    let title = layout.title(first);
    let held = if reading.amounts {
        "whole numbers"
    } else {
        "0, 1 or x"
    };
    let mut doubt = Doubt::new(format!("{title} has more in it than {held}"));

    let scored = Vec::from_iter(
        misread
            .iter()
            .copied()
            .filter(|&at| !tallies[at].is_labels()),
    );
    let items = layout
        .columns(Role::Item)
        .filter(|&at| !tallies[at].is_labels())
        .count();
    // Beside columns of bits, a column of numbers is a cost or a label. Among others like it, it is neither.
    let stands_out = reading.amounts || 2 * scored.len() <= items;
    let is_numeric = !tallies[first].has_other_than_figures;
    let has_costs = layout.roles.contains(&Role::Costs);
    if is_numeric
        && !has_costs
        && (stands_out || items > 1 && COSTS.are_in(layout.heading_text(first)))
    {
        doubt = doubt.or(
            format!("{title} is the cost"),
            Setting::Costs(layout.reference(first)),
        );
    }
    if stands_out && (is_numeric || tallies[first].is_labels()) {
        doubt = doubt.or(
            format!("{title} is a label"),
            Setting::Labels(layout.labels_with(&[first])),
        );
    }
    if !has_costs
        && layout.header.is_some()
        && scored
            .iter()
            .any(|&at| tallies[at].words < tallies[at].misfits)
    {
        doubt = doubt.or(
            "each cell scores its row with its column",
            Setting::Syntax(Syntax::Assignment),
        );
    }
    if !reading.amounts
        && misread
            .iter()
            .all(|&at| !tallies[at].has_other_than_amounts)
    {
        doubt = doubt.or("the numbers are amounts", Setting::Amounts(true));
    }
    doubt
}
