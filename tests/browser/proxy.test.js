// The hall behind a real nginx, with TLS and a path, set up by the file that the docs hand out.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { KEY, LIMIT, answer, button, chooseFromMore, dialog, downloaded, launchBrowser, photograph, shows, startHall } from "./harness.js";

let browser;
before(async () => (browser = await launchBrowser()));
after(() => browser.close());

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

function isListening(port) {
  const socket = connect(port, "127.0.0.1");
  return once(socket, "connect").then(() => Boolean(socket.destroy()), () => false);
}

async function startNginx(t, port, hallUrl, edit = (site) => site) {
  const folder = mkdtempSync(join(tmpdir(), "puzzlehall-nginx-"));
  const request = "req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=localhost -keyout key.pem -out certificate.pem";
  execFileSync("openssl", request.split(" "), { cwd: folder, stdio: "pipe" });
  const site = readFileSync("config/nginx.conf", "utf8")
    .replace("listen 443", `listen 127.0.0.1:${port}`)
    .replaceAll("/etc/ssl/hall", folder)
    .replace("http://127.0.0.1:2324", hallUrl);
  const scratch = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((kind) => `${kind}_temp_path ${kind};`).join(" ");
  writeFileSync(join(folder, "nginx.conf"), `daemon off; master_process off; pid pid; events {} http { access_log off; ${scratch}\n${edit(site)} }`);
  const nginx = spawn(process.env.NGINX ?? "/usr/sbin/nginx", ["-p", folder, "-c", "nginx.conf", "-e", "log"], { stdio: "inherit" });
  const exited = once(nginx, "exit");
  t.after(async () => {
    nginx.kill();
    await exited;
    rmSync(folder, { recursive: true });
  });
  while (!(await isListening(port))) assert.equal(nginx.exitCode, null, "nginx has stopped");
}

async function linkToBoard(page) {
  await chooseFromMore(page, "Link to this board");
  const link = await dialog(page).locator("input").inputValue();
  await answer(page, "Close");
  return link;
}

test("a lesson runs through nginx, with TLS and under a path", LIMIT, async (t) => {
  const port = await freePort();
  const base = `https://127.0.0.1:${port}/hall`;
  const hall = await startHall(t, browser, base);
  await startNginx(t, port, hall.url);
  const through = { base, ignoreHTTPSErrors: true };

  const wall = await hall.page("/wall/", through);
  assert.equal(await wall.textContent("#url"), `${base}/`);
  await wall.waitForFunction(() => document.getElementById("qr").naturalWidth > 0);
  assert.ok(await wall.locator("#telnet").isHidden());

  const page = await hall.page("/?board=lights:000", through);
  await page.locator("button.light").nth(1).click();
  await shows(page, "#verdict", "Solved");
  await wall.locator(".inside.solved").waitFor();
  await photograph(wall, "wall-proxy");
  assert.equal(page.url(), `${base}/`);
  assert.equal((await page.request.get(`${base}/metrics`)).status(), 404);
  assert.equal(await linkToBoard(page), `${base}/?board=lights:000`);

  await button(page, "Lobby").click();
  await page.getByText("I am the teacher").click();
  await page.fill("#key", KEY);
  await page.press("#key", "Enter");
  await shows(page, "#wall-text", "It shows");
  await page.getByRole("link", { name: "Class" }).click();
  const longList = `name${",notes".repeat(32)}\nAda King${`,${"x".repeat(2 ** 16)}`.repeat(32)}`;
  await page.setInputFiles("#list-file", { name: "long.csv", mimeType: "text/csv", buffer: Buffer.from(longList) });
  await button(page, "Take it in").click();
  const [slips] = await Promise.all([page.context().waitForEvent("page"), page.getByText("Print all slips").click()]);
  await shows(slips, "article", `${base}/`);
  assert.equal(await slips.locator(".warning").count(), 0);
  await page.getByRole("link", { name: "Results" }).click();
  assert.match(await downloaded(page, button(page, "All games")), /lights:000,solved/);
});

test("a page that a proxy breaks says which setting it needs", LIMIT, async (t) => {
  const hall = await startHall(t, browser);
  const context = await browser.newContext({ ignoreHTTPSErrors: true });
  t.after(() => context.close());
  const page = await context.newPage();
  const port = await freePort();
  await startNginx(t, port, hall.url, (site) => site.replace(/proxy_set_header Upgrade.*/, ""));
  await page.goto(`https://127.0.0.1:${port}/hall`);
  await shows(page, "#offline", "start it with --public-url");
  await photograph(page, "proxy-refused");

  await hall.restart(page.url());
  await page.reload();
  await shows(page, "#offline", "must let WebSockets through");
});

test("the wall's address and QR code follow a restart with another address", LIMIT, async (t) => {
  const hall = await startHall(t, browser);
  const wall = await hall.page("/wall");
  const page = await hall.page("/?board=lights:000");
  const before = await wall.locator("#qr").screenshot();
  await hall.restart("http://lab7.example.edu:8080");
  await shows(wall, "#url", "lab7.example.edu:8080");
  await wall.locator("#qr").evaluate((image) => image.decode());
  assert.notDeepEqual(await wall.locator("#qr").screenshot(), before);
  while ((await linkToBoard(page)) !== "http://lab7.example.edu:8080/?board=lights:000");
});

test("behind a closed door, a wall opens through the proxy only once the teacher has signed in", LIMIT, async (t) => {
  const port = await freePort();
  const base = `https://localhost:${port}/hall`;
  const hall = await startHall(t, browser, base);
  await startNginx(t, port, hall.url);
  await (await hall.client("Ada")).ask("play");
  await (await hall.client("Grace", `teacher ${KEY}`)).ask("set door off");
  await shows(await hall.page("/wall"), "#grid", "Ada");

  const context = await browser.newContext({ ignoreHTTPSErrors: true });
  t.after(() => context.close());
  const [wall, desk] = [await context.newPage(), await context.newPage()];
  await wall.goto(`${base}/wall`);
  await shows(wall, "#empty", "The door is closed");
  await photograph(wall, "wall-door-closed");
  await desk.goto(`${base}/desk`);
  await desk.fill("#key", KEY);
  await desk.press("#key", "Enter");
  await shows(wall, "#grid", "Ada");
});

test("the backup downloads over plain http from another computer", LIMIT, async (t) => {
  const hall = await startHall(t, browser);
  const base = hall.url.replace("127.0.0.1", "hall.test");
  await hall.restart(base);
  const desk = await hall.desk({ base });
  assert.equal(await desk.evaluate(() => isSecureContext), false);
  await desk.getByRole("link", { name: "Results" }).click();
  // Playwright lets every download through, so the test can only check for an ending that Chromium does not block.
  const download = desk.waitForEvent("download");
  assert.match(await downloaded(desk, button(desk, "Backup")), /^SQLite format 3/);
  assert.match((await download).suggestedFilename(), /\.sqlite\.txt$/);
});
