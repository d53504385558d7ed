//! Telling which tilings are turned or mirrored copies of each other, and counting them once.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;

use dlx_solver::{Builder, Count, Error, ItemId, OptionId, Problem, Solver, Subproblem};
use num_bigint::BigUint;

use crate::motion::Motion;
use crate::{Encoding, Placement, Point, Puzzle, Shape};

/// For each symmetry of the puzzle but the identity, the image of each option.
#[derive(Default)]
pub(crate) struct Symmetries(Vec<Vec<OptionId>>);

impl Symmetries {
    pub fn of(encoding: &Encoding) -> Self {
        let puzzle = &encoding.puzzle;
        let board = encoding.puzzle.board();
        let looks = Vec::from_iter(
            puzzle
                .pieces()
                .iter()
                .map(|piece| puzzle.orientations(piece)),
        );
        let images = |motion: Motion| {
            let moved = |&point: &Point| motion.apply(point, board);
            let cells = board
                .points()
                .iter()
                .map(|point| board.position(moved(point)))
                .collect::<Option<Vec<_>>>()?;
            let pieces = partners(puzzle, &looks, motion)?;
            let stays = |laid: &Placement| {
                puzzle.laid.contains(&Placement::new(
                    pieces[laid.piece],
                    laid.points.iter().map(moved),
                ))
            };
            let image = |(piece, covered): &(usize, Vec<u32>)| {
                let mut covered =
                    Vec::from_iter(covered.iter().map(|&at| cells[at as usize] as u32));
                covered.sort_unstable();
                let image = (pieces.get(*piece).copied().unwrap_or(*piece), covered);
                OptionId::new(
                    encoding
                        .placements
                        .binary_search(&image)
                        .expect("a symmetry maps placements to placements"),
                )
            };
            (puzzle.laid.iter().all(stays)
                && puzzle
                    .left
                    .iter()
                    .all(|point| puzzle.left.contains(&moved(point))))
            .then(|| Vec::from_iter(encoding.placements.iter().map(image)))
        };
        let motions = Motion::all().filter(|motion| board.layers() > 1 || motion.keeps_layers());
        // The identity is the least permutation.
        Self(
            BTreeSet::from_iter(motions.filter_map(images))
                .into_iter()
                .skip(1)
                .collect(),
        )
    }

    /// Whether no image of a solution comes before it. Each class of tilings has just one such member.
    pub fn is_least(&self, solution: &[OptionId], image: &mut Vec<OptionId>) -> bool {
        self.0.iter().all(|images| {
            image.clear();
            image.extend(solution.iter().map(|option| images[option.index()]));
            image.sort_unstable();
            solution <= &image[..]
        })
    }

    /// The number of classes, by Burnside's lemma: the mean, over the symmetries, of the tilings that each leaves as they are.
    pub fn count_classes(&self, encoding: &Encoding, solver: &mut Solver) -> Result<Count, Error> {
        let mut sum = self.count_all(encoding, solver)?;
        for images in &self.0 {
            sum += &count_unchanged(encoding.problem(), images, solver)?;
        }
        Ok((BigUint::from(sum) / (self.0.len() + 1))
            .to_string()
            .parse()
            .expect("it is a decimal number"))
    }

    /// The number of tilings. If a piece is used once and is its own image, all of its placements that are images of
    /// each other are in as many tilings, so just one of them is searched.
    fn count_all(&self, encoding: &Encoding, solver: &mut Solver) -> Result<Count, Error> {
        let problem = encoding.problem();
        let piece_of = |option: OptionId| encoding.placements[option.index()].0;
        let once = (0..)
            .zip(&encoding.pieces)
            .filter(|(_, item)| item.is_some_and(|item| problem.multiplicity(item) == Some(1..=1)));
        let placements = once.map(|(piece, _)| {
            Vec::from_iter(
                problem
                    .options()
                    .filter(|&option| piece_of(option) == piece),
            )
        });
        let stays = |option: &OptionId| {
            self.0
                .iter()
                .all(|images| piece_of(images[option.index()]) == piece_of(*option))
        };
        let Some(options) = placements
            .filter(|options| options.iter().all(stays))
            .min_by_key(Vec::len)
        else {
            return solver.count(problem);
        };
        let mut by_size: BTreeMap<usize, BTreeSet<OptionId>> = BTreeMap::new();
        for &option in &options {
            let orbit = BTreeSet::from_iter(
                self.0
                    .iter()
                    .map(|images| images[option.index()])
                    .chain([option]),
            );
            by_size
                .entry(orbit.len())
                .or_default()
                .extend(orbit.first());
        }
        let mut sum = Count::ZERO;
        for (size, kept) in by_size {
            let only = Subproblem::new().forbid(
                options
                    .iter()
                    .copied()
                    .filter(|option| !kept.contains(option)),
            );
            let mut count = solver.count(problem.assuming(&only))?;
            count *= &Count::from(size as u64);
            sum += &count;
        }
        Ok(sum)
    }
}

