// The trace that torch.profiler exports. On a GPU, an op's own duration is only that of launching
// its kernels, so it is given the time of those kernels instead.

#include <algorithm>
#include <numeric>
#include <unordered_map>

#include <fmt/ranges.h>

#include "engine/core/error.h"
#include "engine/core/text.h"
#include "engine/formats/text/trace_events.h"
#include "engine/profiling/profilers/profilers.h"
#include "engine/profiling/word_list.h"

namespace batchscope::profiling {
namespace {

using formats::TraceEvent;
using formats::TraceInput;

struct MatrixProduct {
  double batch = 1;
  double m = 0;
  double n = 0;
  double k = 0;
};

double productOfFirst(const std::vector<double>& sizes, size_t count) {
  return std::accumulate(sizes.begin(), sizes.begin() + static_cast<int64_t>(count), 1.0,
                         std::multiplies());
}

/// Returns the place of the left matrix among the inputs of an op that multiplies two.
std::optional<size_t> leftMatrixOf(std::string_view op) {
  const auto isOneOf = [op](std::string_view names) { return isListedWord(op, names); };
  if (isOneOf("aten::mm aten::bmm aten::matmul aten::linear aten::_scaled_mm aten::_int_mm")) {
    return 0;
  }
  return isOneOf("aten::addmm aten::addmm_ aten::baddbmm aten::baddbmm_ aten::_addmm_activation")
             ? std::optional<size_t>(1)
             : std::nullopt;
}

std::optional<MatrixProduct> productOfMatrices(std::string_view op, const std::vector<double>& left,
                                               const std::vector<double>& right) {
  if (left.empty() || right.empty()) {
    return std::nullopt;
  }
  MatrixProduct product{.m = productOfFirst(left, left.size() - 1),
                        .n = right.size() > 1 ? right.back() : 1,
                        .k = left.back()};
  if (op == "aten::linear") {
    product.n = productOfFirst(right, right.size() - 1);
  } else if (right.size() > 2) {
    product.m = left.size() > 1 ? left[left.size() - 2] : 1;
    product.batch = std::max(productOfFirst(right, right.size() - 2),
                             productOfFirst(left, left.size() - std::min<size_t>(left.size(), 2)));
  }
  return product;
}

/// An op, or a call of the runtime that launches a kernel.
struct HostEvent {
  int64_t thread = 0;
  double start = 0;
  double duration = 0;
  std::string correlation;  ///< Only a launch has one.
  std::string externalId;
  std::string op;
  std::string dtype;
  std::optional<MatrixProduct> product;
  double elements = 0;  ///< This is the number of elements of the largest input.
  std::string shapes;
  int64_t parent = -1;
  double kernelTime = 0;
};

struct DeviceEvent {
  double duration = 0;
  std::string correlation;
  std::string externalId;
};

void takeShapesOfOp(const TraceEvent& event, HostEvent& op) {
  const std::vector<TraceInput>& inputs = event.inputs;
  if (const std::optional<size_t> left = leftMatrixOf(event.name);
      left && *left + 1 < inputs.size()) {
    op.product = productOfMatrices(event.name, inputs[*left].sizes, inputs[*left + 1].sizes);
    op.dtype = inputs[*left].type;
  } else if (!inputs.empty()) {
    const TraceInput& largest = *std::ranges::max_element(inputs, {}, &TraceInput::elements);
    op.elements = largest.elements;
    op.dtype = largest.type;
    for (const TraceInput& input : inputs) {
      if (!input.sizes.empty()) {
        op.shapes += fmt::format("{}{}", op.shapes.empty() ? "" : ";", fmt::join(input.sizes, "x"));
      }
    }
  }
}

class TorchTrace {
 public:
  void take(const TraceEvent& event) {
    const std::string category = lowerCase(event.category);
    if (category == "kernel" || category == "gpu_memcpy" || category == "gpu_memset") {
      deviceEvents_.push_back({event.duration, event.correlation, event.externalId});
      return;
    }
    const bool isOp = category == "cpu_op" || category == "operator";
    const bool isLaunch = !event.correlation.empty() &&
                          (category.ends_with("runtime") || category.ends_with("_driver"));
    if (!isOp && !isLaunch) {
      return;
    }
    HostEvent& kept = hostEvents.emplace_back(
        HostEvent{threads_.try_emplace(event.process + " " + event.thread, std::ssize(threads_))
                      .first->second,
                  event.start, event.duration});
    if (isOp) {
      kept.externalId = event.externalId;
      kept.op = event.name;
      takeShapesOfOp(event, kept);
      hasShapes |= event.hasShapes;
    } else {
      kept.correlation = event.correlation;
    }
  }

  bool hasKernels() const { return !deviceEvents_.empty(); }

