target_sources(batchscope_engine PRIVATE
  bin_packing.cpp
  lengths.cpp
  plan.cpp
  plan_view.cpp)
