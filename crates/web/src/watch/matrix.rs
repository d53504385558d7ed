//! A small problem as a matrix, through the whole of its search. A step is an [`Event`].

use std::ops::ControlFlow;

use dlx_cover::event_in_words;
use dlx_solver::format::{Document, Reading, Syntax};
use dlx_solver::{Entry, Event, ItemId, OptionId, Solver};
use serde::{Deserialize, Serialize};

use super::{Camera, Film, Reel, Script};
use crate::Tell;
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
    options: Vec<Row>,
}

#[derive(Serialize)]
struct Item {
    name: String,
    /// How often a primary item is to be covered, such as `2`, `1–3` or `1+`.
    times: Option<String>,
}

#[derive(Serialize)]
struct Row {
    label: String,
    /// For each item: `None` if they do not meet, and else the colour or the amount.
    cells: Vec<Option<String>>,
}

#[derive(Clone, Default, Serialize)]
pub struct State {
    covered: Vec<bool>,
    /// For each item that has a colour, the option that gave it.
    coloured: Vec<Option<usize>>,
    hidden: Vec<bool>,
    chosen: Vec<bool>,
    #[serde(skip)]
    included: usize,
    nodes: u64,
    solutions: u64,
}

#[derive(Serialize)]
pub struct View {
    #[serde(flatten)]
    state: State,
    /// The item and the options that the step is about.
    item: Option<usize>,
    options: Vec<usize>,
}

fn subject(event: &Event) -> (Option<ItemId>, &[OptionId]) {
    match event {
        Event::Choose { item, .. } => (Some(*item), &[]),
        Event::Cover {
            item,
            hidden: options,
            ..
        }
        | Event::Purify {
            item,
            hidden: options,
            ..
        }
        | Event::Uncover {
            item,
            restored: options,
            ..
        }
        | Event::Unpurify {
            item,
            restored: options,
            ..
        } => (Some(*item), options),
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
    type Scene = Scene;
    type State = State;
    type Move = Option<Event>;
    type View = View;

    fn scene(&self) -> Scene {
        let problem = self.problem();
        let item = |item| Item {
            name: self.item_name(item).to_owned(),
            times: problem
                .multiplicity(item)
                .map(|times| match times.into_inner() {
                    (least, u32::MAX) => format!("{least}+"),
                    (least, most) if least == most => least.to_string(),
                    (least, most) => format!("{least}–{most}"),
                }),
        };
        let row = |option| {
            let mut cells = vec![None; problem.item_count()];
            for Entry { item, amount, .. } in problem.entries(option) {
                let mut words = self
                    .option_text(option)
                    .split_whitespace()
                    .filter(|_| self.syntax() == Syntax::Dlx);
                let colour = words
                    .find_map(|word| word.strip_prefix(self.item_name(item))?.strip_prefix(':'));
                cells[item.index()] = Some(colour.map_or(amount.to_string(), String::from));
            }
            Row {
                label: self.option_labels(option).join("/"),
                cells,
            }
        };
        Scene {
            items: problem.items().map(item).collect(),
            options: problem.options().map(row).collect(),
        }
    }

    fn apply(state: &mut State, step: &Option<Event>) {
        use Event::{Cover, Exclude, Include, Purify, Retract, Solution, Uncover, Unpurify};
        let Some(event) = step else { return };
        let is_doing = matches!(
            event,
            Cover { .. } | Purify { .. } | Include { .. } | Exclude { .. }
        );
        match event {
            Cover { item, .. } | Uncover { item, .. } => state.covered[item.index()] = is_doing,
            Purify { item, .. } | Unpurify { item, .. } => {
                state.coloured[item.index()] = is_doing.then_some(state.included)
            }
            Include { option, .. } => {
                (state.included, state.nodes) = (option.index(), state.nodes + 1)
            }
            Solution { .. } => return state.solutions += 1,
            _ => {}
        }
        let flags = if matches!(event, Include { .. } | Retract { .. }) {
            &mut state.chosen
        } else {
            &mut state.hidden
        };
        subject(event)
            .1
            .iter()
            .for_each(|option| flags[option.index()] = is_doing);
    }

    fn describe(&self, state: &State, step: Option<&Option<Event>>) -> (String, View) {
        let event = step.and_then(Option::as_ref);
        let (item, options) = event.map_or((None, &[][..]), subject);
        let item = item.map(ItemId::index);
        let options = options.iter().map(|it| it.index()).collect();
        let note = event.map_or("the start: no item is covered".to_owned(), |event| {
            event_in_words(self, event)
        });
        (
            note,
            View {
                state: state.clone(),
                item,
                options,
            },
        )
    }
}

impl Request {
    pub fn film(&self, tell: Tell) -> Result<Film<Scene, View>, Fault> {
        let document = Reading::default()
            .read(self.text.as_bytes())
            .map_err(Fault::located)?;
        let items = document.problem().item_count();
        let options = document.problem().option_count();
        if items > MOST_ITEMS || options > MOST_OPTIONS {
            return Err(Fault::new(format!(
                "the matrix shows up to {MOST_ITEMS} items and {MOST_OPTIONS} options, and this problem has {items} and {options}"
            )));
        }
        let [covered, hidden, chosen] = [items, options, options].map(|count| vec![false; count]);
        let mut start = State {
            covered,
            coloured: vec![None; items],
            hidden,
            chosen,
            ..State::default()
        };
        document
            .problem()
            .unchoosable_options()
            .iter()
            .for_each(|option| start.hidden[option.index()] = true);
        let mut camera = Camera::new(&document, start, self.reel, tell);
        let mut flow = ControlFlow::Continue(());
        Solver::new().trace(document.problem(), |event| {
            flow = camera.record(Some(event.clone()));
            flow
        })?;
        if flow.is_continue() && camera.record(None).is_continue() {
            camera.end(
                "the end: every option has been tried, and the matrix is as it was",
                &camera.now.clone(),
            );
        }
        Ok(camera.film())
    }
}
