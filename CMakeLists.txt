cmake_minimum_required(VERSION 3.25)
project(Batchscope VERSION 0.1.0 LANGUAGES CXX
  DESCRIPTION "Shows what a model is really fed, and what is wrong with it")

option(BATCHSCOPE_GUI "Build the window (needs Qt)" ON)
option(BATCHSCOPE_PYTHON "Build the Python package (needs nanobind in Python_EXECUTABLE)" OFF)
option(BATCHSCOPE_TESTS "Build the tests (need Qt Test and RapidCheck)" OFF)
option(BATCHSCOPE_FUZZERS "Offer the fuzzer, even without the tests (needs clang)" OFF)
option(BATCHSCOPE_WERROR "Treat compiler warnings as errors" OFF)
set(BATCHSCOPE_CUDA AUTO CACHE STRING "Build the CUDA device: AUTO, ON or OFF")
set(BATCHSCOPE_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")
set(BATCHSCOPE_UNITY folder CACHE STRING "What is compiled as one file: folder, target or OFF")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(cmake/Compiler.cmake)
include(cmake/Cuda.cmake)
include(cmake/Sources.cmake)

add_subdirectory(kernels)
add_subdirectory(engine)
if(NOT PROJECT_IS_TOP_LEVEL)
  # Another project wants the library alone.
  return()
endif()

include(cmake/Layers.cmake)
set(BATCHSCOPE_APP_ID org.batchscope.Batchscope)
add_subdirectory(app/common)
add_subdirectory(app/cli)
if(BATCHSCOPE_PYTHON)
  add_subdirectory(app/python)
endif()

if(BATCHSCOPE_GUI)
  find_package(Qt6 6.4 REQUIRED COMPONENTS PrintSupport Svg Widgets)
  find_package(QCustomPlotQt6 REQUIRED)
  add_subdirectory(widgets)
  add_subdirectory(app/gui)
endif()

add_subdirectory(packaging)

if(BATCHSCOPE_TESTS OR BATCHSCOPE_FUZZERS)
  add_subdirectory(tests/fuzz)
endif()
if(BATCHSCOPE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
