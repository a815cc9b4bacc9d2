find_package(Qt6 6.4 REQUIRED COMPONENTS Test)
find_package(rapidcheck REQUIRED)
find_package(ZLIB REQUIRED)

add_library(batchscope_test_support STATIC
  support/builders.cpp
  support/checking.cpp
  support/devices.cpp
  support/prompts.cpp
  support/run_case.cpp
  support/suite.cpp
  support/tree_case.cpp)
batchscope_configure_qt_target(batchscope_test_support)
target_link_libraries(batchscope_test_support
  PUBLIC batchscope_engine Qt6::Test rapidcheck
  PRIVATE ZLIB::ZLIB)
target_compile_definitions(batchscope_test_support PUBLIC
  BATCHSCOPE_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  BATCHSCOPE_BIN_DIR="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")

# Few executables keep the build short. Each NAME_test.cpp in one is the CTest test NAME.
function(batchscope_register_tests target)
  batchscope_configure_qt_target(${target})
  set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(${target} PRIVATE batchscope_test_support)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    if(source MATCHES "([a-z_]+)_test\\.cpp$")
      add_test(NAME ${CMAKE_MATCH_1} COMMAND ${target} ${CMAKE_MATCH_1})
    endif()
  endforeach()
endfunction()

add_executable(core_tests
  cli/audit_commands_test.cpp
  cli/bev_command_test.cpp
  cli/check_commands_test.cpp
  cli/cli_test.cpp
  cli/damaged_files_test.cpp
  cli/dump_commands_test.cpp
  cli/hostile_text_test.cpp
  cli/installation_test.cpp
  cli/limits_test.cpp
  cli/positions_command_test.cpp
  cli/profiling_commands_test.cpp
  cli/trtllm_command_test.cpp
  core_main.cpp
  engine/audit_merge_test.cpp
  engine/audit_order_test.cpp
  engine/audit_report_test.cpp
  engine/audit_resume_test.cpp
  engine/audit_run_test.cpp
  engine/audit_test.cpp
  engine/bev_case.cpp
  engine/bev_check_test.cpp
  engine/bev_pooling_test.cpp
  engine/binary_formats_test.cpp
  engine/check_case.cpp
  engine/check_garbage_test.cpp
  engine/check_offsets_test.cpp
  engine/check_planted_test.cpp
  engine/check_properties_test.cpp
  engine/check_reference.cpp
  engine/check_reference_slots.cpp
  engine/check_report_test.cpp
  engine/facade_test.cpp
  engine/fuzz_replay_test.cpp
  engine/intake_collated_test.cpp
  engine/intake_containers_test.cpp
  engine/intake_test.cpp
  engine/pack_properties_test.cpp
  engine/pack_reference.cpp
  engine/pack_test.cpp
  engine/pickle_test.cpp
  engine/plan_test.cpp
  engine/positions_case.cpp
  engine/positions_comparison_test.cpp
  engine/positions_garbage_test.cpp
  engine/positions_models_test.cpp
  engine/positions_prompt_rules_test.cpp
  engine/positions_properties_test.cpp
  engine/positions_reference.cpp
  engine/positions_test.cpp
  engine/profiling_accuracy_test.cpp
  engine/profiling_case.cpp
  engine/profiling_check_test.cpp
  engine/profiling_composites_test.cpp
  engine/profiling_compute_test.cpp
  engine/profiling_explorer_test.cpp
  engine/profiling_garbage_test.cpp
  engine/profiling_lookup_test.cpp
  engine/profiling_properties_test.cpp
  engine/profiling_reference.cpp
  engine/profiling_tables_test.cpp
  engine/sheet_test.cpp
  engine/tensors_test.cpp
  engine/text_formats_test.cpp
  engine/tokenizer_test.cpp
  engine/trtllm_names_test.cpp
  engine/trtllm_resolve_test.cpp
  engine/trtllm_rules_test.cpp
  engine/views_test.cpp
  kernels/algorithms_test.cpp
  kernels/beams_test.cpp
  kernels/curves_reference.cpp
  kernels/curves_test.cpp
  kernels/device_runner_test.cpp
  kernels/marks_test.cpp
  kernels/rows_test.cpp
  kernels/square_mask_test.cpp
  kernels/strict_device_test.cpp
  kernels/tensor_kernels_test.cpp)
batchscope_register_tests(core_tests)
target_link_libraries(core_tests PRIVATE batchscope_fuzz_targets Batchscope::engine ZLIB::ZLIB)
target_compile_definitions(core_tests PRIVATE
  BATCHSCOPE_BUILD_DIR="${PROJECT_BINARY_DIR}"
  BATCHSCOPE_SANITIZE="${BATCHSCOPE_SANITIZE}")
add_dependencies(core_tests batchscope-cli batchscope_reference)

if(BATCHSCOPE_GUI)
  add_executable(window_tests
    gui/bev_views_test.cpp
    gui/checking_views_test.cpp
    gui/copy_command_test.cpp
    gui/driver.cpp
    gui/job_runner_test.cpp
    gui/markup_test.cpp
    gui/menus_test.cpp
    gui/opening_test.cpp
    gui/packing_views_test.cpp
    gui/positions_views_test.cpp
    gui/profiling_inputs_test.cpp
    gui/profiling_views_test.cpp
    gui/run_views_test.cpp
    gui/storm_test.cpp
    gui/tensors_views_test.cpp
    gui/trtllm_views_test.cpp
    widgets/axis_test.cpp
    widgets/models_test.cpp
    window_main.cpp)
  batchscope_register_tests(window_tests)
  target_link_libraries(window_tests PRIVATE batchscope_window)
  add_dependencies(window_tests batchscope batchscope-cli)
  
  # The job runner's tests again, with it and them under ThreadSanitizer.
  if(NOT BATCHSCOPE_SANITIZE)
    add_executable(thread_tests EXCLUDE_FROM_ALL
      ../app/gui/job_runner.cpp core_main.cpp gui/job_runner_test.cpp)
    batchscope_configure_qt_target(thread_tests)
    set_target_properties(thread_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    target_compile_options(thread_tests PRIVATE -fsanitize=thread -g1)
    target_link_options(thread_tests PRIVATE -fsanitize=thread)
    target_link_libraries(thread_tests PRIVATE batchscope_test_support batchscope_widgets)
  endif()

  add_subdirectory(bench)
endif()
