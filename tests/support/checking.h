#pragma once

// Runs `check` on dumps that are made in memory, and puts its findings in short form.

#include "tests/support/builders.h"
#include "tests/support/devices.h"
#include "tests/support/one_call.h"

namespace batchscope::test {

/// For properties with many runs, since the strict device is slow at a check's many launches.
inline Device& cpuDevice() {
  return *allDevices().front();
}

/// `dtype` is Int64, Int32, Bool or Float32.
Tensor tensorOf(Shape shape, const Ints& values, DType dtype = DType::Int64);

using Floats = std::vector<float>;

Tensor floatTensor(Shape shape, const Floats& values);

/// Replaces the tensor of that name, if there is one.
std::vector<NamedTensor> with(std::vector<NamedTensor> tensors, const std::string& name,
                              const Tensor& tensor);

/// A line for each, with its values, for the log of a property.
std::string listingOf(const std::vector<NamedTensor>& tensors);

Dump dumpOf(const std::vector<NamedTensor>& tensors);
Dump dumpOfJson(std::string_view json);

intake::Batch batchOfTensors(const std::vector<NamedTensor>& tensors,
                             std::string_view flagWords = {});

/// The report on the first batch.
BatchReport reportOn(const Dump& dump, std::string_view flagWords = {},
                     Device& device = strictContext().device);
BatchReport reportOn(std::string_view json, std::string_view flagWords = {});

/// Throws if the batch was not checked for packing.
packing::CheckSummary packingOf(const BatchReport& report);

/// Without its area: "label-leak".
std::string shortIdOf(const Rule& rule);

/// "E cu-order cu_seqlens 0:2 x3; W double-shift labels", with row:index and any count above 1.
QString outlineOf(const std::vector<Finding>& findings);

template <class Input>
QString findingsIn(const Input& input, std::string_view flagWords = {}) {
  return outlineOf(reportOn(input, flagWords).findings);
}

}  // namespace batchscope::test
