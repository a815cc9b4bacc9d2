find_package(benchmark QUIET)
if(NOT benchmark_FOUND)
  return()
endif()

add_executable(engine_bench EXCLUDE_FROM_ALL engine_bench.cpp)
batchscope_configure_target(engine_bench engine)
target_link_libraries(engine_bench PRIVATE batchscope_engine benchmark::benchmark)

add_executable(frame_bench EXCLUDE_FROM_ALL frame_bench.cpp)
batchscope_configure_qt_target(frame_bench engine)
target_link_libraries(frame_bench PRIVATE batchscope_widgets benchmark::benchmark)

add_executable(window_bench EXCLUDE_FROM_ALL window_bench.cpp)
batchscope_configure_qt_target(window_bench engine)
target_link_libraries(window_bench PRIVATE batchscope_window benchmark::benchmark)
