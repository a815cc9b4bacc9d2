target_sources(batchscope_engine PRIVATE
  diff.cpp
  listing.cpp
  slice.cpp
  statistics.cpp)
