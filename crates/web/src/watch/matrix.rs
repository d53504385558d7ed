//! A small problem as a matrix, through the whole of its search. A step is an [`Event`].

use std::ops::ControlFlow;

use dlx_cover::event_in_words;
use dlx_solver::format::{Document, Reading, Syntax};
use dlx_solver::{Entry, Event, ItemId, OptionId, Solver};
use serde::{Deserialize, Serialize};

use super::{Camera, Film, Reel};
use crate::fault::Fault;

const MOST_ITEMS: usize = 40;
const MOST_OPTIONS: usize = 60;

#[derive(Deserialize)]
pub struct Request {
    text: String,
    reel: Reel,
}

#[derive(Serialize)]
pub struct Scene {
    items: Vec<Item>,
    /// For each option and item: `None` if they do not meet, and else the colour, which may be empty.
    options: Vec<Vec<Option<String>>>,
}

#[derive(Serialize)]
struct Item {
    name: String,
    primary: bool,
}

#[derive(Clone, Serialize)]
pub struct View {
    covered: Vec<bool>,
    hidden: Vec<bool>,
    chosen: Vec<bool>,
    /// The item and the options that the step is about.
    item: Option<usize>,
    options: Vec<usize>,
    nodes: u64,
    solutions: u64,
}

impl View {
    fn see(&mut self, event: &Event) {
        use Event::{Choose, Cover, Exclude, Include, Purify, Readmit, Retract, Solution, Uncover, Unpurify};
        let is_doing = matches!(event, Cover { .. } | Purify { .. } | Include { .. } | Exclude { .. });
        let (item, options, flags): (Option<&ItemId>, &[OptionId], _) = match event {
            Choose { item, .. } => (Some(item), &[], None),
            Cover { item, hidden: options, .. }
            | Purify { item, hidden: options, .. }
            | Uncover { item, restored: options, .. }
            | Unpurify { item, restored: options, .. } => {
                self.covered[item.index()] = is_doing;
                (Some(item), options, Some(&mut self.hidden))
            }
            Include { option, .. } | Retract { option, .. } => {
                (None, std::slice::from_ref(option), Some(&mut self.chosen))
            }
            Exclude { option, .. } | Readmit { option, .. } => {
                (None, std::slice::from_ref(option), Some(&mut self.hidden))
            }
            Solution { options, .. } => (None, options, None),
            _ => (None, &[], None),
        };
        (self.item, self.options) =
            (item.map(|it| it.index()), options.iter().map(|it| it.index()).collect());
        if let Some(flags) = flags {
            self.options.iter().for_each(|&option| flags[option] = is_doing);
        }
        self.nodes += u64::from(matches!(event, Include { .. }));
        self.solutions += u64::from(matches!(event, Solution { .. }));
    }
}

impl Request {
    pub fn film(&self) -> Result<Film<Scene, View>, Fault> {
        let document = Reading::default().read(self.text.as_bytes()).map_err(Fault::located)?;
        let (items, options) = (document.problem().item_count(), document.problem().option_count());
        if items > MOST_ITEMS || options > MOST_OPTIONS {
            return Err(Fault::new(format!(
                "the matrix shows up to {MOST_ITEMS} items and {MOST_OPTIONS} options, and this problem has {items} and {options}"
            )));
        }
        let (covered, hidden, chosen) = (vec![false; items], vec![false; options], vec![false; options]);
        let mut view =
            View { covered, hidden, chosen, item: None, options: Vec::new(), nodes: 0, solutions: 0 };
        document.problem().unchoosable_options().iter().for_each(|option| view.hidden[option.index()] = true);
        let mut camera = Camera::new(self.reel, "the start: no item is covered", view.clone());
        let mut flow = ControlFlow::Continue(());
        Solver::new().trace(document.problem(), |event| {
            view.see(event);
            flow = camera.step(|| (event_in_words(&document, event), view.clone()));
            flow
        })?;
        if flow.is_continue() {
            camera.step += 1;
            let note = "the end: every option has been tried, and the matrix is as it was";
            camera.end(note.to_owned(), View { item: None, options: Vec::new(), ..view });
        }
        Ok(camera.film(scene(&document)))
    }
}

fn scene(document: &Document) -> Scene {
    let problem = document.problem();
    let item = |item| Item {
        name: document.item_name(item).to_owned(),
        primary: problem.multiplicity(item).is_some(),
    };
    let row = |option| {
        let mut row = vec![None; problem.item_count()];
        for Entry { item, .. } in problem.entries(option) {
            let mut words =
                document.option_text(option).split_whitespace().filter(|_| document.syntax() == Syntax::Dlx);
            let colour =
                words.find_map(|word| word.strip_prefix(document.item_name(item))?.strip_prefix(':'));
            row[item.index()] = Some(colour.unwrap_or("").to_owned());
        }
        row
    };
    Scene { items: problem.items().map(item).collect(), options: problem.options().map(row).collect() }
}
