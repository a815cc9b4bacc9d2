find_package(benchmark QUIET)
if(NOT benchmark_FOUND)
  return()
endif()

add_executable(frame_bench EXCLUDE_FROM_ALL frame_bench.cpp)
batchscope_configure_qt_target(frame_bench)
target_link_libraries(frame_bench PRIVATE batchscope_widgets benchmark::benchmark)
