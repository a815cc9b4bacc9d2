#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "engine/audit/step_check.h"
#include "engine/core/progress.h"
#include "engine/session/session.h"

namespace batchscope::audit {

/// Checks files side by side, each thread on a device of its own. Obeys --device and --jobs.
class Checker {
 public:
  using Next = std::function<std::vector<std::string>()>;
  using Take = std::function<void(CheckedStep)>;

  /// Throws Error for flags that no file could satisfy, and for a tokenizer that cannot be loaded.
  Checker(const session::Session& session, Progress& progress);
  Checker(const Checker&) = delete;
  Checker& operator=(const Checker&) = delete;
  ~Checker();

  /// Checks the steps whose files `next` gives, until it gives none, and hands them to `take` in
  /// that order. Neither is called from two threads at once, but one may run beside the other. Of
  /// `progress` it only heeds a cancel.
  void checkAll(const RunNames& names, const Next& next, const Take& take,
                const Progress& progress);

  /// Returns what the names of a run say, with the habits that its first steps show.
  RunNames learnFrom(const StepList& steps, const Progress& progress);

  /// Returns the tokenizer that the checks go by, or null.
  const tokenizer::LoadedTokenizer* loadedTokenizer() const { return tokenizer_.get(); }

  std::string deviceDescription();

  /// Says why work has moved to the CPU.
  std::optional<std::string> takeNotice();

 private:
  struct Workers;

  std::unique_ptr<Workers> workers_;
  tokenizer::SharedTokenizer tokenizer_;
};

}  // namespace batchscope::audit
