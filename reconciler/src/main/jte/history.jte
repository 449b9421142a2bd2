@import dev.drover.reconciler.overview.RolloutView
@import dev.drover.reconciler.overview.Words
@import dev.drover.reconciler.web.Tone
@import java.util.List

@param String root
@param List<RolloutView> rollouts

<div class="scroll">
  <table class="rows">
    <thead><tr><th>Rollout</th><th>Phase</th><th>Commit</th><th>Disruption</th><th>Nodes</th><th>Took</th><th>Asked for</th></tr></thead>
    @for(RolloutView rollout : rollouts)
      <tbody id="rollout-${rollout.name()}">
        <tr class="brief">
          <th scope="row">${rollout.name()}</th>
          <td>@template.badge(Tone.of(rollout.phase()), rollout.phase().toString())</td>
          <td>@template.commitLink(root, rollout.commit())</td>
          <td>${rollout.disruption().toString()}</td>
          <td>${rollout.progress().updated()}/${rollout.progress().nodes()}</td>
          <td>${rollout.took().map(Words::span).orElse("")}</td>
          <td class="muted">@template.time(rollout.requestedAt())</td>
        </tr>
        @if(!rollout.subject().isEmpty())<tr class="remarks"><td></td><td colspan="6">${rollout.subject()}@if(!rollout.author().isEmpty()) · by ${rollout.author()}@endif</td></tr>@endif
        @if(!rollout.remarks().isEmpty())<tr class="remarks"><td></td><td colspan="6">${String.join(" · ", rollout.remarks())}</td></tr>@endif
      </tbody>
    @endfor
  </table>
</div>
