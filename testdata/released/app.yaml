smtp:
  password: 0123456789012
  note: |
    stork-4410-line
---
second: ibis-8852-doc
