#include "engine/audit/listing.h"

#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include <fmt/format.h>

#include "engine/core/error.h"
#include "engine/core/origin.h"
#include "engine/core/text.h"
#include "engine/formats/input.h"
#include "engine/formats/output_file.h"
#include "engine/formats/readers.h"
#include "engine/formats/text/line_reader.h"
#include "engine/profiling/loading/load.h"
#include "engine/session/run_detection.h"

namespace batchscope::audit {
namespace {

namespace fs = std::filesystem;

std::string_view lastPartOf(std::string_view path) {
  return path.substr(path.rfind('/') + 1);
}

bool isHidden(std::string_view path) {
  return lastPartOf(path).starts_with('.');
}

/// Calls `visit(path, isFolder)` for as long as that returns true. Returns false if the folder
/// cannot be listed.
template <class Visit>
bool visitEntries(const std::string& folder, const Visit& visit) {
  std::error_code error;
  for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    std::error_code ignored;
    if (!visit(entry->path().string().substr(folder == "." ? 2 : 0),
               entry->is_directory(ignored))) {
      break;
    }
  }
  return !error;
}

bool hasPlaceInName(const fs::path& path) {
  return placeInName(path.filename().native()) != Place();
}

/// Returns whether a name has an extension that dumps may have, but that weights and datasets have
/// too.
bool hasBinaryEnding(const fs::path& path) {
  static constexpr std::array extensions{".bin", ".ckpt",   ".dump", ".torch", ".tensors",
                                         ".pk",  ".joblib", ".h5",   ".hdf5",  ".msgpack"};
  return std::ranges::count(extensions, lowerCase(path.extension().native())) > 0;
}

/// Returns whether a name is like step_1.pt.gz. Compressed JSON is more often a log, so it counts
/// only with a step or a rank in its name.
bool isNamedAsCompressedDump(const fs::path& path) {
  static constexpr std::array extensions{".gz", ".bz2", ".xz", ".zst", ".lz4"};
  const fs::path inner = path.stem();
  if (std::ranges::count(extensions, lowerCase(path.extension().native())) == 0) {
    return false;
  }
  return lowerCase(inner.extension().native()).starts_with(".json") || hasBinaryEnding(inner)
             ? hasPlaceInName(inner.stem())
             : session::isNamedAsDump(inner.native());
}

/// Returns whether a text starts as a printed batch does. A log that only mentions one does not.
bool startsAsPrintedBatch(std::string_view head, const fs::path& path) {
  const std::string_view start = trimmed(head);
  const auto startsWithAny = [start](std::initializer_list<std::string_view> openings) {
    return std::ranges::any_of(openings,
                               [start](std::string_view word) { return start.starts_with(word); });
  };
  if (startsWithAny({"{", "[{", "OrderedDict("})) {
    return start.find("'input_ids'") != std::string_view::npos ||
           start.find(R"("input_ids":)") != std::string_view::npos;
  }
  return startsWithAny({"input_ids"}) ||
         (startsWithAny({"tensor([[", "array([["}) && hasPlaceInName(path));
}

/// Returns whether a folder is a link, as `latest` often is, to one that a walk of `root` also
/// comes to under its own name.
bool isLinkWithin(const std::string& folder, const std::string& root) {
  std::error_code error;
  if (!fs::is_symlink(folder, error)) {
    return false;
  }
  // A way out of the root starts with .., which counts as hidden too.
  const fs::path target = fs::relative(folder, root, error);
  return !error &&
         std::ranges::none_of(target, [](const fs::path& part) { return isHidden(part.native()); });
}

}  // namespace

std::string tidiedPath(std::string_view path) {
  std::vector<std::string_view> parts = splitAtAny(path, "/");
  std::erase(parts, ".");
  const std::string tidy =
      fmt::format("{}{}", path.starts_with('/') ? "/" : "", fmt::join(parts, "/"));
  return tidy.empty() ? "." : tidy;
}

