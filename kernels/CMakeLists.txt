find_package(TBB REQUIRED)
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/device/cuda_[a-z]+\\.cpp$")
add_library(batchscope_kernels STATIC)
batchscope_add_sources(batchscope_kernels ${sources})
batchscope_configure_library_part(batchscope_kernels kernels)
# It fuses two turns of the loop over a cell's points, and the lanes are no longer vectorised.
target_compile_options(batchscope_kernels PRIVATE
  "$<$<COMPILE_LANG_AND_ID:CXX,GNU>:-fno-loop-unroll-and-jam>")
# It clears and stores a cell's sums with string instructions, which are slow to start.
set_source_files_properties(bev/pooling.cpp PROPERTIES COMPILE_OPTIONS
  "$<$<CXX_COMPILER_ID:GNU>:-fno-tree-loop-distribute-patterns>")
target_link_libraries(batchscope_kernels
  PUBLIC fmt::fmt
  PRIVATE TBB::tbb Threads::Threads ${CMAKE_DL_LIBS})

if(BATCHSCOPE_WITH_CUDA)
  # CMake has no unity build for CUDA, so one file of our own includes the kernels of all areas. CUB
  # stays apart, since it is slow to compile and seldom changes.
  file(GLOB_RECURSE includes RELATIVE ${PROJECT_SOURCE_DIR} CONFIGURE_DEPENDS *.cu)
  list(REMOVE_ITEM includes kernels/device/cuda_algorithms.cu)
  list(TRANSFORM includes REPLACE "(.+)" "#include \"\\1\"\n")
  string(JOIN "" includes ${includes})
  file(CONFIGURE OUTPUT all_kernels.cu CONTENT "${includes}")
  target_sources(batchscope_kernels PRIVATE
    ${CMAKE_CURRENT_BINARY_DIR}/all_kernels.cu device/cuda_algorithms.cu
    device/cuda_context.cpp device/cuda_device.cpp device/cuda_driver.cpp device/cuda_stream.cpp
    device/cuda_transfers.cpp)
  target_compile_options(batchscope_kernels PRIVATE
    "$<$<COMPILE_LANGUAGE:CUDA>:${BATCHSCOPE_CUDA_FLAGS}>")
  target_link_libraries(batchscope_kernels PRIVATE CUDA::cudart_static)
else()
  target_sources(batchscope_kernels PRIVATE device/cuda_absent.cpp)
  # Only the kernels see this, so all other objects are the same with and without CUDA, and ccache
  # shares them between such builds.
  target_compile_definitions(batchscope_kernels PRIVATE BATCHSCOPE_WITHOUT_CUDA)
endif()
