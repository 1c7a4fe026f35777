// The JSON protocol, as far as the pages read it.

interface Game {
  id: number;
  player: string;
  bot: boolean;
  puzzle: "lights" | "slide";
  start: string;
  current: string;
  cells: number[][];
  moves: number;
  par: number | null;
  solvable: boolean;
  assisted: boolean;
  status: "playing" | "solved" | "abandoned";
  last: string | null;
  seconds: number;
  watchers: number;
  race?: number;
  group?: string;
  replay?: boolean;
  fresh?: boolean;
  dead_end?: string;
  frozen?: boolean;
  goal: number[][];
  search?: Search;
}

interface Search {
  expanded: number;
  generated: number;
  frontier: number;
  done: boolean;
  cells: number[][];
  g: number;
  h: number;
  f: number;
  limit: number | null;
  depths: number[];
  depths_per_band: number;
  outcome: "found" | "dead-end" | "out-of-memory" | null;
  verdict: string | null;
}

interface Standing {
  place: number;
  player: string;
  bot: boolean;
  moves: number;
  status: "waiting" | "playing" | "solved" | "abandoned";
  progress: number;
  seconds: number | null;
  expanded?: number;
  solved: number;
}

interface Race {
  id: number;
  kind: "race" | "versus" | "compare";
  host: string;
  status: "open" | "countdown" | "running" | "finished";
  puzzle: string;
  fewest: boolean;
  blind: boolean;
  par: number | null;
  seconds_left: number | null;
  racers: number;
  solved: number;
  standings: Standing[];
  round: number;
  rounds: number;
  pace?: number;
  frozen?: boolean;
}

interface Player {
  name: string;
  bot: boolean;
  teacher: boolean;
  status: string;
  moves?: number;
  assisted?: boolean;
  solved?: number;
  whereabouts?: string;
  muted?: boolean;
  student?: boolean;
}

interface Projector {
  showing: "all" | "progress" | "player" | "me";
  player: string | null;
  paused: boolean;
  assigned: string | null;
  title: string | null;
  counts: Record<string, number> | null;
  page: number;
  pages: number;
}

interface Reply {
  type: "ok" | "error";
  message?: string;
  news?: string;
  /** Set by the page, for a line that the server never answered. */
  offline?: boolean;
  play_paused?: boolean;
  outlook?: string;
  projector?: Projector;
  place?: string;
  name?: string;
  token?: string;
  game?: Game;
  games?: Game[];
  race?: Race;
  races?: Race[];
  players?: Player[];
  total?: number;
  hint?: string;
  remaining?: number;
  assigned?: string;
  speed?: string;
  paused?: boolean;
  counts?: Record<string, number>;
  switches?: Record<string, boolean>;
  download?: string;
  offers?: string[];
  new_token?: string;
  title?: string;
  boards?: number;
  solved?: number;
  done?: number;
  room?: string;
  own_room?: string;
  assignments?: { id: number; title: string | null; boards: number; done: number }[];
}

type Push =
  | { type: "hello"; name: string; token: string }
  | { type: "board"; game: Game }
  | { type: "race"; race: Race }
  | { type: "wall"; games: number[]; total: number; race: number | null; projector?: Projector }
  | { type: "say"; from: string; text: string; bot: boolean; teacher: boolean }
  | { type: "notice"; kind: string; news: string; teacher: boolean; place: string; name: string }
  | { type: "bye"; reason: string; text: string };
