#pragma once

#include <exception>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

#include <fmt/core.h>

namespace batchscope {

/// An error for bad input or bad usage. The message is for the user: it gives the cause, and then
/// what to do.
class Error : public std::runtime_error {
 public:
  explicit Error(const std::string& message) : std::runtime_error(message) {}

  Error(std::string_view file, std::string_view message)
      : std::runtime_error(fmt::format("{}: {}", file, message)), causeStart_(file.size() + 2) {}

  bool namesFile() const { return causeStart_ > 0; }

  /// Returns the message without the file's name.
  std::string_view cause() const { return what() + causeStart_; }

 private:
  size_t causeStart_ = 0;
};

template <class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) {
  throw Error(fmt::format(format, std::forward<Args>(args)...));
}

/// An input is past a limit. Unlike other damage, this is never passed over.
class LimitError : public Error {
 public:
  using Error::Error;
};

template <class... Args>
[[noreturn]] void failPastLimit(fmt::format_string<Args...> format, Args&&... args) {
  throw LimitError(fmt::format(format, std::forward<Args>(args)...));
}

/// Returns `work()`. An Error that it throws is made to name the file, unless it names one already.
template <class Work>
auto aboutFile(std::string_view file, const Work& work) {
  try {
    return work();
  } catch (const Error& error) {
    if (error.namesFile()) {
      throw;
    }
    throw Error(file, error.what());
  }
}

/// Returns what to tell the user about any exception.
std::string explain(const std::exception& exception);

/// Returns the system's words for an errno value.
std::string systemReason(int errorNumber);

}  // namespace batchscope
