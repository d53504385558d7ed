//! The text of a proof, which leaves page by page, and the lemmas that the checker has to keep.

use std::fmt::{self, Write};
use std::sync::mpsc::SyncSender;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// A page is sent once it has this many bytes.
const PAGE: usize = 1 << 16;

/// The checker's number for an inequality.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Id(pub(super) u64);

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Inequalities, each after a space.
pub(super) struct Ids(pub Vec<Id>);

impl fmt::Display for Ids {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for id in &self.0 {
            write!(f, " {id}")?;
        }
        Ok(())
    }
}

/// An inequality that has been derived. Once it is dropped, the checker is told to delete it.
#[derive(Debug)]
#[must_use]
pub(crate) struct Lemma {
    pub id: Id,
    /// There is none for one in a subproof, which goes when that ends.
    log: Option<SharedLog>,
}

impl Lemma {
    /// Leaves it with the checker for good.
    pub fn keep(mut self) -> Id {
        self.log = None;
        self.id
    }
}

impl Drop for Lemma {
    fn drop(&mut self) {
        if let Some(log) = &self.log {
            let mut log = log.lock();
            if log.status == ProofState::Open {
                log.unused.push(self.id);
            }
        }
    }
}

/// Steps are written only while a proof is open.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ProofState {
    Open,
    /// There is a contradiction.
    Refuted,
    /// There is a solution, and any will do.
    Satisfied,
    /// No one takes the pages any more.
    Failed,
}

#[derive(Debug)]
pub(super) struct Log {
    pub status: ProofState,
    /// How many subproofs are open.
    pub depth: usize,
    /// The number of the last inequality.
    latest: Id,
    /// The lemmas that have been dropped, but not yet deleted from the checker.
    unused: Vec<Id>,
    page: String,
    pages: Option<SyncSender<String>>,
}

/// The log, as the provers and the lemmas of one proof share it.
#[derive(Clone, Debug)]
pub(super) struct SharedLog(Arc<Mutex<Log>>);

impl SharedLog {
    /// For a formula with so many inequalities.
    pub fn new(inequalities: u64, pages: SyncSender<String>) -> Self {
        let log = Log {
            status: ProofState::Open,
            depth: 0,
            latest: Id(inequalities),
            unused: Vec::new(),
            page: format!("pseudo-Boolean proof version 3.0\nf {inequalities};\n"),
            pages: Some(pages),
        };
        Self(Arc::new(Mutex::new(log)))
    }

    pub fn lock(&self) -> MutexGuard<'_, Log> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Writes a step that adds one inequality.
    pub fn step(&self, line: fmt::Arguments<'_>) -> Lemma {
        let log = &mut *self.lock();
        if log.status == ProofState::Open {
            log.write(line);
        }
        log.latest.0 += 1;
        Lemma {
            id: log.latest,
            log: (log.depth == 0).then(|| self.clone()),
        }
    }

    /// Writes the deletions that are due. None is allowed in a subproof, so there they wait.
    pub fn tidy(&self) {
        let log = &mut *self.lock();
        if log.depth == 0 && log.status == ProofState::Open && !log.unused.is_empty() {
            let ids = Ids(std::mem::take(&mut log.unused));
            log.write(format_args!("del id{ids};"));
        }
    }
}

impl Log {
    fn write(&mut self, line: fmt::Arguments<'_>) {
        let _ = writeln!(self.page, "{line}");
        if self.page.len() >= PAGE {
            self.send();
        }
    }

    fn send(&mut self) {
        let page = std::mem::take(&mut self.page);
        let is_sent = match &self.pages {
            Some(pages) => pages.send(page).is_ok(),
            None => false,
        };
        if !is_sent {
            self.status = ProofState::Failed;
        }
    }

    pub fn end(&mut self, conclusion: &str) {
        self.write(format_args!(
            "output NONE;\nconclusion {conclusion};\nend pseudo-Boolean proof;"
        ));
        self.send();
        self.pages = None;
    }
}
