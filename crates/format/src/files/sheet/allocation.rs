//! People, things, and the pairs of them that may go together; and the cover problem that they make.

use foldhash::HashSet;

use crate::files::document::{Document, Outset, Sheet};
use crate::files::fault::Fault;
use crate::files::reading::Syntax;
use crate::files::table::bounds::Sides;
use crate::files::table::row::Row;
use crate::files::table::{Table, costs};
use crate::text::{Cell, ReadError};
use dlx_links::{Bounds, ItemId};

/// What a sheet says, in whichever way it was written.
pub(super) struct Allocation<'a> {
    pub syntax: Syntax,
    /// Each with the first row that names them.
    pub people: Vec<(String, &'a Row)>,
    pub things: Vec<String>,
    /// The column of each thing, if they have one each.
    pub columns: Option<Vec<usize>>,
    pub offers: Vec<Offer<'a>>,
    /// Whether the costs are scores, of which a high one may be good as well as a low one.
    pub has_scores: bool,
    /// How an answer is printed.
    pub answer: Sheet,
}

/// A thing that a person may get.
pub(super) struct Offer<'a> {
    pub person: usize,
    pub thing: usize,
    /// The cell that gives its cost, with that as a number.
    pub cost: Cell<'a>,
    pub row: &'a Row,
    /// Its row of an answer.
    pub text: String,
}

impl Allocation<'_> {
    /// Each person is an item that is covered once. Each thing is an item too, which by default takes one person at most.
    pub fn document(self, table: &Table, sides: &Sides<'_>) -> Result<Document, ReadError<Fault>> {
        let priced = Vec::from_iter(
            self.offers
                .iter()
                .map(|offer| (offer.row, offer.cost.clone())),
        );
        let (costs, decimals) = costs::read(&priced, table.cutter.separator)?;
        let mut document = Document {
            syntax: Some(self.syntax),
            decimals,
            ..Document::default()
        };

        let [of_person, of_thing] = self.prefixes();
        for (name, row) in &self.people {
            document
                .add_item(&format!("{of_person}{name}"), Bounds::exactly(1))
                .map_err(|it| row.fault(None, it))?;
        }
        let bounds = sides.of_items(
            table,
            &self.things,
            self.columns.as_deref(),
            Bounds::at_most(1),
        )?;
        for (name, bounds) in self.things.iter().zip(bounds) {
            document
                .add_item(&format!("{of_thing}{name}"), bounds)
                .map_err(|it| table.top().fault(None, it))?;
        }

        for (offer, cost) in self.offers.iter().zip(costs) {
            let items = [offer.person, self.people.len() + offer.thing].map(ItemId::new);
            let builder = &mut document.builder;
            let added = builder
                .option(items)
                .and_then(|option| builder.set_signed_cost(option, cost));
            added.map_err(|error| offer.row.fault(None, error.into()))?;
            document.record_option(&offer.text, offer.row.line);
            document.labels.push(vec![
                self.people[offer.person].0.clone(),
                self.things[offer.thing].clone(),
            ]);
        }
        document.outset = Outset {
            things: self.things,
            has_scores: self.has_scores,
        };
        document.sheet = Some(self.answer);
        Ok(document)
    }

    /// What to put before the names of people and of things. In a table such as one of people against people, they need telling apart.
    fn prefixes(&self) -> [&'static str; 2] {
        let things = HashSet::from_iter(&self.things);
        let do_clash = self.people.iter().any(|(name, _)| things.contains(name));
        if do_clash {
            ["row.", "column."]
        } else {
            ["", ""]
        }
    }
}

/// The separator of an answer, which is that of the sheet unless that was white space.
pub(super) fn separator_of_answers(table: &Table) -> u8 {
    if table.cutter.separator == b' ' {
        b','
    } else {
        table.cutter.separator
    }
}
