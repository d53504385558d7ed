//! When to give up the bound and list a whole subtree.
//!
//! A node with a bound costs thousands of plain ones, so where the bound is weak a sprint is faster.
//! A sprint is given about the work that branch and bound has lately taken for subtrees of that size. If it
//! does not finish in that, the work is lost, and the next one of that size has to wait twice as long.

use crate::engine::SizeClass;

/// What is known of the nodes with about as many live options.
#[derive(Clone, Copy, Default)]
struct Class {
    /// The work that branch and bound takes below one.
    bounded: u64,
    /// How many are passed over after a sprint, and how many of those are still to come.
    pause: u32,
    waiting: u32,
    /// How many sprints there have been.
    sprints: u32,
}

#[derive(Default)]
pub(super) struct Stakes {
    classes: Vec<Class>,
    /// For each node on the path, its class and the work clock when it was branched on.
    open: Vec<(usize, u64)>,
}

impl Stakes {
    fn class(&mut self, live: usize) -> usize {
        let class = SizeClass::of(live as u32).index();
        self.classes.resize(self.classes.len().max(class + 1), Class::default());
        class
    }

    /// Calls `sprint` with its budget if one is due at this node, and tells whether it finished.
    pub fn try_sprint(&mut self, live: usize, sprint: impl FnOnce(u64) -> bool) -> bool {
        let class = self.class(live);
        let Class { bounded, pause, waiting, sprints } = &mut self.classes[class];
        if *waiting > 0 || *bounded == 0 {
            *waiting = waiting.saturating_sub(1);
            return false;
        }
        let finished = sprint(*bounded);
        *pause = if finished { *pause / 2 } else { (2 * *pause + 1).min(255) };
        // The bound gains as cheaper solutions are found, so it gets a turn even while sprints succeed.
        *sprints = sprints.wrapping_add(1);
        *waiting = *pause + u32::from(sprints.is_multiple_of(8));
        finished
    }

    /// Notes a node that is branched on.
    pub fn enter(&mut self, live: usize, clock: u64) {
        let class = self.class(live);
        self.open.push((class, clock));
    }

    /// Notes that the subtrees of all nodes but the first `depth` are finished.
    pub fn leave(&mut self, depth: usize, clock: u64) {
        for (class, start) in self.open.drain(depth..) {
            let bounded = &mut self.classes[class].bounded;
            *bounded =
                if *bounded == 0 { clock - start } else { *bounded - *bounded / 8 + (clock - start) / 8 };
        }
    }
}
