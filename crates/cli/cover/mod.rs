//! `dlx cover`.

mod analyse;
mod checkpoint;
mod count;
mod load;
mod merge;
mod print;
mod solve;
mod split;
mod stored;

use std::num::{NonZeroU64, NonZeroUsize};
use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, Subcommand};

use self::checkpoint::Checkpointing;
use self::load::{Loaded, Source};
use crate::args::{Counting, Destination, Listing, Memory, Out, Search, Seed, positive};
use crate::exit::Exit;
use crate::io::output::Output;
use crate::run::{Run, Worker};

#[derive(Subcommand)]
pub enum Verb {
    /// Print a solution: its options as they were written, one a line
    #[command(after_help = "Example:\n  dlx cover solve examples/rota.dlx --limit 2")]
    Solve {
        #[command(flatten)]
        query: Query,
        #[command(flatten)]
        listing: Listing,
        #[command(flatten)]
        checkpointing: Checkpointing,
    },
    /// Print the exact number of solutions
    #[command(after_help = "Example:\n  dlx cover count examples/rota.dlx")]
    Count {
        #[command(flatten)]
        query: Query,
        #[command(flatten)]
        counting: Counting,
        #[command(flatten)]
        checkpointing: Checkpointing,
    },
    /// Print solutions drawn uniformly and independently at random
    #[command(after_help = "Example:\n  dlx cover sample examples/rota.dlx --count 2 --seed 1")]
    Sample {
        /// How many to draw
        #[arg(long, value_name = "N", default_value = "1", value_parser = positive::<NonZeroU64>)]
        count: NonZeroU64,
        #[command(flatten)]
        seed: Seed,
        #[command(flatten)]
        query: Query,
        #[command(flatten)]
        memory: Memory,
    },
    /// Print the solutions that cost least, cheapest first
    #[command(after_help = "Example:\n  dlx cover cheapest examples/rota.dlx --limit 2")]
    Cheapest {
        /// How many to print
        #[arg(long, value_name = "K", default_value = "1", value_parser = positive::<NonZeroUsize>)]
        limit: NonZeroUsize,
        /// Let every option cost 1, to find the solutions with the fewest
        #[arg(long)]
        unit_costs: bool,
        #[command(flatten)]
        query: Query,
    },
    /// Name items that cannot all be satisfied, if there is no solution
    #[command(after_help = "Example:\n  dlx cover explain examples/rota.dlx")]
    Explain(Query),
    /// Estimate the nodes, the solutions and the time of a full search, in about a second
    #[command(after_help = "Example:\n  dlx cover estimate examples/rota.dlx --seed 1")]
    Estimate {
        #[command(flatten)]
        seed: Seed,
        #[command(flatten)]
        query: Query,
    },
    /// Cut the search into job files of about equal work, and print their names
    #[command(after_help = "Example:\n  dlx cover split examples/rota.dlx --jobs 4 --dir jobs")]
    Split {
        /// How many jobs to make; fewer if the search is too small
        #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
        jobs: u32,
        /// The directory for the job files
        #[arg(long)]
        dir: PathBuf,
        #[command(flatten)]
        query: Query,
    },
    /// Add up the results of a split search, once every part is there
    #[command(after_help = "Example:\n  dlx cover merge jobs/*.result")]
    Merge {
        /// The files from `dlx cover count JOB --format json`; none, or `-`, is standard input
        #[arg(value_name = "RESULT")]
        results: Vec<PathBuf>,
        #[command(flatten)]
        out: Out,
    },
}

/// The flags of every verb that takes a problem.
#[derive(Args)]
pub struct Query {
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    search: Search,
    #[command(flatten)]
    out: Out,
}

/// What such a verb works with.
struct Context<'a> {
    loaded: Loaded,
    worker: Worker<'a>,
    output: &'a mut Output,
    json: bool,
}

impl Query {
    /// `keep_text` keeps the text of the file too.
    fn run(
        &self,
        to: &Destination,
        keep_text: bool,
        verb: impl FnOnce(Context<'_>) -> Result<Exit>,
    ) -> Result<Exit> {
        Run::with(self.search.clone(), to, |run, output| {
            run.refuse_backtrack("cover problems")?;
            let mut worker = run.worker();
            worker.solver.set_threads(run.threads());
            verb(Context { loaded: self.source.load(keep_text)?, worker, output, json: self.out.is_json() })
        })
    }

    fn answer(&self, verb: impl FnOnce(Context<'_>) -> Result<Exit>) -> Result<Exit> {
        self.run(&self.out.to, false, verb)
    }
}

impl Verb {
    pub fn run(self) -> Result<Exit> {
        match self {
            Self::Solve { query, listing, checkpointing } => {
                match checkpointing.for_listing(&listing, &query.out.to)? {
                    Some((plan, file)) => query.run(&Destination { output: None }, false, |context| {
                        solve::resumably(context, &listing, &plan, file)
                    }),
                    None => query.answer(|context| solve::solve(context, &listing)),
                }
            }
            Self::Count { query, counting, checkpointing } => {
                let plan = checkpointing.for_counting(&counting, &query.out.to)?;
                query.answer(|context| count::count(context, &counting, plan.as_ref()))
            }
            Self::Sample { count, seed, query, memory } => {
                query.answer(|context| solve::sample(context, count.get(), seed.get(), memory.memory))
            }
            Self::Cheapest { limit, unit_costs, query } => {
                query.answer(|context| solve::cheapest(context, limit.get(), unit_costs))
            }
            Self::Explain(query) => query.answer(analyse::explain),
            Self::Estimate { seed, query } => query.answer(|context| analyse::estimate(context, seed.get())),
            Self::Split { jobs, dir, query } => {
                query.run(&query.out.to, true, |context| split::split(context, jobs as usize, &dir))
            }
            Self::Merge { results, out } => merge::merge(&results, &out),
        }
    }
}
