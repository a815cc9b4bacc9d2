# These tests have an executable of their own, since stand-ins replace NVIDIA's libraries in it.

set(stand_in_folder ${CMAKE_CURRENT_BINARY_DIR}/stand_ins)

function(batchscope_add_stand_in target library source)
  add_library(${target} SHARED)
  batchscope_add_sources(${target} ${CMAKE_CURRENT_SOURCE_DIR}/stand_ins/${source})
  batchscope_configure_target(${target} glue)
  set_target_properties(${target} PROPERTIES
    OUTPUT_NAME ${library} SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY ${stand_in_folder})
endfunction()

batchscope_add_stand_in(stand_in_nvml nvidia-ml nvml.cpp)
batchscope_add_stand_in(stand_in_driver cuda driver.cpp)

set(sources gpu_survey_test.cpp machine.cpp selftest_command_test.cpp)
set(wrapped "")
# The stand-in for the runtime has the entry points by which nvcc 13 launches a kernel.
if(BATCHSCOPE_WITH_CUDA AND CUDAToolkit_VERSION_MAJOR EQUAL 13)
  list(APPEND sources auto_device_test.cpp cuda_device_test.cpp stand_ins/runtime.cpp)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS stand_ins/runtime.cpp)
  file(READ stand_ins/runtime.cpp runtime_source)
  string(REGEX MATCHALL "STAND_IN\\(_*cuda[A-Za-z]+" wrapped "${runtime_source}")
  list(TRANSFORM wrapped REPLACE "STAND_IN\\(" "LINKER:--wrap=")
endif()
list(TRANSFORM sources PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)

add_executable(gpu_tests)
batchscope_add_sources(gpu_tests ${PROJECT_SOURCE_DIR}/tests/core_main.cpp ${sources})
batchscope_register_tests(gpu_tests)
target_compile_definitions(gpu_tests PRIVATE BATCHSCOPE_STAND_IN_DIR="${stand_in_folder}")
target_include_directories(gpu_tests SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
# dlopen finds the stand-ins already loaded. An RPATH, unlike a RUNPATH, wins over LD_LIBRARY_PATH,
# which may name a real driver.
target_link_libraries(gpu_tests PRIVATE stand_in_nvml stand_in_driver)
target_link_options(gpu_tests PRIVATE LINKER:--no-as-needed,--disable-new-dtags ${wrapped})
add_dependencies(gpu_tests batchscope-cli)

add_test(NAME cuda_architectures
  COMMAND ${CMAKE_COMMAND} -P ${CMAKE_CURRENT_SOURCE_DIR}/architectures_test.cmake)
add_test(NAME gpu_check
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/gpu_check_test.sh ${PROJECT_SOURCE_DIR}/tools/gpu-check-run.sh)
