#include "widgets/profiling/estimate_state.h"

#include <algorithm>

#include <fmt/format.h>

#include "engine/core/text.h"

namespace batchscope::widgets {

using profiling::Assignment;

std::optional<std::string> EstimateState::valueOf(std::string_view column) const {
  const auto field = std::ranges::find(
      shape_, lowerCase(column), [](const Assignment& each) { return lowerCase(each.first); });
  return field != shape_.end() ? std::optional(field->second) : std::nullopt;
}

void EstimateState::ask(const std::vector<Assignment>& changes) {
  for (const Assignment& change : changes) {
    std::erase_if(shape_, [name = lowerCase(change.first)](const Assignment& each) {
      return lowerCase(each.first) == name;
    });
    shape_.push_back(change);
  }
  Q_EMIT asked();
}

void EstimateState::ask(const profiling::Surface& surface, const profiling::SweptShape& shape) {
  ask(fieldsOfShape(surface, shape));
}

void EstimateState::askListed(int64_t query) {
  const profiling::ShapeAnswer& answer = listed_->answers.at(query);
  if (answer.isOnSurface()) {
    ask(*answer.surface, answer.shape);
    return;
  }
  std::vector<Assignment> fields = fieldsOfShape(*answer.surface, {0});
  for (auto& [column, value] : fields) {
    const std::vector<Assignment> own = listed_->queries.cellsOf(query, {column});
    value = own.empty() ? "" : own.front().second;
  }
  ask(fields);
}

void EstimateState::choose(profiling::ViewChoices choices) {
  if (choices != choices_) {
    choices_ = std::move(choices);
    Q_EMIT asked();
  }
}

void EstimateState::setView(std::optional<profiling::ShapeView> view) {
  view_ = std::move(view);
  Q_EMIT viewChanged();
}

void EstimateState::setListed(std::shared_ptr<const ListedShapes> listed) {
  listed_ = std::move(listed);
  setProposals({});
  Q_EMIT listedChanged();
}

void EstimateState::setProposals(std::vector<profiling::Proposal> proposals) {
  proposals_ = std::move(proposals);
  Q_EMIT proposalsChanged();
}

void EstimateState::dropResults(bool keepsShape) {
  if (!keepsShape) {
    shape_.clear();
    choices_ = {};
  }
  setView(std::nullopt);
  setListed(nullptr);
}

std::vector<Assignment> fieldsOfShape(const profiling::Surface& surface,
                                      const profiling::SweptShape& shape) {
  std::vector<Assignment> fields;
  const std::vector<std::string>& values = surface.sweeps().values[shape.sweep];
  fields.reserve(values.size() + surface.axisCount());
  for (size_t key = 0; key < values.size(); ++key) {
    fields.emplace_back(surface.keyName(key), values[key]);
  }
  for (size_t axis = 0; axis < surface.axisCount(); ++axis) {
    fields.emplace_back(surface.axisName(axis), fmt::to_string(shape.sizes.at(axis)));
  }
  return fields;
}

}  // namespace batchscope::widgets
