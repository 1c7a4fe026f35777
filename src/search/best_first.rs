//! Best-first search: expand the board that looks best. By g + h that is A*, and by h alone it is greedy.

use std::{cmp::Reverse, collections::BinaryHeap};

use super::{
    Problem, Step, Stepper, Tally,
    tree::{NodeId, ROOT, Tree},
};

/// The fields are compared in this order, and the greatest entry leaves the queue first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Entry {
    lowest_f: Reverse<u32>,
    highest_g: u32,
    earliest: Reverse<u32>,
    node: NodeId,
}

pub struct BestFirst<P: Problem> {
    reached: Tree<P::State>,
    queue: BinaryHeap<Entry>,
    ever_queued: u32,
    /// Entries in the queue whose board has been queued again.
    outdated: usize,
    counts_g: bool,
}

impl<P: Problem> BestFirst<P> {
    pub fn a_star(problem: &P) -> Self {
        Self::new(problem, true)
    }

    pub fn greedy(problem: &P) -> Self {
        Self::new(problem, false)
    }

    fn new(problem: &P, counts_g: bool) -> Self {
        let reached = Tree::new(problem.start());
        let mut search = Self { reached, queue: BinaryHeap::new(), ever_queued: 0, outdated: 0, counts_g };
        search.enqueue(problem, ROOT);
        search
    }

    fn enqueue(&mut self, problem: &P, id: NodeId) {
        let node = self.reached.node(id);
        let h = problem.estimate(node.state);
        let f = if self.counts_g { node.g + h } else { h };
        self.queue.push(Entry {
            lowest_f: Reverse(f),
            highest_g: node.g,
            earliest: Reverse(self.ever_queued),
            node: id,
        });
        self.ever_queued += 1;
    }

    fn dequeue(&mut self) -> Option<NodeId> {
        loop {
            let entry = self.queue.pop()?;
            if entry.highest_g == self.reached.node(entry.node).g {
                return Some(entry.node);
            }
            self.outdated -= 1;
        }
    }
}

impl<P: Problem> Stepper<P> for BestFirst<P> {
    fn step(&mut self, problem: &P, tally: &mut Tally<P::State>, max_boards: usize) -> Step {
        let Some(parent) = self.dequeue() else { return Step::Exhausted };
        let node = self.reached.node(parent);
        if problem.is_goal(node.state) {
            return Step::Found(self.reached.path_to(parent));
        }
        tally.expand(node.state, node.g);
        for &mv in problem.moves(node.state) {
            let child = problem.after(node.state, mv);
            tally.generate();
            match self.reached.find(child) {
                None if self.reached.len() >= max_boards => return Step::Full,
                None => {
                    let id = self.reached.add(child, parent, mv);
                    self.enqueue(problem, id);
                }
                // No move changes our estimates by more than one, so such a board has not been expanded yet.
                Some(id) if self.counts_g && node.g + 1 < self.reached.node(id).g => {
                    self.reached.reroute(id, parent, mv);
                    self.outdated += 1;
                    self.enqueue(problem, id);
                }
                Some(_) => {}
            }
        }
        Step::Expanded
    }

    fn frontier(&self) -> usize {
        self.queue.len().saturating_sub(self.outdated)
    }

    fn bytes(&self) -> usize {
        self.reached.bytes() + self.queue.len() * size_of::<Entry>()
    }
}
