#include "engine/profiling/queries/part_lookup.h"

#include <algorithm>

#include <fmt/format.h>

#include "engine/core/text.h"
#include "engine/profiling/declarations.h"

namespace batchscope::profiling {
namespace {

void refuse(Answer& answer, Miss miss, std::string story) {
  answer.miss = miss;
  answer.remark = std::move(story);
}

bool hasUnnamedDtype(const Need& need) {
  if (const auto* compute = std::get_if<ComputeNeed>(&need)) {
    return std::ranges::count(compute->inputs, "", &Operand::dtype) > 0;
  }
  if (const auto* elementwise = std::get_if<ElementwiseNeed>(&need)) {
    return elementwise->output.dtype.empty();
  }
  const auto* attention = std::get_if<AttentionNeed>(&need);
  return attention != nullptr && attention->dtype.empty();
}

std::string unnamedDtypes() {
  std::vector<std::string> names;
  for (const QueryDtype& dtype : queryDtypes()) {
    if (dtype.inTables.empty()) {
      names.emplace_back(dtype.name);
    }
  }
  return listed(names);
}

Miss missOf(Defect defect) {
  if (defect == Defect::LfsPointer) {
    return Miss::LfsPointer;
  }
  return defect == Defect::Raw ? Miss::CsvFormatRaw : Miss::BadTable;
}

/// Refuses a need whose rows would be a mixture, and says whether it did.
bool refuseIfVague(const Need& need, const Search& search, Answer& answer) {
  const auto* compute = std::get_if<ComputeNeed>(&need);
  const auto hasEpSize = [](const Table* table) { return table->kernelRows->hasEpSize; };
  if (compute != nullptr && compute->isMoe && !compute->epSize &&
      std::ranges::any_of(search.tables, hasEpSize)) {
    refuse(answer, Miss::EpSizeNotConfigured,
           "The rows were measured by EP size, and the query has no ep_size.");
  }
  if (const auto* message = std::get_if<CommunicationNeed>(&need);
      message != nullptr && !message->tier) {
    if (const std::vector<int64_t> tiers = tiersFor(*message, search); tiers.size() > 1) {
      refuse(answer, Miss::AmbiguousTier,
             fmt::format("Groups of {} were measured on the tiers {}. Give a topology_tier, or the "
                         "grid of devices.",
                         message->devices, fmt::join(tiers, " and ")));
    }
  }
  return answer.miss != Miss::None;
}

void takeMatch(const Match& match, Answer& answer) {
  answer.basis = Basis::Measured;
  answer.microseconds = match.row->microseconds * match.scale.value_or(1);
  answer.confidence = match.confidence;
  answer.kernel = match.table->name;
  answer.isPadded = match.isPadded;
  answer.sources = {{0, match.row->microseconds, match.row->number}};
  answer.remark = fmt::format("Row {} of {} took {}.", match.row->number, answer.kernel,
                              timeText(match.row->microseconds));
  if (match.row->length && match.table->kind == TableKind::Attention) {
    answer.remark += fmt::format(" Its length is {}.", grouped(*match.row->length));
  }
  if (match.isPadded) {
    answer.remark += " Its sizes agree only after padding.";
  }
  if (match.scale) {
    answer.remark += fmt::format(" It is of {}, so its time was multiplied by {}.",
                                 match.row->outputs.front().dtype, *match.scale);
  }
}

void refuseOutOfRange(const Table& table, Answer& answer) {
  answer.sources = {answer.set->points.front(), answer.set->points.back()};
  const double first = answer.sources.front().x;
  const double last = answer.sources.back().x;
  refuse(answer, Miss::OutOfRange,
         fmt::format("The {} is {}, and {} has it only {}. Nothing is extrapolated.", table.xName,
                     numberText(answer.x), table.name,
                     first == last
                         ? "at " + numberText(first)
                         : fmt::format("from {} to {}", numberText(first), numberText(last))));
}

}  // namespace

void takeEstimate(const Estimate& estimate, Method used, Answer& answer) {
  answer.microseconds = estimate.y;
  answer.isMethodChosen = answer.method == Method::Auto;
  answer.method = used;
  answer.sources = {answer.set->points[estimate.left], answer.set->points[estimate.right]};
}

Answer PartLookup::start(OpPart part) {
  Answer answer{.kernel = part.kernels.front()};
  const Search search{profile_.usableTablesOf(part.kernels), !settings_.isOn(noPaddingOption)};
  const Table* firstWithFile = profile_.firstTableOf(part.kernels);

  if (hasUnnamedDtype(part.need)) {
    refuse(answer, Miss::DtypeUnmapped,
           fmt::format("The tables have no name for the query's dtype. They have none for {}.",
                       unnamedDtypes()));
  } else if (firstWithFile == nullptr) {
    refuse(answer, Miss::CsvNotFound,
           fmt::format("The database has no {}.csv.", fmt::join(part.kernels, ".csv or ")));
  } else if (search.tables.empty()) {
    refuse(answer, missOf(firstWithFile->defect),
           fmt::format("{}.csv {}.", firstWithFile->name, firstWithFile->defectText));
  } else if (!refuseIfVague(part.need, search, answer)) {
    answerFrom(search, part.need, answer);
  }
  answer.asked = std::move(part);
  return answer;
}

void PartLookup::answerFrom(const Search& search, const Need& need, Answer& answer) {
  if (const std::optional<Match> match =
          std::visit([&search](const auto& each) { return findMatch(each, search); }, need)) {
    takeMatch(*match, answer);
  } else if (settings_.isOn(exactOption)) {
    refuse(answer, Miss::ShapeMismatch,
           fmt::format("No row has {}, and interpolation is off.", needText(need)));
  } else {
    chooseSet(
        std::visit([&search](const auto& each) { return findCandidates(each, search); }, need),
        std::holds_alternative<CommunicationNeed>(need), answer);
    if (!answer.set) {
      refuse(answer, Miss::ShapeMismatch,
             fmt::format("No row has {}, or differs from that only in the {}.", needText(need),
                         search.tables.front()->xName));
    }
  }
}

void PartLookup::chooseSet(std::vector<Candidates> sets, bool isCommunication, Answer& answer) {
  std::erase_if(sets, [](const Candidates& each) { return each.samples.empty(); });
  if (sets.empty()) {
    return;
  }
  const auto holding = std::ranges::find_if(sets, [](const Candidates& each) {
    const auto [first, last] = std::ranges::minmax(each.samples);
    return first.x <= each.x && each.x <= last.x;
  });
  const Candidates& chosen = holding != sets.end() ? *holding : sets.front();
  std::shared_ptr<const PointSet>& set = sets_[chosen.table][chosen.samples];
  if (!set) {
    set = std::make_shared<const PointSet>(chosen.samples);
  }
  answer.set = set;
  answer.tableOfSet = chosen.table->name;
  answer.x = chosen.x;
  answer.method = methodFor(*chosen.table, settings_);
  if (holding == sets.end()) {
    refuseOutOfRange(*chosen.table, answer);
    return;
  }

  const double usualConfidence = answer.method == Method::Sqrt || chosen.areScaled ? 0.6 : 0.7;
  answer.basis = Basis::Interpolated;
  answer.kernel = chosen.table->name;
  answer.confidence = isCommunication ? 0.8 : usualConfidence;
  answer.remark = chosen.areScaled ? " Rows of other dtypes were scaled by their widths." : "";
}

}  // namespace batchscope::profiling
