# The least that secrets_kubernetes needs for a namespace that it names in full.
# Apply it in each:  kubectl apply -n orders -f rbac-namespace.yaml
#
# The account can read every Secret there, whatever the selector says.
# docs/kubernetes.md weighs that.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: flb-redact
rules:
  - apiGroups: [""]
    resources: [secrets]
    verbs: [list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: flb-redact
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: flb-redact
subjects:
  # The aggregator's own account, which the node agents do not share.
  - kind: ServiceAccount
    name: log-aggregator
    namespace: logging
