#pragma once

// Makes inputs for tests. Files are put together here byte by byte, apart from the product's
// writers.

#include <string>
#include <string_view>
#include <vector>

#include <QTemporaryDir>

#include "engine/core/dump.h"
#include "engine/core/settings.h"
#include "engine/intake/batch.h"

namespace batchscope::test {

using Ints = std::vector<int64_t>;

/// A folder that goes away with its files.
class Scratch {
 public:
  std::string path(std::string_view name) const;
  std::string write(std::string_view name, std::string_view content) const;
  QStringList fileNames() const;

 private:
  QTemporaryDir folder_;
};

std::string contentOf(const std::string& path);

/// The path of a file in tests/data.
std::string dataFile(std::string_view name);

template <class T>
std::string bytesOf(const std::vector<T>& values) {
  return values.empty()
             ? std::string()
             : std::string(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T));
}

std::string npyFile(std::string_view header, std::string_view data, int version = 1);

struct ZipItem {
  std::string name;
  std::string content;
  bool deflate = false;
};

std::string zipFile(const std::vector<ZipItem>& items);

/// From words such as "--cp 2 --pad-id 0".
Settings flags(std::string_view words);

Dump readFile(const std::string& path, std::string_view flagWords = {});
Dump readContent(const Scratch& scratch, std::string_view content,
                 std::string_view name = "in.bin");

/// The one batch of a JSON dump.
intake::Batch batchOf(std::string_view json, std::string_view flagWords = {});

/// Throws if there is none of that name.
const Tensor& tensorIn(const Dump& dump, std::string_view name);
const Tensor& tensorIn(const std::vector<NamedTensor>& tensors, std::string_view name);

Ints intsOf(const Tensor& tensor);
std::vector<double> doublesOf(const Tensor& tensor);
std::string rawBytesOf(const Tensor& tensor);

/// "a: int64 [2]; step = 7; c skipped"
QString outlineOf(const Dump& dump);

}  // namespace batchscope::test
