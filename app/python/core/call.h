#pragma once

#include "app/cli/commands.h"
#include "app/python/core/shared_object.h"

namespace batchscope::python {

/// Each option's name, with its values as the command line would have them.
using Keywords = std::vector<std::pair<std::string, std::vector<std::string>>>;

/// Holds a tokenizer, so that all calls share one loading of it.
struct Model {
  explicit Model(const std::optional<std::string>& tokenizer);

  session::Session session;
};

/// The outcome of a check, from which each form is made when it is asked for.
class Check {
 public:
  Check(session::Session session, session::Checked checked, std::vector<std::string> notes)
      : session_(std::move(session)), checked_(std::move(checked)), notes_(std::move(notes)) {}

  bool hasPassed() const { return !checked_.report.fails(session_.settings()); }

  bool isWhole() const { return checked_.report.coverage().isWhole(); }

  const std::vector<std::string>& notes() const { return notes_; }

  /// Returns the id and the severity of each finding.
  std::vector<std::pair<std::string_view, std::string_view>> rules() const;

  std::string verdict() const;

  std::string json() const { return checked_.report.toJson(); }

  std::string text() const;

  /// Returns the text of the findings of these rules alone.
  std::string textOfRules(const std::vector<std::string>& ids) const;

  std::string html() const;

 private:
  TokenText tokenText() const;

  session::Session session_;
  session::Checked checked_;
  std::vector<std::string> notes_;
};

/// One run of a command of the CLI, on a path or on what Python holds.
class Call {
 public:
  /// Throws Error for a keyword that the command does not take.
  Call(std::string_view command, const Model& model, const Keywords& keywords,
       std::vector<std::string> operands);

  // These two need the GIL.
  void setBatch(nb::handle batch, const nb::callable& adapt);
  void setSplits(const nb::dict& sources);

  // These two are called without the GIL.
  Check check();
  bool run(bool hasColours, bool wantsPage);

  const cli::Host& host() const { return host_; }

 private:
  const cli::Command* command_;
  session::Session session_;
  std::vector<std::string> operands_;
  cli::Host host_;
};

}  // namespace batchscope::python
