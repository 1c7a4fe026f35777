// The teacher's buttons. The key goes over the WebSocket, and is not kept.

import { byId, count, field, make, nameTag, onSubmit, refill, setText, smallButton } from "./dom.js";
import { chosenPuzzle } from "./lobby.js";

/** @import { Hall } from "./hall.js" */

const REFRESH_MS = 2000;
const SWITCHES = ["play", "chat", "hints", "names", "bots", "races", "door"];

/** @param {Hall} hall */
export function setUpDesk(hall) {
  const report = async (/** @type {string} */ line) => {
    const reply = await hall.send(line);
    if (reply?.message) hall.toast(reply.message);
    // Students are told of a switch, and so look again. Whoever set it is not.
    if (reply?.switches) await hall.adjust("look");
    await refresh();
    return reply;
  };
  const refresh = async () => {
    [byId("desk").hidden, byId("key-card").hidden] = [!hall.teacher, hall.teacher];
    if (hall.teacher) await Promise.all([showSwitches(hall), showClass(hall, report)]);
  };
  const puzzle = () => field("desk-puzzle").value.trim() || chosenPuzzle();

  onSubmit("key-form", async () => {
    const key = field("key").value;
    field("key").value = "";
    hall.teacher = Boolean(await hall.send(`teacher ${key}`));
    await refresh();
    await hall.adjust("look");
    if (hall.teacher) byId("desk").focus();
  });
  onSubmit("announce-form", async () => {
    if (await report(`announce ${field("announcement").value}`)) field("announcement").value = "";
  });
  byId("assign").addEventListener("click", () => report(`assign ${puzzle()}`));
  byId("unassign").addEventListener("click", () => report("assign off"));
  byId("end-race").addEventListener("click", () => report("end"));
  byId("class-race").addEventListener("click", () => {
    hall.go(`race ${puzzle()} host-only ${["fewest", "blind"].filter((rule) => field(rule).checked).join(" ")}`);
  });
  const fetchOnce = async (/** @type {string} */ what, /** @type {object} */ how) => {
    const href = (await hall.send(`download ${what}`))?.download;
    if (href) Object.assign(document.createElement("a"), { href, ...how }).click();
  };
  byId("download").addEventListener("click", () => fetchOnce("all", { download: "" }));
  byId("report").addEventListener("click", async () => fetchOnce(`report ${(await hall.ask("progress")).title ?? ""}`, { download: "" }));
  byId("slips").addEventListener("click", () => fetchOnce("slips", { target: "_blank" }));
  for (const name of SWITCHES) {
    const box = Object.assign(document.createElement("input"), { type: "checkbox", id: `switch-${name}` });
    box.addEventListener("change", () => report(`set ${name} ${box.checked ? "on" : "off"}`));
    byId("switches").append(make("label", "", box, ` ${name}`));
  }
  hall.addEventListener("arrive", refresh);
  setInterval(refresh, REFRESH_MS);
}

/** @param {Hall} hall */
async function showSwitches(hall) {
  const { switches } = await hall.ask("set");
  if (switches) for (const name of SWITCHES) field(`switch-${name}`).checked = switches[name];
}

/**
 * Progress on the assigned puzzle, or without one just who is here.
 * @param {Hall} hall
 * @param {(line: string) => unknown} report
 */
async function showClass(hall, report) {
  const progress = await hall.ask("progress");
  const { players = [], counts, total = 0 } = progress.type === "ok" ? progress : await hall.ask("who");
  const stages = ["solved", "playing", "stuck", "not-started"].map((stage) => `${counts?.[stage]} ${stage.replace("-", " ")}`);
  setText(byId("counts"), counts ? stages.join(" · ") : `${total} here. Assign a puzzle to see their progress.`);
  const row = (/** @type {Player} */ { name, bot, status, moves, assisted, whereabouts }) => {
    const button = (/** @type {string} */ verb) => smallButton(verb, `${verb} ${name}`, () => report(`${verb} ${name}`));
    const rename = () => {
      const chosen = prompt(`A new name for ${name}`);
      if (chosen) report(`rename ${name} ${chosen}`);
    };
    const state = [status.replace("-", " "), moves && count(moves, "move"), assisted && "helped", whereabouts !== "here" && whereabouts].filter(Boolean).join(" · ");
    return make(
      "li",
      "",
      make("div", "", nameTag(name, bot && "bot"), make("small", "", state)),
      button("Mute"),
      button("Unmute"),
      smallButton("Rename", `Rename ${name}`, rename),
      button("Kick"),
    );
  };
  refill(byId("class"), players.filter((player) => !player.teacher).map(row));
}
