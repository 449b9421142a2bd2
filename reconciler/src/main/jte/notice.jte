@import dev.drover.reconciler.overview.Overview
@import dev.drover.reconciler.web.Page
@import dev.drover.reconciler.web.Tone

@param String root
@param String title
@param String message
@param Overview overview = null

!{var repository = overview == null ? null : overview.repository();}
@template.layout(root = root, title = title, tone = Tone.IDLE, repository = repository, body = @`
  @template.headline(tone = Tone.IDLE, body = @`<h1>${title}</h1><p>${message}</p><p><a class="link" href="${root}">See what the cluster runs now</a></p>`)
  @if(overview != null)@template.commits(root, Page.first(overview.commits()))@endif
`)
