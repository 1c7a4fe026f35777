// The desk's requests. Each throws a Problem if it is refused.

import { Problem, toast } from "../dialogs.js";
import { recall, remember } from "../storage.js";

const MAX_UPLOAD_MB = 5;
const PATIENCE_MS = 60000;

/** Two halls can be behind one proxy, each under a path of its own. */
export const API = new URL("api/", import.meta.url);
const ITEM = `puzzlehall-desk ${API.pathname}`;

export class SignedOut extends Problem {}

/** The name or title is in use. */
export class Taken extends Problem {}

export const signInToken = () => recall(ITEM);

/** A browser can give a WebSocket no header but its protocols, so the sign-in goes as one of them. */
export function socketProtocols() {
  const token = signInToken();
  return token ? ["puzzlehall-desk", token] : [];
}

/**
 * @param {string} path
 * @param {unknown} [body] A file, or anything else as JSON.
 */
async function send(path, body, patience = PATIENCE_MS) {
  /** @type {Record<string, string>} */
  const headers = { Authorization: `Bearer ${signInToken()}` };
  const isFile = body instanceof Blob;
  if (isFile && body.size > MAX_UPLOAD_MB * 2 ** 20) throw new Problem(`That file is too large. It can have at most ${MAX_UPLOAD_MB} MB.`);
  if (body !== undefined && !isFile) headers["Content-Type"] = "application/json";
  const giveUp = new AbortController();
  const timer = setTimeout(() => giveUp.abort(), patience);
  const request = { method: body === undefined ? "GET" : "POST", headers, body: isFile ? body : JSON.stringify(body), signal: giveUp.signal };
  const response = await fetch(new URL(path, API), request).catch(() => null);
  clearTimeout(timer);
  if (!response) throw new Problem("The hall does not answer. Check that it is running, and try again.");
  if (response.ok) return response;
  /** @type {Receipt | null} */
  const receipt = await response.json().catch(() => null);
  if (response.status === 401) throw new SignedOut(receipt?.message);
  if (response.status === 409) throw new Taken(receipt?.message);
  if (response.status === 413) throw new Problem(receipt?.message ?? "The proxy in front of the hall does not take a file of that size.");
  throw new Problem(receipt?.message ?? `The hall could not do that (HTTP ${response.status}).`);
}

/**
 * @param {string} path
 * @param {unknown} [body]
 */
const requestJson = async (path, body) => (await send(path, body)).json();

/**
 * @param {string} path
 * @param {unknown} body
 */
async function requestFile(path, body) {
  const response = await send(path, body);
  const file = await response.blob().catch(() => null);
  if (!file) throw new Problem("The download broke off before its end. Try again.");
  return file;
}

/** @param {unknown} options */
const query = (options) => new URLSearchParams({ options: JSON.stringify(options) });

/** @param {SignInProof} proof */
export async function signIn(proof) {
  /** @type {Receipt} */
  const { secret } = await requestJson("sign-in", proof);
  remember(ITEM, secret);
}

export async function signOut() {
  await requestJson("sign-out", {});
  remember(ITEM, null);
}

/** @param {number} patience */
export const checkSignIn = (patience) => send("signed-in", undefined, patience);

/** @type {(room: string, action: Action) => Promise<Receipt>} */
export const act = (room, action) => requestJson(`act?${new URLSearchParams({ room })}`, action);

/** @type {() => Promise<PhoneLink>} */
export const makePhoneLink = () => requestJson("phone-link", {});

/** @type {(board: string) => Promise<BoardPreview>} */
export const previewBoard = (board) => requestJson("preview", board);

/** @type {() => Promise<StudentEntry[]>} */
export const fetchStudents = () => requestJson("students");

/** @type {(enrolment: Enrolment) => Promise<Receipt>} */
export const setEnrolment = (enrolment) => requestJson("enrolment", enrolment);

/** @type {(file: Blob, options: ListOptions) => Promise<ListChanges>} */
export const sendClassList = (file, options) => requestJson(`class-list?${query(options)}`, file);

/** @type {() => Promise<Results>} */
export const fetchResults = () => requestJson("results");

/** @type {(choice: FileChoice) => Promise<Blob>} */
export const fetchFile = (choice) => requestFile("file", choice);

/** @type {(file: Blob, options: GradebookOptions) => Promise<GradebookPreview>} */
export const previewGradebook = (file, options) => requestJson(`gradebook-preview?${query(options)}`, file);

/** @type {(file: Blob, options: GradebookOptions) => Promise<Blob>} */
export const fillGradebook = (file, options) => requestFile(`gradebook?${query(options)}`, file);

/**
 * @param {Blob} file
 * @param {string} name
 */
export function saveAs(file, name) {
  // From a page that came over plain http, Chromium saves only a few kinds of file.
  if (!isSecureContext && !/\.(csv|tsv|txt)$/i.test(name)) {
    name += ".txt";
    toast("Over plain http, the browser saves this file only with .txt after its name. Take that off before you use it.");
  }
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), PATIENCE_MS);
}
