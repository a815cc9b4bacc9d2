#include "kernels/device/cuda_launch.cuh"
#include "kernels/packing/attention.cuh"
#include "kernels/packing/faults.cuh"
#include "kernels/packing/slots.cuh"
#include "kernels/packing/tokens.cuh"
#include "kernels/packing/view_marks.cuh"

namespace batchscope {

BATCHSCOPE_CUDA_KERNEL(RaggedLaunch<packing::FindTextBounds>);
BATCHSCOPE_CUDA_KERNEL(RaggedLaunch<packing::MarkTokens>);
BATCHSCOPE_CUDA_KERNEL(packing::CountSlotsOfTokens);
BATCHSCOPE_CUDA_KERNEL(packing::WidenPlaceholders);
BATCHSCOPE_CUDA_KERNEL(packing::MeasureSequences);

BATCHSCOPE_CUDA_KERNEL(RaggedLaunch<packing::PlaceTokens>);
BATCHSCOPE_CUDA_KERNEL(RaggedLaunch<packing::PlaceFrames>);
BATCHSCOPE_CUDA_KERNEL(RaggedLaunch<packing::FillSlots>);
BATCHSCOPE_CUDA_KERNEL(RaggedLaunch<packing::ListRankSlots>);
BATCHSCOPE_CUDA_KERNEL(packing::LocateVectors);
BATCHSCOPE_CUDA_KERNEL(packing::GatherNorms);
BATCHSCOPE_CUDA_KERNEL(packing::MatchIds);

BATCHSCOPE_CUDA_KERNEL(RaggedLaunch<packing::FindPositionFaults>);
BATCHSCOPE_CUDA_KERNEL(packing::FindSequenceFaults);
BATCHSCOPE_CUDA_KERNEL(RaggedLaunch<packing::FindLabelFaults>);
BATCHSCOPE_CUDA_KERNEL(RaggedLaunch<packing::FlagStrayChanges>);
BATCHSCOPE_CUDA_KERNEL(LaneLaunch<packing::FindCrossings>);
BATCHSCOPE_CUDA_KERNEL(RaggedLaunch<packing::HalveSquares>);
BATCHSCOPE_CUDA_KERNEL(packing::MarkSourceTokens);
BATCHSCOPE_CUDA_KERNEL(RaggedLaunch<packing::MarkCollatedSlots>);

}  // namespace batchscope
