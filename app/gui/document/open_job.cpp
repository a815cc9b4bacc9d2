#include "app/gui/document/open_job.h"

#include <algorithm>
#include <filesystem>

#include "engine/audit/report.h"
#include "engine/profiling/declarations.h"
#include "engine/profiling/loading/load.h"
#include "engine/session/shards.h"

namespace batchscope::gui {
namespace {

/// Returns a path that ends in a name, since the window shows a folder by its name even if it was
/// reached as `.` or through its mapping file.
std::string tidyPathOf(const std::string& name) {
  std::error_code ignored;
  const std::filesystem::path path(name);
  const bool isUnnamed = !path.has_filename() || path.filename() == "." ||
                         path.filename() == profiling::mappingFileName;
  return isUnnamed
             ? std::filesystem::absolute(path, ignored).lexically_normal().parent_path().string()
             : name;
}

std::vector<std::string> pathsOfShards(const session::Locator& locator) {
  std::vector<std::string> paths = locator.otherShards;
  paths.insert(paths.begin(), locator.name);
  return paths;
}

std::vector<Dump> readShardFiles(const Context& context, const session::Session& session,
                                 const std::vector<std::string>& paths) {
  std::vector<Dump> shards;
  shards.reserve(paths.size());
  for (const std::string& path : paths) {
    shards.push_back(session::readDump(path, session.settings(), context.progress));
  }
  return shards;
}

}  // namespace

OpenedInput openForWindow(const session::Session& session, session::Locator locator,
                          Progress& progress) {
  using session::InputKind;
  const std::string tidy = locator.isFile() ? tidyPathOf(locator.name) : locator.name;
  if (tidy != locator.name) {
    const InputKind kind = session::kindOf(locator.name, session.settings());
    locator.name = kind == InputKind::Profile || kind == InputKind::Tree ? tidy : locator.name;
  }
  OpenedInput opened{session.open(locator, progress)};
  session::OpenInput& input = opened.input;
  // A stray Ctrl+V must not replace what is open with an empty dump.
  if (locator.text && input.dump->tensors().empty()) {
    fail("The pasted text holds no tensor. Copy one as Python prints it.");
  }
  if (input.profile) {
    requireNoFlatPointer(*input.profile);
  }
  if (input.tree && trtllm::hasSpecFlag(session.settings())) {
    opened.spec = trtllm::specOf(session.settings());
  }
  if (input.dataset && locator.isFile()) {
    input.name = tidy;
  }
  if (input.run) {
    input.name = locator.isFile() ? tidy : input.name;
    opened.run = std::make_shared<const RunOrigin>(RunOrigin{
        *input.run, input.run->isReport ? audit::readReportHeader(input.run->path) : std::nullopt});
    opened.settingsOfReport = aboutFile(input.name, [&opened] { return opened.run->settings(); });
  }
  return opened;
}

OpenedInput openWhole(const Context& context, const session::Session& session,
                      const session::Locator& locator) {
  // Joining needs no tokenizer. If it cannot be loaded, the check reports that later.
  const session::Session plain = session.withTokenizer(nullptr);
  if (!locator.otherShards.empty()) {
    return {session::OpenInput::of(
        joinShards(context, plain, readShardFiles(context, plain, pathsOfShards(locator))))};
  }
  OpenedInput opened = openForWindow(session, locator, context.progress);
  if (opened.input.dump && locator.isFile()) {
    opened.input = session::OpenInput::of(wholeAround(context, plain, *opened.input.dump));
  }
  return opened;
}

JoinAttempt tryJoining(const Context& context, const session::Session& session,
                       const session::Locator& locator) {
  const std::vector<std::string> paths = pathsOfShards(locator);
  // Pipes are ruled out, since files that turn out to be no shards are read again to be compared.
  const auto isDump = [&session](const std::string& path) {
    std::error_code ignored;
    return path != "-" && !std::filesystem::is_other(path, ignored) &&
           session::kindOf(path, session.settings()) == session::InputKind::Batches;
  };
  if (!std::ranges::all_of(paths, isDump)) {
    return {.obstacle = "They are not all files of batches, and so are no shards."};
  }
  // A --cp that is left over from an earlier input must not make the dumps of two steps, which are
  // to be compared, pass for shards.
  Settings settings = session.settings();
  if (!std::ranges::all_of(paths, &RankName::isKnown, rankInName)) {
    settings.unset(options::cp);
  }
  const session::Session plain = session.withTokenizer(nullptr);
  std::vector<Dump> shards;
  Dump whole;
  try {
    shards = readShardFiles(context, plain, paths);
    whole = joinShards(context, session.with(settings).withTokenizer(nullptr), shards);
  } catch (const Error& error) {
    return {.obstacle = error.what()};
  }
  // Now that the files are known to be shards, a --cp that was set aside has its say.
  if (settings != session.settings()) {
    whole = joinShards(context, plain, shards);
  }
  return {.whole = OpenedInput{session::OpenInput::of(std::move(whole))}};
}

}  // namespace batchscope::gui
