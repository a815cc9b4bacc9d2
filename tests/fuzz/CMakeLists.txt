find_package(TBB REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(REMOVE_ITEM sources ${CMAKE_CURRENT_SOURCE_DIR}/fuzzer.cpp)
add_library(batchscope_fuzz_targets STATIC)
batchscope_add_sources(batchscope_fuzz_targets ${sources})
batchscope_configure_target(batchscope_fuzz_targets glue)
target_link_libraries(batchscope_fuzz_targets PUBLIC batchscope_engine)
target_compile_definitions(batchscope_fuzz_targets PRIVATE
  BATCHSCOPE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

# Only clang can link it. Elsewhere it is still there for the linter.
add_executable(fuzzer EXCLUDE_FROM_ALL fuzzer.cpp)
batchscope_configure_target(fuzzer glue)
target_link_libraries(fuzzer PRIVATE batchscope_fuzz_targets TBB::tbb)
target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