  /// Sorts the events by their start, and adds each kernel's time to the ops around its launch.
  void attributeKernels() {
    std::ranges::stable_sort(hostEvents, {}, [](const HostEvent& event) {
      return std::tuple(event.start, -event.duration, event.op.empty());
    });
    findParents();
    std::unordered_map<std::string_view, int64_t> opOfLaunch;
    std::unordered_map<std::string_view, int64_t> opOfId;
    for (int64_t place = 0; place < std::ssize(hostEvents); ++place) {
      const HostEvent& event = hostEvents[place];
      if (event.op.empty() && event.parent >= 0) {
        opOfLaunch[event.correlation] = event.parent;
      } else if (!event.externalId.empty() && event.externalId != "0") {
        opOfId[event.externalId] = place;
      }
    }
    for (const DeviceEvent& kernel : deviceEvents_) {
      if (const auto launch = opOfLaunch.find(kernel.correlation); launch != opOfLaunch.end()) {
        hostEvents[launch->second].kernelTime += kernel.duration;
      } else if (const auto op = opOfId.find(kernel.externalId);
                 op != opOfId.end() && kernel.externalId != kernel.correlation) {
        // Some versions repeat the correlation as a kernel's external id, which then names no op.
        hostEvents[op->second].kernelTime += kernel.duration;
      }
    }
    for (int64_t place = std::ssize(hostEvents) - 1; place >= 0; --place) {
      if (const HostEvent& event = hostEvents[place]; event.parent >= 0) {
        hostEvents[event.parent].kernelTime += event.kernelTime;
      }
    }
  }

  std::vector<HostEvent> hostEvents;
  bool hasShapes = false;

 private:
  void findParents() {
    std::vector<int64_t> innermost(threads_.size(), -1);
    for (int64_t place = 0; place < std::ssize(hostEvents); ++place) {
      HostEvent& event = hostEvents[place];
      int64_t& open = innermost[event.thread];
      while (open >= 0 && hostEvents[open].start + hostEvents[open].duration <= event.start) {
        open = hostEvents[open].parent;
      }
      event.parent = open;
      open = event.op.empty() ? open : place;
    }
  }

  std::unordered_map<std::string, int64_t> threads_;
  std::vector<DeviceEvent> deviceEvents_;
};

std::vector<Launches> readTorchTrace(std::string_view text, formats::Reading& reading) {
  TorchTrace trace;
  formats::readTraceEvents(text, reading.progress,
                           [&trace](const TraceEvent& event) { trace.take(event); });
  if (!trace.hasShapes) {
    fail(
        "is a trace without the shapes of its ops. Record it with torch.profiler.profile("
        "activities=[ProfilerActivity.CPU, ProfilerActivity.CUDA], record_shapes=True).");
  }
  trace.attributeKernels();
  reading.notes.emplace_back(
      trace.hasKernels()
          ? "An op's time is that of the GPU kernels that it launched. Ops without any are left "
            "out."
          : "The trace has no GPU kernels, so an op's time is that which it took on the CPU.");

  const std::string timeName(launchTimeColumn);
  formats::Sheet products({"m", "n", "k", timeName, "op", "dtype", "batch"});
  formats::Sheet others({"elements", timeName, "op", "dtype", "shapes"});
  for (const HostEvent& op : trace.hostEvents) {
    const double time = trace.hasKernels() ? op.kernelTime : op.duration;
    if (time > 0 && op.product) {
      const auto& [batch, m, n, k] = *op.product;
      products.addRow(std::array{fmt::to_string(m), fmt::to_string(n), fmt::to_string(k),
                                 fmt::to_string(time), op.op, op.dtype, fmt::to_string(batch)},
                      0);
    } else if (time > 0 && op.elements > 0) {
      others.addRow(
          std::array{fmt::to_string(op.elements), fmt::to_string(time), op.op, op.dtype, op.shapes},
          0);
    }
  }
  std::vector<Launches> launches;
  if (products.rowCount() > 0) {
    launches.push_back({"matmul", std::move(products), {"n", "k", "m"}, {"op", "dtype", "batch"}});
  }
  if (others.rowCount() > 0) {
    launches.push_back({"other_ops", std::move(others), {"elements"}, {"op", "dtype"}, {"shapes"}});
  }
  if (launches.empty()) {
    fail("is a trace in which no op that has a tensor took any time. Profile some more steps.");
  }
  return launches;
}

}  // namespace

Profiler torchProfiler() {
  const auto wrote = [](std::string_view head) {
    return trimmed(head).starts_with('{') && contains(head, R"("traceevents")");
  };
  return {Layout::TorchTrace, wrote, readTorchTrace};
}

}  // namespace batchscope::profiling
