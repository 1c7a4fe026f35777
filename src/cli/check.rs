//! `puzzlehall check`.

use std::time::Duration;

use anyhow::{Result, anyhow, bail};

use super::marking::{self, Marking};
use crate::{
    marking::{
        Marker,
        check::{Checker, Lab, Rubric},
    },
    puzzle::{Goal, Shape},
};

#[derive(clap::Args)]
pub struct Arguments {
    /// What the program is
    #[arg(ignore_case = true)]
    lab: Lab,
    #[command(flatten)]
    marking: Marking,
    /// What lines are worth, such as toggle=10,computer=20
    #[arg(long, value_name = "LINE=N,...")]
    points: Vec<String>,
    /// The 8-puzzle's goal: blank-first, spiral, or a board [default: 123/456/78_]
    #[arg(long)]
    goal: Option<Goal>,
    /// How long the program may go without printing or reading
    #[arg(long, value_name = "SECONDS", default_value = "5", value_parser = super::seconds)]
    timeout: Duration,
}

pub async fn run(Arguments { lab, marking, points, goal, timeout }: Arguments) -> Result<()> {
    let goal = match goal {
        Some(_) if lab == Lab::Lights => {
            bail!("--goal is for the 8-puzzle: Lights-On always ends at all ones")
        }
        Some(goal) => goal.board(Shape::SLIDE).map_err(|error| anyhow!("--goal: {error}"))?,
        None => Shape::SLIDE.goal(),
    };
    let checker = Checker { rubric: Rubric::new(lab, &points)?, goal, patience: timeout };
    marking::run(&marking, &Marker::Check(checker)).await
}
