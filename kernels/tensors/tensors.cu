#include "kernels/device/cuda_launch.cuh"
#include "kernels/tensors/compare.cuh"
#include "kernels/tensors/statistics.cuh"

namespace batchscope {

BATCHSCOPE_CUDA_KERNEL(tensors::MeasureTile);
BATCHSCOPE_CUDA_KERNEL(tensors::SpreadTile);
BATCHSCOPE_CUDA_KERNEL(LaneLaunch<tensors::AddUpBins>);
BATCHSCOPE_CUDA_KERNEL(tensors::MergeTiles<tensors::Moments>);
BATCHSCOPE_CUDA_KERNEL(tensors::MergeTiles<tensors::SumOfSquares>);
BATCHSCOPE_CUDA_KERNEL(tensors::MergeTiles<tensors::Differences>);
BATCHSCOPE_CUDA_KERNEL(tensors::MeasureBlock);
BATCHSCOPE_CUDA_KERNEL(tensors::GatherSlice);

BATCHSCOPE_CUDA_KERNEL(tensors::CompareTile);
BATCHSCOPE_CUDA_KERNEL(tensors::MapDifferences);

}  // namespace batchscope
