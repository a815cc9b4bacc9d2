#include "kernels/device/cuda_launch.cuh"
#include "kernels/profiling/curves.cuh"

namespace batchscope {

BATCHSCOPE_CUDA_KERNEL(profiling::FitLines);
BATCHSCOPE_CUDA_KERNEL(RaggedLaunch<profiling::HoldOut>);
BATCHSCOPE_CUDA_KERNEL(profiling::SumErrors);
BATCHSCOPE_CUDA_KERNEL(RaggedLaunch<profiling::HoldOutForAuto>);
BATCHSCOPE_CUDA_KERNEL(profiling::ChooseMethods);
BATCHSCOPE_CUDA_KERNEL(profiling::Interpolate);
BATCHSCOPE_CUDA_KERNEL(RaggedLaunch<profiling::MarkPointFaults>);

}  // namespace batchscope
