#!/usr/bin/env node
// Scores an engine on problem suites in gogui-regress format.
// Usage: tools/measure/problems.js 'build/hayago --playouts 10000' SUITE.tst...
//
// Unlike gogui-regress, it knows Fuego's `sg_compare_float X uct_value`: 1 if the last search's win rate is
// above X, and -1 if not.
"use strict";
const { spawnSync } = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");

function readSuite(file) {
  const steps = [];
  for (const line of fs.readFileSync(file, "latin1").split(/\r?\n/)) {
    const answer = /^#\? \[(!?)(.*)\]/.exec(line);
    const command = line.replace(/#.*/, "").replace(/^\d+ /, "").trim();
    if (answer) steps.at(-1).accepts = (reply) => new RegExp(`^(${answer[2]})$`, "i").test(reply) !== (answer[1] === "!");
    else if (command) steps.push({ command });
  }
  return steps;
}

// Only a move's search reports a win rate, so the move is played and taken back.
function toGtp(command) {
  const [name, colour] = command.split(/\s+/);
  if (name === "reg_genmove") return [`kata-genmove_analyze ${colour} 1000000`, "undo"];
  return name === "loadsgf" ? [command] : [];
}

function score(engine, file) {
  const steps = readSuite(file);
  const input = steps.flatMap((step) => toGtp(step.command)).join("\n") + "\n";
  const setUp = "--resign-threshold 0 --no-dynamic-komi --live-graphics off";
  const [program, ...options] = `${engine} ${setUp}`.split(/\s+/);
  const run = spawnSync(path.resolve(program), options, { cwd: path.dirname(file), input, encoding: "latin1", maxBuffer: 1 << 30 });
  if (run.error || run.status !== 0) throw new Error(`${program} failed: ${run.error?.message ?? run.stderr.trim()}`);

  const replies = run.stdout.split("\n\n");
  const tally = { solved: 0, posed: 0 };
  let loaded = false;
  let winRate = NaN;
  for (const { command, accepts } of steps) {
    const [reply] = replies.splice(0, toGtp(command).length);
    const [name, threshold] = command.split(/\s+/);
    if (name === "loadsgf") loaded = reply.startsWith("=");
    if (name === "loadsgf" && !loaded) console.error(`${command}: ${reply}`);
    if (name === "reg_genmove") winRate = Number(/winrate (\S+)/.exec(reply)?.[1]);
    if (!accepts) continue;
    const answer = name === "reg_genmove" ? /^play (\S+)/m.exec(reply)?.[1] : winRate > Number(threshold) ? "1" : "-1";
    tally.posed += 1;
    if (loaded && accepts(answer)) tally.solved += 1;
  }
  return tally;
}

const [engine, ...files] = process.argv.slice(2);
if (files.length === 0) {
  console.error("usage: tools/measure/problems.js 'ENGINE [OPTIONS]' SUITE.tst...");
  process.exit(2);
}
for (const file of files) {
  const { solved, posed } = score(engine, file);
  console.log(`${path.basename(file).padEnd(32)} ${String(solved).padStart(4)} of ${posed}`);
}
