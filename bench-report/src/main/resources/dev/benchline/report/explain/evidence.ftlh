<h2>${model.title}</h2>
<ol>
<#list model.entries as entry>
<li><p>${entry.evidence.text} <span class="muted">(${entry.evidence.kind}<#if entry.share?has_content>, ${entry.share}</#if>)</span><#list entry.links><br><#items as link><a href="#${link.text}">${link.label}</a><#sep> · </#items></#list></p></li>
</#list>
</ol>
