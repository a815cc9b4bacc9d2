#include "engine/profiling/queries/known_curves.h"

#include <algorithm>
#include <array>
#include <set>

#include "engine/profiling/ascend.h"

namespace batchscope::profiling {
namespace {

void append(std::string& key, Sizes numbers) {
  key.append(reinterpret_cast<const char*>(numbers.data()), numbers.size_bytes());
}

bool mayMatch(int64_t x, const std::vector<int64_t>& rowSizes) {
  for (auto size = std::ranges::lower_bound(rowSizes, x - mostPadding);
       size != rowSizes.end() && *size <= x; ++size) {
    if (*size == x || pads(x, *size)) {
      return true;
    }
  }
  return false;
}

}  // namespace

std::optional<int64_t> KnownCurves::makeKey(const Query& query) {
  key_.clear();
  const Shape* first = nullptr;
  // An elementwise op is looked up by its output, if it has one.
  const int64_t hasOutput = query.output && !query.output->shape.empty() ? 1 : 0;
  append(key_, std::array{std::ssize(query.op), query.epSize.value_or(INT64_MIN), hasOutput});
  key_ += query.op;
  for (const std::optional<QueryTensor>& input : query.inputs) {
    if (!input || input->shape.empty()) {
      continue;
    }
    const Sizes shape = input->shape;
    const Sizes fixed = first != nullptr ? shape : core(shape).subspan(1);
    const int64_t isResidual = first != nullptr && *first == input->shape ? 1 : 0;
    append(key_, std::array{std::ssize(shape), std::ssize(fixed),
                            input->dtype - queryDtypes().data(), isResidual});
    append(key_, fixed);
    first = first != nullptr ? first : &input->shape;
  }
  // An x of 1 may be stripped, and then other rows fit.
  if (first == nullptr || core(*first)[0] == 1) {
    key_.clear();
    return std::nullopt;
  }
  return core(*first)[0];
}

std::optional<AnswerAt> KnownCurves::recall(const Query& query) {
  const std::optional<int64_t> x = makeKey(query);
  const auto found = known_.find(key_);
  if (!x || found == known_.end()) {
    return std::nullopt;
  }
  Known& known = found->second;
  if (known.rowSizes == nullptr) {
    known.rowSizes = &rowSizesOf(*known.kernels);
  }
  const std::vector<Sample>& points = known.answer->set->points;
  const auto place = static_cast<double>(*x);
  if (place < points.front().x || place > points.back().x || mayMatch(*x, *known.rowSizes)) {
    return std::nullopt;
  }
  return AnswerAt{known.answer, x};
}

void KnownCurves::remember(const Answer& answer) {
  if (!key_.empty() && answer.basis == Basis::Interpolated && answer.asked &&
      dependsOnXAlone(*answer.asked, answer.kernel)) {
    known_.try_emplace(key_, Known{&answer, &answer.asked->kernels});
  }
}

bool KnownCurves::dependsOnXAlone(const OpPart& part, const std::string& table) const {
  const auto* need = std::get_if<ComputeNeed>(&part.need);
  const std::vector<std::string>& kernels = part.kernels;
  const auto changesShapes = [need](const std::string& kernel) {
    return ascend::rewriteFor(kernel, need->inputs) ||
           (ascend::traitsOf(kernel).foldsFront && need->inputs.front().shape.size() >= 3);
  };
  // The answer must come from the first table, since an earlier one might cover another x.
  return need != nullptr && profile_.firstTableOf(kernels) == profile_.tableNamed(table) &&
         std::ranges::none_of(kernels, changesShapes);
}

const std::vector<int64_t>& KnownCurves::rowSizesOf(const std::vector<std::string>& kernels) {
  const auto [listed, isNew] = rowSizes_.try_emplace(kernels);
  if (!isNew) {
    return listed->second;
  }
  std::set<int64_t> sizes;
  for (const Table* table : profile_.usableTablesOf(kernels)) {
    for (const KernelRow& row : table->kernelRows->all) {
      if (!row.inputs.empty()) {
        sizes.insert({row.inputs[0].shape[0], strip(row.inputs[0].shape)[0]});
      }
    }
  }
  listed->second.assign(sizes.begin(), sizes.end());
  return listed->second;
}

void moveTo(int64_t x, Answer& answer) {
  answer.x = static_cast<double>(x);
  if (answer.asked) {
    Shape& shape = std::get<ComputeNeed>(answer.asked->need).inputs.front().shape;
    shape[shape.size() - core(shape).size()] = x;
  }
}

}  // namespace batchscope::profiling
