//! Depth-first search: always go on from the newest board, and back up only when it leads nowhere new.

use super::{
    Dropped, Problem, StepOutcome, Stepper, Tally,
    node::{Node, NodeId, ROOT},
    tree::{Reached, Tree},
};

/// What a recursive program would keep in one call.
struct Frame {
    node: NodeId,
    moves_tried: u8,
}

pub struct DepthFirst<P: Problem> {
    reached: Tree<P>,
    path: Vec<Frame>,
}

impl<P: Problem> DepthFirst<P> {
    pub fn new(problem: &P) -> Self {
        Self { reached: Tree::new(problem), path: vec![Frame { node: ROOT, moves_tried: 0 }] }
    }
}

impl<P: Problem> Stepper<P> for DepthFirst<P> {
    fn step(&mut self, problem: &P, tally: &mut Tally<P::State>, max_boards: usize) -> StepOutcome {
        while let Some(frame) = self.path.last_mut() {
            let node = self.reached.node(frame.node);
            if frame.moves_tried == 0 {
                tally.expand(node.state, node.g);
            }
            let Some(&mv) = problem.moves(node.state).get(usize::from(frame.moves_tried)) else {
                self.path.pop();
                continue;
            };
            frame.moves_tried += 1;
            let child = problem.after(node.state, mv);
            tally.generate();
            if problem.is_goal(child) {
                let mut path = self.reached.path_to(frame.node, problem);
                path.push(mv);
                return StepOutcome::Found(path);
            }
            match self.reached.reach(
                problem,
                Node { state: child, parent: frame.node, g: node.g + 1 },
                max_boards,
            ) {
                Reached::New(node) => {
                    self.path.push(Frame { node, moves_tried: 0 });
                    return StepOutcome::Expanded;
                }
                Reached::Before => {}
                Reached::Full => return StepOutcome::Full,
            }
        }
        StepOutcome::Exhausted
    }

    fn frontier(&self) -> usize {
        self.path.len()
    }

    /// Lists the newest board, and then the boards that the search would come back to.
    fn waiting(&self, problem: &P) -> impl Iterator<Item = (P::State, u32)> {
        self.path.iter().rev().flat_map(|frame| {
            let Node { state, g, .. } = self.reached.node(frame.node);
            if frame.moves_tried == 0 {
                return vec![(state, g)];
            }
            let untried = problem.moves(state).iter().skip(frame.moves_tried.into());
            let children = untried.map(|&mv| problem.after(state, mv));
            children.filter(|&child| !self.reached.has(problem, child)).map(|child| (child, g + 1)).collect()
        })
    }

    fn drops(&self, _: &P, (parent, _): (P::State, u32), child: P::State) -> Option<Dropped> {
        if self.reached.reached_from(child).is_none_or(|from| from == parent) {
            None
        } else {
            Some(Dropped::Seen)
        }
    }

    fn bytes(&self) -> usize {
        self.reached.bytes() + self.path.len() * size_of::<Frame>()
    }
}
