//! The number of solutions.

use std::sync::Arc;

use super::solver::Solver;
use crate::portfolio::StandardPortfolio;
use crate::problem::{Count, Scope, Subproblem};
use crate::search::{Aim, End, Error, Goal, Method, Visitors};
use crate::techniques::orbital::Cases;

impl Solver {
    /// The exact number of solutions, however large.
    pub fn count<'a>(&mut self, scope: impl Into<Scope<'a>>) -> Result<Count, Error> {
        match self.settings.method {
            Method::Search => self
                .visit(scope.into(), Aim::All, Goal::ALL, Visitors::None)
                .map(Count::from),
            _ => self.count_by_turns(scope.into()),
        }
    }

    /// Counts on, by [`Method::Symmetry`] whatever the method that is set, and gives the whole count. If a limit stops it,
    /// the cases hold how far it has come.
    ///
    /// ```
    /// use dlx_solver::{Builder, Cases, Count, Solver, Subproblem};
    ///
    /// // Thirty guests in thirty seats.
    /// let mut builder = Builder::new();
    /// let items = [(); 60].map(|()| builder.primary());
    /// for (guest, seat) in (0..900).map(|at| (at / 30, 30 + at % 30)) {
    ///     builder.option([items[guest], items[seat]])?;
    /// }
    /// let mut cases = Cases::new(builder.problem(), [Subproblem::new().into()]);
    /// let count = Solver::new().count_cases(&mut cases)?;
    /// assert_eq!(count, "265252859812191058636308480000000".parse::<Count>()?);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn count_cases(&mut self, cases: &mut Cases) -> Result<Count, Error> {
        cases.validate()?;
        let with_cases = StandardPortfolio {
            cases: Some(Arc::new(cases.share())),
            ..StandardPortfolio::clone(&self.portfolio)
        };
        let usual_portfolio = std::mem::replace(&mut self.portfolio, Arc::new(with_cases));
        let usual_method = std::mem::replace(&mut self.settings.method, Method::Symmetry);
        let count = self.count_by_turns(cases.brancher().problem.assuming(&Subproblem::new()));
        self.portfolio = usual_portfolio;
        self.settings.method = usual_method;
        count
    }

    /// Lets the ways of counting that the method allows take turns.
    fn count_by_turns(&mut self, scope: Scope<'_>) -> Result<Count, Error> {
        let is_memo = self.settings.method == Method::Memo;
        let (count, is_told) = self.with_search(scope, Aim::Count, |search, settings| {
            let mut settings = settings.clone();
            if is_memo {
                settings.threads = 1;
            }
            let end = search.run(scope, &settings, Goal::ALL, Visitors::None);
            if let End::Stopped(stop) = end {
                return Err(stop.into());
            }
            let is_told = search.totals.count.is_some();
            Ok((search.count(), is_told))
        })?;
        if is_memo || is_told {
            self.stats.remembered = true;
        }
        Ok(count)
    }
}
