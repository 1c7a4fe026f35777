//! The commands, by topic. A handler checks first and changes things last.

mod general;
mod play;
mod racing;
mod records;
mod starting;
mod teacher;
mod watching;

use super::{Body, Dialect, Outcome};
use crate::{
    game::SeatId,
    hall::{Cost, Hall, Link, Refusal, Scene, Seat, Switch},
};

type Handled = Result<Outcome, Refusal>;

/// One command of one seat.
pub struct Turn<'a> {
    pub hall: &'a mut Hall,
    pub link: &'a mut Link,
    pub dialect: Dialect,
}

impl Turn<'_> {
    fn me(&self) -> SeatId {
        self.link.seat
    }

    pub fn seat(&self) -> Result<&Seat, Refusal> {
        self.hall.seat(self.me())
    }

    fn require(&self, switch: Switch) -> Result<(), Refusal> {
        self.hall.check_switch(self.me(), switch)
    }

    fn charge(&mut self, cost: Cost) -> Result<(), Refusal> {
        self.hall.charge(self.me(), cost)
    }

    /// The newest of everything in view. What it shows is not pushed again.
    fn scene(&mut self) -> Box<Scene> {
        self.hall.catch_up(self.me());
        let mut scene = self.hall.scene(self.me());
        if let Some(view) = &mut scene.race
            && let Ok(race) = self.hall.race(view.head.id)
        {
            view.head = race.fresh_head();
        }
        Box::new(scene)
    }

    pub fn look(&mut self) -> Body {
        self.hall.count_watchers();
        Body::Scene(self.scene())
    }
}
