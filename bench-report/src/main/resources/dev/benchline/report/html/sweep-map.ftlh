<h2>${model.title}</h2>
<#if model.caption?has_content><p class="muted">${model.caption}</p></#if>
<div class="scroll" tabindex="0">
<table class="heat">
<thead><tr><th scope="col">${model.corner}</th><#list model.columns as column><th scope="col" class="number">${column}</th></#list></tr></thead>
<tbody>
<#list model.rows as value, cells>
<tr><th scope="row">${value}</th><#list cells as cell><td class="number" style="background: color-mix(in srgb, var(--bad) ${(cell.heat / 2)?round?c}%, transparent)"><#if cell.winner><b>★ ${cell.text}</b><#else>${cell.text}</#if></td></#list></tr>
</#list>
</tbody>
</table>
</div>
