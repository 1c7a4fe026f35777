use std::time::Duration;

use rusqlite::Connection;

use super::*;
use crate::{
    commands::{Found, Query},
    game::{AddressHash, GameId, GameRecord, MoveLog, Origin, PlayerId, RaceId, Status, StudentId},
    hall::Finished,
    puzzle::{Dice, Shape},
    sheets::{SheetFormat, Table, class_list},
    testing::played,
};

/// A store with the real tables but no thread, for a hall on a fake clock.
pub struct TestStore(OpenDatabase);

impl TestStore {
    pub fn new() -> Self {
        Self(OpenDatabase::in_memory(100_000).unwrap())
    }

    pub fn save(&mut self, changes: Changes, at: i64) {
        self.0.write(&Backlog::new(changes, at)).unwrap();
    }

    pub fn answer(&self, query: &Query, viewer: crate::commands::Viewer) -> Found {
        queries::answer(self.0.connection(), query, viewer).unwrap()
    }

    /// Returns what a server would start from at the Unix time `later`.
    pub fn reopen(&mut self, later: i64) -> Saved {
        let saved = lesson::load(self.0.connection(), Some(later)).unwrap();
        let numbers = database::last_numbers(self.0.connection()).unwrap();
        self.0.begin(saved.lesson.is_some()).unwrap();
        Saved { numbers, ..saved }
    }

    pub fn take_in(&mut self, list: &str, options: &IntakeOptions) -> anyhow::Result<StoredRoster> {
        let table = Table::read(list.as_bytes(), &Default::default(), &[])?;
        let entries = class_list::read(&table, &Default::default())?.entries;
        let dice = &mut Dice::from_word(&format!("codes {}", roster::revision(self.0.connection())?));
        intake::merge(self.0.connection(), &entries, options, dice)?;
        Ok(roster::load(self.0.connection())?)
    }

    pub fn report(&self, title: Option<&str>) -> serde_json::Value {
        let sheet =
            Report { title: title.map(String::from), ..Report::default() }.make(self.0.connection()).unwrap();
        serde_json::from_slice(&sheet.render(SheetFormat::Json).unwrap()).unwrap()
    }

    pub fn export(&self, export: Export) -> serde_json::Value {
        serde_json::from_slice(
            &Export { format: Format::Json, ..export }.render(self.0.connection(), None).unwrap(),
        )
        .unwrap()
    }
}

fn win(id: u64, seat: u64, change: impl FnOnce(&mut GameRecord)) -> Changes {
    let mut record = Box::new(GameRecord { game: played(seat, "1 4", 30), log: MoveLog::default() });
    record.game.id = GameId(id);
    record.game.fresh = true;
    change(&mut record);
    let numbers = Numbers { game: id, player: seat, ..Numbers::default() };
    Changes { numbers, outcomes: vec![Finished::Game(record)], ..Changes::default() }
}

fn by_a_bot(record: &mut GameRecord) {
    record.game.owner.mark_as_program();
}

fn ids_in(database: &Connection) -> Vec<i64> {
    rows::all(database, "SELECT id FROM games ORDER BY id", |row| row.get(0)).unwrap()
}

async fn stored_ids(store: &Store) -> Vec<i64> {
    store.read_list(|database| Ok(ids_in(database))).await.unwrap()
}

fn in_memory(max_games: usize) -> Arc<Store> {
    Store::open(None, max_games, false).unwrap().0
}

#[tokio::test]
async fn top_ranks_fresh_unassisted_wins_by_moves_then_time_with_bots_apart() {
    let store = in_memory(1000);
    store.save(win(1, 1, |it| it.game.moves = 4));
    store.save(win(2, 2, |_| ()));
    store.save(win(3, 3, |it| it.game.changed = Duration::from_secs(5)));
    store.save(win(4, 4, by_a_bot));
    store.save(win(5, 5, |it| it.game.assisted = true));
    store.save(win(6, 6, |it| it.game.fresh = false));
    store.save(win(7, 7, |it| it.game.status = Status::Abandoned));
    for (shape, expected) in
        [(None, &[3, 2, 1, 4][..]), (Some(Shape::DEMO), &[3, 2, 1, 4]), (Some(Shape::SLIDE), &[])]
    {
        let Some(Found::Top(games, _)) =
            store.query(Query::Top { shape, difficulty: None }, Default::default()).await
        else {
            panic!()
        };
        assert_eq!(games.iter().map(|game| game.id.0).collect::<Vec<_>>(), expected);
    }
}

