<#import "picture.ftlh" as pictures>
<@pictures.draw picture legend/>
