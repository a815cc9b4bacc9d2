// This file implements the facade's errors, settings, tensors and dumps.

#include <algorithm>

#include "engine/check/areas.h"
#include "engine/core/names.h"
#include "engine/facade/access.h"
#include "engine/formats/read_dump.h"
#include "engine/formats/text/settings_file.h"
#include "engine/formats/write_tensors.h"
#include "engine/tensors/conversion.h"

namespace batchscope::api {

// The states are visible, as their declarations are. Unless that is said again here, GCC warns of
// their hidden members.
struct [[gnu::visibility("default")]] Tensor::State {
  batchscope::Tensor content;
};

struct [[gnu::visibility("default")]] Dump::State {
  batchscope::Dump content;
};

namespace {

batchscope::Tensor copiedTensor(std::string_view dtypeName, const Shape& shape,
                                std::span<const std::byte> bytes) {
  const std::optional<DType> dtype = dtypeNamed(dtypeName);
  if (!dtype) {
    fail("There is no dtype named {}. Use PyTorch's name, such as int64.", dtypeName);
  }
  if (std::ranges::any_of(shape, [](int64_t size) { return size < 0; }) ||
      checkedByteCount(*dtype, shape) != std::ssize(bytes)) {
    fail("{} bytes do not fill {} {}.", bytes.size(), dtypeName, shapeText(shape));
  }
  return {*dtype, shape, Bytes::copyOf(bytes)};
}

}  // namespace

const batchscope::Dump& Access::contentOf(const Dump& dump) {
  return dump.state_->content;
}

Dump Access::dumpOf(batchscope::Dump content) {
  Dump dump;
  dump.state_ = std::make_shared<const Dump::State>(Dump::State{std::move(content)});
  return dump;
}

Dump Access::dumpOf(const std::vector<NamedTensor>& tensors) {
  batchscope::Dump content = contentOf(Dump());
  content.add(tensors);
  return dumpOf(std::move(content));
}

const batchscope::Tensor& Access::contentOf(const Tensor& tensor) {
  return tensor.state_->content;
}

Tensor Access::tensorOf(batchscope::Tensor content) {
  return Tensor(std::make_shared<const Tensor::State>(Tensor::State{std::move(content)}));
}

batchscope::Settings engineSettings(const Settings& settings) {
  const OptionList known = storableOptions();
  batchscope::Settings checked;
  for (const auto& [key, value] : settings) {
    const Option& option = formats::optionForKey(key, known);
    std::vector<std::string> values = checked.texts(option);
    values.push_back(value);
    checked.set(option, values);
  }
  return checked;
}

Error::Error(const std::string& message) : std::runtime_error(message) {}

Tensor::Tensor(std::shared_ptr<const State> state) : state_(std::move(state)) {}

Tensor::Tensor(std::string_view dtype, const Shape& shape, std::span<const std::byte> bytes)
    : Tensor(guarded([&] { return Access::tensorOf(copiedTensor(dtype, shape, bytes)); })) {}

std::string_view Tensor::dtype() const {
  return nameOf(state_->content.dtype());
}

const Shape& Tensor::shape() const {
  return state_->content.shape();
}

std::span<const std::byte> Tensor::bytes() const {
  return guarded([this] {
    Progress progress;
    // The tensor keeps the bytes alive, so the span stays valid.
    const Bytes loaded = state_->content.bytes(progress);
    return std::span(loaded.begin(), loaded.end());
  });
}

Dump::Dump() : state_(std::make_shared<const State>(State{{.source = "the dump"}})) {}

Dump Dump::read(const std::string& path, const Settings& settings) {
  return guarded([&] {
    Progress progress;
    const batchscope::Settings limits =
        engineSettings(settings).only({&options::maxBytes, &options::maxNames});
    return Access::dumpOf(formats::readDump(path, limits, progress));
  });
}

void Dump::write(const std::string& path) const {
  guarded([&] {
    Progress progress;
    session::Session(engineSettings({{"device", "cpu"}}))
        .run(progress, [&](const Context& context) {
          formats::writeTensors(context, tensors::convertToTensors(state_->content, {}).tensors,
                                path);
        });
  });
}

Dump& Dump::set(const std::string& name, const Tensor& tensor) {
  batchscope::Dump content = state_->content;
  std::erase_if(content.entries,
                [&name](const Entry& entry) { return names::below(entry.name, name).has_value(); });
  const auto known = std::ranges::find(content.entries, name, &Entry::name);
  if (known != content.entries.end()) {
    *known = {name, Access::contentOf(tensor)};
  } else {
    content.entries.push_back({name, Access::contentOf(tensor)});
  }
  *this = Access::dumpOf(std::move(content));
  return *this;
}

std::vector<std::string> Dump::names() const {
  std::vector<std::string> all;
  for (NamedTensor& named : state_->content.tensors()) {
    all.push_back(std::move(named.name));
  }
  return all;
}

Tensor Dump::at(std::string_view name) const {
  const batchscope::Dump& content = state_->content;
  const auto entry = std::ranges::find(content.entries, name, &Entry::name);
  if (entry == content.entries.end() || entry->tensor() == nullptr) {
    throw Error(fmt::format("There is no tensor named {}. The tensors are: {}.", name,
                            content.tensorList()));
  }
  return Access::tensorOf(*entry->tensor());
}

}  // namespace batchscope::api
