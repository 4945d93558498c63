// Figures in words, as the reports write them.
/* exported factList, quantity, change, changeInWords, count, pill, stepPill, setTitle, findings, matchesSearch */
"use strict";

const SCALES = new Map([
  ["ns", [1000, [" ns", " µs", " ms", " s"]]],
  ["bytes", [1024, [" B", " KiB", " MiB", " GiB", " TiB"]]],
  ["bytes/s", [1000, [" B/s", " kB/s", " MB/s", " GB/s", " TB/s"]]],
  ["B/s", [1000, [" B/s", " kB/s", " MB/s", " GB/s", " TB/s"]]],
]);

function significant(value, digits) {
  return value.toLocaleString("en", {
    useGrouping: false,
    minimumSignificantDigits: digits,
    maximumSignificantDigits: digits,
  });
}

function quantity(value, unit, digits = 3) {
  if (unit === "count") return Number.isInteger(value) ? String(value) : significant(value, digits);
  const takesPrefix = unit.endsWith("/s") && !/^[kKMGT]i?[A-Z]/.test(unit);
  const [step, names] = SCALES.get(unit) ?? [
    1000,
    (takesPrefix ? ["", "k", "M", "G", "T"] : [""]).map((prefix) => `${prefix} ${unit}`),
  ];
  let scale = 0;
  while (Math.abs(value / step ** scale) >= 999.5 && scale < names.length - 1) scale++;
  const isWhole = scale === 0 && Number.isInteger(value);
  return ((isWhole ? value : significant(value / step ** scale, digits)) + names[scale]).trim();
}

/** A place on an axis of ratios: a signed percentage, or a factor from two times up. */
function change(ratio) {
  if (ratio === Infinity) return "∞×";
  if (ratio >= 2) return `${significant(ratio, 3)}×`;
  const fraction = Math.abs(ratio - 1);
  const size = (100 * fraction).toFixed(fraction < 0.0995 ? 1 : 0);
  return `${size === "0.0" ? "" : ratio > 1 ? "+" : "-"}${size}%`;
}

/** As "4.9% slower", or from two times up "11.3× slower". */
function changeInWords(ratio, unit) {
  if (ratio <= 0 || ratio === Infinity)
    return ratio === 0 ? "down to zero" : ratio > 0 ? "up from zero" : "of the other sign";
  const times = Math.max(ratio, 1 / ratio);
  const size =
    times < 2 ? change(ratio).replace(/^[+-]/, "") : `${times.toFixed(times < 9.995 ? 2 : times < 99.95 ? 1 : 0)}×`;
  const [down, up] =
    unit === "ns" ? ["faster", "slower"] : unit === "bytes" ? ["smaller", "larger"] : ["lower", "higher"];
  return size === "0.0%" ? "no change" : `${size} ${ratio > 1 ? up : down}`;
}

function count(number, noun) {
  return `${number} ${noun}${number === 1 ? "" : "s"}`;
}

function pill(tone, text) {
  return element("span", { class: `pill ${tone}` }, text);
}

function stepPill(step) {
  return pill(step.accepted ? "muted" : step.worse ? "bad" : "good", step.words);
}

function findings(comparison) {
  return [
    link(comparison.address, `Measured in pairs: ${comparison.title}`),
    comparison.findings.map(({ tone, text }) => element("p", { class: `finding ${tone.toLowerCase()}` }, text)),
  ];
}

function setTitle(text) {
  document.title = `${text} · ${document.body.dataset.title}`;
}

/** Whether the text has every word of a search, in any letter case. */
function matchesSearch(text, search) {
  return (search ?? "")
    .toLowerCase()
    .split(/\s+/)
    .every((word) => text.toLowerCase().includes(word));
}

/** Those facts that are known, under their labels. */
function factList(facts) {
  return element(
    "dl",
    {},
    Object.entries(facts).map(([label, fact]) => fact && [element("dt", {}, label), element("dd", {}, fact)]),
  );
}
