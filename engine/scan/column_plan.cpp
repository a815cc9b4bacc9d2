#include "engine/scan/column_plan.h"

#include "engine/core/error.h"
#include "engine/core/text.h"
#include "engine/intake/mapping.h"
#include "engine/intake/recognition.h"
#include "engine/intake/roles.h"
#include "engine/intake/task.h"

namespace batchscope::scan {
namespace {

using formats::ColumnInfo;
using formats::WantedColumn;
namespace roles = intake::roles;

constexpr auto sampleListNames = options::detail::words("seq_start_id", "seq_lengths", "seq_lens");
constexpr auto boundaryNames = options::detail::words("attention_mask", "position_ids", "seq_idx");

[[noreturn]] void failWithoutIds(const std::vector<ColumnInfo>& columns) {
  constexpr size_t mostListed = 40;
  std::vector<std::string> described;
  described.reserve(columns.size());
  for (const ColumnInfo& column : columns) {
    described.push_back(fmt::format("{} ({})", column.name, column.type));
  }
  const auto lists = std::ranges::find(columns, ColumnInfo::Kind::Integers, &ColumnInfo::kind);
  fail("has no column input_ids with a list of token ids in each row. Its columns are: {}. {}",
       columns.empty() ? "none" : listed(described, mostListed),
       lists != columns.end()
           ? fmt::format("Name the ids with --map, as in --map {}.",
                         shellQuoted("input_ids=" + lists->name))
           : "Tokenize it as your trainer does, and save input_ids with its labels or its mask. "
             "Batchscope does not tokenize, since that is where the faults arise.");
}

/// Returns whether a row's labels, of another length than its ids, are plainly meant to follow
/// them.
bool isMiscutCopy(const formats::RowBlock& block, size_t column, int64_t row) {
  constexpr int64_t fewestMatches = 4;
  const formats::Column idColumn = block.columns.front().value_or(formats::Column());
  const formats::Column labelColumn = block.columns[column].value_or(idColumn);
  const formats::Values ids = idColumn.values.slice(idColumn.rangeOf(row));
  const formats::Values labels = labelColumn.values.slice(labelColumn.rangeOf(row));
  const auto copiesAt = [&](int64_t offset) {
    int64_t matches = 0;
    for (int64_t slot = std::max<int64_t>(-offset, 0);
         slot < std::min(labels.size(), ids.size() - offset); ++slot) {
      if (labels.at(slot) >= 0 && labels.at(slot) != ids.at(slot + offset)) {
        return false;
      }
      matches += labels.at(slot) >= 0 ? 1 : 0;
    }
    return matches >= fewestMatches;
  };
  return copiesAt(0) || copiesAt(1) || copiesAt(ids.size() - labels.size());
}

class ColumnPlanner {
 public:
  ColumnPlanner(const formats::RowFile& file, const Settings& settings)
      : file_(file), fields_(nameColumns(file.info().columns, settings, plan_.recognition)) {
    isStatedCausal_ = settings.text(intake::taskOption) == "causal";
    plan_.ignoreIndex = settings.integer(options::ignoreIndex);
  }

  ColumnPlan plan() {
    const intake::Field* ids = firstOf(roles::ids.names, true);
    if (ids == nullptr) {
      failWithoutIds(file_.info().columns);
    }
    plan_.slots.push_back(planned(*ids));
    findFittingColumns(*ids);
    planLabels();
    for (const std::string_view name : boundaryNames) {
      takeIfThere(name);
    }
    if (const intake::Field* samples = firstOf(sampleListNames, true)) {
      plan_.samples = samples->origin;
      plan_.listsStarts = samples->name == sampleListNames.front();
    }
    watch(boundaryNames);
    if (plan_.samples.empty()) {
      watch(sampleListNames);
    }
    listUnused();
    return std::move(plan_);
  }

 private:
  const ColumnInfo& infoOf(const intake::Field& field) const {
    return *std::ranges::find(file_.info().columns, field.origin, &ColumnInfo::name);
  }

