<#import "layout.ftlh" as layout>
<@layout.page title="Explanations" section="explanations">
<h1>Explanations</h1>
<p class="byline">Comparisons that were measured in pairs, newest first, with the evidence that was captured for them.</p>
<#list comparisons as comparison>
<section class="card">
<div class="card-head"><h3><a href="${comparison.address}">${comparison.title}</a></h3><span class="muted">${comparison.date}</span></div>
<div class="padded"><@layout.findings comparison/></div>
</section>
<#else>
<p class="card empty">None yet. <code>benchline ab PATH --base rev=REV --new rev=REV --explain</code> makes one.</p>
</#list>
</@layout.page>
