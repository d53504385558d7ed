//! The doubts that a suspect row or column raises, with the settings that settle them.

use super::Table;
use super::bounds::row_reference;
use super::layout::Layout;
use super::row::Row;
use super::suspects::Suspect;
use super::vocabulary::{NEEDS, words};
use crate::files::doubt::{Doubt, Setting};
use crate::files::fault::Fault;
use crate::files::reading::Reading;
use crate::text::{Cell, ReadError};

/// A doubt about several columns offers at most so many of them singly.
const MOST_SINGLE_ANSWERS: usize = 3;

/// Whether a label says that its row, or its column, holds lower bounds.
pub(in crate::files) fn names_lower_bounds(label: &str) -> bool {
    NEEDS.are_in(label) || words(label).iter().any(|word| word == "min")
}

/// The doubt about a row that has this label.
pub(in crate::files) fn about_row(
    table: &Table,
    row: &Row,
    label: Option<&Cell<'_>>,
    suspect: &Suspect,
    reading: &Reading,
) -> ReadError<Fault> {
    let text = label.map_or("", |cell| &cell.text);
    let title = if text.is_empty() {
        "this row".to_owned()
    } else {
        format!("the row `{text}`")
    };
    let reference = row_reference(table, row, text);
    let skipping_also = |row: &str| {
        let mut rows = Vec::from_iter(reading.skipped_rows().cloned());
        rows.push(row.to_owned());
        Setting::SkipRows(rows)
    };

    let mut doubt = Doubt::new(format!(
        "{title} {}, so it may be no part of the problem",
        suspect.reason
    ));
    if suspect.may_be_bounds && names_lower_bounds(text) {
        doubt = doubt.or(
            "it says how many each column needs",
            Setting::AtLeast(reference.clone()),
        );
    } else if suspect.may_be_bounds {
        doubt = doubt.or(
            "it says how many each column takes",
            Setting::AtMost(reference.clone()),
        );
    }
    doubt = doubt
        .or("it is to be left out", skipping_also(&reference))
        .or("it is a row like any other", skipping_also("none"));
    row.fault(label, doubt.into())
}

/// The doubt about some columns that are taken as items. It is about all of them, since naming the labels settles every column.
pub(in crate::files) fn about_columns(
    table: &Table,
    layout: &Layout<'_>,
    columns: &[usize],
    reason: &str,
) -> ReadError<Fault> {
    let titles = Vec::from_iter(columns.iter().map(|&column| layout.title(column)));
    let labelling = |columns: &[usize]| Setting::Labels(layout.labels_with(columns));
    let first = &titles[0];
    let cause = format!("{first} {reason}, so it may only describe the rows");

    let doubt = if columns.len() == 1 {
        Doubt::new(cause)
            .or(format!("{first} is a label"), labelling(columns))
            .or(
                format!("{first} is a column like any other"),
                labelling(&[]),
            )
    } else {
        let all = titles.join(" and ");
        let others = titles[1..].join(" and ");
        let mut doubt = Doubt::new(format!("{cause}, and so may {others}"))
            .or(format!("{all} are labels"), labelling(columns));
        for (&column, title) in columns.iter().zip(&titles).take(MOST_SINGLE_ANSWERS) {
            doubt = doubt.or(format!("only {title} is a label"), labelling(&[column]));
        }
        doubt.or("they are columns like any other", labelling(&[]))
    };
    table.top().fault(layout.heading(columns[0]), doubt.into())
}
