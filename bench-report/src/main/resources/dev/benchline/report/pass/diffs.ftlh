<style>
<#include "diff.css" parse=false>
</style>
<h2>${model.title}</h2>
<#list model.diffs as diff>
<#if diff.label?has_content><h3>${diff.label}</h3></#if>
<table class="diff">
<thead><tr><th scope="col">Base</th><th scope="col">New</th></tr></thead>
<#list diff.hunks as hunk>
<tbody>
<#list hunk as row>
<tr><td<#if !row.same> class="${row.base???then("removed", "blank")}"</#if>>${row.base!}</td><td<#if !row.same> class="${row.head???then("added", "blank")}"</#if>>${row.head!}</td></tr>
</#list>
</tbody>
</#list>
</table>
<#if diff.cut><p class="muted">The rest of this diff is left out.</p></#if>
</#list>
