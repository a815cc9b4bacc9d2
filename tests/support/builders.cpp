#include "tests/support/builders.h"

#include <filesystem>
#include <fstream>
#include <sstream>

#include <QDir>
#include <zlib.h>

#include "engine/check/areas.h"
#include "engine/core/text.h"
#include "engine/intake/intake.h"
#include "engine/session/open.h"
#include "tests/support/devices.h"

namespace batchscope::test {
namespace {

std::string field(size_t value, int bytes) {
  std::string text;
  for (int index = 0; index < bytes; ++index, value /= 256) {
    text += static_cast<char>(value % 256);
  }
  return text;
}

std::string rawDeflate(const std::string& content) {
  uLongf size = compressBound(content.size());
  std::string packed(size, '\0');
  compress(reinterpret_cast<Bytef*>(packed.data()), &size,
           reinterpret_cast<const Bytef*>(content.data()), content.size());
  // A zip member has neither zlib's two-byte header nor its checksum.
  return packed.substr(2, size - 6);
}

}  // namespace

std::string Scratch::path(std::string_view name) const {
  return folder_.path().toStdString() + "/" + std::string(name);
}

std::string Scratch::write(std::string_view name, std::string_view content) const {
  std::filesystem::create_directories(std::filesystem::path(path(name)).parent_path());
  std::ofstream(path(name), std::ios::binary) << content;
  return path(name);
}

QStringList Scratch::fileNames() const {
  return QDir(folder_.path()).entryList(QDir::Files | QDir::Hidden);
}

std::string contentOf(const std::string& path) {
  std::ostringstream content;
  content << std::ifstream(path, std::ios::binary).rdbuf();
  return content.str();
}

std::string dataFile(std::string_view name) {
  return BATCHSCOPE_SOURCE_DIR "/tests/data/" + std::string(name);
}

std::string npyFile(std::string_view header, std::string_view data, int version) {
  return "\x93NUMPY" + field(version, 2) + field(header.size() + 1, version == 1 ? 2 : 4) +
         std::string(header) + "\n" + std::string(data);
}

std::string zipFile(const std::vector<ZipItem>& items) {
  std::string file;
  std::string directory;
  for (const ZipItem& item : items) {
    const std::string data = item.deflate ? rawDeflate(item.content) : item.content;
    const uLong crc =
        crc32_z(0, reinterpret_cast<const Bytef*>(item.content.data()), item.content.size());
    const std::string start =
        field(20, 2) + field(0, 2) + field(item.deflate ? 8 : 0, 2) + field(0, 4);
    directory += "PK\1\2" + field(20, 2) + start + field(crc, 4) + field(data.size(), 4) +
                 field(item.content.size(), 4) + field(item.name.size(), 2) + field(0, 12) +
                 field(file.size(), 4) + item.name;
    // As streaming writers do, the local header has no sizes, and an extra field of its own.
    file += "PK\3\4" + start + field(0, 12) + field(item.name.size(), 2) + field(4, 2) + item.name +
            field(0x4246, 4);
    file += data;
  }
  return file + directory + "PK\5\6" + field(0, 4) + field(items.size(), 2) +
         field(items.size(), 2) + field(directory.size(), 4) + field(file.size(), 4) + field(0, 2);
}

Settings flags(std::string_view words) {
  const std::vector<std::string_view> parts = splitAtAny(words, " ");
  Settings settings;
  for (size_t index = 0; index < parts.size(); ++index) {
    const OptionList known = storableOptions();
    const Option& option = **std::ranges::find(known, parts[index], &Option::flag);
    std::vector<std::string> values =
        option.isList() ? settings.texts(option) : std::vector<std::string>();
    const bool hasValue = index + 1 < parts.size() && !parts[index + 1].starts_with("--");
    values.emplace_back(hasValue ? parts[++index] : "true");
    settings.set(option, values);
  }
  return settings;
}

Dump readFile(const std::string& path, std::string_view flagWords) {
  return session::readDump(path, flags(flagWords), strictContext().progress);
}

Dump readContent(const Scratch& scratch, std::string_view content, std::string_view name) {
  return readFile(scratch.write(name, content));
}

intake::Batch batchOf(std::string_view json, std::string_view flagWords) {
  const Scratch scratch;
  const intake::Intake intake(readFile(scratch.write("batch.json", json), flagWords),
                              flags(flagWords));
  return intake.makeBatch(strictContext(), intake.chosenBatch());
}

const Tensor& tensorIn(const Dump& dump, std::string_view name) {
  const auto entry = std::ranges::find(dump.entries, name, &Entry::name);
  return std::get<Tensor>(dump.entries.at(entry - dump.entries.begin()).content);
}

const Tensor& tensorIn(const std::vector<NamedTensor>& tensors, std::string_view name) {
  return tensors.at(std::ranges::find(tensors, name, &NamedTensor::name) - tensors.begin()).tensor;
}

Ints intsOf(const Tensor& tensor) {
  return toVector(strictContext().integersOnHost(tensor));
}

std::vector<double> doublesOf(const Tensor& tensor) {
  const Context context = strictContext();
  return toVector(context.device, toFloat64(context.device, context.load(tensor)));
}

std::string rawBytesOf(const Tensor& tensor) {
  return bytesOf(toVector(tensor.bytes(strictContext().progress)));
}

QString outlineOf(const Dump& dump) {
  QStringList parts;
  for (const Entry& entry : dump.entries) {
    std::string part = entry.name + " skipped";
    if (const Tensor* tensor = entry.tensor()) {
      part = entry.name + ": " + tensor->typeText();
    } else if (const Attribute* attribute = entry.attribute()) {
      part = entry.name + " = " + attributeText(*attribute);
    }
    parts << QString::fromStdString(part);
  }
  return parts.join("; ");
}

}  // namespace batchscope::test
