#pragma once

#include <atomic>
#include <exception>
#include <functional>
#include <string_view>
#include <utility>

namespace batchscope {

class Cancelled : public std::exception {
 public:
  const char* what() const noexcept override { return "cancelled"; }
};

/// Connects long work with whoever waits for it. The work reports its progress here, and the one
/// who waits can cancel it.
class Progress {
 public:
  /// A listener is called on the working thread, with the share of that stage that is done.
  using Listener = std::function<void(std::string_view stage, double fraction)>;

  Progress() = default;

  explicit Progress(Listener listener) : listener_(std::move(listener)) {}

  /// Tells the listener how far the work is. Throws Cancelled once cancel() has been called.
  void report(std::string_view stage, double fraction) {
    if (cancelled()) {
      throw Cancelled();
    }
    if (listener_) {
      listener_(stage, fraction);
    }
  }

  /// Asks the work to stop. Any thread may call it.
  void cancel() { cancelled_ = true; }

  bool cancelled() const { return cancelled_; }

 private:
  Listener listener_;
  std::atomic<bool> cancelled_ = false;
};

}  // namespace batchscope
