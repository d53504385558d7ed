//! A problem as the tables of [`dlx_lanes`], and what they find as its solutions.

use dlx_lanes::{Ended, Goal, Level, Links, Narrow, Row, Tables, Wide};
use foldhash::HashMap;

use crate::problem::{OptionId, Problem, Subproblem};
use crate::search::{Gate, Stop, Technique, Watch};

/// A step reads every entry, however little of the problem is left, so it does not pay on a larger problem.
const MOST_ENTRIES: usize = 1 << 15;
/// A subproblem is long after this many steps times entries, which is about a millisecond. Lanes learn nothing from their failures.
const MOST_WORK: usize = 1 << 24;
/// For that limit, a smaller problem counts as having this many entries.
const LEAST_ENTRIES: usize = 1 << 10;

/// What a subproblem has.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Found<S = Vec<OptionId>> {
    /// Its number of solutions, or the limit if it has at least that many.
    pub count: u64,
    /// A solution, if `count` is 1: the first, if that is the limit, and else the only one.
    pub solution: Option<S>,
}

impl<S> Found<S> {
    /// No solution.
    pub const NOTHING: Self = Self {
        count: 0,
        solution: None,
    };

    /// So many solutions. `solution` is called if that is 1.
    pub fn new(count: u64, solution: impl FnOnce() -> S) -> Self {
        Self {
            count,
            solution: (count == 1).then(solution),
        }
    }
}

/// A problem that is ready to have hundreds of its subproblems searched at once.
///
/// [`Solver::each`](crate::Solver::each) is the easy way to do that. This is for a caller who has its own way with the long ones.
#[derive(Clone, Debug)]
pub struct Lanes<'a> {
    problem: &'a Problem,
    tables: AnyTables,
    pub(crate) level: Level,
    pub(crate) most_steps: u64,
}

#[derive(Clone, Debug)]
enum AnyTables {
    Narrow(Tables<Narrow>),
    Wide(Tables<Wide>),
}

impl<'a> Lanes<'a> {
    /// There are none for a problem with multiplicities, amounts or soft bounds, or with more than 32,768 entries.
    pub fn new(problem: &'a Problem) -> Option<Self> {
        let is_exact = problem
            .items
            .iter()
            .all(|item| item.hi == 1 && item.lo == u32::from(item.primary));
        let is_plain = problem.amounts.iter().all(|&amount| amount == 1)
            && problem.soft_items().next().is_none();
        if !is_exact || !is_plain || problem.entry_count() > MOST_ENTRIES {
            return None;
        }
        let primary = problem.items.iter().filter(|item| item.primary).count();
        let rows = rows(problem);
        let narrow = Tables::new(primary, &rows).map(AnyTables::Narrow);
        let tables = narrow.or_else(|| Tables::new(primary, &rows).map(AnyTables::Wide))?;
        let most_steps = (MOST_WORK / problem.entry_count().max(LEAST_ENTRIES)) as u64;
        Some(Self {
            problem,
            tables,
            level: Level::new(),
            most_steps,
        })
    }

    /// For each subproblem, its solutions up to a `limit`; or `None` if it has turned out long. A step is a node to the `watch`.
    ///
    /// A solution is checked, and then kept as what `decode` makes of its options, which ascend.
    /// Assumptions that clash have no solution. With a limit of 1, each result depends on its subproblem alone.
    ///
    /// # Errors
    /// If a limit of the watch is reached.
    ///
    /// # Panics
    /// If `limit` is 0, or an option is not of the problem.
    pub fn search<S>(
        &self,
        parts: &[Subproblem],
        limit: u64,
        watch: &mut Watch,
        decode: impl Fn(&[OptionId]) -> S,
    ) -> Result<Vec<Option<Found<S>>>, Stop> {
        let mut found = Vec::with_capacity(parts.len());
        self.visit(parts, limit, watch, &mut |ended, options| {
            found.push(match ended {
                Ended::Counted(count) => Some(Found::new(count, || decode(options))),
                Ended::Long => None,
            });
        })?;
        Ok(found)
    }

