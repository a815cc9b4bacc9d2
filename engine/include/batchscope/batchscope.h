#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

// Batchscope's engine as a library. A program that compiles against this header keeps working with
// every later release. Any number of threads may call it at once.

#pragma GCC visibility push(default)

namespace batchscope::api {

/// The only exception that the library throws. Its message is for people: the cause, then what to
/// do.
class Error : public std::runtime_error {
 public:
  explicit Error(const std::string& message);
};

/// The command line's flags, without their dashes: `{{"cp", "2"}, {"pad-id", "0"}}`. A repeatable
/// flag may be there several times, and a switch takes "true".
using Settings = std::multimap<std::string, std::string>;

using Shape = std::vector<int64_t>;

/// Returns the name of the dtype whose elements are `T`.
template <class T>
std::string dtypeOf() {
  static_assert(std::is_arithmetic_v<T> && sizeof(T) <= 8, "there is no such dtype");
  const std::string bits = std::to_string(8 * sizeof(T));
  if constexpr (std::is_same_v<T, bool>) {
    return "bool";
  } else if constexpr (std::is_floating_point_v<T>) {
    return "float" + bits;
  } else {
    return (std::is_signed_v<T> ? "int" : "uint") + bits;
  }
}

/// An immutable array in C order. Copies share the elements.
class Tensor {
 public:
  /// Copies `bytes`. `dtype` is PyTorch's name for it, such as "bfloat16".
  Tensor(std::string_view dtype, const Shape& shape, std::span<const std::byte> bytes);

  template <class T>
  static Tensor of(const Shape& shape, const std::vector<T>& values) {
    if constexpr (std::is_same_v<T, bool>) {
      const std::vector<uint8_t> unpacked(values.begin(), values.end());
      return {dtypeOf<T>(), shape, std::as_bytes(std::span(unpacked))};
    } else {
      return {dtypeOf<T>(), shape, std::as_bytes(std::span(values))};
    }
  }

  std::string_view dtype() const;
  const Shape& shape() const;
  /// Returns the elements, which stay valid while a copy of this tensor lives. A file's tensor is
  /// read now, if it has not been yet.
  std::span<const std::byte> bytes() const;

  /// Returns a copy of the elements. Throws Error unless they are of that very type.
  template <class T>
  std::vector<T> values() const {
    if (dtype() != dtypeOf<T>()) {
      throw Error("The tensor is " + std::string(dtype()) + ", not " + dtypeOf<T>() + ".");
    }
    const std::span<const std::byte> stored = bytes();
    // A file's bool may be any byte.
    using Stored = std::conditional_t<std::is_same_v<T, bool>, uint8_t, T>;
    const std::span elements(reinterpret_cast<const Stored*>(stored.data()),
                             stored.size() / sizeof(Stored));
    return std::vector<T>(elements.begin(), elements.end());
  }

 private:
  friend struct Access;
  struct State;
  explicit Tensor(std::shared_ptr<const State> state);

  std::shared_ptr<const State> state_;
};

/// Named tensors: a batch, several batches, or a result.
class Dump {
 public:
  Dump();

  /// Reads any format that the command line reads. Of the settings it obeys "max-bytes" and
  /// "max-names".
  static Dump read(const std::string& path, const Settings& settings = {});
  /// Writes safetensors if the path ends in .safetensors, and else npz. The file appears whole or
  /// not at all. Both formats hold only tensors, so a plain number such as a pad_token_id becomes
  /// one, and texts are left out. It replaces only a file of the same format.
  void write(const std::string& path) const;

  /// Adds a tensor, which takes the place of anything of that name.
  Dump& set(const std::string& name, const Tensor& tensor);
  /// Returns the names of its tensors, in their order.
  std::vector<std::string> names() const;
  /// Throws Error if there is no tensor of that name.
  Tensor at(std::string_view name) const;

 private:
  friend struct Access;
  struct State;

  std::shared_ptr<const State> state_;
};

enum class Severity : uint8_t { Info, Warning, Error };

struct Finding {
  std::string rule;  ///< It is an id such as "packing.label-leak".
  Severity severity = Severity::Info;
  std::string message;
  std::string advice;
  int64_t count = 0;
  std::string batch;   ///< It names the batch, if the dump holds several.
  std::string tensor;  ///< It is empty if the finding is about no single tensor.
  std::optional<int64_t> row;
  std::optional<int64_t> index;
};

struct Result {
  /// It is set if the command of the same name would exit with 0.
  bool passed = false;
  std::vector<Finding> findings;
  /// These are what that command writes with `-o`.
  Dump tensors;
  /// This is what that command prints with `--json`.
  std::string json;
};

// Each does what the command of its name does with a dump.

Result check(const Dump& dump, const Settings& settings = {});
Result pack(const Dump& dump, const Settings& settings = {});
Result positions(const Dump& dump, const Settings& settings = {});
Result bev(const Dump& dump, const Settings& settings = {});

/// The ranks of a BEV dump, validated and grouped once, for pooling many values. Copies share it.
class BevPlan {
 public:
  /// Takes what `bev` takes, and throws Error where that would not pass. Of depth, feat and
  /// grad_out only the shapes count. Without a grad_out, the plan cannot go backward.
  explicit BevPlan(const Dump& dump, const Settings& settings = {});

  /// Returns "output", and for a `gradOut` also "grad_depth" and "grad_feat".
  Dump pool(const Tensor& depth, const Tensor& feat,
            const std::optional<Tensor>& gradOut = std::nullopt) const;

 private:
  struct State;

  std::shared_ptr<const State> state_;
};

/// Returns a text such as "0.1.0 (with CUDA)".
std::string version();

}  // namespace batchscope::api

#pragma GCC visibility pop
