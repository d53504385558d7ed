//! `dlx cover`: the verbs for a problem that the user has written. Each goes through [`query`] to load it.

mod analyse;
mod cheapest;
mod checkpoint;
mod count;
mod export;
mod load;
mod print;
mod proof;
mod query;
mod solve;
mod split;
mod trace;

use std::num::NonZeroU64;
use std::path::PathBuf;

use anyhow::Result;
use clap::Subcommand;
use dlx_puzzles::Outcome;

use self::checkpoint::Checkpointing;
use self::print::LayoutArg;
use self::proof::Proof;
use self::query::QueryArgs;
use crate::args::{Counting, Distinct, Listing, Memory, MethodArg, Out, Seed, positive};

#[derive(Subcommand)]
pub enum Verb {
    /// Print a solution: its options as they were written, one a line
    #[command(after_help = "Example:\n  dlx cover solve examples/rota.dlx --limit 2")]
    #[command(mut_arg("proof", |it| it.conflicts_with_all(["all", "distinct", "trace", "checkpoint"])))]
    Solve {
        #[command(flatten)]
        query: QueryArgs<LayoutArg>,
        #[command(flatten)]
        listing: Listing,
        #[command(flatten)]
        distinct: Distinct,
        /// Search with Dancing Links, on one thread, and print each step on standard error
        #[arg(long, conflicts_with_all = ["checkpoint", "distinct"], help_heading = "Search")]
        trace: bool,
        #[command(flatten)]
        proof: Proof,
        #[command(flatten)]
        checkpointing: Checkpointing,
    },
    /// Print the exact number of solutions
    #[command(after_help = "Example:\n  dlx cover count examples/rota.dlx")]
    Count {
        #[command(flatten)]
        query: QueryArgs,
        #[command(flatten)]
        counting: Counting,
        #[command(flatten)]
        distinct: Distinct,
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
        query: QueryArgs<LayoutArg>,
        #[command(flatten)]
        memory: Memory,
    },
    /// Print the solutions that cost least, or gain most, the best first
    #[command(after_help = "Example:\n  dlx cover cheapest examples/rota.dlx --limit 2")]
    Cheapest {
        #[command(flatten)]
        wanted: cheapest::CheapestArgs,
        #[command(flatten)]
        query: QueryArgs<LayoutArg>,
        #[command(flatten)]
        proof: Proof,
    },
    /// Say why there is no solution: by a counting argument, and by items that cannot all be satisfied
    #[command(after_help = "Example:\n  dlx cover explain examples/rota.dlx")]
    Explain(QueryArgs),
    /// Estimate the nodes, the solutions and the time of a full search, in about a second
    #[command(after_help = "Example:\n  dlx cover estimate examples/rota.dlx --seed 1")]
    Estimate {
        #[command(flatten)]
        seed: Seed,
        #[command(flatten)]
        query: QueryArgs,
    },
    /// Print the problem for another solver
    #[command(after_help = "Example:\n  dlx cover export examples/rota.dlx --format mps")]
    Export(export::ExportProblem),
    /// Cut the search into job files of about equal work, and print their names
    #[command(after_help = "Example:\n  dlx cover split examples/rota.dlx --jobs 4 --dir jobs")]
    Split {
        /// How many jobs to make; fewer if the search is too small
        #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
        jobs: u32,
        /// The directory for the job files
        #[arg(long)]
        dir: PathBuf,
        /// With `symmetry`, the jobs hold one of the cases that symmetries map to each other, and can only be counted
        #[arg(long, value_enum, default_value = "auto", hide_possible_values = true)]
        method: MethodArg,
        #[command(flatten)]
        query: QueryArgs,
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

impl Verb {
    pub fn run(self) -> Result<Outcome> {
        match self {
            Self::Solve {
                query,
                listing,
                distinct,
                trace,
                proof,
                checkpointing,
            } => {
                if trace {
                    trace::solve(&query, &listing)
                } else if distinct.distinct {
                    query.answer(|context| solve::distinct(context, &listing, query.out.format))
                } else if let Some(plan) = checkpointing.plan(&query)? {
                    solve::resumably(&query, &listing, &plan)
                } else {
                    proof.around(&query, None, |proof| {
                        query.answer(|context| {
                            solve::solve(context, &listing, query.out.format, proof)
                        })
                    })
                }
            }
            Self::Count {
                query,
                counting,
                distinct,
                checkpointing,
            } => {
                let plan = checkpointing.plan(&query)?;
                count::count(&query, &counting, distinct.distinct, plan.as_ref())
            }
            Self::Sample {
                count,
                seed,
                query,
                memory,
            } => query.answer(|context| {
                context.solver.set_memory(memory.memory);
                solve::sample(context, count.get(), seed.get(), query.out.format)
            }),
            Self::Cheapest {
                wanted,
                query,
                proof,
            } => cheapest::cheapest(&query, &wanted, &proof),
            Self::Export(export) => export.run(),
            Self::Explain(query) => analyse::explain(&query),
            Self::Estimate { seed, query } => analyse::estimate(&query, seed.get()),
            Self::Split {
                jobs,
                dir,
                method,
                query,
            } => query.answer(|context| {
                context.solver.set_method(method.into());
                split::split(context, jobs as usize, &dir, &query.out)
            }),
            Self::Merge { results, out } => split::merge(&results, &out),
        }
    }
}
