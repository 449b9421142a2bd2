# For the Prometheus Operator. See docs/monitoring.md for a plain Prometheus.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: drover-system
resources:
  - alerts.yaml
  - service-monitor.yaml
# Grafana's sidecar finds dashboards by this label.
configMapGenerator:
  - name: drover-dashboard
    files: [drover.json=dashboard.json]
    options:
      disableNameSuffixHash: true
      labels: {grafana_dashboard: "1"}
