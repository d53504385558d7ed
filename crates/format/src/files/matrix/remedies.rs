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

/// How well the cells of a column fit an item.
#[derive(Clone, Copy, Default)]
struct ColumnFit {
    /// The cells that no item can have.
    misfits: usize,
    /// Those of them that are no score, tick or dash either.
    words: usize,
    filled: usize,
    has_other_than_figures: bool,
    has_other_than_amounts: bool,
}

impl ColumnFit {
    fn add(&mut self, cell: &Cell<'_>, are_amounts: bool) {
        let fits = if are_amounts {
            cell.whole().is_some()
        } else {
            cell.bit().is_some()
        };
        if !fits {
            self.misfits += 1;
            if Score::of(cell) == Score::Words {
                self.words += 1;
            }
        }
        if !cell.is_empty() {
            self.filled += 1;
        }
        self.has_other_than_figures |= !cell.is_figure();
        self.has_other_than_amounts |= cell.whole().is_none();
    }

    /// Whether most of its cells are words.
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
    let mut fits = vec![ColumnFit::default(); layout.roles.len()];
    for row in table.body(layout.header.is_some()) {
        for (fit, cell) in fits.iter_mut().zip(table.cutter.cells(&row.text)) {
            fit.add(&cell, reading.amounts);
        }
    }
    let misread = Vec::from_iter(
        layout
            .columns(Role::Item)
            .filter(|&at| fits[at].misfits > 0),
    );
    let doubt = (!misread.is_empty()).then(|| question(layout, &fits, &misread, reading));
    (misread, doubt)
}

/// The doubt about the first of the `misread` columns, with each answer that makes sense of the whole table.
fn question(
    layout: &Layout<'_>,
    fits: &[ColumnFit],
    misread: &[usize],
    reading: &Reading,
) -> Doubt {
    let first = misread[0];
    let title = layout.title(first);
    let held = if reading.amounts {
        "whole numbers"
    } else {
        "0, 1 or x"
    };
    let mut doubt = Doubt::new(format!("{title} has more in it than {held}"));

    let is_no_label = |&at: &usize| !fits[at].is_labels();
    let scored = Vec::from_iter(misread.iter().copied().filter(is_no_label));
    let items = layout.columns(Role::Item).filter(is_no_label).count();
    // Beside columns of bits, a column of numbers is a cost or a label. Among others like it, it is neither.
    let stands_out = reading.amounts || 2 * scored.len() <= items;
    let is_numeric = !fits[first].has_other_than_figures;
    let has_costs = layout.roles.contains(&Role::Costs);

    let is_headed_cost = items > 1 && COSTS.are_in(layout.heading_text(first));
    if is_numeric && !has_costs && (stands_out || is_headed_cost) {
        let as_costs = Setting::Costs(layout.reference(first));
        doubt = doubt.or(format!("{title} is the cost"), as_costs);
    }
    if stands_out && (is_numeric || fits[first].is_labels()) {
        let as_labels = Setting::Labels(layout.labels_with(&[first]));
        doubt = doubt.or(format!("{title} is a label"), as_labels);
    }

    let has_scores = |&at: &usize| fits[at].words < fits[at].misfits;
    if !has_costs && layout.header.is_some() && scored.iter().any(has_scores) {
        let as_assignment = Setting::Syntax(Syntax::Assignment);
        doubt = doubt.or("each cell scores its row with its column", as_assignment);
    }
    let has_only_amounts = |&at: &usize| !fits[at].has_other_than_amounts;
    if !reading.amounts && misread.iter().all(has_only_amounts) {
        doubt = doubt.or("the numbers are amounts", Setting::Amounts(true));
    }
    doubt
}
