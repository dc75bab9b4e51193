// Makes a WASI program that runs main.rb. Ruby's package is a library for JavaScript: it has no
// `_start`, and imports functions that no WASI host has.

import { readFileSync, writeFileSync } from "node:fs";
import binaryen from "binaryen";

// Ruby 4.0 works too, but takes over four times the memory and fuel to start.
const INTERPRETER = "node_modules/@ruby/3.4-wasm-wasi/dist/ruby+stdlib.wasm";
const ARGUMENTS = ["ruby", "--disable-gems", "-EUTF-8", "-e_=0"];
// A guest has no files, so the script is part of the program.
const PROGRAM = `begin
  eval(<<'END_OF_SCRIPT', TOPLEVEL_BINDING, "main.rb")
${readFileSync("main.rb", "utf8")}
END_OF_SCRIPT
  STDOUT.flush
rescue Exception => error
  $stderr.write(error.full_message)
  exit!(1)
end`;

const wasm = binaryen.readBinary(readFileSync(INTERPRETER));
const { i32, local } = wasm;

// Two of JavaScript's functions keep handles, for which the value itself will do. The rest trap.
const functions = Array.from({ length: wasm.getNumFunctions() }, (_, index) =>
  binaryen.getFunctionInfo(wasm.getFunctionByIndex(index)),
);
for (const { name, module, base, params, results } of functions) {
  if (!module || module == "wasi_snapshot_preview1") continue;
  const body = /^resource_(new|get)_/.test(base) ? local.get(0, binaryen.i32) : wasm.unreachable();
  wasm.removeFunction(name);
  wasm.addFunction(name, params, results, [], body);
}

function call(exported, operands, result = binaryen.none) {
  const { value } = binaryen.getExportInfo(wasm.getExport(exported));
  return wasm.call(value, operands, result);
}

const steps = [call("_initialize", [])];
const locals = [];

// Adds a step that allocates, and returns what makes the address.
function allocate(size) {
  const index = locals.push(binaryen.i32) - 1;
  const operands = [0, 0, 4, size].map((number) => i32.const(number));
  steps.push(local.set(index, call("cabi_realloc", operands, binaryen.i32)));
  return () => local.get(index, binaryen.i32);
}

// Adds steps that put a C string in memory, and returns its address and length.
function string(text) {
  const bytes = Buffer.from(text + "\0");
  const address = allocate(bytes.length);
  bytes.forEach((byte, at) => steps.push(i32.store8(at, 1, address(), i32.const(byte))));
  return [address(), i32.const(bytes.length)];
}

const list = allocate(8 * ARGUMENTS.length);
ARGUMENTS.flatMap(string).forEach((word, at) => steps.push(i32.store(4 * at, 4, list(), word)));
steps.push(
  call("ruby-init: func(args: list<string>) -> ()", [list(), i32.const(ARGUMENTS.length)]),
);
const evaluate = "rb-eval-string-protect: func(str: string) -> tuple<handle<rb-abi-value>, s32>";
steps.push(wasm.drop(call(evaluate, string(PROGRAM), binaryen.i32)));

wasm.addFunction("start", binaryen.none, binaryen.none, locals, wasm.block(null, steps));
wasm.addFunctionExport("start", "_start");
wasm.removeExport("_initialize");
writeFileSync("erb.wasm", wasm.emitBinary());
