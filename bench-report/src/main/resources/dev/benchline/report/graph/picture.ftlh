<#-- Styles are inline, so that a picture looks the same alone and on any page. -->
<#macro box x y width height colour radius stroke="#59636e">
<rect x="${x}" y="${y}" width="${width}" height="${height}" rx="${radius}" style="fill:${colour};stroke:${stroke};opacity:1"/>
</#macro>

<#macro label x y text anchor="middle">
<text x="${x}" y="${y}" text-anchor="${anchor}" style="fill:#111;font:12px monospace">${text}</text>
</#macro>

<#macro draw picture legend=[]>
<#local width = [picture.width, legend?has_content?then(420, 0)]?max>
<#local height = picture.height + (legend?size / 3)?ceiling * 20>
<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" role="img">
<title>${picture.title}</title>
<defs><marker id="arrow" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="7" markerHeight="7" orient="auto"><polygon points="0,0 8,4 0,8" fill="#59636e"/></marker></defs>
<@box 0 0 width height "#fff" 0 "none"/>
<#list picture.clusters as cluster>
<@box cluster.x cluster.y cluster.width cluster.height cluster.colour 4 "#aab"/>
</#list>
<#list picture.edges as edge>
<polyline points="<#list edge as point>${point.x},${point.y} </#list>" fill="none" stroke="#8b949e" marker-end="url(#arrow)"/>
</#list>
<#list picture.clusters as cluster>
<@label cluster.x + 6 cluster.y + 15 cluster.lines[0] "start"/>
</#list>
<#list picture.nodes as node>
<@box node.x node.y node.width node.height node.colour node.role?ends_with("VALUE")?then(14, 3)/>
<#if node.role == "FETCHED_VALUE"><@box node.x + 3 node.y + 3 node.width - 6 node.height - 6 "none" 11/></#if>
<#list node.lines as line>
<@label node.x + node.width / 2 node.y + 16 + line?index * 14 line/>
</#list>
</#list>
<#list legend as key>
<#local x = 12 + key?index % 3 * 135, y = picture.height + (key?index / 3)?floor * 20>
<@box x y 14 14 key.colour 2/><@label x + 20 y + 11 key.text "start"/>
</#list>
</svg>
</#macro>
