# Time servers. A change restarts chronyd and reboots nothing: see policy/disruption.yaml.
# The spec is written once, and both roles get it. On Debian and Ubuntu, the path is /etc/chrony/chrony.conf.
apiVersion: v1
kind: List
items:
  - apiVersion: machineconfiguration.openshift.io/v1
    kind: MachineConfig
    metadata:
      name: 50-master-time
      labels:
        machineconfiguration.openshift.io/role: master
    spec: &every-node
      config:
        ignition:
          version: 3.4.0
        storage:
          files:
            - path: /etc/chrony.conf
              mode: 0644
              overwrite: true
              contents:
                source: "data:,\
                  server%20ntp1.example.com%20iburst%0A\
                  server%20ntp2.example.com%20iburst%0A\
                  driftfile%20/var/lib/chrony/drift%0A\
                  makestep%201.0%203%0A\
                  rtcsync%0A"
  - apiVersion: machineconfiguration.openshift.io/v1
    kind: MachineConfig
    metadata:
      name: 50-worker-time
      labels:
        machineconfiguration.openshift.io/role: worker
    spec: *every-node
