<section id="${model.id}">
<@.namespace[model.section.class.simpleName] model.section/>
</section>
