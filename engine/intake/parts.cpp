#include "engine/intake/parts.h"

#include <algorithm>
#include <optional>
#include <set>
#include <utility>

#include "engine/core/error.h"
#include "engine/core/memory.h"
#include "engine/core/names.h"
#include "engine/intake/defects.h"
#include "engine/intake/limits.h"
#include "engine/intake/ragged_table.h"
#include "engine/intake/roles.h"
#include "engine/intake/rows.h"
#include "kernels/common/rows.h"

namespace batchscope::intake {
namespace {

struct RowPiece {
  std::string name;
  std::string origin;
  Tensor ids;
  std::optional<Tensor> mask;  ///< A piece without a mask has no padding.
  std::optional<Tensor> labels;
  bool hasOwnMask = false;
  bool wasRagged = false;
  std::vector<std::string> roleNames;  ///< It stands for the fields of these names.
  std::vector<Defect> defects;

  int64_t rows() const { return asRows(ids.shape())[0]; }

  int64_t width() const { return ids.shape().back(); }
};

std::string firstPresent(const Batch& batch, const std::string& part,
                         std::initializer_list<const char*> endings) {
  for (const char* ending : endings) {
    if (batch.has(part + ending)) {
      return part + ending;
    }
  }
  return {};
}

RowPiece raggedPart(const Context& context, const Batch& batch, const std::string& name,
                    const RaggedRows& ids, const std::string& maskName) {
  const RaggedTable table(context, ids);
  RowPiece part{name, std::string(names::parentOf(ids.front()->origin)),
                table.fill(ids, fillerFor("input_ids", batch.settings))};
  const RaggedRows mask = maskName.empty() ? RaggedRows() : batch.findRagged(maskName);
  part.mask = table.fits(mask) ? table.fill(mask, 0) : table.mask();
  part.hasOwnMask = table.fits(mask);
  part.wasRagged = true;
  if (const RaggedRows labels = batch.findRagged(name + "_labels"); table.fits(labels)) {
    part.labels = table.fill(labels, fillerFor("labels", batch.settings));
  }
  return part;
}

RowPiece readPart(const Context& context, const Batch& batch, const std::string& name,
                  const std::string& idsName, const std::string& maskName) {
  const Field* ids = batch.find(idsName);
  if (ids == nullptr) {
    return raggedPart(context, batch, name, batch.findRagged(idsName), maskName);
  }
  if (asRows(ids->tensor()->shape()).size() != 2) {
    fail("{} has the shape {}, and should be [B, S].", ids->origin,
         shapeText(ids->tensor()->shape()));
  }
  requireBoundedRows(ids->origin, *ids->tensor());

  const auto ofItsShape = [&](const std::string& wanted) -> std::optional<Tensor> {
    const Field* field = wanted.empty() ? nullptr : batch.find(wanted);
    if (field != nullptr && field->tensor()->shape() == ids->tensor()->shape()) {
      return *field->tensor();
    }
    return std::nullopt;
  };
  return RowPiece{name,
                  ids->origin,
                  *ids->tensor(),
                  ofItsShape(maskName),
                  ofItsShape(name + "_labels"),
                  ofItsShape(maskName).has_value()};
}

/// Adds a name to those that the part stands for. If the batch has something other than null under
/// that name, and the part has not read it, that becomes a defect of the part.
void noteIfUnread(const Batch& batch, const std::string& name, bool isRead, RowPiece& part) {
  part.roleNames.push_back(name);
  const auto unread = std::ranges::find_if(batch.fields, [&name](const Field& field) {
    return field.roleName() == name && !field.isNull();
  });
  if (!isRead && unread != batch.fields.end()) {
    const std::string origin = unread->asLeftOut().origin;
    part.defects.push_back(
        {origin, fmt::format("{} does not have a number for each id of {}", origin, part.origin)});
  }
}

std::optional<RowPiece> findPart(const Context& context, const Batch& batch,
                                 const std::string& name) {
  const std::string idsName = firstPresent(batch, name, {"_input_ids", "_ids"});
  if (idsName.empty()) {
    const auto unread = std::ranges::find_if(batch.fields, [&name](const Field& field) {
      return (field.roleName() == name + "_input_ids" || field.roleName() == name + "_ids") &&
             !field.isNull();
    });
    if (unread != batch.fields.end() && (name == "rejected" || name == "prompt")) {
      fail("{} is no table of ids. Dump it as a tensor, or as rows of integers.",
           unread->asLeftOut().origin);
    }
    return std::nullopt;
  }
  const std::string maskName = firstPresent(batch, name, {"_attention_mask", "_mask"});
  RowPiece part = readPart(context, batch, name, idsName, maskName);
  part.roleNames.push_back(idsName);
  // Joining the parts rounds them.
  findFraction(context, part.origin, part.ids, part.defects);
  if (part.labels) {
    findFraction(context, name + "_labels", *part.labels, part.defects);
  }
  noteIfUnread(batch, name + "_attention_mask", part.hasOwnMask, part);
  noteIfUnread(batch, name + "_mask", part.hasOwnMask, part);
  noteIfUnread(batch, name + "_labels", part.labels.has_value(), part);
  return part;
}

/// Moves the parts' defects into the batch, and removes its fields. It keeps only the values of the
/// answers, such as advantages, and a mask that narrows the answers' own.
void giveWayTo(const std::vector<RowPiece>& parts, Batch& batch) {
  std::set<std::string_view> taken;
  for (const RowPiece& part : parts) {
    taken.insert(part.roleNames.begin(), part.roleNames.end());
    batch.defects.insert(batch.defects.end(), part.defects.begin(), part.defects.end());
  }
  for (const Field& field : std::exchange(batch.fields, {})) {
    const Tensor* tensor = field.tensor();
    if (tensor == nullptr || taken.contains(field.roleName())) {
      continue;
    }
    const bool isOfAnswers = tensor->rank() == 1 ? tensor->size() == parts.front().rows()
                                                 : tensor->shape() == parts.front().ids.shape();
    if (isOfAnswers && !roles::isOfSlots(field.roleName()) &&
        !names::isIndex(names::lastPart(field.name)) &&
        (isFloat(tensor->dtype()) || field.roleName() == "tool_mask")) {
      batch.fields.push_back(field);
    } else if (tensor->size() > 1) {
      batch.leftOut.push_back(field.asLeftOut());
    }
  }
}

std::vector<RowPiece> findAnswers(const Context& context, const Batch& batch) {
  std::vector<RowPiece> answers;
  if (std::optional<RowPiece> chosen = findPart(context, batch, "chosen")) {
    answers.push_back(std::move(*chosen));
  }
  if (std::optional<RowPiece> other =
          findPart(context, batch, answers.empty() ? "completion" : "rejected")) {
    answers.push_back(std::move(*other));
  }
  return answers;
}

void requireSameRows(const RowPiece& part, const RowPiece& other) {
  if (part.rows() != other.rows()) {
    fail("{} has {} rows, but {} has {}. The parts of a batch need one row for each sample.",
         part.origin, part.rows(), other.origin, other.rows());
  }
}

/// Stacks the rows of the answers, such as the rejected ones below the chosen ones, and puts the
/// same prompts in front of each answer's rows.
class PartJoiner {
 public:
  using Getter = Buffer<const int64_t> (*)(const Context&, const RowPiece&);

