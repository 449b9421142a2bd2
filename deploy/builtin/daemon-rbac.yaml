# A daemon is this ServiceAccount or, with a client certificate, the user drover:daemon:NODE in the group drover:daemons.
# RBAC cannot say "its own node": daemon-admission.yaml does.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: drover-daemon
  namespace: drover-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: drover-daemon
rules:
  - apiGroups: [""]
    resources: [nodes]
    verbs: [get, list, watch, patch]
  - apiGroups: [machineconfiguration.openshift.io]
    resources: [machineconfigs]
    verbs: [get]
  - apiGroups: [operator.openshift.io]
    resources: [machineconfigurations]
    resourceNames: [cluster]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: drover-daemon
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: drover-daemon}
subjects:
  - {kind: ServiceAccount, name: drover-daemon, namespace: drover-system}
  - {kind: Group, name: "drover:daemons", apiGroup: rbac.authorization.k8s.io}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: drover-daemon
  namespace: default
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: drover-events}
subjects:
  - {kind: ServiceAccount, name: drover-daemon, namespace: drover-system}
  - {kind: Group, name: "drover:daemons", apiGroup: rbac.authorization.k8s.io}
---
# The reconciler notes outages on its Lease. By them a daemon tells an outage from a change that has cut its node off.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: drover-daemon
  namespace: drover-system
rules:
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [drover]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: drover-daemon
  namespace: drover-system
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: drover-daemon}
subjects:
  - {kind: ServiceAccount, name: drover-daemon, namespace: drover-system}
  - {kind: Group, name: "drover:daemons", apiGroup: rbac.authorization.k8s.io}
