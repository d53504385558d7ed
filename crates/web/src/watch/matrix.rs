//! A small problem as a matrix, through the whole of its search. A step is an [`Event`].

use std::ops::ControlFlow;

use dlx_cover::event_in_words;
use dlx_solver::format::{Document, Reading, Syntax};
use dlx_solver::{Entry, Event, ItemId, OptionId, Problem, Solver};
use serde::{Deserialize, Serialize};

use super::{Camera, Film, Reel, Script};
use crate::Tell;
use crate::fault::Fault;

const MOST_ITEMS: usize = 40;
const MOST_OPTIONS: usize = 60;

#[derive(Deserialize)]
pub struct MatrixRequest {
    text: String,
    reel: Reel,
}

#[derive(Serialize)]
pub struct MatrixScene {
    items: Vec<Column>,
    options: Vec<Row>,
}

/// The column of an item.
#[derive(Serialize)]
struct Column {
    name: String,
    /// How often a primary item is to be covered, such as `2`, `1–3` or `1+`.
    times: Option<String>,
}

impl Column {
    fn new(document: &Document, item: ItemId) -> Self {
        let multiplicity = document.problem().multiplicity(item);
        let times = multiplicity.map(|times| match times.into_inner() {
            (least, u32::MAX) => format!("{least}+"),
            (least, most) if least == most => least.to_string(),
            (least, most) => format!("{least}–{most}"),
        });
        Self {
            name: document.item_name(item).to_owned(),
            times,
        }
    }
}

/// The row of an option.
#[derive(Serialize)]
struct Row {
    label: String,
    /// For each item: `None` if they do not meet, and else the colour or the amount.
    cells: Vec<Option<String>>,
}

impl Row {
    fn new(document: &Document, option: OptionId) -> Self {
        let problem = document.problem();
        let mut cells = vec![None; problem.item_count()];
        for Entry { item, amount, .. } in problem.entries(option) {
            let text = match colour_name(document, option, item) {
                Some(colour) => colour.to_owned(),
                None => amount.to_string(),
            };
            cells[item.index()] = Some(text);
        }
        Self {
            label: document.option_labels(option).join("/"),
            cells,
        }
    }
}

/// The colour that an option gives an item, as the text spells it after `item:`.
fn colour_name(document: &Document, option: OptionId, item: ItemId) -> Option<&str> {
    if document.syntax() != Syntax::Dlx {
        return None;
    }
    let name = document.item_name(item);
    let mut words = document.option_text(option).split_whitespace();
    words.find_map(|word| word.strip_prefix(name)?.strip_prefix(':'))
}

#[derive(Clone, Serialize)]
pub struct MatrixState {
    /// For each item, whether it is covered.
    covered: Vec<bool>,
    /// For each item that has a colour, the option that gave it.
    coloured: Vec<Option<usize>>,
    /// For each option, whether it is hidden, and whether it is chosen.
    hidden: Vec<bool>,
    chosen: Vec<bool>,
    /// The option that was included last. It gives the colours that follow.
    #[serde(skip)]
    latest_option: usize,
    nodes: u64,
    solutions: u64,
}

impl MatrixState {
    fn new(problem: &Problem) -> Self {
        let mut state = Self {
            covered: vec![false; problem.item_count()],
            coloured: vec![None; problem.item_count()],
            hidden: vec![false; problem.option_count()],
            chosen: vec![false; problem.option_count()],
            latest_option: 0,
            nodes: 0,
            solutions: 0,
        };
        state.set_hidden(problem.unchoosable_options(), true);
        state
    }

    fn set_hidden(&mut self, options: &[OptionId], is_hidden: bool) {
        for option in options {
            self.hidden[option.index()] = is_hidden;
        }
    }

