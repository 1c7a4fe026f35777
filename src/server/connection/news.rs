//! Fetches what a connection has not seen yet from the hall, and writes it.

use tokio::time::sleep_until;

use super::{Connection, Presence};
use crate::{
    hall::{
        WakeReason,
        actions::{feeds, scenes},
    },
    server::Transport,
    view::View,
};

impl<T: Transport> Connection<T> {
    /// Sends the next board in view, or returns false if more is due. The live screen always needs its whole scene.
    fn deliver_move(&mut self) -> bool {
        if matches!(self.view, View::Screen(_)) {
            return false;
        }
        let Presence { shared, link, .. } = &self.presence;
        let board = shared.with_hall(|hall| {
            // A room that the connection has left since has no board for it.
            let room = self.context.room_id;
            self.context.now = hall.now_in(room);
            feeds::collect_move(&mut hall.room(room), link.id, &self.view.pace())
        });
        let Some(board) = board else { return false };
        self.view.events([board], &self.context, &mut self.output);
        true
    }

    pub(super) fn deliver_news(&mut self) {
        if self.due.take() == Some(WakeReason::Move) && self.deliver_move() {
            return;
        }
        let pace = self.view.pace();
        let live = matches!(self.view, View::Screen(_));
        let Presence { shared, link, .. } = &self.presence;
        let collected = shared.with_hall(|hall| {
            // The connection may have been dismissed since the wakeup was last looked at.
            if link.wakeup.farewell().is_some() {
                return None;
            }
            let news = feeds::collect(&mut hall.room_of(link.id), link.id, &pace);
            self.context.refresh(hall, link.id);
            let scene = if live { Some(scenes::scene(&hall.room_of(link.id), link.id)) } else { None };
            Some((news, scene))
        });
        let Some((news, scene)) = collected else { return };
        self.view.events(news.events, &self.context, &mut self.output);
        let redraw_at = scene.and_then(|scene| self.draw_screen(&scene));
        let wake_at = news.wake_at.into_iter().chain(redraw_at).min();
        self.timer = wake_at.map(|time| Box::pin(sleep_until(self.presence.shared.instant(time))));
    }
}
