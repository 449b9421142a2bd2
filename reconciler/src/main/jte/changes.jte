@import dev.drover.model.change.Disruption
@import dev.drover.model.kind.ChangeSummary

@param String id
@param String title
@param ChangeSummary summary
@param boolean open

@if(!summary.items().isEmpty())
  <details id="changes-${id}" class="changes" open="${open}">
    <summary>${title} <span class="muted">· ${summary.items().size() + summary.omitted()}</span></summary>
    <ul>
      @for(ChangeSummary.Item item : summary.items())
        <li>
          <span class="verb ${item.verb()}">${item.verb()}</span>
          <div>
            <code>${item.name()}</code>
            @for(String detail : item.details())<p class="muted small">${detail}</p>@endfor
          </div>
          @if(item.disruption() != Disruption.NONE)<span class="tag" title="Disruption">${item.disruption().toString()}</span>@endif
        </li>
      @endfor
    </ul>
    @if(summary.omitted() > 0)<p class="muted small">and ${summary.omitted()} more. The commit's diff, or <code>drover plan</code>, has them all.</p>@endif
  </details>
@endif
