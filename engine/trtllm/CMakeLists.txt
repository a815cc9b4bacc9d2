target_sources(batchscope_engine PRIVATE
  arrays.cpp
  engine_input.cpp
  engine_rules.cpp
  inspection.cpp
  inventory.cpp
  models.cpp
  names.cpp
  pairing.cpp
  prompts.cpp
  report.cpp
  resolve.cpp
  results.cpp
  scan.cpp
  sidecars.cpp
  spec.cpp
  tree.cpp)
