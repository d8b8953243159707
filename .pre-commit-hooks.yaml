# The hooks for https://pre-commit.com; see docs/pre-commit.md.
- id: gpulint
  name: gpulint
  description: Finds GPU buffers that leak or are misused. Builds itself on first use.
  entry: scripts/pre-commit-hook --context .
  language: script
  types_or: [c, c++, cuda]
  require_serial: true
  minimum_pre_commit_version: "2.9.2"

- id: gpulint-system
  name: gpulint
  description: Finds GPU buffers that leak or are misused, with the gpulint that is installed.
  entry: gpulint --context .
  language: system
  types_or: [c, c++, cuda]
  require_serial: true
  minimum_pre_commit_version: "2.9.2"
