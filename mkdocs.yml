site_name: prefect-parsimony
site_dir: build/manual
use_directory_urls: false
theme:
  name: readthedocs
  highlightjs: false  # it would be fetched from another host
hooks: [tools/navigation.py]  # the navigation follows docs/index.md
validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn
