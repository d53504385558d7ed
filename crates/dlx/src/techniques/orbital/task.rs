//! A case that a worker has taken up. It is apart from the worker so that it can outlast a query.

use crate::problem::Count;
use crate::search::Search;
use crate::symmetry::{Case, ExaminedCase, Sliced};

/// The search for the nodes that together stand for a case. It gives `None` if the case cannot be divided.
pub(super) type Division = Sliced<Option<Vec<ExaminedCase>>>;

/// A case, with what is being done about it.
pub(super) enum ActiveCase {
    /// The case is being divided. If that fails, it is to be searched.
    Dividing(Case, Division),
    Searching(Box<CaseSearch>),
}

/// The ordinary search of one case.
pub(super) struct CaseSearch {
    pub case: Case,
    pub inner: Search,
    /// Without a trial, the case is searched to its end.
    pub trial: Option<Trial>,
}

/// The terms on which a case is searched that is to be divided unless its search ends soon.
pub(super) struct Trial {
    /// The work that the search may take.
    pub budget: u64,
    /// The node to divide after that.
    pub node: ExaminedCase,
}

impl ActiveCase {
    /// The solutions that the finished part of the case stands for.
    pub fn counted(&self) -> Count {
        match self {
            Self::Dividing(..) => Count::ZERO,
            Self::Searching(search) => search.counted(),
        }
    }

    /// The cases that hold the rest.
    pub fn open(&self) -> Vec<Case> {
        match self {
            Self::Dividing(case, _) => vec![case.clone()],
            Self::Searching(search) => search.open(),
        }
    }
}

impl CaseSearch {
    pub fn counted(&self) -> Count {
        self.case.weight.times(&self.inner.count())
    }

    pub fn open(&self) -> Vec<Case> {
        let parts = self.inner.leftover().subproblems();
        let weighted = |part| Case::new(part, self.case.weight.clone());
        parts.into_iter().map(weighted).collect()
    }

    /// The share of the whole problem that this search has done.
    pub fn share_done(&self) -> f64 {
        // The search counts all that lies outside its case as done from the start.
        let outside = 1.0 - self.case.subproblem.share();
        self.inner.bulletin().baseline.share - outside
    }
}
