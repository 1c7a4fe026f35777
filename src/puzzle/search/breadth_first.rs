//! Breadth-first search: expand boards in the order in which they were reached.

use super::{
    Dropped, Problem, StepOutcome, Stepper, Tally,
    node::{Node, NodeId, ROOT},
    tree::{Reached, Tree},
};

pub struct BreadthFirst<P: Problem> {
    reached: Tree<P>,
    /// The tree numbers boards as they come, so the queue is all of them from this one on.
    next: NodeId,
}

impl<P: Problem> BreadthFirst<P> {
    pub fn new(problem: &P) -> Self {
        Self { reached: Tree::new(problem), next: ROOT }
    }
}

impl<P: Problem> Stepper<P> for BreadthFirst<P> {
    #[inline]
    fn step(&mut self, problem: &P, tally: &mut Tally<P::State>, max_boards: usize) -> StepOutcome {
        if self.frontier() == 0 {
            return StepOutcome::Exhausted;
        }
        let parent = self.next;
        self.next += 1;
        let node = self.reached.node(parent);
        tally.expand(node.state, node.g);
        for (mv, child) in problem.children(node.state) {
            tally.generate();
            if problem.is_goal(child) {
                let mut path = self.reached.path_to(parent, problem);
                path.push(mv);
                return StepOutcome::Found(path);
            }
            if let Reached::Full =
                self.reached.reach(problem, Node { state: child, parent, g: node.g + 1 }, max_boards)
            {
                return StepOutcome::Full;
            }
        }
        StepOutcome::Expanded
    }

    #[inline]
    fn frontier(&self) -> usize {
        self.reached.len() - self.next as usize
    }

    fn waiting(&self, _: &P) -> impl Iterator<Item = (P::State, u32)> {
        (self.next..self.reached.len() as NodeId)
            .map(|id| self.reached.node(id))
            .map(|node| (node.state, node.g))
    }

    fn drops(&self, _: &P, (parent, _): (P::State, u32), child: P::State) -> Option<Dropped> {
        if self.reached.reached_from(child) == Some(parent) { None } else { Some(Dropped::Seen) }
    }

    fn bytes(&self) -> usize {
        self.reached.bytes()
    }
}
