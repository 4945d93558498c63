const CONTEXT = 3;
const element = (id) => document.getElementById(id);
const { functions, lines } = JSON.parse(element("passes").textContent);
const steps = () => functions[element("function").selectedIndex].steps;

function listPasses() {
  const list = element("pass");
  const chosen = list.value;
  const filter = element("filter").value.toLowerCase();
  list.replaceChildren();
  steps().forEach((step, index) => {
    if ((step.changed || element("idle").checked) && step.pass.toLowerCase().includes(filter)) {
      const option = new Option(`${index} ${step.pass}${step.changed ? ` (${step.change})` : ""}`, index);
      option.className = step.changed ? "" : "muted";
      list.add(option);
    }
  });
  list.value = chosen;
  if (list.selectedIndex < 0) {
    // The first text has nothing to be compared with.
    list.selectedIndex = list.length > 1 && list.options[0].value === "0" ? 1 : 0;
  }
  showPass();
}

function rowsOf(step) {
  const numbers = element("noise").checked ? step.exactRows : step.rows;
  return Array.from({ length: numbers.length / 3 }, (_, row) => ({
    before: lines[numbers[3 * row]],
    after: lines[numbers[3 * row + 1]],
    same: numbers[3 * row + 2] === 1,
  }));
}

function addCell(row, text, same, change) {
  const cell = row.insertCell();
  cell.textContent = text ?? "";
  if (!same) {
    cell.className = text === undefined ? "blank" : change;
  }
}

function showPass() {
  const step = steps()[element("pass").value];
  const table = element("diff");
  const rows = step ? rowsOf(step) : [];
  const whole = element("whole").checked || rows.every((row) => row.same);
  element("heading").textContent = step
    ? `${step.pass}: ${step.changed ? step.change : "no change"}`
    : "No pass matches";
  table.replaceChildren(table.tHead);
  table.hidden = rows.length === 0;
  let hunk = null;
  rows.forEach((row, index) => {
    if (whole || rows.slice(Math.max(0, index - CONTEXT), index + CONTEXT + 1).some((near) => !near.same)) {
      hunk ??= table.createTBody();
      const shown = hunk.appendChild(document.createElement("tr"));
      addCell(shown, row.before, row.same, "removed");
      addCell(shown, row.after, row.same, "added");
    } else {
      hunk = null;
    }
  });
}

functions.forEach(({ name }) => element("function").add(new Option(name)));
["function", "filter", "idle"].forEach((id) => element(id).addEventListener("input", listPasses));
["pass", "noise", "whole"].forEach((id) => element(id).addEventListener("input", showPass));
listPasses();
