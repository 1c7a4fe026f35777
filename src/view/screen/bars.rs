//! The words in the bars above and below the live screen, and in its prompt.

use unicode_width::UnicodeWidthStr;

use crate::{
    commands::Context,
    hall::Scene,
    puzzle::Kind,
    session::{Act, Place},
    text::{self, pad},
    view::wall_words,
};

pub fn title(scene: &Scene, context: &Context, width: usize) -> String {
    let controls = scene.controls.map(|controls| {
        if controls.paused { ", paused".into() } else { format!(", speed {}", controls.speed) }
    });
    let games = scene.wall.as_ref().map(|wall| format!(", {}", text::count(wall.total as u64, "game")));
    let followed = scene.followed.as_ref().map(|player| format!(" {}", player.name()));
    let detail = controls.or(games).or(followed).unwrap_or_default();
    let room = if context.has_rooms { format!(", {}", context.room) } else { String::new() };
    let (left, right) = match scene.wall.as_ref().and_then(|wall| Some((wall.frame.as_ref()?, wall.total))) {
        Some((frame, games)) => (format!(" Puzzlehall{room}"), wall_words::attendance(frame, games)),
        None => (format!(" Puzzlehall{room}: {}{detail}", scene.place.name()), context.name().to_string()),
    };
    format!("{} {right}", pad(&left, width.saturating_sub(right.width() + 2)))
}

/// Says what the keys do, and lists the commonest commands. `is_covered` means that Enter only uncovers the scene.
pub fn keys(scene: &Scene, context: &Context, keys: bool, has_finale: bool, is_covered: bool) -> String {
    let playing = context.playing.filter(|_| scene.offers.contains(&Act::Move));
    let keys = match playing {
        Some(shape) => match (shape.kind, keys) {
            (Kind::Slide, true) => "Arrows move the blank.",
            (Kind::Slide, false) => "u d l r, then Enter, move the blank.",
            (Kind::Lights, true) => "Arrows choose, Space presses.",
            (Kind::Lights, false) if shape.size.rows == 1 => "An index, then Enter, presses.",
            (Kind::Lights, false) => "b2, then Enter, presses.",
        },
        None if is_covered => "Enter goes on.",
        None if keys && scene.place == Place::Lobby => "Arrows and Enter choose.",
        None if keys && scene.offers.contains(&Act::Browse) => "Left and right change games.",
        None => "",
    };
    let mut commands: Vec<&str> =
        scene.offers.iter().filter_map(|&act| words_for(act, scene, has_finale)).collect();
    commands.extend(match scene.place {
        Place::Outside => &["login", "resume", "quit"][..],
        Place::Lobby => &["help", "quit"],
        Place::Playing => &["plain"],
        Place::Waiting | Place::Watching | Place::Wall => &["help", "plain"],
    });
    format!("{keys} Type: {}", commands.join("  ")).trim_start().into()
}

/// Returns the words for a command in the bar of keys, which has room for only the commonest.
fn words_for(act: Act, scene: &Scene, has_finale: bool) -> Option<&'static str> {
    let is_shown = match act {
        Act::Speed => return Some("speed N"),
        Act::Browse => return Some("next"),
        Act::Again | Act::Play => has_finale,
        Act::Watch | Act::Bot | Act::Challenge | Act::Race => {
            scene.place == Place::Lobby && !has_finale && scene.challenges.is_empty()
        }
        Act::Say => scene.place != Place::Lobby && scene.own.is_none() && scene.controls.is_none(),
        Act::Accept | Act::Decline | Act::Cancel => true,
        Act::Undo | Act::Restart | Act::Hint | Act::Skip | Act::Next | Act::Leave => true,
        Act::Pause | Act::Step | Act::Go | Act::Stop | Act::Start | Act::Add | Act::Gather | Act::End => true,
        Act::Move | Act::Solve | Act::Explain | Act::Takeover | Act::Compare | Act::Replay | Act::Name => {
            false
        }
        Act::Versus | Act::Join | Act::Tell | Act::TellTeacher => false,
    };
    if is_shown { Some(act.words()) } else { None }
}

/// Packs the ways to join into lines. Netcat's is left out if that saves one, as it is telnet's but for a word.
pub fn joining(ways: &[String], width: usize) -> Vec<String> {
    let pack = |ways: &mut dyn Iterator<Item = &String>| {
        let mut lines = vec!["To join:".to_owned()];
        for way in ways {
            match lines.last_mut() {
                Some(line) if line.width() + 3 + way.width() <= width => *line += &format!("   {way}"),
                Some(_) | None => lines.push(format!("{:11}{way}", "")),
            }
        }
        lines
    };
    let all = pack(&mut ways.iter());
    let fewer = pack(&mut ways.iter().filter(|way| !way.starts_with("nc ")));
    if fewer.len() < all.len() { fewer } else { all }
}

/// Returns as much of the end of a line as fits in `width`.
pub fn end_that_fits(line: &str, width: usize) -> &str {
    let starts = line.char_indices().rev().map(|(start, _)| start);
    let start = starts.take_while(|&start| line[start..].width() <= width).last();
    &line[start.unwrap_or(line.len())..]
}
