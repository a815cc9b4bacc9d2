#pragma once

// This is the one place that decides what an input is.

#include <memory>
#include <string>
#include <vector>

#include "engine/core/dump.h"
#include "engine/profiling/profile.h"
#include "engine/samples/files.h"
#include "engine/session/locator.h"
#include "engine/trtllm/tree.h"

namespace batchscope::session {

enum class InputKind : uint8_t { Batches, Profile, Tree, Run, Dataset };

/// A folder of dumps, the report of an audit, or a dataset. All are read a part at a time, later.
struct LargeInput {
  std::string path;
  bool isReport = false;
  std::shared_ptr<const samples::TemporaryFolder> sampleFolder;  ///< It holds a sample's files.
};

/// An input that has been opened. Of its pointers, only the one of its kind is set.
struct OpenInput {
  InputKind kind = InputKind::Batches;
  std::string name;  ///< It is the path as the user gave it, or the name of a sample.
  std::string format;
  std::vector<std::string> notes;  ///< The user should know these things about the reading.

  std::shared_ptr<const Dump> dump;
  std::shared_ptr<const profiling::Profile> profile;
  trtllm::SharedTree tree;
  std::shared_ptr<const LargeInput> run;
  std::shared_ptr<const LargeInput> dataset;

  static OpenInput of(Dump dump);
  static OpenInput of(profiling::Profile profile);
  static OpenInput of(trtllm::SharedTree tree);
  static OpenInput ofRun(LargeInput run, std::string name);
  static OpenInput ofDataset(LargeInput dataset, std::string name);
};

/// Says what a path holds, from its name and at most the start of it.
InputKind kindOf(const std::string& path, const Settings& settings);

/// Opens an input as what it is. The elements of tensors are read when they are first used. Throws
/// Error, naming the file.
OpenInput open(const Locator& locator, const Settings& settings, Progress& progress);

/// Lists a dump, whatever else the path may look like, and applies --select.
Dump readDump(const std::string& path, const Settings& settings, Progress& progress);

/// Reads a dump as readDump does, or else a table with a column of lengths.
Dump readLengths(const std::string& path, const Settings& settings, Progress& progress);

/// Returns the part of the dump that --select names, or all of it. Throws Error, naming the file,
/// if there is no such part.
Dump selected(Dump dump, const Settings& settings);

}  // namespace batchscope::session
