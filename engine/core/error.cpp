#include "engine/core/error.h"

#include <new>
#include <system_error>

#include "kernels/device/device.h"

namespace batchscope {

std::string explain(const std::exception& exception) {
  if (dynamic_cast<const Error*>(&exception) != nullptr ||
      dynamic_cast<const DeviceError*>(&exception) != nullptr) {
    return exception.what();
  }
  if (dynamic_cast<const std::bad_alloc*>(&exception) != nullptr) {
    return "There is not enough memory. Dump a smaller batch, or use a larger machine.";
  }
  return fmt::format("Internal error: {}. This is a bug in Batchscope.", exception.what());
}

std::string systemReason(int errorNumber) {
  return std::generic_category().message(errorNumber);
}

}  // namespace batchscope
