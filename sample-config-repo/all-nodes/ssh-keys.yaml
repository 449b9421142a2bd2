# Who may log in as core. Put your own keys here; this one's private half was thrown away.
# A change disrupts nothing. The spec is written once, and both roles get it.
apiVersion: v1
kind: List
items:
  - apiVersion: machineconfiguration.openshift.io/v1
    kind: MachineConfig
    metadata:
      name: 50-master-ssh-keys
      labels:
        machineconfiguration.openshift.io/role: master
    spec: &every-node
      config:
        ignition:
          version: 3.4.0
        passwd:
          users:
            - name: core
              sshAuthorizedKeys:
                - ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIMLuY/xdpNsLW1A++odxgUsMlJaJQ45TcRFDGDWJInxb on-call@example.com
  - apiVersion: machineconfiguration.openshift.io/v1
    kind: MachineConfig
    metadata:
      name: 50-worker-ssh-keys
      labels:
        machineconfiguration.openshift.io/role: worker
    spec: *every-node
