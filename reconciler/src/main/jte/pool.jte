@import dev.drover.model.kind.PoolRollout
@import dev.drover.model.text.Text
@import dev.drover.reconciler.overview.Obstacle
@import dev.drover.reconciler.overview.RolloutView
@import dev.drover.reconciler.overview.RunningConfig
@import dev.drover.reconciler.overview.Words
@import dev.drover.reconciler.web.Page
@import dev.drover.reconciler.web.PoolCard
@import dev.drover.reconciler.web.Tone

@param Page page
@param PoolCard card

!{String root = page.root();}
<section id="pool-${card.name()}" class="card pool">
  <div class="title">
    <h2>${card.name()}</h2>
    @template.badge(card.tone(), card.state())
    @if(card.progress() != null)
      <p class="count">@if(card.progress().nodes().isEmpty())no nodes @else<strong>${card.progress().counts().updated()}</strong> of ${card.progress().counts().nodes()} updated@if(card.progress().counts().skipped() > 0), ${card.progress().counts().skipped()} skipped@endif@endif</p>
    @endif
  </div>
  @if(!card.description().isEmpty())<p>${card.description()}</p>@endif
  @if(card.rollout() != null)
    !{RolloutView rollout = card.rollout();}
    <ul id="facts-${card.name()}" class="facts">
      <li>${rollout.revert() ? "Revert" : "Rollout"} <b>${rollout.name()}</b></li>
      <li>Commit @template.commitLink(root, rollout.commit())</li>
      <li>Disruption <b>${rollout.disruption().toString()}</b></li>
      @if(card.progress() != null)<li>At most <b>${card.progress().maxUnavailable()}</b> at a time</li>@endif
      @if(card.progress() != null && card.progress().estimate().isPresent())<li>Takes <b>${card.progress().estimate().get()}</b>${rollout.startedAt() == null ? "" : " more"}</li>@endif
      @for(String steering : rollout.steering())<li>${steering}</li>@endfor
      @if(rollout.finishedAt() != null)
        <li>Ended @template.time(rollout.finishedAt())</li>
      @elseif(rollout.startedAt() != null)
        <li>Started @template.time(rollout.startedAt())</li>
      @endif
    </ul>
  @endif
  @if(!card.running().isEmpty())
    <dl id="running-${card.name()}" class="running">
      <dt>Runs now</dt>
      <dd>
        @for(RunningConfig group : card.running())
          <p>@if(group.commit() == null)${group.words()}@else @template.commitLink(root, group.commit()) ${group.subject()}@endif <span class="muted">· ${Text.count(group.nodes(), "node")}</span></p>
        @endfor
      </dd>
    </dl>
  @endif
  @if(card.progress() != null)
    @for(RolloutView reboot : card.progress().reboots())
      <p id="reboot-${reboot.name()}">@template.badge(Tone.of(reboot.phase()), reboot.name()) ${reboot.subject()} <span class="muted">· @if(!reboot.author().isEmpty())by ${reboot.author()} · @endif${reboot.progress().summary()}</span></p>
    @endfor
    @for(Obstacle obstacle : card.progress().obstacles())
      !{Tone tone = obstacle.failure() ? Tone.BAD : Tone.HELD;}
      <div id="hold-${card.name()}-${obstacle.rollout()}-${obstacle.rule()}" class="callout ${tone.toString()}">
        @template.icon(tone)
        <dl>
          <dt>${obstacle.failure() ? "Failed" : "Held by"}</dt>
          <dd><strong>${obstacle.rule()}</strong>@if(obstacle.rollout() != null) <span class="muted">· rollout ${obstacle.rollout()}</span>@endif</dd>
          <dt>Why</dt><dd>${obstacle.message()}</dd>
          @if(obstacle.until() != null)<dt>Until</dt><dd>${Words.time(obstacle.until())} <span class="muted scripted">· @template.time(obstacle.until())</span></dd>@endif
          @if(!obstacle.advice().isEmpty())<dt>${obstacle.failure() ? "To mend" : "To lift"}</dt><dd>@template.advice(card.advice(obstacle))</dd>@endif
        </dl>
      </div>
    @endfor
    @if(!card.progress().blocked().isEmpty())
      <div id="blocked-${card.name()}" class="callout idle">
        @template.icon(Tone.HELD)
        <div>
          <p><b>These drains will wait</b></p>
          @for(var blocked : card.progress().blocked())<p>@template.nodeLink(root, blocked.node()): PodDisruptionBudget ${blocked.budget()} holds pod ${blocked.pod()}</p>@endfor
        </div>
      </div>
    @endif
  @endif
  @if(card.rollout() != null)
    !{boolean open = page.isAboutCommit() || card.rollout().phase() == PoolRollout.Phase.HELD;}
    @template.changes(card.rollout().name(), "Changes", card.rollout().summary(), open)
  @endif
  @if(card.next() != null)
    <p id="next-${card.name()}">Next: rollout <b>${card.next().name()}</b>, @template.commitLink(root, card.next().commit()) ${card.next().subject()}</p>
    @template.changes(card.next().name(), "Changes of " + card.next().name(), card.next().summary(), true)
  @endif
  @if(card.observed() != null)@template.changes(card.name(), "Would change", card.observed(), true)@endif
  @if(card.preview() != null)@template.preview(root, card.preview())@endif
  @if(!card.reached().isEmpty())
    <div id="reached-${card.name()}" class="part">
      <h3>Reached ${card.reached().size()} of ${Text.count(card.rollout().progress().nodes(), "node")}</h3>
      @template.nodeNames(root, "more-reached-" + card.name(), card.reached())
    </div>
  @endif
  @if(card.progress() != null && !card.progress().nodes().isEmpty())
    <div id="nodes-${card.name()}" class="part">@template.nodes(root, card.progress())</div>
  @endif
</section>
