@import dev.drover.reconciler.overview.NodeUpdateView
@import dev.drover.reconciler.overview.Overview
@import dev.drover.reconciler.overview.Words
@import dev.drover.reconciler.web.NodePage
@import dev.drover.reconciler.web.Tone

@param String root
@param Overview overview
@param String outage
@param NodePage page

@template.layout(root = root, title = page.name(), tone = page.tone(), repository = overview.repository(), outage = outage, body = @`
  @template.headline(tone = page.tone(), body = @`
    <h1>${page.name()}</h1>
    @if(page.node() == null)
      <p>${page.whereabouts()}</p>
    @else
      <p><strong class="verdict">${page.node().stage().toString()}</strong> ${String.join(" · ", page.node().remarks())}</p>
      <p class="muted small">
        Pool <a class="link" href="${root}#pool-${page.pool().name()}">${page.pool().name()}</a>
        @if(page.node().since() != null)· began @template.time(page.node().since())@endif
      </p>
    @endif
  `)
  @if(page.preview() != null)
    <section id="preview" class="card">
      <h2>With the change that is waiting, it ${page.preview().phrase()}</h2>
      @template.previewResult(page.preview())
    </section>
  @endif
  <section id="updates" class="card">
    <h2>Updates</h2>
    @if(page.updates() == null)
      <p class="muted">Drover cannot read its activity log just now.</p>
    @elseif(page.updates().isEmpty())
      <p class="muted">Drover has recorded no update of this node.</p>
    @else
      <ol class="entries">
        @for(NodeUpdateView update : page.updates())
          <li id="update-${update.finishedAt().toEpochMilli()}-${update.rollout()}">
            @template.icon(update.failed() ? Tone.BAD : Tone.GOOD)
            <div>
              <p><b>${update.outcome()}</b> · @if(update.commit() != null || update.subject().isEmpty())@template.commitLink(root, update.commit()) @endif${update.subject()}</p>
              @if(!update.reason().isEmpty())<p>${update.reason()}</p>@endif
              <ul class="facts">
                <li>@template.time(update.finishedAt())</li>
                @if(update.took().isPresent())<li>took ${Words.span(update.took().get())}</li>@endif
                @if(!update.author().isEmpty())<li>by <b>${update.author()}</b></li>@endif
                @for(String steering : update.steering())<li>${steering}</li>@endfor
                @if(update.rollout() != null)<li>rollout ${update.rollout()} (${update.disruption().toString()})@if(update.commit() != null)@template.forgeLink(overview.repository(), update.commit())@endif</li>@endif
              </ul>
              @for(String change : update.changes())<p class="small"><code>${change}</code></p>@endfor
            </div>
          </li>
        @endfor
      </ol>
    @endif
  </section>
`)
