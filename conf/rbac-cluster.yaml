# The least that secrets_kubernetes needs for a glob, such as '*' or 'team-*'.
#
# The account can read every Secret of the cluster, whatever the glob and the
# selector say. docs/kubernetes.md weighs that; rbac-namespace.yaml grants less.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: flb-redact
rules:
  - {apiGroups: [""], resources: [secrets], verbs: [list, watch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: flb-redact
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: flb-redact}
subjects:
  # The aggregator's own account, which the node agents do not share.
  - {kind: ServiceAccount, name: log-aggregator, namespace: logging}
