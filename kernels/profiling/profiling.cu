#include "kernels/device/cuda_launch.cuh"
#include "kernels/profiling/curves.cuh"
#include "kernels/profiling/surface_fit.cuh"
#include "kernels/profiling/surface_queries.cuh"

namespace batchscope {

BATCHSCOPE_CUDA_KERNEL(profiling::FitLines);
BATCHSCOPE_CUDA_KERNEL(RaggedLaunch<profiling::HoldOut>);
BATCHSCOPE_CUDA_KERNEL(profiling::SumErrors);
BATCHSCOPE_CUDA_KERNEL(RaggedLaunch<profiling::HoldOutForAuto>);
BATCHSCOPE_CUDA_KERNEL(profiling::ChooseMethods);
BATCHSCOPE_CUDA_KERNEL(profiling::Interpolate);
BATCHSCOPE_CUDA_KERNEL(RaggedLaunch<profiling::MarkPointFaults>);
BATCHSCOPE_CUDA_KERNEL(profiling::BoundEstimates);
BATCHSCOPE_CUDA_KERNEL(profiling::StartSurfaceFit);
BATCHSCOPE_CUDA_KERNEL(profiling::SumRuleErrors);
BATCHSCOPE_CUDA_KERNEL(profiling::ChooseBlendRule);
BATCHSCOPE_CUDA_KERNEL(profiling::TakePointErrors);
BATCHSCOPE_CUDA_KERNEL(profiling::AverageErrorsByRank);
BATCHSCOPE_CUDA_KERNEL(profiling::WriteRoughness);
BATCHSCOPE_CUDA_KERNEL(profiling::EstimateInWholeCells<2>);
BATCHSCOPE_CUDA_KERNEL(profiling::EstimateInWholeCells<3>);
BATCHSCOPE_CUDA_KERNEL(profiling::EstimateInWholeCells<4>);
BATCHSCOPE_CUDA_KERNEL(profiling::FinishEstimates);
BATCHSCOPE_CUDA_KERNEL(profiling::ListSources);
BATCHSCOPE_CUDA_KERNEL(profiling::FindAnswerable);

}  // namespace batchscope
