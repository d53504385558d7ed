//! Telling which tilings are turned or mirrored copies of each other, and counting them once.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;

use dlx_solver::{Builder, Count, Error, ItemId, OptionId, Problem, Solver, Subproblem};
use num_bigint::BigUint;

use crate::encode::Footprint;
use crate::motion::Motion;
use crate::{Encoding, Placement, Point, Puzzle, Shape};

/// A permutation of the options, as the image of each.
type Permutation = Vec<OptionId>;

/// The symmetries of a puzzle.
#[derive(Default)]
pub(crate) struct Symmetries {
    /// The identity is left out.
    permutations: Vec<Permutation>,
}

impl Symmetries {
    pub fn of(encoding: &Encoding) -> Self {
        let puzzle = &encoding.puzzle;
        let orientations = Vec::from_iter(
            puzzle
                .pieces()
                .iter()
                .map(|piece| puzzle.orientations(piece)),
        );
        let is_flat = puzzle.board().layers() == 1;

        // Different motions can permute the options alike.
        let mut permutations = BTreeSet::new();
        for motion in Motion::all() {
            if is_flat && !motion.keeps_layers() {
                continue;
            }
            if let Some(permutation) = permutation(encoding, &orientations, motion) {
                permutations.insert(permutation);
            }
        }
        // The identity is the least permutation.
        permutations.pop_first();
        Self {
            permutations: permutations.into_iter().collect(),
        }
    }

    fn images(&self, option: OptionId) -> impl Iterator<Item = OptionId> {
        self.permutations
            .iter()
            .map(move |images| images[option.index()])
    }

    /// Whether no image of a solution comes before it. Each class of tilings has just one such member. `image` is room to work in.
    pub fn is_least(&self, solution: &[OptionId], image: &mut Vec<OptionId>) -> bool {
        self.permutations.iter().all(|images| {
            image.clear();
            image.extend(solution.iter().map(|option| images[option.index()]));
            image.sort_unstable();
            solution <= &image[..]
        })
    }

    /// The number of classes, by Burnside's lemma: the mean, over the symmetries, of the tilings that each leaves as they are.
    pub fn count_classes(&self, encoding: &Encoding, solver: &mut Solver) -> Result<Count, Error> {
        let mut sum = self.count_all(encoding, solver)?;
        for images in &self.permutations {
            sum += &count_unchanged(encoding.problem(), images, solver)?;
        }
        let mean = BigUint::from(sum) / (self.permutations.len() + 1);
        Ok(mean.to_string().parse().expect("it is a decimal number"))
    }

    /// The number of tilings. Placements of the [pivot](Self::pivot) that are images of each other are in as many tilings,
    /// so just one of each orbit is searched.
    fn count_all(&self, encoding: &Encoding, solver: &mut Solver) -> Result<Count, Error> {
        let problem = encoding.problem();
        let Some(options) = self.pivot(encoding) else {
            return solver.count(problem);
        };

        // The least option of each orbit, by the size of the orbit.
        let mut by_size: BTreeMap<usize, BTreeSet<OptionId>> = BTreeMap::new();
        for &option in &options {
            let mut orbit = BTreeSet::from_iter(self.images(option));
            orbit.insert(option);
            if orbit.first() == Some(&option) {
                by_size.entry(orbit.len()).or_default().insert(option);
            }
        }

        let mut sum = Count::ZERO;
        for (size, kept) in by_size {
            let others = options.iter().filter(|option| !kept.contains(option));
            let only_kept = Subproblem::new().forbid(others.copied());
            let mut count = solver.count(problem.assuming(&only_kept))?;
            count *= &Count::from(size as u64);
            sum += &count;
        }
        Ok(sum)
    }

    /// The options of a piece that is used once and is its own image. Of such pieces, it is the one with the fewest options.
    fn pivot(&self, encoding: &Encoding) -> Option<Vec<OptionId>> {
        let problem = encoding.problem();
        let piece_of = |option: OptionId| encoding.placements[option.index()].piece;
        let mut candidates = Vec::new();
        for (piece, item) in encoding.pieces.iter().enumerate() {
            let is_used_once = item.is_some_and(|item| problem.multiplicity(item) == Some(1..=1));
            if !is_used_once {
                continue;
            }
            let options = Vec::from_iter(
                problem
                    .options()
                    .filter(|&option| piece_of(option) == piece),
            );
            let stays =
                |&option: &OptionId| self.images(option).all(|image| piece_of(image) == piece);
            if options.iter().all(stays) {
                candidates.push(options);
            }
        }
        candidates.into_iter().min_by_key(Vec::len)
    }
}

