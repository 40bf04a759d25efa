apiVersion: v1
kind: List
items:
  - apiVersion: v1
    kind: Secret
    metadata: {name: queue, namespace: orders}
    data: {password: d3Jlbi0zMzkxLWRhdGE=}
  - apiVersion: v1
    kind: Secret
    metadata: {name: cache, namespace: billing}
    stringData: {password: finch-6604-text}