#[tokio::test]
async fn bots_go_first_then_the_unfinished_then_the_wins_of_whoever_has_most() {
    let store = in_memory(10);
    let from = |origin| move |it: &mut GameRecord| it.game.owner.set_origin(origin);
    let flood = Origin { address: AddressHash(9), ..Origin::default() };
    store.save(win(1, 1, from(Origin { student: Some(StudentId(1)), ..flood })));
    (2..=4).for_each(|id| store.save(win(id, id, |_| ())));
    (7..=500).for_each(|id| store.save(win(id, id, by_a_bot)));
    assert_eq!((stored_ids(&store).await, store.is_pruning()), (vec![1, 2, 3, 4, 499, 500], false));
    (501..=600).for_each(|id| {
        store.save(win(id, id, |it| (it.game.status, it.game.race) = (Status::Abandoned, Some(RaceId(1)))))
    });
    assert_eq!(
        (stored_ids(&store).await, store.is_pruning()),
        (vec![1, 2, 3, 4, 594, 595, 596, 597, 598, 599, 600], true)
    );
    (601..=700).for_each(|id| store.save(win(id, id, from(flood))));
    store.save(win(701, 701, |_| ()));
    assert_eq!(stored_ids(&store).await, [1, 2, 3, 4, 695, 696, 697, 698, 699, 700, 701]);
    (702..=800).for_each(|id| store.save(win(id, id, |it| it.game.changed = Duration::ZERO)));
    assert_eq!(stored_ids(&store).await[..5], [1, 2, 3, 4, 696]);
}

#[tokio::test]
async fn a_flood_of_guests_costs_no_student_a_game_and_assigned_games_go_last() {
    let store = in_memory(5);
    for id in 1..=20 {
        store.save(win(id, 1, |it| {
            it.game.owner.set_origin(Origin { student: Some(StudentId(1)), ..Origin::default() });
            it.game.status = Status::Abandoned;
            it.game.is_assigned = id > 10;
        }));
    }
    store.save(win(21, 2, |it| (it.game.status, it.game.is_assigned) = (Status::Abandoned, true)));
    for id in 22..=100 {
        store.save(win(id, id, |_| ()));
    }
    assert_eq!(stored_ids(&store).await, Vec::from_iter((1..=21).chain(97..=100)));
}

#[test]
fn a_students_own_cap_trims_their_practice_alone() {
    let mut store = TestStore::new();
    let mut changes = Changes::default();
    for id in 1..=5020 {
        let game = win(id, 1, |it| {
            it.game.owner.set_origin(Origin { student: Some(StudentId(1)), ..Origin::default() });
            it.game.is_assigned = id <= 10;
        });
        changes.outcomes.extend(game.outcomes);
    }
    store.save(changes, 0);
    assert_eq!(ids_in(store.0.connection()), Vec::from_iter((1..=10).chain(21..=5020)));
}

#[test]
fn a_list_taken_in_again_adds_and_updates_but_keeps_codes_and_removes_nobody() {
    let mut store = TestStore::new();
    let first = store
        .take_in("name,id,section\nSam Lee,,A\nSam Lee,,A\nAda,7,A\nBob,8,A", &IntakeOptions::default())
        .unwrap()
        .students;
    let again = store
        .take_in(
            "name,id,section\n\"Lee, Sam\",1,a\nSam Lee,,A\nSam Lee,,B\nAda King,7,\nBob,9,A",
            &IntakeOptions::default(),
        )
        .unwrap()
        .students;
    let rows: Vec<String> =
        again.iter().map(|it| format!("{}|{}|{}", it.id, it.section, it.player)).collect();
    assert_eq!(rows, ["1|a|Sam-Lee", "|A|Sam-Lee-2", "7|A|Ada-King", "8|A|Bob", "|B|Sam-Lee-3", "9|A|Bob-2"]);
    assert!(first.iter().zip(&again).all(|(before, after)| before.code == after.code));
}

#[tokio::test]
async fn one_seat_cannot_fill_the_store() {
    let store = in_memory(100_000);
    (1..=1100).for_each(|id| store.save(win(id, 1, |_| ())));
    (2001..=2300).for_each(|id| store.save(win(id, 2, by_a_bot)));
    assert_eq!(stored_ids(&store).await.len(), 1000 + 200);
}

