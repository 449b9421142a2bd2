# Sets Ceph's noout flag on one host before its drain, and clears it after the update. See docs/guides/hooks.md.
apiVersion: batch/v1
kind: CronJob
metadata:
  name: ceph-noout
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
          volumes:
            - {name: ceph, secret: {secretName: ceph}}
          containers:
            - name: noout
              image: quay.io/ceph/ceph:v19
              volumeMounts:
                - {name: ceph, mountPath: /etc/ceph, readOnly: true}
              command:
                - sh
                - -euc
                - |
                  export CEPH_ARGS="--id drover"
                  # Only an AfterUpdate hook has an OUTCOME.
                  if [ -z "${OUTCOME:-}" ]; then action=set-group; else action=unset-group; fi

                  tree=$(ceph --connect-timeout 30 osd crush tree)
                  # Rook writes a name's dots as dashes, and cephadm keeps only its first part.
                  for host in "$NODE_NAME" "$(echo "$NODE_NAME" | tr . -)" "${NODE_NAME%%.*}"; do
                    if echo "$tree" | sed -n 's/.* host \([^ ]*\).*/\1/p' | grep -qxF "$host"; then
                      echo "ceph osd $action noout $host"
                      exec ceph --connect-timeout 30 osd "$action" noout "$host"
                    fi
                  done
                  echo "$NODE_NAME is not a host in the CRUSH map, so there is nothing to do"
