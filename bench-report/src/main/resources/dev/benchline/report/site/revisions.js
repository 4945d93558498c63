// Finding and naming the revisions of the catalogue.
/* exported revisionLink, findRevision, findOptionalRevision, spanOf, placeOf */
"use strict";

function revisionLink(revision) {
  return element("a", { class: "revision", href: addressOf("commit", { rev: revision.id }) }, revision.name);
}

/** The position of the revision that an id, its start, a tag or a branch names. Throws a Notice if there is not just one. */
function findRevision({ revisions, names }, typed) {
  if (!revisions.length) throw new Notice("History is empty.");
  const name = typed.trim();
  const commit = names.find(([known]) => [known, `origin/${known}`].includes(name))?.[1];
  const exact = [typed, name, commit].map((id) => revisions.findIndex((one) => one.id === id)).find((at) => at >= 0);
  if (exact !== undefined) return exact;
  if (commit) throw new Notice(`"${name}" is commit ${commit.slice(0, 8)}, which has no results on the main line.`);
  const similar = revisions.filter((one) => name && one.id !== one.name && one.id.startsWith(name.toLowerCase()));
  if (similar.length === 1) return revisions.indexOf(similar[0]);
  throw new Notice(
    similar.length
      ? `${similar.length} commits start with "${name}". Type more of the id.`
      : `"${name}" names no revision that has results on the main line.`,
  );
}

/** The position that a parameter of the address names, for a view that can do without it; else undefined. */
function findOptionalRevision(catalogue, parameter) {
  try {
    return address.get(parameter) === null ? undefined : findRevision(catalogue, address.get(parameter));
  } catch (notice) {
    remarks.add(notice.message);
    return undefined;
  }
}

/** How many revisions lie after one, up to another, measured or not. */
function spanOf(revisions, from, to) {
  const number = revisions[to].position - revisions[from].position;
  return { number, words: count(number, revisions[from].date.startsWith("committed") ? "commit" : "revision") };
}

/** Where a step or a drift lies. It names a commit only if no other can be the cause. */
function placeOf(revisions, { from, to, drift }) {
  const { number, words } = spanOf(revisions, from, to);
  const range = [revisionLink(revisions[from]), "..", revisionLink(revisions[to])];
  if (drift) return [`drift over ${words}, `, range];
  return number > 1 ? [`in one of these ${words}: `, range] : ["at ", revisionLink(revisions[to])];
}
