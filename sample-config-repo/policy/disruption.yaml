# What nodes do, instead of rebooting, when one of these files changes. A folder's entry covers all below it.
# An entry does nothing until a config has such a file, so those for other distributions can stay.
apiVersion: operator.openshift.io/v1
kind: MachineConfiguration
metadata:
  name: cluster
spec:
  nodeDisruptionPolicy:
    files:
      # A setting that you delete keeps its value until the next boot.
      - path: /etc/sysctl.d
        actions: [{type: Restart, restart: {serviceName: systemd-sysctl.service}}]

      # chrony on RHEL, Fedora and OpenShift.
      - path: /etc/chrony.conf
        actions: [{type: Restart, restart: {serviceName: chronyd.service}}]
      # chrony on Debian and Ubuntu: chrony.conf, conf.d and sources.d.
      - path: /etc/chrony
        actions: [{type: Restart, restart: {serviceName: chrony.service}}]

      # containerd reads these at each pull, if config_path in its config.toml names this folder.
      - path: /etc/containerd/certs.d
        actions: [{type: None}]

      # CA certificates on Debian and Ubuntu, whose names must end in .crt. Drover rebuilds the trust store. The container
      # runtime reads it only as it starts, and its containers keep running through a restart.
      - path: /usr/local/share/ca-certificates
        actions: [{type: Restart, restart: {serviceName: containerd.service}}]
      # CA certificates on RHEL, Fedora and OpenShift. Outside OpenShift, Drover runs update-ca-trust in place of the first
      # unit, and restarts the host's own runtime if that is not CRI-O.
      - path: /etc/pki/ca-trust/source/anchors
        actions:
          - {type: Restart, restart: {serviceName: coreos-update-ca-trust.service}}
          - {type: Restart, restart: {serviceName: crio.service}}
