rules:
  idiomatic:
    # One folder of small packages reads better than a folder for each.
    directory-package-mismatch:
      level: ignore
  imports:
    # The sidecar supplies these.
    unresolved-reference:
      level: error
      except-paths: [data.config, data.config.*, data.config.observe.*, data.site, data.site.*]
  performance:
    with-outside-test-context:
      level: error
      ignore: { files: ["*_test.rego"] }
  style:
    external-reference:
      level: error
      ignore: { files: ["*_test.rego"] }
