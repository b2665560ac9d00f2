load_from:
  - python_module:
      module_name: ids_pipeline.definitions
      location_name: ids_pipeline
