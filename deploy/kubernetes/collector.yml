# An account for the Kubernetes collector, where Seenbefore runs outside the cluster. See docs/collectors.md.
# The Helm chart brings its own.
apiVersion: v1
kind: Namespace
metadata: {name: seenbefore}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: collector, namespace: seenbefore}
---
# Kubernetes fills it with a token that does not expire, and the cluster's CA certificate.
apiVersion: v1
kind: Secret
type: kubernetes.io/service-account-token
metadata:
  name: collector
  namespace: seenbefore
  annotations: {kubernetes.io/service-account.name: collector}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: seenbefore-collector}
rules:
  - {apiGroups: [""], resources: [pods], verbs: [get, list]}
  - {apiGroups: [""], resources: [pods/log, nodes], verbs: [get]}
  - {apiGroups: [""], resources: [events], verbs: [list]}
  - {apiGroups: [apps], resources: [deployments, statefulsets, daemonsets], verbs: [get]}
  - {apiGroups: [apps], resources: [replicasets], verbs: [list]}
  - {apiGroups: [batch], resources: [jobs], verbs: [get]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: seenbefore-collector}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: seenbefore-collector}
subjects:
  - {kind: ServiceAccount, name: collector, namespace: seenbefore}
