#include "engine/formats/text/settings_file.h"

#include <algorithm>

#include <yaml-cpp/yaml.h>

#include "engine/core/error.h"
#include "engine/core/text.h"
#include "engine/formats/input.h"
#include "engine/formats/output_file.h"
#include "engine/formats/text/text_encoding.h"

namespace batchscope::formats {
namespace {

constexpr int64_t settingsVersion = 1;
constexpr int64_t maxSettingsBytes = int64_t{1} << 20;

YAML::Node loadSettingsYaml(const std::string& path) {
  ByteBudget budget(maxSettingsBytes);
  const SharedByteSource input = openInput(path, budget);
  if (input->size() > maxSettingsBytes) {
    fail("has {} bytes, which is too large for a settings file.", input->size());
  }
  try {
    return YAML::Load(decodeText(input->readString(0, input->size())));
  } catch (const YAML::Exception& error) {
    fail("is not valid YAML at line {}: {}.", error.mark.line + 1, error.msg);
  }
}

void requireKnownVersion(const YAML::Node& root) {
  if (!root.IsMap() || !root["version"]) {
    fail("is no settings file: it needs the line \"version: {}\", and one line for each flag.",
         settingsVersion);
  }
  const std::string& version = root["version"].Scalar();
  if (parseInteger(version) != settingsVersion) {
    fail("has version {}, and this Batchscope reads version {}. Use a newer Batchscope.", version,
         settingsVersion);
  }
}

std::string plainTextOf(const YAML::Node& node) {
  if (!node.IsScalar()) {
    fail("a value must be a number, a word, or a list of those.");
  }
  return node.Scalar();
}

std::vector<std::string> plainTextsOf(const YAML::Node& node) {
  if (!node.IsSequence()) {
    return {plainTextOf(node)};
  }
  std::vector<std::string> texts;
  for (const YAML::Node& item : node) {
    texts.push_back(plainTextOf(item));
  }
  return texts;
}

/// Returns the values of a setting. A mapping stands for a list of `key=value`, as --map takes, and
/// a key with a list stands there once for each item.
std::vector<std::string> valuesOf(const YAML::Node& node) {
  if (!node.IsMap()) {
    return plainTextsOf(node);
  }
  std::vector<std::string> values;
  for (const auto& item : node) {
    for (const std::string& text : plainTextsOf(item.second)) {
      values.push_back(plainTextOf(item.first) + "=" + text);
    }
  }
  return values;
}

void takeSetting(Settings& settings, const YAML::Node& key, const YAML::Node& value,
                 const OptionList& known) {
  try {
    const Option& option = optionForKey(plainTextOf(key), known);
    if (settings.has(option)) {
      fail("{} is set twice. Keep one; several values go in a list, as in [1, 2].", option.name);
    }
    if (!value.IsNull()) {
      settings.set(option, valuesOf(value), Source::File);
    }
  } catch (const Error& error) {
    fail("line {}: {}", key.Mark().line + 1, error.what());
  }
}

}  // namespace

const Option& optionForKey(std::string key, const OptionList& known) {
  const std::string written = key;
  std::ranges::replace(key, '_', '-');
  key.erase(0, key.find_first_not_of('-'));

  std::vector<std::string> names;
  for (const Option* option : known) {
    if (option->name == key) {
      return *option;
    }
    names.emplace_back(option->name);
  }
  fail("there is no setting named {}. The settings are: {}.", written, listed(names, names.size()));
}

Settings readSettingsFile(const std::string& path, const OptionList& known) {
  return aboutFile(path, [&] {
    const YAML::Node root = loadSettingsYaml(path);
    requireKnownVersion(root);
    Settings settings;
    for (const auto& item : root) {
      if (item.first.Scalar() != "version") {
        takeSetting(settings, item.first, item.second, known);
      }
    }
    return settings;
  });
}

void writeSettingsFile(const std::string& path, const Settings& settings) {
  YAML::Emitter yaml;
  yaml << YAML::BeginMap << YAML::Key << "version" << YAML::Value << settingsVersion;
  for (const auto& [name, setting] : settings.given()) {
    yaml << YAML::Key << std::string(name) << YAML::Value;
    if (setting.option->isList()) {
      yaml << YAML::Flow << setting.values;
    } else {
      yaml << setting.values.front();
    }
  }
  yaml << YAML::EndMap;

  OutputFile file(path);
  file.write(std::string(yaml.c_str()) + "\n");
  file.commit();
}

}  // namespace batchscope::formats
