//! Stride scheduling (Waldspurger and Weihl, 1995).
//!
//! Each runner has a clock, which advances by its work divided by its share. The one whose clock is furthest behind goes next. So over time
//! each gets work in proportion to its share. Work is counted and not timed, so on one thread a run repeats exactly.

/// A turn is at most one part in this many of all the work so far.
const TURNS_IN_TOTAL: u64 = 16;
/// The first turns are this many times shorter than the longest.
const FIRST_TURN_DIVISOR: u64 = 4;

/// Runners of type `R`, each with a label `L` that stays here while the runner is out for a turn.
pub(crate) struct Schedule<L, R> {
    accounts: Vec<Account<L, R>>,
    /// How many accounts have been opened.
    opened: u64,
    /// The work of all the turns so far.
    work: u64,
}

/// What the schedule knows of one runner.
struct Account<L, R> {
    ticket: Ticket,
    label: L,
    /// This is `None` while the runner is out for a turn.
    runner: Option<R>,
    clock: f64,
    share: f64,
    /// The work of the runner's first turn, until it has had that. It pays for that turn in
    /// advance, so nothing is built before the others have done as much for their shares.
    building: u64,
    is_waiting: bool,
}

/// Tells an account from every other.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Ticket(u64);

impl<L, R> Account<L, R> {
    /// The time on the clocks at which the runner's next turn is due.
    fn due(&self) -> f64 {
        self.clock + self.building as f64 / self.share
    }

    fn is_ready(&self) -> bool {
        self.runner.is_some() && !self.is_waiting
    }
}

impl<L: Copy, R> Schedule<L, R> {
    pub fn new() -> Self {
        Self {
            accounts: Vec::new(),
            opened: 0,
            work: 0,
        }
    }

    /// The clock of the runner that is furthest behind, and so a fair start for a new one.
    pub fn now(&self) -> f64 {
        let running = self.accounts.iter().filter(|account| !account.is_waiting);
        running
            .map(|account| account.clock)
            .reduce(f64::min)
            .unwrap_or(0.0)
    }

    pub fn enrol(&mut self, label: L, runner: R, clock: f64, share: f64, building: u64) {
        self.opened += 1;
        let ticket = Ticket(self.opened);
        self.accounts.push(Account {
            ticket,
            label,
            runner: Some(runner),
            clock,
            share,
            building,
            is_waiting: false,
        });
    }

    /// Takes out the runner whose turn it is, unless all are out or waiting. A tie goes to the one that was enrolled first.
    pub fn next(&mut self) -> Option<(Ticket, L, R)> {
        let ready = self
            .accounts
            .iter_mut()
            .filter(|account| account.is_ready());
        let account = ready.min_by(|a, b| a.due().total_cmp(&b.due()))?;
        let runner = account.runner.take()?;
        account.building = 0;
        Some((account.ticket, account.label, runner))
    }

    /// How much work a turn should be. Turns are short at first, so that each runner soon has one.
    pub fn turn_length(&self, longest: u64) -> u64 {
        let shortest = longest / FIRST_TURN_DIVISOR;
        let length = self.work / TURNS_IN_TOTAL;
        length.clamp(shortest, longest).max(1)
    }

    /// Whether an account is still open.
    pub fn has(&self, ticket: Ticket) -> bool {
        self.accounts.iter().any(|account| account.ticket == ticket)
    }

    /// Takes a runner back after a turn of so much `work`, with its new share.
    ///
    /// A runner with no share waits. It is woken once another has had a turn and does not wait itself.
    pub fn put_back(&mut self, ticket: Ticket, runner: R, work: u64, share: Option<f64>) {
        self.work += work;
        if share.is_some() {
            self.wake_all();
        }

        let Some(account) = self.accounts.iter_mut().find(|it| it.ticket == ticket) else {
            return;
        };
        match share {
            Some(share) => account.share = share,
            None => account.is_waiting = true,
        }
        // Even a turn with no work moves the clock, so that no runner can keep the others out.
        account.clock += (work + 1) as f64 / account.share;
        account.runner = Some(runner);
    }

    /// Closes the account of a runner after its last turn.
    pub fn retire(&mut self, ticket: Ticket, work: u64) {
        self.work += work;
        self.accounts.retain(|account| account.ticket != ticket);
        self.wake_all();
    }

    /// Closes the accounts with some labels, and gives those of their runners that are not out.
    pub fn dismiss(&mut self, is_dismissed: impl Fn(L) -> bool) -> impl Iterator<Item = R> {
        self.wake_all();
        self.accounts
            .extract_if(.., move |account| is_dismissed(account.label))
            .filter_map(|account| account.runner)
    }

    pub fn labels(&self) -> impl Iterator<Item = L> {
        self.accounts.iter().map(|account| account.label)
    }

    /// The runners that are not out for a turn.
    pub fn runners(&self) -> impl Iterator<Item = &R> {
        self.accounts
            .iter()
            .filter_map(|account| account.runner.as_ref())
    }

    fn wake_all(&mut self) {
        for account in &mut self.accounts {
            account.is_waiting = false;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The labels of so many turns of 99 ticks. A runner is its own share, or `None` if it only waits.
    fn turns(schedule: &mut Schedule<char, Option<f64>>, count: usize) -> String {
        let mut turn = |_| {
            let (ticket, label, share) = schedule.next().unwrap();
            schedule.put_back(ticket, share, 99, share);
            label
        };
        (0..count).map(&mut turn).collect()
    }

    #[test]
    fn turns_go_by_shares_once_the_building_is_earned() {
        let mut schedule = Schedule::new();
        schedule.enrol('a', Some(2.0), 0.0, 2.0, 0);
        schedule.enrol('b', Some(1.0), 0.0, 1.0, 0);
        schedule.enrol('c', Some(1.0), 0.0, 1.0, 150);
        assert_eq!(turns(&mut schedule, 12), "abaabaccabca");
    }

    #[test]
    fn a_runner_that_waits_lets_another_go_first() {
        let mut schedule = Schedule::new();
        schedule.enrol('a', None, 0.0, 1000.0, 0);
        schedule.enrol('b', Some(1.0), 0.0, 1.0, 0);
        assert_eq!(turns(&mut schedule, 6), "ababab");
    }
}
