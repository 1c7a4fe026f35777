//! A teacher's control of the room: gathering, the wall, the switches and downloads.

use crate::{
    commands::{Asker, Body, Download, Handled, Job, Outcome, Reply, assigned, finding, racing},
    hall::{
        Hall, Projection, Room,
        actions::{self, projector},
        assigning,
    },
    protocol::ErrorCode,
    session::{Act, Switch, Target},
    text::{self, advised},
};

pub fn gather(room: &mut Room, asker: &Asker) -> Handled {
    let id = racing::hosted_race(room, asker, None, Act::Gather)?;
    let gathered = actions::racing::gather(room, id, |_| true);
    racing::race_reply(room, asker, id, format!("Gathered {}.", text::count(gathered, "student")))
}

pub fn project(room: &mut Room, asker: &Asker, what: &str) -> Handled {
    let (projection, shown) = match text::fold(what).as_str() {
        "" => return ErrorCode::BadArgument.refuse("After project comes a name, me, progress or all."),
        "all" => (Projection::All, "everyone".into()),
        "progress" => (Projection::Progress, "the class's progress, without names".into()),
        "me" => (Projection::Teacher(asker.player()?), "whatever you play or watch".into()),
        _ => {
            let player = finding::find_in_room(room, asker, what)?;
            (Projection::Player(player.clone()), player.to_string())
        }
    };
    show_on_wall(room, projection)?;
    if !room.state().watchers.is_followed(Target::Projector) {
        let not_open = format!("No wall is open yet. When one is, it will show {shown}.");
        let how = "On the projector, type wall in a terminal, or open /wall in a browser.";
        return Ok(Reply::note(advised(not_open, how)).into());
    }
    Ok(Reply::note(format!("The wall shows {shown}.")).into())
}

pub fn download(room: &mut Room, what: Download) -> Handled {
    match &what {
        Download::Report(Some(title)) => _ = assigned::find_assignment(room.course(), title)?,
        Download::Slips if room.course().roster.is_empty() => {
            return ErrorCode::NotNow.refuse(
                "There is no class list yet. Add one at the desk, or at a shell run: puzzlehall roster FILE",
            );
        }
        Download::Results | Download::AllResults | Download::Report(None) | Download::Slips => {}
    }
    Ok(Outcome::Job(Box::new(Job::Download(what))))
}

pub fn set_switch(hall: &mut Hall, asker: &Asker, change: Option<(Switch, bool)>) -> Handled {
    if let Some((switch, on)) = change {
        assigning::set_switch(hall, asker.room, switch, on);
        hall.log(|| format!("the teacher set {} {}", switch.name(), if on { "on" } else { "off" }));
    }
    Ok(Body::Switches(hall.rooms().get(asker.room).switches()).into())
}

pub fn show_on_wall(room: &mut Room, projection: Projection) -> Handled {
    projector::project(room, projection);
    projector::refresh_projector(room);
    Ok(Body::Nothing.into())
}
