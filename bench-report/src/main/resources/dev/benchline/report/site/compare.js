// Any two revisions, chosen in the page.
"use strict";

start(async () => {
  const catalogue = await load("catalogue");
  const { revisions } = catalogue;
  const ratios = new Ratios(catalogue);
  const form = byId("sides");
  const typed = () => ({ base: form.elements.base.value, new: form.elements.new.value });

  fill(byId("revisions"), revisions.toReversed().map(({ name, subject, date }) => element("option", { value: name }, `${date.slice(0, 10)} ${subject}`)));
  form.onchange = () => address.set(typed());
  byId("swap").onclick = () => address.set({ base: typed().new, new: typed().base });
  // A list offers only what matches the field's text, so the text is selected, ready to be replaced.
  form.addEventListener("focusin", ({ target }) => target.select?.());

  function choose(side, otherwise) {
    const name = address.get(side) || revisions[otherwise]?.id;
    const revision = revisions[findRevision(revisions, name)];
    form.elements[side].value = revision?.name ?? name ?? "";
    fill(byId(`about-${side}`), revision && [revisionLink(revision), ` ${revision.subject} · ${revision.date}`]);
    return findChosenRevision(revisions, name);
  }

  return () => {
    const head = choose("new", revisions.length - 1);
    const base = choose("base", Math.max(0, head - 1));
    // Defaults go into the address, so that it means the same after more runs.
    if (!address.get("base") || !address.get("new")) address.set({ base: revisions[base].id, new: revisions[head].id });
    setTitle(`${revisions[head].name} against ${revisions[base].name}`);
    return ratios.between(base, head);
  };
});
