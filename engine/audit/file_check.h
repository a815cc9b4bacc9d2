#pragma once

#include <memory>
#include <optional>
#include <string>

#include "engine/audit/record.h"
#include "engine/audit/stamp.h"
#include "engine/join/signs.h"
#include "engine/session/session.h"

namespace batchscope::audit {

inline constexpr std::string_view reasonForNoRows = "is a file of a dataset that has no rows.";

/// One file of an audit. It is read when it is first needed, and again after it was closed. Its
/// functions throw only Cancelled and DeviceError, unless they say otherwise.
class AuditedFile {
 public:
  explicit AuditedFile(std::string path) : path_(std::move(path)) {}

  const std::string& path() const { return path_; }

  const Stamp& stamp() const { return stamp_; }

  /// Returns the signs of its first batch, or nothing if it has no batch of tokens.
  std::optional<join::Signs> readSigns(const Context& context, const session::Session& session);

  /// Returns the digests of its first batch, or none.
  join::Digests readDigests(const Context& context, const session::Session& session);

  /// Returns the digests of its other batches, or none.
  join::DigestsByBatch readLaterDigests(const Context& context, const session::Session& session);

  /// Returns its dump after --select. Throws Error.
  const Dump& open(const Context& context, const session::Session& session);

  void close();

  /// Runs `check` on it, and closes it. It also gets a record if it cannot be read or is no dump.
  Record check(const Context& context, const session::Session& session);

  /// Returns a record that marks the file as checked. It has everything from `report` except the
  /// findings.
  Record recordOf(const CheckReport& report) const;

 private:
  /// Returns whether it is a file of a dataset, or lies beside such files and describes them.
  bool isOfDataset(const Settings& settings);

  Record checkAsDataset(const Context& context, const session::Session& session);

  session::DumpSource& batches(const Context& context, const session::Session& session);

  std::string path_;
  Stamp stamp_;
  std::optional<bool> isOfDataset_;
  std::vector<std::string> notes_;
  /// The dump is kept as it was before --select, to tell afterwards whether it holds a batch at
  /// all.
  std::optional<Dump> unselected_;
  std::optional<Dump> dump_;
  std::unique_ptr<session::DumpSource> batches_;
};

}  // namespace batchscope::audit
