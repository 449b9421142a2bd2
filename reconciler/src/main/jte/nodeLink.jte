@param String root
@param String name
<a href="${root}nodes/${name}">${name}</a>
