find_package(TBB REQUIRED)
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)

add_library(batchscope_kernels STATIC
  bev/arrangement.cpp
  bev/geometry.cpp
  bev/layers.cpp
  bev/pooling.cpp
  bev/rank_faults.cpp
  bev/ranks.cpp
  bev/tables.cpp
  bev/value_faults.cpp
  common/convert.cpp
  common/marks.cpp
  common/rows.cpp
  common/text_search.cpp
  device/cpu_device.cpp
  device/cpu_sort.cpp
  device/device.cpp
  device/device_runner.cpp
  device/host_array.cpp
  device/strict_device.cpp
  intake/slot_facts.cpp
  intake/square_mask.cpp
  intake/starts.cpp
  packing/attention.cpp
  packing/faults.cpp
  packing/slots.cpp
  packing/tokens.cpp
  packing/view_marks.cpp
  positions/ids.cpp
  positions/segments.cpp
  profiling/curves.cpp
  selftest/bev_checks.cpp
  selftest/collated_checks.cpp
  selftest/common_checks.cpp
  selftest/packing_checks.cpp
  selftest/position_checks.cpp
  selftest/profiling_checks.cpp
  selftest/selftest.cpp
  selftest/speeds.cpp
  selftest/tensor_checks.cpp
  selftest/trtllm_checks.cpp
  selftest/workloads.cpp
  tensors/compare.cpp
  tensors/statistics.cpp
  trtllm/rows.cpp)
batchscope_configure_library_part(batchscope_kernels)
# It fuses two turns of the loop over a cell's points, and the lanes are no longer vectorised.
target_compile_options(batchscope_kernels PRIVATE
  "$<$<COMPILE_LANG_AND_ID:CXX,GNU>:-fno-loop-unroll-and-jam>")
# It clears and stores a cell's sums with string instructions, which are slow to start.
set_source_files_properties(bev/pooling.cpp PROPERTIES COMPILE_OPTIONS
  "$<$<CXX_COMPILER_ID:GNU>:-fno-tree-loop-distribute-patterns>")
target_link_libraries(batchscope_kernels PUBLIC fmt::fmt PRIVATE TBB::tbb Threads::Threads)

if(BATCHSCOPE_WITH_CUDA)
  target_sources(batchscope_kernels PRIVATE
    bev/bev.cu
    common/common.cu
    device/cuda_algorithms.cu
    device/cuda_device.cpp
    intake/intake.cu
    packing/packing.cu
    positions/positions.cu
    profiling/profiling.cu
    tensors/tensors.cu
    trtllm/trtllm.cu)
  target_compile_definitions(batchscope_kernels PUBLIC BATCHSCOPE_WITH_CUDA)
  target_compile_options(batchscope_kernels PRIVATE
    "$<$<COMPILE_LANGUAGE:CUDA>:${BATCHSCOPE_CUDA_FLAGS}>")
  target_link_libraries(batchscope_kernels PRIVATE CUDA::cudart_static)
else()
  target_sources(batchscope_kernels PRIVATE device/cuda_absent.cpp)
endif()
