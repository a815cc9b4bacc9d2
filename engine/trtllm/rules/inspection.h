#pragma once

#include <optional>
#include <string>

#include "engine/core/context.h"
#include "engine/core/error.h"
#include "engine/core/settings.h"
#include "engine/formats/reading.h"
#include "engine/report/collector.h"
#include "engine/trtllm/tree.h"

namespace batchscope::trtllm {

/// One pass of the rules over a tree: what they work with, and the collector that they report to.
/// Several specs lead to the same file, so they add their findings with addOnce.
class Inspection : public Collector {
 public:
  Inspection(Context context, const ResourceTree& tree, const Settings& settings)
      : context_(std::move(context)), tree_(tree), settings_(settings) {}

  const Context& context() const { return context_; }

  const ResourceTree& tree() const { return tree_; }

  /// Reports a file that cannot be read. `reason` is an Error's message about it.
  void addUnreadable(const std::string& path, std::string_view reason);

  /// Returns `read(input, reading)` of that file. If it cannot be read, that is a finding.
  template <class Read>
  auto tryReading(const std::string& path, const Read& read) {
    // NOLINTNEXTLINE(misc-const-correctness): some readers change it
    formats::Reading reading = formats::readingWith(settings_, context_.progress);
    std::optional<decltype(read(formats::SharedByteSource(), reading))> result;
    try {
      result = read(tree_.open(path, *reading.budget), reading);
    } catch (const Error& error) {
      addUnreadable(path, error.cause());
    }
    return result;
  }

 private:
  Context context_;
  const ResourceTree& tree_;
  const Settings& settings_;
};

}  // namespace batchscope::trtllm
