#include "engine/packing/traits.h"

#include <algorithm>

#include "kernels/intake/digests.h"

namespace batchscope::packing {
namespace {

/// Samples with the same text may differ in their pictures or sounds. A stretch of those tells them
/// apart, and spares reading them whole.
uint64_t digestOfFeatures(const Context& context, const intake::Batch& batch) {
  constexpr int64_t stretch = 4096;
  uint64_t digest = 0;
  for (const intake::Field& field : batch.fields) {
    const Tensor* tensor = field.tensor();
    if (tensor != nullptr && tensor->rank() > 1 && isFloat(tensor->dtype()) &&
        intake::isNamedAsFeatures(field.origin)) {
      const int64_t count = std::min(tensor->size(), stretch);
      // The very middle is often the border between two pictures.
      const Bytes bytes =
          tensor->part((tensor->size() - count) / 7 * 3, count).bytes(context.progress);
      digest += intake::digestValues(
          context.device, context.loadIntegers(Tensor(DType::UInt8, {bytes.size()}, bytes)));
    }
  }
  return digest;
}

}  // namespace

Traits traitsOf(const CheckSummary& summary) {
  Traits traits{.task = std::string(nameOf(summary.task))};
  if (summary.chats && summary.chats->shown != chat::Policy::Unknown) {
    traits.policy = chat::policyOption.choices[static_cast<size_t>(summary.chats->shown)];
  }
  return traits;
}

Traits traitsOf(const Context& context, const intake::Batch& batch,
                const intake::Collated& collated, const CheckSummary& summary) {
  Traits traits = traitsOf(summary);
  const intake::SlotTensors& tensors = collated.tensors;
  const Buffer<const int64_t>& tokens = tensors.ids.empty() ? tensors.labels : tensors.ids;
  if (tokens.empty() || summary.tokens == 0) {
    return traits;
  }
  const intake::SequenceDigest found =
      digestSequences(context.device, collated.layout.spans, tokens, collated.sequences);
  if (summary.supervised != 0) {
    traits.digest = found.digest + digestOfFeatures(context, batch);
  }
  if (summary.hasFigures()) {
    traits.attention = found.attention;
  }
  return traits;
}

}  // namespace batchscope::packing
