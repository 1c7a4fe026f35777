// Generated from src/protocol, which has the comments, by: UPDATE_TYPES=1 cargo test --lib protocol

type Message = { "type": "hello", protocol: number, name: string, token: string, room: string, } | { "type": "ok" } & Answer | { "type": "error" } & Failure | { "type": "board", game: Game, } | { "type": "race", race: Race, } | { "type": "wall", games: Array<number>, total: number, race: number | null, projector?: Projector, } | { "type": "say", from: string, text: string, bot: boolean, teacher: boolean, to?: string, } | { "type": "notice", text: string, teacher: boolean, place: string, name: string, kind: string, news: string, room: string, from?: string, } | { "type": "bye", reason: string, text: string, } | { "type": "unknown" };

type Answer = { message?: string, place?: string, game?: Game, games?: Array<Game>, race?: Race, races?: Array<Race>, players?: Array<Player>, total?: number, hint?: string, remaining?: number, solution?: Array<string>, optimal?: boolean, name?: string, token?: string, assigned?: string, speed?: string, paused?: boolean, counts?: { [key in string]: number }, switches?: { [key in string]: boolean }, download?: string, offers?: Array<string>, new_token?: string, title?: string, boards?: number, solved?: number, news?: string, play_paused?: boolean, outlook?: string, projector?: Projector, room?: string, rooms?: Array<Room>, own_room?: string, done?: number, assignments?: Array<Assignment>, finished?: Array<Assignment>, announcement?: string, explanation?: Array<ExplanationPart>, assigned_board?: AssignedBoard, account?: string, has_work?: boolean, ends_game?: boolean, challenges?: Array<Challenge>, opponents?: Array<Opponent>, };

type Failure = { code: ErrorCode, message: string, news?: string, game?: Game, };

type ErrorCode = "unknown-command" | "bad-argument" | "illegal-move" | "not-now" | "not-found" | "name-taken" | "forbidden" | "too-long" | "too-fast" | "busy" | "counts-as-help" | "unknown";

type Game = { id: number, player: string, bot: boolean, puzzle: string, start: string, current: string, cells: Array<Array<number>>, legal: Array<string>, moves: number, par: number | null, solvable: boolean, assisted: boolean, status: string, last: string | null, seconds: number, watchers: number, race?: number, idle?: number, group?: string, replay?: boolean, fresh?: boolean, dead_end?: string, frozen?: boolean, goal: Array<Array<number>>, search?: Search, cutoff?: string, };

type Search = { kind: string, expanded: number, generated: number, frontier: number, done: boolean, board: string, cells: Array<Array<number>>, g: number, h: number, f: number, limit: number | null, depths: Array<number>, depths_per_band: number, outcome: string | null, verdict: string | null, title: string, successors?: Array<SearchNode>, next?: Array<SearchNode>, path?: Array<SearchNode>, path_moves?: number, };

type Race = { id: number, kind: string, host: string, status: string, puzzle: string, fewest: boolean, blind: boolean, par: number | null, seconds_left: number | null, racers: number, solved: number, standings: Array<Standing>, frozen?: boolean, round: number, rounds: number, pace?: number, goal: Array<Array<number>>, by_teacher: boolean, heading: string, rule: string, state: string, };

type Standing = { place: number, player: string, bot: boolean, moves: number, status: string, progress: number, seconds: number | null, expanded?: number, solved: number, crashed?: boolean, score: string, wins?: number, };

type Player = { name: string, bot: boolean, teacher: boolean, status: string, moves?: number, assisted?: boolean, solved?: number, here?: boolean, room?: string, whereabouts?: string, muted?: boolean, student?: boolean, watching?: string, opponent?: boolean, };

type Projector = { showing: string, player: string | null, paused: boolean, assigned: string | null, title: string | null, counts: { [key in string]: number } | null, page: number, pages: number, here: number, arrivals: Array<string>, bots_paused: boolean, remark?: string, explanation?: Array<ExplanationPart>, };

type Room = { name: string, here: number, };

type Assignment = { id: number, title: string | null, boards: number, open: boolean, solved: number, done: number, };

type SearchNode = { cells: Array<Array<number>>, g: number, h: number, f: number, last?: string, kept?: boolean, dropped?: string, };

type ExplanationPart = { text?: string, table?: Array<Array<string>>, };

type AssignedBoard = { assignment: number, name: string, board: number, boards: number, left: number, };

type Challenge = { from: string, to: string | null, puzzle: string, rematch: boolean, };

type Opponent = { name: string, bot: boolean, puzzle: string | null, };

type Who = { "student": number } | { "guest": number };

type SignInProof = { "key": string } | { "link": string } | { "phone": string };

type PhoneLink = { url: string, picture: string, works_only_here: boolean, };

type Receipt = { message: string, secret: string | null, };

