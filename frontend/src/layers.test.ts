import { spawnSync } from "node:child_process";
import { copyFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, posix } from "node:path";
import { expect, test } from "vitest";

const root = join(import.meta.dirname, "..");

const modules = {
  bindings: "wailsjs/go/app/Plans",
  types: "src/api/types",
  api: "src/api/plans",
  locales: "src/locales/i18n",
  ui: "src/ui/diff/rows",
  model: "src/ui/listSelection",
  state: "src/state/layout",
  commands: "src/commands/operate",
  components: "src/components/Dialog",
  feature: "src/features/history/CommitList",
  shell: "src/shell/App",
};

/** What a file in each folder may not import. */
const forbidden = {
  "src/api": ["ui", "model", "state", "commands", "components", "feature", "shell"],
  "src/locales": ["bindings", "ui", "model", "state", "commands", "components", "feature", "shell"],
  "src/ui": ["bindings", "api", "state", "commands", "components", "feature", "shell"],
  "src/ui/diff": ["bindings", "api", "state", "commands", "components", "feature", "shell"],
  "src/state": ["bindings", "ui", "commands", "components", "feature", "shell"],
  "src/commands": ["bindings", "components", "feature", "shell"],
  "src/components": ["bindings", "feature", "shell"],
  "src/features/changes": ["bindings", "feature", "shell"],
  "src/features/history": ["bindings", "shell"],
  "src/shell": ["bindings"],
};

function writeImporter(project, file, imported) {
  const path = posix.relative(posix.dirname(file), imported);
  mkdirSync(join(project, dirname(file)), { recursive: true });
  writeFileSync(join(project, file), `import { x } from "${path.startsWith(".") ? path : `./${path}`}";\nx();\n`);
}

/** The files in which Biome finds a restricted import. */
function refusedFiles(project) {
  const biome = join(root, "node_modules/@biomejs/biome/bin/biome");
  const args = [biome, "lint", "--reporter=json", "--max-diagnostics=none"];
  const { stdout } = spawnSync(process.execPath, args, { cwd: project, encoding: "utf8" });
  return JSON.parse(stdout)
    .diagnostics.filter(({ category, severity }) => category.endsWith("/noRestrictedImports") && severity === "error")
    .map(({ location }) => location.path.replaceAll("\\", "/"));
}

// Where two of Biome's overrides match one file, the later one's options silently replace the earlier one's.
test("Biome refuses each import that runs the wrong way, and no other", { timeout: 120_000 }, ({ onTestFinished }) => {
  const project = mkdtempSync(join(tmpdir(), "belay-layers-"));
  onTestFinished(() => rmSync(project, { recursive: true }));
  copyFileSync(join(root, "biome.json"), join(project, "biome.json"));

  const expected = [];
  for (const [folder, layers] of Object.entries(forbidden)) {
    for (const [layer, imported] of Object.entries(modules)) {
      const file = `${folder}/imports-${layer}.ts`;
      writeImporter(project, file, imported);
      if (layers.includes(layer)) expected.push(file);
    }
  }
  expect(refusedFiles(project).sort()).toEqual(expected.sort());
});