    /// Tells how each search has ended, with the solution if it has counted just one. This is not generic, so that the vector code is
    /// compiled once.
    fn visit(
        &self,
        parts: &[Subproblem],
        limit: u64,
        watch: &mut Watch,
        tell: &mut dyn FnMut(Ended, &[OptionId]),
    ) -> Result<(), Stop> {
        let goal = Goal::new(limit, self.most_steps);
        match &self.tables {
            AnyTables::Narrow(tables) => self.visit_by(tables, parts, goal, watch, tell),
            AnyTables::Wide(tables) => self.visit_by(tables, parts, goal, watch, tell),
        }
    }

    fn visit_by<L: Links>(
        &self,
        tables: &Tables<L>,
        parts: &[Subproblem],
        goal: Goal,
        watch: &mut Watch,
        tell: &mut dyn FnMut(Ended, &[OptionId]),
    ) -> Result<(), Stop> {
        let mut roots = tables.whole().repeat(parts.len());
        for (root, part) in roots.chunks_exact_mut(tables.whole().len()).zip(parts) {
            for option in part.forbidden() {
                tables.forbid(root, option.index());
            }
            for option in part.forced() {
                tables.force(root, option.index());
            }
        }
        let searched = dlx_lanes::search(self.level, tables, roots, goal, |steps| {
            watch.advance(steps)
        })?;
        let mut gate = Gate::default();
        let mut options = Vec::new();
        for ((ended, state), part) in searched.iter().zip(parts) {
            options.clear();
            if ended == Ended::Counted(1) {
                options.extend(tables.solution(state).map(OptionId::new));
                options.sort_unstable();
                gate.admit(self.problem.assuming(part), &options, Technique::Lanes);
            }
            tell(ended, &options);
        }
        Ok(())
    }
}

/// The options as rows of the tables.
fn rows(problem: &Problem) -> Vec<Row> {
    let encodings = encode_items(problem);
    let row = |option| encode_option(problem, option, &encodings);
    problem.options().map(row).collect()
}

/// The items that one item of the problem becomes in the tables.
///
/// An item with no colours stays one item. One with colours becomes two for each bit of a colour's
/// number: one for the options that have that bit, and one for those that lack it.
#[derive(Clone, Default)]
struct ItemEncoding {
    /// The number of the first of those items. The others follow it.
    first: usize,
    /// The number of each colour, from 0.
    colours: HashMap<u32, usize>,
}

impl ItemEncoding {
    /// How many bits the number of a colour has. It is at least 1.
    fn bits(&self) -> usize {
        self.colours.len().max(2).next_power_of_two().ilog2() as usize
    }

    fn item_count(&self) -> usize {
        if self.colours.is_empty() {
            1
        } else {
            2 * self.bits()
        }
    }
}

/// The encoding of each item. The primary items are numbered first.
fn encode_items(problem: &Problem) -> Vec<ItemEncoding> {
    let mut encodings = vec![ItemEncoding::default(); problem.item_count()];
    for entry in problem.options().flat_map(|option| problem.entries(option)) {
        if let Some(colour) = entry.colour {
            let known = &mut encodings[entry.item.index()].colours;
            let next = known.len();
            known.entry(colour).or_insert(next);
        }
    }

    let mut primary_first = Vec::from_iter(0..problem.item_count());
    primary_first.sort_by_key(|&item| !problem.items[item].primary);
    let mut next = 0;
    for item in primary_first {
        encodings[item].first = next;
        next += encodings[item].item_count();
    }
    encodings
}

fn encode_option(problem: &Problem, option: OptionId, encodings: &[ItemEncoding]) -> Row {
    let mut plain = Vec::new();
    let mut sides = Vec::new();
    for entry in problem.entries(option) {
        let encoding = &encodings[entry.item.index()];
        let first = encoding.first;
        match entry.colour {
            None if encoding.colours.is_empty() => plain.push(first),
            // With both sides of a bit, it clashes with every colour.
            None => plain.extend([first, first + 1]),
            Some(colour) => {
                let number = encoding.colours[&colour];
                for bit in 0..encoding.bits() {
                    let pair = first + 2 * bit;
                    let side = (number >> bit) & 1;
                    sides.push([pair + side, pair + 1 - side]);
                }
            }
        }
    }

    let mut row = Row::plain(plain);
    for [own, other] in sides {
        row.add_side(own, other);
    }
    row
}
