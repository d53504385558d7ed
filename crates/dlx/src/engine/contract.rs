//! The check on the contract of [`Steps`](dlx_links::engine::Steps), which debug builds make.

use dlx_links::engine::{Branch, Status};

/// Where a node stands in the contract.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Phase {
    /// The node has been changed since it was last settled.
    #[default]
    Changed,
    /// It is settled, and has something left to choose.
    Open,
    /// `choose` has offered this branch.
    Offered(Branch),
    /// The option that was offered has been excluded, and its item has other ways.
    Declined,
    /// It is solved or dead.
    Closed,
}

/// A call, with as much of its result as the contract cares about.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Call {
    Settle(Status),
    Choose(Option<Branch>),
    Include(u32),
    Exclude(u32),
    Waive,
    Inspect,
    SearchSubtree,
}

impl Phase {
    /// The phase after a call, by the table in the contract. It panics if the call is not allowed.
    pub fn after(self, call: Call) -> Self {
        use Phase::{Changed, Closed, Declined, Offered, Open};
        match (self, call) {
            (Changed | Open, Call::Include(_) | Call::Exclude(_) | Call::Waive) => Changed,
            (Changed | Open, Call::Settle(Status::Open)) | (Open, Call::Inspect) => Open,
            (Changed | Open, Call::Settle(_)) => Closed,
            (Open | Declined, Call::Choose(branch)) => branch.map_or(Closed, Offered),
            (Offered(branch), Call::Include(option)) if option == branch.option => Changed,
            (Offered(branch), Call::Exclude(option))
                if option == branch.option && branch.ways > 1 =>
            {
                Declined
            }
            (Changed | Open | Declined, Call::SearchSubtree) => self,
            _ => {
                panic!("the contract of `Steps` does not allow {call:?} at a node that is {self:?}")
            }
        }
    }
}
