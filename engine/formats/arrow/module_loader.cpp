#include "engine/formats/arrow/module_loader.h"

#include <dlfcn.h>

#include <filesystem>

#include "engine/core/error.h"
#include "kernels/device/shared_library.h"

namespace batchscope::formats {
namespace {

struct LoadedModule {
  OpenArrowFile* open = nullptr;
  std::string lack = "This build has no Arrow module";
};

/// The module lies in lib/batchscope, beside the folder of the program, both in a build and where
/// that is installed.
LoadedModule loadArrowModule() {
  namespace fs = std::filesystem;
  std::error_code error;
  const fs::path path = fs::read_symlink("/proc/self/exe", error).parent_path().parent_path() /
                        "lib/batchscope/batchscope-arrow.so";
  LoadedModule loaded;
  if (fs::exists(path, error)) {
    loaded.open = SharedLibrary(path.c_str()).function<OpenArrowFile>(arrowModuleEntry);
    const char* reason = dlerror();  // NOLINT(concurrency-mt-unsafe): each thread has its own.
    loaded.lack = fmt::format("The Arrow module cannot be loaded: {}",
                              reason != nullptr ? reason : path.c_str());
  }
  return loaded;
}

OpenArrowFile& (*findOtherArrow)() = nullptr;

}  // namespace

void useOtherArrow(OpenArrowFile& (*find)()) {
  findOtherArrow = find;
}

OpenArrowFile& arrowModule() {
  if (findOtherArrow != nullptr) {
    return findOtherArrow();
  }
  static const LoadedModule loaded = loadArrowModule();
  if (loaded.open == nullptr) {
    fail(
        "is read with Arrow's libraries. {}. Use a package of Batchscope or build it with ./run, "
        "or save a dataset as JSON Lines and a table as CSV.",
        loaded.lack);
  }
  return *loaded.open;
}

}  // namespace batchscope::formats
