// Stands in for libcuda.so.1, as a driver for CUDA 11.4. It logs that it was loaded, and keeps each
// thread's current context.

#include "tests/gpu/stand_ins/log.h"

namespace {

thread_local void* currentContext = nullptr;

[[gnu::constructor]] void logLoading() {
  batchscope::test::logUse("cuda");
}

}  // namespace

extern "C" {

int cuDriverGetVersion(int* version) {
  *version = 11040;
  return 0;
}

int cuCtxGetCurrent(void** context) {
  *context = currentContext;
  return 0;
}

int cuCtxSetCurrent(void* context) {
  currentContext = context;
  return 0;
}

}  // extern "C"
