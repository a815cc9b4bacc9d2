#pragma once

#include <dlfcn.h>

namespace batchscope {

/// A library that is loaded at run time, as those of the driver are, which many machines lack. It
/// is never unloaded, since such libraries start threads of their own.
class SharedLibrary {
 public:
  explicit SharedLibrary(const char* name) : handle_(dlopen(name, RTLD_LAZY | RTLD_LOCAL)) {}

  bool isLoaded() const { return handle_ != nullptr; }

  /// Returns null if the library or the function is missing.
  template <class Signature>
  Signature* function(const char* name) const {
    return isLoaded() ? reinterpret_cast<Signature*>(dlsym(handle_, name)) : nullptr;
  }

 private:
  void* handle_;
};

}  // namespace batchscope
