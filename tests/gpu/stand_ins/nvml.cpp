// Stands in for libnvidia-ml.so.1. Each call answers from the file that tests/gpu/machine.h
// describes. Structs are filled at the offsets of nvml.h, so a wrong layout of ours fails a test.

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <map>
#include <sstream>
#include <vector>

#include "tests/gpu/stand_ins/log.h"

namespace {

using Facts = std::map<std::string, std::string>;

constexpr int invalidArgument = 2;
constexpr int notFound = 6;
constexpr int insufficientSize = 7;
constexpr int versionMismatch = 25;
constexpr uint64_t mebibyte = uint64_t{1} << 20U;

/// A handle points to the element of its GPU's index.
constexpr std::array<char, 16> handles{};

std::vector<Facts> readGpus() {
  std::vector<Facts> gpus;
  std::ifstream file(batchscope::test::machineFile("gpus"));
  for (std::string line; std::getline(file, line);) {
    Facts& facts = gpus.emplace_back();
    std::istringstream words(line);
    for (std::string word; words >> word;) {
      facts[word.substr(0, word.find('='))] = word.substr(word.find('=') + 1);
    }
  }
  return gpus;
}

std::string textOf(const char* gpu, const std::string& key) {
  return readGpus().at(gpu - handles.data())[key];
}

int numberOf(const char* gpu, const std::string& key) {
  return std::stoi("0" + textOf(gpu, key));
}

template <class T>
void put(void* target, size_t offset, T value) {
  std::memcpy(static_cast<char*>(target) + offset, &value, sizeof(value));
}

int copyText(const std::string& text, char* target, unsigned size) {
  if (text.size() >= size) {
    return insufficientSize;
  }
  std::memcpy(target, text.c_str(), text.size() + 1);
  return 0;
}

int listProcesses(const char* gpu, const std::string& key, unsigned* count, void* target) {
  if (const int error = numberOf(gpu, key + "-error"); error != 0) {
    return error;
  }
  std::vector<std::string> processes;
  std::istringstream list(textOf(gpu, key));
  for (std::string process; std::getline(list, process, ',');) {
    processes.push_back(process);
  }
  const unsigned room = *count;
  *count = static_cast<unsigned>(processes.size());
  if (*count > room) {
    return insufficientSize;
  }
  for (size_t index = 0; index < processes.size(); ++index) {
    const std::string& process = processes[index];
    const size_t colon = process.find(':');
    put<uint32_t>(target, 24 * index, std::stoi(process));
    put<uint64_t>(
        target, 24 * index + 8,
        colon == std::string::npos ? UINT64_MAX : std::stoi(process.substr(colon + 1)) * mebibyte);
  }
  return 0;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): the names are NVIDIA's
extern "C" {

int nvmlInit_v2() {
  batchscope::test::logUse("nvml");
  return readGpus().empty() ? 0 : numberOf(handles.data(), "init-error");
}

int nvmlShutdown() {
  return 0;
}

const char* nvmlErrorString(int status) {
  return status == 18 ? "Driver/library version mismatch" : "Unknown Error";
}

int nvmlDeviceGetCount_v2(unsigned* count) {
  *count = static_cast<unsigned>(readGpus().size());
  return 0;
}

int nvmlDeviceGetHandleByIndex_v2(unsigned index, const char** gpu) {
  if (index >= readGpus().size()) {
    return invalidArgument;
  }
  *gpu = &handles.at(index);
  return numberOf(*gpu, "handle-error");
}

int nvmlDeviceGetHandleByUUID(const char* uuid, const char** gpu) {
  const std::vector<Facts> gpus = readGpus();
  const auto found =
      std::ranges::find_if(gpus, [uuid](const Facts& facts) { return facts.at("uuid") == uuid; });
  return found == gpus.end()
             ? notFound
             : nvmlDeviceGetHandleByIndex_v2(static_cast<unsigned>(found - gpus.begin()), gpu);
}

int nvmlDeviceGetUUID(const char* gpu, char* uuid, unsigned size) {
  return copyText(textOf(gpu, "uuid"), uuid, size);
}

int nvmlDeviceGetName(const char* gpu, char* name, unsigned size) {
  return copyText(textOf(gpu, "name"), name, size);
}

int nvmlDeviceGetPciInfo_v3(const char* gpu, void* pci) {
  std::memset(pci, 0, 68);
  put<uint32_t>(pci, 20, numberOf(gpu, "bus"));
  return 0;
}

int nvmlDeviceGetMigMode(const char* gpu, unsigned* mode, unsigned* modeAfterReset) {
  *mode = *modeAfterReset = numberOf(gpu, "mig");
  return 0;
}

int nvmlDeviceGetComputeMode(const char* gpu, int* mode) {
  *mode = numberOf(gpu, "mode");
  return 0;
}

int nvmlDeviceGetDisplayActive(const char* gpu, int* isActive) {
  *isActive = numberOf(gpu, "display");
  return 0;
}

int nvmlDeviceGetMemoryInfo_v2(const char* gpu, void* memory) {
  if (*static_cast<const uint32_t*>(memory) != 0x02000028) {
    return versionMismatch;
  }
  const uint64_t used = numberOf(gpu, "used");
  put<uint64_t>(memory, 8, 81559 * mebibyte);
  put<uint64_t>(memory, 16, 559 * mebibyte);
  put<uint64_t>(memory, 24, (81000 - used) * mebibyte);
  put<uint64_t>(memory, 32, used * mebibyte);
  return numberOf(gpu, "memory-error");
}

int nvmlDeviceGetComputeRunningProcesses_v3(const char* gpu, unsigned* count, void* processes) {
  return listProcesses(gpu, "compute", count, processes);
}

int nvmlDeviceGetMPSComputeRunningProcesses_v3(const char* gpu, unsigned* count, void* processes) {
  return listProcesses(gpu, "mps", count, processes);
}

int nvmlDeviceGetGraphicsRunningProcesses_v3(const char* gpu, unsigned* count, void* processes) {
  return listProcesses(gpu, "graphics", count, processes);
}

}  // extern "C"

// NOLINTEND(readability-identifier-naming)
