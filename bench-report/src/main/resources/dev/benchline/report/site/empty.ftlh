<#import "layout.ftlh" as layout>
<#import "/html/sections.ftlh" as sections>
<@layout.page title="Overview" section="index">
<h1>No history yet</h1>
<p>The site shows the runs of the main branch, and there are none. Measure a commit, or bring in the results of another tool:</p>
<pre>benchline run benchmarks
benchline record results.json</pre>
<p>Then run <code>benchline site</code> again. Runs of uncommitted changes and of other branches are left out; <code>--branch</code> and <code>--store</code> choose another history.</p>
<#if comparisons?has_content><p><a href="explanations.html">${layout.count(comparisons?size, "paired comparison")}</a> can be read already.</p></#if>
<@sections.warnings warnings/>
</@layout.page>
