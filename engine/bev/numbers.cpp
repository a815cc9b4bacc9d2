#include "engine/bev/numbers.h"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/format.h>

#include "engine/bev/forms/usual_names.h"
#include "engine/core/error.h"
#include "engine/core/names.h"
#include "engine/intake/list_items.h"

namespace batchscope::bev {
namespace {

constexpr double wholeTolerance = 1e-4;
constexpr int64_t mostNumbers = 64;

struct NumbersSource {
  const Option* option;
  std::string_view name;
};

constexpr std::array<NumbersSource, 7> numbersSources{{{&xBoundOption, "xbound"},
                                                       {&yBoundOption, "ybound"},
                                                       {&zBoundOption, "zbound"},
                                                       {&depthBoundOption, "dbound"},
                                                       {&inputSizeOption, "input_size"},
                                                       {&downsampleOption, "downsample"},
                                                       {&gridShapeOption, "bev_feat_shape"}}};

}  // namespace

/// The dump may store them as a tensor, a plain number, or a list that mixes the two.
Numbers storedNumbers(const Context& context, const intake::Batch& batch, std::string_view name) {
  Numbers numbers{std::string(name)};
  const auto take = [&](const intake::Field& field) {
    if (const Tensor* tensor = field.tensor()) {
      if (tensor->size() > mostNumbers) {
        fail("{} is {}, where a few numbers are expected.", name, tensor->typeText());
      }
      const auto values = context.realsOnHost(*tensor);
      numbers.values.insert(numbers.values.end(), values.begin(), values.end());
      numbers.areFloat64 = numbers.areFloat64 && tensor->dtype() == DType::Float64;
    } else if (const std::optional<double> number = numberIn(field)) {
      numbers.values.push_back(*number);
    }
  };

  if (const std::optional<intake::Field> field = batch.findNumbers(name)) {
    take(*field);
    return numbers;
  }
  for (const intake::Field& field : batch.fields) {
    if (names::endsIn(holderOf(field), name)) {
      take(field);
    }
  }
  return numbers;
}

bool Bound::isWhole() const {
  return std::abs(steps() - std::round(steps())) <= wholeTolerance;
}

double Bound::cellCount() const {
  return isWhole() ? std::round(steps()) : std::floor(steps());
}

double Bound::binCount() const {
  return isWhole() ? std::round(steps()) : std::ceil(steps());
}

Numbers findNumbers(const Context& context, const intake::Batch& batch, const Option& option) {
  const std::string_view name =
      std::ranges::find(numbersSources, &option, &NumbersSource::option)->name;
  const Settings& settings = batch.settings;
  if (settings.has(option) && !settings.isInferred(option)) {
    return {std::string(name), option.type == OptionType::Numbers
                                   ? settings.numbers(option)
                                   : std::vector{static_cast<double>(settings.integer(option))}};
  }
  return storedNumbers(context, batch, name);
}

void copyStoredNumbers(const Context& context, intake::Batch& batch) {
  const intake::Batch named = withUsualNames(batch).batch;
  for (const auto& [option, name] : numbersSources) {
    try {
      const Numbers stored = storedNumbers(context, named, name);
      if (stored.exist() && !batch.settings.has(*option)) {
        batch.settings.setText(*option, fmt::format("{:.7g}", fmt::join(stored.values, ",")),
                               Source::Dump);
      }
    } catch (const Error&) {
      // findInput says what is wrong with them.
      continue;
    }
  }
}

}  // namespace batchscope::bev
