// A real server, a real browser, and a TCP client to stand beside them.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { connect } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { chromium, firefox } from "playwright-core";

const PROGRAM = process.env.PUZZLEHALL_PROGRAM ?? "target/debug/puzzlehall";
export const KEY = "open-sesame";
export const PHONE = { viewport: { width: 375, height: 740 }, hasTouch: true, isMobile: true };
export const PROJECTOR = { viewport: { width: 1920, height: 1080 }, colorScheme: "dark" };
export const LIMIT = { timeout: 180000 };
/** The time limit for a test of a whole lesson on several screens. */
export const LONG_LIMIT = { timeout: 360000 };

export const button = (page, name) => page.getByRole("button", { name, exact: true });
/** Finds an element by its whole text, since a part may be in a guest's random name too, as "Hard" is in hardy-lynx. */
export const labelled = (page, text) => page.getByText(text, { exact: true });
export const shows = (page, selector, text) => page.locator(selector).filter({ hasText: text }).first().waitFor();

/** The console errors that fail no test: those about a server that is restarting, or a request that the desk then explains. */
const EXPECTED = /ERR_CONNECTION_|status of 40[0139]/;

export const dialog = (page) => page.locator("dialog[open]").last();
export const answer = (page, name) => button(dialog(page), name).click();

/** Clicks a control of the game that is kept under More. */
export async function chooseFromMore(page, name) {
  await page.locator("#more summary").click();
  await button(page, name).click();
}

const IS_FIREFOX = process.env.BROWSER_NAME === "firefox";
/** Playwright cannot touch the screen of an ordinary Firefox. */
export const tap = (locator) => (IS_FIREFOX ? locator.click() : locator.tap());

function findProgram(variable, names) {
  const candidates = process.env.PATH.split(delimiter).flatMap((folder) => names.map((name) => join(folder, name)));
  const path = process.env[variable] ?? candidates.find(existsSync);
  if (!path) throw new Error(`These tests need ${names[0]} on the PATH, or in ${variable}.`);
  return path;
}

export function launchBrowser() {
  // This channel drives an ordinary Firefox, and not Playwright's own build. From 1.65, Playwright needs a newer one than Debian has.
  if (IS_FIREFOX) return firefox.launch({ channel: "moz-firefox", executablePath: findProgram("FIREFOX", ["firefox", "firefox-esr"]) });
  const executablePath = findProgram("CHROMIUM", ["chromium", "chromium-browser", "google-chrome"]);
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP hall.test 127.0.0.1"] });
}

const isOurs = (url, base) => url.startsWith(base) || url.startsWith("blob:");

/** Starts a server. Everything started through it ends with the test, and any error in a page fails the test. */
export async function startHall(test, browser, publicUrl) {
  const data = mkdtempSync(join(tmpdir(), "puzzlehall-"));
  const problems = [];
  const cleanups = [];
  const run = (...words) => {
    const child = spawn(PROGRAM, words, { stdio: ["ignore", "pipe", "ignore"], env: { ...process.env, PUZZLEHALL_SSH_HOST_KEY: join(data, "host-key") } });
    const exited = once(child, "exit");
    cleanups.push(() => child.kill() && exited);
    return child;
  };
  test.after(async () => {
    for (const cleanup of cleanups.reverse()) await cleanup();
    rmSync(data, { recursive: true });
    if (problems.length > 0) throw new Error(problems.join("\n"));
  });
  const serve = async (listen, web) => {
    const child = run("--listen", listen, "--web", web, "--ssh", "127.0.0.1:0", "--data", data, "--teacher-key", KEY, ...(publicUrl ? ["--public-url", publicUrl] : []));
    const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
    const address = (await lines.next()).value.replace("listening on ", "");
    return { child, address, url: (await lines.next()).value.replace("web on ", "") };
  };
  let server = await serve("127.0.0.1:0", "127.0.0.1:0");
  const { address, url } = server;

  return {
    url,

    /** Stops the server, and starts another on the same ports and folder. */
    async restart(newPublicUrl = publicUrl) {
      publicUrl = newPublicUrl;
      server.child.kill();
      await once(server.child, "exit");
      server = await serve(address, new URL(url).host);
    },

    /** Takes in a class list, and returns the roster. */
    enrol: (file) => JSON.parse(execFileSync(PROGRAM, ["roster", file, "--data", data, "--format", "json"], { stdio: "pipe" })),

    bots: (...words) => run("bot", "--connect", address, ...words).stdout.resume(),

    async page(path, { base = url, ...options } = {}, prepare = () => {}) {
      const context = await browser.newContext({ viewport: { width: 1280, height: 800 }, ...options });
      cleanups.push(() => context.close());
      const page = await context.newPage();
      page.on("pageerror", (error) => problems.push(error.stack));
      page.on("console", (message) => message.type() === "error" && !EXPECTED.test(message.text()) && problems.push(message.text()));
      page.on("request", (request) => isOurs(request.url(), base) && !request.url().includes(KEY) || problems.push(request.url()));
      await prepare(page);
      await page.goto(base + path);
      await page.waitForFunction(() => document.getElementById("name")?.textContent || document.getElementById("url")?.textContent || document.querySelector("#sign-in:not([hidden])"));
      return page;
    },

    async desk(options = {}, path = "/desk") {
      const page = await this.page(path, { viewport: { width: 1366, height: 768 }, ...options });
      await page.fill("#key", KEY);
      await page.press("#key", "Enter");
      await page.locator("#lesson").waitFor();
      return page;
    },

    /** Connects a JSON client over TCP. Its first command is `first`, which by default chooses its name. */
    async client(name, first = `name ${name}`) {
      const socket = connect(Number(address.split(":")[1]), "127.0.0.1");
      cleanups.push(() => socket.destroy());
      const incoming = createInterface({ input: socket })[Symbol.asyncIterator]();
      const until = async (wanted) => {
        for (;;) {
          const { value, done } = await incoming.next();
          if (done) throw new Error("the server closed the connection");
          if (value.startsWith("{") && wanted(JSON.parse(value))) return JSON.parse(value);
        }
      };
      const ask = (line) => {
        socket.write(`${line}\n`);
        return until((message) => ["ok", "error", "hello"].includes(message.type));
      };
      await ask("json");
      await ask(first);
      return { ask, until };
    },
  };
}

/** Clicks a control, and returns the text of the file that it downloads. */
export async function downloaded(page, control) {
  // Playwright hears of no download in an ordinary Firefox, so there the file is caught on its way out of the page.
  if (IS_FIREFOX) {
    await page.evaluate(() => {
      window.saved = new Promise((resolve) => (URL.createObjectURL = (file) => (resolve(file.text()), "")));
      HTMLAnchorElement.prototype.click = () => {};
    });
    await control.click();
    return page.evaluate(() => window.saved);
  }
  const [download] = await Promise.all([page.waitForEvent("download"), control.click()]);
  return readFileSync(await download.path(), "utf8");
}

/** Saves pictures of the page, in light and dark, if SCREENSHOTS names a folder. */
export async function photograph(page, name) {
  if (!process.env.SCREENSHOTS) return;
  await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`), fullPage: true, animations: "disabled" });
  if (IS_FIREFOX) return;
  const wasDark = await page.evaluate(() => matchMedia("(prefers-color-scheme: dark)").matches);
  await page.emulateMedia({ colorScheme: wasDark ? "light" : "dark" });
  await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}-${wasDark ? "light" : "dark"}.png`), fullPage: true, animations: "disabled" });
  await page.emulateMedia({ colorScheme: wasDark ? "dark" : "light" });
}
