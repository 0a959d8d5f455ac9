import i18next from "i18next";

const minute = 60;
const hour = 60 * minute;
const day = 24 * hour;

// Making a formatter costs more than drawing a row.
const formatters = new Map<string, (value: number) => string>();

function format(name: string, value: number, make: (language: string) => { format: (value: number) => string }) {
  const key = `${i18next.language} ${name}`;
  const formatter = formatters.get(key) ?? make(i18next.language).format;
  formatters.set(key, formatter);
  return formatter(value);
}

const span = (value: number, unit: string) =>
  format(unit, Math.floor(value), (lng) => new Intl.NumberFormat(lng, { style: "unit", unit, unitDisplay: "narrow" }));

function date(seconds: number, options: Intl.DateTimeFormatOptions) {
  // A commit's date can be any number, and Intl throws on one that is too large.
  if (Number.isNaN(new Date(seconds * 1000).getTime())) return "";
  return format(JSON.stringify(options), seconds * 1000, (lng) => new Intl.DateTimeFormat(lng, options));
}

/** A few characters for the end of a row. Both times are in seconds since the Unix epoch. */
export function shortAge(time: number, now: number): string {
  const age = now - time;
  if (Math.abs(age) >= 300 * day) return date(time, { year: "numeric", month: "short" });
  if (age >= 30 * day || age < -hour) return date(time, { month: "short", day: "numeric" });
  if (age >= day) return span(age / day, "day");
  if (age >= hour) return span(age / hour, "hour");
  return age >= minute ? span(age / minute, "minute") : i18next.t("time.now");
}

export const fullDate = (time: number) => date(time, { dateStyle: "medium", timeStyle: "short" });

export const secondsOf = (timestamp: string) => Date.parse(timestamp) / 1000;

export const clockTime = (time: number) => date(time, { timeStyle: "short" });

/** With seconds, for points that lie close together. */
export const exactTime = (time: number) => date(time, { timeStyle: "medium" });

export function dayName(time: number, now: number): string {
  const name = (at: number) => date(at, { dateStyle: "medium" });
  if (name(time) === name(now)) return i18next.t("time.today");
  return name(time) === name(now - day) ? i18next.t("time.yesterday") : name(time);
}

export function byteSize(bytes: number) {
  const isSmall = bytes < 2 ** 20;
  const unit = isSmall ? "kilobyte" : "megabyte";
  const size = isSmall ? 2 ** 10 : 2 ** 20;
  return format(
    unit,
    Math.ceil((10 * bytes) / size) / 10,
    (lng) => new Intl.NumberFormat(lng, { style: "unit", unit, maximumFractionDigits: 1 }),
  );
}
