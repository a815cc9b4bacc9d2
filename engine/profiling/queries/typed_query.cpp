#include "engine/profiling/queries/typed_query.h"

#include <algorithm>

#include <fmt/format.h>

#include "engine/core/error.h"
#include "engine/core/text.h"
#include "engine/profiling/ascend.h"

namespace batchscope::profiling {
namespace {

using Tensors = std::vector<std::optional<QueryTensor>>;

int64_t typedCount(std::string_view word) {
  const int64_t count = parseInteger(word).value_or(-1);
  if (count < 0 || count > largestProduct) {
    fail("{} is no whole number of 0 or more.", word);
  }
  return count;
}

Tensors parseTensors(std::string_view text, const QueryDtype& usual) {
  Tensors tensors;
  for (const std::string_view slot : splitAtAny(trimmed(text), ";")) {
    std::vector<std::string_view> words = splitAtAny(slot, " ,[]()");
    if (words.size() == 1 && (lowerCase(words[0]) == "none" || words[0] == "null")) {
      tensors.emplace_back();
      continue;
    }
    QueryTensor tensor{.dtype = &usual};
    if (!words.empty() && words.back().find_first_of("-0123456789") != 0) {
      tensor.dtype = &queryDtypeNamed(words.back());
      words.pop_back();
    }
    std::ranges::transform(words, std::back_inserter(tensor.shape), typedCount);
    tensors.emplace_back(std::move(tensor));
  }
  return tensors;
}

std::vector<int64_t> parseIntegers(std::string_view text) {
  constexpr int64_t mostIntegers = 1 << 20;
  std::vector<int64_t> integers;
  for (const std::string_view word : splitAtAny(text, " ,[]()")) {
    const size_t dash = word.find('-', 1);
    const int64_t first = typedCount(word.substr(0, dash));
    const int64_t last = dash == std::string_view::npos ? first : typedCount(word.substr(dash + 1));
    if (last < first) {
      fail("{} must rise.", word);
    }
    if (last - first >= mostIntegers - std::ssize(integers)) {
      fail("{} makes it more than {} numbers.", word, grouped(mostIntegers));
    }
    for (int64_t value = first; value <= last; ++value) {
      integers.push_back(value);
    }
  }
  return integers;
}

/// The window itself writes 4,096, so that must not pass for two lengths.
std::vector<int64_t> parseLengths(std::string_view text) {
  for (const std::string_view word : splitAtAny(text, " []()")) {
    const size_t comma = word.find(',');
    if (comma <= 3 && std::min(word.find(',', comma + 1), word.size()) == comma + 4) {
      fail("{} could be one length or two. Leave out the comma, or put a space after it.", word);
    }
  }
  return parseIntegers(text);
}

std::optional<int64_t> countIfAny(std::string_view text) {
  return trimmed(text).empty() ? std::nullopt : std::optional(typedCount(trimmed(text)));
}

template <class Parse>
auto inField(std::string_view name, const std::string& text, const Parse& parse) {
  try {
    return parse(text);
  } catch (const Error& error) {
    fail("In {}: {}", name, error.what());
  }
}

std::string typedTensor(const std::optional<QueryTensor>& tensor, std::string_view usualDtype) {
  if (!tensor) {
    return "none";
  }
  return fmt::format(
      "{}{}{}", tensor->shape.empty() ? "[]" : "", fmt::join(tensor->shape, ","),
      tensor->dtype->name == usualDtype ? "" : fmt::format(" {}", tensor->dtype->name));
}

std::string typedIntegers(const std::vector<int64_t>& integers) {
  const auto breaksRun = [](int64_t a, int64_t b) { return b != a + 1; };
  if (integers.size() > 2 && std::ranges::adjacent_find(integers, breaksRun) == integers.end()) {
    return fmt::format("{}-{}", integers.front(), integers.back());
  }
  return fmt::format("{}", fmt::join(integers, ", "));
}

}  // namespace

TypedQuery TypedQuery::of(const Query& query) {
  TypedQuery typed{.op = std::string(query.mappedOp()),
                   .seqLens = typedIntegers(query.seqLens),
                   .queryLens = typedIntegers(query.queryLens),
                   .rankGroup = typedIntegers(query.rankGroup),
                   .tier = query.tier ? std::to_string(*query.tier) : "",
                   .epSize = query.epSize ? std::to_string(*query.epSize) : ""};
  if (const auto first = query.inputs.empty() ? query.output : query.inputs.front()) {
    typed.dtype = first->dtype->name;
  }
  for (const std::optional<QueryTensor>& input : query.inputs) {
    typed.inputs += (typed.inputs.empty() ? "" : "; ") + typedTensor(input, typed.dtype);
  }
  typed.output = query.output ? typedTensor(query.output, typed.dtype) : "";
  return typed;
}

Query TypedQuery::parse() const {
  const auto tensors = [this](std::string_view text) {
    return parseTensors(text, queryDtypeNamed(dtype));
  };
  const Tensors outputs = inField("the output", output, tensors);
  return {.op = std::string(trimmed(op)),
          .inputs = inField("the inputs", inputs, tensors),
          .output = outputs.empty() ? std::nullopt : outputs.front(),
          .seqLens = inField("seq_lens", seqLens, parseLengths),
          .queryLens = inField("query_lens", queryLens, parseLengths),
          .rankGroup = inField("the rank group", rankGroup, parseIntegers),
          .tier = inField("the tier", tier, countIfAny),
          .epSize = inField("the EP size", epSize, countIfAny)};
}

std::vector<TypedQuery::Field> fieldsFor(const OpEntry& entry) {
  using Typed = TypedQuery;
  const bool isComposite = entry.mode == Mode::Composite;
  if (isComposite && ascend::hasRecipe(entry.op)) {
    return {&Typed::inputs, &Typed::seqLens, &Typed::queryLens};
  }
  if (entry.mode == Mode::Communication ||
      (isComposite && std::ranges::any_of(entry.subKernels, ascend::isCommunication))) {
    return {&Typed::inputs, &Typed::rankGroup, &Typed::tier};
  }
  switch (entry.mode) {
    case Mode::Elementwise:
      return {&Typed::inputs, &Typed::output};
    case Mode::Attention:
      return {&Typed::inputs, &Typed::seqLens};
    case Mode::Moe:
      return {&Typed::inputs, &Typed::epSize};
    default:
      return {&Typed::inputs};
  }
}

}  // namespace batchscope::profiling
