@import dev.drover.model.kind.CommitReport
@import dev.drover.model.kind.Condition
@import dev.drover.reconciler.overview.StrayNode
@import dev.drover.reconciler.web.Page
@import dev.drover.reconciler.web.PoolCard
@import dev.drover.reconciler.web.Tone
@import java.util.List

@param Page page
@param String outage

@template.layout(root = page.root(), title = page.title(), tone = page.tone(), repository = page.overview().repository(), outage = outage, home = !page.isAboutCommit(), body = @`
  @template.headline(tone = page.tone(), body = @`
    @if(page.commit() != null)
      !{CommitReport commit = page.commit();}
      <h1>${commit.subject()}</h1>
      <p><strong class="verdict">${commit.state().toString()}</strong> ${commit.description()}</p>
      <p class="muted small">
        Commit @template.commitLink(page.root(), commit.commit()) @if(!commit.author().isEmpty())by <b>${commit.author()}</b> @endif· seen @template.time(commit.seenAt())
        @template.forgeLink(page.overview().repository(), commit.commit())
        @if(page.newerHead() != null)· the branch has moved on to @template.commitLink(page.root(), page.newerHead())@endif
      </p>
    @elseif(page.overview().repository() == null)
      <h1>No repository</h1>
      <p>Create the ConfigRepository named <code>cluster</code> to have Drover follow one.</p>
    @else
      <h1>No commit yet</h1>
      <p>Drover has not read the branch so far.</p>
    @endif
  `)

  <div id="faults" class="stack">
    @if(!page.note().isEmpty())<div class="callout idle">@template.icon(Tone.IDLE)<p>${page.note()}</p></div>@endif
    @if(page.observing())
      <div class="callout idle">@template.icon(Tone.IDLE)<p><strong>Observing.</strong> Drover reports what it would do, and changes no host.</p></div>
    @endif
    @for(Condition fault : page.faults())
      <div class="callout bad">@template.icon(Tone.BAD)<p><strong>${fault.reason()}</strong> ${fault.message()} <span class="muted">· ${fault.type()} turned false @template.time(fault.lastTransitionTime())</span></p></div>
    @endfor
  </div>

  <div id="columns" class="columns">
    <div class="stack">
      @if(page.commit() != null && !page.commit().errors().first().isEmpty())@template.errors(page.commit().errors())@endif
      @for(PoolCard card : page.cards())
        @template.pool(page, card)
      @endfor
      !{List<StrayNode> strays = page.observing() ? List.of() : page.overview().strayNodes();}
      <section id="strays" class="card" hidden="${strays.isEmpty()}">
        <h2>Nodes that no pool updates</h2>
        <table class="rows">
          @for(StrayNode node : Page.first(strays))
            <tr><th scope="row">@template.nodeLink(page.root(), node.name())</th><td class="wide">${node.explanation()}</td></tr>
          @endfor
        </table>
        @if(strays.size() > Page.ROWS)<p class="small"><a class="link" href="${page.root()}nodes">and ${strays.size() - Page.ROWS} more</a></p>@endif
      </section>
      <section id="history" class="card" hidden="${page.overview().history().isEmpty()}">
        <h2>History</h2>
        @template.history(page.root(), Page.first(page.overview().history()))
        @if(page.overview().history().size() > Page.ROWS)<p class="small"><a class="link" href="${page.root()}history">All ${page.overview().history().size()} rollouts</a></p>@endif
      </section>
    </div>
    <aside class="stack">
      @template.timeline(page.timeline())
      @template.commits(page.root(), page.recentCommits())
    </aside>
  </div>
`)
