#include "engine/profiling/queries/query.h"

#include <algorithm>
#include <cmath>

#include "engine/core/error.h"
#include "engine/core/json_writer.h"
#include "engine/formats/text/json_reader.h"
#include "engine/formats/text/text_encoding.h"

namespace batchscope::profiling {
namespace {

using formats::as;
using formats::Value;
using formats::valueAt;

/// Python writes a size that came from a division as 128.0.
int64_t wholeNumberIn(const Value& value, std::string_view key) {
  const auto* integer = std::get_if<int64_t>(&value);
  if (integer != nullptr && *integer >= -largestProduct && *integer <= largestProduct) {
    return *integer;
  }
  const auto* real = std::get_if<double>(&value);
  if (real == nullptr || *real != std::floor(*real) || std::abs(*real) > 1e15) {
    fail("{} must hold whole numbers.", key);
  }
  return static_cast<int64_t>(*real);
}

std::optional<int64_t> integerAt(const Value& object, std::string_view key) {
  const Value value = valueAt(object, key);
  return value == Value() ? std::nullopt : std::optional(wholeNumberIn(value, key));
}

formats::List listAt(const Value& object, std::string_view key) {
  const Value value = valueAt(object, key);
  const auto* list = as<formats::List>(value);
  if (list == nullptr && value != Value()) {
    fail("{} must be a list.", key);
  }
  return list != nullptr ? *list : formats::List();
}

std::vector<int64_t> integersAt(const Value& object, std::string_view key) {
  std::vector<int64_t> integers;
  for (const Value& item : listAt(object, key)) {
    integers.push_back(wholeNumberIn(item, key));
  }
  return integers;
}

std::vector<int64_t> lengthsAt(const Value& object, std::string_view key) {
  std::vector<int64_t> lengths = integersAt(object, key);
  for (const int64_t length : lengths) {
    if (length < 0) {
      fail("{} has the negative length {}.", key, length);
    }
  }
  return lengths;
}

std::optional<QueryTensor> tensorIn(const Value& value) {
  if (value == Value()) {
    return std::nullopt;
  }
  const auto* dtype = as<std::string>(valueAt(value, "dtype"));
  if (dtype == nullptr || valueAt(value, "shape") == Value()) {
    fail(R"(a tensor must be null, or as {{"shape": [128, 4096], "dtype": "bfloat16"}}.)");
  }
  Shape shape = integersAt(value, "shape");
  if (std::ranges::any_of(shape, [](int64_t size) { return size < 0; })) {
    fail("the shape {} has a negative size.", shapeText(shape));
  }
  return QueryTensor{std::move(shape), &queryDtypeNamed(*dtype)};
}

Query queryIn(const Value& value) {
  const auto* op = as<std::string>(valueAt(value, "op"));
  if (op == nullptr) {
    fail("it must be an object that names its op.");
  }
  Query query{.op = *op,
              .output = tensorIn(valueAt(value, "output")),
              .seqLens = lengthsAt(value, "seq_lens"),
              .queryLens = lengthsAt(value, "query_lens"),
              .rankGroup = integersAt(value, "rank_group"),
              .tier = integerAt(value, "topology_tier"),
              .epSize = integerAt(value, "ep_size")};
  for (const Value& input : listAt(value, "inputs")) {
    query.inputs.push_back(tensorIn(input));
  }
  return query;
}

std::vector<Query> queriesIn(const std::string& text, formats::Reading& reading) {
  const Value root = requireJson(text, reading, "Write it with json.dump.");
  const auto* list = as<formats::List>(valueAt(root, "queries"));
  if (list == nullptr) {
    fail(R"(must hold {{"queries": [...]}}.)");
  }
  std::vector<Query> queries;
  for (const Value& item : *list) {
    try {
      queries.push_back(queryIn(item));
    } catch (const Error& error) {
      fail("in query {}, {}", queries.size(), error.what());
    }
  }
  return queries;
}

void writeQueryTensor(JsonWriter& json, const std::optional<QueryTensor>& tensor) {
  if (!tensor) {
    json.null();
    return;
  }
  json.beginObject();
  json.key("shape").integers(tensor->shape);
  json.key("dtype").text(tensor->dtype->name);
  json.endObject();
}

}  // namespace

std::string_view Query::mappedOp() const {
  constexpr std::string_view prefix = "torch.ops.";
  return std::string_view(op).substr(op.starts_with(prefix) ? prefix.size() : 0);
}

std::string queryFileOf(const Query& query) {
  JsonWriter json;
  json.key("queries").beginArray();
  json.beginObject();
  json.key("op").text(query.op);
  json.key("inputs").beginArray();
  for (const std::optional<QueryTensor>& input : query.inputs) {
    writeQueryTensor(json, input);
  }
  json.endArray();
  if (query.output) {
    writeQueryTensor(json.key("output"), query.output);
  }
  for (const auto& [key, numbers] : {std::pair{"seq_lens", &query.seqLens},
                                     {"query_lens", &query.queryLens},
                                     {"rank_group", &query.rankGroup}}) {
    if (!numbers->empty()) {
      json.key(key).integers(*numbers);
    }
  }
  for (const auto& [key, number] :
       {std::pair{"topology_tier", query.tier}, {"ep_size", query.epSize}}) {
    if (number) {
      json.key(key).integer(*number);
    }
  }
  json.endObject();
  json.endArray();
  return json.finish();
}

std::vector<Query> readQueries(const std::string& path, const Settings& settings,
                               Progress& progress) {
  return aboutFile(path, [&] {
    formats::Reading reading = formats::readingWith(settings, progress);
    return queriesIn(formats::decodeText(formats::readWholeFile(path, *reading.budget)), reading);
  });
}

}  // namespace batchscope::profiling
