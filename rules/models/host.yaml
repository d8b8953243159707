# `--model host`: report plain host memory like any other buffer.
version: 1
enabled: false

families:
  host: {quiet: false}
  host-object: {quiet: false}
  host-array: {quiet: false}
  host-aligned: {quiet: false}
