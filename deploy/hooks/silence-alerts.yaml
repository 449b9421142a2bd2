# Silences one node's alerts before its drain, and ends the silence after the update. See docs/guides/hooks.md.
apiVersion: batch/v1
kind: CronJob
metadata:
  name: silence-alerts
  namespace: drover-hooks
spec:
  suspend: true
  schedule: "@yearly"
  jobTemplate:
    spec:
      backoffLimit: 3
      template:
        spec:
          restartPolicy: Never
          automountServiceAccountToken: false
          containers:
            - name: silence
              image: quay.io/prometheus/alertmanager:v0.25.0
              env:
                - {name: ALERTMANAGER_URL, value: "http://alertmanager-operated.monitoring:9093"}
                # The label of your alerts that holds the node's name.
                - {name: NODE_LABEL, value: node}
              command:
                - sh
                - -euc
                - |
                  node="$NODE_LABEL=\"$NODE_NAME\""
                  silence() { amtool --alertmanager.url="$ALERTMANAGER_URL" --no-version-check silence "$@"; }
                  add() { silence add --author=drover --duration="$1" --comment="Update of pool $POOL to commit $COMMIT" "$node"; }

                  earlier=$(silence query --quiet --created-by=drover "$node")
                  # Only an AfterUpdate hook has an OUTCOME.
                  case ${OUTCOME:-} in
                    "") add 1h ;;
                    succeeded) add 5m ;; # until the node's pods are back, and its alerts have cleared
                    failed) ;;           # someone should hear of it now
                  esac
                  for id in $earlier; do silence expire "$id"; done
