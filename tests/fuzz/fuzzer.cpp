// fuzzer --target=NAME CORPUS [libFuzzer's flags]. Without arguments it lists the targets.

#include <sys/resource.h>

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>

#include <fmt/format.h>
#include <oneapi/tbb/global_control.h>

#include "tests/fuzz/line_mutator.h"
#include "tests/fuzz/targets.h"

namespace batchscope::fuzz {
namespace {

const Target* chosenTarget = nullptr;

[[noreturn]] void listTargetsAndExit(int exitCode) {
  for (const Target& target : allTargets()) {
    fmt::print("{}\n", target.name);
  }
  std::_Exit(std::fflush(stdout) == 0 ? exitCode : EXIT_FAILURE);
}

void writeSeeds(const std::filesystem::path& corpus) {
  int count = 0;
  for (const std::string& seed : chosenTarget->seeds()) {
    std::ofstream(corpus / fmt::format("seed-{}", count++), std::ios::binary) << seed;
  }
}

void prepare(std::span<char*> arguments) {
  for (const Target& target : allTargets()) {
    if (arguments.size() > 2 && arguments[1] == fmt::format("--target={}", target.name)) {
      chosenTarget = &target;
    }
  }
  if (chosenTarget == nullptr) {
    listTargetsAndExit(arguments.size() == 1 ? EXIT_SUCCESS : EXIT_FAILURE);
  }
  static const tbb::global_control oneThread(tbb::global_control::max_allowed_parallelism, 1);
  // The engine refuses work that needs more than this, so an input that fills the memory is a
  // fault.
  constexpr rlimit memory{16 << 20, RLIM_INFINITY};
  setrlimit(RLIMIT_RSS, &memory);
  if (std::filesystem::is_directory(arguments[2])) {
    writeSeeds(arguments[2]);
  }
}

}  // namespace
}  // namespace batchscope::fuzz

// NOLINTBEGIN(readability-identifier-naming,readability-non-const-parameter): libFuzzer's names
extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
  batchscope::fuzz::prepare({*argv, static_cast<size_t>(*argc)});
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  batchscope::fuzz::chosenTarget->run(std::string(reinterpret_cast<const char*>(data), size));
  return 0;
}

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t room);

/// Most changes to an input of `check` keep its structure. All others are libFuzzer's own.
extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t room, unsigned seed) {
  using namespace batchscope::fuzz;
  if (chosenTarget->name != "check" || seed % 4 == 0) {
    return LLVMFuzzerMutate(data, size, room);
  }
  static const std::vector<std::string> donors = chosenTarget->seeds();
  auto* text = reinterpret_cast<char*>(data);
  return mutateLines(std::string(text, size), donors, seed).copy(text, room);
}

// NOLINTEND(readability-identifier-naming,readability-non-const-parameter)
