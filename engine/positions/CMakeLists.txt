target_sources(batchscope_engine PRIVATE
  check.cpp
  choose_model.cpp
  comparison.cpp
  compute.cpp
  expansion.cpp
  grids.cpp
  model.cpp
  model_config.cpp
  positions_view.cpp
  prompt.cpp
  prompt_rules.cpp
  side_rules.cpp
  typed_layout.cpp
  verdicts.cpp
  walk.cpp)
