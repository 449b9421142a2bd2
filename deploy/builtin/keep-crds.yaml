# Deleting a CRD deletes every object of its kind, and deleting drover-hooks deletes your CronJobs. This makes
# "kubectl delete -k" remove Drover and leave those: kubectl reaches them before it reaches this policy.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: drover-keep-crds
spec:
  matchConstraints:
    objectSelector:
      matchLabels: {app.kubernetes.io/part-of: drover}
    resourceRules:
      - apiGroups: [apiextensions.k8s.io]
        apiVersions: [v1]
        resources: [customresourcedefinitions]
        operations: [DELETE]
      - apiGroups: [""]
        apiVersions: [v1]
        resources: [namespaces]
        resourceNames: [drover-hooks]
        operations: [DELETE]
  validations:
    - reason: Forbidden
      expression: request.resource.resource != 'customresourcedefinitions'
      message: kept, with your objects of this kind. Once Drover is removed, deleting it again deletes them too
    - reason: Forbidden
      expression: request.resource.resource != 'namespaces'
      message: kept, with your hooks in it. Once Drover is removed, deleting it again deletes them too
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: drover-keep-crds
spec:
  policyName: drover-keep-crds
  validationActions: [Deny]
