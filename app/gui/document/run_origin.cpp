#include "app/gui/document/run_origin.h"

#include <deque>
#include <filesystem>

#include "engine/session/shards.h"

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

DumpReader readerOfRunFile(std::shared_ptr<const RunOrigin> origin, const audit::Run& run,
                           int64_t index) {
  std::vector<Joining::Part> parts;
  for (const int64_t shard : run.groupOf(index)) {
    const audit::RunFile& file = run.files[shard];
    parts.push_back({file.record->file, file.place.rank.value_or(std::ssize(parts))});
  }
  return [origin = std::move(origin), record = run.files[index].record, parts](
             const Context& context, const session::Session& session) {
    const auto read = [&](const std::string& file) {
      return session::readDump(origin->placeOf(file), session.settings(), context.progress);
    };
    Dump own = read(record->file);
    if (parts.empty() || !record->shard) {
      return own;
    }
    try {
      std::deque<Dump> dumps;
      std::vector<join::ShardDump> shards;
      shards.reserve(parts.size());
      for (const auto& [file, rank] : parts) {
        shards.push_back({file == record->file ? &own : &dumps.emplace_back(read(file)), rank});
      }
      return session::asOpenedAt(joinInOrder(context, session, shards, record->shard->cut),
                                 record->shard->index, own);
    } catch (const Error& error) {
      own.notes.push_back(fmt::format("Only this shard is shown. {}", error.what()));
      return own;
    }
  };
}

}  // namespace batchscope::gui
