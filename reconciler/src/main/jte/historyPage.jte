@import dev.drover.reconciler.overview.RolloutView
@import dev.drover.model.text.Text
@import dev.drover.reconciler.overview.Overview
@import dev.drover.reconciler.web.Slice
@import dev.drover.reconciler.web.Tone

@param String root
@param Overview overview
@param String outage
@param Slice<RolloutView> rollouts

@template.layout(root = root, title = "History", tone = Tone.IDLE, repository = overview.repository(), outage = outage, body = @`
  <section id="headline"><h1>History</h1><p class="muted">Drover remembers ${Text.count(rollouts.total(), "rollout")}.</p></section>
  <section id="history" class="card" hidden="${rollouts.items().isEmpty()}">
    @template.history(root, rollouts.items())
    @template.pager(rollouts, "")
  </section>
`)
