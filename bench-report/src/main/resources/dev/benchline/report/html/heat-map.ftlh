<h2>${model.title}</h2>
<div class="scroll" tabindex="0">
<table class="heat">
<thead><tr><th scope="col">Rank</th><#list model.steps as step><th scope="col" class="number">${step}</th></#list></tr></thead>
<tbody>
<#list model.ranks as rank>
<tr><th scope="row">${rank.number}</th><#list rank.cells as cell><td class="number" style="background: color-mix(in srgb, var(--${cell.colour}) ${cell.percent}%, transparent)">${cell.text}</td></#list></tr>
</#list>
</tbody>
</table>
</div>
