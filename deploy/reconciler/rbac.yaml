apiVersion: v1
kind: ServiceAccount
metadata:
  name: drover-reconciler
  namespace: drover-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: drover-reconciler
rules:
  - apiGroups: [drover.dev]
    resources: [configrepositories]
    verbs: [get, list, watch]
  # A webhook reaches the leader as an annotation.
  - apiGroups: [drover.dev]
    resources: [configrepositories]
    resourceNames: [cluster]
    verbs: [patch]
  - apiGroups: [drover.dev]
    resources: [configrepositories/status]
    verbs: [update, patch]
  - apiGroups: [drover.dev]
    resources: [poolrollouts, rolloutpolicies]
    verbs: [get, list, watch, create, update, patch, delete]
  - apiGroups: [machineconfiguration.openshift.io]
    resources: [machineconfigs, machineconfigpools]
    verbs: [get, list, watch, create, update, patch, delete]
  - apiGroups: [operator.openshift.io]
    resources: [machineconfigurations]
    verbs: [get, list, watch, create, update, patch]
  # To see that what Git holds of this kind is in the cluster, before a commit goes green.
  - apiGroups: [sriovnetwork.openshift.io]
    resources: [sriovnetworknodepolicies]
    verbs: [get]
  - apiGroups: [""]
    resources: [nodes]
    verbs: [get, list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: drover-reconciler
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: drover-reconciler}
subjects:
  - {kind: ServiceAccount, name: drover-reconciler, namespace: drover-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: drover-reconciler
  namespace: drover-system
rules:
  - apiGroups: [""]
    resources: [secrets]
    verbs: [get, list, watch]
  # The activity log, and how far each receiver of notifications has got in it.
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [get, list, watch, create, update, patch, delete]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [drover]
    verbs: [get, update, patch]
  # RBAC cannot limit a create by name.
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [create]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: drover-reconciler
  namespace: drover-system
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: drover-reconciler}
subjects:
  - {kind: ServiceAccount, name: drover-reconciler, namespace: drover-system}
---
# Events about cluster-scoped objects live in the default namespace.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: drover-events
  namespace: default
rules:
  - apiGroups: [""]
    resources: [events]
    verbs: [create]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: drover-reconciler
  namespace: default
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: drover-events}
subjects:
  - {kind: ServiceAccount, name: drover-reconciler, namespace: drover-system}