  PartJoiner(const Context& context, const RowPiece* prompt, const std::vector<RowPiece>& answers)
      : context_(context), prompt_(prompt), answers_(answers) {
    const int64_t longest = std::ranges::max(answers, {}, &RowPiece::width).width();
    shape_ = {std::ssize(answers) * answers.front().rows(), promptWidth() + longest};
    requireMemory(checkedByteCount(DType::Int64, shape_), 4, "joining the prompts and answers");
  }

  /// Joins one tensor of all pieces. Without `ofPrompt`, the prompt's columns hold `filler` too.
  Tensor join(Getter ofPrompt, Getter ofAnswer, int64_t filler) const {
    Device& device = context_.device;
    const Buffer<int64_t> table = filled(device, shape_[0] * shape_[1], filler);
    const auto place = [&](const RowPiece& part, Getter get, int64_t corner) {
      placeRows(device, evenRows(device, part.rows(), part.width()), get(context_, part), shape_[1],
                corner, table);
    };
    int64_t corner = 0;
    for (const RowPiece& answer : answers_) {
      if (prompt_ != nullptr && ofPrompt != nullptr) {
        place(*prompt_, ofPrompt, corner);
      }
      place(answer, ofAnswer, corner + promptWidth());
      corner += answer.rows() * shape_[1];
    }
    return {DType::Int64, shape_, table.download(device)};
  }

