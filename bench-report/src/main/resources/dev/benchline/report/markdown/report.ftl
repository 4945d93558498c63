<#macro Lead section>
**${md.text(section.text)}**
</#macro>
<#macro Paragraph section>
${md.text(section.text)}
</#macro>
<#macro Facts section>
<#list section.items as item>
- ${md.text(item.label)}: ${md.code(item.text)}
</#list>
</#macro>
<#macro Listing section>
### ${md.text(section.title)}
<#list section.items as item>

${md.code(item.label)}

${md.block(item.text)}
</#list>
</#macro>
<#macro Links section>
<#list section.items as item>${md.link(md.text(item.label), item.text)}<#sep> · </#list>
</#macro>
<#macro Table section>
<#local table = section.withoutPictures()>
### ${md.text(table.title)}

|<#list table.columns as column> ${md.text(column.title)} |</#list>
|<#list table.columns as column>${(column.kind == "NUMBER")?then("---:", "---")}|</#list>
<#list table.rows as row>
|<#list row as cell> ${md.linkedCell(cell, table.columns[cell?index], cell.address(report.seriesUrl))} |</#list>
</#list>
</#macro>
## ${md.text(report.title)}
<#list report.plainSections() as section>

<@.vars[section.class.simpleName] section/>
</#list>
<#list report.warnings>

### Warnings

<#items as warning>
- ${md.text(warning)}
</#items>
</#list>
