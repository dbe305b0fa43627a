// Fails unless every crate that rendercheck is built from can be used under a permissive licence.

import { execFileSync } from "node:child_process";

const ALLOWED = new Set([
  "0BSD",
  "Apache-2.0",
  "Apache-2.0 WITH LLVM-exception",
  "BSD-2-Clause",
  "BSD-3-Clause",
  "BSL-1.0",
  "CC0-1.0",
  "ISC",
  "MIT",
  "MIT-0",
  "Unicode-3.0",
  "Unlicense",
  "Zlib",
]);

/** A pair of brackets with no other inside it. */
const INNERMOST_BRACKETS = /\(([^()]*)\)/g;

/** Older crates write a slash for OR. */
const OR = / OR |\//;

/**
 * @param {string} choice Licences joined by AND.
 * @returns {boolean}
 */
function areAllAllowed(choice) {
  const licences = choice.split(" AND ");
  return licences.every((licence) => ALLOWED.has(licence.trim()));
}

/**
 * @param {string} expression An SPDX expression.
 * @returns {boolean}
 */
function isAllowed(expression) {
  // What is in brackets gives way to one word that has the same verdict.
  const flat = expression.replace(INNERMOST_BRACKETS, (_, inner) => {
    return isAllowed(inner) ? "MIT" : "refused";
  });
  return flat.split(OR).some(areAllAllowed);
}

/** @returns {Map<string, string>} Each crate's SPDX expression, by its name and version. */
function licencesOfCrates() {
  const options = [
    "--locked",
    "--target=all",
    "--edges=no-dev",
    "--prefix=none",
    // The last bar parts the licence from the "(*)" that cargo puts after a repeated crate.
    "--format={p}|{l}|",
  ];
  const tree = execFileSync("cargo", ["tree", ...options], { encoding: "utf8" });

  const licences = new Map();
  for (const line of tree.trim().split("\n")) {
    const [crate, licence] = line.split("|");
    licences.set(crate, licence);
  }
  return licences;
}

const licences = licencesOfCrates();
const refused = [...licences].filter(([, licence]) => !isAllowed(licence));

if (refused.length > 0) {
  console.log(refused);
  process.exitCode = 1;
} else {
  console.log(`${licences.size} crates, all permissively licensed`);
}