 private:
  int64_t promptWidth() const { return prompt_ != nullptr ? prompt_->width() : 0; }

  const Context& context_;
  const RowPiece* prompt_;
  const std::vector<RowPiece>& answers_;
  Shape shape_;
};

Buffer<const int64_t> idsOfPart(const Context& context, const RowPiece& part) {
  return context.loadWholeNumbers(part.ids);
}

Buffer<const int64_t> maskOfPart(const Context& context, const RowPiece& part) {
  return part.mask ? context.loadWholeNumbers(*part.mask)
                   : Buffer<const int64_t>(filled(context.device, part.ids.size(), 1));
}

Buffer<const int64_t> labelsOfPart(const Context& context, const RowPiece& part) {
  return context.loadWholeNumbers(part.labels.value_or(part.ids));
}

}  // namespace

bool joinParts(const Context& context, Batch& batch) {
  if (std::ranges::any_of(roles::ids.names, [&](auto name) { return batch.has(name); })) {
    return false;
  }
  const std::vector<RowPiece> answers = findAnswers(context, batch);
  if (answers.empty()) {
    return false;
  }
  const std::optional<RowPiece> prompt = findPart(context, batch, "prompt");
  requireSameRows(answers.front(), answers.back());
  requireSameRows(prompt.value_or(answers.front()), answers.front());

  // Rows that come with labels hold their prompt already.
  const bool labelled = answers.front().labels && answers.back().labels;
  const RowPiece* addedPrompt = prompt && !labelled ? &*prompt : nullptr;
  const PartJoiner joiner(context, addedPrompt, answers);

  std::vector<RowPiece> parts = answers;
  if (prompt) {
    parts.push_back(*prompt);
  }
  if (answers.size() > 1) {
    batch.taskOfParts = {Task::Preference, "the batch has chosen and rejected answers"};
  } else if (batch.has("completion_ids") && batch.find("label") == nullptr) {
    batch.taskOfParts = {Task::Rollout, "the batch has completion_ids"};
  }
  batch.answerColumn = addedPrompt != nullptr ? addedPrompt->width() : 0;
  batch.wasRagged = std::ranges::any_of(parts, &RowPiece::wasRagged);
  giveWayTo(parts, batch);
  if (answers.front().labels.has_value() != answers.back().labels.has_value()) {
    const std::string name =
        (answers.front().labels ? answers.front() : answers.back()).name + "_labels";
    batch.defects.push_back({name, fmt::format("only one of the answers has labels, {}", name)});
  }
  const auto add = [&](const std::string& name, PartJoiner::Getter ofPrompt,
                       PartJoiner::Getter ofAnswer) {
    batch.fields.push_back(
        {{name, joiner.join(ofPrompt, ofAnswer, fillerFor(name, batch.settings))}, name});
  };
  add("input_ids", idsOfPart, idsOfPart);
  add("attention_mask", maskOfPart, maskOfPart);
  if (labelled) {
    add("labels", nullptr, labelsOfPart);
  } else if (addedPrompt != nullptr) {
    add("completion_mask", nullptr, maskOfPart);
  }

  batch.maskWasMade = true;
  const std::string answerNames =
      answers.size() > 1 ? "chosen, then rejected" : answers.front().name;
  batch.notes.push_back(addedPrompt != nullptr ? "joined prompt and " + answerNames
                                               : "took the rows of " + answerNames);
  return true;
}

}  // namespace batchscope::intake
