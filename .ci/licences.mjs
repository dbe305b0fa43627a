// Fails unless every crate that rendercheck is built from can be used under a permissive licence.
import { execFileSync } from "node:child_process";

const ALLOWED = new Set([
  "0BSD", "Apache-2.0", "Apache-2.0 WITH LLVM-exception", "BSD-2-Clause", "BSD-3-Clause", "BSL-1.0",
  "CC0-1.0", "ISC", "MIT", "MIT-0", "Unicode-3.0", "Unlicense", "Zlib",
]);

/** @param {string} expression An SPDX expression. @returns {boolean} */
function isAllowed(expression) {
  const flat = expression.replace(/\(([^()]*)\)/g, (_, inner) => (isAllowed(inner) ? "MIT" : "refused"));
  return flat.split(/ OR |\//).some((choice) => choice.split(" AND ").every((licence) => ALLOWED.has(licence.trim())));
}

const tree = execFileSync("cargo", ["tree", "--locked", "--target", "all", "--edges", "no-dev", "--prefix", "none", "--format", "{p}|{l}|"], { encoding: "utf8" });
const crates = new Map(tree.trim().split("\n").map((line) => /** @type {[string, string]} */ (line.split("|").slice(0, 2))));
const refused = [...crates].filter(([, licence]) => !isAllowed(licence));
console.log(refused.length ? refused : `${crates.size} crates, all permissively licensed`);
process.exitCode = refused.length ? 1 : 0;
