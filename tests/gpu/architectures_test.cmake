# Tests the choice of CUDA architectures against a stand-in for nvcc. Run it with `cmake -P`.
cmake_policy(VERSION 3.25)
include(${CMAKE_CURRENT_LIST_DIR}/../../cmake/Cuda.cmake)

function(expect_architectures native expected)
  set(chosen 75 80-real)
  batchscope_fit_architectures(chosen ${CMAKE_CURRENT_LIST_DIR}/stand_ins/nvcc.sh "${native}")
  if(NOT chosen STREQUAL expected)
    message(SEND_ERROR "For the GPUs \"${native}\" it chose \"${chosen}\", not \"${expected}\"")
  endif()
endfunction()

batchscope_common_architectures(common ${CMAKE_CURRENT_LIST_DIR}/stand_ins/nvcc.sh)
if(NOT common STREQUAL "75;80-real;90-real;100-real")
  message(SEND_ERROR "The common architectures of that toolkit are not \"${common}\"")
endif()

expect_architectures("" "75;80-real")
expect_architectures("No CUDA devices found.-real" "75;80-real")
expect_architectures("86-real" "86-real")
expect_architectures("86-real;90-real" "86-real;90-real")
expect_architectures("120-real" "75;80-real")
expect_architectures("61-real" "75;80-real")
expect_architectures("86-real;61-real" "75;80-real")
