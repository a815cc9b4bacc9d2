target_sources(batchscope_engine PRIVATE
  areas.cpp
  check.cpp
  report.cpp)
