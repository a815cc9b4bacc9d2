find_package(Qt6 6.4 REQUIRED COMPONENTS Test)
find_package(PNG REQUIRED)
find_package(rapidcheck REQUIRED)
find_package(ZLIB REQUIRED)

add_library(batchscope_test_support STATIC)
batchscope_add_folders(batchscope_test_support support)
batchscope_configure_qt_target(batchscope_test_support glue)
target_link_libraries(batchscope_test_support
  PUBLIC batchscope_engine Qt6::Test rapidcheck
  PRIVATE ZLIB::ZLIB)
target_compile_definitions(batchscope_test_support PUBLIC
  BATCHSCOPE_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  BATCHSCOPE_BIN_DIR="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")

# Few executables keep the build short. Each NAME_test.cpp in one is the CTest test NAME.
function(batchscope_register_tests target)
  batchscope_configure_qt_target(${target} glue)
  set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(${target} PRIVATE batchscope_test_support)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    if(source MATCHES "([a-z_]+)_test\\.cpp$")
      add_test(NAME ${CMAKE_MATCH_1} COMMAND ${target} ${CMAKE_MATCH_1})
    endif()
  endforeach()
endfunction()

add_executable(core_tests core_main.cpp)
batchscope_add_folders(core_tests cli engine kernels)
batchscope_precompile(core_tests <QJsonDocument> <QProcess> <QTest> <rapidcheck.h>)
batchscope_register_tests(core_tests)
target_link_libraries(core_tests PRIVATE batchscope_fuzz_targets Batchscope::engine PNG::PNG ZLIB::ZLIB)
target_compile_definitions(core_tests PRIVATE
  BATCHSCOPE_BUILD_DIR="${PROJECT_BINARY_DIR}"
  BATCHSCOPE_SANITIZE="${BATCHSCOPE_SANITIZE}")
add_dependencies(core_tests batchscope-cli batchscope_reference)

add_subdirectory(gpu)
add_test(NAME slurm_submission
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/slurm/submission_test.sh ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})

if(BATCHSCOPE_PYTHON)
  add_test(NAME python COMMAND ${Python_EXECUTABLE} -B -m pytest --quiet WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(python PROPERTIES ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/site)
  add_test(NAME python_types COMMAND ${Python_EXECUTABLE} -m mypy --cache-dir ${PROJECT_BINARY_DIR}/mypy WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  add_test(NAME python_lint COMMAND ${Python_EXECUTABLE} -m ruff check --no-cache WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endif()

if(BATCHSCOPE_GUI)
  add_executable(window_tests window_main.cpp)
  batchscope_add_folders(window_tests gui widgets)
  batchscope_precompile(window_tests <QMainWindow> <QTest>)
  batchscope_register_tests(window_tests)
  target_link_libraries(window_tests PRIVATE batchscope_window Batchscope::engine)
  add_dependencies(window_tests batchscope batchscope-cli)
  # The longest test starts first, so that no core stands idle at the end.
  set_tests_properties(storm PROPERTIES COST 1000)

  # The job runner's tests again, with it and them under ThreadSanitizer.
  if(NOT BATCHSCOPE_SANITIZE)
    add_executable(thread_tests EXCLUDE_FROM_ALL
      ../app/gui/document/job_runner.cpp core_main.cpp gui/job_runner_test.cpp)
    batchscope_configure_qt_target(thread_tests glue)
    set_target_properties(thread_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    target_compile_options(thread_tests PRIVATE -fsanitize=thread -g1)
    target_link_options(thread_tests PRIVATE -fsanitize=thread)
    target_link_libraries(thread_tests PRIVATE batchscope_test_support batchscope_widgets)
  endif()

  add_subdirectory(bench)
endif()
