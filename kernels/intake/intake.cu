#include "kernels/device/cuda_launch.cuh"
#include "kernels/intake/digests.cuh"
#include "kernels/intake/likeness.cuh"
#include "kernels/intake/sequence_pairs.cuh"
#include "kernels/intake/slot_facts.cuh"
#include "kernels/intake/square_mask.cuh"
#include "kernels/intake/starts.cuh"
#include "kernels/intake/surveys.cuh"

namespace batchscope {

BATCHSCOPE_CUDA_KERNEL(RaggedLaunch<intake::MarkRunStarts>);
BATCHSCOPE_CUDA_KERNEL(RaggedLaunch<intake::MarkLikeness>);
BATCHSCOPE_CUDA_KERNEL(intake::HideMasked);
BATCHSCOPE_CUDA_KERNEL(RaggedLaunch<intake::MarkResets>);
BATCHSCOPE_CUDA_KERNEL(RaggedLaunch<intake::FlagZeroOnAllAxes>);
BATCHSCOPE_CUDA_KERNEL(intake::MarkZeroResets);

BATCHSCOPE_CUDA_KERNEL(RaggedLaunch<intake::StartSlotFacts>);
BATCHSCOPE_CUDA_KERNEL(ShareLaunch<intake::SurveyMask>);
BATCHSCOPE_CUDA_KERNEL(intake::ReadFirstHiddenId);
BATCHSCOPE_CUDA_KERNEL(ShareLaunch<intake::SurveyPositions>);
BATCHSCOPE_CUDA_KERNEL(intake::TrimRow);
BATCHSCOPE_CUDA_KERNEL(RaggedLaunch<intake::MarkZeroFiller>);
BATCHSCOPE_CUDA_KERNEL(RaggedLaunch<intake::TrimToText>);
BATCHSCOPE_CUDA_KERNEL(intake::MarkSequenceEnds);
BATCHSCOPE_CUDA_KERNEL(RaggedLaunch<intake::VoteOnShift>);
BATCHSCOPE_CUDA_KERNEL(RaggedLaunch<intake::DropVotesAtSeams>);
BATCHSCOPE_CUDA_KERNEL(RaggedLaunch<intake::MarkLive>);

BATCHSCOPE_CUDA_KERNEL(LaneLaunch<intake::MarkEntries>);
BATCHSCOPE_CUDA_KERNEL(intake::ResolveEntries);
BATCHSCOPE_CUDA_KERNEL(RaggedLaunch<intake::FlagAttending>);
BATCHSCOPE_CUDA_KERNEL(RaggedLaunch<intake::MarkSquareStarts>);
BATCHSCOPE_CUDA_KERNEL(intake::CompareSequences);
BATCHSCOPE_CUDA_KERNEL(intake::FingerprintSequences);
BATCHSCOPE_CUDA_KERNEL(RaggedLaunch<intake::FlagOccurrences>);

BATCHSCOPE_CUDA_KERNEL(RunLaunch<intake::DigestValues>);
BATCHSCOPE_CUDA_KERNEL(RunLaunch<intake::DigestTokens>);
BATCHSCOPE_CUDA_KERNEL(intake::AddUpSequences);

}  // namespace batchscope
