<#function share table>
  <#return (table.rows?size < table.total)?then(" (${table.rows?size} of ${table.total})", "")>
</#function>
<#macro rows table>
<#list table.rows>

${table.header}
<#items as row>
${row}
</#items>
</#list>
</#macro>
<#assign subject = commit?has_content?then(commit, "This change")>
<#assign onBranch = baseBranch?has_content?then(" on " + baseBranch, "")>
<#assign sides = base?has_content?then("${subject} against ${base}${onBranch}", "${subject} had nothing to compare with${onBranch}")>
<#assign warned = (warnings == 0)?then("", "${warnings} warning${(warnings == 1)?then('', 's')}")>
<#assign links = [fullReport, build, warned]?filter(part -> part?has_content)?sequence>
### ${mark} ${title}: ${verdict}${missingShards?has_content?then(" (${missingShards})", "")}
<#if !tables?has_content>
${([sides] + links)?join(" · ")}
<#else>
${sides}
<#list explanations as explanation>

> ${explanation}
<#list hunks[explanation?index] as hunk>

${hunk}
</#list>
</#list>
<#list tables as table>

**${table.title}**${share(table)}
<@rows table/>
</#list>
<#list variants as table>

<details><summary>Variants</summary>

**${table.title}**${share(table)}
<@rows table/>

</details>
</#list>
<#if level?has_content>

Intervals: ${level}.
</#if>
<#if suspected>

*Suspected* means that the sides were measured at different moments, or too few times, so the machine may be the cause.
</#if>
<#if dropped gt 0>

Left out to fit the size limit: ${dropped} row${(dropped == 1)?then("", "s")}.
</#if>
<#if links?has_content>

${links?join(" · ")}
</#if>
</#if>