type Action = { "do": "set-switch", name: string, on: boolean, } | { "do": "announce", text: string, } | { "do": "show-everyone" } | { "do": "show-progress" } | { "do": "show-demonstration" } | { "do": "take-down-podium" } | { "do": "show-person", who: Who, } | { "do": "assign", title: string, boards: Array<string>, each: boolean, } | { "do": "assign-again", assignment: number, } | { "do": "assign-titled", title: string, } | { "do": "unassign" } | { "do": "open-assignment", assignment: number, open: boolean, } | { "do": "title-assignment", assignment: number, title: string, } | { "do": "delete-assignment", assignment: number, } | { "do": "open-race", rules: RaceChoice, } | { "do": "open-rematch" } | { "do": "gather", only: Array<Who> | null, } | { "do": "add-bot", race: number, bot: string, } | { "do": "start-race", race: number, } | { "do": "end-round", race: number, round: number, } | { "do": "end-race", race: number, } | { "do": "demonstrate", bots: Array<string>, board: string, held: boolean, pauses_class: boolean, } | { "do": "explain", board: string, pauses_class: boolean, } | { "do": "set-speed", speed: string, } | { "do": "pause-bots", paused: boolean, } | { "do": "step-bots" } | { "do": "stop-bots" } | { "do": "mute", who: Who, muted: boolean, } | { "do": "rename", who: Who, name: string, } | { "do": "kick", who: Who, } | { "do": "kick-address", who: Who, } | { "do": "new-code", who: Who, } | { "do": "open-room", name: string, } | { "do": "close-room" } | { "do": "bring-section" };

type RaceChoice = { board: string, fewest: boolean, blind: boolean, seconds: number, rounds: number, pace: number | null, };

type DeskPush = { "type": "lesson", lesson: Lesson, } | { "type": "standings", race: Race | null, } | { "type": "chat", lines: Array<ChatLine>, } | { "type": "no-room" } | { "type": "signed-out" } | { "type": "beat" };

type Lesson = { room: string, rooms: Array<string>, switches: { [key in string]: boolean }, assigned: number | null, assignments: Array<AssignmentEntry>, people: Array<Attendee>, roster: number, marks: number, is_race_cut_off: boolean, wall: WallState, demonstration: Demonstration | null, warnings: Array<string>, };

type AssignmentEntry = { id: number, name: string, boards: number, each: boolean, open: boolean, other_room: string | null, };

type Attendee = { who: Who, name: string, bot: boolean, whereabouts: string, room: string | null, stage: string, solved: number, moves: number, assisted: boolean, muted: boolean, game: number | null, is_game_assigned: boolean, is_racer: boolean, };

type WallState = { showing: string, player: string | null, displays: number, };

type Demonstration = { games: Array<number>, speed: string | null, paused: boolean, forecast: string | null, };

type ChatLine = { from: string, who: Who, teacher: boolean, text: string, to: string | null, };

type BoardPreview = { code: string, puzzle: "lights" | "slide", cells: Array<Array<number>>, goal: Array<Array<number>>, par: number | null, solvable: boolean, };

type StudentEntry = { number: number, id: string, name: string, section: string, sections: Array<string>, player: string, kicked: boolean, dropped: boolean, };

type Enrolment = { student: number, dropped: boolean, };

type ListOptions = { apply: boolean, columns: ListColumns | null, section: string, drop_missing: boolean, rename: boolean, text: TextOptions, };

type ListColumns = { name: Array<string>, id: string, section: string, no_header: boolean, };

type ListChanges = { headings: Array<string>, columns: ListColumns | null, problem: string | null, reading: string, encoding_note: string | null, students: number, added: Array<string>, changed: Array<string>, returned: Array<string>, missing: Array<string>, strangers: Array<string>, namesakes: number, };

type Results = { columns: Array<ResultColumn>, rows: Array<ResultRow>, };

type ResultColumn = { assignment: number, name: string, out_of: number, records: number, };

type ResultRow = { id: string, name: string, section: string, sections: Array<string>, player: string, days: number, solved: Array<number | null>, helped: Array<number>, };

type FileChoice = { "file": "report", assignment: number | null, section: string | null, } | { "file": "games" } | { "file": "backup" } | { "file": "slips", section: string | null, student: number | null, };

type GradebookOptions = { section: string | null, assignment: number, column: string | null, out_of: number | null, by_name: boolean, text: TextOptions, };

type GradebookPreview = { columns: Array<GradebookColumn>, column: string | null, encoding_note: string | null, problem: string | null, summary: string, notes: Array<GradebookNote>, has_namesakes: boolean, };

type GradebookColumn = { heading: string, out_of: number | null, };

type GradebookNote = { what: string, students: Array<string>, };

type TextOptions = { encoding: string | null, locale: string | null, };