  /// Returns the field that --map gave one of these names, or else that with the first of them.
  const intake::Field* firstOf(std::span<const std::string_view> names,
                               bool mustHoldLists = false) const {
    for (const bool mustBeMapped : {true, false}) {
      for (const std::string_view name : names) {
        const auto field = std::ranges::find(fields_, name, &intake::Field::name);
        if (field != fields_.end() && (field->isMapped || !mustBeMapped) &&
            (!mustHoldLists || infoOf(*field).holdsLists())) {
          return &*field;
        }
      }
    }
    return nullptr;
  }

  PlannedColumn planned(const intake::Field& field) const {
    using Floats = WantedColumn::Floats;
    const bool isMask =
        roles::trainedMask.goesBy(field.name) || roles::attentionMask.goesBy(field.name);
    const Floats asStored =
        infoOf(field).kind == ColumnInfo::Kind::Reals ? Floats::IfWhole : Floats::Refused;
    return {{field.origin, isMask ? Floats::Rounded : asStored}, field.name, field.isMapped};
  }

  /// Finds the lists that are as long as the ids in at least half of the first rows that have both.
  void findFittingColumns(const intake::Field& ids) {
    constexpr int64_t firstRows = 64;
    formats::RowRequest request{.columns = {{ids.origin, WantedColumn::Floats::Rounded}}};
    for (const intake::Field& field : fields_) {
      if (field.origin != ids.origin && infoOf(field).holdsLists() &&
          (isPlannedName(field.name) || (infoOf(field).kind == ColumnInfo::Kind::Integers &&
                                         !intake::isNamedAsFeatures(field.origin)))) {
        request.columns.push_back({field.origin, WantedColumn::Floats::Rounded});
        fitsOverMisfits_[field.origin] = 0;
      }
    }
    const std::vector<int64_t> entrances = file_.entrances();
    const IndexRange rows{0, std::min({firstRows, file_.rowCount().value_or(firstRows),
                                       entrances.size() > 1 ? entrances[1] : firstRows})};
    if (request.columns.size() == 1 || rows.empty()) {
      return;
    }
    const std::unique_ptr<formats::RowStream> stream = file_.read(rows, request);
    while (const std::optional<formats::Parcel> parcel = stream->next()) {
      countFits(parcel->unpack(), request, std::min(parcel->rows, rows.end - parcel->firstRow));
    }
  }

  void countFits(const formats::RowBlock& block, const formats::RowRequest& request, int64_t rows) {
    const auto lengthOf = [&block](size_t column, int64_t row) {
      const std::optional<formats::Column>& stored = block.columns[column];
      return stored ? stored->rangeOf(row).size() : 0;
    };
    for (size_t column = 1; column < request.columns.size(); ++column) {
      for (int64_t row = 0; row < rows; ++row) {
        if (lengthOf(0, row) > 0 && lengthOf(column, row) > 0) {
          fitsOverMisfits_[request.columns[column].name] +=
              lengthOf(column, row) == lengthOf(0, row) || isMiscutCopy(block, column, row) ? 1
                                                                                            : -1;
        }
      }
    }
  }

  bool fits(const intake::Field& field) const {
    return fitsOverMisfits_.contains(field.origin) && fitsOverMisfits_.at(field.origin) >= 0;
  }

  /// Plans the column of that name if it fits the ids, and returns whether it did. A column that is
  /// there and does not fit becomes a defect.
  bool takeIfThere(std::string_view name) {
    const intake::Field* field = firstOf({&name, 1});
    // Until a collator replaces it, torchtune's `mask` marks the tokens that are not trained.
    if (field != nullptr && field->origin == "mask" && !field->isMapped) {
      return false;
    }
    if (field != nullptr && fits(*field)) {
      plan_.slots.push_back(planned(*field));
    } else if (field != nullptr) {
      // A list of another length is at fault, but one of another type may be for its trainer alone.
      const bool holdsLists = infoOf(*field).holdsLists();
      plan_.defects.push_back(
          {.origin = field->origin,
           .problem =
               holdsLists
                   ? fmt::format("{} does not have a number for each id in most of the first rows",
                                 field->origin)
                   : fmt::format("{} is of the type {}, where a list of numbers was expected",
                                 field->origin, infoOf(*field).type),
           .isCertain = holdsLists && !roles::trainedMask.goesBy(name)});
    }
    return field != nullptr && fits(*field);
  }

