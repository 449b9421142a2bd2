@import dev.drover.model.kind.CommitReport
@import dev.drover.reconciler.web.Tone
@import java.util.List

@param String root
@param List<CommitReport> commits

<section id="commits" class="card" hidden="${commits.isEmpty()}">
  <h2>Commits</h2>
  <ol class="commits">
    @for(CommitReport commit : commits)
      <li id="commit-${commit.commit()}-${commit.seenAt().toEpochMilli()}">
        @template.icon(Tone.of(commit.state()))
        <div><a href="${root}commits/${commit.commit()}">${commit.subject()}</a>
        <p class="muted small">@template.commitLink(root, commit.commit()) · @if(!commit.author().isEmpty())${commit.author()} · @endif${commit.state().toString()} · @template.time(commit.seenAt())</p></div>
      </li>
    @endfor
  </ol>
</section>
