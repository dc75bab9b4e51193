// Sorts versions by Semantic Versioning 2.0.0, where Terraform's `sort` puts 1.10.0 before 1.9.0.
// A plain guest, in AssemblyScript.

import { JSON } from "assemblyscript-json/assembly";

const SCHEMA = `{
  "name": "semver",
  "version": "0.1.0",
  "functions": {
    "sort": {
      "summary": "Sorts versions, the oldest first. A leading v and build metadata play no part.",
      "parameters": [{"name": "versions", "type": ["list", "string"], "examples": [["1.10.0", "v1.9.0", "1.10.0-rc.1"]]}],
      "returns": ["list", "string"]
    }
  }
}`;

const DIGITS = "0123456789";
const ALLOWED = DIGITS + "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz.+-";

function isMadeOf(text: string, characters: string): bool {
  for (let i = 0; i < text.length; i++) if (!characters.includes(text.charAt(i))) return false;
  return text != "";
}

function isNumber(text: string): bool {
  return isMadeOf(text, DIGITS) && (text == "0" || !text.startsWith("0"));
}

// Numbers are compared as text, so that none is too large.
function compareFields(a: string[], b: string[]): i32 {
  for (let i = 0; i < min(a.length, b.length); i++) {
    if (a[i] == b[i]) continue;
    if (isNumber(a[i]) != isNumber(b[i])) return isNumber(a[i]) ? -1 : 1;
    if (isNumber(a[i]) && a[i].length != b[i].length) return a[i].length - b[i].length;
    return a[i] < b[i] ? -1 : 1;
  }
  return a.length - b.length;
}

class Version {
  release: string[];
  prerelease: string[];

  constructor(public text: string) {
    const parts = text
      .slice(text.startsWith("v") ? 1 : 0)
      .split("+")[0]
      .split("-");
    this.release = parts[0].split(".");
    this.prerelease = parts.length > 1 ? parts.slice(1).join("-").split(".") : [];
  }

  isValid(): bool {
    const hasRelease = this.release.length == 3 && this.release.every((field) => isNumber(field));
    return hasRelease && !this.prerelease.includes("") && isMadeOf(this.text, ALLOWED);
  }
}

function compare(a: Version, b: Version): i32 {
  const order = compareFields(a.release, b.release);
  if (order != 0) return order;
  // A release comes after its prereleases.
  if (!a.prerelease.length || !b.prerelease.length)
    return b.prerelease.length - a.prerelease.length;
  return compareFields(a.prerelease, b.prerelease);
}

function sort(texts: JSON.Value[]): string {
  const versions = texts.map<Version>((text) => new Version(text.toString()));
  const bad = versions.findIndex((version) => !version.isValid());
  if (bad >= 0) {
    return `{"error": {"summary": "Element ${bad} is not a version such as 1.2.3", "path": [0]}}`;
  }
  // No allowed character needs escaping.
  const sorted = versions.sort(compare).map<string>((version) => `"${version.text}"`);
  return `{"value": [${sorted.join(",")}]}`;
}

function readStdin(): Uint8Array {
  let buffer = new Uint8Array(4096);
  let length = 0;
  for (let count = 1; count > 0; length += count) {
    if (length == buffer.length) {
      const larger = new Uint8Array(2 * length);
      larger.set(buffer);
      buffer = larger;
    }
    count = process.stdin.read(buffer.buffer, length);
  }
  return buffer.subarray(0, length);
}

const request = JSON.parse(readStdin()) as JSON.Obj;
if (request.getString("call")!.valueOf() == "describe") {
  console.log(SCHEMA);
} else {
  console.log(sort((request.getArr("arguments")!.valueOf()[0] as JSON.Arr).valueOf()));
}
