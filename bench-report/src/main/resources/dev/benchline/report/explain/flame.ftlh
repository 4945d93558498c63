<style>
<#include "exhibits.css" parse=false>
</style>
<h2>${model.title}</h2>
<p class="muted">Each function stands under its caller, and is as wide as its time on the new side. Red ones spend more time in their own code than on the base, and green ones less.</p>
<div class="flame" style="--depth: ${model.depth?c}">
<#list model.boxes as box>
<div tabindex="0" class="${(box.heat < 0)?then("cooler", "hotter")}" style="--depth: ${box.depth?c}; --heat: ${box.heat?abs?c}; left: ${((box.left * 100)?round / 100)?c}%; width: ${((box.width * 100)?round / 100)?c}%" title="${box.function}: ${box.times}"><span>${box.function} <i>${box.times}</i></span></div>
</#list>
</div>
