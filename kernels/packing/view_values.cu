#include "kernels/device/cuda_launch.cuh"
#include "kernels/packing/view_values.cuh"

namespace batchscope {

BATCHSCOPE_CUDA_KERNEL(RaggedLaunch<packing::PlaceValues>);

}  // namespace batchscope
