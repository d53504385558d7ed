//! A case that a worker has taken up.

use crate::problem::Count;
use crate::search::Search;
use crate::symmetry::{Case, Node, Sliced};

/// What is being done about a case.
pub(super) enum Task {
    /// Cases that stand for it are being found. If there are none to find, it is to be searched.
    Dividing(Case, Sliced<Option<Vec<Node>>>),
    Searching(Box<Searching>),
}

pub(super) struct Searching {
    pub case: Case,
    pub inner: Search,
    /// If the case is to be divided unless it ends soon: the work that it gets, and the node.
    pub trial: Option<(u64, Node)>,
}

impl Task {
    pub fn counted(&self) -> Count {
        match self {
            Self::Dividing(..) => Count::ZERO,
            Self::Searching(it) => it.counted(),
        }
    }

    pub fn open(&self) -> Vec<Case> {
        match self {
            Self::Dividing(case, _) => vec![case.clone()],
            Self::Searching(it) => it.open(),
        }
    }
}

impl Searching {
    pub fn counted(&self) -> Count {
        self.case.weight.times(&self.inner.count())
    }

    pub fn open(&self) -> Vec<Case> {
        self.inner
            .leftover()
            .subproblems()
            .into_iter()
            .map(|part| Case::new(part, self.case.weight.clone()))
            .collect()
    }
}