#[tokio::test]
async fn a_stop_stores_every_game_in_play_however_many_there_are() {
    let mut last = Changes::default();
    for id in 1..=3100 {
        last.outcomes.append(&mut win(id, id, by_a_bot).outcomes);
    }
    in_memory(100_000).close(last).await.unwrap().unwrap();
}

#[test]
fn results_wait_out_a_full_disk_and_can_be_exported_meanwhile() {
    let (mut writer, _) = Writer::new(None, 1000, false, 0).unwrap();
    writer.take(Backlog::new(win(1, 1, |_| ()), 0));
    writer.flush().unwrap();
    writer.connection().unwrap().execute_batch("VACUUM; PRAGMA max_page_count = 1").unwrap();
    for id in 2..=50 {
        writer.take(Backlog::new(win(id, id, |it| it.log.bytes = vec![0; 4000]), 0));
        assert!(writer.flush().unwrap_err().contains("full"));
        let export = Export { format: Format::Json, ..Export::default() };
        let json = export.render(writer.connection().unwrap(), writer.unsaved().unwrap().as_ref()).unwrap();
        let games: Vec<serde_json::Value> = serde_json::from_slice(&json).unwrap();
        assert!(games.iter().map(|game| game["id"].as_u64().unwrap()).eq(1..=id));
    }
    assert_eq!(writer.backlog().unwrap().results.len(), 49);
}

#[test]
fn what_comes_and_goes_during_a_fault_leaves_nothing_in_the_backlog() {
    let mut backlog = Backlog::default();
    for id in 1..=1000 {
        let gone = Changes {
            members: [(PlayerId(id), None)].into_iter().collect(),
            games: [(GameId(id), None)].into_iter().collect(),
            ..Changes::default()
        };
        backlog.append(Backlog::new(gone, 0), Numbers { game: 2, player: 3, ..Numbers::default() });
    }
    assert_eq!((backlog.changes.games.len(), backlog.changes.members.len()), (2, 3));
}

#[test]
fn a_migration_that_fails_halfway_leaves_version_1_as_it_was() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(database::FILE_NAME);
    std::fs::write(&path, include_bytes!("../../tests/data/results-v1.sqlite")).unwrap();
    let mut connection = Connection::open(&path).unwrap();
    // The migration's last statements make this table.
    connection.execute_batch("CREATE TABLE records (in_the_way)").unwrap();
    assert!(database::prepare(&mut connection).is_err());
    assert!(
        !database::is_current(&connection).unwrap() && connection.prepare("SELECT house FROM games").is_err()
    );
    connection.execute_batch("DROP TABLE records").unwrap();
    database::prepare(&mut connection).unwrap();
    assert_eq!(ids_in(&connection).len(), 5);
}

#[test]
fn an_id_does_not_pass_to_a_stranger_unless_that_is_asked_for() {
    let mut store = TestStore::new();
    let mut take_in =
        |list, rename| store.take_in(list, &IntakeOptions { rename, ..IntakeOptions::default() });
    take_in("id,name\n1,Ann Ólé\n2,Bo", false).unwrap();
    let refusal = take_in("id,name\n3,Di\n1,Cy", false).unwrap_err().to_string();
    assert!(refusal.contains("id 1 to Cy, but it belongs to Ann Ólé"), "{refusal}");
    assert_eq!(take_in("id,name\n1,\"OLE, Annie\"", false).unwrap().students.len(), 2);
    assert_eq!(&*take_in("id,name\n1,Cy", true).unwrap().students[0].name, "Cy");
}

#[tokio::test]
async fn saving_and_lists_go_on_while_a_sheet_is_being_read() {
    let folder = tempfile::tempdir().unwrap();
    for folder in [Some(folder.path()), None] {
        let store = Store::open(folder, 1000, false).unwrap().0;
        store.save(win(1, 1, |_| ()));
        let (started, has_started) = oneshot::channel();
        let (finish, may_finish) = std::sync::mpsc::channel();
        let slow = store.read_sheet(move |database| {
            let before = ids_in(database);
            started.send(()).unwrap();
            may_finish.recv_timeout(Duration::from_secs(60))?;
            Ok([before, ids_in(database)])
        });
        let meanwhile = async {
            has_started.await.unwrap();
            store.save(win(2, 2, |_| ()));
            assert_eq!(stored_ids(&store).await, [1, 2]);
            finish.send(()).unwrap();
        };
        assert_eq!(tokio::join!(slow, meanwhile).0.ok(), Some([vec![1], vec![1]]));
        store.close(Changes::default()).await.unwrap().unwrap();
    }
}
