version: 1
flags: -DGPU -I"third party" -std=c11
compile-commands: build
cuda-path: none
exclude: [vendor/, "**/*_gen.c", "!keep_gen.c"]
select: [leak, release]
ignore: churn-in-loop
levels:
  never-freed: error
  leak: note
per-path-ignores:
  src/**/old: [overwritten, move]
baseline: known.yaml
strict: true
notes: false
