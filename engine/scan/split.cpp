#include "engine/scan/split.h"

#include <filesystem>

#include "engine/core/error.h"
#include "engine/core/text.h"
#include "engine/dataset/separators.h"
#include "engine/formats/dataset/dataset_files.h"
#include "engine/intake/roles.h"
#include "engine/scan/feed.h"
#include "engine/scan/first_rows.h"
#include "engine/scan/row_queries.h"

namespace batchscope::scan {
namespace {

/// Plans a column that the first file lacks, if a later one has it.
void addColumnOfLaterFiles(Split& split, const std::string& name,
                           formats::WantedColumn::Floats floats) {
  const auto hasIt = [&name](const formats::SharedRowFile& file) {
    return std::ranges::count(file->info().columns, name, &formats::ColumnInfo::name) > 0;
  };
  if (std::ranges::any_of(split.files, hasIt) && std::erase(split.plan.watched, name) > 0) {
    split.plan.slots.push_back({{name, floats}, name});
  }
}

/// Rows that lack a mask or positions get those that a model assumes, so any file may bring them.
/// Assumed positions would contradict the columns that cut a row into samples.
void addColumnsOfLaterFiles(Split& split) {
  using Floats = formats::WantedColumn::Floats;
  addColumnOfLaterFiles(split, std::string(intake::roles::attentionMask.name()), Floats::Rounded);
  if (split.plan.samples.empty() &&
      std::ranges::count(split.plan.slots, "seq_idx", &PlannedColumn::role) == 0) {
    addColumnOfLaterFiles(split, std::string(intake::roles::positions.name()), Floats::IfWhole);
  }
}

/// Decides how the columns of a split's files are read.
Split withPlan(Split split, const std::vector<int64_t>& eosIds) {
  // A writer may leave a file without rows, and then also without columns.
  const auto filled =
      std::ranges::find_if(split.files, [](const auto& file) { return file->rowCount() != 0; });
  const formats::RowFile& first = filled != split.files.end() ? **filled : *split.files.front();
  split.plan = aboutFile(first.info().path, [&] { return planColumns(first, split.settings); });

  addColumnsOfLaterFiles(split);
  // NeMo fills its samples with EOS, whatever the tokenizer pads with.
  if (Settings& settings = split.settings;
      split.plan.listsStarts && !eosIds.empty() &&
      (!settings.has(options::padId) || settings.isInferred(options::padId))) {
    settings.set(options::padId, eosIds.front(), Source::Dump);
  }
  return split;
}

Split openSplit(Split split, const formats::SplitFiles& listed, const std::vector<int64_t>& eosIds,
                Progress& progress) {
  for (const std::string& path : listed.paths) {
    progress.report("Opening the files", static_cast<double>(split.files.size()) /
                                             static_cast<double>(listed.paths.size()));
    split.files.push_back(formats::openRowFile(path, split.settings, eosIds, progress));
  }
  return withPlan(std::move(split), eosIds);
}

/// Returns whether EOS has cut a stream of tokens into rows, and may have cut chats into their
/// turns.
bool isStreamOfChats(const Split& split) {
  const formats::RowFileInfo& info = split.info();
  return split.lexicon && info.isBareText && info.hasOwnRows && info.format != "megatron" &&
         readFirstRows(split).whole.conventions.chats.has_value();
}

/// Returns whether a file of ids ends its documents with the tokenizer's pad token, as those for
/// Qwen's models do.
bool endsDocumentsWithPad(const Split& split) {
  constexpr int64_t firstRows = 64;
  const Settings& settings = split.settings;
  if (!split.info().isBareText || !settings.has(options::padId) ||
      !settings.isInferred(options::padId)) {
    return false;
  }
  const AlignedRows rows = readRows(split, {0, firstRows});
  return rows.tokens() > 0 &&
         dataset::standsAlone(rows.columns.front(), settings.integer(options::padId));
}

void takePadForEos(Settings& settings) {
  std::vector<std::string> ids =
      settings.has(options::eosId) ? settings.texts(options::eosId) : std::vector<std::string>();
  if (std::ranges::count(settings.integers(options::eosId), settings.integer(options::padId)) ==
      0) {
    ids.push_back(std::to_string(settings.integer(options::padId)));
    settings.set(options::eosId, ids, Source::Dump);
  }
}

template <class Named>
void keepChosenSplit(std::vector<Named>& splits, const Settings& settings) {
  if (!settings.has(options::batch)) {
    return;
  }
  std::vector<std::string> names;
  std::ranges::transform(splits, std::back_inserter(names), &Named::name);
  std::erase_if(splits,
                [&](const Named& split) { return split.name != settings.text(options::batch); });
  if (splits.empty()) {
    fail("has no split named {}. {}.", settings.text(options::batch),
         names.front().empty() ? "It has no splits, so leave --batch out"
                               : "Give --batch one of: " + listed(names));
  }
}

}  // namespace

int64_t Split::bytes() const {
  int64_t sum = 0;
  for (const formats::SharedRowFile& file : files) {
    sum += file->info().bytes;
  }
  return sum;
}

std::optional<int64_t> Split::rowCount() const {
  int64_t rows = 0;
  for (const formats::SharedRowFile& file : files) {
    const std::optional<int64_t> own = file->rowCount();
    if (!own) {
      return std::nullopt;
    }
    rows += *own;
  }
  return rows;
}

std::string Split::placeOf(int64_t row, int64_t line) const {
  if (files.size() == 1) {
    return line > 0 ? fmt::format("line {}", line) : "";
  }
  size_t file = 0;
  for (; file + 1 < files.size() && row >= files[file]->rowCount().value_or(INT64_MAX); ++file) {
    row -= files[file]->rowCount().value_or(0);
  }
  return fmt::format(
      "{} {} of {}", line > 0 ? "line" : "row", line > 0 ? line : row,
      std::filesystem::path(files[file]->info().path).lexically_proximate(source).string());
}

Dataset datasetOf(const std::string& source, std::vector<OpenSplit> splits,
                  const Settings& settings, const chat::SharedLexicon& lexicon) {
  return aboutFile(source, [&] {
    if (splits.empty()) {
      fail("has no splits, so there is nothing to check.");
    }
    keepChosenSplit(splits, settings);
    Dataset dataset{source};
    for (const auto& [name, rows] : splits) {
      dataset.splits.push_back(
          std::make_shared<const Split>(withPlan({.source = source,
                                                  .name = name,
                                                  .files = {rows},
                                                  .settings = settings,
                                                  .lexicon = lexicon},
                                                 settings.integers(options::eosId))));
    }
    return dataset;
  });
}

Dataset openDataset(const std::string& path, const Settings& settings,
                    const chat::SharedLexicon& lexicon, Progress& progress) {
  return aboutFile(path, [&] {
    formats::DatasetFiles listing = formats::listDatasetFiles(path, settings);
    if (listing.splits.empty()) {
      fail("holds no dataset. Name a file of one, or the folder that save_to_disk wrote.");
    }
    keepChosenSplit(listing.splits, settings);
    Dataset dataset{path};
    if (!listing.passedOver.empty()) {
      dataset.notes.push_back(fmt::format(
          "{} in another format, and {} not read: {}.",
          countedWith(std::ssize(listing.passedOver), "file", "is", "are"),
          listing.passedOver.size() > 1 ? "were" : "was", listed(listing.passedOver, 3)));
    }
    for (const formats::SplitFiles& files : listing.splits) {
      Split unopened{.source = path, .name = files.name, .settings = settings, .lexicon = lexicon};
      Split split = openSplit(unopened, files, settings.integers(options::eosId), progress);
      if (endsDocumentsWithPad(split)) {
        takePadForEos(unopened.settings);
        split = openSplit(unopened, files, unopened.settings.integers(options::eosId), progress);
      }
      dataset.splits.push_back(std::make_shared<const Split>(
          isStreamOfChats(split) ? openSplit(unopened, files, {}, progress) : std::move(split)));
    }
    return dataset;
  });
}

}  // namespace batchscope::scan