  void planLabels() {
    const intake::Field* labels = firstOf(roles::labels.names);
    if (labels != nullptr && (fits(*labels) || (isStatedCausal_ && infoOf(*labels).holdsLists()))) {
      plan_.slots.push_back(planned(*labels));
      takeIfThere(roles::lossMask.name());
      watch(std::array{roles::lossMask.name()});
      return;
    }
    if (labels != nullptr) {
      plan_.foreignLabels = labels->origin;
      return;
    }
    bool hasMask = false;
    for (const std::string_view name : roles::trainedMask.names) {
      hasMask = takeIfThere(name) || hasMask;
    }
    if (hasMask) {
      takeIfThere("tool_mask");
    }
    watch(roles::labels.names);
    watch(roles::trainedMask.names);
  }

  /// Watches those of the names that no column has, and whose role no other column has taken.
  void watch(std::span<const std::string_view> names) {
    for (const std::string_view name : names) {
      if (!file_.info().isBareText &&
          std::ranges::count(file_.info().columns, name, &ColumnInfo::name) == 0 &&
          std::ranges::count(plan_.slots, name, &PlannedColumn::role) == 0) {
        plan_.watched.emplace_back(name);
      }
    }
  }

  void listUnused() {
    for (const intake::Field& field : fields_) {
      if (std::ranges::count(plan_.slots, field.name, &PlannedColumn::role) > 0 ||
          infoOf(field).type == "null" || infoOf(field).type == "list<null>" ||
          field.origin == plan_.samples || field.origin == plan_.foreignLabels ||
          std::ranges::count(plan_.defects, field.origin, &intake::Defect::origin) > 0) {
        continue;
      }
      plan_.unused.push_back(field.asLeftOut());
      if (fits(field) && !isPlannedName(field.name)) {
        plan_.spares.push_back(planned(field));
      }
    }
  }

  const formats::RowFile& file_;
  ColumnPlan plan_;
  std::vector<intake::Field> fields_;
  std::map<std::string, int64_t> fitsOverMisfits_;
  bool isStatedCausal_ = false;
};

}  // namespace

formats::RowRequest ColumnPlan::request() const {
  formats::RowRequest wanted;
  std::ranges::transform(slots, std::back_inserter(wanted.columns), &PlannedColumn::stored);
  if (!samples.empty()) {
    wanted.columns.push_back({samples, WantedColumn::Floats::IfWhole});
  }
  for (const std::string& name : watched) {
    wanted.columns.push_back({name, WantedColumn::Floats::Rounded});
  }
  return wanted;
}

ColumnPlan ColumnPlan::forLengths() const {
  ColumnPlan plan{.slots = {slots.front()},
                  .samples = samples,
                  .listsStarts = listsStarts,
                  .recognition = recognition};
  std::ranges::copy_if(slots, std::back_inserter(plan.slots), [](const PlannedColumn& column) {
    return std::ranges::count(boundaryNames, column.role) > 0;
  });
  return plan;
}

std::vector<intake::Field> nameColumns(const std::vector<ColumnInfo>& columns,
                                       const Settings& settings, intake::Recognition& recognition) {
  // Roles go by names and types alone, so an empty tensor stands in for each column.
  Dump standIns;
  for (const ColumnInfo& column : columns) {
    const DType dtype = column.kind == ColumnInfo::Kind::Integers ? DType::Int64 : DType::Float64;
    standIns.entries.push_back({column.name, Tensor(dtype, {0}, HostArray<int64_t>())});
  }
  std::vector<intake::Field> fields = intake::mappedFields(standIns, settings);
  recognition = intake::recogniseTrainer(fields, settings);
  return fields;
}

bool isSampleListName(std::string_view name) {
  return std::ranges::count(sampleListNames, name) > 0;
}

bool isPlannedName(std::string_view name) {
  return (roles::isOfSlots(name) && name != "padding_mask") || name == "tool_mask" ||
         isSampleListName(name);
}

ColumnPlan planColumns(const formats::RowFile& file, const Settings& settings) {
  return ColumnPlanner(file, settings).plan();
}

}  // namespace batchscope::scan
