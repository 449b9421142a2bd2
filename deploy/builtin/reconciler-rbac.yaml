# What the reconciler needs to be the node controller too.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: drover-reconciler-builtin
rules:
  - apiGroups: [machineconfiguration.openshift.io]
    resources: [machineconfigpools/status]
    verbs: [update, patch]
  - apiGroups: [""]
    resources: [nodes]
    verbs: [patch]
  - apiGroups: [""]
    resources: [pods]
    verbs: [list]
  - apiGroups: [""]
    resources: [pods/eviction]
    verbs: [create]
  # To choose nodes whose pods can be evicted now.
  - apiGroups: [policy]
    resources: [poddisruptionbudgets]
    verbs: [list]
  # To see which nodes hold kured's lock.
  - apiGroups: [apps]
    resources: [daemonsets]
    verbs: [list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: drover-reconciler-builtin
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: drover-reconciler-builtin}
subjects:
  - {kind: ServiceAccount, name: drover-reconciler, namespace: drover-system}
