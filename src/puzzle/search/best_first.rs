//! Best-first search: expand the board that looks best. By g + h that is A*, and by h alone it is greedy.

use super::{
    Dropped, Problem, StepOutcome, Stepper, Tally,
    node::{Node, NodeId, ROOT},
    queue::{BucketQueue, HeapQueue, Queue, Queued},
    tree::{Reached, Tree},
};

pub struct BestFirst<P: Problem, Q> {
    reached: Tree<P>,
    queue: Q,
    /// How many entries in the queue are out of date, because their board has been queued again.
    outdated: usize,
    counts_g: bool,
}

impl<P: Problem> BestFirst<P, BucketQueue> {
    pub fn a_star(problem: &P) -> Self {
        Self::new(problem, true)
    }
}

impl<P: Problem> BestFirst<P, HeapQueue> {
    pub fn greedy(problem: &P) -> Self {
        Self::new(problem, false)
    }
}

impl<P: Problem, Q: Queue> BestFirst<P, Q> {
    fn new(problem: &P, counts_g: bool) -> Self {
        let reached = Tree::new(problem);
        let mut search = Self { reached, queue: Q::default(), outdated: 0, counts_g };
        search.enqueue(ROOT, 0, problem.estimate(problem.start()));
        search
    }

    #[inline(always)]
    fn enqueue(&mut self, board: NodeId, g: u32, h: u32) {
        self.queue.push(Queued { board, f: if self.counts_g { g + h } else { h }, g });
    }

    /// Takes the best board from the queue, and returns it with its h.
    #[inline]
    fn dequeue(&mut self) -> Option<(NodeId, u32)> {
        loop {
            let Queued { board, f, g } = self.queue.pop()?;
            if g == self.reached.node(board).g {
                return Some((board, if self.counts_g { f - g } else { f }));
            }
            self.outdated -= 1;
        }
    }
}

impl<P: Problem, Q: Queue> Stepper<P> for BestFirst<P, Q> {
    #[inline]
    fn step(&mut self, problem: &P, tally: &mut Tally<P::State>, max_boards: usize) -> StepOutcome {
        let Some((parent, h)) = self.dequeue() else { return StepOutcome::Exhausted };
        let node = self.reached.node(parent);
        if problem.is_goal(node.state) {
            return StepOutcome::Found(self.reached.path_to(parent, problem));
        }
        tally.expand(node.state, node.g);
        let came_from = self.reached.node(node.parent).state;
        for (child, child_h) in problem.successors(node.state, h) {
            tally.generate();
            // A third of all successors are the move straight back, which needs no looking up.
            if child == came_from {
                continue;
            }
            let g = node.g + 1;
            let id = match self.reached.reach(problem, Node { state: child, parent, g }, max_boards) {
                Reached::New(id) => id,
                // No move changes our estimates by more than one, so no board waits with an f over two above this
                // board's. A successor with a higher h is at that limit, and cannot be an improvement.
                Reached::Before if !self.counts_g || child_h > h => continue,
                Reached::Before => match self.reached.find(child) {
                    // For the same reason, a board that is reached by a shorter way has not been expanded yet.
                    Some(id) if g < self.reached.node(id).g => {
                        self.reached.reroute(id, parent);
                        self.outdated += 1;
                        id
                    }
                    Some(_) | None => continue,
                },
                Reached::Full => return StepOutcome::Full,
            };
            self.enqueue(id, g, child_h);
        }
        StepOutcome::Expanded
    }

    #[inline]
    fn frontier(&self) -> usize {
        self.queue.len().saturating_sub(self.outdated)
    }

    fn waiting(&self, _: &P) -> impl Iterator<Item = (P::State, u32)> {
        let nodes = self.queue.in_order().map(|queued| (self.reached.node(queued.board), queued.g));
        nodes.filter(|(node, g)| node.g == *g).map(|(node, g)| (node.state, g))
    }

    fn drops(&self, _: &P, (parent, _): (P::State, u32), child: P::State) -> Option<Dropped> {
        if self.reached.reached_from(child) == Some(parent) { None } else { Some(Dropped::Seen) }
    }

    fn bytes(&self) -> usize {
        self.reached.bytes() + self.queue.bytes()
    }
}
