<style>
<#include "exhibits.css" parse=false>
</style>
<h2>${model.title}</h2>
<div class="hot-lines">
<#list model.sides as side>
<div>
<h3>${side.side}</h3>
<table>
<#list side.rows as row>
<#if row.resumes><tr><th colspan="3" scope="rowgroup">${row.line.file}</th></tr></#if>
<tr class="hotter" style="--heat: ${row.heat?c}"><td class="number muted">${row.line.number?c}</td><td class="number">${row.time}</td><td>${row.line.text}<#if row.line.stall?? && row.heat gt 0><br><span class="muted">waits for ${row.line.stall}</span></#if></td></tr>
<#else>
<tr><td class="muted">No time was measured in this function.</td></tr>
</#list>
</table>
</div>
</#list>
</div>
