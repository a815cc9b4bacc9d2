#include "kernels/bev/bags.cuh"
#include "kernels/bev/diagnosis.cuh"
#include "kernels/bev/geometry.cuh"
#include "kernels/bev/layers.cuh"
#include "kernels/bev/other_forms.cuh"
#include "kernels/bev/pooling.cuh"
#include "kernels/bev/rank_faults.cuh"
#include "kernels/bev/ranks.cuh"
#include "kernels/bev/tables.cuh"
#include "kernels/bev/value_faults.cuh"
#include "kernels/device/cuda_launch.cuh"

namespace batchscope {

BATCHSCOPE_CUDA_KERNEL(bev::ReadRanks);
BATCHSCOPE_CUDA_KERNEL(bev::ReadInt32Ranks);
BATCHSCOPE_CUDA_KERNEL(bev::LeaveOutFaultyPoints);
BATCHSCOPE_CUDA_KERNEL(bev::ReadIntervals);
BATCHSCOPE_CUDA_KERNEL(RaggedLaunch<bev::FlagChanges>);
BATCHSCOPE_CUDA_KERNEL(bev::MeasureRuns);
BATCHSCOPE_CUDA_KERNEL(bev::KeyIntervals);
BATCHSCOPE_CUDA_KERNEL(bev::CountGroupedPoints);
BATCHSCOPE_CUDA_KERNEL(ShareLaunch<bev::CountInBins>);
BATCHSCOPE_CUDA_KERNEL(bev::NoteFirstPlaces);
BATCHSCOPE_CUDA_KERNEL(bev::FlagListed);

BATCHSCOPE_CUDA_KERNEL(bev::TraceRay);
BATCHSCOPE_CUDA_KERNEL(LaneLaunch<bev::PlacePoints>);
BATCHSCOPE_CUDA_KERNEL(bev::FindPixels);
BATCHSCOPE_CUDA_KERNEL(bev::FlagMisplaced);
BATCHSCOPE_CUDA_KERNEL(bev::CountInSidePlane);
BATCHSCOPE_CUDA_KERNEL(bev::CountCandidates);
BATCHSCOPE_CUDA_KERNEL(RaggedLaunch<bev::ListCandidate>);

BATCHSCOPE_CUDA_KERNEL(bev::CellOfIndices);
BATCHSCOPE_CUDA_KERNEL(bev::CellOfCoordinates);
BATCHSCOPE_CUDA_KERNEL(bev::LayOutProduct);

BATCHSCOPE_CUDA_KERNEL(bev::SurveyRow);
BATCHSCOPE_CUDA_KERNEL(bev::ScaleCamera);
BATCHSCOPE_CUDA_KERNEL(bev::ShortenInterval);
BATCHSCOPE_CUDA_KERNEL(bev::FlagColumn);
BATCHSCOPE_CUDA_KERNEL(bev::CountCoverage);
BATCHSCOPE_CUDA_KERNEL(bev::ProjectPoint);

BATCHSCOPE_CUDA_KERNEL(LaneLaunch<bev::SumTerms<bev::KeepFloat32>>);
BATCHSCOPE_CUDA_KERNEL(LaneLaunch<bev::SumTerms<bev::RoundToFloat16>>);
BATCHSCOPE_CUDA_KERNEL(LaneLaunch<bev::SumTermsExactly>);
BATCHSCOPE_CUDA_KERNEL(bev::SizeBags);
BATCHSCOPE_CUDA_KERNEL(bev::FillBags);
BATCHSCOPE_CUDA_KERNEL(LaneLaunch<bev::PoolBags>);
BATCHSCOPE_CUDA_KERNEL(bev::MultiplyRows);
BATCHSCOPE_CUDA_KERNEL(bev::PlaceDots);
BATCHSCOPE_CUDA_KERNEL(bev::SumGroupedDots);
BATCHSCOPE_CUDA_KERNEL(bev::SumDotsExactly);

BATCHSCOPE_CUDA_KERNEL(bev::IndexRows);
BATCHSCOPE_CUDA_KERNEL(bev::LookUpRows);
BATCHSCOPE_CUDA_KERNEL(LaneLaunch<bev::SpreadSums>);
BATCHSCOPE_CUDA_KERNEL(bev::FindRowOffsets);
BATCHSCOPE_CUDA_KERNEL(LaneLaunch<bev::PickRows>);
BATCHSCOPE_CUDA_KERNEL(bev::FindOffsets);

BATCHSCOPE_CUDA_KERNEL(bev::NoteIntervalEnds);
BATCHSCOPE_CUDA_KERNEL(bev::FindCoverFaults);
BATCHSCOPE_CUDA_KERNEL(bev::FlagLaterMembers);
BATCHSCOPE_CUDA_KERNEL(bev::FindRankFaults);
BATCHSCOPE_CUDA_KERNEL(bev::FlagMissing);

BATCHSCOPE_CUDA_KERNEL(bev::FlagNonFinite);
BATCHSCOPE_CUDA_KERNEL(bev::FlagUnnormalised);
BATCHSCOPE_CUDA_KERNEL(bev::FlagLargerThan);
BATCHSCOPE_CUDA_KERNEL(ShareLaunch<bev::FindLargestSize>);
BATCHSCOPE_CUDA_KERNEL(LaneLaunch<bev::FindExcesses>);

BATCHSCOPE_CUDA_KERNEL(bev::ReduceChannels);
BATCHSCOPE_CUDA_KERNEL(bev::FindLargestDifferences);
BATCHSCOPE_CUDA_KERNEL(bev::MeasureCoverage);
BATCHSCOPE_CUDA_KERNEL(RaggedLaunch<bev::MuteCameras>);
BATCHSCOPE_CUDA_KERNEL(bev::MeasureDepths);

}  // namespace batchscope