/// What a motion does to the options, if it is a symmetry of the puzzle. `orientations` are those of each piece.
fn permutation(
    encoding: &Encoding,
    orientations: &[Vec<Shape>],
    motion: Motion,
) -> Option<Permutation> {
    let puzzle = &encoding.puzzle;
    let board = puzzle.board();
    let moved = |&point: &Point| motion.apply(point, board);
    let cell_images = board
        .points()
        .iter()
        .map(|point| board.position(moved(point)));
    let cell_images = cell_images.collect::<Option<Vec<_>>>()?;
    let piece_images = partners(puzzle, orientations, motion)?;

    let keeps_laid = puzzle.laid.iter().all(|laid| {
        let image = Placement::new(piece_images[laid.piece], laid.points.iter().map(moved));
        puzzle.laid.contains(&image)
    });
    let keeps_left = puzzle
        .left
        .iter()
        .all(|point| puzzle.left.contains(&moved(point)));
    if !keeps_laid || !keeps_left {
        return None;
    }

    let mut images = Vec::with_capacity(encoding.placements.len());
    for placement in &encoding.placements {
        // A gap has no partner, and stays a gap.
        let piece = *piece_images
            .get(placement.piece)
            .unwrap_or(&placement.piece);
        let mut cells = Vec::from_iter(
            placement
                .cells
                .iter()
                .map(|&at| cell_images[at as usize] as u32),
        );
        cells.sort_unstable();
        let found = encoding
            .placements
            .binary_search(&Footprint { piece, cells });
        images.push(OptionId::new(
            found.expect("a symmetry maps placements to placements"),
        ));
    }
    Some(images)
}

/// A cycle of a permutation, whose options can all be in one solution.
struct Cycle {
    options: Vec<OptionId>,
    /// How many of them use each item.
    uses: BTreeMap<ItemId, u32>,
}

fn usable_cycles(problem: &Problem, images: &[OptionId]) -> Vec<Cycle> {
    let most = |item: ItemId| problem.multiplicity(item).map_or(1, |times| *times.end());
    let mut cycles = Vec::new();
    for first in problem.options() {
        let mut options = vec![first];
        let mut next = images[first.index()];
        while next != first {
            options.push(next);
            next = images[next.index()];
        }
        // Each cycle is taken once, from its least option.
        if options.iter().any(|&option| option < first) {
            continue;
        }

        let mut uses = BTreeMap::new();
        for entry in options.iter().flat_map(|&option| problem.entries(option)) {
            *uses.entry(entry.item).or_default() += 1;
        }
        if uses.iter().all(|(&item, &times)| times <= most(item)) {
            cycles.push(Cycle { options, uses });
        }
    }
    cycles
}

/// The problem with an option for each cycle. The `repeated` items lose their lower bounds.
fn problem_of_cycles(problem: &Problem, cycles: &[Cycle], repeated: &BTreeSet<ItemId>) -> Builder {
    let mut builder = Builder::new();
    for item in problem.items() {
        let Some(mut times) = problem.multiplicity(item) else {
            builder.secondary();
            continue;
        };
        if repeated.contains(&item) {
            times = 0..=*times.end();
        }
        builder
            .primary_between(times)
            .expect("the problem has that range, or a narrower one");
    }
    for cycle in cycles {
        builder
            .option(cycle.uses.keys().copied())
            .expect("the items differ");
    }
    builder
}

/// The solutions that a permutation of the options leaves as they are. Those are made of whole cycles, so they solve a
/// smaller problem, which has an option for each cycle.
fn count_unchanged(
    problem: &Problem,
    images: &[OptionId],
    solver: &mut Solver,
) -> Result<Count, Error> {
    let cycles = usable_cycles(problem, images);
    let mut repeated = BTreeSet::new();
    for (&item, &times) in cycles.iter().flat_map(|cycle| &cycle.uses) {
        if times > 1 {
            repeated.insert(item);
        }
    }
    let smaller = problem_of_cycles(problem, &cycles, &repeated);
    if repeated.is_empty() {
        return solver.count(smaller.problem());
    }

    // An option cannot use an item twice. So where a cycle has several copies of a piece, each solution is checked for its copies.
    let mut count = 0_u64;
    solver.for_each(smaller.problem(), |chosen| {
        let options = chosen
            .iter()
            .flat_map(|cycle| &cycles[cycle.index()].options);
        if problem.verify(&Vec::from_iter(options.copied())).is_ok() {
            count += 1;
        }
        ControlFlow::Continue(())
    })?;
    Ok(count.into())
}

/// The piece that each piece becomes under a motion, if there is one for each. `orientations` are those of each piece.
fn partners(puzzle: &Puzzle, orientations: &[Vec<Shape>], motion: Motion) -> Option<Vec<usize>> {
    let pieces = puzzle.pieces();
    let partner = |at: usize| {
        if *pieces[at].copies().end() == 0 {
            return Some(at);
        }
        let mut moved = Vec::from_iter(orientations[at].iter().map(|shape| motion.moved(shape)));
        moved.sort_unstable();
        let is_like = |other: usize, shapes: &[Shape]| {
            orientations[other] == shapes && pieces[other].copies() == pieces[at].copies()
        };
        // Among pieces that look alike, the first goes with the first, the second with the second.
        let rank = (0..at)
            .filter(|&other| is_like(other, &orientations[at]))
            .count();
        (0..pieces.len())
            .filter(|&other| is_like(other, &moved))
            .nth(rank)
    };
    (0..pieces.len()).map(partner).collect()
}