    fn apply(&mut self, event: &Event) {
        match event {
            Event::Cover { item, hidden, .. } => {
                self.covered[item.index()] = true;
                self.set_hidden(hidden, true);
            }
            Event::Uncover { item, restored, .. } => {
                self.covered[item.index()] = false;
                self.set_hidden(restored, false);
            }
            Event::Purify { item, hidden, .. } => {
                self.coloured[item.index()] = Some(self.latest_option);
                self.set_hidden(hidden, true);
            }
            Event::Unpurify { item, restored, .. } => {
                self.coloured[item.index()] = None;
                self.set_hidden(restored, false);
            }
            Event::Include { option, .. } => {
                self.chosen[option.index()] = true;
                self.latest_option = option.index();
                self.nodes += 1;
            }
            Event::Retract { option, .. } => self.chosen[option.index()] = false,
            Event::Exclude { option, .. } => self.hidden[option.index()] = true,
            Event::Readmit { option, .. } => self.hidden[option.index()] = false,
            Event::Solution { .. } => self.solutions += 1,
            _ => {}
        }
    }
}

#[derive(Serialize)]
pub struct MatrixView {
    #[serde(flatten)]
    state: MatrixState,
    /// The item and the options that the step is about.
    item: Option<usize>,
    options: Vec<usize>,
}

/// The item and the options that an event is about.
fn subject(event: &Event) -> (Option<ItemId>, &[OptionId]) {
    match event {
        Event::Choose { item, .. } => (Some(*item), &[]),
        Event::Cover { item, hidden, .. } | Event::Purify { item, hidden, .. } => {
            (Some(*item), hidden)
        }
        Event::Uncover { item, restored, .. } | Event::Unpurify { item, restored, .. } => {
            (Some(*item), restored)
        }
        Event::Include { option, .. }
        | Event::Retract { option, .. }
        | Event::Exclude { option, .. }
        | Event::Readmit { option, .. } => (None, std::slice::from_ref(option)),
        Event::Solution { options, .. } => (None, options),
        _ => (None, &[]),
    }
}

/// A move is an event, or `None` for the step to the end.
impl Script for &Document {
    type Scene = MatrixScene;
    type State = MatrixState;
    type Move = Option<Event>;
    type View = MatrixView;

    fn scene(&self) -> MatrixScene {
        let problem = self.problem();
        let columns = problem.items().map(|item| Column::new(self, item));
        let rows = problem.options().map(|option| Row::new(self, option));
        MatrixScene {
            items: columns.collect(),
            options: rows.collect(),
        }
    }

    fn apply(state: &mut MatrixState, step: &Option<Event>) {
        if let Some(event) = step {
            state.apply(event);
        }
    }

    fn describe(&self, state: &MatrixState, step: Option<&Option<Event>>) -> (String, MatrixView) {
        let mut view = MatrixView {
            state: state.clone(),
            item: None,
            options: Vec::new(),
        };
        let Some(Some(event)) = step else {
            return ("the start: no item is covered".to_owned(), view);
        };
        let (item, options) = subject(event);
        view.item = item.map(ItemId::index);
        view.options = options.iter().map(|option| option.index()).collect();
        (event_in_words(self, event), view)
    }
}

impl MatrixRequest {
    pub fn film(&self, tell: Tell) -> Result<Film<MatrixScene, MatrixView>, Fault> {
        let document = Reading::default()
            .read(self.text.as_bytes())
            .map_err(Fault::located)?;
        let problem = document.problem();
        let items = problem.item_count();
        let options = problem.option_count();
        if items > MOST_ITEMS || options > MOST_OPTIONS {
            return Err(Fault::new(format!(
                "the matrix shows up to {MOST_ITEMS} items and {MOST_OPTIONS} options, and this problem has {items} and {options}"
            )));
        }

        let mut camera = Camera::new(&document, MatrixState::new(problem), self.reel, tell);
        let mut flow = ControlFlow::Continue(());
        Solver::new().trace(problem, |event| {
            flow = camera.record(Some(event.clone()));
            flow
        })?;

        // The end is a step of its own, if the reel reaches that far.
        if flow.is_continue() {
            flow = camera.record(None);
        }
        if flow.is_continue() {
            camera.end("the end: every option has been tried, and the matrix is as it was");
        }
        Ok(camera.film())
    }
}