/// The solutions that a permutation of the options leaves as they are. Those are made of whole cycles, so they solve a
/// smaller problem, which has an option for each cycle.
fn count_unchanged(
    problem: &Problem,
    images: &[OptionId],
    solver: &mut Solver,
) -> Result<Count, Error> {
    let most = |item: ItemId| problem.multiplicity(item).map_or(1, |times| *times.end());
    let mut cycles = Vec::new();
    let mut repeated = BTreeSet::new();
    for first in problem.options() {
        let cycle = Vec::from_iter(std::iter::successors(Some(first), |it| {
            Some(images[it.index()]).filter(|&next| next != first)
        }));
        let mut uses: BTreeMap<ItemId, u32> = BTreeMap::new();
        if cycle.iter().all(|&option| first <= option) {
            cycle
                .iter()
                .flat_map(|&option| problem.entries(option))
                .for_each(|entry| *uses.entry(entry.item).or_default() += 1);
            if uses.iter().all(|(&item, &times)| times <= most(item)) {
                repeated.extend(uses.iter().filter(|it| *it.1 > 1).map(|it| *it.0));
                cycles.push((cycle, Vec::from_iter(uses.into_keys())));
            }
        }
    }
    // An option cannot use an item twice. So where a cycle has several copies of a piece, those are counted afterwards.
    let mut builder = Builder::new();
    for item in problem.items() {
        let times = problem.multiplicity(item).map(|times| {
            if repeated.contains(&item) {
                0..=*times.end()
            } else {
                times
            }
        });
        let _ = match times {
            Some(times) => builder
                .primary_between(times)
                .expect("the problem has that range, or a narrower one"),
            None => builder.secondary(),
        };
    }
    cycles.iter().for_each(|(_, items)| {
        _ = builder
            .option(items.iter().copied())
            .expect("the items differ")
    });
    if repeated.is_empty() {
        return solver.count(builder.problem());
    }
    let mut count = 0;
    solver.for_each(builder.problem(), |chosen| {
        let options = Vec::from_iter(
            chosen
                .iter()
                .flat_map(|cycle| &cycles[cycle.index()].0)
                .copied(),
        );
        count += u64::from(problem.verify(&options).is_ok());
        ControlFlow::Continue(())
    })?;
    Ok(count.into())
}

/// The piece that each piece becomes under a motion, if there is one for each. `looks` are their orientations.
fn partners(puzzle: &Puzzle, looks: &[Vec<Shape>], motion: Motion) -> Option<Vec<usize>> {
    let pieces = puzzle.pieces();
    let partner = |at: usize| {
        if *pieces[at].copies().end() == 0 {
            return Some(at);
        }
        let mut moved = Vec::from_iter(looks[at].iter().map(|shape| motion.moved(shape)));
        moved.sort_unstable();
        let is_like = |other: usize, look: &[Shape]| {
            looks[other] == look && pieces[other].copies() == pieces[at].copies()
        };
        // Among pieces that look alike, the first goes with the first, the second with the second.
        let rank = (0..at).filter(|&other| is_like(other, &looks[at])).count();
        (0..pieces.len())
            .filter(|&other| is_like(other, &moved))
            .nth(rank)
    };
    (0..pieces.len()).map(partner).collect()
}
