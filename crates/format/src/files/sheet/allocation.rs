//! People, things, and the pairs of them that may go together; and the cover problem that they make.

use foldhash::HashSet;

use crate::files::document::{Document, Sheet, SheetSummary};
use crate::files::fault::Fault;
use crate::files::reading::Syntax;
use crate::files::table::bounds::StatedBounds;
use crate::files::table::row::Row;
use crate::files::table::{Table, costs};
use crate::text::{Cell, ReadError};
use dlx_links::{Bounds, ItemId};

/// What a sheet says, in whichever way it was written.
pub(super) struct Allocation<'a> {
    pub syntax: Syntax,
    pub people: Vec<Person<'a>>,
    pub things: Vec<String>,
    /// The column of each thing, if they have one each.
    pub columns: Option<Vec<usize>>,
    pub offers: Vec<Offer<'a>>,
    /// Whether the costs are scores, of which a high one may be good as well as a low one.
    pub has_scores: bool,
    /// How an answer is printed.
    pub answer: Sheet,
}

/// Someone who is to get one thing.
pub(super) struct Person<'a> {
    pub name: String,
    /// The first row that names them.
    pub row: &'a Row,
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
    pub fn document(
        self,
        table: &Table,
        stated: &StatedBounds<'_>,
    ) -> Result<Document, ReadError<Fault>> {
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

        self.add_items(&mut document, table, stated)?;
        for (offer, cost) in self.offers.iter().zip(costs) {
            self.add_option(&mut document, offer, cost)
                .map_err(|fault| offer.row.fault(None, fault))?;
        }
        document.summary = SheetSummary {
            things: self.things,
            has_scores: self.has_scores,
        };
        document.sheet = Some(self.answer);
        Ok(document)
    }

    /// Adds the items: first the people, and then the things.
    fn add_items(
        &self,
        document: &mut Document,
        table: &Table,
        stated: &StatedBounds<'_>,
    ) -> Result<(), ReadError<Fault>> {
        let [of_person, of_thing] = self.prefixes();
        for Person { name, row } in &self.people {
            document
                .add_item(&format!("{of_person}{name}"), Bounds::exactly(1))
                .map_err(|fault| row.fault(None, fault))?;
        }

        let bounds = stated.of_items(
            table,
            &self.things,
            self.columns.as_deref(),
            Bounds::at_most(1),
        )?;
        for (name, bounds) in self.things.iter().zip(bounds) {
            document
                .add_item(&format!("{of_thing}{name}"), bounds)
                .map_err(|fault| table.top().fault(None, fault))?;
        }
        Ok(())
    }

    fn add_option(
        &self,
        document: &mut Document,
        offer: &Offer<'_>,
        cost: i128,
    ) -> Result<(), Fault> {
        let person = ItemId::new(offer.person);
        let thing = ItemId::new(self.people.len() + offer.thing);
        let option = document.builder.option([person, thing])?;
        document.builder.set_signed_cost(option, cost)?;
        document.record_option(&offer.text, offer.row.line);
        document.labels.push(vec![
            self.people[offer.person].name.clone(),
            self.things[offer.thing].clone(),
        ]);
        Ok(())
    }

    /// What to put before the names of people and of things. In a table such as one of people against people, they need telling apart.
    fn prefixes(&self) -> [&'static str; 2] {
        let things = HashSet::from_iter(&self.things);
        let do_clash = self
            .people
            .iter()
            .any(|person| things.contains(&person.name));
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
