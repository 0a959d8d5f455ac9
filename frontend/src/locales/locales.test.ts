import i18next from "i18next";
import { expect, test } from "vitest";
import { named, resources, say } from "./i18n";
import { shortAge } from "./time";

function sentencesOf(section, prefix = "") {
  return Object.entries(section).flatMap(([name, value]) =>
    typeof value === "string" ? [[prefix + name, value]] : sentencesOf(value, `${prefix}${name}.`),
  );
}

test("Chinese has every sentence that English has, with the same placeholders, and no other", () => {
  const placeholders = (language) =>
    Object.fromEntries(
      sentencesOf(resources[language])
        .filter(([key]) => !key.endsWith("_one")) // Chinese has no singular
        .map(([key, text]) => [key, [...new Set(text.match(/{{\w+}}/g))].sort()]),
    );
  expect(placeholders("zh-CN")).toEqual(placeholders("en"));
});

test("no Chinese sentence is left in English", () => {
  const isEnglish = (text) => /[a-z]/.test(text.replace(/{{\w+}}|Belay/g, "")) && !/\p{Script=Han}/u.test(text);
  expect(sentencesOf(resources["zh-CN"]).filter(([, text]) => isEnglish(text))).toEqual([]);
});

test("Belay's own words inside a sentence are translated, and a user's are not", async ({ onTestFinished }) => {
  await i18next.changeLanguage("zh-CN");
  onTestFinished(() => i18next.changeLanguage("en"));
  expect(say({ key: "note.ref_goes", values: { kind: "tag", name: "merge" } })).toBe("标签 merge 将被删除。");
});

test("a backend sentence takes its plural from the count", () => {
  const sentence = (count) => say({ key: "note.dropped_pushed", values: { count } });
  expect(sentence("1")).toBe("1 dropped commit is already pushed. The remote keeps it.");
  expect(sentence("2")).toBe("2 dropped commits are already pushed. The remote keeps them.");
});

test("a user's text inside a sentence is never read as a placeholder", () => {
  const subject = "{{branch}} $t(title.undo) $& <b>";
  const topic = { key: "title.reset_hard", values: { branch: "{{subject}}", subject } };
  expect(say({ key: "title.undo", values: {}, topic })).toBe(`Undo: Hard reset {{subject}} to “${subject}”`);
});

test("a name that has no translation is shown as it came", () => {
  expect(named("step", "get_diff", { subject: "a.go" })).toBe("Read the diff of a.go");
  expect(named("step", "invented_tool")).toBe("invented_tool");
});

const now = Date.UTC(2026, 5, 15, 12) / 1000;

test.each([
  [30, "now"],
  [5 * 60, "5m"],
  [2.5 * 3600, "2h"],
  [3 * 86400, "3d"],
  [400 * 86400, "May 2025"],
  [-1e17, ""],
])("an age of %d seconds reads as %j", (age, text) => {
  expect(shortAge(now - age, now)).toBe(text);
});
