# Both replicas report the same state, so each rule folds them into one series.
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: drover
spec:
  groups:
    - name: drover
      rules:
        - alert: DroverRolloutFailed
          expr: max by (pool) (drover_pool_state{state="Failed"}) == 1
          for: 2m
          labels: {severity: warning}
          annotations:
            summary: Pool {{ $labels.pool }} has failed.
            description: Run `drover status {{ $labels.pool }}` for the cause. Push a fix or a revert, or run `drover retry {{ $labels.pool }}`.

        - alert: DroverBlocksUpgrade
          expr: max(drover_upgrade_blocked) == 1
          for: 5m
          labels: {severity: warning}
          annotations:
            summary: A failed or soaking rollout keeps its pool paused, and the cluster upgrade waits for it.
            description: Run `drover status` for the pool, and for how to let the upgrade go on.

        # The wait keeps a rollout that has just left a long hold from counting as stalled.
        - alert: DroverRolloutStalled
          expr: time() - max by (pool) (drover_rollout_last_progress_timestamp_seconds) > 15 * 60
          for: 45m
          labels: {severity: warning}
          annotations:
            summary: No node of pool {{ $labels.pool }} has finished for {{ $value | humanizeDuration }}, and no rule holds it.
            description: Run `drover status {{ $labels.pool }}`. Look for a blocked drain, or for nodes that use up maxUnavailable.

        # A day for a hold that needs a person; a week for one that ends by itself, such as a window.
        - alert: DroverRolloutHeldLong
          expr: |
            time() - max by (pool) (drover_rollout_held_since_timestamp_seconds) > 7 * 86400
            or (
              time() - max by (pool) (drover_rollout_held_since_timestamp_seconds) > 86400
              unless on (pool) drover_rollout_held_until_timestamp_seconds
            )
          for: 15m
          labels: {severity: warning}
          annotations:
            summary: A rollout of pool {{ $labels.pool }} has been held for {{ $value | humanizeDuration }}.
            description: Run `drover status {{ $labels.pool }}` to see the rule, and how to lift it.

        - alert: DroverConfigDrift
          expr: max by (pool, path) (drover_path_drifted_nodes) > 0
          for: 5m
          labels: {severity: warning}
          annotations:
            summary: "{{ $labels.path }} differs from its config on {{ $value }} node(s) of pool {{ $labels.pool }}."
            description: "Run `drover status {{ $labels.pool }}` for the nodes. Put the change in Git, undo it, or set `drift: Repair`."

        - alert: DroverSourceUnreachable
          expr: max(drover_repository_condition{type="SourceReady"}) == 0
          for: 15m
          labels: {severity: warning}
          annotations:
            summary: Drover cannot fetch its Git repository.
            description: Nodes keep the last good config. Run `drover status` for the cause.

        - alert: DroverConfigInvalid
          expr: max(drover_repository_condition{type="ConfigValid"}) == 0
          for: 1h
          labels: {severity: warning}
          annotations:
            summary: The head of Drover's branch cannot be applied.
            description: Nodes keep the last good config. Run `drover status` for the cause.

        - alert: DroverNotificationsFailing
          expr: max(drover_repository_condition{type="NotificationsSent"}) == 0
          for: 15m
          labels: {severity: warning}
          annotations:
            summary: A receiver is not getting Drover's notifications.
            description: Rollouts go on, and the messages are sent once it is back. Run `drover status` for the cause.

        # Without a leader the cluster's state stands still, and the rules above say nothing new.
        - alert: DroverHasNoLeader
          expr: absent(drover_leader == 1)
          for: 10m
          labels: {severity: warning}
          annotations:
            summary: No Drover reconciler is leading.
            description: No commit is applied and no rollout moves. Check the pods in drover-system.
