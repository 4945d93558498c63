<#import "picture.ftlh" as pictures>
<style>
.legend { display: flex; flex-wrap: wrap; gap: 0.2rem 1rem; padding: 0; list-style: none; font-size: 0.85rem; }
.legend span { display: inline-block; width: 0.9em; height: 0.9em; margin-right: 0.3em; border: 1px solid var(--muted); vertical-align: -0.1em; }
.exhibit summary { margin: 0.5rem 0; font: 600 0.85rem ui-monospace, monospace; cursor: pointer; overflow-wrap: anywhere; }
.exhibit div { display: flex; gap: 1.5rem; align-items: start; overflow-x: auto; }
.exhibit figure { margin: 0; }
@media (prefers-color-scheme: dark) {
  .exhibit figure svg, .legend span { filter: invert(0.92) hue-rotate(180deg); }
}
@media (max-width: 46rem) {
  .exhibit div { flex-direction: column; }
}
</style>
<h2>${model.title}</h2>
<ul class="legend"><#list model.legend as key><li><span style="background:${key.colour}"></span>${key.text}</li></#list></ul>
<#list model.exhibits as exhibit>
<details class="exhibit"<#if exhibit.open> open</#if>>
<summary>${exhibit.label}</summary>
<div tabindex="0">
<#list exhibit.pictures as picture>
<figure><#if exhibit.pictures?size gt 1><figcaption class="muted">${picture.title}</figcaption></#if><@pictures.draw picture/></figure>
<#else>
<p class="muted">Too large to draw; the tables have its ops.</p>
</#list>
</div>
</details>
</#list>
