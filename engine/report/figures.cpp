#include "engine/report/figures.h"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "engine/core/json_writer.h"
#include "engine/core/text.h"

namespace batchscope {
namespace {

double shareOf(std::optional<int64_t> part, double whole) {
  return part && whole > 0 ? static_cast<double>(*part) / whole : std::nan("");
}

void addTo(std::optional<int64_t>& sum, std::optional<int64_t> more) {
  if (more) {
    sum = std::min(sum.value_or(0), INT64_MAX - *more) + *more;
  }
}

/// Where no count of trained padding is known, as in an older report, it is at least the trained
/// slots for which there are no tokens.
int64_t trainedPaddingOf(const Figures& figures) {
  const int64_t trained = figures.trained.value_or(0);
  return std::clamp(figures.trainedPadding.value_or(0),
                    std::max<int64_t>(trained - figures.tokens.value_or(trained), 0), trained);
}

std::optional<int64_t> trainedTokensOf(const Figures& figures) {
  return figures.trained ? std::optional(*figures.trained - trainedPaddingOf(figures))
                         : std::nullopt;
}

}  // namespace

void Figures::add(const Figures& other) {
  addTo(rows, other.rows);
  addTo(sequences, other.sequences);
  addTo(tokens, other.tokens);
  addTo(trained, other.trained);
  addTo(padding, other.padding);
  addTo(trainedPadding, trainedPaddingOf(other));
  longest = std::max(longest, other.longest);
}

void Figures::writeJson(JsonWriter& json) const {
  if (rows) {
    json.key("rows").integer(*rows);
  }
  json.key("sequences").integerOrNull(sequences);
  json.key("tokens").integerOrNull(tokens);
  json.key("trained").integerOrNull(trained);
  json.key("padding").integerOrNull(padding);
  json.key("longest").integerOrNull(longest);
  if (const int64_t slots = trainedPaddingOf(*this); slots > 0) {
    json.key("trained_padding").integer(slots);
  }
}

double Figures::trainedShare() const {
  return shareOf(trainedTokensOf(*this), static_cast<double>(tokens.value_or(0)));
}

double Figures::paddingShare() const {
  return shareOf(
      padding, static_cast<double>(tokens.value_or(0)) + static_cast<double>(padding.value_or(0)));
}

std::string Figures::headline() const {
  if (!sequences || !tokens) {
    return {};
  }
  std::string text = fmt::format("{}{} · {}", rows ? counted(*rows, "row") + " · " : "",
                                 counted(*sequences, "sequence"), counted(*tokens, "token"));
  if (const std::optional<int64_t> part = trainedTokensOf(*this)) {
    text += fmt::format(" · {} trained", percentage(*part, *tokens));
  }
  if (std::optional<int64_t> slots = tokens; padding) {
    addTo(slots, padding);
    text += fmt::format(" · {} padding", percentage(*padding, slots.value_or(0)));
  }
  return text;
}

}  // namespace batchscope
