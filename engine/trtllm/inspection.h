#pragma once

#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "engine/core/context.h"
#include "engine/core/error.h"
#include "engine/core/finding.h"
#include "engine/core/settings.h"
#include "engine/formats/reading.h"
#include "engine/trtllm/tree.h"

namespace batchscope::trtllm {

struct Verdicts {
  std::vector<Finding> findings;
  std::vector<Unchecked> unchecked;
};

/// One pass of the rules over a tree: what they work with, and what they have found.
class Inspection {
 public:
  Inspection(const Context& context, const ResourceTree& tree, const Settings& settings)
      : context_(context), tree_(tree), settings_(settings) {}

  const Context& context() const { return context_; }

  const ResourceTree& tree() const { return tree_; }

  /// A second finding of one rule, path and field is dropped.
  void add(Finding finding);
  void add(const Rule& rule, const std::string& path, std::string message);
  void addUnchecked(const Rule& rule, const std::string& lacks);

  /// `reason` is an Error's message about the file.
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

  Verdicts finish() { return std::move(verdicts_); }

 private:
  Context context_;
  const ResourceTree& tree_;
  const Settings& settings_;
  Verdicts verdicts_;
  std::set<std::tuple<std::string_view, std::string, std::string>> found_;
  std::set<std::pair<std::string_view, std::string>> passedOver_;
};

Finding findingAbout(const Rule& rule, const std::string& path, std::string message);

}  // namespace batchscope::trtllm
