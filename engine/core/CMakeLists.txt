target_sources(batchscope_engine PRIVATE
  dump.cpp
  element.cpp
  error.cpp
  finding.cpp
  json_writer.cpp
  memory.cpp
  natural_order.cpp
  settings.cpp
  tensor.cpp
  text.cpp
  version.cpp)
