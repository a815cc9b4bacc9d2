# Decides whether CUDA is built in, and for which GPUs. Sets BATCHSCOPE_WITH_CUDA.

function(batchscope_known_architectures variable nvcc)
  execute_process(COMMAND ${nvcc} --list-gpu-code OUTPUT_VARIABLE listing ERROR_QUIET)
  string(REGEX MATCHALL "[0-9]+" known "${listing}")
  set(${variable} ${known} PARENT_SCOPE)
endfunction()

# Narrows the list in `variable` to the machine's own GPUs, if `nvcc` knows all of them. `native` is
# what CMake found by asking the driver: a list such as "86-real", or words where no GPU is visible.
function(batchscope_fit_architectures variable nvcc native)
  if(NOT native MATCHES "^[0-9]")
    return()
  endif()
  batchscope_known_architectures(known ${nvcc})
  string(REGEX MATCHALL "[0-9]+" present "${native}")
  foreach(architecture IN LISTS present)
    if(NOT architecture IN_LIST known)
      message(STATUS "Batchscope: this CUDA toolkit does not know the GPU sm_${architecture}. "
        "A newer GPU can run the PTX that is built in, and an older one is not used")
      return()
    endif()
  endforeach()
  set(${variable} ${native} PARENT_SCOPE)
endfunction()

# Sets `variable` to the architectures of the common GPUs. The newest are there only if `nvcc` knows
# them, as it does from CUDA 12.8 on. The PTX of the oldest serves all others.
function(batchscope_common_architectures variable nvcc)
  set(common 75 80-real 90-real)
  batchscope_known_architectures(known ${nvcc})
  foreach(architecture IN ITEMS 100 120)
    if(architecture IN_LIST known)
      list(APPEND common ${architecture}-real)
    endif()
  endforeach()
  set(${variable} ${common} PARENT_SCOPE)
endfunction()

if(CMAKE_SCRIPT_MODE_FILE)
  # A test wants only those functions.
  return()
endif()

set(BATCHSCOPE_WITH_CUDA OFF)
if(NOT BATCHSCOPE_CUDA)
  message(STATUS "Batchscope: CPU-only build (BATCHSCOPE_CUDA is OFF)")
  return()
endif()

macro(batchscope_do_without_cuda reason)
  if(NOT BATCHSCOPE_CUDA STREQUAL "AUTO")
    message(FATAL_ERROR "BATCHSCOPE_CUDA is ON, but ${reason}")
  endif()
  message(STATUS "Batchscope: CPU-only build (${reason})")
  return()
endmacro()

if(CMAKE_CUDA_COMPILER)
  set(nvcc_path ${CMAKE_CUDA_COMPILER})
else()
  find_program(nvcc_path nvcc PATHS /usr/local/cuda/bin NO_CACHE)
endif()
if(NOT nvcc_path)
  batchscope_do_without_cuda("nvcc is neither on PATH nor in /usr/local/cuda")
endif()

execute_process(COMMAND ${nvcc_path} --version OUTPUT_VARIABLE nvcc_banner ERROR_QUIET)
if(NOT nvcc_banner MATCHES "release ([0-9]+)" OR CMAKE_MATCH_1 LESS 12)
  batchscope_do_without_cuda("${nvcc_path} is older than CUDA 12, which C++20 needs")
endif()
set(CMAKE_CUDA_COMPILER ${nvcc_path} CACHE FILEPATH "The CUDA compiler")

option(BATCHSCOPE_FOR_OTHER_GPUS "Build for all common GPUs, whichever this machine has" OFF)
set(architectures_were_given OFF)
if(DEFINED CMAKE_CUDA_ARCHITECTURES OR DEFINED ENV{CUDAARCHS})
  set(architectures_were_given ON)
else()
  batchscope_common_architectures(CMAKE_CUDA_ARCHITECTURES ${nvcc_path})
endif()

enable_language(CUDA)
if(NOT architectures_were_given AND NOT BATCHSCOPE_FOR_OTHER_GPUS)
  batchscope_fit_architectures(CMAKE_CUDA_ARCHITECTURES
    ${nvcc_path} "${CMAKE_CUDA_ARCHITECTURES_NATIVE}")
endif()
find_package(CUDAToolkit REQUIRED)
set(BATCHSCOPE_WITH_CUDA ON)
message(STATUS
  "Batchscope: CUDA ${CMAKE_CUDA_COMPILER_VERSION} is built in, for ${CMAKE_CUDA_ARCHITECTURES}")

# CMake knows nvcc's C++20 flag only from 3.25.2 on, and Debian 12 has 3.25.1.
set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
set(CMAKE_CUDA_STANDARD 20)
set(CMAKE_CUDA_EXTENSIONS OFF)
# Linked statically, the programs start on machines that have no driver.
set(CMAKE_CUDA_RUNTIME_LIBRARY Static)

# Always errors: a kernel that calls a host function is otherwise only a warning.
set(BATCHSCOPE_CUDA_FLAGS
  --fmad=false --Werror=all-warnings -Xcompiler=-Wall,-Wextra -Xfatbin=-compress-all)
if(BATCHSCOPE_WERROR)
  list(APPEND BATCHSCOPE_CUDA_FLAGS -Xcompiler=-Werror)
endif()
