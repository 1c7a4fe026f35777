//! How many moves random play needs on average, computed from the puzzle's own move graph.
//!
//! From a board with d moves, the expectation h satisfies d·h = d + the sum of its neighbours' h, and
//! h is 0 at the goal. Every move can be taken back, so these equations are symmetric and positive
//! definite, and conjugate gradients solve them in a few hundred passes.

use rustc_hash::FxHashMap;

use crate::puzzle::{Board, Request};

const MAX_BOARDS: f64 = 200_000.0;
const MAX_PASSES: usize = 20_000;

/// The move graph of all boards that can reach the goal. The goal is board 0.
struct Graph {
    numbers: FxHashMap<Board, u32>,
    distances: Vec<u32>,
    /// Board i's neighbours are `neighbours[starts[i]..starts[i + 1]]`.
    neighbours: Vec<u32>,
    starts: Vec<usize>,
}

impl Graph {
    fn around(goal: Board) -> Self {
        let mut boards = vec![goal];
        let mut graph = Self {
            numbers: FxHashMap::from_iter([(goal, 0)]),
            distances: vec![0],
            neighbours: Vec::new(),
            starts: vec![0],
        };
        while let Some(&board) = boards.get(graph.starts.len() - 1) {
            let distance = graph.distances[graph.starts.len() - 1] + 1;
            for next in board.legal_moves().into_iter().filter_map(|mv| board.after(mv)) {
                graph.neighbours.push(*graph.numbers.entry(next).or_insert_with(|| {
                    boards.push(next);
                    graph.distances.push(distance);
                    boards.len() as u32 - 1
                }));
            }
            graph.starts.push(graph.neighbours.len());
        }
        graph
    }

    fn expected_moves(&self) -> Vec<f64> {
        let around = || self.starts.windows(2).map(|span| &self.neighbours[span[0]..span[1]]);
        let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
        let mut expected = vec![0.0; self.distances.len()];
        let mut residual: Vec<f64> = around().map(|next| next.len() as f64).collect();
        residual[0] = 0.0;
        let mut direction = residual.clone();
        let mut image = residual.clone();
        let mut error = dot(&residual, &residual);
        let small_enough = error * 1e-18;
        for _ in 0..MAX_PASSES {
            if error <= small_enough {
                break;
            }
            for ((image, own), next) in image.iter_mut().zip(&direction).zip(around()).skip(1) {
                *image = next.iter().map(|&next| own - direction[next as usize]).sum();
            }
            let step = error / dot(&direction, &image);
            for state in 0..expected.len() {
                expected[state] += step * direction[state];
                residual[state] -= step * image[state];
            }
            let previous = std::mem::replace(&mut error, dot(&residual, &residual));
            for (direction, residual) in direction.iter_mut().zip(&residual) {
                *direction = residual + error / previous * *direction;
            }
        }
        expected
    }
}

/// Returns the expected moves of random play, from `fixed` or averaged over the solvable boards that the request deals.
/// The result is `None` for a dead end, and for a puzzle with too many boards.
pub fn random_moves(request: &Request, fixed: Option<Board>) -> Option<f64> {
    let goal = request.goal();
    if goal.solvable_boards() > MAX_BOARDS {
        return None;
    }
    let graph = Graph::around(goal);
    let expected = graph.expected_moves();
    let pars = request.pars().unwrap_or(u32::from(!request.any)..=u32::MAX);
    let dealt: Vec<f64> = match fixed {
        Some(board) => vec![expected[*graph.numbers.get(&board)? as usize]],
        None => expected
            .iter()
            .zip(&graph.distances)
            .filter(|(_, par)| pars.contains(par))
            .map(|(&moves, _)| moves)
            .collect(),
    };
    // A coin changes the board on every second toss.
    let tosses = if goal.uses_coin() { 2.0 } else { 1.0 };
    Some(tosses * dealt.iter().sum::<f64>() / dealt.len() as f64)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzle::Shape;

    #[test]
    fn expectations_match_figures_computed_elsewhere() {
        for (words, known, precision) in [
            ("lights 3", 8.29, 0.01),
            ("lights 5", 17.20, 0.01),
            ("lights 6", 77.05, 0.01),
            ("lights 9", 595.52, 0.01),
            ("lights 12", 4571.44, 0.01),
            ("lights coin 1", 2.0, 0.01),
            ("slide 2x2", 26.0, 0.1),
            ("slide 3x2", 1480.3, 0.1),
            ("slide", 530_189.0, 1.0),
            ("slide par 1", 241_919.0, 1.0),
        ] {
            let computed = random_moves(&Request::parse(words, Shape::LIGHTS).unwrap(), None).unwrap();
            assert!((computed - known).abs() <= precision / 2.0, "{words}: {computed}");
        }
    }
}