bool isMeantAsDump(const std::string& path) {
  // A profiler's trace is JSON too, and often lies among the dumps.
  if (path.find(".json") != std::string::npos && profiling::isProfilingInput(path, {})) {
    return false;
  }
  std::error_code ignored;
  if (session::isNamedAsDump(path) || isNamedAsCompressedDump(path) ||
      !fs::is_regular_file(path, ignored)) {
    return true;
  }
  const std::string head = formats::headOfFile(path, 4096);
  constexpr size_t magicBytes = 16;
  if (head.size() >= magicBytes && formats::startsAsBinaryDump(head.substr(0, magicBytes))) {
    return !path.ends_with(".zip");
  }
  const bool isNamedSo =
      hasBinaryEnding(path) && (head.empty() || hasPlaceInName(fs::path(path).stem()));
  return !isHidden(path) && (isNamedSo || startsAsPrintedBatch(head, path));
}

Lister::Lister(Visit visit, Progress& progress, std::string output)
    : visit_(std::move(visit)), progress_(progress), output_(std::move(output)) {}

void Lister::addPath(const std::string& path) {
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (error) {
    aboutFile(path, [&error] { formats::failToRead(error.value()); });
  }
  add(tidiedPath(path), is_directory(status));
}

void Lister::addListed(const std::string& listPath) {
  formats::requireOtherFile(output_, listPath == "-" ? "/dev/stdin" : listPath);
  aboutFile(listPath, [&] {
    formats::LineReader lines(listPath);
    while (const std::optional<std::string_view> line = lines.next()) {
      // A name that looks like a dump is not tested for being a folder. Otherwise every shard would
      // ask a cluster's file server about every file.
      std::error_code ignored;
      if (const std::string_view path = trimmed(*line); !path.empty()) {
        add(tidiedPath(path), !session::isNamedAsDump(path) && fs::is_directory(path, ignored));
      }
    }
  });
}

bool Lister::isPassedOver(const std::string& path) const {
  std::error_code ignored;
  return (lastPartOf(path) == lastPartOf(output_) && fs::equivalent(path, output_, ignored)) ||
         lastPartOf(path).starts_with(formats::temporaryPrefix) ||
         (path.ends_with(".jsonl") && session::isReport(path));
}

void Lister::add(std::string path, bool isFolder) {
  progress_.report("Listing the files", 0);
  if (isFolder) {
    walk(path);
  } else if (!isPassedOver(path)) {
    visit_(std::move(path));
  }
}

/// Counts how often a link is followed, and throws Error past a limit. Folders that each have two
/// links to the next would double the walk at every step.
void Lister::countIfLink(const std::string& folder) {
  constexpr int64_t mostWays = 10'000;
  struct stat link{};
  if (lstat(folder.c_str(), &link) == 0 && S_ISLNK(link.st_mode) &&
      ++timesFollowed_[{link.st_dev, link.st_ino}] > mostWays) {
    throw Error(root_,
                fmt::format("has links that lead to {} in more than {} ways. Name the folders "
                            "that hold the dumps.",
                            folder, grouped(mostWays)));
  }
}

void Lister::walk(const std::string& folder) {
  struct stat status{};
  const bool isThere = stat(folder.c_str(), &status) == 0;
  const Identity identity(status.st_dev, status.st_ino);
  if (!isThere || std::ranges::count(ancestors_, identity) > 0) {
    return;
  }
  if (ancestors_.empty()) {
    root_ = folder;
    timesFollowed_.clear();
  }
  countIfLink(folder);
  ancestors_.push_back(identity);
  const auto isArray = [](const std::string& path, bool isFolder) {
    return !isFolder && path.ends_with(".npy") && !isHidden(path);
  };
  bool hasArrays = false;
  visitEntries(folder, [&](const std::string& path, bool isFolder) {
    hasArrays = isArray(path, isFolder);
    return !hasArrays;
  });
  const bool isListed = visitEntries(folder, [&](std::string path, bool isFolder) {
    if (isFolder
            ? !isHidden(path) && !isLinkWithin(path, root_)
            : !hasArrays || (!isArray(path, isFolder) && !isHidden(path) && isMeantAsDump(path))) {
      add(std::move(path), isFolder);
    }
    return true;
  });
  ancestors_.pop_back();
  if (hasArrays || !isListed) {
    visit_(folder);
  }
}

}  // namespace batchscope::audit
