#pragma once

#include <cstdlib>
#include <fstream>
#include <string>

namespace batchscope::test {

/// Returns the path of a file in the folder of the test's Machine.
inline std::string machineFile(const char* name) {
  const char* folder = std::getenv("STAND_IN_MACHINE");  // NOLINT(concurrency-mt-unsafe)
  return folder != nullptr ? folder + std::string(name) : std::string();
}

inline void logUse(const char* library) {
  std::ofstream(machineFile("log"), std::ios::app) << library << '\n';
}

}  // namespace batchscope::test
