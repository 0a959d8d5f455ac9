import { join, relative } from "node:path";
import ts from "typescript";
import { expect, test } from "vitest";
import ui from "./en.json";

const root = join(import.meta.dirname, "../..");

function sentencesOf(section, prefix = "") {
  return Object.entries(section).flatMap(([name, value]) =>
    typeof value === "string"
      ? [{ key: prefix + name.replace(/_(one|other)$/, ""), isPlural: name.endsWith("_other"), text: value }]
      : sentencesOf(value, `${prefix}${name}.`),
  );
}

const sentences = sentencesOf(ui);

function loadProgram() {
  const { config } = ts.readConfigFile(join(root, "tsconfig.json"), ts.sys.readFile);
  const { fileNames, options } = ts.parseJsonConfigFileContent(config, ts.sys, root);
  return ts.createProgram(fileNames, options);
}

function callsIn(node, calls = []) {
  if (ts.isCallExpression(node)) calls.push(node);
  ts.forEachChild(node, (child) => void callsIn(child, calls));
  return calls;
}

const membersOf = (type) => (type.isUnion() ? type.types : [type]);

/** The strings that an argument can be, or undefined if it can be any. */
function stringsOf(checker, argument) {
  const members = membersOf(checker.getTypeAtLocation(argument));
  return members.every((member) => member.isStringLiteral()) ? members.map(({ value }) => value) : undefined;
}

/** The sentences that a call of t() or named() may say, and the argument that has their values. */
function readCall(checker, call) {
  const callee = call.expression.getText();
  if (callee === "t") {
    const [key, values] = call.arguments;
    return { keys: stringsOf(checker, key), values };
  }
  if (callee === "named") {
    const [section, name, values] = call.arguments;
    const keys = stringsOf(checker, section)?.flatMap((section) =>
      (stringsOf(checker, name) ?? Object.keys(ui.names[section])).map((name) => `names.${section}.${name}`),
    );
    return { keys, values };
  }
}

function problemsOf(checker, { keys, values }) {
  if (!keys) return ["its key can be any string"];
  const given = values ? checker.getTypeAtLocation(values).getProperties() : [];
  return sentences
    .filter(({ key }) => keys.includes(key))
    .flatMap(({ key, isPlural, text }) => {
      const needed = [...text.matchAll(/{{(\w+)/g)].map(([, name]) => name).concat(isPlural ? "count" : []);
      const missing = needed.filter((name) => !given.some((property) => property.name === name));
      return missing.map((name) => `${key} needs ${name}`);
    });
}

test("every sentence gets the values that it needs", { timeout: 300_000 }, () => {
  const program = loadProgram();
  const checker = program.getTypeChecker();
  const problems = [];
  let checked = 0;
  for (const name of program.getRootFileNames()) {
    const file = program.getSourceFile(name);
    for (const call of callsIn(file)) {
      const said = readCall(checker, call);
      if (!said) continue;
      checked++;
      const line = file.getLineAndCharacterOfPosition(call.getStart()).line + 1;
      problems.push(...problemsOf(checker, said).map((problem) => `${relative(root, name)}:${line}: ${problem}`));
    }
  }
  expect(problems).toEqual([]);
  expect(checked).toBeGreaterThan(0);
});
