# Runs one pod on the updated node while it is still cordoned, and fails if that pod does. See docs/guides/hooks.md.
apiVersion: batch/v1
kind: CronJob
metadata:
  name: smoke-test
  namespace: drover-hooks
spec:
  suspend: true
  schedule: "@yearly"
  jobTemplate:
    spec:
      backoffLimit: 1
      template:
        spec:
          restartPolicy: Never
          serviceAccountName: smoke-test
          containers:
            - name: smoke-test
              image: docker.io/alpine/kubectl:1.34.1
              command:
                - sh
                - -euc
                - |
                  if [ "$OUTCOME" != succeeded ]; then
                    echo "The update of $NODE_NAME failed, so there is nothing to test"
                    exit 0
                  fi

                  # A pod that names its node needs no scheduler, so the cordon does not keep it off.
                  pod=$(kubectl create --namespace drover-hooks --output name --filename - <<EOF
                  apiVersion: v1
                  kind: Pod
                  metadata: {generateName: smoke-probe-, labels: {app: smoke-probe}}
                  spec:
                    nodeName: "$NODE_NAME"
                    restartPolicy: Never
                    activeDeadlineSeconds: 120
                    automountServiceAccountToken: false
                    tolerations: [{operator: Exists}]
                    containers:
                      - name: probe
                        image: docker.io/library/busybox:1.37
                        command: [nslookup, kubernetes.default.svc.cluster.local]
                  EOF
                  )
                  probe() { kubectl --namespace drover-hooks "$@" "$pod"; }
                  trap 'probe delete --wait=false || true' EXIT
                  trap 'exit 1' TERM

                  for _ in $(seq 130); do
                    phase=$(probe get --output 'jsonpath={.status.phase}')
                    case $phase in Succeeded | Failed) break ;; esac
                    sleep 1
                  done
                  probe logs || true
                  echo "$pod on $NODE_NAME: $phase"
                  [ "$phase" = Succeeded ]
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: smoke-test
  namespace: drover-hooks
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: smoke-test
  namespace: drover-hooks
rules:
  - apiGroups: [""]
    resources: [pods]
    verbs: [create, get, delete]
  - apiGroups: [""]
    resources: [pods/log]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: smoke-test
  namespace: drover-hooks
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: smoke-test}
subjects:
  - {kind: ServiceAccount, name: smoke-test, namespace: drover-hooks}
