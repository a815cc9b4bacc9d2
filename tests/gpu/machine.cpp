#include "tests/gpu/machine.h"

#include <filesystem>

#include <fmt/core.h>

namespace batchscope::test {
namespace {

int machinesMade = 0;

}  // namespace

Machine::Machine(const QStringList& gpus) : serial_(++machinesMade) {
  qputenv("STAND_IN_MACHINE", folder_.path("").c_str());
  qunsetenv("CUDA_VISIBLE_DEVICES");
  qunsetenv("CUDA_DEVICE_ORDER");
  change(gpus);
}

void Machine::change(const QStringList& gpus) const {
  std::string lines;
  for (int64_t index = 0; index < gpus.size(); ++index) {
    lines += fmt::format("uuid={} name=H100 bus={} used=2 {}\n", uuid(index), index + 1,
                         gpus[index].toStdString());
  }
  std::filesystem::rename(folder_.write("next", lines), folder_.path("gpus"));
}

std::string Machine::uuid(int64_t index) const {
  return fmt::format("GPU-a{:x}32f937-d72c-4106-c12f-{:012x}", index, serial_);
}

QStringList Machine::log() const {
  return QString::fromStdString(contentOf(folder_.path("log"))).split('\n', Qt::SkipEmptyParts);
}

}  // namespace batchscope::test
