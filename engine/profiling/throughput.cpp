#include "engine/profiling/throughput.h"

#include <algorithm>

#include "engine/core/text.h"
#include "engine/formats/text/sheet_numbers.h"

namespace batchscope::profiling {
namespace {

/// Returns the bytes of one element of a dtype as aiconfigurator names it, or 0 for another name.
double bytesOfDtype(std::string_view dtype) {
  static constexpr std::array<std::pair<std::string_view, double>, 8> widths{{{"half", 2},
                                                                              {"bfloat16", 2},
                                                                              {"float16", 2},
                                                                              {"int8", 1},
                                                                              {"fp8", 1},
                                                                              {"float", 4},
                                                                              {"float32", 4},
                                                                              {"int32", 4}}};
  const auto* found = std::ranges::find(widths, dtype, [](const auto& each) { return each.first; });
  return found != widths.end() ? found->second : 0;
}

/// The values of one shape, by the names of their columns.
struct NamedValues {
  std::string_view text(std::string_view name) const {
    const auto key = std::ranges::find(table.keyNames, name);
    return key != table.keyNames.end() ? std::string_view(curve.key[key - table.keyNames.begin()])
                                       : std::string_view();
  }

  double number(std::string_view name, double otherwise = 0) const {
    for (size_t axis = 0; axis < table.axes.size(); ++axis) {
      if (lowerCase(table.axes[axis].name) == name) {
        return sizes.at(axis);
      }
    }
    return formats::parseDecimal(text(name)).value_or(otherwise);
  }

  double bytesOfMessageElement() const {
    return std::max(bytesOfDtype(text("nccl_dtype")), bytesOfDtype(text("allreduce_dtype")));
  }

  /// Returns how many keys the last of `tokens` tokens attends to.
  double attendedOf(double tokens) const {
    const double window = number("window_size");
    return window > 0 ? std::min(window, tokens) : tokens;
  }

  /// Returns how many pairs of a query and a key the first `tokens` tokens have.
  double causalPairsOf(double tokens) const {
    const double attended = attendedOf(tokens);
    return attended * (attended + 1) / 2 + (tokens - attended) * attended;
  }

  double operationsOfPrefill() const {
    const double cached = number("step");
    return 4 * number("batch_size") * number("num_heads") * number("head_dim") *
           (causalPairsOf(cached + number("isl")) - causalPairsOf(cached));
  }

  double bytesOfCache() const {
    const bool followsHeads = text("num_key_value_heads") == text("num_heads");
    return 2 * number("batch_size") * number(followsHeads ? "num_heads" : "num_key_value_heads") *
           number("head_dim") * attendedOf(number("isl") + number("step")) *
           bytesOfDtype(text("kv_cache_dtype"));
  }

  const Table& table;
  const Curve& curve;
  const std::array<double, mostAxes>& sizes;
};

template <class Test>
bool holdsForAllCurves(const Table& table, const Test& test) {
  return std::ranges::all_of(table.curves, [&](const Curve& curve) {
    return test(NamedValues{table, curve, curve.sizes});
  });
}

bool hasAxisNamed(const Table& table, std::string_view name) {
  return std::ranges::any_of(table.axes,
                             [name](const Axis& axis) { return lowerCase(axis.name) == name; });
}

bool isAttentionOf(const Table& table, std::string_view op) {
  return holdsForAllCurves(table, [op](const NamedValues& values) {
    return values.text("op_name") == op && values.number("head_dim") > 0 &&
           bytesOfDtype(values.text("kv_cache_dtype")) > 0;
  });
}

}  // namespace

Throughput::Throughput(const Table& table) : table_(&table) {
  const std::string x = lowerCase(table.xName);
  const auto hasWidth = [](const NamedValues& values) {
    return values.bytesOfMessageElement() > 0;
  };
  if (hasAxisNamed(table, "m") && hasAxisNamed(table, "n") && hasAxisNamed(table, "k")) {
    work_ = Work::Matmul;
  } else if (isAttentionOf(table, "context_attention")) {
    work_ = Work::Prefill;
  } else if (isAttentionOf(table, "generation_attention")) {
    work_ = Work::Decode;
  } else if (x == "message_size" && holdsForAllCurves(table, hasWidth)) {
    work_ = Work::Elements;
  } else if (table.kind == TableKind::Communication || x.ends_with("bytes") ||
             (x == "size" &&
              (table.layout == Layout::NcclTests || table.layout == Layout::Vidur))) {
    work_ = Work::MessageBytes;
  }
  unit_ = work_ == Work::Matmul || work_ == Work::Prefill ? "TFLOP/s" : "GB/s";
  if (work_ == Work::Plain) {
    unit_ = "million/s";
  }
}

std::string_view Throughput::meaning() const {
  static constexpr std::array<std::string_view, 6> meanings{"2·m·n·k operations",
                                                            "the operations of causal attention",
                                                            "the bytes of the cache that is read",
                                                            "the message's bytes, as in algbw",
                                                            "the message's bytes, as in algbw",
                                                            "the size that the curves run along"};
  return meanings.at(static_cast<size_t>(work_));
}

double Throughput::of(const Curve& curve, const std::array<double, mostAxes>& sizes,
                      double microseconds) const {
  const NamedValues values{*table_, curve, sizes};
  const double x = sizes.at(table_->xAxis());
  switch (work_) {
    case Work::Matmul:
      return 2 * values.number("batch", 1) * values.number("m") * values.number("n") *
             values.number("k") / microseconds / 1e6;
    case Work::Prefill:
      return values.operationsOfPrefill() / microseconds / 1e6;
    case Work::Decode:
      return values.bytesOfCache() / microseconds / 1e3;
    case Work::Elements:
      return x * values.bytesOfMessageElement() / microseconds / 1e3;
    case Work::MessageBytes:
      return x / microseconds / 1e3;
    case Work::Plain:
      break;
  }
  return x / microseconds;
}

double Throughput::along(const Curve& curve, double x, double microseconds) const {
  std::array<double, mostAxes> sizes = curve.sizes;
  sizes.at(table_->xAxis()) = x;
  return of(curve, sizes, microseconds);
}

}  // namespace batchscope::profiling
