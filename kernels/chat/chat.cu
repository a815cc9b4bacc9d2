#include "kernels/chat/measure.cuh"
#include "kernels/chat/tally.cuh"
#include "kernels/chat/walk.cuh"
#include "kernels/device/cuda_launch.cuh"

namespace batchscope {

BATCHSCOPE_CUDA_KERNEL(chat::LookUpMarks);
BATCHSCOPE_CUDA_KERNEL(RaggedLaunch<chat::MarkPlaces>);
BATCHSCOPE_CUDA_KERNEL(chat::MatchSpellings);
BATCHSCOPE_CUDA_KERNEL(chat::GatherCues);
BATCHSCOPE_CUDA_KERNEL(chat::WalkSequences);
BATCHSCOPE_CUDA_KERNEL(chat::MeasureTurns);
BATCHSCOPE_CUDA_KERNEL(chat::OffsetsOfCues);
BATCHSCOPE_CUDA_KERNEL(RaggedLaunch<chat::TagSlots>);
BATCHSCOPE_CUDA_KERNEL(chat::FindTurnSigns);
BATCHSCOPE_CUDA_KERNEL(ShareLaunch<chat::SumRoles>);
BATCHSCOPE_CUDA_KERNEL(chat::FlagOffenders);
BATCHSCOPE_CUDA_KERNEL(chat::DropSlotsOfTurns);
BATCHSCOPE_CUDA_KERNEL(chat::DropStopLabels);

}  // namespace batchscope
