#include "kernels/device/cuda_launch.cuh"
#include "kernels/pixels/pixels.cuh"

namespace batchscope {

BATCHSCOPE_CUDA_KERNEL(pixels::MeasureBand);
BATCHSCOPE_CUDA_KERNEL(pixels::MarkNonFinite);
BATCHSCOPE_CUDA_KERNEL(pixels::RestorePixel);
BATCHSCOPE_CUDA_KERNEL(pixels::MeasureMask);
BATCHSCOPE_CUDA_KERNEL(pixels::MarkPlaceholder);

}  // namespace batchscope
