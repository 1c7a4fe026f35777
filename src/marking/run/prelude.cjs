// Node loads this file before a student's JavaScript program.
"use strict";

const fs = require("node:fs");
const Module = require("node:module");
const { Readable } = require("node:stream");

/** Makes the random numbers come from the marker's seed. */
function seedRandom() {
  let state = BigInt(process.env.PUZZLEHALL_SEED ?? 0);
  // This is SplitMix64, which mixes even seeds as small as 1 and 2 well.
  Math.random = () => {
    state = BigInt.asUintN(64, state + 0x9e3779b97f4a7c15n);
    let mixed = BigInt.asUintN(64, (state ^ (state >> 30n)) * 0xbf58476d1ce4e5b9n);
    mixed = BigInt.asUintN(64, (mixed ^ (mixed >> 27n)) * 0x94d049bb133111ebn);
    return Number(mixed >> 11n) / 2 ** 53;
  };
}

/** @returns {string | null} The next line of input with its end, or null if there is none. */
function readLine() {
  const bytes = [];
  const byte = Buffer.alloc(1);
  while (byte[0] !== 10 && fs.readSync(0, byte) > 0) bytes.push(byte[0]);
  return bytes.length > 0 ? Buffer.from(bytes).toString() : null;
}

/**
 * Stands in for a browser's `prompt`, which many courses teach.
 * @param {string} question
 * @returns {string}
 */
function prompt(question = "") {
  fs.writeSync(1, question);
  return (readLine() ?? process.exit(0)).replace(/\r?\n$/, "");
}

/** Stands in for the two packages that courses use for input, since nothing is installed for a submission. */
function providePromptPackages() {
  /** @type {Map<string, unknown>} */
  const packages = new Map();
  packages.set("prompt-sync", () => prompt);
  packages.set("readline-sync", { question: prompt, questionInt: (text = "") => parseInt(prompt(text)) });
  const original = Module.prototype.require;
  /** @param {string} name */
  Module.prototype.require = function (name) {
    return packages.get(name) ?? original.call(this, name);
  };
}

/** Node takes input as soon as it is typed. This takes a line only when the program has nothing else to do. */
function readOnlyWhenIdle() {
  const stdin = new Readable({ read() {} });
  Object.defineProperty(process, "stdin", { value: stdin });
  // On a terminal, `readline` would echo what is typed.
  process.stdout.isTTY = false;
  process.on("beforeExit", () => {
    const isListening = stdin.readableFlowing || stdin.listenerCount("readable") > 0;
    if (isListening && stdin.readable) setImmediate(() => stdin.push(readLine()));
  });
}

/**
 * @param {typeof setInterval} timer
 * @returns {(action: (...values: unknown[]) => void, delay?: number, ...values: unknown[]) => unknown}
 */
function withoutDelay(timer) {
  return (action, _delay, ...values) => timer(action, 0, ...values);
}

/** @param {{isALab: boolean}} options */
module.exports.prepare = ({ isALab }) => {
  seedRandom();
  Object.assign(globalThis, { prompt, alert: console.log });
  providePromptPackages();
  if (isALab) {
    readOnlyWhenIdle();
    Object.assign(globalThis, { setTimeout: withoutDelay(setTimeout), setInterval: withoutDelay(setInterval) });
  }
};
