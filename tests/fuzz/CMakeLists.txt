find_package(TBB REQUIRED)

add_library(batchscope_fuzz_targets STATIC
  harness.cpp
  tables_target.cpp
  targets.cpp
  tensors_target.cpp)
batchscope_configure_target(batchscope_fuzz_targets)
target_link_libraries(batchscope_fuzz_targets PUBLIC batchscope_engine)
target_compile_definitions(batchscope_fuzz_targets PRIVATE
  BATCHSCOPE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

# Only clang can link it. Elsewhere it is still there for the linter.
add_executable(fuzzer EXCLUDE_FROM_ALL fuzzer.cpp)
batchscope_configure_target(fuzzer)
target_link_libraries(fuzzer PRIVATE batchscope_fuzz_targets TBB::tbb)
target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
