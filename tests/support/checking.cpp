#include "tests/support/checking.h"

#include <fmt/ranges.h>

namespace batchscope::test {
namespace {

template <class T>
Tensor narrowedTensor(DType dtype, Shape shape, const Ints& values) {
  HostArray<T> elements(std::ssize(values));
  std::ranges::transform(values, elements.data(),
                         [](int64_t value) { return static_cast<T>(value); });
  return {dtype, std::move(shape), elements};
}

}  // namespace

Tensor tensorOf(Shape shape, const Ints& values, DType dtype) {
  switch (dtype) {
    case DType::Int32:
      return narrowedTensor<int32_t>(dtype, std::move(shape), values);
    case DType::Bool:
      return narrowedTensor<bool>(dtype, std::move(shape), values);
    case DType::Float32:
      return narrowedTensor<float>(dtype, std::move(shape), values);
    default:
      return narrowedTensor<int64_t>(dtype, std::move(shape), values);
  }
}

Tensor floatTensor(Shape shape, const Floats& values) {
  return {DType::Float32, std::move(shape), HostArray<float>::copyOf(values)};
}

std::vector<NamedTensor> with(std::vector<NamedTensor> tensors, const std::string& name,
                              const Tensor& tensor) {
  std::erase_if(tensors, [&name](const NamedTensor& each) { return each.name == name; });
  tensors.push_back({name, tensor});
  return tensors;
}

std::string listingOf(const std::vector<NamedTensor>& tensors) {
  const Context context = contextOn(cpuDevice());
  std::string text;
  for (const auto& [name, tensor] : tensors) {
    text += fmt::format("{} {}: {}\n", name, tensor.typeText(),
                        toVector(context.device, context.loadWholeNumbers(tensor)));
  }
  return text;
}

Dump dumpOf(const std::vector<NamedTensor>& tensors) {
  Dump dump{.source = "made.pt"};
  for (const auto& [name, tensor] : tensors) {
    dump.entries.push_back({name, tensor});
  }
  return dump;
}

Dump dumpOfJson(std::string_view json) {
  return readContent(Scratch(), json, "batch.json");
}

intake::Batch batchOfTensors(const std::vector<NamedTensor>& tensors, std::string_view flagWords) {
  return intake::Intake(dumpOf(tensors), flags(flagWords)).makeBatch(contextOn(cpuDevice()), 0);
}

BatchReport reportOn(const Dump& dump, std::string_view flagWords, Device& device) {
  return checkDump(contextOn(device), dump, flags(flagWords)).batches.front();
}

BatchReport reportOn(std::string_view json, std::string_view flagWords) {
  return reportOn(dumpOfJson(json), flagWords);
}

packing::CheckSummary packingOf(const BatchReport& report) {
  return summaryIn<packing::CheckSummary>(report);
}

std::string shortIdOf(const Rule& rule) {
  return std::string(rule.id.substr(rule.id.find('.') + 1));
}

QString outlineOf(const std::vector<Finding>& findings) {
  QStringList parts;
  for (const Finding& finding : findings) {
    std::string part =
        fmt::format("{} {}", "IWE"[static_cast<int>(finding.severity)], shortIdOf(*finding.rule));
    part += finding.tensor.empty() ? "" : " " + finding.tensor;
    if (finding.row && finding.index) {
      part += fmt::format(" {}:{}", *finding.row, *finding.index);
    }
    part += finding.count == 1 ? "" : fmt::format(" x{}", finding.count);
    parts << QString::fromStdString(part);
  }
  return parts.join("; ");
}

}  // namespace batchscope::test
