#include "app/gui/document/run_origin.h"

#include <filesystem>

namespace batchscope::gui {

std::string RunOrigin::placeOf(const std::string& file) const {
  namespace fs = std::filesystem;
  if (!isReport) {
    return file;
  }
  std::error_code ignored;
  const fs::path audited = fs::path(header ? header->directory : "") / file;
  const fs::path beside = fs::path(path).parent_path();
  for (const fs::path& place : {audited, beside / file, beside / ".." / file}) {
    if (fs::exists(place, ignored)) {
      return place;
    }
  }
  return audited;
}

Settings RunOrigin::settings() const {
  Settings settings = header ? header->settings() : Settings();
  // The tokenizer may also be given by a model's name, which is no path.
  if (std::error_code ignored;
      settings.has(options::tokenizer) &&
      std::filesystem::exists(placeOf(settings.text(options::tokenizer)), ignored)) {
    settings.setText(options::tokenizer, placeOf(settings.text(options::tokenizer)), Source::File);
  }
  return settings;
}

}  // namespace batchscope::gui
