#include "kernels/device/cuda_launch.cuh"
#include "kernels/trtllm/rows.cuh"

namespace batchscope {

BATCHSCOPE_CUDA_KERNEL(RaggedLaunch<trtllm::FindFirstPads>);
BATCHSCOPE_CUDA_KERNEL(RaggedLaunch<trtllm::MarkPromptTokens>);
BATCHSCOPE_CUDA_KERNEL(RaggedLaunch<trtllm::MeasureBeams>);
BATCHSCOPE_CUDA_KERNEL(RaggedLaunch<trtllm::MarkBeamTokens>);
BATCHSCOPE_CUDA_KERNEL(trtllm::FindPartings);
BATCHSCOPE_CUDA_KERNEL(RaggedLaunch<trtllm::NumberColumns>);

}  // namespace batchscope
