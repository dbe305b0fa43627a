// The temporary suites that the reports are of.

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { pathToFileURL } from "node:url";

// Exit codes of rendercheck.
export const PASSED = 0;
export const FAILED = 1;

/** A description that changes the title, if the page ever takes it for markup. */
export const MARKUP = "</script><img src=x onerror=\"document.title='ran'\"><b>bold</b>";

const binary = path.resolve(process.argv[2]);

// The space and the # must survive in every URL.
const top = fs.mkdtempSync(path.join(os.tmpdir(), "report #1 "));
const servers = [];

export function cleanUp() {
  for (const server of servers) {
    server.kill();
  }
  fs.rmSync(top, { recursive: true });
}

export class Suite {
  /** Takes the text of each case, by its name. */
  constructor(cases = {}) {
    this.root = fs.mkdtempSync(path.join(top, "suite"));
    this.write("rendercheck.toml", "");
    this.writeCases(cases);
  }

  path(name) {
    return path.join(this.root, name);
  }

  read(name) {
    return fs.readFileSync(this.path(name));
  }

  write(name, text) {
    fs.mkdirSync(path.dirname(this.path(name)), { recursive: true });
    fs.writeFileSync(this.path(name), text);
  }

  writeCases(cases) {
    for (const [name, text] of Object.entries(cases)) {
      this.write(`cases/${name}.toml`, text);
    }
  }

  /** From the project's own cases. */
  copyCases(shipped, name) {
    fs.cpSync(new URL(`../../cases/${shipped}`, import.meta.url), this.path(`cases/${name}`), { recursive: true });
  }

  exits(code, ...args) {
    const env = { ...process.env, GITHUB_ACTIONS: "" };
    const { status, stdout, stderr } = spawnSync(binary, args, { cwd: this.root, env, encoding: "utf8" });
    assert.equal(status, code, stdout + stderr);
  }

  report(folder = "reports") {
    return pathToFileURL(this.path(`${folder}/index.html`)).href;
  }

  /** Gives the address that the server prints. */
  async serve() {
    const server = spawn(binary, ["review", "--serve"], { cwd: this.root });
    servers.push(server);
    const [line] = await once(server.stdout, "data");
    return String(line).match(/http:\S+/)[0];
  }
}

export function squareCase(x) {
  const lines = [
    `description = '''${MARKUP}'''`,
    "size = [32, 16]",
    'clear = "#10203040"',
    `draw = [{ kind = "rect", rect = [${x}, 4, 8, 8], color = [200, 100, 50] }]`,
  ];
  return lines.join("\n");
}

/** Blesses squares of these names, and leaves the report of a run in which all have moved. */
export function movedSquares(names, caseAt = squareCase) {
  const allAt = (x) => Object.fromEntries(names.map((name) => [name, caseAt(x)]));
  const suite = new Suite(allAt(4));
  suite.exits(PASSED, "bless");
  suite.writeCases(allAt(5));
  suite.exits(FAILED, "run");
  return suite;
}
