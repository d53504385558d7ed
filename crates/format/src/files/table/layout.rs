//! What a table is taken to hold: its header, and the role of each column.

use serde::Serialize;

use crate::files::fault::Fault;
use crate::files::names::{is_safe_in_a_list, position, resolve};
use crate::files::reading::Reading;
use crate::text::Cell;

/// What a column of a table holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Role {
    /// In a matrix, an item; in an assignment, a thing; in a sheet of choices, a choice; in a list of pairs, one of the two.
    Item,
    /// The labels of the rows.
    Labels,
    /// Their costs.
    Costs,
    /// Nothing.
    Spacer,
}

/// What a table is taken to hold.
#[derive(Clone, Default)]
pub(in crate::files) struct Layout<'a> {
    /// A cell for each column, if the first row is a header.
    pub header: Option<Vec<Cell<'a>>>,
    pub roles: Vec<Role>,
    /// Whether there is no header and no zero is written out. Only its place then tells what a blank row or column is.
    pub is_bare: bool,
}

impl<'a> Layout<'a> {
    /// The columns that have this role, from the left.
    pub fn columns(&self, role: Role) -> impl Iterator<Item = usize> + Clone {
        (0..self.roles.len()).filter(move |&column| self.roles[column] == role)
    }

    /// The heading of a column, unless it has none.
    pub fn heading(&self, column: usize) -> Option<&Cell<'a>> {
        self.header
            .as_ref()?
            .get(column)
            .filter(|cell| !cell.is_empty())
    }

    /// The same as text, which is empty if it has none.
    pub fn heading_text(&self, column: usize) -> &str {
        self.heading(column).map_or("", |cell| &cell.text)
    }

    pub fn headings(&self) -> Option<Vec<String>> {
        let header = self.header.as_ref()?;
        Some(header.iter().map(|cell| cell.text.to_string()).collect())
    }

    /// The names of the columns that are items. One with no heading is `c1`, `c2` and so on.
    pub fn item_names(&self) -> Vec<String> {
        let name = |(column, number): (usize, usize)| match self.heading(column) {
            Some(heading) => heading.text.to_string(),
            None => format!("c{number}"),
        };
        self.columns(Role::Item).zip(1..).map(name).collect()
    }

    /// What to call a column in a sentence.
    pub fn title(&self, column: usize) -> String {
        match self.heading(column) {
            Some(heading) => format!("`{}`", heading.text),
            None => format!("column {}", column + 1),
        }
    }

    /// How a [`Reading`] can give a column: by its heading if that is safe, and otherwise by its position.
    pub fn reference(&self, column: usize) -> String {
        let heading = self.heading_text(column);
        let is_plain = position(heading).is_none() && is_safe_in_a_list(heading);
        let number = (column + 1).to_string();
        let finds_it = |text: &str| self.find(text, self.roles.len().max(column + 1)) == Ok(column);
        if is_plain && finds_it(heading) {
            heading.to_owned()
        } else if finds_it(&number) {
            number
        } else {
            format!("number:{number}")
        }
    }

    /// The columns of labels and `more` of them, as a [`Reading`] gives them.
    pub fn labels_with(&self, more: &[usize]) -> Vec<String> {
        let is_label = |column: &usize| {
            self.roles.get(*column) == Some(&Role::Labels) || more.contains(column)
        };
        let end = more
            .iter()
            .map(|column| column + 1)
            .fold(self.roles.len(), usize::max);
        (0..end)
            .filter(is_label)
            .map(|column| self.reference(column))
            .collect()
    }

    /// The column that a user means, among the first so many.
    pub fn find(&self, text: &str, columns: usize) -> Result<usize, Fault> {
        let headings = Vec::from_iter(self.header.iter().flatten().map(|cell| vec![&*cell.text]));
        resolve(text, "column", 1..columns + 1, &headings).map_err(Fault::Column)
    }

    /// Gives their roles to the labels and the costs that a reading names. The first `written` columns can be named. Some at the
    /// end of those may be blank, and so have no role.
    pub fn assign_named(&mut self, written: usize, reading: &Reading) -> Result<(), Fault> {
        for text in reading.labels.iter().flatten() {
            let column = self.find(text, written)?;
            if let Some(role) = self.roles.get_mut(column) {
                *role = Role::Labels;
            }
        }
        if let Some(text) = &reading.costs {
            let column = self.find(text, written)?;
            let role = self.roles.get_mut(column).ok_or(Fault::Amount)?;
            *role = Role::Costs;
        }
        Ok(())
    }
}
