#include "kernels/device/cuda_launch.cuh"
#include "kernels/packing/attention.cuh"
#include "kernels/packing/rules/boundaries.cuh"
#include "kernels/packing/rules/decoder.cuh"
#include "kernels/packing/rules/endings.cuh"
#include "kernels/packing/rules/ids.cuh"
#include "kernels/packing/rules/labels.cuh"
#include "kernels/packing/rules/padding.cuh"
#include "kernels/packing/rules/positions.cuh"
#include "kernels/packing/rules/repeats.cuh"
#include "kernels/packing/rules/sequences.cuh"
#include "kernels/packing/rules/token_values.cuh"
#include "kernels/packing/rules/truncation.cuh"
#include "kernels/packing/slots.cuh"
#include "kernels/packing/tokens.cuh"
#include "kernels/packing/view_marks.cuh"

namespace batchscope {

BATCHSCOPE_CUDA_KERNEL(RunLaunch<packing::MarkTokens>);
BATCHSCOPE_CUDA_KERNEL(RaggedLaunch<packing::FlagPieceEnds>);
BATCHSCOPE_CUDA_KERNEL(packing::MeasurePieces);
BATCHSCOPE_CUDA_KERNEL(packing::MeasureSequences);
BATCHSCOPE_CUDA_KERNEL(packing::PlacePieces);
BATCHSCOPE_CUDA_KERNEL(RunLaunch<packing::PlaceTokens>);
BATCHSCOPE_CUDA_KERNEL(RunLaunch<packing::FillPieces>);
BATCHSCOPE_CUDA_KERNEL(RaggedLaunch<packing::FillPadding>);
BATCHSCOPE_CUDA_KERNEL(RaggedLaunch<packing::ListRankSlots>);
BATCHSCOPE_CUDA_KERNEL(packing::LocateVectors);
BATCHSCOPE_CUDA_KERNEL(packing::GatherNorms);
BATCHSCOPE_CUDA_KERNEL(packing::MatchIds);

BATCHSCOPE_CUDA_KERNEL(RaggedLaunch<packing::FindPositionFaults>);
BATCHSCOPE_CUDA_KERNEL(packing::FindDoubleBos);
BATCHSCOPE_CUDA_KERNEL(packing::FindRepeats);
BATCHSCOPE_CUDA_KERNEL(packing::MeasureCut);
BATCHSCOPE_CUDA_KERNEL(packing::MarkEndings);
BATCHSCOPE_CUDA_KERNEL(packing::FindUnsupervised);
BATCHSCOPE_CUDA_KERNEL(RaggedLaunch<packing::ScreenLabels>);
BATCHSCOPE_CUDA_KERNEL(packing::FindLabelFaults);
BATCHSCOPE_CUDA_KERNEL(RaggedLaunch<packing::FlagStrayChanges>);
BATCHSCOPE_CUDA_KERNEL(LaneLaunch<packing::FindCrossings>);
BATCHSCOPE_CUDA_KERNEL(RaggedLaunch<packing::HalveSquares>);
BATCHSCOPE_CUDA_KERNEL(packing::MarkSourceTokens);
BATCHSCOPE_CUDA_KERNEL(RaggedLaunch<packing::MarkCollatedSlots>);
BATCHSCOPE_CUDA_KERNEL(RaggedLaunch<packing::SuspectSeams>);
BATCHSCOPE_CUDA_KERNEL(packing::ScreenIds);
BATCHSCOPE_CUDA_KERNEL(packing::FindBadIds);
BATCHSCOPE_CUDA_KERNEL(RaggedLaunch<packing::KeepBetween>);
BATCHSCOPE_CUDA_KERNEL(packing::FindAttendedPadding);
BATCHSCOPE_CUDA_KERNEL(packing::FindPaddingBeforeAnswers);
BATCHSCOPE_CUDA_KERNEL(packing::FlagGaps);
BATCHSCOPE_CUDA_KERNEL(RaggedLaunch<packing::MarkHiddenSlots>);
BATCHSCOPE_CUDA_KERNEL(RaggedLaunch<packing::FindDecoderFaults>);
BATCHSCOPE_CUDA_KERNEL(RaggedLaunch<packing::FlagNonFinite>);
BATCHSCOPE_CUDA_KERNEL(RaggedLaunch<packing::FlagInnerResets>);
BATCHSCOPE_CUDA_KERNEL(RaggedLaunch<packing::FlagSeenLabels>);

}  // namespace batchscope
