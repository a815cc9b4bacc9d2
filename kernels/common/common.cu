#include "kernels/common/convert.cuh"
#include "kernels/common/marks.cuh"
#include "kernels/common/rows.cuh"
#include "kernels/common/summaries.cuh"
#include "kernels/common/text_search.cuh"
#include "kernels/device/cuda_launch.cuh"

namespace batchscope {

BATCHSCOPE_CUDA_KERNEL(Convert<int64_t>);
BATCHSCOPE_CUDA_KERNEL(Convert<float>);
BATCHSCOPE_CUDA_KERNEL(Convert<double>);
BATCHSCOPE_CUDA_KERNEL(Convert<uint8_t>);
BATCHSCOPE_CUDA_KERNEL(Cast<int32_t, int64_t>);
BATCHSCOPE_CUDA_KERNEL(Cast<int64_t, int32_t>);
BATCHSCOPE_CUDA_KERNEL(RoundAwayFromZero);

BATCHSCOPE_CUDA_KERNEL(CountMarkedInTile<uint8_t>);
BATCHSCOPE_CUDA_KERNEL(CountMarkedInTile<uint32_t>);
BATCHSCOPE_CUDA_KERNEL(ShareLaunch<CountEachBit<uint8_t>>);
BATCHSCOPE_CUDA_KERNEL(ShareLaunch<CountEachBit<uint32_t>>);
BATCHSCOPE_CUDA_KERNEL(ShareLaunch<ListMarked<uint8_t>>);
BATCHSCOPE_CUDA_KERNEL(ShareLaunch<ListMarked<uint32_t>>);
BATCHSCOPE_CUDA_KERNEL(TestMarks);
BATCHSCOPE_CUDA_KERNEL(FlagWithin);
BATCHSCOPE_CUDA_KERNEL(AddMarks);
BATCHSCOPE_CUDA_KERNEL(SurveyMarked);
BATCHSCOPE_CUDA_KERNEL(UnmarkWhere<int64_t>);
BATCHSCOPE_CUDA_KERNEL(UnmarkWhere<uint8_t>);

BATCHSCOPE_CUDA_KERNEL(MatchText);

BATCHSCOPE_CUDA_KERNEL(Fill<uint8_t>);
BATCHSCOPE_CUDA_KERNEL(Fill<int64_t>);
BATCHSCOPE_CUDA_KERNEL(Fill<float>);
BATCHSCOPE_CUDA_KERNEL(Gather);
BATCHSCOPE_CUDA_KERNEL(CountUp);
BATCHSCOPE_CUDA_KERNEL(PairWithKeys);
BATCHSCOPE_CUDA_KERNEL(RaggedLaunch<SpreadRows>);
BATCHSCOPE_CUDA_KERNEL(LaneLaunch<GatherRows>);
BATCHSCOPE_CUDA_KERNEL(LaneLaunch<SumSquares>);
BATCHSCOPE_CUDA_KERNEL(FinishNorms);

BATCHSCOPE_CUDA_KERNEL(SummariseValues<AnyMarks>);
BATCHSCOPE_CUDA_KERNEL(MergeSummaries<AnyMarks>);
BATCHSCOPE_CUDA_KERNEL(SummariseValues<MarkCounts>);
BATCHSCOPE_CUDA_KERNEL(MergeSummaries<MarkCounts>);
BATCHSCOPE_CUDA_KERNEL(SummariseValues<IntegerExtent>);
BATCHSCOPE_CUDA_KERNEL(MergeSummaries<IntegerExtent>);
BATCHSCOPE_CUDA_KERNEL(SummariseValues<FloatExtent>);
BATCHSCOPE_CUDA_KERNEL(MergeSummaries<FloatExtent>);
BATCHSCOPE_CUDA_KERNEL(RaggedLaunch<AlignColumns>);

}  // namespace batchscope
