// Prints the licence files of every crate that the binary is built from, since most ask to go with it.

import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";

const LICENCE_FILE = /^(licen[cs]e|copying|notice|unlicense|ofl)/i;

/** Cargo describes several hundred crates in some megabytes. */
const MOST_OUTPUT_BYTES = 1 << 28;

/**
 * @param {string[]} words
 * @returns {string}
 */
function cargo(...words) {
  return execFileSync("cargo", [...words, "--locked"], { encoding: "utf8", maxBuffer: MOST_OUTPUT_BYTES });
}

/**
 * At any depth, since a crate may bring the source of a C++ library.
 * @param {string} folder
 * @returns {string[]}
 */
function licenceFiles(folder) {
  const entries = fs.readdirSync(folder, { recursive: true, withFileTypes: true });
  const files = entries.filter((entry) => entry.isFile() && LICENCE_FILE.test(entry.name));
  return files.map((file) => path.join(file.parentPath, file.name)).sort();
}

// Its crate's own files do not mention the font's licence.
console.log(`==== GNU Unifont, by Roman Czyborra, Paul Hardy and others: OFL-1.1, https://unifoundry.com/unifont/
Its glyphs are used under the SIL Open Font License 1.1: https://openfontlicense.org/`);

const tree = cargo("tree", "--edges=normal", "--prefix=none", "--format={p}|");
const linked = new Set(tree.split("\n").map((line) => line.split("|")[0]));

for (const crate of JSON.parse(cargo("metadata", "--format-version=1")).packages) {
  const title = `${crate.name} v${crate.version}`;
  if (!linked.has(title)) {
    continue;
  }
  console.log(`\n==== ${title}: ${crate.license}, ${crate.repository ?? crate.authors.join(", ")}\n`);
  for (const file of licenceFiles(path.dirname(crate.manifest_path))) {
    console.log(fs.readFileSync(file, "utf8"));
  }
}
