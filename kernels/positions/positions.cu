#include "kernels/device/cuda_launch.cuh"
#include "kernels/positions/ids.cuh"
#include "kernels/positions/segments.cuh"

namespace batchscope {

BATCHSCOPE_CUDA_KERNEL(positions::FlagSequenceStarts);
BATCHSCOPE_CUDA_KERNEL(positions::CountVideoBrackets);
BATCHSCOPE_CUDA_KERNEL(positions::ClassifyIds);
BATCHSCOPE_CUDA_KERNEL(RaggedLaunch<positions::FindFramesOfVideos>);
BATCHSCOPE_CUDA_KERNEL(RaggedLaunch<positions::MarkSegmentStarts>);
BATCHSCOPE_CUDA_KERNEL(RaggedLaunch<positions::CopyPieces>);
BATCHSCOPE_CUDA_KERNEL(positions::FlagWrongTypes);
BATCHSCOPE_CUDA_KERNEL(RaggedLaunch<positions::FillPositions>);
BATCHSCOPE_CUDA_KERNEL(RaggedLaunch<positions::StoreTextRow<int64_t>>);
BATCHSCOPE_CUDA_KERNEL(RaggedLaunch<positions::StoreTextRow<float>>);
BATCHSCOPE_CUDA_KERNEL(RunLaunch<positions::StorePositions<int64_t>>);
BATCHSCOPE_CUDA_KERNEL(RunLaunch<positions::StorePositions<float>>);
BATCHSCOPE_CUDA_KERNEL(RaggedLaunch<positions::LoadPositions>);
BATCHSCOPE_CUDA_KERNEL(RaggedLaunch<positions::ComparePositions>);
BATCHSCOPE_CUDA_KERNEL(RaggedLaunch<positions::MarkSteps>);
BATCHSCOPE_CUDA_KERNEL(positions::TakeAxis);

}  // namespace batchscope
